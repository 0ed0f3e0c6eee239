"""How values look in LLVM, and how functions pass them: the platform's C convention."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeAlias

from llvmlite import ir

from vecbattle.jit.errors import SourceError
from vecbattle.jit.kinds import NONE_AS_INT, Kind, accepts

BOOL, BYTE, INT32, INT = ir.IntType(1), ir.IntType(8), ir.IntType(32), ir.IntType(64)
FLOAT, POINTER, VOID = ir.DoubleType(), ir.PointerType(), ir.VoidType()
_PASSED: dict[Kind, Any] = {"int": INT, "bool": INT, "int | None": INT, "float": FLOAT, "None": VOID}


class Typed(NamedTuple):
    """An operation for particular operands: they are converted to `operands`, then `emit(builder, *them)` runs."""

    result: Kind
    operands: Sequence[Kind]
    emit: Callable[..., Any]


# Takes the kinds of the operands, and raises SourceError if they will not do.
Operation: TypeAlias = Callable[..., Typed]


def expect(wanted: Kind, given: Kind, what: str) -> None:
    if not accepts(wanted, given):
        raise SourceError(f"{what} must be {wanted}, not {given}")


def convert(builder: Any, value: Any, given: Kind, wanted: Kind) -> Any:
    """Widens a value, or takes the truth of a number."""
    if given == wanted or not isinstance(wanted, str):
        return value
    if wanted == "bool":
        if given == "float":
            return builder.fcmp_unordered("!=", value, FLOAT(0))
        return builder.icmp_signed("!=", value, INT(0))
    if given == "None":
        return INT(NONE_AS_INT)
    if given == "bool":
        value = builder.zext(value, INT)
    return builder.sitofp(value, FLOAT) if wanted == "float" else value


def function_type(kinds: Sequence[Kind], result: Kind) -> Any:
    return ir.FunctionType(_PASSED.get(result, POINTER), [_PASSED.get(kind, POINTER) for kind in kinds])


def declare(module: Any, symbol: str, prototype: Any) -> Any:
    if symbol not in module.globals:
        attributes = ir.Function(module, prototype, symbol).attributes
        attributes.add("nounwind")
        attributes.add("nonlazybind")  # called through a full address, since another unit may lie beyond 2 GB
    return module.globals[symbol]


def external(module: Any, symbol: str) -> Any:
    """The address of memory that the linker supplies."""
    if symbol not in module.globals:
        ir.GlobalVariable(module, BYTE, symbol).type = POINTER
    return module.globals[symbol]


def to_passed(builder: Any, value: Any, kind: Kind) -> Any:
    return builder.zext(value, INT) if kind == "bool" else value


def from_passed(builder: Any, value: Any, kind: Kind) -> Any:
    return builder.trunc(value, BOOL) if kind == "bool" else value


def call(builder: Any, function: Any, kinds: Sequence[Kind], result: Kind, values: Sequence[Any]) -> Any:
    passed = [to_passed(builder, value, kind) for value, kind in zip(values, kinds, strict=True)]
    return from_passed(builder, builder.call(function, passed), result)


def call_intrinsic(builder: Any, name: str, result: Any, *values: Any) -> Any:
    prototype = ir.FunctionType(result, [value.type for value in values])
    return builder.call(declare(builder.module, name, prototype), values)
