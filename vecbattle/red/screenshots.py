"""The screen as a PNG of twice its size.

Pillow takes several times as long over this as a key press takes to play, so the rows go straight to a fast deflate.
"""

import struct

import numpy as np
from isal import isal_zlib
from numpy.typing import NDArray

HEIGHT, WIDTH = 144, 160
_AS_ABOVE = 2  # PNG's filter under which a row of zeros repeats the row above


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", isal_zlib.crc32(kind + data))


_START = b"\x89PNG\r\n\x1a\n" + _chunk(b"IHDR", struct.pack(">II5B", 2 * WIDTH, 2 * HEIGHT, 8, 6, 0, 0, 0))
_END = _chunk(b"IEND", b"")


class Camera:
    """It keeps its buffer from one picture to the next."""

    def __init__(self) -> None:
        self._rows = np.zeros((HEIGHT, 2, 1 + 2 * WIDTH * 4), np.uint8)  # each row starts with its filter
        self._rows[:, 1, 0] = _AS_ABOVE
        self._pixel_pairs = self._rows[:, 0, 1:].view(np.uint64)

    def png(self, rgba: NDArray[np.uint8]) -> bytes:
        np.multiply(rgba.view(np.uint32)[..., 0], np.uint64(2**32 + 1), out=self._pixel_pairs)
        return _START + _chunk(b"IDAT", isal_zlib.compress(self._rows.data, 1)) + _END
