"""Gives each Pokémon of a side its set: a predicted one, or one from a pool that fits what has been seen."""

from enum import IntEnum
from functools import lru_cache
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vecbattle.dex.formats import find_format
from vecbattle.dex.ids import EFFECT_LIMIT, Ability, Item, Move, Species
from vecbattle.dex.tables import DEX
from vecbattle.dex.variants import MECHANICS
from vecbattle.engine.pokemon.formes import changes_on_tera
from vecbattle.engine.pokemon.types import TYPE_MASK
from vecbattle.engine.state.battle import MAX_SLOTS, Battle
from vecbattle.engine.state.queries import family_of
from vecbattle.engine.state.rng import draw
from vecbattle.jit import (
    I32,
    I64,
    U8,
    Array,
    Pointer,
    Struct,
    as_numpy,
    clear,
    compiled,
    copy,
    inlined,
    kernel,
    popcount,
    using,
)
from vecbattle.search.roots.knowledge import Knowledge, origin_of, reveal_impostor
from vecbattle.teams.builds import MOVE_SLOTS, TEAM_SIZE, Build
from vecbattle.teams.pools import TeamPool, bundled_pool
from vecbattle.tracking.effect_ids import MEANINGS
from vecbattle.tracking.state import (
    UNKNOWN_ABILITY,
    UNKNOWN_ITEM,
    UNKNOWN_MOVE,
    UNKNOWN_SPECIES,
    UNKNOWN_TYPE,
    ItemClue,
    PokemonFacts,
    SideFacts,
)

_TRIES = 24  # random sets to try before reading all of a species'
_ANNOUNCED = (
    *(Ability.INTIMIDATE, Ability.PRESSURE, Ability.MOLD_BREAKER, Ability.UNNERVE, Ability.CLOUD_NINE),
    *(Ability.DOWNLOAD, Ability.TRACE, Ability.NEUTRALIZING_GAS, Ability.SUPERSWEET_SYRUP, Ability.IMPOSTER),
)


class SetField(IntEnum):
    """Places in a set of bits. The four moves come last."""

    SPECIES, LEVEL, GENDER, ABILITY, ITEM, TERA_TYPE, MOVE = range(7)


class SampledSets(Struct):
    builds: Annotated[Array[Build], TEAM_SIZE]
    roles: Annotated[Array[U8], TEAM_SIZE]  # for each member of the view, its place in `builds` counted from 1
    count: U8
    impostor: U8  # likewise, for one with Illusion


class SampledTeams(Struct):
    sides: Annotated[Array[SampledSets], 2]


class SetIndex(Struct):
    """Sets in order of species, each as often as teams have it."""

    builds: Pointer[Array[Build]]
    common: I64  # those before this are the format's own
    starts: Annotated[Array[I32], EFFECT_LIMIT]
    counts: Annotated[Array[I32], EFFECT_LIMIT]


class SetLibrary(NamedTuple):
    set_index: SetIndex
    builds: NDArray[Any]  # what the index points into


def _listed(pool: TeamPool) -> NDArray[Any]:
    builds: NDArray[Any] = pool.builds[pool.teams[pool.teams != 0]]
    return builds


@lru_cache(maxsize=8)
def library_of(pool: TeamPool, mod: str) -> SetLibrary:
    """A species that the pool lacks gets its Random Battle sets."""
    random_battle = find_format(f"{mod}randombattle" if mod.startswith("gen") else "gen9championsrandombattle")
    with using(random_battle.variant):
        families, own, spare = as_numpy(DEX.species)["family"], _listed(pool), _listed(bundled_pool(random_battle.id))
    spare = spare[~np.isin(families[spare["species"]], families[own["species"]])]
    parts = [part[np.argsort(families[part["species"]], kind="stable")] for part in (own, spare)]
    builds = np.concatenate(parts, dtype=own.dtype)
    set_index = SetIndex(builds, len(own))
    present, starts, counts = np.unique(families[builds["species"]], return_index=True, return_counts=True)
    as_numpy(set_index.starts)[present], as_numpy(set_index.counts)[present] = starts, counts
    return SetLibrary(set_index, builds)


@inlined
def team_size(team: SideFacts) -> int:
    """With those left out at team preview."""
    return max(team.count, team.size)


@compiled
def has_move(build: Build, move: int) -> bool:
    crowned = move in (Move.BEHEMOTH_BLADE, Move.BEHEMOTH_BASH)
    for own in build.moves:
        if own in (move, Move.SKETCH) or (crowned and own == Move.IRON_HEAD):
            return True
    return False


@inlined
def _fits_species(seen: PokemonFacts, build: Build) -> bool:
    looks = DEX.species[origin_of(build.species)].shown_as
    if looks == DEX.species[origin_of(seen.species)].shown_as:
        return True
    thawed = looks == Species.SHAYMIN_SKY and seen.species == Species.SHAYMIN and seen.appeared
    return thawed or (not seen.appeared and MEANINGS.previewed_as[looks] == seen.species)


@inlined
def _is_formes_ability(seen: PokemonFacts) -> bool:
    """A change of forme has replaced the one in its set."""
    item = DEX.effects[seen.first_item]
    if not seen.percent and (item.is_mega_stone or seen.ability in (Ability.DELTA_STREAM, Ability.NEUROFORCE)):
        return True  # fainting has taken its Mega or Ultra forme away
    if changes_on_tera(seen.species) and seen.appeared:  # fainting takes the forme away again
        return seen.ability != DEX.species[origin_of(seen.species)].abilities[0]
    return seen.ability == DEX.species[seen.species].abilities[0] and (
        origin_of(seen.species) != seen.species or seen.family == Species.SHAYMIN
    )


@compiled
def contradictions(seen: PokemonFacts, build: Build) -> int:
    """A bit for each `SetField` that rules the set out."""
    gender = build.gender or DEX.species[build.species].gender or seen.gender
    tera_type = build.tera_type or DEX.species[build.species].types & TYPE_MASK
    found = int(not _fits_species(seen, build)) << SetField.SPECIES | int(build.level != seen.level) << SetField.LEVEL
    found |= int(gender != seen.gender) << SetField.GENDER
    found |= (
        int(
            MECHANICS.has_abilities
            and seen.ability not in (UNKNOWN_ABILITY, build.ability)
            and not _is_formes_ability(seen)
        )
        << SetField.ABILITY
    )
    found |= int(MECHANICS.has_items and seen.first_item not in (UNKNOWN_ITEM, build.item)) << SetField.ITEM
    found |= int(MECHANICS.terastal and seen.tera_type not in (UNKNOWN_TYPE, tera_type)) << SetField.TERA_TYPE
    for index in range(MOVE_SLOTS):
        move = seen.moves[index]
        found |= int(move not in (0, UNKNOWN_MOVE) and not has_move(build, move)) << SetField.MOVE + index
    return found


@kernel
def unexplained(seen: PokemonFacts, sets: SampledSets, role: int) -> int:
    """The contradictions that a teammate's Illusion could not have caused."""
    found = contradictions(seen, sets.builds[role - 1])
    if sets.impostor and seen.appeared:
        impostor = sets.builds[sets.impostor - 1]
        swaps_items = has_move(impostor, Move.TRICK) or has_move(impostor, Move.SWITCHEROO)
        found &= (contradictions(seen, impostor) | 1 << SetField.GENDER) & ~(int(swaps_items) << SetField.ITEM)
    return found


@compiled
def _doubts(seen: PokemonFacts, build: Build) -> int:
    """How much of the set would very likely have shown itself by now."""
    count = int(seen.appeared and seen.ability == UNKNOWN_ABILITY and build.ability in _ANNOUNCED)
    if seen.item != UNKNOWN_ITEM or not seen.appeared:
        return count
    item, against = build.item, 0
    if DEX.effects[item].is_choice:
        against = ItemClue.CHANGED_MOVES
    elif item == Item.LIFE_ORB and build.ability not in (Ability.SHEER_FORCE, Ability.MAGIC_GUARD):
        against = ItemClue.DEALT_DAMAGE
    elif item in (Item.LEFTOVERS, Item.HEAVY_DUTY_BOOTS):
        against = ItemClue.ENDED_TURN_HURT if item == Item.LEFTOVERS else ItemClue.HIT_HAZARDS
    elif item in (Item.FLAME_ORB, Item.TOXIC_ORB):
        against = ItemClue.ENDED_TURN_HEALTHY
    return count + int(seen.clues & against != 0 or item == Item.AIR_BALLOON)


@compiled
def _nearest(battle: Battle, set_index: SetIndex, seen: PokemonFacts) -> int:
    """The place of one of the sets that fit best, each as likely as it is common."""
    start, count = set_index.starts[seen.family], set_index.counts[seen.family]
    best, lowest, ties = start, 1 << 30, 0
    for attempt in range(_TRIES + count):
        place = start + (draw(battle, count) if attempt < _TRIES else attempt - _TRIES)
        found = contradictions(seen, set_index.builds[place]) & ~(1 << SetField.GENDER)
        cost = 64 * (found & 1 << SetField.SPECIES) + 4 * popcount(found) + _doubts(seen, set_index.builds[place])
        if attempt < _TRIES:
            if not cost:
                return place
        elif cost <= lowest:
            lowest, ties = cost, ties + 1 if cost == lowest else 1
            best = best if draw(battle, ties) else place
    return best


@compiled
def _amend(build: Build, seen: PokemonFacts) -> None:
    """Makes a set agree with everything seen."""
    found = contradictions(seen, build)
    if found >> SetField.SPECIES & 1:
        build.species = origin_of(seen.species)
        build.ability = DEX.species[build.species].abilities[0]
    if seen.ability != UNKNOWN_ABILITY and not _is_formes_ability(seen):
        build.ability = seen.ability
    build.level = max(1, seen.level)
    build.item = seen.first_item if found >> SetField.ITEM & 1 else build.item
    build.tera_type = seen.tera_type if found >> SetField.TERA_TYPE & 1 else build.tera_type
    if found >> SetField.MOVE or not seen.moves[MOVE_SLOTS - 1]:
        _amend_moves(build, seen)
    build.moves[0] = build.moves[0] or (
        Move.TERA_BLAST if MECHANICS.terastal else Move.REST
    )  # nearly every species learns it


@compiled
def _amend_moves(build: Build, seen: PokemonFacts) -> None:
    spare = 0
    for move in build.moves:
        if move and move not in (seen.moves[0], seen.moves[1], seen.moves[2], seen.moves[3]):
            spare = spare << 16 | move
    for index in range(MOVE_SLOTS):
        build.moves[index] = seen.moves[index]
        if seen.moves[index] == UNKNOWN_MOVE:
            build.moves[index], spare = spare & 0xFFFF, spare >> 16


@compiled
def _sample_seen(battle: Battle, set_index: SetIndex, seen: PokemonFacts, build: Build) -> None:
    if set_index.counts[seen.family]:
        copy(build, set_index.builds[_nearest(battle, set_index, seen)])
    else:
        copy(build, set_index.builds[draw(battle, set_index.common)])
        clear(build.moves)
        build.item, build.tera_type = 0, 0
    _amend(build, seen)


@compiled
def _sample_unseen(battle: Battle, set_index: SetIndex, sets: SampledSets, build: Build) -> None:
    """Of a species that the team does not have yet, if the pool has one to spare."""
    for _ in range(_TRIES):
        copy(build, set_index.builds[draw(battle, set_index.common)])
        repeats = 0
        for other in sets.builds:
            repeats += int(family_of(other.species) == family_of(build.species))
        if repeats == 1:
            return


@compiled
def _assign_roles(sets: SampledSets, team: SideFacts) -> None:
    clear(sets.roles)
    taken = 0
    for member in range(team.count):
        seen, lowest = team.members[member], 1 << 30
        for index in range(sets.count):
            build = sets.builds[index]
            nameless = seen.species == UNKNOWN_SPECIES and index + 1 == sets.impostor
            if not taken >> index + 1 & 1 and (nameless or family_of(build.species) == seen.family):
                found = contradictions(seen, build)
                if (cost := popcount(found) + 8 * (found & 1 << SetField.SPECIES)) < lowest:
                    sets.roles[member], lowest = index + 1, cost
        taken |= 1 << sets.roles[member]


@kernel
def match_sets(knowledge: Knowledge, side: int, sets: SampledSets) -> None:
    """Finds who is who among the given sets, and sees through a foe's Illusion that a move has given away."""
    team = knowledge.public.teams[side]
    for index in range(sets.count):
        sets.impostor = index + 1 if sets.builds[index].ability == Ability.ILLUSION else sets.impostor
    _assign_roles(sets, team)
    for place in range(side * MAX_SLOTS, (side + 1) * MAX_SLOTS if sets.impostor else 0):
        spot, impostor = knowledge.public.spots[place], sets.builds[sets.impostor - 1]
        role = sets.roles[spot.member - 1] if spot.standing and not spot.transformed else 0
        for move in spot.moves:
            if role and move and not has_move(sets.builds[role - 1], move) and has_move(impostor, move):
                reveal_impostor(knowledge, place, impostor)
                _assign_roles(sets, team)
                role = 0


@kernel
def complete_sets(battle: Battle, knowledge: Knowledge, set_index: SetIndex, side: int, sets: SampledSets) -> None:
    """Samples the sets that are missing. They are drawn with the battle's generator."""
    team = knowledge.public.teams[side]
    for member in range(team.count):
        seen = team.members[member]
        if not sets.roles[member] and sets.count < TEAM_SIZE:
            if seen.species == UNKNOWN_SPECIES:
                _sample_unseen(battle, set_index, sets, sets.builds[sets.count])
            else:
                _sample_seen(battle, set_index, seen, sets.builds[sets.count])
            sets.count += 1
            sets.roles[member] = sets.count
        if sets.roles[member] and seen.species != UNKNOWN_SPECIES:
            build = sets.builds[sets.roles[member] - 1]
            build.gender, build.shiny = seen.gender, seen.shiny if seen.appeared else build.shiny
    while sets.count < team_size(team):
        _sample_unseen(battle, set_index, sets, sets.builds[sets.count])
        sets.count += 1
