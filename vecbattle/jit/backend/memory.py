"""Fields and elements. A struct or an array is a bare pointer, with no count of references and no shape."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir

from vecbattle.jit.backend.abi import (
    BOOL,
    BYTE,
    FLOAT,
    INT,
    POINTER,
    VOID,
    Operation,
    Typed,
    call_intrinsic,
    expect,
    external,
)
from vecbattle.jit.backend.arithmetic import widest
from vecbattle.jit.definitions import Static
from vecbattle.jit.errors import SourceError
from vecbattle.jit.faults import FAULT_SYMBOL, Fault
from vecbattle.jit.kinds import ArrayKind, Kind, Layout, PointerKind, Scalar, StructKind

_KINDS: dict[str, Kind] = {"I": "int", "U": "int", "F": "float", "Flag": "bool"}
_RAW = Scalar("U", 8)


def _kind(layout: Layout) -> Kind:
    if isinstance(layout, PointerKind):
        return layout.target
    return _KINDS[layout.family] if isinstance(layout, Scalar) else layout


def _stored_type(layout: Layout) -> Any:
    if isinstance(layout, ArrayKind):
        return ir.ArrayType(_stored_type(layout.element), layout.length)
    if isinstance(layout, Scalar) and layout.family == "F":
        return FLOAT if layout.size == 8 else ir.FloatType()
    return ir.IntType(8 * layout.size)


def _tagged(access: Any, layout: Layout, name: str) -> Any:
    """Tells LLVM what the access cannot touch: other fields, and other types. A bare array's `name` is ""."""
    if layout != _RAW:
        module = access.module
        node = module.add_metadata(["vecbattle"])
        for level in (str(layout) if isinstance(layout, Scalar) else "Pointer", name):
            node = module.add_metadata([level, node, INT(0)]) if level else node
        access.set_metadata("tbaa", module.add_metadata([node, node, INT(0)]))
    return access


def _load(builder: Any, address: Any, layout: Layout, name: str) -> Any:
    if isinstance(layout, PointerKind):
        return _tagged(builder.load(address, typ=POINTER), layout, name)
    if not isinstance(layout, Scalar):
        return address
    value = _tagged(builder.load(address, typ=_stored_type(layout)), layout, name)
    if layout.family == "Flag":
        return builder.icmp_unsigned("!=", value, BYTE(0))
    if layout.family == "F":
        return builder.fpext(value, FLOAT)
    return builder.sext(value, INT) if layout.family == "I" else builder.zext(value, INT)


def _store(builder: Any, address: Any, layout: Layout, name: str, value: Any) -> None:
    if isinstance(layout, Scalar):
        narrow = {"Flag": builder.zext, "F": builder.fptrunc}.get(layout.family, builder.trunc)
        _tagged(builder.store(narrow(value, _stored_type(layout)), address), layout, name)
    elif isinstance(layout, PointerKind):
        _tagged(builder.store(value, address), layout, name)
    else:
        move_bytes(builder, address, value, layout.size)


def move_bytes(builder: Any, dest: Any, source: Any, size: int) -> None:
    call_intrinsic(builder, "llvm.memmove.p0.p0.i64", VOID, dest, source, INT(size), BOOL(0))


def _offset(builder: Any, address: Any, size: int, count: Any) -> Any:
    return builder.gep(address, [count], inbounds=True, source_etype=ir.ArrayType(BYTE, size))


def _reading(layout: Layout, name: str, operands: tuple[Kind, ...], place: Callable[..., Any]) -> Typed:
    return Typed(
        _kind(layout), operands, lambda builder, *values: _load(builder, place(builder, *values), layout, name)
    )


def _writing(layout: Layout, name: str, operands: tuple[Kind, ...], place: Callable[..., Any], given: Kind) -> Typed:
    kind = _kind(layout)
    expect("int" if kind == "bool" else kind, given, name or f"an element of {operands[0]}")

    def emit(builder: Any, *values: Any) -> None:
        _store(builder, place(builder, *values[:-1]), layout, name, values[-1])

    return Typed("None", (*operands, kind), emit)


def field(name: str) -> Operation:
    """Reads a field, or writes it when given a second operand."""

    def typed(owner: Kind, *value: Kind) -> Typed:
        if not isinstance(owner, StructKind) or name not in owner.fields:
            raise SourceError(f"{owner} has no field '{name}'")
        offset, layout = owner.fields[name]

        def place(builder: Any, address: Any) -> Any:
            return _offset(builder, address, 1, INT(offset)) if offset else address

        if value:
            return _writing(layout, f"{owner}.{name}", (owner,), place, value[0])
        return _reading(layout, f"{owner}.{name}", (owner,), place)

    return typed


def element(boundscheck: bool) -> Operation:
    """Reads an element, or writes it when given a third operand."""

    def typed(array: Kind, index: Kind, *value: Kind) -> Typed:
        if not isinstance(array, ArrayKind):
            raise SourceError(f"{array} cannot be indexed")
        expect("int", index, "an index")

        def place(builder: Any, address: Any, position: Any) -> Any:
            if isinstance(position, ir.Constant) and position.constant < 0:
                raise SourceError("compiled code has no negative indexes")
            if boundscheck and array.length is not None:
                position = checked_index(builder, position, INT(array.length))
            return _offset(builder, address, array.element.size, position)

        name = "" if array.length is None else f"an element of {array}"
        if value:
            return _writing(array.element, name, (array, "int"), place, value[0])
        return _reading(array.element, name, (array, "int"), place)

    return typed


def checked_index(builder: Any, index: Any, length: Any) -> Any:
    """The index, or 0 if it is out of range, in which case the fault cell gets the first such fault."""
    outside = builder.icmp_unsigned(">=", index, length)
    with builder.if_then(outside, likely=False):
        builder.call(_fault_recorder(builder.module, builder.function.name), [index, length])
    return builder.select(outside, INT(0), index)


def _fault_recorder(module: Any, function_name: str) -> Any:
    symbol = f"{function_name}.fault"
    if symbol not in module.globals:
        recorder = ir.Function(module, ir.FunctionType(VOID, [INT, INT]), symbol)
        recorder.linkage = "private"
        recorder.attributes.add("noinline")
        builder = ir.IRBuilder(recorder.append_basic_block())
        cell = external(module, FAULT_SYMBOL)
        text = bytearray(function_name.encode() + b"\0")
        name = _constant_data(module, ir.ArrayType(BYTE, len(text))(text))
        with builder.if_then(builder.icmp_unsigned("==", builder.load(cell, typ=INT), INT(0))):
            for part, value in zip(("index", "length", "function_name"), (*recorder.args, name), strict=True):
                builder.store(value, _offset(builder, cell, 1, INT(getattr(Fault, part).offset)))
        builder.ret_void()
    return module.globals[symbol]


def _constant_data(module: Any, contents: Any) -> Any:
    data = ir.GlobalVariable(module, contents.type, module.get_unique_name("constant"))
    data.linkage, data.global_constant, data.unnamed_addr, data.initializer = "private", True, True, contents
    data.type = POINTER
    return data


def static(value: Static) -> Operation:
    return lambda: Typed(_kind(value.layout), (), lambda builder: external(builder.module, value.symbol))


def tuple_layout(value: object) -> Layout | None:
    """How a number, or a regular nest of tuples of numbers, is laid out as constant data."""
    if isinstance(value, bool):
        return Scalar("Flag", 1)
    if isinstance(value, int | float):
        return Scalar("I" if isinstance(value, int) else "F", 8)
    layouts = set(map(tuple_layout, value)) if isinstance(value, tuple) else set()
    if isinstance(value, tuple) and len(layouts) == 1 and (inner := layouts.pop()) is not None:
        return ArrayKind(inner, len(value))
    return None


def constant_array(values: tuple[Any, ...], layout: Layout) -> Operation:
    def contents(value: Any, layout: Layout) -> Any:
        if isinstance(layout, ArrayKind):
            return _stored_type(layout)([contents(item, layout.element) for item in value])
        return _stored_type(layout)(int(value) if isinstance(value, bool) else value)

    return lambda: Typed(_kind(layout), (), lambda builder: _constant_data(builder.module, contents(values, layout)))


def choice(boundscheck: bool) -> Operation:
    """Indexes a tuple of values that are not all constant."""

    def typed(index: Kind, *items: Kind) -> Typed:
        expect("int", index, "an index")
        kind = items[0] if len(set(items)) == 1 else widest("a tuple of mixed types", *items)

        def emit(builder: Any, position: Any, chosen: Any, *others: Any) -> Any:
            if boundscheck:
                position = checked_index(builder, position, INT(len(items)))
            for number, other in enumerate(others, 1):
                chosen = builder.select(builder.icmp_signed("==", position, INT(number)), other, chosen)
            return chosen

        return Typed(kind, ["int", *[kind] * len(items)], emit)

    return typed


def of_length(length: int) -> Operation:
    """Checks that an array can be unpacked into so many targets."""

    def typed(array: Kind) -> Typed:
        if not isinstance(array, ArrayKind) or array.length != length:
            raise SourceError(f"cannot unpack {array} into {length} values")
        return Typed(array, (array,), lambda builder, address: address)

    return typed
