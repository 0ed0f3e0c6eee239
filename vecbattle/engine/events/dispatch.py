"""Asks effects about an event.

A broadcast passes a value from listener to listener. A handler may replace it; one that answers 0 or a failure ends the
event. Handlers that only scale the value call `multiply`, and the product is applied once at the end.
"""

import importlib
from typing import Annotated

from vecbattle.dex.events import UPDATE_AT_ANY_HP, Event, Scope
from vecbattle.dex.ids import Cond
from vecbattle.dex.layout import PLACE_LIMIT, ConditionKind, Hook, MoveData
from vecbattle.dex.tables import DEX
from vecbattle.dex.variants import MECHANICS, SHAPE
from vecbattle.engine.events.listeners import (
    ABILITY_STATE,
    ITEM_STATE,
    STATUS_STATE,
    Listener,
    Listeners,
    consider,
    first_answer_wins,
    in_order,
    new_search,
    own_hook,
    search_around,
    search_mon,
    sole_listener,
    sort_listeners,
    state_at,
)
from vecbattle.engine.events.speed_sort import field_by_speed, field_has_speed_tie
from vecbattle.engine.state.battle import CONDITION_LIMIT, NOBODY, Battle, EffectState, Mon, Side
from vecbattle.engine.state.groups import first_id, members, mon_of, slotted, team_of
from vecbattle.engine.state.listener_masks import in_mask, is_heard
from vecbattle.engine.state.outcomes import OK, UNSET, worked
from vecbattle.engine.state.queries import is_ability, is_item, move_behind
from vecbattle.engine.state.suppression import ignoring_ability, ignoring_item, mold_is_broken, weather_is_suppressed
from vecbattle.jit import I32, U8, Array, Struct, Table, compiled, inlined, per_variant, scratch

ONE = 4096
_DEPTH_LIMIT = 32

HANDLER_PARAMETERS = ("battle", "holder", "state", "this", "move", "target", "source", "cause", "value", "setting")


def _handler_table() -> Table:
    """The effects lie above the engine, so they are imported by name, when a variant is first used."""
    table = Table("handlers", (Battle, Mon, EffectState, int, MoveData, Mon, Mon, int, int, int), absent=UNSET)
    importlib.import_module("vecbattle.effects.registry").install_handlers(table)
    return table


HANDLERS = per_variant("handlers", _handler_table)


class TargetResults(Struct):
    """Several targets of one move, each with a result."""

    count: I32
    mons: Annotated[Array[U8], PLACE_LIMIT]
    results: Annotated[Array[I32], PLACE_LIMIT]


@inlined
def target_count(hits: TargetResults) -> int:
    """Saying that singles has at most one turns the loops over targets into plain tests."""
    return min(hits.count, 1) if SHAPE.sides * SHAPE.slots == 2 else hits.count


@inlined
def as_targets(group: int) -> int:
    """The same group, of which the compiler then knows what `target_count` tells it."""
    return first_id(group) if SHAPE.sides * SHAPE.slots == 2 else group


@inlined
def multiply(battle: Battle, factor: float) -> None:
    battle.modifier = (battle.modifier * int(factor * ONE) + ONE // 2) >> 12


@inlined
def scaled(value: int, factor: float) -> int:
    """The cartridge's multiplication: in 4096ths, with a half rounding down."""
    return (value * int(factor * ONE) + ONE // 2 - 1) >> 12


@inlined
def modified(battle: Battle, value: int, modifier: int) -> int:
    """Like `scaled`, for numbers that can overflow."""
    return ((value * modifier & battle.rules.long_mask) + ONE // 2 - 1) >> 12


@inlined
def _call(
    battle: Battle,
    hook: Hook,
    effect: int,
    holder: Mon,
    state: EffectState,
    target: Mon,
    source: Mon,
    cause: int,
    value: int,
) -> int:
    if not hook.handler:
        return UNSET
    if battle.depth == _DEPTH_LIMIT:
        battle.fault = True
        return UNSET
    outer = battle.effect
    battle.effect = effect
    battle.depth += 1
    move = move_behind(battle, cause)
    answer = HANDLERS(hook.handler, battle, holder, state, effect, move, target, source, cause, value, hook.setting)
    battle.depth -= 1
    battle.effect = outer
    return answer


@inlined
def _is_silenced(battle: Battle, effect: int, place: int, holder: Mon, event: int) -> bool:
    if event == Event.WEATHER and weather_is_suppressed(battle):
        return True
    if place == ABILITY_STATE:
        return ignoring_ability(battle, holder) or (DEX.effects[effect].breakable and mold_is_broken(battle, holder))
    if place == ITEM_STATE:
        if not MECHANICS.starts_among_switch_ins and event == Event.SWITCH_IN:
            return False
        return event != Event.TAKE_ITEM and ignoring_item(battle, holder)
    if place == STATUS_STATE:
        return holder.status != effect
    return DEX.effects[effect].kind == ConditionKind.WEATHER and weather_is_suppressed(battle)


@inlined
def _ask(battle: Battle, listener: Listener, event: int, target: Mon, source: Mon, cause: int, value: int) -> int:
    holder = mon_of(battle, listener.holder)
    if _is_silenced(battle, listener.effect, listener.place, holder, event):
        return UNSET
    state = state_at(battle, holder, listener.place)
    if 0 < listener.place < CONDITION_LIMIT:
        state.has_answered = True
    return _call(battle, DEX.hooks[listener.hook], listener.effect, holder, state, target, source, cause, value)


@inlined
def _conclude(battle: Battle, value: int, outer_modifier: int) -> int:
    if battle.modifier != ONE and value > 0:
        value = modified(battle, value, battle.modifier)
    battle.modifier = outer_modifier
    return value


@compiled
def _relay(battle: Battle, listeners: Listeners, event: int, target: Mon, source: Mon, cause: int, value: int) -> int:
    sort_listeners(battle, listeners, event)
    outer = battle.modifier
    battle.modifier = ONE
    for listener in in_order(listeners):
        answer = _ask(battle, listener, event, target, source, cause, value)
        if answer != UNSET:
            value = answer
            if not worked(answer) or first_answer_wins(event):
                break
    return _conclude(battle, value, outer)


@compiled
def _broadcast(battle: Battle, event: int, target: Mon, source: Mon, cause: int, value: int, ask_cause: bool) -> int:
    listeners = scratch(Listeners)
    new_search(listeners)
    if ask_cause:
        consider(battle, listeners, cause, event, Scope.SELF, target, 0)
    search_around(battle, listeners, event, target, source)
    return _relay(battle, listeners, event, target, source, cause, value) if listeners.count else value


@compiled
def _tell(battle: Battle, event: int, target: Mon, source: Mon, cause: int, value: int) -> int:
    """A broadcast, with a short cut for a single listener."""
    place = sole_listener(battle, target, source, event)
    if not place:
        return _broadcast(battle, event, target, source, cause, value, False)
    effect = target.item if place == ITEM_STATE else target.ability if place == ABILITY_STATE else target.status
    if _is_silenced(battle, effect, place, target, event):
        return value
    outer = battle.modifier
    battle.modifier = ONE
    hook, state = DEX.hooks[own_hook(effect, event)], state_at(battle, target, place)
    answer = _call(battle, hook, effect, target, state, target, source, cause, value)
    return _conclude(battle, value if answer == UNSET else answer, outer)


@inlined
def run_event(battle: Battle, event: int, target: Mon, source: Mon = NOBODY, cause: int = 0, value: int = OK) -> int:
    if is_heard(battle, target, event) or (not MECHANICS.bench_is_inert and in_mask(source.overhears, event)):
        return _tell(battle, event, target, source, cause, value)
    return value


@inlined
def run_event_with_move(battle: Battle, event: int, target: Mon, source: Mon, cause: int, value: int) -> int:
    """A broadcast in which the move that causes it takes its turn among the listeners."""
    if in_mask(move_behind(battle, cause).hears, event):
        return _broadcast(battle, event, target, source, cause, value, True)
    return run_event(battle, event, target, source, cause, value)


@compiled
def run_side_event(battle: Battle, event: int, side: Side, source: Mon, cause: int) -> None:
    """Tells the Pokémon on a side about something that happened to the side."""
    listeners = scratch(Listeners)
    new_search(listeners)
    for mon in slotted(battle):
        if team_of(mon.side) == team_of(side.index):
            search_mon(battle, listeners, mon, event, Scope.SELF)
    _relay(battle, listeners, event, NOBODY, source, cause, OK)


@compiled
def _broadcast_spread(battle: Battle, event: int, hits: TargetResults, source: Mon, cause: int) -> None:
    listeners = scratch(Listeners)
    new_search(listeners)
    for index in range(hits.count):
        listeners.target_index = index
        search_around(battle, listeners, event, mon_of(battle, hits.mons[index]), source)
    sort_listeners(battle, listeners, event)
    for listener in in_order(listeners):
        index = listener.target_index
        if hits.results[index] >= OK:
            answer = _ask(battle, listener, event, mon_of(battle, hits.mons[index]), source, cause, hits.results[index])
            if UNSET < answer < OK:
                hits.results[index] = answer


@inlined
def run_spread_event(battle: Battle, event: int, hits: TargetResults, source: Mon, cause: int) -> None:
    """One broadcast about several targets. A failure replaces that target's result and ends the event for it alone."""
    if target_count(hits) == 1:
        hits.results[0] = run_event(battle, event, mon_of(battle, hits.mons[0]), source, cause, hits.results[0])
    elif target_count(hits):
        _broadcast_spread(battle, event, hits, source, cause)


@compiled(cold=True)
def _each(battle: Battle, event: int, cause: int) -> None:
    for mon in members(battle, field_by_speed(battle)):
        run_event(battle, event, mon, NOBODY, cause or battle.effect)


@inlined
def each_event(battle: Battle, event: int, cause: int = 0) -> None:
    """A broadcast for each active Pokémon, fastest first. A speed tie draws even if nothing listens."""
    if in_mask(battle.heard, event) or field_has_speed_tie(battle):
        _each(battle, event, cause)


@inlined
def _needs_update(battle: Battle, mon: Mon) -> bool:
    waiting = in_mask(mon.hears, Event.UPDATE) & (2 * mon.hp <= mon.max_hp)
    return waiting | is_heard(battle, mon, UPDATE_AT_ANY_HP)


@compiled
def _update_each(battle: Battle) -> None:
    for mon in members(battle, field_by_speed(battle)):
        if _needs_update(battle, mon):
            _tell(battle, Event.UPDATE, mon, NOBODY, battle.effect, OK)


@inlined
def update_all(battle: Battle) -> None:
    """As `each_event`."""
    needed = False
    for mon in members(battle, battle.updating):
        needed |= _needs_update(battle, mon)
    if needed or field_has_speed_tie(battle):
        _update_each(battle)


@inlined
def _is_off(battle: Battle, effect: int, event: int, holder: Mon) -> bool:
    if is_ability(effect):
        if event == Event.SWITCH_IN and DEX.effects[effect].breakable and mold_is_broken(battle, holder):
            return True
        return event != Event.END and ignoring_ability(battle, holder)
    if is_item(effect):
        return event not in (Event.START, Event.TAKE_ITEM, Event.FLUNG) and ignoring_item(battle, holder)
    return DEX.effects[effect].kind == ConditionKind.STATUS and holder.status != effect


@compiled
def call_hook(
    battle: Battle,
    hook: int,
    effect: int,
    event: int,
    state: EffectState,
    target: Mon,
    source: Mon,
    cause: int,
    value: int,
) -> int:
    if _is_off(battle, effect, event, target):
        return value
    answer = _call(battle, DEX.hooks[hook], effect, target, state, target, source, cause, value)
    return value if answer == UNSET else answer


@compiled
def _call_own_hook(
    battle: Battle, effect: int, event: int, state: EffectState, target: Mon, source: Mon, cause: int, value: int
) -> int:
    return call_hook(battle, own_hook(effect, event), effect, event, state, target, source, cause, value)


@inlined
def answers(effect: int, event: int) -> bool:
    return in_mask(DEX.effects[effect].hears, event)


@inlined
def single_event(
    battle: Battle,
    effect: int,
    event: int,
    state: EffectState,
    target: Mon,
    source: Mon = NOBODY,
    cause: int = 0,
    value: int = OK,
) -> int:
    """Asks one effect, with `target` as its holder."""
    if answers(effect, event):
        return _call_own_hook(battle, effect, event, state, target, source, cause, value)
    return value


@inlined
def move_event(battle: Battle, move: MoveData, event: int, target: Mon, source: Mon = NOBODY, value: int = OK) -> int:
    """Asks the move itself."""
    if in_mask(move.hears, event):
        return _call_own_hook(battle, move.id, event, battle.conditions[0], target, source, move.id, value)
    return value


@compiled
def secondary_event(battle: Battle, move: MoveData, event: int, target: Mon, source: Mon) -> None:
    """Asks a move about a secondary effect. What follows has no cause that the log could name."""
    hook = DEX.hooks[own_hook(move.id, event)]
    _call(battle, hook, Cond.SECONDARY_EFFECT, target, battle.conditions[0], target, source, move.id, OK)
