"""Teams that mix everything Gen 9 has, legal together or not."""

from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vecbattle.dex import ids
from vecbattle.dex.files import table
from vecbattle.teams.builds import MOVE_SLOTS, TEAM_SIZE
from vecbattle.teams.convert import BUILD_DTYPE
from vecbattle.teams.sets import PokemonSet, Team

Numbers = NDArray[np.int64]


class _Gen9Numbers(NamedTuple):
    species: Numbers
    moves: Numbers
    abilities: Numbers
    items: Numbers
    # These have a row for each of `species`.
    own_abilities: Numbers
    required_items: Numbers


def _standard(kind: str) -> dict[str, dict[str, Any]]:
    entries = table(f"gen9/{kind}").items()
    return {key: entry for key, entry in entries if not entry.get("nonstandard") and not entry.get("battleOnly")}


def _numbers(kind: str, numbers: Mapping[str, int]) -> Numbers:
    return np.array([numbers[key] for key in _standard(kind) if key != "struggle"])


@cache
def _gen9_numbers() -> _Gen9Numbers:
    species = _standard("species").values()
    own = [[ids.ABILITY_IDS[ids.to_id(name)] for name in entry["abilities"].values()] for entry in species]
    return _Gen9Numbers(
        _numbers("species", ids.SPECIES_IDS),
        _numbers("moves", ids.MOVE_IDS),
        _numbers("abilities", ids.ABILITY_IDS),
        _numbers("items", ids.ITEM_IDS),
        np.array([np.resize(abilities, 4) for abilities in own]),
        np.array([ids.ITEM_IDS.get(ids.to_id(entry.get("requiredItems", [""])[0]), 0) for entry in species]),
    )


def _movesets(rng: np.random.Generator, count: int) -> Numbers:
    moves = rng.choice(_gen9_numbers().moves, (count, MOVE_SLOTS))
    ordered = np.sort(moves)
    if len(repeating := np.flatnonzero((ordered[:, 1:] == ordered[:, :-1]).any(1))):
        moves[repeating] = _movesets(rng, len(repeating))
    return moves


def wild_builds(rng: np.random.Generator, teams: int) -> NDArray[np.void]:
    """[teams, 6] builds. Half have one of their species' abilities, and one in eight has any level from 1."""
    gen9, count = _gen9_numbers(), teams * TEAM_SIZE
    builds, rows = np.zeros(count, BUILD_DTYPE), rng.integers(len(gen9.species), size=count)
    own, required = gen9.own_abilities[rows, rng.integers(4, size=count)], gen9.required_items[rows]
    builds["species"] = gen9.species[rows]
    builds["ability"] = np.where(rng.random(count) < 1 / 2, own, rng.choice(gen9.abilities, count))
    builds["item"] = np.where(required, required, rng.choice(gen9.items, count))
    builds["level"] = rng.integers(np.where(rng.random(count) < 1 / 8, 1, 70), 101)
    builds["moves"] = _movesets(rng, count)
    builds["evs"], builds["ivs"] = rng.integers(253, size=(count, 6)), rng.integers(32, size=(count, 6))
    builds["nature"] = rng.integers(1, len(ids.NATURE_NAMES), count)
    builds["tera_type"] = rng.integers(1, ids.TYPE_IDS["???"], count)
    builds["happiness"], builds["dynamax_level"] = 255, 10
    return builds.reshape(teams, TEAM_SIZE)


def team_of(builds: NDArray[np.void]) -> Team:
    """One row of `wild_builds` as sets."""
    return tuple(
        PokemonSet(
            ids.NAMES[build["species"]],
            item=ids.NAMES[build["item"]],
            ability=ids.NAMES[build["ability"]],
            moves=tuple(ids.NAMES[move] for move in build["moves"]),
            nature=ids.NATURE_NAMES[build["nature"]],
            evs=tuple(build["evs"].tolist()),
            ivs=tuple(build["ivs"].tolist()),
            level=int(build["level"]),
            tera_type=ids.TYPE_NAMES[build["tera_type"]],
        )
        for build in builds
    )
