"""Ties handlers to effects. Which events an effect answers, and in what order, is data; see docs/effects.md."""

import inspect
from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, NamedTuple, NewType, TypeVar

from vecbattle.dex.events import UPDATE_AT_ANY_HP, UPDATE_UNAFFLICTED, Event, Scope
from vecbattle.dex.files import lineage
from vecbattle.dex.hooks import CallbackKey
from vecbattle.dex.ids import FIRST_CONDITION, FIRST_SPECIES, NAMES, SHOWDOWN_IDS
from vecbattle.dex.tables import built_dex
from vecbattle.dex.variants import BASE_MOD, active_mod, variant_for
from vecbattle.engine.events.dispatch import HANDLER_PARAMETERS
from vecbattle.engine.state.listener_masks import remove_from_mask
from vecbattle.jit import Table, compiled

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


class Declaration(NamedTuple):
    """What one package says about one callback."""

    handler: Callable[..., int | None] | None = None
    setting: int = 0
    inherits: bool = False  # the parent's declaration holds, though Showdown's code differs
    unheard: tuple[int, ...] = ()  # the bits that its promises take out of the mask


_DECLARED: dict[str, dict[CallbackKey, Declaration]] = defaultdict(dict)  # by mod
_COMPILED: set[Callable[..., int | None]] = set()


@cache
def _picks(handler: Callable[..., int | None], about_defender: bool) -> tuple[int, ...]:
    """A handler asks for what it needs by name. An int of any other name is the event's value."""
    sides = ("defender", "attacker") if about_defender else ("attacker", "defender")
    roles = dict(zip(sides, ("target", "source"), strict=True))
    names = []
    for name, parameter in inspect.signature(handler).parameters.items():
        fallback = "setting" if parameter.annotation is Setting else "value" if parameter.annotation is int else name
        names.append(roles.get(name, name if name in HANDLER_PARAMETERS else fallback))
    return tuple(map(HANDLER_PARAMETERS.index, names))


def _declaring_mod() -> str:
    """That of the module that is being imported."""
    frame: Any = inspect.currentframe()
    while frame.f_code.co_name != "<module>":
        frame = frame.f_back
    parts = frame.f_globals["__name__"].split(".")
    return parts[2] if parts[:2] == ["vecbattle", "mods"] else BASE_MOD


def describe(key: CallbackKey) -> str:
    effect, event, scope = key
    kind = "the condition " * (FIRST_CONDITION < effect < FIRST_SPECIES)
    return f"{kind}{NAMES[effect] or SHOWDOWN_IDS[effect]} answers {event.name} ({scope.name})"


def _declare(events: Events, scope: Scope, declarations: Mapping[int, Declaration]) -> None:
    declared = _DECLARED[_declaring_mod()]
    for event in events if isinstance(events, tuple) else (events,):
        for effect, declaration in declarations.items():
            if (effect, event, scope) in declared:
                raise LookupError(f"{describe((effect, event, scope))} twice")
            declared[effect, event, scope] = declaration


def on(
    events: Events,
    *effects: int | Mapping[int, int],
    scope: Scope = Scope.SELF,
    at_half_hp: bool = False,
    when_afflicted: bool = False,
) -> Callable[[Handler], Handler]:
    """Makes a function the handler of the effects. A mapping gives each of its effects a `Setting`.

    In a mod it replaces the inherited handler, for that mod and those that inherit from it. `at_half_hp` promises
    that a handler of `UPDATE`, the commonest event, does nothing above half HP, so that it need not be called then.
    `when_afflicted` promises that it does nothing for a holder with no status and no volatile.
    """
    unheard = (UPDATE_AT_ANY_HP,) * at_half_hp + (UPDATE_UNAFFLICTED,) * when_afflicted
    settings: dict[int, int] = {}
    for each in effects:
        settings |= each if isinstance(each, Mapping) else {each: 0}

    def register(handler: Handler) -> Handler:
        if handler not in _COMPILED:
            _COMPILED.add(compiled(handler))
        _declare(
            events,
            scope,
            {effect: Declaration(handler, setting, unheard=unheard) for effect, setting in settings.items()},
        )
        return handler

    return register


def idle(events: Events, *effects: int, scope: Scope = Scope.SELF, because: str) -> None:
    """For callbacks that leave a handler nothing to do, such as those that only add prose. They still tie in speed."""
    _declare(events, scope, dict.fromkeys(effects, Declaration()))


def as_inherited(events: Events, *effects: int, scope: Scope = Scope.SELF, because: str) -> None:
    """For a mod's callbacks whose code differs on Showdown, and which the inherited handler serves all the same."""
    _declare(events, scope, dict.fromkeys(effects, Declaration(inherits=True)))


def declarations(mod: str, key: CallbackKey) -> list[tuple[str, Declaration]]:
    """What the mod and those that it inherits from say about a callback, the nearest first."""
    return [(each, _DECLARED[each][key]) for each in lineage(mod) if key in _DECLARED[each]]


def install_handlers(table: Table) -> None:
    """Fills the active variant's table, and points its hooks at the entries."""
    mod = active_mod()
    variant_for(mod).import_layers()
    dex, callbacks = built_dex(mod)
    for stray in _DECLARED[mod].keys() - callbacks.keys():
        raise LookupError(f"{describe(stray)} in {mod}, though Showdown does not")
    entries: dict[object, int] = {}
    layers = [_DECLARED[each] for each in reversed(lineage(mod))]
    chosen = {key: each for layer in layers for key, each in layer.items() if not each.inherits and key in callbacks}
    for key, (handler, setting, _, unheard) in sorted(chosen.items()):
        for bit in unheard:
            remove_from_mask(dex.effects[key[0]].hears, bit)
        if handler:
            entry = handler, _picks(handler, key[1] in _ABOUT_DEFENDER)
            if entry not in entries:
                entries[entry] = table.add(*entry)
            for hook in callbacks[key].hooks:
                dex.hooks[hook].handler, dex.hooks[hook].setting = entries[entry], setting
