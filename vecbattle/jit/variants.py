"""Variants: one source, built more than once with different tables, constants and stages."""

import contextlib
import importlib
import pkgutil
from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Annotated, Any, TypeVar, cast

from vecbattle.jit.functions import F
from vecbattle.jit.larger import larger
from vecbattle.jit.statics import unused_symbol
from vecbattle.jit.structs import U8, Struct

T = TypeVar("T")

# A struct with this field, at any depth, tells a kernel which variant to run. 0 leaves that open.
VariantNumber = Annotated[U8, "variant"]

VARIANTS: dict[int, "Variant"] = {}
PER_VARIANT: dict[str, "PerVariant"] = {}
_active: ContextVar["Variant | None"] = ContextVar("variant", default=None)


class Variant:
    """`layers` are the packages that supply its handlers and stages. An earlier one overrides a later one.

    `sizes` names the `Larger` marks that its structs follow. `profiles` are the files that guide its optimiser; there
    too, an earlier one overrides a later one.
    """

    fallback: "Variant | None" = None

    def __init__(
        self, number: int, name: str, layers: Sequence[str] = (), *, sizes: str = "", profiles: Sequence[Path] = ()
    ) -> None:
        if number in VARIANTS or not 0 < number < 256:
            raise ValueError(f"a variant needs a number of its own from 1 to 255, not {number}")
        self.number, self.name, self.layers, self.sizes = number, name, tuple(layers), sizes
        self.profiles = tuple(profiles)
        VARIANTS[number] = self

    def __repr__(self) -> str:
        return f"<variant {self.name}>"

    def import_layers(self) -> None:
        for layer in reversed(self.layers):
            _import_whole(layer)


@cache
def _import_whole(package: str) -> None:
    for module in pkgutil.walk_packages(importlib.import_module(package).__path__, f"{package}."):
        importlib.import_module(module.name)


def active_variant() -> Variant | None:
    return _active.get() or Variant.fallback


def sized(annotation: T, variant: Variant | None = None) -> T:
    """A struct class, or any annotation, as a variant has it. By default that is the active one."""
    variant = variant or active_variant()
    return larger(annotation, variant.sizes) if variant else annotation


@cache
def number_offset(struct: Any) -> int | None:
    """Where a struct class keeps its `VariantNumber`, if it has one."""
    if isinstance(struct, type) and issubclass(struct, Struct):
        for name, annotation in struct.__annotations__.items():
            if (inner := 0 if annotation == VariantNumber else number_offset(annotation)) is not None:
                return int(getattr(struct, name).offset) + inner
    return None


def variant_of(value: Any) -> Variant | None:
    kind: type = type(value)
    offset = number_offset(kind)
    return None if offset is None else VARIANTS.get(memoryview(value).cast("B")[offset])


@contextlib.contextmanager
def using(which: Variant | Struct | None) -> Iterator[None]:
    """Makes a variant, or the one that a struct names, that of the Python code in the block. It also decorates."""
    token = _active.set(which if isinstance(which, Variant) else variant_of(which))
    try:
        yield
    finally:
        _active.reset(token)


class PerVariant:
    """Stands for one value in each variant. From Python it passes attributes and calls on to the active variant's."""

    def __init__(self, name: str, make: Callable[[], Any]) -> None:
        self._symbol, self._make = unused_symbol(f"variant.{name}", PER_VARIANT), make
        self._values: dict[Variant | None, Any] = {}
        PER_VARIANT[self._symbol] = self

    def _value(self, variant: Variant | None) -> Any:
        try:
            return self._values[variant]
        except KeyError:
            pass
        if variant is None:
            raise LookupError(f"{self._symbol} needs a variant: pass a struct that names one, or enter `using(...)`")
        with using(variant):
            return self._values.setdefault(variant, self._make())

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._value(_active.get() or Variant.fallback), name)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._value(_active.get() or Variant.fallback)(*args, **kwargs)


def per_variant(name: str, make: Callable[[], T]) -> T:
    """A struct, a `Table` or a frozen dataclass of constants. `make` runs once for each variant, which is active."""
    return cast("T", PerVariant(name, make))


def in_variant(value: T, variant: Variant | None) -> T:
    """What a `per_variant` value or a `stage` is in one variant."""
    return cast("T", cast("PerVariant", value)._value(variant))


class _Stage(PerVariant):
    def __init__(self, func: Callable[..., Any]) -> None:
        super().__init__(f"{func.__module__}.{func.__name__}", self._choose)
        self._original, self.__doc__ = func, func.__doc__
        self._replacements: list[Callable[..., Any]] = []

    def _choose(self) -> Callable[..., Any]:
        variant = cast("Variant", active_variant())
        variant.import_layers()
        for layer in variant.layers:
            for func in self._replacements:
                if func.__module__.startswith(f"{layer}."):
                    return func
        return self._original


def stage(func: F, /) -> F:
    """Lets a variant's layers replace a `@compiled` or `@inlined` function, for all its callers."""
    return cast("F", _Stage(func))


def replaces(original: F, /) -> Callable[[F], F]:
    """Puts a compiled function in the place of a `stage`, in the variants that have its package as a layer."""
    if not isinstance(original, _Stage):
        raise TypeError(f"{original!r} must be marked as a @stage to be replaced")

    def register(func: F) -> F:
        original._replacements.append(func)
        return func

    return register


def unreplaced(func: F, /) -> F:
    """A stage as it was first defined, for a replacement that only adds to it."""
    return cast("F", cast("_Stage", func)._original)
