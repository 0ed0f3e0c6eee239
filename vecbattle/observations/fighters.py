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


class Fighter(Struct):
    stats: Annotated[Array[F64], 6]  # with stages and modifiers, once it is ready
    softness: Annotated[Array[F64], 6]  # for the two defences: the share of its HP that a point of force takes
    force: F64  # the level's part of the damage formula
    bonus: F64
    hp: F64  # as a fraction
    steps: I64  # its types' TypeTraits.steps, added up
    blocked: I64
    halved: I64
    stab: I64
    double_stab: I64
    favoured: I64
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
def defending_types(fighter: Fighter) -> int:
    return fighter.tera_type if fighter.tera_type and fighter.tera_type != Type.STELLAR else fighter.types


@inlined
def take_types(fighter: Fighter) -> None:
    """Works out what follows from `types` and `tera_type`."""
    types, ability = defending_types(fighter), trait_of(fighter.ability)
    first, second = TRAITS.types[types & TYPE_MASK], TRAITS.types[types >> TYPE_BITS & TYPE_MASK]
    third = TRAITS.types[types >> 2 * TYPE_BITS & TYPE_MASK]
    fighter.steps = first.steps + second.steps + third.steps
    fighter.blocked = first.blocked | second.blocked | third.blocked | ability.blocked | trait_of(fighter.item).blocked
    fighter.safe_from = first.safe_from | second.safe_from | ability.safe_from
    natural, tera = type_bits(fighter.types) & ALL_TYPES, 1 << fighter.tera_type & ALL_TYPES
    fighter.stab = ALL_TYPES if fighter.ability in (Ability.PROTEAN, Ability.LIBERO) and not tera else natural | tera
    adapts = fighter.ability == Ability.ADAPTABILITY
    fighter.double_stab = (tera or natural) if adapts else natural if tera == Tag.STELLAR else natural & tera


@inlined
def is_grounded(fighter: Fighter) -> bool:
    return not fighter.blocked & Tag.GROUND or fighter.ability == Ability.EARTH_EATER


@inlined
def _typical_stats(fighter: Fighter, species: int, level: int) -> None:
    for stat in range(Stat.ATK, Stat.SPE + 1):
        fighter.stats[stat] = (2 * TRAITS.species[species].base_stats[stat] + _TYPICAL_POINTS) * level * 0.01 + 4.5


@inlined
def _take_status(fighter: Fighter) -> None:
    stats, gutsy = fighter.stats, fighter.ability == Ability.GUTS
    stats[Stat.ATK] *= 1.5 if gutsy else 0.5 if fighter.status == Status.BURN else 1.0
    stats[Stat.SPE] *= (
        1.5 if fighter.ability == Ability.QUICK_FEET else 0.5 if fighter.status == Status.PARALYSIS else 1.0
    )


@compiled
def _take_field(fighter: Fighter, view: View) -> None:
    stats, conditions, types = fighter.stats, view.teams[fighter.side].conditions, type_bits(defending_types(fighter))
    screen = 2.0 if view.slots == 1 else 1.5
    if conditions[SideCondition.REFLECT] or conditions[SideCondition.AURORA_VEIL]:
        fighter.softness[Stat.DEF] /= screen
    if conditions[SideCondition.LIGHT_SCREEN] or conditions[SideCondition.AURORA_VEIL]:
        fighter.softness[Stat.SPD] /= screen
    if conditions[SideCondition.TAILWIND]:
        stats[Stat.SPE] *= 2.0
    if view.weather and trait_of(fighter.ability).racing_weather == view.weather:
        stats[Stat.SPE] *= 2.0
    if view.terrain == Terrain.ELECTRIC_TERRAIN and fighter.ability == Ability.SURGE_SURFER:
        stats[Stat.SPE] *= 2.0
    if view.weather == Weather.SANDSTORM and types & Tag.ROCK:
        fighter.softness[Stat.SPD] /= 1.5
    if view.weather == Weather.SNOW and types & Tag.ICE:
        fighter.softness[Stat.DEF] /= 1.5
    if view.rooms[Room.GRAVITY]:
        fighter.blocked &= ~Tag.GROUND
    if view.terrain == Terrain.PSYCHIC_TERRAIN and is_grounded(fighter):
        fighter.blocked |= Tag.PRIORITY
    if view.terrain == Terrain.MISTY_TERRAIN and is_grounded(fighter):
        fighter.safe_from = -1
    if view.terrain == Terrain.ELECTRIC_TERRAIN and is_grounded(fighter):
        fighter.safe_from |= 1 << Status.SLEEP


@inlined
def _take_spot(fighter: Fighter, spot: SlotFacts) -> None:
    stats, volatiles = fighter.stats, spot.volatiles
    for stat in range(Stat.ATK, Stat.SPE + 1):
        stats[stat] *= TRAITS.stages[spot.boosts[stat] + 6]
    if spot.boosted_stat:
        stats[spot.boosted_stat] *= 1.5 if spot.boosted_stat == Stat.SPE else 1.3
    if volatiles[Volatile.SLOW_START]:
        stats[Stat.ATK] *= 0.5
        stats[Stat.SPE] *= 0.5
    if spot.lost_item and fighter.ability == Ability.UNBURDEN:
        stats[Stat.SPE] *= 2.0
    fighter.force *= 1.0 + 0.1 * spot.fallen
    if volatiles[Volatile.MAGNET_RISE]:
        fighter.blocked |= Tag.GROUND
    if volatiles[Volatile.SMACK_DOWN] | volatiles[Volatile.INGRAIN]:
        fighter.blocked &= ~Tag.GROUND


@inlined
def _make_ready(fighter: Fighter, view: View) -> None:
    ability, item, stats = trait_of(fighter.ability), trait_of(fighter.item), fighter.stats
    conditions = view.teams[fighter.side].conditions
    for stat in range(Stat.ATK, Stat.SPE + 1):
        stats[stat] *= ability.stats[stat] * item.stats[stat]
    fighter.force = (fighter.level * 0.4 + 2.0) * (_MEAN_ROLL / 50)
    fighter.favoured, fighter.bonus = (
        ability.favoured or item.favoured,
        ability.bonus if ability.favoured else item.bonus,
    )
    fighter.halved, fighter.pierces = ability.halved, ability.pierces
    fighter.irregular = Tag.IRREGULAR | (Tag.NORMAL if ability.converts_to else 0)
    take_types(fighter)
    if fighter.status:
        _take_status(fighter)
    if fighter.place >= 0:
        _take_spot(fighter, view.spots[fighter.place])
    scaled = fighter.ability in (Ability.MULTISCALE, Ability.SHADOW_SHIELD) and fighter.hp == 1.0
    share = (0.5 if scaled else 1.0) / (stats[Stat.HP] * stats[Stat.DEF] * stats[Stat.SPD])
    fighter.softness[Stat.DEF], fighter.softness[Stat.SPD] = share * stats[Stat.SPD], share * stats[Stat.DEF]
    screens = conditions[SideCondition.REFLECT] | conditions[SideCondition.LIGHT_SCREEN]
    screens |= conditions[SideCondition.AURORA_VEIL] | conditions[SideCondition.TAILWIND]
    if screens | view.weather | view.terrain | view.rooms[Room.GRAVITY]:
        _take_field(fighter, view)


@inlined
def _types_at(spot: SlotFacts, species: int) -> int:
    return (spot.types or TRAITS.species[species].types) | spot.added_type << 2 * TYPE_BITS


@compiled
def own_fighter(fighter: Fighter, view: View, battle: Battle, mon: Mon, place: int) -> None:
    fighter.species, fighter.level, fighter.side, fighter.place = mon.shown_species, mon.level, mon.side, place
    fighter.ability, fighter.item, fighter.status = mon.ability, mon.item, own_status(mon)
    fighter.types, fighter.tera_type = TRAITS.species[mon.shown_species].types, mon.terastallized
    fighter.hp, fighter.stats[Stat.HP] = mon.hp / mon.max_hp, mon.max_hp
    stats = own_stats(battle, mon, scratch(Stats))
    for stat in range(Stat.ATK, Stat.SPE + 1):
        fighter.stats[stat] = max(1, stats[stat])
    if place >= 0:
        spot = view.spots[place]
        fighter.species = own_forme(mon, spot)
        fighter.types = _types_at(spot, fighter.species)
        if spot.transformed:
            _typical_stats(fighter, spot.species, view.teams[spot.model_side].members[spot.model - 1].level)
    _make_ready(fighter, view)


@compiled
def seen_fighter(fighter: Fighter, view: View, seen: PokemonFacts, side: int, slot: int) -> None:
    """`slot` is -1 for one on the bench."""
    fighter.side, fighter.place = side, side * MAX_SLOTS + slot if slot >= 0 else -1
    species, ability, types = seen.species, seen.ability, TRAITS.species[seen.species].types
    if slot >= 0:
        spot = view.spots[fighter.place]
        species, ability, types = spot.species, spot.ability, _types_at(spot, spot.species)
    fighter.species, fighter.level, fighter.types = species, seen.level, types
    fighter.ability = TRAITS.species[species].ability if ability == UNKNOWN_ABILITY else ability
    fighter.item, fighter.status, fighter.hp = seen.item, seen.status, seen.percent * 0.01
    fighter.tera_type = seen.tera_type if seen.terastallized else 0
    _typical_stats(fighter, species, seen.level)
    points = 2 * TRAITS.species[seen.species].base_stats[Stat.HP] + _TYPICAL_POINTS + 100
    fighter.stats[Stat.HP] = points * seen.level * 0.01 + 9.5
    _make_ready(fighter, view)
