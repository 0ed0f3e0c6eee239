"""A Pokémon boiled down to the few numbers that a damage estimate needs.

The foe's stats are those of Random Battle's spread: 31 IVs, 84 EVs and a neutral nature. Its item counts once it is
revealed, and so does its ability, unless its species has only one.
"""

from typing import Annotated

from vecbattle.dex.ids import Ability, Stat, Type
from vecbattle.dex.layout import TYPE_BITS
from vecbattle.engine.pokemon.types import TYPE_MASK, type_bits
from vecbattle.engine.state.battle import MAX_SLOTS, Battle, Mon
from vecbattle.jit import F64, I64, Array, Struct, compiled, inlined, scratch
from vecbattle.observations.trait_layout import ALL_TYPES, Tag, trait_of
from vecbattle.observations.traits import TRAITS
from vecbattle.tracking.own_team import Stats, own_forme, own_stats, own_status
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
)

_MEAN_ROLL = 0.925
_TYPICAL_POINTS = 31 + 84 // 4


class EstimatedMon(Struct):
    stats: Annotated[Array[F64], 6]  # with stages and modifiers, once it is ready
    vulnerability: Annotated[Array[F64], 6]  # for the two defences: the share of its HP that a point of force takes
    level_factor: F64  # the level's part of the damage formula
    bonus: F64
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


@inlined
def defending_types(estimated: EstimatedMon) -> int:
    return estimated.tera_type if estimated.tera_type and estimated.tera_type != Type.STELLAR else estimated.types


@inlined
def take_types(estimated: EstimatedMon) -> None:
    """Works out what follows from `types` and `tera_type`."""
    types, ability = defending_types(estimated), trait_of(estimated.ability)
    first, second = TRAITS.types[types & TYPE_MASK], TRAITS.types[types >> TYPE_BITS & TYPE_MASK]
    third = TRAITS.types[types >> 2 * TYPE_BITS & TYPE_MASK]
    estimated.steps = first.steps + second.steps + third.steps
    estimated.blocked = (
        first.blocked | second.blocked | third.blocked | ability.blocked | trait_of(estimated.item).blocked
    )
    estimated.safe_from = first.safe_from | second.safe_from | ability.safe_from
    natural, tera = type_bits(estimated.types) & ALL_TYPES, 1 << estimated.tera_type & ALL_TYPES
    estimated.stab = (
        ALL_TYPES if estimated.ability in (Ability.PROTEAN, Ability.LIBERO) and not tera else natural | tera
    )
    adapts = estimated.ability == Ability.ADAPTABILITY
    estimated.double_stab = (tera or natural) if adapts else natural if tera == Tag.STELLAR else natural & tera


@inlined
def is_grounded(estimated: EstimatedMon) -> bool:
    return not estimated.blocked & Tag.GROUND or estimated.ability == Ability.EARTH_EATER


@inlined
def _typical_stats(estimated: EstimatedMon, species: int, level: int) -> None:
    for stat in range(Stat.ATK, Stat.SPE + 1):
        estimated.stats[stat] = (2 * TRAITS.species[species].base_stats[stat] + _TYPICAL_POINTS) * level * 0.01 + 4.5


@inlined
def _take_status(estimated: EstimatedMon) -> None:
    stats, gutsy = estimated.stats, estimated.ability == Ability.GUTS
    stats[Stat.ATK] *= 1.5 if gutsy else 0.5 if estimated.status == Status.BURN else 1.0
    stats[Stat.SPE] *= (
        1.5 if estimated.ability == Ability.QUICK_FEET else 0.5 if estimated.status == Status.PARALYSIS else 1.0
    )


@compiled
def _take_field(estimated: EstimatedMon, view: View) -> None:
    stats, conditions, types = (
        estimated.stats,
        view.teams[estimated.side].conditions,
        type_bits(defending_types(estimated)),
    )
    screen = 2.0 if view.slots == 1 else 1.5
    if conditions[SideCondition.REFLECT] or conditions[SideCondition.AURORA_VEIL]:
        estimated.vulnerability[Stat.DEF] /= screen
    if conditions[SideCondition.LIGHT_SCREEN] or conditions[SideCondition.AURORA_VEIL]:
        estimated.vulnerability[Stat.SPD] /= screen
    if conditions[SideCondition.TAILWIND]:
        stats[Stat.SPE] *= 2.0
    if view.weather and trait_of(estimated.ability).speed_weather == view.weather:
        stats[Stat.SPE] *= 2.0
    if view.terrain == Terrain.ELECTRIC_TERRAIN and estimated.ability == Ability.SURGE_SURFER:
        stats[Stat.SPE] *= 2.0
    if view.weather == Weather.SANDSTORM and types & Tag.ROCK:
        estimated.vulnerability[Stat.SPD] /= 1.5
    if view.weather == Weather.SNOW and types & Tag.ICE:
        estimated.vulnerability[Stat.DEF] /= 1.5
    if view.rooms[Room.GRAVITY]:
        estimated.blocked &= ~Tag.GROUND
    if view.terrain == Terrain.PSYCHIC_TERRAIN and is_grounded(estimated):
        estimated.blocked |= Tag.PRIORITY
    if view.terrain == Terrain.MISTY_TERRAIN and is_grounded(estimated):
        estimated.safe_from = -1
    if view.terrain == Terrain.ELECTRIC_TERRAIN and is_grounded(estimated):
        estimated.safe_from |= 1 << Status.SLEEP


@inlined
def _take_spot(estimated: EstimatedMon, spot: SlotFacts) -> None:
    stats, volatiles = estimated.stats, spot.volatiles
    for stat in range(Stat.ATK, Stat.SPE + 1):
        stats[stat] *= TRAITS.stages[spot.boosts[stat] + 6]
    if spot.boosted_stat:
        stats[spot.boosted_stat] *= 1.5 if spot.boosted_stat == Stat.SPE else 1.3
    if volatiles[Volatile.SLOW_START]:
        stats[Stat.ATK] *= 0.5
        stats[Stat.SPE] *= 0.5
    if spot.lost_item and estimated.ability == Ability.UNBURDEN:
        stats[Stat.SPE] *= 2.0
    estimated.level_factor *= 1.0 + 0.1 * spot.fallen
    if volatiles[Volatile.MAGNET_RISE]:
        estimated.blocked |= Tag.GROUND
    if volatiles[Volatile.SMACK_DOWN] | volatiles[Volatile.INGRAIN]:
        estimated.blocked &= ~Tag.GROUND


@inlined
def _make_ready(estimated: EstimatedMon, view: View) -> None:
    ability, item, stats = trait_of(estimated.ability), trait_of(estimated.item), estimated.stats
    conditions = view.teams[estimated.side].conditions
    for stat in range(Stat.ATK, Stat.SPE + 1):
        stats[stat] *= ability.stats[stat] * item.stats[stat]
    estimated.level_factor = (estimated.level * 0.4 + 2.0) * (_MEAN_ROLL / 50)
    estimated.strengthened, estimated.bonus = (
        ability.strengthened or item.strengthened,
        ability.bonus if ability.strengthened else item.bonus,
    )
    estimated.halved, estimated.pierces = ability.halved, ability.pierces
    estimated.irregular = Tag.IRREGULAR | (Tag.NORMAL if ability.converts_to else 0)
    take_types(estimated)
    if estimated.status:
        _take_status(estimated)
    if estimated.place >= 0:
        _take_spot(estimated, view.spots[estimated.place])
    scaled = estimated.ability in (Ability.MULTISCALE, Ability.SHADOW_SHIELD) and estimated.hp == 1.0
    share = (0.5 if scaled else 1.0) / (stats[Stat.HP] * stats[Stat.DEF] * stats[Stat.SPD])
    estimated.vulnerability[Stat.DEF], estimated.vulnerability[Stat.SPD] = (
        share * stats[Stat.SPD],
        share * stats[Stat.DEF],
    )
    screens = conditions[SideCondition.REFLECT] | conditions[SideCondition.LIGHT_SCREEN]
    screens |= conditions[SideCondition.AURORA_VEIL] | conditions[SideCondition.TAILWIND]
    if screens | view.weather | view.terrain | view.rooms[Room.GRAVITY]:
        _take_field(estimated, view)


@inlined
def _types_at(spot: SlotFacts, species: int) -> int:
    return (spot.types or TRAITS.species[species].types) | spot.added_type << 2 * TYPE_BITS


@compiled
def estimate_own(estimated: EstimatedMon, view: View, battle: Battle, mon: Mon, place: int) -> None:
    estimated.species, estimated.level, estimated.side, estimated.place = mon.shown_species, mon.level, mon.side, place
    estimated.ability, estimated.item, estimated.status = mon.ability, mon.item, own_status(mon)
    estimated.types, estimated.tera_type = TRAITS.species[mon.shown_species].types, mon.terastallized
    estimated.hp, estimated.stats[Stat.HP] = mon.hp / mon.max_hp, mon.max_hp
    stats = own_stats(battle, mon, scratch(Stats))
    for stat in range(Stat.ATK, Stat.SPE + 1):
        estimated.stats[stat] = max(1, stats[stat])
    if place >= 0:
        spot = view.spots[place]
        estimated.species = own_forme(mon, spot)
        estimated.types = _types_at(spot, estimated.species)
        if spot.transformed:
            _typical_stats(estimated, spot.species, view.teams[spot.model_side].members[spot.model - 1].level)
    _make_ready(estimated, view)


@compiled
def estimate_seen(estimated: EstimatedMon, view: View, seen: PokemonFacts, side: int, slot: int) -> None:
    """`slot` is -1 for one on the bench."""
    estimated.side, estimated.place = side, side * MAX_SLOTS + slot if slot >= 0 else -1
    species, ability, types = seen.species, seen.ability, TRAITS.species[seen.species].types
    if slot >= 0:
        spot = view.spots[estimated.place]
        species, ability, types = spot.species, spot.ability, _types_at(spot, spot.species)
    estimated.species, estimated.level, estimated.types = species, seen.level, types
    estimated.ability = TRAITS.species[species].ability if ability == UNKNOWN_ABILITY else ability
    estimated.item, estimated.status, estimated.hp = seen.item, seen.status, seen.percent * 0.01
    estimated.tera_type = seen.tera_type if seen.terastallized else 0
    _typical_stats(estimated, species, seen.level)
    points = 2 * TRAITS.species[seen.species].base_stats[Stat.HP] + _TYPICAL_POINTS + 100
    estimated.stats[Stat.HP] = points * seen.level * 0.01 + 9.5
    _make_ready(estimated, view)
