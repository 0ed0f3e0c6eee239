"""Compiles annotated Python functions over ctypes structs; docs/compiling.md is the manual."""

from vecbattle.jit.cache import cache_directory
from vecbattle.jit.errors import CompileError
from vecbattle.jit.functions import compiled, inlined
from vecbattle.jit.intrinsics import (
    address_of,
    clear,
    copy,
    exp,
    local,
    log,
    lowest_bit,
    popcount,
    prefetch,
    scratch,
    size_of,
    sqrt,
    struct_at,
    wrap64,
)
from vecbattle.jit.kernels import bound, kernel, native_address
from vecbattle.jit.settings import INTERPRETED
from vecbattle.jit.statics import Constants, shared
from vecbattle.jit.structs import F32, F64, I8, I16, I32, I64, U8, U16, U32, Array, Flag, Struct, array, as_numpy
from vecbattle.jit.tables import Table

__all__ = [
    "F32",
    "F64",
    "I8",
    "I16",
    "I32",
    "I64",
    "INTERPRETED",
    "U8",
    "U16",
    "U32",
    "Array",
    "CompileError",
    "Constants",
    "Flag",
    "Struct",
    "Table",
    "address_of",
    "array",
    "as_numpy",
    "bound",
    "cache_directory",
    "clear",
    "compiled",
    "copy",
    "exp",
    "inlined",
    "kernel",
    "local",
    "log",
    "lowest_bit",
    "native_address",
    "popcount",
    "prefetch",
    "scratch",
    "shared",
    "size_of",
    "sqrt",
    "struct_at",
    "wrap64",
]
