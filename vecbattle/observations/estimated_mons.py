"""The few numbers of a Pokémon that the damage estimate needs.

The foe's stats are those of Random Battle's spread: 31 IVs, 84 EVs and a neutral nature, or in Gens 1 and 2 the
highest. Its item counts once it is
revealed, and so does its ability, unless its species has only one.
"""

from collections.abc import Iterator
from typing import Annotated

from vecbattle.dex.ids import Ability, Stat, Type
from vecbattle.dex.layout import TYPE_BITS
from vecbattle.dex.variants import MECHANICS
from vecbattle.engine.moves.damage import ROLLS
from vecbattle.engine.pokemon.types import TYPE_MASK, type_bits
from vecbattle.engine.state.battle import NOBODY, Battle, Mon, mon_at, side_at
from vecbattle.jit import F64, I64, Array, Pointer, Struct, compiled, inlined, lowest_bit, scratch
from vecbattle.observations.trait_layout import ALL_TYPES, Tag
from vecbattle.observations.traits import TRAITS, trait_of
from vecbattle.teams.builds import TEAM_SIZE
from vecbattle.tracking.own_team import (
    StatValues,
    active_ability,
    index_of,
    own_ability,
    own_forme,
    own_stats,
    own_status,
    playing,
)
from vecbattle.tracking.places import is_singles, place_of
from vecbattle.tracking.state import (
    UNKNOWN_ABILITY,
    PokemonFacts,
    Room,
    SideCondition,
    SlotFacts,
    Status,
    Terrain,
    View,
    Volatile,
    Weather,
    hail_as_snow,
)

_MEAN_ROLL = (100 - (ROLLS - 1) / 2) / 100


class EstimatedMon(Struct):
    stats: Annotated[Array[F64], 6]  # with stages and modifiers
    vulnerability: Annotated[Array[F64], 6]  # for the two defences: the share of its HP that a point of attack takes
    level_factor: F64  # the level's part of the damage formula
    bonuses: Annotated[Array[F64], 2]  # for its other moves, which is 1, and for those that are strengthened
    hp: F64  # as a fraction
    steps: I64  # its types' TypeTraits.steps, added up
    blocked: I64
    halved: I64
    stab: I64
    double_stab: I64
    strengthened: I64
    pierces: I64
    irregular: I64  # tags of the moves that its ability rewrites
    safe_from: I64
    species: I64
    level: I64
    types: I64  # before Terastallization
    tera_type: I64
    ability: I64
    item: I64
    status: I64
    place: I64  # -1 on the bench
    side: I64
    own: Pointer[Mon]  # `NOBODY` for a foe that is only seen


@inlined
def each_bit(bits: int) -> Iterator[int]:
    """The places of those that are set, lowest first."""
    while bits:
        yield lowest_bit(bits)
        bits &= bits - 1


@inlined
def defending_types(mon: EstimatedMon) -> int:
    return mon.tera_type if mon.tera_type and mon.tera_type != Type.STELLAR else mon.types


@inlined
def take_types(out: EstimatedMon) -> None:
    """Works out what follows from `types` and `tera_type`."""
    types, ability = defending_types(out), trait_of(out.ability)
    first, second = TRAITS.types[types & TYPE_MASK], TRAITS.types[types >> TYPE_BITS & TYPE_MASK]
    third = TRAITS.types[types >> 2 * TYPE_BITS & TYPE_MASK]
    out.steps = first.steps + second.steps + third.steps
    out.blocked = first.blocked | second.blocked | third.blocked | ability.blocked | trait_of(out.item).blocked
    out.safe_from = first.safe_from | second.safe_from | ability.safe_from
    natural, tera = type_bits(out.types) & ALL_TYPES, 1 << out.tera_type & ALL_TYPES
    out.stab = ALL_TYPES if out.ability in (Ability.PROTEAN, Ability.LIBERO) and not tera else natural | tera
    adapts = out.ability == Ability.ADAPTABILITY
    out.double_stab = (tera or natural) if adapts else natural if tera == Tag.STELLAR else natural & tera


@inlined
def is_grounded(mon: EstimatedMon) -> bool:
    return not mon.blocked & Tag.GROUND or mon.ability == Ability.EARTH_EATER


@inlined
def _typical_points() -> int:
    return 30 + 255 // 4 if MECHANICS.ivs_are_dvs else 31 + 84 // 4


@inlined
def _typical_stats(out: EstimatedMon, species: int, level: int) -> None:
    for stat in range(Stat.ATK, Stat.SPE + 1):
        out.stats[stat] = (2 * TRAITS.species[species].base_stats[stat] + _typical_points()) * level * 0.01 + 4.5


@inlined
def _apply_status(out: EstimatedMon) -> None:
    stats, gutsy = out.stats, out.ability == Ability.GUTS
    stats[Stat.ATK] *= 1.5 if gutsy else 0.5 if out.status == Status.BURN else 1.0
    slowed = MECHANICS.paralysis_speed_percent / 100 if out.status == Status.PARALYSIS else 1.0
    stats[Stat.SPE] *= 1.5 if out.ability == Ability.QUICK_FEET else slowed


@compiled
def _apply_field(out: EstimatedMon, view: View) -> None:
    stats, conditions, types = (out.stats, view.teams[out.side].conditions, type_bits(defending_types(out)))
    screen = 2.0 if is_singles(view) else 1.5
    if conditions[SideCondition.REFLECT] or conditions[SideCondition.AURORA_VEIL]:
        out.vulnerability[Stat.DEF] /= screen
    if conditions[SideCondition.LIGHT_SCREEN] or conditions[SideCondition.AURORA_VEIL]:
        out.vulnerability[Stat.SPD] /= screen
    if conditions[SideCondition.TAILWIND]:
        stats[Stat.SPE] *= 2.0
    if view.weather and trait_of(out.ability).speed_weather == hail_as_snow(view.weather):
        stats[Stat.SPE] *= 2.0
    if view.terrain == Terrain.ELECTRIC_TERRAIN and out.ability == Ability.SURGE_SURFER:
        stats[Stat.SPE] *= 2.0
    if MECHANICS.sand_shields_rock and view.weather == Weather.SANDSTORM and types & Tag.ROCK:
        out.vulnerability[Stat.SPD] /= 1.5
    if view.weather == Weather.SNOW and types & Tag.ICE:
        out.vulnerability[Stat.DEF] /= 1.5
    if view.rooms[Room.GRAVITY]:
        out.blocked &= ~Tag.GROUND
    if view.terrain == Terrain.PSYCHIC_TERRAIN and is_grounded(out):
        out.blocked |= Tag.PRIORITY
    if view.terrain == Terrain.MISTY_TERRAIN and is_grounded(out):
        out.safe_from = -1
    if view.terrain == Terrain.ELECTRIC_TERRAIN and is_grounded(out):
        out.safe_from |= 1 << Status.SLEEP


@inlined
def _apply_slot(out: EstimatedMon, spot: SlotFacts) -> None:
    stats, volatiles = out.stats, spot.volatiles
    for stat in range(Stat.ATK, Stat.SPE + 1):
        stats[stat] *= TRAITS.stages[spot.boosts[stat] + 6]
    if spot.boosted_stat:
        stats[spot.boosted_stat] *= 1.5 if spot.boosted_stat == Stat.SPE else 1.3
    if volatiles[Volatile.SLOW_START]:
        stats[Stat.ATK] *= 0.5
        stats[Stat.SPE] *= 0.5
    if spot.lost_item and out.ability == Ability.UNBURDEN:
        stats[Stat.SPE] *= 2.0
    if MECHANICS.screens_are_volatiles:
        stats[Stat.DEF] *= 2.0 if volatiles[Volatile.REFLECT] else 1.0
        stats[Stat.SPD] *= 2.0 if volatiles[Volatile.LIGHT_SCREEN] else 1.0
    out.level_factor *= 1.0 + 0.1 * spot.fallen
    if volatiles[Volatile.MAGNET_RISE]:
        out.blocked |= Tag.GROUND
    if volatiles[Volatile.SMACK_DOWN] | volatiles[Volatile.INGRAIN]:
        out.blocked &= ~Tag.GROUND


@inlined
def _apply_modifiers(out: EstimatedMon, view: View) -> None:
    ability, item, stats = trait_of(out.ability), trait_of(out.item), out.stats
    conditions = view.teams[out.side].conditions
    for stat in range(Stat.ATK, Stat.SPE + 1):
        stats[stat] *= ability.stats[stat] * item.stats[stat]
    out.level_factor = (out.level * 0.4 + 2.0) * (_MEAN_ROLL / 50)
    strengthener = ability if ability.strengthened else item
    out.strengthened, out.bonuses[0], out.bonuses[1] = strengthener.strengthened, 1.0, strengthener.bonus
    out.halved, out.pierces = ability.halved, ability.pierces
    out.irregular = Tag.IRREGULAR | (Tag.NORMAL if ability.converts_to else 0)
    take_types(out)
    if out.status:
        _apply_status(out)
    if out.place >= 0:
        _apply_slot(out, view.spots[out.place])
    scaled = out.ability in (Ability.MULTISCALE, Ability.SHADOW_SHIELD) and out.hp == 1.0
    share = (0.5 if scaled else 1.0) / (stats[Stat.HP] * stats[Stat.DEF] * stats[Stat.SPD])
    out.vulnerability[Stat.DEF], out.vulnerability[Stat.SPD] = share * stats[Stat.SPD], share * stats[Stat.DEF]
    screens = conditions[SideCondition.REFLECT] | conditions[SideCondition.LIGHT_SCREEN]
    screens |= conditions[SideCondition.AURORA_VEIL] | conditions[SideCondition.TAILWIND]
    if screens | view.weather | view.terrain | view.rooms[Room.GRAVITY]:
        _apply_field(out, view)


@inlined
def _types_at(spot: SlotFacts, species: int) -> int:
    return (spot.types or TRAITS.species[species].types) | spot.added_type << 2 * TYPE_BITS


@inlined
def _estimate_own(out: EstimatedMon, view: View, battle: Battle, mon: Mon, place: int) -> None:
    out.species, out.level, out.side, out.place = mon.shown_species, mon.level, mon.side, place
    out.ability, out.item, out.status, out.own = own_ability(mon), mon.item, own_status(mon), mon
    out.types, out.tera_type = TRAITS.species[mon.shown_species].types, mon.terastallized
    out.hp, out.stats[Stat.HP] = mon.hp / mon.max_hp, mon.max_hp
    stats = own_stats(battle, mon, scratch(StatValues))
    for stat in range(Stat.ATK, Stat.SPE + 1):
        out.stats[stat] = max(1, stats[stat])
    if place >= 0:
        spot = view.spots[place]
        out.species, out.ability = own_forme(mon, spot), active_ability(mon, spot)
        out.types = _types_at(spot, out.species)
        if spot.transformed:
            _typical_stats(out, spot.species, view.teams[spot.model_side].members[spot.model - 1].level)
    _apply_modifiers(out, view)


@compiled
def estimate_team(team: Array[EstimatedMon], view: View, battle: Battle, player: int) -> int:
    """Returns a bit for each member that plays and has not fainted. The others get no HP, and nothing else."""
    side, alive = side_at(battle, player), 0
    for index in range(TEAM_SIZE):
        team[index].hp = 0.0
        alive |= int(mon_at(battle, player * TEAM_SIZE + index + 1).hp != 0) << index
    benched = alive = alive & playing(side)
    for slot in range(view.slots):
        place = place_of(view, player, slot)
        if side.active[slot] and view.spots[place].member:
            mon = mon_at(battle, side.active[slot])
            if benched >> index_of(mon) & 1:
                _estimate_own(team[index_of(mon)], view, battle, mon, place)
                benched ^= 1 << index_of(mon)
    for index in each_bit(benched):
        _estimate_own(team[index], view, battle, mon_at(battle, player * TEAM_SIZE + index + 1), -1)
    return alive


@compiled
def estimate_seen(out: EstimatedMon, view: View, seen: PokemonFacts, side: int, slot: int) -> None:
    """`slot` is -1 for one on the bench."""
    out.side, out.place = side, place_of(view, side, slot) if slot >= 0 else -1
    species, ability, types = seen.species, seen.ability, TRAITS.species[seen.species].types
    if slot >= 0:
        spot = view.spots[out.place]
        species, ability, types = spot.species, spot.ability, _types_at(spot, spot.species)
    out.species, out.level, out.types, out.own = species, seen.level, types, NOBODY
    out.ability = TRAITS.species[species].ability if ability == UNKNOWN_ABILITY else ability
    out.item, out.status, out.hp = seen.item, seen.status, seen.percent * 0.01
    out.tera_type = seen.tera_type if seen.terastallized else 0
    _typical_stats(out, species, seen.level)
    points = 2 * TRAITS.species[seen.species].base_stats[Stat.HP] + _typical_points() + 100
    out.stats[Stat.HP] = points * seen.level * 0.01 + 9.5
    if MECHANICS.dynamax and slot >= 0 and view.spots[out.place].volatiles[Volatile.DYNAMAX]:
        out.stats[Stat.HP] *= 2.0
    _apply_modifiers(out, view)


@inlined
def estimate_known(out: EstimatedMon, view: View, mon: Mon) -> EstimatedMon:
    """For a search, whose battles hide nothing. Only the field comes from the view."""
    out.species, out.level, out.side, out.place = mon.species, mon.level, mon.side, -1
    out.ability, out.item, out.status, out.own = mon.ability, mon.item, own_status(mon), mon
    out.types, out.tera_type, out.hp, out.stats[Stat.HP] = mon.types, mon.terastallized, mon.hp / mon.max_hp, mon.max_hp
    for stat in range(Stat.ATK, Stat.SPE + 1):
        out.stats[stat] = mon.stats[stat] * TRAITS.stages[mon.boosts[stat] + 6]
    _apply_modifiers(out, view)
    return out
