"""Kernels: the compiled functions that Python calls."""

import ctypes
import functools
import inspect
import sys
from collections.abc import Callable
from typing import Any, TypeVar

from vecbattle.jit.arguments import Converter, converter
from vecbattle.jit.faults import checked
from vecbattle.jit.functions import F, Function, function_of, register
from vecbattle.jit.kinds import Kind, StructKind, kind_of
from vecbattle.jit.settings import BOUNDSCHECK, INTERPRETED
from vecbattle.jit.tables import TABLES
from vecbattle.jit.variants import (
    PER_VARIANT,
    VARIANTS,
    Variant,
    active_variant,
    in_variant,
    number_offset,
    sized,
    using,
)

R = TypeVar("R")

_C_TYPES: dict[Kind, Any] = {"int": ctypes.c_int64, "bool": ctypes.c_int64, "float": ctypes.c_double}
_C_RESULTS: dict[Kind, Any] = {**_C_TYPES, "bool": ctypes.c_bool, "None": None}
_MEMORY = (ctypes.c_uint8 * sys.maxsize).from_address(0)  # indexed by address


class _Entrance:
    """A function's argument checks, and its code in each variant."""

    def __init__(self, function: Function) -> None:
        self.function = function
        self.signature = inspect.signature(function.python)
        self.positional = function.python.__code__.co_argcount
        self._calls: dict[Variant | None, Callable[..., Any]] = {}
        annotations = [parameter.annotation for parameter in self.signature.parameters.values()]
        offsets = ((place, number_offset(each)) for place, each in enumerate(annotations))
        self._numbers = [(place, offset) for place, offset in offsets if offset is not None]
        try:
            self.converters: list[Converter] = [
                converter(each, f"{function.python.__name__}() argument '{name}'")
                for name, each in zip(self.signature.parameters, annotations, strict=True)
            ]
        except TypeError:
            self._build(active_variant())  # which reports a bad annotation with its file and line
            raise

    def _build(self, variant: Variant | None) -> Callable[..., Any]:
        """A callable that takes all the checked arguments by position."""
        return self._calls.setdefault(variant, self._interpreted(variant) if INTERPRETED else self._native(variant))

    def _interpreted(self, variant: Variant | None) -> Callable[..., Any]:
        # As linking does: making a table may also fill the data that leads to a dispatch.
        for stand_in in list(PER_VARIANT.values()) if variant else ():
            in_variant(stand_in, variant)
        for table in list(TABLES.values()):
            table.import_modules()
        python, count = using(variant)(self.function.python), self.positional
        keywords = list(self.signature.parameters)[count:]
        return lambda *values: python(*values[:count], **dict(zip(keywords, values[count:], strict=True)))

    def _native(self, variant: Variant | None) -> Callable[..., Any]:
        address = _link(self.function, variant)
        returned = self.signature.return_annotation
        result = kind_of(returned)
        if result not in _C_RESULTS and not isinstance(result, StructKind):
            raise TypeError(f"the kernel {self.function.symbol} cannot return {result} to Python")
        parameters = [_C_TYPES.get(kind_of(p.annotation), ctypes.c_void_p) for p in self.signature.parameters.values()]
        native = ctypes.CFUNCTYPE(_C_RESULTS.get(result, ctypes.c_void_p), *parameters)(address)
        call = checked(native) if BOUNDSCHECK else native
        if isinstance(result, StructKind):
            return lambda *values: sized(returned, variant).from_address(call(*values))
        return call

    def by_position(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[Any, ...]:
        arguments = self.signature.bind(*args, **kwargs)
        arguments.apply_defaults()
        return tuple(arguments.arguments.values())

    def _named_variant(self, values: list[Any]) -> Variant | None:
        """That of the first checked argument to name one."""
        for place, offset in self._numbers:
            if place < len(values):
                address = ctypes.addressof(values[place]) if INTERPRETED else values[place]
                if number := _MEMORY[address + offset]:
                    return VARIANTS[number]
        return None

    def caller(self, leading: tuple[Any, ...]) -> Callable[..., Any]:
        """A callable for the arguments after `leading`. It holds `leading`, which keeps their memory alive."""
        if len(leading) > self.positional:
            raise TypeError(f"{self.function.python.__name__}() takes {self.positional} positional arguments")
        fixed = list(map(_apply, self.converters, leading))
        calls, settled = self._calls, self._named_variant(fixed)
        if settled and settled not in calls:
            self._build(settled)
        converters = self.converters[len(leading) :]
        # Keyword-only parameters always need the signature.
        count = len(converters) if self.positional == len(self.converters) else -1

        def run(*args: Any, **kwargs: Any) -> Any:
            if kwargs or len(args) != count:
                args = self.by_position(leading + args, kwargs)[len(leading) :]
            values = [*fixed, *map(_apply, converters, args)]
            variant = settled or self._named_variant(values) or active_variant()
            return (calls.get(variant) or self._build(variant))(*values)

        return run


def _apply(convert: Converter, value: Any) -> Any:
    return convert(value)


def _link(function: Function, variant: Variant | None) -> int:
    # Imported here so that interpreted runs, and programs that call no kernel, never load LLVM.
    from vecbattle.jit.linker import link

    return link(function, variant)


@functools.cache
def _entrance(function: Function) -> _Entrance:
    return _Entrance(function)


def _function(func: object) -> Function:
    function = function_of(func)
    if function is None or function.python is func:
        raise TypeError(f"{func!r} is not a @kernel")
    return function


def kernel(func: F, /) -> F:
    """A compiled function that Python may call, without the GIL. The first call builds or loads it."""
    run: Callable[..., Any] | None = None

    @functools.wraps(func)
    def call(*args: Any, **kwargs: Any) -> Any:
        nonlocal run
        if run is None:
            run = _entrance(function).caller(())
        return run(*args, **kwargs)

    function = register(func, "auto", call)
    return call  # type: ignore[return-value]


def bound(func: Callable[..., R], /, *leading: Any) -> Callable[..., R]:
    """Like `functools.partial` for a kernel, but `leading` is checked once, now."""
    return _entrance(_function(func)).caller(leading)


def native_address(func: Callable[..., Any], /, variant: Variant | None = None) -> int:
    """A kernel's C entry point. Ints and bools are int64_t, floats are double, and the rest are pointers."""
    if INTERPRETED:
        raise RuntimeError("there is no native code under NUMBA_DISABLE_JIT")
    return _link(_function(func), variant or active_variant())
