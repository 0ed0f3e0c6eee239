"""The small language that cards are written in.

`@step` and `@value` turn a compiled function of `(game, frame, *numbers)` into a function of the numbers alone, which
describes the call instead of making it. Any of the numbers may be a `Value`, which is worked out when the call is made.
"""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any, TypeAlias, TypeVar

from vecbattle.cards.engine.state import Frame, Game, members
from vecbattle.cards.engine.tables import EXPRESSION_FUNCTIONS, STEP_FUNCTIONS, Stat, is_of
from vecbattle.jit import Table, compiled, popcount

Operand: TypeAlias = "int | Value | Kind | Modifier | AttackNamed"
Made = TypeVar("Made")


@dataclass(frozen=True)
class Kind:
    """A kind of card, such as `BASIC & GRASS`."""

    includes: Callable[[Any], object]  # takes a card's `Definition`

    def __and__(self, other: "Kind") -> "Kind":
        return Kind(lambda card: self.includes(card) and other.includes(card))

    def __or__(self, other: "Kind") -> "Kind":
        return Kind(lambda card: self.includes(card) or other.includes(card))

    def __invert__(self) -> "Kind":
        return Kind(lambda card: not self.includes(card))


@dataclass(frozen=True)
class AttackNamed:
    """Stands for the id of the one attack with this name."""

    name: str


@dataclass(frozen=True)
class Call:
    function: int
    operands: tuple[Operand, ...]


class Value(Call):
    """A number that depends on the game. As a condition, any but zero is true, and `&`, `|` and `~` are logical."""

    def __add__(self, other: Operand) -> "Value":
        return _sum(self, other)

    def __mul__(self, other: Operand) -> "Value":
        return _product(self, other)

    __radd__ = __add__
    __rmul__ = __mul__

    def __ge__(self, other: Operand) -> "Value":
        return _at_least(self, other)

    def __le__(self, other: Operand) -> "Value":
        return _at_least(other, self)

    def __gt__(self, other: Operand) -> "Value":
        return ~(self <= other)

    def __and__(self, other: Operand) -> "Value":
        return _both(self, other)

    def __or__(self, other: Operand) -> "Value":
        return _either(self, other)

    def __invert__(self) -> "Value":
        return _equal(self, 0)

    def __bool__(self) -> bool:
        raise TypeError("a Value is known only during a game: use &, |, ~ and when()")

    def equals(self, other: Operand) -> "Value":
        return _equal(self, other)


class Group(Value):
    """Some Pokémon in play. As a condition, it is true if there are any."""

    def where(self, kind: Kind) -> "Group":
        return _where(self, kind)

    def plus(self, other: Value) -> "Group":
        return _union(self, other)

    def without(self, other: Value) -> "Group":
        return _difference(self, other)

    @property
    def count(self) -> Value:
        return _size(self)

    @property
    def any(self) -> Value:
        return self.count >= 1


@dataclass(frozen=True)
class Modifier:
    """A standing rule: it changes a stat of a group by an amount."""

    stat: Stat
    group: Group
    amount: Operand = 1


@dataclass(frozen=True)
class Effect:
    """Steps, and what must be true for them to do anything. A cost's needs count along with those of what follows."""

    steps: tuple[Call, ...]
    needs: tuple[Value, ...] = ()
    is_cost: bool = False

    def needing(self, *needs: Value) -> "Effect":
        return replace(self, needs=needs)

    @property
    def possible(self) -> Operand:
        return reduce(Value.__and__, self.needs) if self.needs else 1


def _describer(table: Table, make: Callable[[int, tuple[Operand, ...]], Made], func: Any) -> Callable[..., Made]:
    signature = inspect.signature(func)
    function = table.add(func, picks=range(len(signature.parameters)))

    def describe(*args: Operand, **kwargs: Operand) -> Made:
        call = signature.bind(None, None, *args, **kwargs)
        call.apply_defaults()
        return make(function, call.args[2:])

    return describe


def step(func: Callable[..., None]) -> Callable[..., Effect]:
    return _describer(STEP_FUNCTIONS, lambda function, operands: Effect((Call(function, operands),)), func)


def value(func: Callable[..., int]) -> Callable[..., Value]:
    return _describer(EXPRESSION_FUNCTIONS, Value, func)


def group(func: Callable[..., int]) -> Callable[..., Group]:
    return _describer(EXPRESSION_FUNCTIONS, Group, func)


def do(*effects: Effect) -> Effect:
    """In order. They can be used if the leading costs can be paid and the first other effect does something."""
    needs: list[Value] = []
    for effect in effects:
        needs += effect.needs
        if not effect.is_cost:
            break
    return Effect(tuple(call for effect in effects for call in effect.steps), tuple(needs))


def cost(*effects: Effect) -> Effect:
    return replace(do(*effects), is_cost=True)


def only_if(*conditions: Value) -> Effect:
    return Effect((), conditions, is_cost=True)


def when(condition: Operand, *effects: Effect, otherwise: Effect | None = None) -> Effect:
    body = do(*effects)
    if otherwise:
        body = do(body, _skip_unless(0, len(otherwise.steps)))
    return do(_skip_unless(condition, len(body.steps)), body, otherwise or do()).needing(*body.needs)


def repeat_while(condition: Operand, *effects: Effect) -> Effect:
    body = do(*effects)
    return when(condition, body, _skip_unless(0, -len(body.steps) - 2))


@step
@compiled
def _skip_unless(game: Game, frame: Frame, condition: int, steps: int) -> None:
    if not condition:
        frame.next_step += steps


@value
@compiled
def _sum(game: Game, frame: Frame, left: int, right: int) -> int:
    return left + right


@value
@compiled
def _product(game: Game, frame: Frame, left: int, right: int) -> int:
    return left * right


@value
@compiled
def lesser(game: Game, frame: Frame, left: int, right: int) -> int:
    return min(left, right)


@value
@compiled
def _at_least(game: Game, frame: Frame, left: int, right: int) -> int:
    return left >= right


@value
@compiled
def _equal(game: Game, frame: Frame, left: int, right: int) -> int:
    return left == right


@value
@compiled
def _both(game: Game, frame: Frame, left: int, right: int) -> int:
    return left != 0 and right != 0


@value
@compiled
def _either(game: Game, frame: Frame, left: int, right: int) -> int:
    return left != 0 or right != 0


@value
@compiled
def _size(game: Game, frame: Frame, pokemon: int) -> int:
    return popcount(pokemon)


@group
@compiled
def _union(game: Game, frame: Frame, left: int, right: int) -> int:
    return left | right


@group
@compiled
def _difference(game: Game, frame: Frame, left: int, right: int) -> int:
    return left & ~right


@group
@compiled
def _where(game: Game, frame: Frame, pokemon: int, kind: int) -> int:
    found = 0
    for slot in members(pokemon):
        if is_of(game, game.slots[slot].card, kind):
            found |= 1 << slot
    return found
