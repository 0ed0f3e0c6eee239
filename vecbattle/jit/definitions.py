"""What a worker is told about a function: plain data, so that workers import none of the code they compile."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

from vecbattle.jit.kinds import Kind, Layout

# Numbers and tuples stand for themselves; anything else is one of the classes below, or a StructKind.
Value: TypeAlias = Any


@dataclass(frozen=True)
class Signature:
    names: tuple[str, ...]
    kinds: tuple[Kind, ...]
    positional: int
    defaults: dict[str, Value]
    result: Kind


@dataclass(frozen=True)
class Callee:
    symbol: str
    signature: Signature


@dataclass(frozen=True)
class Dispatch:
    """A table."""

    symbol: str
    kinds: tuple[Kind, ...]


@dataclass(frozen=True)
class Static:
    """A shared struct or array."""

    symbol: str
    layout: Layout


@dataclass(frozen=True)
class Builtin:
    name: str


@dataclass(frozen=True)
class Namespace:
    """The members of a module, an enum or a Constants class that one function might name."""

    name: str
    members: dict[str, Value]
    makes_ints: bool


@dataclass(frozen=True)
class Unusable:
    """A global that is an error only if the function turns out to read it."""

    reason: str


@dataclass(frozen=True)
class Macro:
    """A generator. Its key stands for its body, which is part of every function that loops over it."""

    symbol: str
    key: str


@dataclass(frozen=True)
class Definition:
    symbol: str
    signature: Signature
    inlining: str
    scope: dict[str, Value]


class Source(NamedTuple):
    file: str
    text: str
    line: int


class LowerJob(NamedTuple):
    """Turns functions into bitcode. `bodies` covers them and the generators they expand."""

    symbols: list[str]
    bodies: dict[str, tuple[Definition, Source]]
    boundscheck: bool


class Thunk(NamedTuple):
    callee: Callee
    picks: tuple[int, ...]


class TableLayout(NamedTuple):
    dispatch: Dispatch
    absent: int
    entries: list[Thunk]


class OptimiseJob(NamedTuple):
    """Turns a unit into an object file. Functions that are not exported are private copies, there to be inlined."""

    bitcode: list[bytes]
    exports: list[str]
    table: TableLayout | None
    profiles: tuple[bytes, ...]
    counters: str | None  # the symbol of the table in which the code is to count, if it is for recording a profile


Job: TypeAlias = LowerJob | OptimiseJob
# A job, and what to do with its result.
Task: TypeAlias = tuple[Job, Callable[[Any], None]]
