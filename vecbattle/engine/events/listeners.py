"""Finds the listeners of an event, and puts them in Showdown's order."""

from collections.abc import Iterator
from typing import Annotated

from vecbattle.dex.events import EVENT_WORDS, EVENTS_PER_WORD, SCOPES, Event, Scope
from vecbattle.dex.ids import Ability, Cond, Stat
from vecbattle.dex.layout import AGE_SHIFT, PRIORITY_SHIFT, SPEED_SHIFT, SUB_ORDER_SHIFT, ConditionKind
from vecbattle.dex.tables import DEX
from vecbattle.dex.variants import MECHANICS, SHAPE
from vecbattle.engine.events.speed_sort import PAYLOAD, SPEED_LIMIT, speed_sort, stable_sort
from vecbattle.engine.state.battle import (
    CONDITION_LIMIT,
    NOBODY,
    Battle,
    ConditionList,
    EffectState,
    Mon,
    side_at,
)
from vecbattle.engine.state.groups import is_ally, joined, members, mon_of, slot_count, slotted, team_of, together
from vecbattle.engine.state.listener_masks import in_mask
from vecbattle.engine.state.queries import each_condition, slot_conditions
from vecbattle.jit import I16, I32, I64, U8, U16, Array, Struct, compiled, inlined, popcount, wrap64

# Where a listener's state is, if not among the battle's conditions.
STATUS_STATE, ABILITY_STATE, ITEM_STATE = range(CONDITION_LIMIT, CONDITION_LIMIT + 3)
_PRIORITY_ONLY = -1 << PRIORITY_SHIFT


class Listener(Struct):
    effect: I16
    hook: I16
    age: U16  # of its state when it was found
    holder: U8
    place: U8
    target_index: U8


class Listeners(Struct):
    count: I32
    target_index: I32  # for those found from now on
    keys: Annotated[Array[I64], PAYLOAD + 1]
    found: Annotated[Array[Listener], PAYLOAD + 1]


@inlined
def new_search(listeners: Listeners) -> None:
    listeners.count, listeners.target_index = 0, 0


@inlined
def in_order(listeners: Listeners) -> Iterator[Listener]:
    for i in range(listeners.count):
        yield listeners.found[listeners.keys[i] & PAYLOAD]


@inlined
def state_at(battle: Battle, holder: Mon, place: int) -> EffectState:
    if place < CONDITION_LIMIT:
        return battle.conditions[place]
    if place == ABILITY_STATE:
        return holder.ability_state
    return holder.item_state if place == ITEM_STATE else holder.status_state


@inlined
def own_hook(effect: int, event: int) -> int:
    """For an event that the effect hears."""
    data = DEX.effects[effect]
    word, earlier = event // EVENTS_PER_WORD, wrap64((1 << event % EVENTS_PER_WORD) - 1)
    hook = data.first_hook + popcount(data.hears[word] & earlier)
    for before in range(EVENT_WORDS - 1):
        hook += popcount(data.hears[before]) if before < word else 0
    return hook


@inlined
def find_hook(effect: int, event: int, scope: int) -> int:
    """0 if the effect has none."""
    data = DEX.effects[effect]
    if scope == Scope.SELF:
        return own_hook(effect, event) if in_mask(data.hears, event) else 0
    for hook in range(data.first_hook, data.first_hook + data.hook_count):
        if DEX.hooks[hook].key == event * SCOPES + scope:
            return hook
    return 0


@inlined
def _enlist(battle: Battle, listeners: Listeners, effect: int, event: int, scope: int, holder: Mon, place: int) -> None:
    hook = find_hook(effect, event, scope)
    # Torment counts down only where G-Max Meltdown brought it on.
    if not hook or (effect == Cond.TORMENT and event == Event.RESIDUAL and not battle.conditions[place].duration):
        return
    if listeners.count > PAYLOAD:
        battle.fault = True
        return
    listener = listeners.found[listeners.count]
    listener.effect, listener.hook, listener.holder, listener.place = effect, hook, holder.id, place
    listener.target_index = listeners.target_index
    listeners.count += 1


@inlined
def consider(
    battle: Battle, listeners: Listeners, effect: int, event: int, scope: int, holder: Mon, place: int
) -> None:
    data = DEX.effects[effect]
    if in_mask(data.hears if scope == Scope.SELF else data.overhears, event):
        _enlist(battle, listeners, effect, event, scope, holder, place)


@inlined
def search_conditions(
    battle: Battle, listeners: Listeners, conditions: ConditionList, event: int, scope: int, holder: Mon
) -> None:
    if conditions.sieve & DEX.sieves[event][int(scope != Scope.SELF)]:
        for place in each_condition(battle, conditions):
            consider(battle, listeners, battle.conditions[place].effect, event, scope, holder, place)


@inlined
def _search_held(battle: Battle, listeners: Listeners, mon: Mon, event: int, scope: int) -> None:
    by_conditions = scope != Scope.SELF or in_mask(mon.conditions_hear, event)
    consider(battle, listeners, mon.status, event, scope, mon, STATUS_STATE)
    if by_conditions:
        search_conditions(battle, listeners, mon.volatiles, event, scope, mon)
    consider(battle, listeners, mon.ability, event, scope, mon, ABILITY_STATE)
    consider(battle, listeners, mon.item, event, scope, mon, ITEM_STATE)
    if by_conditions and scope == Scope.SELF:
        consider(battle, listeners, DEX.species[mon.base_species].condition, event, scope, mon, 0)
    if by_conditions and (scope == Scope.SELF or MECHANICS.follow_me_holds_slot) and mon.position < slot_count(battle):
        search_conditions(battle, listeners, slot_conditions(battle, mon), event, scope, mon)


@compiled
def _search_hearers(battle: Battle, listeners: Listeners, mon: Mon, event: int) -> None:
    _search_held(battle, listeners, mon, event, Scope.SELF)


@compiled
def _search_overhearers(battle: Battle, listeners: Listeners, mon: Mon, event: int, scope: int) -> None:
    _search_held(battle, listeners, mon, event, scope)


@inlined
def search_mon(battle: Battle, listeners: Listeners, mon: Mon, event: int, scope: int) -> None:
    if scope == Scope.SELF and in_mask(mon.hears, event):
        _search_hearers(battle, listeners, mon, event)
    elif scope != Scope.SELF and in_mask(mon.overhears, event):
        _search_overhearers(battle, listeners, mon, event, scope)


@inlined
def sole_listener(battle: Battle, mon: Mon, source: Mon, event: int) -> int:
    """The place of its state, in the usual case that just a status, an ability or an item listens. Otherwise 0."""
    word, bit = event // EVENTS_PER_WORD, event % EVENTS_PER_WORD
    if (battle.overheard[word] | source.overhears[word] | mon.conditions_hear[word]) >> bit & 1 or not mon.is_active:
        return 0
    status, ability = DEX.effects[mon.status].hears[word] >> bit & 1, DEX.effects[mon.ability].hears[word] >> bit & 1
    item = DEX.effects[mon.item].hears[word] >> bit & 1
    return STATUS_STATE + ability + 2 * item if status + ability + item == 1 else 0


@inlined
def search_field(battle: Battle, listeners: Listeners, event: int, holder: Mon) -> None:
    search_conditions(battle, listeners, battle.field_conditions, event, Scope.SELF, holder)
    search_conditions(battle, listeners, battle.weather_list, event, Scope.SELF, holder)
    search_conditions(battle, listeners, battle.terrain_list, event, Scope.SELF, holder)


@inlined
def _overhearers(battle: Battle, target: Mon, event: int) -> int:
    """The target and its allies come before its foes."""
    own, opposing = 0, 0
    for mon in slotted(battle):
        if in_mask(mon.overhears, event) and mon.hp:
            if is_ally(mon, target):
                own = joined(own, mon)
            else:
                opposing = joined(opposing, mon)
    return together(own, opposing)


@compiled
def _search_bystanders(battle: Battle, listeners: Listeners, event: int, target: Mon, source: Mon) -> None:
    reachable = target.id != 0 and (target.is_active or source.is_active)
    if reachable and in_mask(battle.actives_overhear, event):
        for mon in members(battle, _overhearers(battle, target, event)):
            _search_overhearers(battle, listeners, mon, event, Scope.ALLY if is_ally(mon, target) else Scope.FOE)
            _search_overhearers(battle, listeners, mon, event, Scope.ANY)
    search_mon(battle, listeners, source, event, Scope.SOURCE)
    if not in_mask(battle.field_hears, event):
        return
    for index in range(SHAPE.sides if reachable else 0):
        conditions = side_at(battle, index).conditions
        search_conditions(
            battle, listeners, conditions, event, Scope.SELF if index == team_of(target.side) else Scope.FOE, NOBODY
        )
        search_conditions(battle, listeners, conditions, event, Scope.ANY, NOBODY)
    search_field(battle, listeners, event, NOBODY)


@inlined
def search_around(battle: Battle, listeners: Listeners, event: int, target: Mon, source: Mon) -> None:
    """The order of the search matters: ties are shuffled from it."""
    if target.is_active or source.is_active:
        search_mon(battle, listeners, target, event, Scope.SELF)
    # The benched user of Future Sight has no say, but it still ties.
    if in_mask(battle.overheard, event) or in_mask(source.overhears, event):
        _search_bystanders(battle, listeners, event, target, source)


@inlined
def first_answer_wins(event: int) -> bool:
    return event in (Event.REDIRECT_TARGET, Event.WEATHER_MODIFY_DAMAGE, Event.LOCK_MOVE)


@inlined
def _speed_key(speed: int) -> int:
    """Leaves three bits below the speed for the rank on entry."""
    return (SPEED_LIMIT - max(-SPEED_LIMIT, min(SPEED_LIMIT, speed))) << SPEED_SHIFT + 3


@inlined
def _key(battle: Battle, listener: Listener, event: int) -> int:
    holder = mon_of(battle, listener.holder)
    rank = DEX.hooks[listener.hook].rank
    if event == Event.SWITCH_IN:
        age = state_at(battle, holder, listener.place).age
        return rank | _speed_key(holder.speed) | holder.entry_rank << SPEED_SHIFT | age << AGE_SHIFT
    if event == Event.TRY_HIT_SIDE and listener.effect == Ability.MAGIC_BOUNCE:
        return rank | _speed_key(holder.stats[Stat.SPE])
    kind = DEX.effects[listener.effect].kind
    refiled = kind == ConditionKind.FIELD or (kind == ConditionKind.SLOT and not MECHANICS.starts_among_switch_ins)
    if refiled and battle.conditions[listener.place].has_answered:
        rank += DEX.hooks[listener.hook].demotion << SUB_ORDER_SHIFT
    return rank | _speed_key(holder.speed)


@compiled
def _sort(battle: Battle, listeners: Listeners, event: int) -> None:
    keys = listeners.keys
    if event in (Event.INVULNERABILITY, Event.TRY_HIT, Event.DAMAGING_HIT, Event.ENTRY_HAZARD):
        for i in range(listeners.count):
            keys[i] = DEX.hooks[listeners.found[i].hook].rank & _PRIORITY_ONLY | i
        stable_sort(keys, listeners.count)
    elif first_answer_wins(event):
        for i in range(listeners.count):
            holder = mon_of(battle, listeners.found[i].holder)
            rank = DEX.hooks[listeners.found[i].hook].rank & _PRIORITY_ONLY
            keys[i] = rank | _speed_key(holder.speed) | holder.ability_state.age << AGE_SHIFT | i
        stable_sort(keys, listeners.count)
    else:
        for i in range(listeners.count):
            keys[i] = _key(battle, listeners.found[i], event) | i
        battle.listeners_tied = speed_sort(battle, keys, listeners.count) or battle.listeners_tied


@inlined
def sort_listeners(battle: Battle, listeners: Listeners, event: int) -> None:
    listeners.keys[0] = 0
    if listeners.count > 1:
        _sort(battle, listeners, event)
