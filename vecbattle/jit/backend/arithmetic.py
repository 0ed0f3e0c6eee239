"""Operators on numbers. Integers wrap, and nothing traps."""

from functools import reduce
from typing import Any

from llvmlite import ir

from vecbattle.jit.backend.abi import BOOL, FLOAT, INT, Operation, Typed, call_intrinsic, expect
from vecbattle.jit.errors import SourceError
from vecbattle.jit.kinds import Kind, StructKind

_WIDTH_ORDER: tuple[Kind, ...] = ("bool", "int", "float")


def widest(what: str, *kinds: Kind) -> Kind:
    for kind in kinds:
        if kind not in _WIDTH_ORDER:
            raise SourceError(f"{what} takes numbers, not {kind}")
    return max(kinds, key=_WIDTH_ORDER.index)


def _is_power_of_two(value: Any) -> bool:
    return isinstance(value, ir.Constant) and value.constant > 0 and value.constant.bit_count() == 1


def _floor_divide(builder: Any, left: Any, right: Any) -> Any:
    """floor(a / b) is ~(~a / b) for a < 0 < b. Without branches, it folds to little once the divisor is constant."""
    if _is_power_of_two(right):
        return builder.ashr(left, INT(right.constant.bit_length() - 1))
    if isinstance(right, ir.Constant) and right.constant > 0:
        sign = builder.ashr(left, INT(63))
        return builder.xor(builder.udiv(builder.xor(left, sign), right), sign)
    flipped = builder.icmp_signed("<", right, INT(0))
    negative = builder.select(flipped, builder.icmp_signed(">", left, INT(0)), builder.icmp_signed("<", left, INT(0)))
    sign = builder.sext(negative, INT)
    dividend = builder.xor(builder.select(flipped, builder.neg(left), left), sign)
    divisor = call_intrinsic(builder, "llvm.umax.i64", INT, builder.select(flipped, builder.neg(right), right), INT(1))
    return builder.xor(builder.udiv(dividend, divisor), sign)


def _modulo(builder: Any, left: Any, right: Any) -> Any:
    if _is_power_of_two(right):
        return builder.and_(left, INT(right.constant - 1))
    return builder.sub(left, builder.mul(_floor_divide(builder, left, right), right))


def _power(builder: Any, base: Any, exponent: Any) -> Any:
    """Squares and multiplies. A negative exponent counts as zero."""
    before, loop = builder.block, builder.append_basic_block()
    step, after = builder.append_basic_block(), builder.append_basic_block()
    builder.branch(loop)
    builder.position_at_end(loop)
    result, square, rest = state = [builder.phi(INT) for _ in range(3)]
    builder.cbranch(builder.icmp_signed(">", rest, INT(0)), step, after)
    builder.position_at_end(step)
    odd = builder.icmp_signed("!=", builder.and_(rest, INT(1)), INT(0))
    product = builder.select(odd, builder.mul(result, square), result)
    following = product, builder.mul(square, square), builder.ashr(rest, INT(1))
    for phi, first, later in zip(state, (INT(1), base, exponent), following, strict=True):
        phi.add_incoming(first, before)
        phi.add_incoming(later, step)
    builder.branch(loop)
    builder.position_at_end(after)
    return result


def _float_modulo(builder: Any, left: Any, right: Any) -> Any:
    rest = builder.frem(left, right)
    signs_differ = builder.xor(builder.fcmp_ordered("<", rest, FLOAT(0)), builder.fcmp_ordered("<", right, FLOAT(0)))
    adjust = builder.and_(signs_differ, builder.fcmp_ordered("!=", rest, FLOAT(0)))
    return builder.select(adjust, builder.fadd(rest, right), rest)


def _float_floor_divide(builder: Any, left: Any, right: Any) -> Any:
    whole = builder.fdiv(builder.fsub(left, _float_modulo(builder, left, right)), right)
    return call_intrinsic(builder, "llvm.floor.f64", FLOAT, builder.fadd(whole, FLOAT(0.5)))


_ON_BOOLS = {"&": ir.IRBuilder.and_, "|": ir.IRBuilder.or_, "^": ir.IRBuilder.xor}
_ON_INTS = {
    **_ON_BOOLS,
    "+": ir.IRBuilder.add,
    "-": ir.IRBuilder.sub,
    "*": ir.IRBuilder.mul,
    "//": _floor_divide,
    "%": _modulo,
    "**": _power,
    # LLVM leaves larger counts undefined. The mask is free: processors apply it anyway.
    "<<": lambda builder, left, right: builder.shl(left, builder.and_(right, INT(63))),
    ">>": lambda builder, left, right: builder.ashr(left, builder.and_(right, INT(63))),
}
_ON_FLOATS = {
    "+": ir.IRBuilder.fadd,
    "-": ir.IRBuilder.fsub,
    "*": ir.IRBuilder.fmul,
    "/": ir.IRBuilder.fdiv,
    "//": _float_floor_divide,
    "%": _float_modulo,
    "**": lambda builder, left, right: call_intrinsic(builder, "llvm.pow.f64", FLOAT, left, right),
}


def binary(sign: str) -> Operation:
    def typed(left: Kind, right: Kind) -> Typed:
        kind = widest(sign, left, right)
        if kind == "bool" and sign in _ON_BOOLS:
            return Typed("bool", ("bool", "bool"), _ON_BOOLS[sign])
        if kind != "float" and sign in _ON_INTS:
            return Typed("int", ("int", "int"), _ON_INTS[sign])
        if sign not in _ON_FLOATS:
            raise SourceError(f"{sign} takes ints, not float")
        return Typed("float", ("float", "float"), _ON_FLOATS[sign])

    return typed


def comparison(sign: str) -> Operation:
    def typed(left: Kind, right: Kind) -> Typed:
        if isinstance(left, StructKind) and sign in ("==", "!="):
            expect(left, right, f"what is compared with a {left}")
            return Typed("bool", (left, right), lambda builder, *pair: builder.icmp_unsigned(sign, *pair))
        if widest(sign, left, right) != "float":
            return Typed("bool", ("int", "int"), lambda builder, *pair: builder.icmp_signed(sign, *pair))
        compare = ir.IRBuilder.fcmp_unordered if sign == "!=" else ir.IRBuilder.fcmp_ordered
        return Typed("bool", ("float", "float"), lambda builder, *pair: compare(builder, sign, *pair))

    return typed


def membership(item: Kind, *options: Kind) -> Typed:
    tests = [comparison("==")(item, option) for option in options]
    if not tests:
        return Typed("bool", (item,), lambda builder, _: BOOL(0))
    test = next((test for test in tests if test.operands[0] == "float"), tests[0])

    def emit(builder: Any, value: Any, *others: Any) -> Any:
        return reduce(builder.or_, [test.emit(builder, value, other) for other in others])

    return Typed("bool", [test.operands[0]] * (1 + len(options)), emit)


def negative(kind: Kind) -> Typed:
    if widest("-", kind) == "float":
        return Typed("float", ("float",), ir.IRBuilder.fneg)
    return Typed("int", ("int",), ir.IRBuilder.neg)


def inverse(kind: Kind) -> Typed:
    expect("int", kind, "the operand of ~")
    return Typed("int", ("int",), ir.IRBuilder.not_)


def truth(kind: Kind) -> Typed:
    if kind not in _WIDTH_ORDER:
        raise SourceError(f"{kind} is neither true nor false: compare it with something")
    return Typed("bool", ("bool",), lambda builder, value: value)


def within_range(index: Kind, stop: Kind, step: Kind) -> Typed:
    for kind in (index, stop, step):
        expect("int", kind, "an argument of range")

    def emit(builder: Any, index: Any, stop: Any, step: Any) -> Any:
        if isinstance(step, ir.Constant) and step.constant != 0:
            return builder.icmp_signed("<" if step.constant > 0 else ">", index, stop)
        rising = builder.and_(builder.icmp_signed(">", step, INT(0)), builder.icmp_signed("<", index, stop))
        falling = builder.and_(builder.icmp_signed("<", step, INT(0)), builder.icmp_signed(">", index, stop))
        return builder.or_(rising, falling)

    return Typed("bool", ("int", "int", "int"), emit)
