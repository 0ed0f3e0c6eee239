"""Structs and arrays: one ctypes layout serves compiled code, the interpreter and numpy."""

import ctypes
import inspect
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Protocol, TypeVar, get_args, get_origin, overload

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")

I8 = Annotated[int, ctypes.c_int8]
U8 = Annotated[int, ctypes.c_uint8]
I16 = Annotated[int, ctypes.c_int16]
U16 = Annotated[int, ctypes.c_uint16]
I32 = Annotated[int, ctypes.c_int32]
U32 = Annotated[int, ctypes.c_uint32]
I64 = Annotated[int, ctypes.c_int64]
Raw = Annotated[int, ctypes.c_uint64]  # eight bytes that may lie over fields of any type
F32 = Annotated[float, ctypes.c_float]
F64 = Annotated[float, ctypes.c_double]
Flag = Annotated[bool, ctypes.c_bool]

CACHE_LINE = 64
_PLAIN_SCALARS = {int: ctypes.c_int64, float: ctypes.c_double, bool: ctypes.c_bool}


class Array(Protocol[T]):
    """`Annotated[Array[T], n]` is n elements in place; `Array[T]` alone is a pointer to the first of some."""

    @overload
    def __getitem__(self, index: int, /) -> T: ...
    @overload
    def __getitem__(self, index: slice, /) -> Any: ...  # from Python only
    def __setitem__(self, index: int, value: T, /) -> None: ...
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[T]: ...


Pointer = Annotated[T, "pointer"]  # a field that refers to a struct or an `Array[T]`, and does not keep it alive


class PointerStorage(ctypes.c_int64):
    target: ClassVar[Any]  # a struct class, or an array type far longer than any array


@cache
def _pointer_to(annotation: Any) -> type[PointerStorage]:
    if get_origin(annotation) is Array:
        element = storage_of(get_args(annotation)[0])
        annotation = element * (2**46 // ctypes.sizeof(element))
    return type("PointerStorage", (PointerStorage,), {"target": annotation})


class _PointerField:
    """From Python, a pointer field also takes a numpy array, and None for no address."""

    def __init__(self, name: str, offset: int, target: Any) -> None:
        self.name, self.offset, self.target = name, offset, target

    def _address(self, owner: Any) -> ctypes.c_int64:
        return ctypes.c_int64.from_address(ctypes.addressof(owner) + self.offset)

    def __get__(self, owner: Any, _: object = None) -> Any:
        return self if owner is None else self.target.from_address(self._address(owner).value)

    def __set__(self, owner: Any, value: Any) -> None:
        is_array = issubclass(self.target, ctypes.Array)
        if value is None:
            address = 0
        elif is_array and isinstance(value, np.ndarray):
            if value.dtype != dtype_of(split_shape(self.target)[1]) or not value.flags.c_contiguous:
                raise TypeError(f"{self.name} cannot point to this {value.dtype.name} array of shape {value.shape}")
            address = value.ctypes.data
        elif getattr(value, "_type_", None) is self.target._type_ if is_array else type(value) is self.target:
            address = ctypes.addressof(value)
        else:
            raise TypeError(f"{self.name} cannot point to a {type(value).__name__}")
        self._address(owner).value = address


def storage_of(annotation: Any) -> Any:
    """The ctypes type that holds a field or an element with this annotation."""
    if get_origin(annotation) is Annotated:
        base, detail = get_args(annotation)[:2]
        if detail == "pointer":
            return _pointer_to(base)
        return storage_of(get_args(base)[0]) * int(detail) if get_origin(base) is Array else detail
    if isinstance(annotation, type) and issubclass(annotation, Struct):
        return annotation
    if annotation in _PLAIN_SCALARS:
        return _PLAIN_SCALARS[annotation]
    raise TypeError(f"{annotation!r} has no layout: use a scalar such as I16, a Struct or Annotated[Array[T], length]")


if TYPE_CHECKING:
    from _ctypes import _CData
    from typing import Self

    # The stubs of ctypes.Structure accept any attribute, which would hide a misspelt field.
    class Struct(_CData):
        def __init__(self, *values: object, **fields: object) -> None: ...
        @classmethod
        def from_address(cls, address: int) -> Self: ...
        @classmethod
        def from_buffer(cls, memory: Any, offset: int = 0) -> Self: ...
        @classmethod
        def from_buffer_copy(cls, memory: Any, offset: int = 0) -> Self: ...

else:

    class _StructType(type(ctypes.Structure)):
        def __new__(cls, name, bases, namespace):
            if any(getattr(base, "_fields_", None) for base in bases):
                raise TypeError(f"{name} cannot extend a struct that has fields: nest it instead")
            return super().__new__(cls, name, bases, {**namespace, "__slots__": ()})

        def __init__(cls, name, bases, namespace):
            super().__init__(name, bases, namespace)
            if annotations := inspect.get_annotations(cls):
                cls._fields_ = [(field, storage_of(annotation)) for field, annotation in annotations.items()]
                for field, storage in cls._fields_:
                    if issubclass(storage, PointerStorage):
                        setattr(
                            cls, field, _PointerField(f"{name}.{field}", getattr(cls, field).offset, storage.target)
                        )

    class Struct(ctypes.Structure, metaclass=_StructType):
        """A subclass's annotations are its fields, in order. Instances are references, equal by address."""

        def __eq__(self, other):
            return type(other) is type(self) and ctypes.addressof(self) == ctypes.addressof(other)

        def __hash__(self):
            return ctypes.addressof(self)


@overload
def array(element: type[T], length: int) -> Array[T]: ...
@overload
def array(element: object, length: int) -> Array[Any]: ...
def array(element: object, length: int) -> Any:
    """A zeroed array on the heap that starts on a cache line."""
    storage = storage_of(element) * length
    memory = np.zeros(ctypes.sizeof(storage) + CACHE_LINE, np.uint8)
    return storage.from_buffer(memory, -memory.ctypes.data % CACHE_LINE)


@cache
def dtype_of(storage: Any) -> np.dtype[Any]:
    dtype: np.dtype[Any] = np.dtype(storage)
    return dtype


def split_shape(storage: Any) -> tuple[tuple[int, ...], Any]:
    """The lengths of nested arrays, outermost first, and the scalar or struct inside them."""
    shape = []
    while issubclass(storage, ctypes.Array):
        shape.append(storage._length_)
        storage = storage._type_
    return tuple(shape), storage


def as_numpy(value: Struct | Array[Any]) -> NDArray[Any]:
    """A numpy view of the same memory. A struct gives a structured array with no dimensions."""
    shape, element = split_shape(type(value))
    memory: Any = value
    return np.ndarray(shape, dtype_of(element), memory)
