"""What the intrinsics do when interpreted. backend/intrinsics.py has their compiled forms."""

import ctypes
import math
import sys
from typing import Any, TypeVar

import numpy as np

from vecbattle.jit.structs import Array, Struct
from vecbattle.jit.variants import sized

S = TypeVar("S", bound=Struct)
Memory = TypeVar("Memory", bound=Struct | Array[Any])

_WORD = (1 << 64) - 1
_SIGN = 1 << 63


def _held_by_caller(value: S) -> S:
    """Its address may be all that the caller keeps, so the caller's frame holds it, as the stack does when compiled."""
    frame = sys._getframe(2)
    frame.f_locals[f"<struct {frame.f_lasti}>"] = value
    return value


def local(struct: type[S]) -> S:
    """A zeroed struct that lasts until the calling function returns."""
    return _held_by_caller(sized(struct)())


def scratch(struct: type[S]) -> S:
    """Like `local`, but compiled code leaves it uninitialised."""
    return _held_by_caller(sized(struct)())


def copy(dest: Memory, source: Memory) -> None:
    """Copies a struct or a fixed array over another of its type."""
    if type(dest) is not type(source):
        raise TypeError(f"cannot copy {type(source).__name__} over {type(dest).__name__}")
    ctypes.memmove(address_of(dest), address_of(source), size_of(dest))


def clear(value: Struct | Array[Any]) -> None:
    """Zeroes a struct or a fixed array."""
    ctypes.memset(address_of(value), 0, size_of(value))


def address_of(value: Struct | Array[Any]) -> int:
    return ctypes.addressof(value)  # type: ignore[arg-type]


def size_of(value: type[Struct] | Struct | Array[Any]) -> int:
    """The bytes in a struct class, a struct or a fixed array."""
    return ctypes.sizeof(sized(value) if isinstance(value, type) else value)  # type: ignore[arg-type]


def struct_at(struct: type[S], address: int) -> S:
    """The struct at an address. It does not keep that memory alive."""
    return sized(struct).from_address(address)


def null(struct: type[S]) -> S:
    """No struct, for a `Pointer` field. Its `address_of` is 0, and its fields must not be touched."""
    return sized(struct).from_address(0)


def wrap64(value: int) -> int:
    """Wraps to signed 64 bits, as compiled arithmetic does by itself."""
    return ((value + _SIGN) & _WORD) - _SIGN


def popcount(value: int) -> int:
    return (value & _WORD).bit_count()


def lowest_bit(value: int) -> int:
    """The index of the lowest set bit, or 64 for zero."""
    return (value & -value).bit_length() - 1 if value else 64


def prefetch(address: int) -> None:
    """Hints that the memory at an address is about to be read."""


def to_float16(dest: int, source: int) -> None:
    """Rounds the eight `F32` at one address to half precision, as numpy does, and writes their 16 bytes at another."""
    with np.errstate(over="ignore"):
        ctypes.memmove(dest, np.frombuffer(ctypes.string_at(source, 32), np.float32).astype(np.float16).tobytes(), 16)


def sqrt(value: float) -> float:
    return math.sqrt(value) if value >= 0 else math.nan


def log(value: float) -> float:
    if value > 0:
        return math.log(value)
    return -math.inf if value == 0 else math.nan


def exp(value: float) -> float:
    try:
        return math.exp(value)
    except OverflowError:
        return math.inf
