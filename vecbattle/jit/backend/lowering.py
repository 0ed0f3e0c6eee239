"""Numba's lowering to LLVM, with the C calling convention and no runtime."""

from collections.abc import Callable
from functools import cache, cached_property
from types import SimpleNamespace
from typing import Any

import llvmlite.binding as llvm
from llvmlite import ir as llvm_ir
from numba.core import callconv, cgutils, compiler, cpu, funcdesc, ir, lowering, targetconfig, types, typing

from vecbattle.jit.backend import abi
from vecbattle.jit.backend.inference import infer_types, kind_from, literal_kind, located, numba_type
from vecbattle.jit.backend.profiling import locations_in
from vecbattle.jit.backend.statements import translate
from vecbattle.jit.definitions import Definition, LowerJob
from vecbattle.jit.errors import SourceError
from vecbattle.jit.kinds import Kind

_LITERAL_TYPES: dict[Kind, Any] = {"int": abi.INT, "bool": abi.BOOL, "float": abi.FLOAT, "None": abi.BYTE.as_pointer()}
_ATTRIBUTES = {"always": ("alwaysinline",), "never": ("noinline", "cold")}


class _CallConvention(callconv.BaseCallConv):  # type: ignore[misc]
    """The result is in a register. There is no status, because nothing raises."""

    def init_call_helper(self, builder: Any) -> None:
        pass

    def decode_arguments(self, builder: Any, argument_types: Any, function: Any) -> list[Any]:
        pairs = zip(function.args, argument_types, strict=True)
        return [abi.from_passed(builder, value, kind_from(numba)) for value, numba in pairs]

    def return_value(self, builder: Any, value: Any) -> None:
        if value is None:
            builder.ret_void()
        else:
            builder.ret(value)


class _Target(cpu.CPUContext):  # type: ignore[misc]
    """The CPU target without numba's library of built-ins, which takes seconds to load."""

    @cached_property
    def call_conv(self) -> _CallConvention:
        return _CallConvention(self)

    def declare_function(self, module: Any, descriptor: Any) -> Any:
        prototype = abi.function_type([*map(kind_from, descriptor.argtypes)], kind_from(descriptor.restype))
        return abi.declare(module, descriptor.mangled_name, prototype)

    def cast(self, builder: Any, value: Any, given: Any, wanted: Any) -> Any:
        return value if given is wanted else abi.convert(builder, value, kind_from(given), kind_from(wanted))

    def get_return_value(self, builder: Any, numba: Any, value: Any) -> Any:
        return None if numba is types.none else abi.to_passed(builder, value, kind_from(numba))


class _Lower(lowering.Lower):  # type: ignore[misc]
    @cached_property
    def _location(self) -> Callable[[int], Any]:
        return locations_in(self.function)

    def lower_inst(self, statement: Any) -> None:
        site = getattr(statement, "site", 0)
        self.builder.debug_metadata = self._location(site) if site else None
        super().lower_inst(statement)

    def lower_expr(self, wanted: Any, expression: Any) -> Any:
        typed: abi.Typed = expression.typed
        values = [self._operand(*pair) for pair in zip(expression.operands, typed.operands, strict=True)]
        try:
            result = typed.emit(self.builder, *values)
        except SourceError as error:
            raise located(error, expression.loc) from None
        if typed.result == "None":
            return self.context.get_dummy_value()
        return abi.convert(self.builder, result, typed.result, kind_from(wanted))

    def alloca_lltype(self, name: str, value_type: Any, datamodel: Any = None) -> Any:
        slot = cgutils.alloca_once(self.builder, value_type)
        if value_type is abi.POINTER:  # numba checks what a slot points to, which an opaque pointer does not say
            slot.type = llvm_ir.PointerType()
            slot.type.pointee = value_type
        return slot

    def _operand(self, operand: Any, wanted: Kind) -> Any:
        if isinstance(operand, ir.Var):
            return abi.convert(self.builder, self.loadvar(operand.name), kind_from(self.typeof(operand.name)), wanted)
        given = literal_kind(operand)
        return abi.convert(self.builder, _LITERAL_TYPES[given](operand), given, wanted)


@cache
def _target() -> _Target:
    return _Target(typing.Context(), "cpu")


def _descriptor(definition: Definition, variable_types: dict[str, Any]) -> Any:
    symbol, signature = definition.symbol, definition.signature
    return funcdesc.FunctionDescriptor(
        native=True,
        modname=__name__,
        qualname=symbol,
        unique_name=symbol,
        doc="",
        typemap=variable_types,
        restype=numba_type(signature.result),
        calltypes={},
        args=signature.names,
        kws=(),
        mangler=lambda *_, **__: symbol,
        argtypes=tuple(map(numba_type, signature.kinds)),
    )


def lower(symbol: str, job: LowerJob) -> bytes:
    """One function's unoptimised bitcode."""
    definition, source = job.bodies[symbol]
    names = definition.signature.names
    blocks = translate(symbol, job).numbered_blocks()
    identity = SimpleNamespace(is_generator=False, func_name=symbol, func_qualname=symbol)
    function = ir.FunctionIR(blocks, False, identity, ir.Loc(source.file, source.line), {}, len(names), names)
    descriptor = _descriptor(definition, infer_types(_target().typing_context, function, definition.signature))
    with targetconfig.ConfigStack().enter(compiler.Flags()):
        lowerer = _Lower(_target(), SimpleNamespace(create_ir_module=llvm_ir.Module), descriptor, function)
        lowerer.lower_normal_function(descriptor)
    for attribute in _ATTRIBUTES.get(definition.inlining, ()):
        lowerer.function.attributes.add(attribute)
    module = llvm.parse_assembly(str(lowerer.module))
    module.verify()
    return bytes(module.as_bitcode())
