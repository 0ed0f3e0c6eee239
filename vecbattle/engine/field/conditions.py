"""Conditions of a slot, a side or the whole field."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Cond
from vecbattle.dex.tables import DEX
from vecbattle.dex.variants import MECHANICS
from vecbattle.engine.events.dispatch import each_event, run_event, run_side_event, single_event
from vecbattle.engine.events.effect_states import attach, detach, detach_all, restart_condition, start_condition
from vecbattle.engine.state.battle import NOBODY, Battle, ConditionList, Mon, Side
from vecbattle.engine.state.groups import side_conditions
from vecbattle.engine.state.listener_masks import refresh, refresh_field
from vecbattle.engine.state.log import log
from vecbattle.engine.state.outcomes import BLOCKED, FAILED, OK
from vecbattle.engine.state.queries import find_condition, is_ability, is_move, slot_conditions
from vecbattle.engine.state.records import Line, Token, Word, token
from vecbattle.jit import compiled, inlined


@compiled
def add_side_condition(battle: Battle, side: Side, condition: int, source: Mon, cause: int = 0) -> int:
    place = find_condition(battle, side_conditions(battle, side), condition)
    if place:
        battle.conditions[place].side = side.index  # the log names the partner that was aimed at
        return restart_condition(battle, place, Event.SIDE_RESTART, NOBODY, source, cause)
    state = attach(battle, side_conditions(battle, side), condition, source, cause)
    state.side = side.index
    refresh_field(battle)
    start_condition(battle, state, Event.SIDE_START, NOBODY, source, cause)
    run_side_event(battle, Event.SIDE_CONDITION_START, side, source, condition)
    return OK


@compiled
def remove_side_condition(battle: Battle, side: Side, condition: int) -> bool:
    place = find_condition(battle, side_conditions(battle, side), condition)
    if place:
        battle.conditions[place].side = side.index
        single_event(battle, condition, Event.SIDE_END, battle.conditions[place], NOBODY)
        detach(battle, side_conditions(battle, side), condition)
        refresh_field(battle)
    return place != 0


@compiled
def add_slot_condition(battle: Battle, mon: Mon, condition: int, source: Mon, cause: int = 0) -> int:
    if find_condition(battle, slot_conditions(battle, mon), condition):
        return FAILED
    state = attach(battle, slot_conditions(battle, mon), condition, source, cause)
    refresh(battle, mon)
    return start_condition(battle, state, Event.START, mon, source, cause)


@compiled
def remove_slot_condition(battle: Battle, mon: Mon, condition: int) -> None:
    conditions = slot_conditions(battle, mon)
    place = find_condition(battle, conditions, condition)
    if place:
        single_event(battle, condition, Event.END, battle.conditions[place], mon)
        detach(battle, conditions, condition)
        refresh(battle, mon)


@compiled
def add_field_condition(battle: Battle, condition: int, source: Mon, cause: int = 0) -> int:
    place = find_condition(battle, battle.field_conditions, condition)
    if place:
        return restart_condition(battle, place, Event.FIELD_RESTART, NOBODY, source, cause)
    state = attach(battle, battle.field_conditions, condition, source, cause)
    refresh_field(battle)
    start_condition(battle, state, Event.FIELD_START, NOBODY, source, cause)
    run_event(battle, Event.PSEUDO_WEATHER_CHANGE, source, source, condition)
    return OK


@compiled
def _end_field_condition(battle: Battle, conditions: ConditionList, condition: int) -> None:
    place = find_condition(battle, conditions, condition)
    if place:
        single_event(battle, condition, Event.FIELD_END, battle.conditions[place], NOBODY)
        detach(battle, conditions, condition)
        refresh_field(battle)


@inlined
def remove_field_condition(battle: Battle, condition: int) -> None:
    _end_field_condition(battle, battle.field_conditions, condition)


@compiled
def _replace_only_condition(battle: Battle, conditions: ConditionList, condition: int, source: Mon, cause: int) -> None:
    detach_all(battle, conditions)
    state = attach(battle, conditions, condition, source, cause)
    refresh_field(battle)
    start_condition(battle, state, Event.FIELD_START, NOBODY, source, cause)


@inlined
def _renews_weather(battle: Battle, cause: int) -> bool:
    if is_ability(cause):
        # Showdown takes a strong weather, which never had a duration, for one that has not been made to last.
        timed = battle.conditions[battle.weather_list.first].duration != 0 or not DEX.effects[battle.weather].duration
        return MECHANICS.abilities_renew_weather and timed
    return MECHANICS.moves_renew_weather and battle.weather != Cond.SANDSTORM


@compiled
def set_weather(battle: Battle, new: int, source: Mon, cause: int = 0) -> int:
    cause = cause or battle.effect
    if battle.weather == new and not _renews_weather(battle, cause):
        return FAILED
    if run_event(battle, Event.SET_WEATHER, source, source, new) == FAILED:
        obstacle = token(Token.FROM_ID, battle.weather)
        if is_move(cause):
            log(battle, Line.FAIL, source, cause, obstacle)
        elif is_ability(cause):
            log(battle, Line.ABILITY, source, cause, obstacle, Word.FAIL)
        return BLOCKED
    battle.weather = new
    _replace_only_condition(battle, battle.weather_list, new, source, cause)
    each_event(battle, Event.WEATHER_CHANGE, cause)
    return OK


@compiled
def clear_weather(battle: Battle) -> None:
    if battle.weather:
        _end_field_condition(battle, battle.weather_list, battle.weather)
        battle.weather = 0
        each_event(battle, Event.WEATHER_CHANGE)


@compiled
def set_terrain(battle: Battle, new: int, source: Mon, cause: int = 0) -> int:
    cause = cause or battle.effect
    if battle.terrain == new:
        return FAILED
    battle.terrain = new
    _replace_only_condition(battle, battle.terrain_list, new, source, cause)
    each_event(battle, Event.TERRAIN_CHANGE, cause)
    return OK


@compiled
def clear_terrain(battle: Battle) -> None:
    if battle.terrain:
        _end_field_condition(battle, battle.terrain_list, battle.terrain)
        battle.terrain = 0
        each_event(battle, Event.TERRAIN_CHANGE)
