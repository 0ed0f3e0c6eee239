"""Ties handlers to effects. Which events an effect answers, and in what order, is data; see docs/effects.md."""

import inspect
from collections.abc import Callable, Mapping
from typing import NewType, TypeVar

from vecbattle.dex.events import Event, Scope
from vecbattle.dex.ids import NAMES
from vecbattle.dex.tables import CALLBACKS, DEX
from vecbattle.engine.events.dispatch import HANDLER_PARAMETERS, HANDLERS
from vecbattle.jit import compiled

Setting = NewType("Setting", int)
Handler = TypeVar("Handler", bound=Callable[..., int | None])
Events = Event | tuple[Event, ...]

OFFENSE = (Event.MODIFY_ATK, Event.MODIFY_SPA)
# The cartridges' nearest fractions. Two values of 1.1 and of 1.3 are in use.
X1_1, X1_1_LOW, X1_2, X1_3, X1_3_LOW, X1_33 = (n / 4096 for n in (4506, 4505, 4915, 5325, 5324, 5461))

# In these the defender is the event's target. In all other events of a move, it is the attacker.
_ABOUT_DEFENDER = {
    Event.ACCURACY, Event.AFTER_HIT, Event.AFTER_MOVE_SECONDARY, Event.AFTER_SUB_DAMAGE, Event.CRITICAL_HIT,
    Event.DAMAGING_HIT, Event.DEDUCT_PP, Event.EFFECTIVENESS, Event.HIT, Event.HIT_FIELD, Event.HIT_SIDE,
    Event.INVULNERABILITY, Event.MODIFY_ACCURACY, Event.MODIFY_DEF, Event.MODIFY_SECONDARIES, Event.MODIFY_SPD,
    Event.SECONDARY_HIT, Event.SELF_HIT, Event.TRY_HIT, Event.TRY_HIT_SIDE, Event.TRY_IMMUNITY, Event.TRY_PRIMARY_HIT,
}  # fmt: skip

# Callbacks that have been given a handler, or a reason to need none.
ACCOUNTED_FOR: set[tuple[int, Event, Scope]] = set()
_ENTRIES: dict[Callable[..., int | None], dict[tuple[int, ...], int]] = {}


def _picks(handler: Callable[..., int | None], event: Event) -> tuple[int, ...]:
    """A handler asks for what it needs by name. An int of any other name is the event's value."""
    sides = ("defender", "attacker") if event in _ABOUT_DEFENDER else ("attacker", "defender")
    roles = dict(zip(sides, ("target", "source"), strict=True))
    names = []
    for name, parameter in inspect.signature(handler).parameters.items():
        fallback = "setting" if parameter.annotation is Setting else "value" if parameter.annotation is int else name
        names.append(roles.get(name, name if name in HANDLER_PARAMETERS else fallback))
    return tuple(map(HANDLER_PARAMETERS.index, names))


def _claim(effect: int, event: Event, scope: Scope) -> list[int]:
    callback = effect, event, scope
    if callback not in CALLBACKS or callback in ACCOUNTED_FOR:
        problem = "twice" if callback in CALLBACKS else "though Showdown does not"
        raise LookupError(f"{NAMES[effect]} answers {event.name} ({scope.name}) {problem}")
    ACCOUNTED_FOR.add(callback)
    return CALLBACKS[callback]


def on(events: Events, *effects: int | Mapping[int, int], scope: Scope = Scope.SELF) -> Callable[[Handler], Handler]:
    """Makes a function the handler of the effects. A mapping gives each of its effects a `Setting`."""
    settings: dict[int, int] = {}
    for each in effects:
        settings |= each if isinstance(each, Mapping) else {each: 0}

    def register(handler: Handler) -> Handler:
        if handler not in _ENTRIES:
            _ENTRIES[compiled(handler)] = {}
        entries = _ENTRIES[handler]
        for event in events if isinstance(events, tuple) else (events,):
            claimed = {hook: value for effect, value in settings.items() for hook in _claim(effect, event, scope)}
            picks = _picks(handler, event)
            if picks not in entries:
                entries[picks] = HANDLERS.add(handler, picks=picks)
            for hook, setting in claimed.items():
                DEX.hooks[hook].handler, DEX.hooks[hook].setting = entries[picks], setting
        return handler

    return register


def idle(events: Events, *effects: int, scope: Scope = Scope.SELF) -> None:
    """For callbacks that can do nothing in Gen 9, or only add prose. They still count in speed ties."""
    for event in events if isinstance(events, tuple) else (events,):
        for effect in effects:
            _claim(effect, event, scope)
