"""Calls by symbol and through tables. Every function is annotated, so a call needs only a declaration."""

from typing import Any

from vecbattle.jit.backend.abi import INT, Operation, Typed, call, declare, expect, external, function_type
from vecbattle.jit.backend.memory import checked_index
from vecbattle.jit.definitions import Callee, Dispatch
from vecbattle.jit.errors import SourceError
from vecbattle.jit.kinds import Kind


def direct_call(callee: Callee) -> Operation:
    signature = callee.signature

    def emit(builder: Any, *values: Any) -> Any:
        function = declare(builder.module, callee.symbol, function_type(signature.kinds, signature.result))
        return call(builder, function, signature.kinds, signature.result, values)

    def typed(*given: Kind) -> Typed:
        for name, wanted, kind in zip(signature.names, signature.kinds, given, strict=True):
            expect(wanted, kind, f"argument '{name}' of {callee.symbol}")
        return Typed(signature.result, signature.kinds, emit)

    return typed


def table_call(table: Dispatch, boundscheck: bool) -> Operation:
    kinds: tuple[Kind, ...] = ("int", *table.kinds)

    def emit(builder: Any, index: Any, *values: Any) -> Any:
        if boundscheck:
            length = builder.load(external(builder.module, f"{table.symbol}.length"), typ=INT)
            index = checked_index(builder, index, length)
        entry = function_type(table.kinds, "int").as_pointer()
        slot = builder.gep(external(builder.module, table.symbol), [index], inbounds=True, source_etype=entry)
        return call(builder, builder.load(slot, typ=entry), table.kinds, "int", values)

    def typed(*given: Kind) -> Typed:
        if len(given) != len(kinds):
            raise SourceError(f"{table.symbol} takes an index and {len(table.kinds)} arguments")
        for position, (wanted, kind) in enumerate(zip(kinds, given, strict=True)):
            expect(wanted, kind, f"argument {position} of {table.symbol}")
        return Typed("int", kinds, emit)

    return typed


def passing(wanted: Kind, what: str) -> Operation:
    """Checks and widens a value for a declared type."""

    def typed(given: Kind) -> Typed:
        expect(wanted, given, what)
        return Typed(wanted, (wanted,), lambda builder, value: value)

    return typed


def identity(kind: Kind) -> Typed:
    return Typed(kind, (kind,), lambda builder, value: value)
