import numpy as np

from vecbattle.jit import F32, U16, Array, address_of, kernel, to_float16


@kernel
def narrow(halves: Array[U16], floats: Array[F32], count: int) -> None:
    for start in range(0, count, 8):
        to_float16(address_of(halves) + 2 * start, address_of(floats) + 4 * start)


def test_it_rounds_as_numpy_does() -> None:
    exact = np.arange(0x7C00, dtype=np.uint16).view(np.float16).astype(np.float32)
    ties = (exact + np.append(exact[1:], np.float32(65536))) / 2
    beside = [np.nextafter(ties, np.float32(limit)) for limit in (0, np.inf)]
    sizes = np.concatenate([exact, ties, *beside, np.array([1e-45, 1e30, np.inf, np.nan], np.float32)])
    floats = np.concatenate([sizes, -sizes])
    halves = np.zeros(len(floats), np.uint16)
    narrow(halves, floats, len(floats))
    with np.errstate(over="ignore"):
        assert np.array_equal(halves, floats.astype(np.float16).view(np.uint16))
