"""The two events that pass over the whole field in one order: Pokémon coming in, and the end of the turn."""

from vecbattle.dex.events import Event, Scope
from vecbattle.dex.layout import ConditionKind
from vecbattle.dex.tables import DEX
from vecbattle.engine.events.dispatch import call_hook
from vecbattle.engine.events.listeners import (
    Listener,
    Listeners,
    in_order,
    new_search,
    search_conditions,
    search_field,
    search_mon,
    sort_listeners,
    state_at,
)
from vecbattle.engine.field.conditions import (
    clear_terrain,
    clear_weather,
    remove_field_condition,
    remove_side_condition,
    remove_slot_condition,
)
from vecbattle.engine.pokemon.conditions import remove_volatile
from vecbattle.engine.pokemon.fainting import announce_faints
from vecbattle.engine.state.battle import NOBODY, Battle, EffectState, Mon, is_over, mon_at, side_at
from vecbattle.engine.state.groups import (
    after_first,
    each_side,
    includes,
    members,
    mon_of,
    side_conditions,
    side_of,
    slot_group,
    slotted,
    team_of,
)
from vecbattle.engine.state.listener_masks import in_mask
from vecbattle.engine.state.outcomes import OK
from vecbattle.jit import compiled, inlined, scratch


@inlined
def _search_for(battle: Battle, listeners: Listeners, mon: Mon, event: int) -> None:
    """Conditions of its side and of the field act on each Pokémon as if it held them."""
    search_mon(battle, listeners, mon, event, Scope.SELF)
    if in_mask(battle.field_hears, event):
        search_conditions(battle, listeners, side_conditions(battle, side_of(battle, mon)), event, Scope.SELF, mon)
        search_field(battle, listeners, event, mon)


@compiled
def _expire(battle: Battle, condition: int, holder: Mon, state: EffectState) -> None:
    kind = DEX.effects[condition].kind
    if kind == ConditionKind.VOLATILE:
        remove_volatile(battle, holder, condition)
    elif kind == ConditionKind.SLOT:
        remove_slot_condition(battle, holder, condition)
    elif kind == ConditionKind.SIDE:
        remove_side_condition(battle, side_at(battle, team_of(state.side)), condition)
    elif kind == ConditionKind.WEATHER:
        clear_weather(battle)
    elif kind == ConditionKind.TERRAIN:
        clear_terrain(battle)
    else:
        remove_field_condition(battle, condition)


@inlined
def _take_turn(battle: Battle, listener: Listener, event: int) -> bool:
    """Says whether it had one."""
    holder, kind = mon_of(battle, listener.holder), DEX.effects[listener.effect].kind
    state = state_at(battle, holder, listener.place)
    if holder.fainted and kind != ConditionKind.SLOT:
        return False
    lent = holder.id != 0 and kind >= ConditionKind.SIDE
    if event == Event.RESIDUAL and state.duration and not lent:
        state.duration -= 1
        if not state.duration:
            _expire(battle, listener.effect, holder, state)
            return True
    # Showdown notices that a condition of the field is gone only if it has answered a broadcast.
    gone = not state.effect and (kind < ConditionKind.FIELD or state.has_answered)
    if gone or state.age != listener.age or (kind == ConditionKind.SLOT and state.has_answered):
        return False
    call_hook(battle, listener.hook, listener.effect, event, state, holder, NOBODY, 0, OK)
    announce_faints(battle)
    return True


@compiled
def _sweep(battle: Battle, listeners: Listeners, event: int) -> None:
    for i in range(listeners.count):
        listener = listeners.found[i]
        listener.age = state_at(battle, mon_of(battle, listener.holder), listener.place).age
    sort_listeners(battle, listeners, event)
    for listener in in_order(listeners):
        if _take_turn(battle, listener, event) and is_over(battle):
            return


@compiled
def switch_in_event(battle: Battle, arrivals: int) -> None:
    listeners = scratch(Listeners)
    new_search(listeners)
    if not after_first(arrivals) and not in_mask(battle.actives_overhear, Event.SWITCH_IN):
        if includes(battle.slotted, mon_at(battle, arrivals)):
            _search_for(battle, listeners, mon_at(battle, arrivals), Event.SWITCH_IN)
    else:
        for mon in slotted(battle):
            search_mon(battle, listeners, mon, Event.SWITCH_IN, Scope.ANY)
            if includes(arrivals, mon):
                _search_for(battle, listeners, mon, Event.SWITCH_IN)
    if listeners.count:
        _sweep(battle, listeners, Event.SWITCH_IN)


@compiled
def residual_event(battle: Battle) -> None:
    listeners = scratch(Listeners)
    new_search(listeners)
    if in_mask(battle.field_hears, Event.FIELD_RESIDUAL):
        search_field(battle, listeners, Event.FIELD_RESIDUAL, NOBODY)
    for side in each_side(battle):
        if in_mask(battle.field_hears, Event.SIDE_RESIDUAL):
            search_conditions(battle, listeners, side.conditions, Event.SIDE_RESIDUAL, Scope.SELF, NOBODY)
        for mon in members(battle, slot_group(side)):
            _search_for(battle, listeners, mon, Event.RESIDUAL)
    if listeners.count:
        _sweep(battle, listeners, Event.RESIDUAL)
