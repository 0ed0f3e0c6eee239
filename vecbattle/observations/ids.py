"""The "ids" observation: whole numbers for embeddings. The singles layout is the start of the doubles one."""

from typing import Annotated

from vecbattle.dex.ids import FIRST_ABILITY, FIRST_ITEM, FIRST_SPECIES, Stat, Type
from vecbattle.dex.layout import TYPE_BITS
from vecbattle.dex.tables import DEX
from vecbattle.engine.pokemon.types import TYPE_MASK
from vecbattle.engine.state.battle import Battle, Mon, Phase, SlotRequest, mon_at, side_at
from vecbattle.jit import I16, Array, Struct, address_of, clear, inlined, kernel, scratch, shared, size_of
from vecbattle.jit import struct_at as struct_at
from vecbattle.observations.bounds import (
    LARGEST,
    MEMBERS,
    MOVES,
    ROOMS,
    SIDE_CONDITIONS,
    SLOTS,
    VOLATILES,
    AbilityId,
    Amount,
    Bit,
    Count,
    ItemId,
    MoveId,
    Percent,
    Small,
    SpeciesId,
    Stage,
    StatusId,
    TerrainId,
    TypeId,
    WeatherId,
)
from vecbattle.observations.extra_ids import ExtraIds, ExtraSlotIds, write_extra_ids
from vecbattle.teams.builds import MOVE_SLOTS, TEAM_SIZE
from vecbattle.tracking.own_team import (
    StatValues,
    active_ability,
    forced_slot,
    index_of,
    is_offered,
    move_in_slot,
    own_ability,
    own_forme,
    own_species,
    own_stats,
    own_status,
    own_tera_type,
    pick_order,
    playing,
    pp_shown,
    shows_pp,
)
from vecbattle.tracking.places import pending_at, place_of
from vecbattle.tracking.roster import percent_of
from vecbattle.tracking.state import (
    UNKNOWN_ABILITY,
    UNKNOWN_ITEM,
    UNKNOWN_MOVE,
    UNKNOWN_SPECIES,
    UNKNOWN_TYPE,
    PokemonFacts,
    SideFacts,
    View,
    Views,
    hail_as_snow,
    has_volatiles,
    member_at,
)


class FieldIds(Struct):
    turn: Amount
    phase: Small
    first_to_act: Small
    mid_turn: Bit
    weather: WeatherId
    weather_clock: Count
    terrain: TerrainId
    terrain_clock: Count
    rooms: Annotated[Array[Count], ROOMS]


class SideIds(Struct):
    conditions: Annotated[Array[Count], SIDE_CONDITIONS]
    size: Small
    fainted: Small
    used_tera: Bit


class OwnIds(Struct):
    species: SpeciesId
    level: Amount
    gender: Small
    hp: Amount
    max_hp: Amount
    status: StatusId
    item: ItemId
    ability: AbilityId
    tera_type: TypeId
    terastallized: Bit
    stats: Annotated[Array[Amount], 5]
    moves: Annotated[Array[MoveId], MOVES]
    pp_spent: Annotated[Array[Count], MOVES]
    plays: Bit
    pick: Small


class FoeIds(Struct):
    species: SpeciesId
    level: Amount
    gender: Small
    hp: Percent
    status: StatusId
    sleep_turns: Count
    item: ItemId
    ability: AbilityId
    tera_type: TypeId
    terastallized: Bit
    moves: Annotated[Array[MoveId], MOVES]
    pp_spent: Annotated[Array[Count], MOVES]
    appeared: Bit


class ActiveIds(Struct):
    member: Small
    species: SpeciesId
    hp: Percent
    status: StatusId
    item: ItemId
    ability: AbilityId
    types: Annotated[Array[TypeId], 3]
    boosts: Annotated[Array[Stage], 7]
    volatiles: Annotated[Array[Count], VOLATILES]
    last_move: MoveId
    disabled_move: MoveId
    order: Count
    turns: Count
    protects: Count
    sleep_turns: Count
    toxic_turns: Count
    times_hit: Count
    perish_count: Small
    stockpile: Small
    boosted_stat: Small
    transformed: Bit
    wish_clock: Small
    future_clock: Small


class OfferIds(Struct):
    moves: Annotated[Array[MoveId], MOVES]
    pp: Annotated[Array[Count], MOVES]
    usable: Annotated[Array[Bit], MOVES]
    can_tera: Bit
    trapped: Bit
    maybe_trapped: Bit
    must_switch: Bit


class SlotIds(Struct):
    own: ActiveIds
    foe: ActiveIds
    offer: OfferIds


class Ids(Struct):
    field: FieldIds
    own_side: SideIds
    foe_side: SideIds
    team: Annotated[Array[OwnIds], MEMBERS]
    foes: Annotated[Array[FoeIds], MEMBERS]
    slots: Annotated[Array[SlotIds], SLOTS]


@inlined
def ids_size(slots: int, extended: bool) -> int:
    extra = size_of(ExtraIds) - (SLOTS - slots) * size_of(ExtraSlotIds) if extended else 0
    return (size_of(Ids) - (SLOTS - slots) * size_of(SlotIds) + extra) // 2


@inlined
def write_field(out: FieldIds, view: View, player: int, phase: int) -> None:
    out.turn, out.phase, out.mid_turn = view.turn, phase, int(view.mid_turn)
    out.first_to_act = (view.first_side - 1 ^ player) + 1 if view.first_side else 0
    out.weather, out.weather_clock = hail_as_snow(view.weather), view.weather_clock
    out.terrain, out.terrain_clock = view.terrain, view.terrain_clock
    for room in range(ROOMS):
        out.rooms[room] = view.rooms[room]


@inlined
def write_side(out: SideIds, team: SideFacts) -> None:
    for condition in range(SIDE_CONDITIONS):
        out.conditions[condition] = team.conditions[condition]
    out.size, out.fainted, out.used_tera = team.size, team.fainted, int(team.used_tera)


@inlined
def write_own(out: OwnIds, battle: Battle, mon: Mon) -> None:
    """All but the last three fields."""
    out.species, out.level, out.gender = own_species(mon) - FIRST_SPECIES, mon.level, mon.gender
    out.hp, out.status = min(mon.hp, LARGEST), own_status(mon)
    out.max_hp = min(mon.max_hp, LARGEST) * int(mon.hp != 0)  # a request leaves it out then, and Terapagos's changes
    out.item, out.ability = max(0, mon.item - FIRST_ITEM), max(0, own_ability(mon) - FIRST_ABILITY)
    out.tera_type, out.terastallized = own_tera_type(mon), int(mon.terastallized != 0)
    stats = own_stats(battle, mon, scratch(StatValues))
    for stat in range(Stat.ATK, Stat.SPE + 1):
        out.stats[stat - 1] = min(stats[stat], LARGEST)
    for index in range(MOVE_SLOTS):
        out.moves[index] = mon.moves[index].move


@inlined
def _write_foe(out: FoeIds, seen: PokemonFacts) -> None:
    out.species, out.level, out.gender = seen.species - FIRST_SPECIES, seen.level, seen.gender
    out.hp, out.status, out.sleep_turns, out.appeared = seen.percent, seen.status, seen.sleep_turns, int(seen.appeared)
    out.item, out.ability = max(0, seen.item - FIRST_ITEM), max(0, seen.ability - FIRST_ABILITY)
    out.tera_type, out.terastallized = seen.tera_type, int(seen.terastallized)
    for index in range(MOVE_SLOTS):
        out.moves[index], out.pp_spent[index] = seen.moves[index], seen.pp_spent[index]


class _StandIns(Struct):
    """What is written for a member of the foe's team that is not listed."""

    facts: Annotated[Array[PokemonFacts], 2]  # for an empty place, and for one that has not been seen


def _make_stand_ins() -> _StandIns:
    stand_ins = _StandIns()
    nobody, unseen = stand_ins.facts
    nobody.species, unseen.species, unseen.percent = FIRST_SPECIES, UNKNOWN_SPECIES, 100
    unseen.item, unseen.ability, unseen.tera_type = UNKNOWN_ITEM, UNKNOWN_ABILITY, UNKNOWN_TYPE
    for index in range(MOVE_SLOTS):
        unseen.moves[index] = UNKNOWN_MOVE
    return stand_ins


_STAND_INS = shared("ids.stand_ins", _make_stand_ins())


@inlined
def _write_spot(out: ActiveIds, view: View, place: int, species: int, tera_type: int) -> None:
    spot, seen = view.spots[place], member_at(view, place)
    types = tera_type if tera_type and tera_type != Type.STELLAR else spot.types or DEX.species[species].types
    out.species, out.types[0], out.types[1] = species - FIRST_SPECIES, types & TYPE_MASK, types >> TYPE_BITS & TYPE_MASK
    out.types[2] = spot.added_type or types >> 2 * TYPE_BITS
    for stat in range(Stat.ATK, Stat.EVASION + 1):
        out.boosts[stat - 1] = spot.boosts[stat]
    if has_volatiles(spot):
        for volatile in range(VOLATILES):
            out.volatiles[volatile] = spot.volatiles[volatile]
    out.last_move, out.disabled_move, out.order, out.turns = spot.last_move, spot.disabled_move, spot.order, spot.turns
    out.protects, out.toxic_turns = spot.protects, spot.toxic_turns
    out.sleep_turns, out.times_hit = seen.sleep_turns, seen.times_hit
    out.perish_count, out.stockpile = spot.perish_count, spot.stockpile
    out.boosted_stat, out.transformed = spot.boosted_stat, int(spot.transformed)
    pending = pending_at(view, place)
    out.wish_clock, out.future_clock = pending.wish_clock, pending.future_clock


@inlined
def _write_offer(out: OfferIds, mon: Mon, offer: SlotRequest) -> None:
    forced = forced_slot(mon, offer)
    for index in range(MOVE_SLOTS):
        out.moves[index] = move_in_slot(mon, offer, index, forced)
        out.pp[index] = pp_shown(mon.moves[index]) if shows_pp(offer) else 0
        out.usable[index] = int(is_offered(offer, index, forced))
    out.can_tera, out.trapped, out.maybe_trapped = int(offer.can_tera), int(offer.trapped), int(offer.maybe_trapped)


@inlined
def write_own_slot(own: ActiveIds, offer: OfferIds, view: View, battle: Battle, player: int, slot: int) -> None:
    side, place = side_at(battle, player), place_of(view, player, slot)
    offer.must_switch = int(side.request.slots[slot].must_switch)
    if side.active[slot] and view.spots[place].member:
        mon = mon_at(battle, side.active[slot])
        _write_spot(own, view, place, own_forme(mon, view.spots[place]), mon.terastallized)
        own.member, own.hp, own.status = index_of(mon) + 1, percent_of(mon.hp, mon.max_hp), own_status(mon)
        own.item = max(0, mon.item - FIRST_ITEM)
        own.ability = max(0, active_ability(mon, view.spots[place]) - FIRST_ABILITY)
        if mon.hp:
            _write_offer(offer, mon, side.request.slots[slot])


@inlined
def write_seen_active(out: ActiveIds, view: View, place: int) -> None:
    if view.spots[place].member:
        spot, seen = view.spots[place], member_at(view, place)
        _write_spot(out, view, place, spot.species, seen.tera_type if seen.terastallized else 0)
        out.member, out.hp, out.status = spot.member, seen.percent, seen.status
        out.item, out.ability = max(0, seen.item - FIRST_ITEM), max(0, spot.ability - FIRST_ABILITY)


@inlined
def write_team(out: Array[OwnIds], views: Views, battle: Battle, player: int) -> None:
    side = side_at(battle, player)
    plays = playing(side)
    for index in range(TEAM_SIZE):
        mon, own = mon_at(battle, player * TEAM_SIZE + index + 1), out[index]
        if mon.id:
            write_own(own, battle, mon)
            for move in range(MOVE_SLOTS):
                own.pp_spent[move] = views.notes[player].pp_spent[index * MOVE_SLOTS + move]
            own.plays = plays >> index & 1
            own.pick = pick_order(battle, side, mon) if side.request.phase == Phase.TEAM_PREVIEW else 0
        else:
            clear(own)


@inlined
def write_seen_team(out: Array[FoeIds], team: SideFacts) -> None:
    for index in range(MEMBERS):
        _write_foe(out[index], team.members[index] if index < team.count else _STAND_INS.facts[int(index < team.size)])


@kernel
def encode_ids(views: Views, battle: Battle, player: int, rows: Array[I16], row: int) -> None:
    """Overwrites one row of `ids_size` numbers."""
    view, slots = views.public, battle.rules.slots
    out = struct_at(Ids, address_of(rows) + 2 * row * ids_size(slots, battle.rules.extended_layouts))
    write_field(out.field, view, player, battle.sides[player].request.phase)
    write_side(out.own_side, view.teams[player])
    write_side(out.foe_side, view.teams[1 - player])
    write_team(out.team, views, battle, player)
    write_seen_team(out.foes, view.teams[1 - player])
    for slot in range(slots):
        clear(out.slots[slot])
        write_own_slot(out.slots[slot].own, out.slots[slot].offer, view, battle, player, slot)
        write_seen_active(out.slots[slot].foe, view, place_of(view, 1 - player, slot))
    if battle.rules.extended_layouts:
        write_extra_ids(struct_at(ExtraIds, address_of(out) + 2 * ids_size(slots, False)), view, battle, player)
