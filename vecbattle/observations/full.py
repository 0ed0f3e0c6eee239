"""The true state of both sides, for a critic. It holds what no player may know, so a policy must never see it."""

from typing import Annotated

from vecbattle.dex.ids import FIRST_ABILITY, FIRST_SPECIES, Cond, Stat
from vecbattle.dex.layout import TYPE_BITS
from vecbattle.dex.variants import MECHANICS
from vecbattle.effects.conditions.statuses import confusion_turns, status_counter
from vecbattle.effects.moves.protection import substitute_hp
from vecbattle.effects.moves.sides import hazard_layers
from vecbattle.engine.gimmicks.dynamax import DYNAMAX_TURNS, dynamax_turns
from vecbattle.engine.pokemon.types import TYPE_MASK, has_tera_typing
from vecbattle.engine.state.battle import Battle, EffectState, Side, mon_at
from vecbattle.engine.state.groups import side_conditions
from vecbattle.engine.state.queries import each_condition, field_has
from vecbattle.jit import I16, Array, Struct, address_of, clear, compiled, inlined, kernel, size_of
from vecbattle.jit import struct_at as struct_at
from vecbattle.observations.bounds import (
    EXTRA_SIDE_CONDITIONS,
    EXTRA_VOLATILES,
    LARGEST,
    MEMBERS,
    ROOMS,
    SIDE_CONDITIONS,
    SLOTS,
    VOLATILES,
    Amount,
    Bit,
    Count,
    MoveId,
    Small,
    SpeciesId,
    Stage,
    TerrainId,
    TypeId,
    WeatherId,
)
from vecbattle.observations.extra_ids import (
    ExtraActiveIds,
    ExtraFieldIds,
    ExtraSideIds,
    known_hidden_power,
    write_gimmicks_used,
)
from vecbattle.observations.ids import OwnIds, write_own
from vecbattle.teams.builds import MOVE_SLOTS, TEAM_SIZE
from vecbattle.tracking.effect_ids import MEANINGS
from vecbattle.tracking.own_team import index_of, playing, pp_spent
from vecbattle.tracking.state import Volatile, counted, hail_as_snow


class FullField(Struct):
    turn: Amount
    weather: WeatherId
    weather_left: Count
    terrain: TerrainId
    terrain_left: Count
    rooms: Annotated[Array[Count], ROOMS]


class FullSide(Struct):
    phase: Small
    conditions: Annotated[Array[Count], SIDE_CONDITIONS]
    team: Annotated[Array[OwnIds], MEMBERS]
    status_counters: Annotated[Array[Count], MEMBERS]


class FullActive(Struct):
    member: Small
    species: SpeciesId
    types: Annotated[Array[TypeId], 3]
    boosts: Annotated[Array[Stage], 7]
    volatiles: Annotated[Array[Count], VOLATILES]
    substitute_hp: Amount
    last_move: MoveId
    turns: Count
    perish_left: Count
    wish: Bit
    future_move: Bit
    disguised: Bit
    transformed: Bit
    trapped: Bit
    can_tera: Bit


class FullSlot(Struct):
    own: FullActive
    foe: FullActive


class Full(Struct):
    field: FullField
    own: FullSide
    foe: FullSide
    slots: Annotated[Array[FullSlot], SLOTS]


class ExtraFullSide(Struct):
    side: ExtraSideIds
    hidden_powers: Annotated[Array[TypeId], MEMBERS]


class ExtraFullSlot(Struct):
    own: ExtraActiveIds
    foe: ExtraActiveIds


class ExtraFull(Struct):
    field: ExtraFieldIds
    own: ExtraFullSide
    foe: ExtraFullSide
    slots: Annotated[Array[ExtraFullSlot], SLOTS]


@inlined
def full_size(slots: int, extended: bool) -> int:
    extra = size_of(ExtraFull) - (SLOTS - slots) * size_of(ExtraFullSlot) if extended else 0
    return (size_of(Full) - (SLOTS - slots) * size_of(FullSlot) + extra) // 2


@inlined
def _left(state: EffectState) -> int:
    """Turns left, or 1 for a condition that does not count down."""
    return max(1, counted(state.duration, 0))


@compiled
def write_field(out: FullField, battle: Battle) -> None:
    out.turn = battle.turn
    out.weather, out.terrain = hail_as_snow(MEANINGS.of[battle.weather].weather), MEANINGS.of[battle.terrain].terrain
    for place in each_condition(battle, battle.weather_list):
        out.weather_left = _left(battle.conditions[place])
    for place in each_condition(battle, battle.terrain_list):
        out.terrain_left = _left(battle.conditions[place])
    for place in each_condition(battle, battle.field_conditions):
        state = battle.conditions[place]
        if 0 <= MEANINGS.of[state.effect].room < ROOMS:
            out.rooms[MEANINGS.of[state.effect].room] = _left(state)


@compiled
def write_side(out: FullSide, battle: Battle, side: Side) -> None:
    out.phase, plays = side.request.phase, playing(side)
    for place in each_condition(battle, side_conditions(battle, side)):
        state = battle.conditions[place]
        condition = MEANINGS.of[state.effect].side_condition
        if 0 <= condition < SIDE_CONDITIONS:
            out.conditions[condition] = _left(state) if state.duration else max(1, counted(hazard_layers(state), 0))
    for index in range(TEAM_SIZE):
        mon, member = mon_at(battle, side.index * TEAM_SIZE + index + 1), out.team[index]
        if mon.id:
            write_own(member, battle, mon)
            member.ability = max(0, mon.ability - FIRST_ABILITY) if MECHANICS.has_abilities else 0
            for move in range(MOVE_SLOTS):
                member.pp_spent[move] = pp_spent(mon.moves[move])
            member.plays = plays >> index & 1
            out.status_counters[index] = counted(status_counter(mon.status_state), 0) if member.status else 0


@compiled
def write_active(out: FullActive, battle: Battle, side: Side, slot: int) -> None:
    mon = mon_at(battle, side.active[slot])
    types = mon.terastallized if has_tera_typing(mon) else mon.types
    out.member, out.species = index_of(mon) + 1, mon.species - FIRST_SPECIES
    out.types[0], out.types[1], out.types[2] = types & TYPE_MASK, types >> TYPE_BITS & TYPE_MASK, mon.added_type
    for stat in range(Stat.ATK, Stat.EVASION + 1):
        out.boosts[stat - 1] = mon.boosts[stat]
    for place in each_condition(battle, mon.volatiles):
        state = battle.conditions[place]
        if 0 <= MEANINGS.of[state.effect].volatile < VOLATILES:
            out.volatiles[MEANINGS.of[state.effect].volatile] = _left(state)
        if state.effect == Cond.SUBSTITUTE:
            out.substitute_hp = max(0, min(int(substitute_hp(state)), LARGEST))
        elif state.effect == Cond.CONFUSION:
            out.volatiles[Volatile.CONFUSION] = max(1, counted(confusion_turns(state), 0))
        elif state.effect == Cond.PERISH_SONG:
            out.perish_left = _left(state)
    for place in each_condition(battle, side.slot_conditions[slot]):
        if battle.conditions[place].effect == Cond.WISH:
            out.wish = 1
        elif battle.conditions[place].effect == Cond.FUTURE_MOVE:
            out.future_move = 1
    out.last_move, out.turns = mon.last_move, counted(mon.active_turns, 0)
    out.disguised, out.transformed = int(mon.illusion != 0), int(mon.transformed)
    out.trapped, out.can_tera = int(mon.trapped != 0), int(mon.can_tera)


@compiled
def write_extra_side(out: ExtraFullSide, battle: Battle, side: Side) -> None:
    clear(out)
    write_gimmicks_used(out.side, side.gimmicks_spent)
    for place in each_condition(battle, side_conditions(battle, side)):
        index = MEANINGS.of[battle.conditions[place].effect].side_condition - SIDE_CONDITIONS
        if 0 <= index < EXTRA_SIDE_CONDITIONS:
            out.side.conditions[index] = _left(battle.conditions[place])
    for index in range(TEAM_SIZE):
        out.hidden_powers[index] = known_hidden_power(mon_at(battle, side.index * TEAM_SIZE + index + 1))


@compiled
def write_extra_active(out: ExtraActiveIds, battle: Battle, mon_id: int) -> None:
    clear(out)
    if not mon_id:
        return
    for place in each_condition(battle, mon_at(battle, mon_id).volatiles):
        state = battle.conditions[place]
        index = MEANINGS.of[state.effect].volatile - VOLATILES
        if 0 <= index < EXTRA_VOLATILES:
            is_dynamax = state.effect == Cond.DYNAMAX
            out.volatiles[index] = max(1, DYNAMAX_TURNS - dynamax_turns(state)) if is_dynamax else _left(state)


@inlined
def write_extra_field(out: ExtraFieldIds, battle: Battle) -> None:
    out.hail, out.mud_sport = int(battle.weather == Cond.HAIL), int(field_has(battle, Cond.MUD_SPORT))
    out.water_sport = int(field_has(battle, Cond.WATER_SPORT))


@compiled
def _write_extra(out: ExtraFull, battle: Battle, own: Side, foe: Side) -> None:
    write_extra_field(out.field, battle)
    write_extra_side(out.own, battle, own)
    write_extra_side(out.foe, battle, foe)
    for slot in range(battle.rules.slots):
        write_extra_active(out.slots[slot].own, battle, own.active[slot])
        write_extra_active(out.slots[slot].foe, battle, foe.active[slot])


@kernel
def encode_full(battle: Battle, player: int, rows: Array[I16], row: int) -> None:
    """Overwrites one row of `full_size` numbers, with `player`'s side first."""
    out = struct_at(Full, address_of(rows) + 2 * row * full_size(battle.rules.slots, battle.rules.extended_layouts))
    own, foe = battle.sides[player], battle.sides[1 - player]
    clear(out.field)
    clear(out.own)
    clear(out.foe)
    write_field(out.field, battle)
    write_side(out.own, battle, own)
    write_side(out.foe, battle, foe)
    for slot in range(battle.rules.slots):
        clear(out.slots[slot])
        if own.active[slot]:
            write_active(out.slots[slot].own, battle, own, slot)
        if foe.active[slot]:
            write_active(out.slots[slot].foe, battle, foe, slot)
    if battle.rules.extended_layouts:
        extra = struct_at(ExtraFull, address_of(out) + 2 * full_size(battle.rules.slots, False))
        _write_extra(extra, battle, own, foe)
