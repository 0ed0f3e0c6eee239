"""The types of compiled values, as plain data that can be hashed into a key and sent to a worker."""

import ctypes
import hashlib
from dataclasses import dataclass, field
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NewType, TypeAlias, Union, get_args, get_origin

from vecbattle.jit.structs import Array, PointerStorage, Struct, storage_of

# What a function annotated `int | None` returns for None.
NONE_AS_INT = -(1 << 63)


@dataclass(frozen=True)
class Scalar:
    """A number as it is stored."""

    family: Literal["I", "U", "F", "Flag"]
    size: int

    def __repr__(self) -> str:
        return self.family if self.family == "Flag" else f"{self.family}{8 * self.size}"


@dataclass(frozen=True)
class StructKind:
    name: str
    fingerprint: str
    size: int = field(compare=False)
    fields: dict[str, tuple[int, "Layout"]] = field(compare=False)

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"{self.name}#{self.fingerprint}"


@dataclass(frozen=True)
class ArrayKind:
    element: "Layout"
    length: int | None

    @property
    def size(self) -> int:
        return self.element.size * (self.length or 0)

    def __str__(self) -> str:
        return f"Array[{self.element}]" if self.length is None else f"Array[{self.element}, {self.length}]"


@dataclass(frozen=True)
class PointerKind:
    target: StructKind | ArrayKind
    size = 8


Layout: TypeAlias = Scalar | StructKind | ArrayKind | PointerKind
Kind: TypeAlias = Literal["int", "bool", "float", "None", "int | None"] | StructKind | ArrayKind


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


@cache
def layout_of(storage: Any) -> Layout:
    if issubclass(storage, ctypes.Array):
        return ArrayKind(layout_of(storage._type_), storage._length_)
    if issubclass(storage, PointerStorage):
        target = layout_of(storage.target)
        assert isinstance(target, StructKind | ArrayKind)
        return PointerKind(ArrayKind(target.element, None) if isinstance(target, ArrayKind) else target)
    size = ctypes.sizeof(storage)
    if issubclass(storage, Struct):
        fields = {
            name: (getattr(storage, name).offset, layout_of(inner)) for name, inner in getattr(storage, "_fields_", ())
        }
        return StructKind(storage.__name__, digest(storage.__module__, fields), size, fields)
    if storage is ctypes.c_bool:
        return Scalar("Flag", size)
    if storage in (ctypes.c_float, ctypes.c_double):
        return Scalar("F", size)
    return Scalar("I" if storage(-1).value < 0 else "U", size)


@cache
def kind_of(annotation: Any) -> Kind:
    """The kind of a parameter or a result with this annotation."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if annotation is None or annotation is NoneType:
        return "None"
    if origin is Array:
        return ArrayKind(layout_of(storage_of(arguments[0])), None)
    if origin is Annotated:
        kind = kind_of(arguments[0])
        return ArrayKind(kind.element, int(arguments[1])) if isinstance(kind, ArrayKind) else kind
    if origin in (Union, UnionType) and {kind_of(option) for option in arguments} <= {"int", "bool", "None"}:
        return "int | None" if NoneType in arguments else "int"
    if isinstance(annotation, NewType):
        return kind_of(annotation.__supertype__)
    if isinstance(annotation, type):
        if issubclass(annotation, int):
            return "bool" if annotation is bool else "int"
        if annotation is float:
            return "float"
        struct: Any = annotation
        if issubclass(annotation, Struct) and isinstance(layout := layout_of(struct), StructKind):
            return layout
    raise TypeError(f"compiled code has no type {annotation!r}")


def accepts(wanted: Kind, given: Kind) -> bool:
    """Whether a value of one kind may be passed, or returned, as another."""
    if isinstance(wanted, ArrayKind) and isinstance(given, ArrayKind):
        return wanted.element == given.element and wanted.length in (None, given.length)
    return wanted == given or (wanted, given) in _WIDENINGS


_WIDENINGS = {
    ("int", "bool"),
    ("float", "bool"),
    ("float", "int"),
    ("int | None", "bool"),
    ("int | None", "int"),
    ("int | None", "None"),
}
