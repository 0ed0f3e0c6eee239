"""The built-in functions and intrinsics, compiled."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir

from vecbattle.jit.backend.abi import (
    BOOL,
    BYTE,
    FLOAT,
    INT,
    INT32,
    POINTER,
    VOID,
    Operation,
    Typed,
    call_intrinsic,
    expect,
)
from vecbattle.jit.backend.arithmetic import truth, widest
from vecbattle.jit.backend.float16 import to_float16
from vecbattle.jit.backend.memory import move_bytes
from vecbattle.jit.errors import SourceError
from vecbattle.jit.kinds import ArrayKind, Kind, StructKind

_STACK_ALIGNMENT = 16
_READ, _KEEP_IN_ALL_CACHES, _DATA = INT32(0), INT32(3), INT32(1)


def _same(builder: Any, value: Any) -> Any:
    return value


def _size(kind: Kind) -> int:
    if isinstance(kind, str) or (isinstance(kind, ArrayKind) and kind.length is None):
        raise SourceError(f"this needs a struct or a fixed array, not {kind}")
    return kind.size


def _zero(builder: Any, address: Any, size: int) -> None:
    call_intrinsic(builder, "llvm.memset.p0.i64", VOID, address, BYTE(0), INT(size), BOOL(0))


def _simple(name: str, operand: Kind, result: Kind, emit: Callable[..., Any]) -> Operation:
    def typed(kind: Kind) -> Typed:
        expect(operand, kind, f"the argument of {name}")
        return Typed(result, (operand,), emit)

    return typed


def _on_float(name: str) -> Operation:
    return _simple(name, "float", "float", lambda builder, x: call_intrinsic(builder, f"llvm.{name}.f64", FLOAT, x))


def _extreme(name: str, sign: str) -> Operation:
    def typed(first: Kind, second: Kind, *others: Kind) -> Typed:
        kind = widest(name, first, second, *others)
        compare = {"float": ir.IRBuilder.fcmp_ordered, "int": ir.IRBuilder.icmp_signed}.get(
            str(kind), ir.IRBuilder.icmp_unsigned
        )

        def emit(builder: Any, best: Any, *values: Any) -> Any:
            for value in values:
                best = builder.select(compare(builder, sign, value, best), value, best)
            return best

        return Typed(kind, [kind] * (2 + len(others)), emit)

    return typed


def _abs(kind: Kind) -> Typed:
    if widest("abs", kind) == "float":
        return Typed("float", ("float",), lambda builder, x: call_intrinsic(builder, "llvm.fabs.f64", FLOAT, x))
    return Typed("int", ("int",), lambda builder, x: call_intrinsic(builder, "llvm.abs.i64", INT, x, BOOL(0)))


def _int(kind: Kind) -> Typed:
    if widest("int", kind) == "float":
        return Typed("int", ("float",), lambda builder, x: call_intrinsic(builder, "llvm.fptosi.sat.i64.f64", INT, x))
    return Typed("int", ("int",), _same)


def _len(kind: Kind) -> Typed:
    if not isinstance(kind, ArrayKind) or kind.length is None:
        raise SourceError(f"{kind} has no length: only a fixed array has one")
    return Typed("int", (kind,), lambda builder, _: INT(kind.length))


def _size_of(kind: Kind) -> Typed:
    size = _size(kind)
    return Typed("int", (kind,), lambda builder, _: INT(size))


def _copy(dest: Kind, source: Kind) -> Typed:
    size = _size(dest)
    expect(dest, source, "the source of the copy")
    return Typed("None", (dest, source), lambda builder, *pair: move_bytes(builder, pair[0], pair[1], size))


def _clear(kind: Kind) -> Typed:
    size = _size(kind)
    return Typed("None", (kind,), lambda builder, address: _zero(builder, address, size))


def _address_of(kind: Kind) -> Typed:
    if isinstance(kind, str):
        raise SourceError(f"{kind} has no address")
    return Typed("int", (kind,), lambda builder, address: builder.ptrtoint(address, INT))


def _prefetch(builder: Any, address: Any) -> None:
    pointer = builder.inttoptr(address, POINTER)
    call_intrinsic(builder, "llvm.prefetch.p0", VOID, pointer, _READ, _KEEP_IN_ALL_CACHES, _DATA)


def _on_stack(struct: StructKind, zeroed: bool) -> Operation:
    def emit(builder: Any) -> Any:
        with builder.goto_entry_block():
            slot = builder.alloca(ir.ArrayType(BYTE, struct.size))
        slot.align, slot.type = _STACK_ALIGNMENT, POINTER
        if zeroed:
            _zero(builder, slot, struct.size)
        return slot

    return lambda: Typed(struct, (), emit)


ON_VALUES: dict[str, Operation] = {
    "abs": _abs,
    "address_of": _address_of,
    "bool": truth,
    "clear": _clear,
    "copy": _copy,
    "exp": _on_float("exp"),
    "float": _simple("float", "float", "float", _same),
    "int": _int,
    "len": _len,
    "log": _on_float("log"),
    "lowest_bit": _simple("lowest_bit", "int", "int", lambda builder, x: builder.cttz(x, BOOL(0))),
    "max": _extreme("max", ">"),
    "min": _extreme("min", "<"),
    "popcount": _simple("popcount", "int", "int", ir.IRBuilder.ctpop),
    "prefetch": _simple("prefetch", "int", "None", _prefetch),
    "size_of": _size_of,
    "sqrt": _on_float("sqrt"),
    "to_float16": to_float16,
    "wrap64": _simple("wrap64", "int", "int", _same),
}

# These take a struct class first, and give the operation on the remaining arguments.
ON_CLASSES: dict[str, Callable[[StructKind], Operation]] = {
    "local": lambda struct: _on_stack(struct, zeroed=True),
    "null": lambda struct: lambda: Typed(struct, (), lambda builder: POINTER(None)),
    "scratch": lambda struct: _on_stack(struct, zeroed=False),
    "size_of": lambda struct: lambda: Typed("int", (), lambda builder: INT(struct.size)),
    "struct_at": lambda struct: _simple("struct_at", "int", struct, lambda builder, x: builder.inttoptr(x, POINTER)),
}
