"""Checks the arguments that Python passes to a kernel."""

import ctypes
import numbers
import operator
from collections.abc import Callable
from typing import Annotated, Any, get_args, get_origin

import numpy as np

from vecbattle.jit.kinds import ArrayKind, StructKind, kind_of
from vecbattle.jit.larger import is_form_of
from vecbattle.jit.settings import INTERPRETED
from vecbattle.jit.structs import dtype_of, split_shape, storage_of

# Gives a number or an address for native code, or the value that interpreted code expects.
Converter = Callable[[Any], Any]


def converter(annotation: Any, label: str) -> Converter:
    kind = kind_of(annotation)
    if isinstance(kind, StructKind):
        return _struct_converter(annotation, label)
    if isinstance(kind, ArrayKind):
        bare = get_args(annotation)[0] if get_origin(annotation) is Annotated else annotation
        return _array_converter(storage_of(get_args(bare)[0]), kind, label)
    return _float_converter(label) if kind == "float" else _int_converter(kind == "bool", label)


def _refusal(label: str, wanted: str, value: object) -> TypeError:
    given = type(value).__name__
    if isinstance(value, np.ndarray):
        order = "" if value.flags.c_contiguous else "non-contiguous "
        given = f"a {order}{value.dtype.name} array of shape {value.shape}"
    return TypeError(f"{label} must be {wanted}, not {given}")


def _int_converter(is_bool: bool, label: str) -> Converter:
    def convert(value: Any) -> int:
        try:
            number = operator.index(value)
        except TypeError:
            if not isinstance(value, np.bool_):
                raise _refusal(label, "a bool" if is_bool else "an int", value) from None
            number = int(value)
        if not -0x8000_0000_0000_0000 <= number <= 0x7FFF_FFFF_FFFF_FFFF:
            raise OverflowError(f"{label} does not fit in a signed 64-bit integer")
        return number != 0 if is_bool else number

    return convert


def _float_converter(label: str) -> Converter:
    def convert(value: Any) -> float:
        if not isinstance(value, float | numbers.Real):
            raise _refusal(label, "a float", value)
        return float(value)

    return convert


def _struct_converter(struct: Any, label: str) -> Converter:
    def convert(value: Any) -> Any:
        if type(value) is not struct and not is_form_of(type(value), struct):
            raise _refusal(label, f"a {struct.__name__}", value)
        return value if INTERPRETED else ctypes.addressof(value)

    return convert


def _array_converter(element: Any, kind: ArrayKind, label: str) -> Converter:
    inner_shape, innermost = split_shape(element)
    dtype, element_size = dtype_of(innermost), ctypes.sizeof(element)
    wanted = f"an {kind} or a C-contiguous numpy array of {dtype.name if dtype.names is None else innermost.__name__}"

    def fits(value: Any) -> bool:
        flags = value.flags
        return bool(
            (value.dtype is dtype or value.dtype == dtype)
            and flags.c_contiguous
            and flags.aligned
            and (not inner_shape or value.shape[-len(inner_shape) :] == inner_shape)
            and (kind.length is None or value.nbytes == kind.size)
        )

    def convert(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            if fits(value):
                address = value.ctypes.data
                return (element * (value.nbytes // element_size)).from_address(address) if INTERPRETED else address
        elif isinstance(value, ctypes.Array) and kind.length in (None, len(value)):
            if is_form_of(value._type_, element):
                return value if INTERPRETED else ctypes.addressof(value)
        raise _refusal(label, wanted, value)

    return convert
