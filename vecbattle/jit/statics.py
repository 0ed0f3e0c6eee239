"""Globals for compiled code: named integers, and memory behind a symbol."""

import ctypes
from typing import Any, TypeVar

from vecbattle.jit.larger import with_room_to_grow
from vecbattle.jit.structs import Array, Struct

Memory = TypeVar("Memory", bound=Struct | Array[Any])

SHARED: dict[str, Any] = {}
_symbols_by_id: dict[int, str] = {}


class _ConstantsType(type):
    def __getattr__(cls, name: str) -> int:
        raise AttributeError(f"{cls.__name__} has no constant {name}")


class Constants(metaclass=_ConstantsType):
    """A namespace whose integer attributes, written out or set at import, are literals in compiled code."""


def shared(name: str, value: Memory) -> Memory:
    """Lets compiled code refer to the result. It sees the live memory, so the contents are in no cache key."""
    if not isinstance(value, ctypes.Structure | ctypes.Array):
        raise TypeError(f"shared() takes a struct or an array, not {type(value).__name__}")
    value = with_room_to_grow(value)
    symbol = unused_symbol(f"shared.{name}", SHARED)
    SHARED[symbol] = value
    _symbols_by_id[id(value)] = symbol
    return value


def shared_symbol(value: object) -> str | None:
    return _symbols_by_id.get(id(value))


def unused_symbol(name: str, taken: dict[str, Any]) -> str:
    """Numbers a repeated name, as when a notebook cell runs again: loaded code keeps the earlier definition."""
    symbol, count = name, 1
    while symbol in taken:
        count += 1
        symbol = f"{name}.{count}"
    return symbol
