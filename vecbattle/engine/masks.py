"""Keeps track of which events anything listens to, so that the others cost one bit test."""

from vecbattle.dex.events import EVENT_WORDS, EVENTS_PER_WORD
from vecbattle.dex.ids import Ability, Cond
from vecbattle.dex.tables import DEX
from vecbattle.engine.groups import joined, members, slotted_group
from vecbattle.engine.lookup import each_condition, has_volatile, slot_conditions
from vecbattle.engine.state import Battle, ConditionList, Mon
from vecbattle.jit import I64, Array, clear, compiled, copy, inlined


@inlined
def in_mask(mask: Array[I64], event: int) -> bool:
    return mask[event // EVENTS_PER_WORD] >> event % EVENTS_PER_WORD & 1 != 0


@inlined
def remove_from_mask(mask: Array[I64], event: int) -> None:
    mask[event // EVENTS_PER_WORD] &= ~(1 << event % EVENTS_PER_WORD)


@inlined
def is_heard(battle: Battle, target: Mon, event: int) -> bool:
    word = event // EVENTS_PER_WORD
    return (target.hears[word] | battle.overheard[word]) >> event % EVENTS_PER_WORD & 1 != 0


@inlined
def _listen(mon: Mon, effect: int) -> None:
    data = DEX.effects[effect]
    for word in range(EVENT_WORDS):
        mon.hears[word] |= data.hears[word]
        mon.overhears[word] |= data.overhears[word]


@compiled
def survey_actives(battle: Battle) -> None:
    """Follows any change in who is on the field."""
    on_field, muted = 0, False
    copy(battle.overheard, battle.field_hears)
    for mon in members(battle, slotted_group(battle)):
        if not mon.fainted:
            on_field = joined(on_field, mon)
        for word in range(EVENT_WORDS):
            battle.overheard[word] |= mon.overhears[word]
        if mon.transformed or mon.ability == Ability.NEUTRALIZING_GAS or has_volatile(battle, mon, Cond.GASTRO_ACID):
            muted = True
    battle.on_field, battle.abilities_muted = on_field, muted


@compiled
def survey_mon(battle: Battle, mon: Mon) -> None:
    clear(mon.hears)
    clear(mon.overhears)
    _listen(mon, mon.status)
    _listen(mon, mon.ability)
    _listen(mon, mon.item)
    _listen(mon, DEX.species[mon.base_species].condition)
    for place in each_condition(battle, mon.volatiles):
        _listen(mon, battle.conditions[place].effect)
    if mon.position < battle.rules.slots:
        for place in each_condition(battle, slot_conditions(battle, mon)):
            _listen(mon, battle.conditions[place].effect)


@compiled
def refresh(battle: Battle, mon: Mon) -> None:
    """Follows any change to a Pokémon's status, volatiles, ability, item or slot."""
    survey_mon(battle, mon)
    survey_actives(battle)


@compiled
def _hear_conditions(battle: Battle, conditions: ConditionList) -> None:
    for place in each_condition(battle, conditions):
        data = DEX.effects[battle.conditions[place].effect]
        for word in range(EVENT_WORDS):
            battle.field_hears[word] |= data.hears[word] | data.overhears[word]


@compiled
def refresh_field(battle: Battle) -> None:
    """Follows any change to the conditions of a side or the field."""
    clear(battle.field_hears)
    _hear_conditions(battle, battle.sides[0].conditions)
    _hear_conditions(battle, battle.sides[1].conditions)
    _hear_conditions(battle, battle.field_conditions)
    _hear_conditions(battle, battle.weather_list)
    _hear_conditions(battle, battle.terrain_list)
    survey_actives(battle)
