"""Puts conditions back into a root, from their public clocks. What a clock leaves open is drawn."""

from typing import Annotated

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Ability, Cond, Item, Move
from vecbattle.dex.tables import DEX
from vecbattle.dex.variants import MECHANICS
from vecbattle.effects.abilities.climate import set_boosted_stat
from vecbattle.effects.common import set_chosen_move
from vecbattle.effects.conditions.statuses import set_confusion_turns
from vecbattle.effects.conditions.traps import set_binding_band
from vecbattle.effects.items.power import set_metronome
from vecbattle.effects.moves.protection import set_substitute_hp, substitute_hp
from vecbattle.effects.moves.restrictions import set_restricted_move
from vecbattle.effects.moves.sequences import as_counted, set_due_turn, set_rampage
from vecbattle.effects.moves.sides import set_hazard_layers
from vecbattle.effects.moves.stats import set_stockpile_layers
from vecbattle.effects.moves.teamwork import add_helping_hand
from vecbattle.engine.events.dispatch import single_event
from vecbattle.engine.events.effect_states import attach
from vecbattle.engine.state.accessors import set_charge, set_critical_stages
from vecbattle.engine.state.battle import MAX_SLOTS, NOBODY, Battle, ConditionList, EffectState, Mon
from vecbattle.engine.state.groups import at_place, mon_of
from vecbattle.engine.state.outcomes import FAILED
from vecbattle.engine.state.queries import has_volatile, knows
from vecbattle.engine.state.rng import chance, draw_between
from vecbattle.jit import I16, Array, Struct, compiled, inlined, kernel, shared
from vecbattle.search.roots.earlier import redraw_duration, resume_dynamax, resume_foreseen_hit, start_effect
from vecbattle.search.roots.knowledge import Knowledge
from vecbattle.search.roots.sets import SampledTeams
from vecbattle.teams.builds import TEAM_SIZE
from vecbattle.tracking.effect_ids import MEANINGS, condition_named
from vecbattle.tracking.state import (
    UNKNOWN_ITEM,
    Room,
    Setter,
    SideCondition,
    SlotFacts,
    Status,
    Terrain,
    Volatile,
    Weather,
)

_USUAL_TURNS, _EXTENDED_TURNS = 5, 8
_ROCKS = (0, Item.HEAT_ROCK, Item.DAMP_ROCK, Item.SMOOTH_ROCK, Item.ICY_ROCK, 0, 0, 0, Item.ICY_ROCK)  # by Weather
_WEATHER_ABILITIES = (Ability.DRIZZLE, Ability.DROUGHT, Ability.SAND_STREAM, Ability.SNOW_WARNING)


class _Conditions(Struct):
    """The engine's condition for each of a view's numbers."""

    statuses: Annotated[Array[I16], len(Status)]
    weathers: Annotated[Array[I16], len(Weather)]
    terrains: Annotated[Array[I16], len(Terrain)]
    rooms: Annotated[Array[I16], len(Room)]
    sides: Annotated[Array[I16], len(SideCondition)]
    volatiles: Annotated[Array[I16], len(Volatile)]


CONDITIONS = shared(
    "root_conditions",
    _Conditions(
        *(tuple(map(condition_named, kind)) for kind in (Status, Weather, Terrain, Room, SideCondition, Volatile))
    ),
)


@inlined
def played_by(battle: Battle, sampled: SampledTeams, side: int, member: int) -> Mon:
    """`member` counts from 1. One that has no set gives the side's first Pokémon."""
    return battle.mons[side * TEAM_SIZE + max(1, sampled.sides[side].roles[max(1, member) - 1]) - 1]


@inlined
def _in_place(battle: Battle, place: int, fallback: Mon) -> Mon:
    """`place` counts from 1."""
    return at_place(battle, place - 1) if place and at_place(battle, place - 1).id else fallback


@compiled
def _resume(battle: Battle, conditions: ConditionList, condition: int, source: Mon, clock: int) -> EffectState:
    state = attach(battle, conditions, condition, source, 0)
    if state.duration:
        state.duration = max(1, state.duration + 1 - clock)
    return state


@compiled
def _resume_extendable(
    battle: Battle,
    sampled: SampledTeams,
    conditions: ConditionList,
    condition: int,
    clock: int,
    setter: Setter,
    item: int,
) -> EffectState:
    source = played_by(battle, sampled, setter.side, setter.member)
    state = _resume(battle, conditions, condition, source, clock)
    held = source.build.item if setter.item == UNKNOWN_ITEM else setter.item
    if item and (held == item or clock > _USUAL_TURNS):
        state.duration = max(1, _EXTENDED_TURNS + 1 - clock)
    return state


@compiled
def _restore_side(battle: Battle, knowledge: Knowledge, sampled: SampledTeams, index: int) -> None:
    team, conditions = knowledge.public.teams[index], battle.sides[index].conditions
    for effect in team.history.started:
        if (kind := MEANINGS.of[effect].side_condition) < 0:
            continue
        condition, clock, setter = CONDITIONS.sides[kind], team.conditions[kind], team.history.setters[kind]
        clay = Item.LIGHT_CLAY * int(SideCondition.REFLECT <= kind <= SideCondition.AURORA_VEIL)
        if kind < SideCondition.REFLECT:
            state = _resume(battle, conditions, condition, NOBODY, 1)
            set_hazard_layers(state, clock * int(kind in (SideCondition.SPIKES, SideCondition.TOXIC_SPIKES)))
        else:
            state = _resume_extendable(battle, sampled, conditions, condition, clock, setter, clay)
        state.side = index


@compiled
def _restore_slot(battle: Battle, knowledge: Knowledge, sampled: SampledTeams, index: int, slot: int) -> None:
    pending, conditions = knowledge.public.teams[index].pending[slot], battle.sides[index].slot_conditions[slot]
    ended = battle.turn - int(knowledge.public.turn_is_open)  # the latest turn that is over
    if pending.wish_clock:
        wish = attach(battle, conditions, Cond.WISH, played_by(battle, sampled, index, pending.wisher), Move.WISH)
        if wish.duration:  # before Gen 5
            wish.duration = max(1, wish.duration + 1 - pending.wish_clock)
        else:
            set_due_turn(wish, as_counted(battle, ended + 1 - pending.wish_clock) + 1)
    user = played_by(battle, sampled, pending.future_side, pending.future_user)
    if MECHANICS.future_damage_comes_first and pending.future_clock:
        target = at_place(battle, index * MAX_SLOTS + slot)
        resume_foreseen_hit(battle, user, target, pending.future_move, pending.future_clock)
    elif pending.future_clock:
        future = attach(battle, conditions, Cond.FUTURE_MOVE, user, pending.future_move)
        set_due_turn(future, ended + 3 - pending.future_clock)
    if pending.healing_move:
        attach(battle, conditions, DEX.moves[pending.healing_move].own_condition, NOBODY, pending.healing_move)


@compiled
def restore_field(battle: Battle, knowledge: Knowledge, sampled: SampledTeams) -> None:
    view = knowledge.public
    battle.weather, battle.terrain = CONDITIONS.weathers[view.weather], CONDITIONS.terrains[view.terrain]
    if view.weather:
        setter, item = view.weather_setter, _ROCKS[view.weather]
        state = _resume_extendable(
            battle, sampled, battle.weather_list, battle.weather, view.weather_clock, setter, item
        )
        by_ability = mon_of(battle, state.source).base_ability in _WEATHER_ABILITIES
        if MECHANICS.abilities_renew_weather and (by_ability or view.weather_clock > _EXTENDED_TURNS):
            state.duration = 0
    if view.terrain:
        setter, item = view.terrain_setter, Item.TERRAIN_EXTENDER
        _resume_extendable(battle, sampled, battle.terrain_list, battle.terrain, view.terrain_clock, setter, item)
    for room in range(len(view.rooms)):
        if view.rooms[room]:
            _resume(battle, battle.field_conditions, CONDITIONS.rooms[room], NOBODY, view.rooms[room])
    for index in range(2):
        _restore_side(battle, knowledge, sampled, index)
        for slot in range(battle.rules.slots):
            _restore_slot(battle, knowledge, sampled, index, slot)


@inlined
def draw_left(battle: Battle, shortest: int, longest: int, spent: int) -> int:
    """What remains of a hidden length, given that it has outlasted `spent`."""
    return draw_between(battle, max(1, shortest - spent), max(1, longest - spent))


@compiled
def _resume_charging(battle: Battle, mon: Mon, state: EffectState, move: int) -> None:
    set_charge(state, move, 0)
    if MECHANICS.binding_stops_moves:  # Gen 1 has one condition for Fly and Dig, and none for other moves
        if move in (Move.DIG, Move.FLY):
            attach(battle, mon.volatiles, Cond.INVULNERABILITY, mon, move)
        return
    charge = attach(battle, mon.volatiles, DEX.moves[move].own_condition or Cond.CHARGING, mon, move)
    set_charge(charge, move, mon.last_target_loc)
    charge.duration = min(charge.duration, state.duration)


@compiled
def _resume_substitute(battle: Battle, mon: Mon, state: EffectState, maker: Mon, was_hit: bool) -> None:
    start_effect(battle, mon, state)
    whole = max(1, int(substitute_hp(state)) if maker == mon else maker.max_hp // 4)
    set_substitute_hp(state, draw_left(battle, 1, whole, 1) if was_hit else whole)


@inlined
def _source_of(battle: Battle, mon: Mon, spot: SlotFacts, kind: int) -> Mon:
    across = _in_place(battle, (1 - mon.side) * MAX_SLOTS + 1, mon)
    if kind in (Volatile.LEECH_SEED, Volatile.ATTRACT):
        return _in_place(battle, spot.seeder if kind == Volatile.LEECH_SEED else spot.charmer, across)
    if kind in (Volatile.TRAPPED, Volatile.PARTIALLY_TRAPPED):
        return _in_place(battle, spot.trapper if kind == Volatile.TRAPPED else spot.binder, across)
    return _in_place(battle, spot.last_target, across) if kind == Volatile.LOCK_ON else across


@compiled
def _resume_volatile(battle: Battle, sampled: SampledTeams, mon: Mon, spot: SlotFacts, kind: int) -> None:
    clock, condition, source = spot.volatiles[kind], CONDITIONS.volatiles[kind], _source_of(battle, mon, spot, kind)
    if kind == Volatile.SYRUP_BOMB:
        source = _in_place(battle, spot.syruper, source)
    shield = DEX.moves[spot.last_move].hit_effect.condition
    if kind in (Volatile.PROTECT, Volatile.FOLLOW_ME) and DEX.effects[shield].duration == 1:
        condition = shield
    extra = spot.extra_turns[kind] if kind < len(spot.extra_turns) else 0
    state = _resume(battle, mon.volatiles, condition, source, clock - extra)
    if kind != Volatile.HEAL_BLOCK:
        redraw_duration(battle, mon, state, clock - 1)
    if kind == Volatile.SUBSTITUTE:
        maker = played_by(battle, sampled, mon.side, spot.substitute_maker)
        _resume_substitute(battle, mon, state, maker, spot.substitute_hit)
    elif MECHANICS.dynamax and kind == Volatile.DYNAMAX:
        resume_dynamax(battle, mon, state)
    elif kind in (Volatile.BIDE, Volatile.RAGE) or (MECHANICS.ivs_are_dvs and kind == Volatile.LOCKED_MOVE):
        start_effect(battle, mon, state, spot.last_move)
    elif kind == Volatile.CONFUSION:
        set_confusion_turns(state, draw_left(battle, 2, 5, spot.confused_turns))
    elif kind in (Volatile.ENCORE, Volatile.DISABLE):
        if not state.duration:  # Gen 1's Disable keeps a count of its own
            start_effect(battle, mon, state)
        set_restricted_move(state, spot.encored_move if kind == Volatile.ENCORE else spot.disabled_move)
    elif kind == Volatile.HEAL_BLOCK and not knows(source, Move.HEAL_BLOCK):  # it is Psychic Noise's
        state.duration = max(1, 3 - clock)
    elif kind == Volatile.PARTIALLY_TRAPPED:
        state.cause = spot.binding_move
        set_binding_band(state, source.item == Item.BINDING_BAND)
    elif kind == Volatile.TRAPPED and not has_volatile(battle, source, Cond.TRAPPER):
        attach(battle, source.volatiles, Cond.TRAPPER, mon, 0)
    elif kind == Volatile.LOCKED_MOVE:
        state.duration = 1 + int(spot.has_moved and battle.mid_turn)
        shortest = 3 if clock > 1 and state.duration == 2 else 2
        set_rampage(state, spot.last_move, draw_left(battle, shortest, 3, clock - 1))
    elif kind == Volatile.TWO_TURN_MOVE:
        _resume_charging(battle, mon, state, spot.last_move)
    elif kind in (Volatile.FOCUS_ENERGY, Volatile.DRAGON_CHEER):
        set_critical_stages(state, 2 if kind == Volatile.FOCUS_ENERGY else 1)
    elif kind in (Volatile.PROTOSYNTHESIS, Volatile.QUARK_DRIVE):
        set_boosted_stat(state, spot.boosted_stat)
        state.cause = Item.BOOSTER_ENERGY * int(spot.boosted_by_item)
    elif kind == Volatile.HELPING_HAND:
        add_helping_hand(state)


@compiled
def _restore_unannounced(battle: Battle, mon: Mon, spot: SlotFacts) -> None:
    """Volatiles that follow from its item, its ability and what it has done."""
    if DEX.effects[mon.item].is_choice and knows(mon, spot.first_move):
        set_chosen_move(attach(battle, mon.volatiles, Cond.CHOICE_LOCK, mon, 0), spot.first_move)
    if mon.item == Item.METRONOME:
        set_metronome(attach(battle, mon.volatiles, Cond.METRONOME, mon, 0), spot.last_move, max(0, spot.streak - 1))
    if mon.ability == Ability.UNBURDEN and spot.lost_item:
        attach(battle, mon.volatiles, Cond.UNBURDEN, mon, 0)
    if mon.ability == Ability.TRUANT and spot.will_loaf:
        attach(battle, mon.volatiles, Cond.TRUANT, mon, 0)
    if spot.protects:
        stall = attach(battle, mon.volatiles, Cond.STALL, mon, 0)
        for use in range(spot.protects):
            single_event(battle, Cond.STALL, Event.RESTART if use else Event.START, stall, mon)
        stall.duration = 1 + int(spot.volatiles[Volatile.PROTECT] | spot.volatiles[Volatile.ENDURE] != 0)
    if spot.perish_count:
        attach(battle, mon.volatiles, Cond.PERISH_SONG, mon, 0).duration = max(1, spot.perish_count - 1)
    if spot.stockpile:
        set_stockpile_layers(attach(battle, mon.volatiles, Cond.STOCKPILE, mon, 0), spot.stockpile)


@kernel
def may_have_calmed(battle: Battle, mon: Mon, spot: SlotFacts) -> bool:
    """Whether a rampage could have ended with no line to say so, since no confusion could follow it."""
    turns = spot.volatiles[Volatile.LOCKED_MOVE] - int(not (spot.has_moved and battle.mid_turn))
    unshaken = mon.ability == Ability.OWN_TEMPO or battle.terrain == Cond.MISTY_TERRAIN
    return turns >= 2 and (unshaken or spot.volatiles[Volatile.CONFUSION] > 0)


@inlined
def _has_calmed(battle: Battle, mon: Mon, spot: SlotFacts) -> bool:
    has_slept = mon.status == Cond.SLEEP and not (spot.has_moved and battle.mid_turn)
    if has_slept or (spot.result if spot.has_moved else spot.last_result) == FAILED:
        return True
    return may_have_calmed(battle, mon, spot) and chance(battle, 1, 2)


@compiled
def restore_volatiles(battle: Battle, sampled: SampledTeams, mon: Mon, spot: SlotFacts, has_offer: bool) -> None:
    """`has_offer` is whether the player's request has settled if a rampage goes on."""
    for kind in range(len(spot.volatiles)):
        needs_move = kind in (Volatile.LOCKED_MOVE, Volatile.TWO_TURN_MOVE)
        if kind == Volatile.LOCKED_MOVE and not has_offer and _has_calmed(battle, mon, spot):
            continue
        if MECHANICS.binding_stops_moves and kind == Volatile.PARTIALLY_TRAPPED:
            continue  # `resume_hold` does it, once both Pokémon are ready
        if spot.volatiles[kind] and CONDITIONS.volatiles[kind] and (spot.last_move or not needs_move):
            _resume_volatile(battle, sampled, mon, spot, kind)
    _restore_unannounced(battle, mon, spot)
    if mon.last_move == Move.CHILLY_RECEPTION and battle.mid_turn and spot.has_moved:
        attach(battle, mon.volatiles, Cond.CHILLY_RECEPTION, mon, 0)
