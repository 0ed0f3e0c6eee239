"""Teams that mix everything a generation has, legal together or not."""

from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vecbattle.dex import ids
from vecbattle.dex.files import table
from vecbattle.dex.generations import is_champions, uses_dvs
from vecbattle.teams.builds import MOVE_SLOTS, TEAM_SIZE
from vecbattle.teams.convert import BUILD_DTYPE
from vecbattle.teams.sets import PokemonSet, Team

Numbers = NDArray[np.int64]


class _Choices(NamedTuple):
    species: Numbers
    moves: Numbers
    abilities: Numbers
    items: Numbers
    # These have a row for each of `species`.
    own_abilities: Numbers
    required_items: Numbers
    # A row for each Mega Stone, orb and Z-Crystal: the item, and the species and move that it needs, or 0.
    key_items: Numbers


def _standard(mod: str, kind: str, with_past: bool) -> dict[str, dict[str, Any]]:
    allowed, unusable = (None, "Past") if with_past else (None,), {"battleOnly", "isZ", "isMax"}
    entries = table(f"{mod}/{kind}").items()
    return {key: each for key, each in entries if each.get("nonstandard") in allowed and not unusable & each.keys()}


def _key_item(key: str, item: dict[str, Any]) -> tuple[int, int, int]:
    holder = next(iter(item.get("megaStone", item.get("itemUser", ("",)))))
    return (
        ids.ITEM_IDS[key],
        ids.SPECIES_IDS.get(ids.to_id(holder), 0),
        ids.MOVE_IDS.get(ids.to_id(item.get("zMoveFrom", "")), 0),
    )


@cache
def _choices(mod: str, with_past: bool) -> _Choices:
    def numbered(kind: str, numbers: Mapping[str, int]) -> Numbers:
        return np.array([numbers[key] for key in _standard(mod, kind, with_past) if key != "struggle"])

    species, items = _standard(mod, "species", with_past).values(), _standard(mod, "items", with_past).items()
    own = [[ids.ABILITY_IDS[ids.to_id(name)] for name in entry["abilities"].values() if name] for entry in species]
    return _Choices(
        numbered("species", ids.SPECIES_IDS),
        numbered("moves", ids.MOVE_IDS),
        numbered("abilities", ids.ABILITY_IDS),
        numbered("items", ids.ITEM_IDS),
        np.array([np.resize(abilities, 4) for abilities in own]),
        np.array([ids.ITEM_IDS.get(ids.to_id(entry.get("requiredItems", [""])[0]), 0) for entry in species]),
        np.array([_key_item(key, item) for key, item in items if {"megaStone", "zMove", "isPrimalOrb"} & item.keys()]),
    )


def _movesets(rng: np.random.Generator, choices: Numbers, count: int) -> Numbers:
    moves = rng.choice(choices, (count, MOVE_SLOTS))
    ordered = np.sort(moves)
    if len(repeating := np.flatnonzero((ordered[:, 1:] == ordered[:, :-1]).any(1))):
        moves[repeating] = _movesets(rng, choices, len(repeating))
    return moves


def _give_key_items(rng: np.random.Generator, builds: NDArray[np.void], key_items: Numbers) -> None:
    """To one in four, since chance alone would seldom give one to a Pokémon that can use it."""
    rows = np.flatnonzero(rng.random(len(builds)) < 1 / 4)
    items, species, moves = rng.choice(key_items, len(rows)).T
    builds["item"][rows], builds["species"][rows] = items, np.where(species, species, builds["species"][rows])
    lacking = (moves != 0) & (builds["moves"][rows] != moves[:, None]).all(1)
    builds["moves"][rows[lacking], 0] = moves[lacking]


def wild_builds(rng: np.random.Generator, teams: int, mod: str = "gen9", with_past: bool = False) -> NDArray[np.void]:
    """[teams, 6] builds. Half have one of their species' abilities, and one in eight has any level from 1.

    `with_past` adds what the generation's games dropped, as National Dex does.
    """
    choices, count = _choices(mod, with_past), teams * TEAM_SIZE
    builds, rows = np.zeros(count, BUILD_DTYPE), rng.integers(len(choices.species), size=count)
    own, required = choices.own_abilities[rows, rng.integers(4, size=count)], choices.required_items[rows]
    builds["species"] = choices.species[rows]
    builds["ability"] = np.where(rng.random(count) < 1 / 2, own, rng.choice(choices.abilities, count))
    builds["item"] = np.where(required, required, rng.choice(choices.items, count))
    builds["level"] = rng.integers(np.where(rng.random(count) < 1 / 8, 1, 70), 101)
    builds["moves"] = _movesets(rng, choices.moves, count)
    builds["evs"] = rng.integers(33 if is_champions(mod) else 253, size=(count, 6))
    builds["ivs"], builds["nature"] = rng.integers(32, size=(count, 6)), rng.integers(1, len(ids.NATURE_NAMES), count)
    builds["tera_type"] = rng.integers(1, ids.TYPE_IDS["???"], count)
    builds["happiness"], builds["dynamax_level"] = 255, 10
    if mod != "gen9" or with_past:
        builds["happiness"], builds["dynamax_level"] = rng.integers(256, size=count), rng.integers(11, size=count)
        builds["gigantamax"] = rng.random(count) < 1 / 2
    if len(choices.key_items):
        _give_key_items(rng, builds, choices.key_items)
    if uses_dvs(mod):
        builds["ability"], builds["nature"] = ids.Ability.NO_ABILITY, 0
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
            happiness=int(build["happiness"]),
            gigantamax=bool(build["gigantamax"]),
            dynamax_level=int(build["dynamax_level"]),
        )
        for build in builds
    )
