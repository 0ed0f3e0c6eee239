"""Writes the table that says which events each effect answers, and in what order."""

from typing import Any, NamedTuple

from vecbattle.dex.events import (
    EVENTS_PER_WORD,
    SCOPES,
    UPDATE_AT_ANY_HP,
    UPDATE_UNAFFLICTED,
    Event,
    Scope,
    parse_event,
)
from vecbattle.dex.ids import FIRST_CONDITION, FIRST_SPECIES
from vecbattle.dex.layout import ORDER_SHIFT, PRIORITY_SHIFT, SUB_ORDER_SHIFT, ConditionKind, Dex
from vecbattle.dex.mechanics import Mechanics

VOLATILE_SUB_ORDER, RULE_SUB_ORDER = 2, 5
_NO_ORDER = 2**32

CallbackKey = tuple[int, Event, Scope]  # the effect, and what it answers


class Callback(NamedTuple):
    """One of Showdown's functions."""

    fingerprint: str  # of its source, so that two generations' can be compared
    hooks: list[int]


Callbacks = dict[CallbackKey, Callback]


def _ranks(values: set[float]) -> dict[float, int]:
    return {value: rank for rank, value in enumerate(sorted(values))}


class HookWriter:
    def __init__(self, dex: Dex, mechanics: Mechanics) -> None:
        self._dex, self._mechanics = dex, mechanics
        self._callbacks: Callbacks = {}
        self._orderings: list[tuple[float, float, float, float]] = []  # of each hook from 1, since 0 means "none"

    def _write(self, effect: int, event: Event, scope: Scope, ordering: dict[str, float], sub_order: int) -> int:
        stated = ordering.get("subOrder")
        order, priority = ordering.get("order") or _NO_ORDER, -ordering.get("priority", 0)
        answered = VOLATILE_SUB_ORDER if self._dex.effects[effect].kind == ConditionKind.SLOT else RULE_SUB_ORDER
        self._orderings.append((order, priority, stated or sub_order, stated or answered))
        hook, data = len(self._orderings), self._dex.effects[effect]
        self._dex.hooks[hook].key = event * SCOPES + scope
        for heard in (event, UPDATE_AT_ANY_HP, UPDATE_UNAFFLICTED) if event == Event.UPDATE else (event,):
            word, bit = divmod(heard, EVENTS_PER_WORD)
            (data.hears if scope == Scope.SELF else data.overhears)[word] |= 1 << bit
        if FIRST_CONDITION <= effect < FIRST_SPECIES:
            self._dex.sieves[event][scope != Scope.SELF] |= 1 << (effect & 31)
        data.first_hook = data.first_hook or hook
        data.hook_count += 1
        return hook

    def add(self, effect: int, entry: dict[str, Any], sub_order: int, implied: str | None = None) -> int:
        """Writes a hook for each callback, and gives the one for `implied`, an event that has no callback.

        Those of the effect's own scope come first, in the order of their events, so that counting bits finds them.
        """
        events = entry.get("events", {})
        names = {parse_event(name): name for name in (*events, implied) if name}
        implied_hook = 0
        for (event, scope), name in sorted(names.items(), key=lambda item: item[0][::-1]):
            hook = self._write(effect, event, scope, entry.get("ordering", {}).get(name, {}), sub_order)
            if name in events:
                self._callbacks[effect, event, scope] = Callback(events[name], [hook])
            else:
                implied_hook = hook
        return implied_hook

    def add_held_effect(self, effect: int, entry: dict[str, Any], sub_order: int) -> None:
        """An ability or item with nothing else to say on switching in starts then."""
        events = entry.get("events", ())
        starts = "Start" in events and "SwitchIn" not in events and "AnySwitchIn" not in events
        if hook := self.add(
            effect, entry, sub_order, "SwitchIn" if starts and self._mechanics.starts_among_switch_ins else None
        ):
            self._callbacks[effect, Event.START, Scope.SELF].hooks.append(hook)

    def finish(self) -> Callbacks:
        """Showdown's orders and priorities are any numbers. A sort key holds the rank of each among those in use."""
        orders, priorities, sub_orders, demoted = map(set, zip(*self._orderings, strict=True))
        by_order, by_priority, by_sub_order = _ranks(orders), _ranks(priorities), _ranks(sub_orders | demoted)
        for place, (order, priority, sub_order, later) in enumerate(self._orderings, 1):
            hook, rank = self._dex.hooks[place], by_sub_order[sub_order]
            hook.rank = (
                by_order[order] << ORDER_SHIFT | by_priority[priority] << PRIORITY_SHIFT | rank << SUB_ORDER_SHIFT
            )
            hook.demotion = by_sub_order[later] - rank
        return self._callbacks
