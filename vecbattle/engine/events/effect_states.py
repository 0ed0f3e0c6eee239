"""Hands out the states of effects."""

from vecbattle.dex.events import Event
from vecbattle.dex.tables import DEX
from vecbattle.engine.events.dispatch import answers, single_event
from vecbattle.engine.state.battle import CONDITION_LIMIT, Battle, ConditionList, EffectState, Mon
from vecbattle.engine.state.groups import place_of
from vecbattle.engine.state.outcomes import FAILED
from vecbattle.engine.state.queries import each_condition, find_condition
from vecbattle.jit import clear, compiled, inlined, lowest_bit

_ALL_TAKEN = (1 << CONDITION_LIMIT) - 1


@inlined
def restart_state(battle: Battle, state: EffectState, effect: int) -> None:
    clear(state)
    battle.next_age += 1
    state.effect, state.age = effect, battle.next_age


@compiled
def link(battle: Battle, conditions: ConditionList, place: int) -> None:
    state = battle.conditions[place]
    state.next = 0
    conditions.sieve |= 1 << (state.effect & 31)
    last = 0
    for earlier in each_condition(battle, conditions):
        last = earlier
    if last:
        battle.conditions[last].next = place
    else:
        conditions.first = place


@compiled
def unlink(battle: Battle, conditions: ConditionList, place: int) -> None:
    if conditions.first == place:
        conditions.first = battle.conditions[place].next
    conditions.sieve = 0
    for other in each_condition(battle, conditions):
        state = battle.conditions[other]
        if other != place:
            conditions.sieve |= 1 << (state.effect & 31)
            if state.next == place:
                state.next = battle.conditions[place].next


@compiled
def attach(battle: Battle, conditions: ConditionList, condition: int, source: Mon, cause: int) -> EffectState:
    if battle.conditions_taken == _ALL_TAKEN:
        battle.fault = True
        return battle.conditions[0]
    place = lowest_bit(~battle.conditions_taken)
    battle.conditions_taken |= 1 << place
    state = battle.conditions[place]
    restart_state(battle, state, condition)
    state.source, state.source_place, state.cause = source.id, place_of(source) if source.id else 0, cause
    state.duration = DEX.effects[condition].duration
    link(battle, conditions, place)
    return state


@inlined
def retire(battle: Battle, place: int) -> None:
    battle.conditions[place].effect = 0
    battle.conditions_ended |= 1 << place


@compiled
def detach(battle: Battle, conditions: ConditionList, condition: int) -> bool:
    place = find_condition(battle, conditions, condition)
    if place:
        unlink(battle, conditions, place)
        retire(battle, place)
    return place != 0


@inlined
def detach_all(battle: Battle, conditions: ConditionList) -> None:
    for place in each_condition(battle, conditions):
        retire(battle, place)
    conditions.first, conditions.sieve = 0, 0


@inlined
def recycle_states(battle: Battle) -> None:
    """Only between actions: until then a handler may still hold the state of a condition that has ended."""
    battle.conditions_taken &= ~battle.conditions_ended
    battle.conditions_ended = 0


@compiled
def start_condition(battle: Battle, state: EffectState, event: int, target: Mon, source: Mon, cause: int) -> int:
    condition = state.effect
    state.duration = single_event(
        battle, condition, Event.DURATION_CALLBACK, state, target, source, cause, state.duration
    )
    return single_event(battle, condition, event, state, target, source, cause)


@compiled
def restart_condition(battle: Battle, place: int, event: int, target: Mon, source: Mon, cause: int) -> int:
    state = battle.conditions[place]
    return (
        single_event(battle, state.effect, event, state, target, source, cause)
        if answers(state.effect, event)
        else FAILED
    )
