"""Fields that take more room in some variants, so that the others need not make room for them."""

import ctypes
import inspect
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, TypeVar, cast, get_args, get_origin

from vecbattle.jit.structs import Array, Struct

T = TypeVar("T")
_SUBSCRIPTED: Any = {Annotated: Annotated, Array: Array}
_ALL_SIZES: set[str] = set()


@dataclass(frozen=True)
class Larger:
    """Ends an annotation, as in `Annotated[U8, Larger("big", U32)]` or `Annotated[Array[I16], 4, Larger("big", 9)]`."""

    sizes: str  # it holds in the variants that have these `sizes`
    size: Any  # a scalar, or a length

    def __post_init__(self) -> None:
        _ALL_SIZES.add(self.sizes)


def larger(annotation: T, sizes: str) -> T:
    """A struct class, or any annotation, with its fields at these sizes. It is the same one if nothing in it grows."""
    return cast("T", _larger(cast("Any", annotation), sizes)) if sizes else annotation


def is_form_of(given: type, struct: type) -> bool:
    return given is struct or vars(given).get("_usual_") is struct


@cache
def _larger(annotation: Any, sizes: str) -> Any:
    if isinstance(annotation, type) and issubclass(annotation, Struct):
        return _larger_struct(annotation, sizes)
    if (origin := get_origin(annotation)) not in _SUBSCRIPTED:
        return annotation
    inner, *details = get_args(annotation)
    for mark in details:
        if isinstance(mark, Larger) and mark.sizes == sizes:
            return _SUBSCRIPTED[origin][_larger(inner, sizes), mark.size] if isinstance(mark.size, int) else mark.size
    grown = _larger(inner, sizes)
    return annotation if grown == inner else _SUBSCRIPTED[origin][(grown, *details)]


def _larger_struct(struct: Any, sizes: str) -> Any:
    """A field that grows moves to the end and leaves a gap, so every other field keeps its offset."""
    fields = inspect.get_annotations(struct)
    grown = {name: _larger(each, sizes) for name, each in fields.items() if _larger(each, sizes) != each}
    if not grown or "_usual_" in vars(struct):
        return struct
    kept = {f"gap_of_{name}" if name in grown else name: each for name, each in fields.items()}
    namespace = {"__annotations__": kept | grown, "__module__": struct.__module__, "_usual_": struct}
    return type(struct)(struct.__name__, (Struct,), namespace)


def with_room_to_grow(value: T) -> T:
    """A copy of a struct that every variant can read. One that has its fields larger finds 0 in those."""
    struct: Any = type(value)
    largest = max((larger(struct, sizes) for sizes in _ALL_SIZES), key=ctypes.sizeof, default=struct)
    if largest is struct:
        return value
    room = largest()
    ctypes.memmove(ctypes.addressof(room), bytes(cast("Any", value)), ctypes.sizeof(struct))
    return cast("T", struct.from_buffer(room))
