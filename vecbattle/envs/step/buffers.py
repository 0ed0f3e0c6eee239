"""Arrays for a kernel to fill and hand out."""

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

_SPARES = 3


class BufferPool:
    """Gives arrays of one shape, using again the memory of those that nobody holds any more.

    The system clears fresh memory page by page, which for observations costs as much as writing them. Any view, tensor
    or buffer made from an array holds a reference to its owner, so the owner's count shows when all have gone.
    """

    def __init__(self, shape: tuple[int, ...], dtype: Any) -> None:
        self._shape, self._dtype = shape, dtype
        self._owners: list[NDArray[Any]] = []
        self._addresses: list[int] = []
        self._add()
        self._unheld = self._references(0)

    def _references(self, index: int) -> int:
        return sys.getrefcount(self._owners[index])

    def _add(self) -> None:
        self._owners = [np.empty(self._shape, self._dtype), *self._owners[: _SPARES - 1]]
        self._addresses = [self._owners[0].ctypes.data, *self._addresses[: _SPARES - 1]]

    def take(self, overwrite: bool) -> tuple[NDArray[Any], int]:
        """An array with anything in it, and its address. With `overwrite`, it may be one that is still held."""
        for index, address in enumerate(self._addresses):
            if overwrite or self._references(index) == self._unheld:
                return self._owners[index].view(), address
        self._add()
        return self._owners[0].view(), self._addresses[0]
