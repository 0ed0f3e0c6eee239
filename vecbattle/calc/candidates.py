"""Which of a pool's sets fit what a player has seen of one Pokémon."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vecbattle.dex.tables import DEX
from vecbattle.jit import as_numpy
from vecbattle.teams.builds import TEAM_SIZE
from vecbattle.teams.pools import TeamPool
from vecbattle.teams.sets import PokemonSet
from vecbattle.tracking.state import UNKNOWN_ABILITY, UNKNOWN_ITEM, UNKNOWN_MOVE, PokemonFacts


class Candidates(NamedTuple):
    """Sets that differ only in gender, shininess or the order of their moves count as one."""

    rows: NDArray[np.intp]  # of `pool.builds`
    counts: NDArray[np.int64]  # how often the pool's teams have each


class _PoolCounts(NamedTuple):
    families: NDArray[np.int16]
    counts: NDArray[np.intp]
    places: NDArray[np.intp]  # of each build, somewhere in the flattened teams


@lru_cache(maxsize=8)
def _pool_counts(pool: TeamPool) -> _PoolCounts:
    places = np.zeros(len(pool.builds), np.intp)
    places[pool.teams.reshape(-1)] = np.arange(pool.teams.size)
    counts = np.bincount(pool.teams.reshape(-1), minlength=len(pool.builds))
    return _PoolCounts(as_numpy(DEX.species)["family"][pool.builds["species"]], counts, places)


@lru_cache(maxsize=4096)
def family_sets(pool: TeamPool, family: int) -> Candidates:
    counted = _pool_counts(pool)
    rows = np.flatnonzero((counted.families == family) & (pool.builds["species"] != 0))
    builds = pool.builds[rows]
    builds["moves"].sort()
    builds["gender"], builds["shiny"] = 0, False
    _, firsts, groups = np.unique(builds.view(f"V{builds.itemsize}"), return_index=True, return_inverse=True)
    counts = np.bincount(groups, counted.counts[rows], len(firsts)).astype(np.int64)
    order = np.argsort(-counts, kind="stable")
    return Candidates(rows[firsts[order]], counts[order])


def _matches(builds: NDArray[np.void], seen: PokemonFacts) -> Iterator[NDArray[np.bool_]]:
    looks = as_numpy(DEX.species)["shown_as"][builds["species"]]
    yield (
        (looks == seen.species) | (looks == DEX.species[seen.species].battle_only) | (builds["species"] == seen.species)
    )
    yield builds["level"] == seen.level
    if seen.terastallized:
        yield builds["tera_type"] == seen.tera_type
    if seen.first_item != UNKNOWN_ITEM:
        yield builds["item"] == seen.first_item
    if seen.ability != UNKNOWN_ABILITY:
        yield builds["ability"] == seen.ability
    for move in seen.moves:
        if move not in (0, UNKNOWN_MOVE):
            yield (builds["moves"] == move).any(axis=1)


def fitting_sets(pool: TeamPool, seen: PokemonFacts) -> Candidates:
    """The commonest first. There are none only if the pool lacks the species.

    A clue that would rule out every set is passed over: a pool is a sample, and Illusion and changes of forme mislead.
    """
    rows, counts = family_sets(pool, seen.family)
    fitting = np.ones(len(rows), np.bool_)
    for match in _matches(pool.builds[rows], seen):
        if (fitting & match).any():
            fitting &= match
    return Candidates(rows[fitting], counts[fitting])


def set_at(pool: TeamPool, row: int) -> PokemonSet:
    team, place = divmod(int(_pool_counts(pool).places[row]), TEAM_SIZE)
    return pool.team(team)[place]
