"""Rounds floats to half precision with plain vector arithmetic.

LLVM's own conversion calls a library function where a processor has no instruction for it, and a process need not have
that function.
"""

from typing import Any

from llvmlite import ir

from vecbattle.jit.backend.abi import INT32, POINTER, Typed, expect
from vecbattle.jit.kinds import Kind

_LANES = 8
_WORDS, _FLOATS = ir.VectorType(INT32, _LANES), ir.VectorType(ir.FloatType(), _LANES)
_DROPPED = 13  # bits of the fraction
# As the bits of a float32.
_SMALLEST_NORMAL, _ONE_HALF, _TOO_LARGE, _INFINITY = 113 << 23, 126 << 23, 143 << 23, 255 << 23
_BIAS_CHANGE = 112 << 23
_HALF_INFINITY, _HALF_NAN = 0x7C00, 0x7E00


def _each(value: int) -> Any:
    return _WORDS([value] * _LANES)


def _emit(builder: Any, dest: Any, source: Any) -> None:
    bits = builder.load(builder.inttoptr(source, POINTER), typ=_WORDS, align=4)
    size = builder.and_(bits, _each(0x7FFFFFFF))
    # Adds just under half of the last place, and one more if that place is odd, so ties go to even.
    odd = builder.and_(builder.lshr(size, _each(_DROPPED)), _each(1))
    rounded = builder.add(builder.add(size, _each((1 << _DROPPED - 1) - 1 - _BIAS_CHANGE)), odd)
    # The last place of 0.5 is that of the smallest halves, so adding it does their rounding.
    shifted = builder.fadd(builder.bitcast(size, _FLOATS), builder.bitcast(_each(_ONE_HALF), _FLOATS))
    half = builder.sub(builder.bitcast(shifted, _WORDS), _each(_ONE_HALF))
    for least, value in (
        (_SMALLEST_NORMAL, builder.lshr(rounded, _each(_DROPPED))),
        (_TOO_LARGE, _each(_HALF_INFINITY)),
        (_INFINITY + 1, _each(_HALF_NAN)),
    ):
        half = builder.select(builder.icmp_signed(">=", size, _each(least)), value, half)
    half = builder.or_(half, builder.and_(builder.lshr(bits, _each(16)), _each(0x8000)))
    builder.store(builder.trunc(half, ir.VectorType(ir.IntType(16), _LANES)), builder.inttoptr(dest, POINTER), align=2)


def to_float16(dest: Kind, source: Kind) -> Typed:
    for kind in (dest, source):
        expect("int", kind, "an address")
    return Typed("None", ("int", "int"), _emit)
