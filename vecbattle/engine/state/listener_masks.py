"""Keeps track of which events anything listens to, so that the others cost one bit test."""

from typing import Annotated

from vecbattle.dex.events import EVENT_WORDS, EVENTS_PER_WORD, UPDATE_UNAFFLICTED, Event
from vecbattle.dex.ids import Ability, Cond
from vecbattle.dex.tables import DEX
from vecbattle.dex.variants import SHAPE
from vecbattle.engine.state.battle import Battle, ConditionList, Mon, mon_at, side_at
from vecbattle.engine.state.groups import each_side, in_front, slot_count
from vecbattle.engine.state.queries import each_condition, has_volatile, slot_conditions
from vecbattle.jit import I64, Array, Struct, clear, compiled, copy, inlined, local, wrap64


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


class _Masks(Struct):
    """On the stack, where they can stay in registers while they are added to."""

    hears: Annotated[Array[I64], EVENT_WORDS]
    overhears: Annotated[Array[I64], EVENT_WORDS]


@inlined
def _listen(masks: _Masks, effect: int) -> None:
    data = DEX.effects[effect]
    for word in range(EVENT_WORDS):
        masks.hears[word] |= data.hears[word]
        masks.overhears[word] |= data.overhears[word]


@compiled
def refresh_actives(battle: Battle) -> None:
    """Follows any change in who is on the field."""
    everyone, standing, updating, muted, masks = 0, 0, 0, False, local(_Masks)
    for place in range(SHAPE.sides * SHAPE.slots - 1, -1, -1):
        if mon_id := side_at(battle, place // SHAPE.slots).active[place % SHAPE.slots]:
            mon = mon_at(battle, mon_id)
            everyone = in_front(mon_id, everyone)
            standing = standing if mon.fainted else in_front(mon_id, standing)
            updating = in_front(mon_id, updating) if in_mask(mon.hears, UPDATE_UNAFFLICTED) else updating
            for word in range(EVENT_WORDS):
                masks.hears[word] |= mon.hears[word]
                masks.overhears[word] |= mon.overhears[word]
            if (
                mon.transformed
                or mon.ability == Ability.NEUTRALIZING_GAS
                or has_volatile(battle, mon, Cond.GASTRO_ACID)
            ):
                muted = True
    for word in range(EVENT_WORDS):
        battle.actives_overhear[word] = masks.overhears[word]
        battle.overheard[word] = masks.overhears[word] | battle.field_hears[word]
        battle.heard[word] = masks.hears[word] | battle.overheard[word]
    battle.speed_order = battle.speed_order if standing == battle.on_field else 0
    battle.slotted, battle.on_field, battle.abilities_muted = everyone, standing, muted
    battle.updating = everyone if in_mask(battle.overheard, Event.UPDATE) else updating


@compiled
def refresh_listeners(battle: Battle, mon: Mon) -> None:
    masks = local(_Masks)
    copy(masks.hears, DEX.effects[DEX.species[mon.base_species].condition].hears)
    for place in each_condition(battle, mon.volatiles):
        _listen(masks, battle.conditions[place].effect)
    if mon.position < slot_count(battle):
        for place in each_condition(battle, slot_conditions(battle, mon)):
            _listen(masks, battle.conditions[place].effect)
    copy(mon.conditions_hear, masks.hears)
    for effect in (mon.status, mon.ability, mon.item):
        _listen(masks, effect)
    # From here on the bit says that a listener may act as things stand.
    acts_now = in_mask(masks.hears, Event.UPDATE) & (mon.status | mon.volatiles.first != 0)
    masks.hears[UPDATE_UNAFFLICTED // EVENTS_PER_WORD] |= wrap64(int(acts_now) << UPDATE_UNAFFLICTED % EVENTS_PER_WORD)
    copy(mon.hears, masks.hears)
    copy(mon.overhears, masks.overhears)


@compiled
def refresh(battle: Battle, mon: Mon) -> None:
    """Follows any change to a Pokémon's status, volatiles, ability, item or slot."""
    refresh_listeners(battle, mon)
    refresh_actives(battle)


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
    for side in each_side(battle):
        _hear_conditions(battle, side.conditions)
    _hear_conditions(battle, battle.field_conditions)
    _hear_conditions(battle, battle.weather_list)
    _hear_conditions(battle, battle.terrain_list)
    refresh_actives(battle)
