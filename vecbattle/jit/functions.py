"""The decorators that mark functions for compiling. They only register: nothing is built at import."""

import inspect
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from types import FunctionType
from typing import Any, Literal, TypeVar, overload

from vecbattle.jit.statics import unused_symbol

F = TypeVar("F", bound=Callable[..., Any])
Inlining = Literal["always", "auto", "never"]


@cache
def _unit_package(package: str) -> str:
    outer = accumulate(package.split("."), "{}.{}".format)
    return next((name for name in outer if vars(sys.modules.get(name, sys)).get("ONE_UNIT")), package)


@dataclass(eq=False)
class Function:
    python: FunctionType
    symbol: str
    inlining: Inlining

    @property
    def package(self) -> str:
        """The package whose unit it belongs to: its own, unless an outer one sets `ONE_UNIT`."""
        return _unit_package(self.python.__globals__.get("__package__") or self.python.__module__)

    @property
    def is_generator(self) -> bool:
        return bool(self.python.__code__.co_flags & inspect.CO_GENERATOR)


FUNCTIONS: dict[str, Function] = {}
_by_callable: dict[object, Function] = {}


def register(func: Callable[..., Any], inlining: Inlining, wrapper: object = None) -> Function:
    """Records `func`, which other code names directly or through `wrapper`."""
    if not isinstance(func, FunctionType) or func in _by_callable:
        raise TypeError(f"{func!r} must be a plain function with just one of @compiled, @inlined and @kernel")
    function = Function(func, unused_symbol(f"{func.__module__}.{func.__qualname__}", FUNCTIONS), inlining)
    FUNCTIONS[function.symbol] = _by_callable[wrapper or func] = function
    return function


def function_of(value: object) -> Function | None:
    return _by_callable.get(value) if isinstance(value, FunctionType) else None


@overload
def compiled(func: F, /) -> F: ...
@overload
def compiled(*, cold: bool) -> Callable[[F], F]: ...
def compiled(func: Any = None, /, *, cold: bool = False) -> Any:
    """Lets compiled code call the function; a cold one is never inlined. A call from Python interprets it."""

    def decorate(func: F) -> F:
        register(func, "never" if cold else "auto")
        return func

    return decorate if func is None else decorate(func)


def inlined(func: F, /) -> F:
    """Like `compiled`, but the body goes into every caller. A generator expands into each `for` loop over it."""
    register(func, "always")
    return func
