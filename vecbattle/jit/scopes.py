"""Reduces a function's globals to plain data. A worker sees nothing else, so a key over that data is never stale."""

import builtins
import dis
import enum
import inspect
import math
import numbers
from dataclasses import dataclass, is_dataclass
from types import CodeType, FunctionType, ModuleType
from typing import Any, NewType

from vecbattle.jit import intrinsics
from vecbattle.jit.definitions import (
    Builtin,
    Callee,
    Definition,
    Dispatch,
    Macro,
    Namespace,
    Signature,
    Static,
    Unusable,
    Value,
)
from vecbattle.jit.errors import SourceError
from vecbattle.jit.functions import Function, function_of
from vecbattle.jit.kinds import digest, kind_of, layout_of
from vecbattle.jit.statics import Constants, shared_symbol
from vecbattle.jit.structs import Struct
from vecbattle.jit.tables import Table
from vecbattle.jit.toolchain import toolchain_key
from vecbattle.jit.variants import PerVariant, Variant, in_variant, sized

_INTRINSICS = [value for value in vars(intrinsics).values() if getattr(value, "__module__", "") == intrinsics.__name__]
_PYTHON_BUILTINS: list[Any] = [abs, bool, enumerate, float, int, len, max, min, range, math.exp, math.log, math.sqrt]
_BUILTINS = {id(func): Builtin(func.__name__) for func in (*_INTRINSICS, *_PYTHON_BUILTINS)}


def fingerprint(code: CodeType) -> tuple[object, ...]:
    """What a function does, whatever its line numbers and comments."""
    constants = [fingerprint(value) if isinstance(value, CodeType) else repr(value) for value in code.co_consts]
    return code.co_code, constants, code.co_names, code.co_varnames, code.co_freevars


@dataclass
class Survey:
    """A function's definition, its cache key and what it refers to."""

    definition: Definition
    key: str
    uses: list[Function | Table]


@dataclass
class _Described:
    original: object  # held so that its id stays its own
    value: Value
    text: str
    uses: Function | Table | None


class Surveyor:
    """Describes functions as they are now. It remembers its answers, so each build takes a new one."""

    def __init__(self, variant: Variant | None = None) -> None:
        self._variant = variant
        self.shared: dict[str, Any] = {}  # the variant's own memory, by symbol
        self._surveys: dict[Function, Survey] = {}
        self._unfinished: set[Function] = set()
        self._described: dict[int, _Described] = {}
        self._members: dict[object, dict[str, Any]] = {}
        self._signatures: dict[Function, Signature] = {}

    def survey(self, function: Function) -> Survey:
        if function not in self._surveys:
            if function in self._unfinished:
                raise SourceError("a generator cannot expand into itself")
            self._unfinished.add(function)
            try:
                self._surveys[function] = self._survey(function)
            finally:
                self._unfinished.remove(function)
        return self._surveys[function]

    def callee(self, function: Function) -> Callee:
        if function not in self._signatures:
            self._signatures[function] = self._signature(function)
        return Callee(function.symbol, self._signatures[function])

    def _survey(self, function: Function) -> Survey:
        python, code = function.python, function.python.__code__
        signature = self.callee(function).signature
        names = _global_names(function)
        visible = {name: vars(builtins)[name] for name in names if name in vars(builtins)}
        visible |= {name: python.__globals__[name] for name in names if name in python.__globals__}
        visible |= dict(zip(code.co_freevars, (cell.cell_contents for cell in python.__closure__ or ()), strict=True))
        uses: list[Function | Table] = []
        scope, texts = self._scope(visible, code.co_names, uses, ())
        key = digest(toolchain_key(), function.symbol, function.inlining, signature, fingerprint(code), texts)
        return Survey(Definition(function.symbol, signature, function.inlining, scope), key, uses)

    def _scope(
        self, visible: dict[str, Any], names: tuple[str, ...], uses: list[Function | Table], inside: tuple[object, ...]
    ) -> tuple[dict[str, Value], list[object]]:
        scope: dict[str, Value] = {}
        texts: list[object] = []
        for name, given in visible.items():
            original = self._in_variant(given) if isinstance(given, PerVariant) else given
            if not _is_namespace(original):
                described = self._describe(original)
                scope[name] = described.value
                texts.append((name, described.text))
                if described.uses is not None:
                    uses.append(described.uses)
            elif original not in inside:
                everything = self._members_of(original)
                named = {member: everything[member] for member in names if member in everything}
                members, inner_texts = self._scope(named, names, uses, (*inside, original))
                makes_ints = isinstance(original, enum.EnumType)
                scope[name] = Namespace(getattr(original, "__name__", name), members, makes_ints)
                texts.append((name, makes_ints, inner_texts))
        return scope, texts

    def _in_variant(self, stand_in: PerVariant) -> Any:
        """Its symbol is the same in every variant, so code that differs in nothing else is built once."""
        value: Any = in_variant(stand_in, self._variant)
        if isinstance(value, Table):
            value.symbol = stand_in._symbol
        elif isinstance(value, Struct) and id(value) not in self._described:
            storage: Any = type(value)
            static = Static(stand_in._symbol, layout_of(storage))
            self.shared[static.symbol] = value
            self._described[id(value)] = _Described(value, static, repr(static), None)
        return value

    def _members_of(self, namespace: Any) -> dict[str, Any]:
        if namespace not in self._members:
            if isinstance(namespace, enum.EnumType):
                self._members[namespace] = dict(namespace.__members__)
            else:
                owners = reversed(namespace.__mro__) if isinstance(namespace, type) else [namespace]
                self._members[namespace] = {name: value for owner in owners for name, value in vars(owner).items()}
        return self._members[namespace]

    def _describe(self, original: object) -> _Described:
        if id(original) not in self._described:
            uses = original if isinstance(original, Table) else function_of(original)
            try:
                value = self._value(original)
            except SourceError as error:
                value = Unusable(error.message)
            self._described[id(original)] = _Described(original, value, repr(value), uses)
        return self._described[id(original)]

    def _value(self, original: Any) -> Value:
        if isinstance(original, bool):
            return original
        if isinstance(original, int | numbers.Integral):
            return int(original)
        if isinstance(original, float):
            return float(original)
        if function := function_of(original):
            return Macro(function.symbol, self.survey(function).key) if function.is_generator else self.callee(function)
        if isinstance(original, tuple):
            return tuple(map(self._value, original))
        if isinstance(original, Table):
            return Dispatch(original.symbol, original.kinds)
        if symbol := shared_symbol(original):
            storage: Any = type(original)
            return Static(symbol, layout_of(sized(storage, self._variant)))
        if isinstance(original, NewType):
            return self._value(original.__supertype__)
        if id(original) in _BUILTINS:
            return _BUILTINS[id(original)]
        if isinstance(original, type) and issubclass(original, Struct):
            struct: Any = original
            return layout_of(sized(struct, self._variant))
        if isinstance(original, FunctionType):
            raise SourceError("it is not @compiled or @inlined")
        if isinstance(original, Struct):
            raise SourceError("it is not shared()")
        raise SourceError(f"it is a {type(original).__name__}")

    def _signature(self, function: Function) -> Signature:
        python, code = function.python, function.python.__code__
        if code.co_flags & (inspect.CO_VARARGS | inspect.CO_VARKEYWORDS):
            raise SourceError("compiled functions take no *args or **kwargs")
        if function.is_generator and function.inlining != "always":
            raise SourceError("a generator must be @inlined")
        names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
        annotations = python.__annotations__
        if missing := [name for name in (*names, "return") if name not in annotations]:
            raise SourceError(f"'{missing[0]}' has no annotation")
        try:
            kinds = tuple(kind_of(sized(annotations[name], self._variant)) for name in names)
            result = "None" if function.is_generator else kind_of(sized(annotations["return"], self._variant))
        except TypeError as error:
            raise SourceError(str(error)) from None
        if "None" in kinds or "int | None" in kinds:
            raise SourceError("a parameter cannot be None")
        given = dict(zip(reversed(names[: code.co_argcount]), reversed(python.__defaults__ or ()), strict=False))
        given |= python.__kwdefaults__ or {}
        defaults = {name: self._describe(value).value for name, value in given.items()}
        for name, value in defaults.items():
            if isinstance(value, Unusable):
                raise SourceError(f"compiled code cannot use the default of '{name}': {value.reason}")
        return Signature(names, kinds, code.co_argcount, defaults, result)


def _global_names(function: Function) -> tuple[str, ...]:
    """At least the globals that a function reads.

    co_names holds attribute names too, but describing a few globals too many is quicker than reading the bytecode.
    A generator needs the exact list: `party`, reading `side.party`, would seem to expand into itself.
    """
    code = function.python.__code__
    if function.is_generator:
        return tuple(step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL")
    return code.co_names


def _is_namespace(value: object) -> bool:
    if isinstance(value, type):
        return issubclass(value, Constants | enum.Enum)
    return isinstance(value, ModuleType) or (is_dataclass(value) and type(value).__hash__ is not None)  # a frozen one
