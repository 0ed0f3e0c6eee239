"""Turns sets into the numbers that the engine reads."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from vecbattle.dex import ids
from vecbattle.dex.names import Kind, find_entry, find_id
from vecbattle.dex.shapes import LARGE, LARGE_SIZE
from vecbattle.dex.tables import is_playable
from vecbattle.jit import Array, array, larger
from vecbattle.teams.builds import MOVE_SLOTS, TEAM_SIZE, Build
from vecbattle.teams.sets import HIDDEN_POWER, PokemonSet, TeamError

BUILD_DTYPE = cast("np.dtype[np.void]", np.dtype(Build))
_ONLY_SIMULATED = f"; up to {LARGE_SIZE} play in Custom Game, and only through `simulate-battle` and `verify`"


def _effect_id(kind: Kind, numbers: Mapping[str, int], name: str) -> int:
    if not name:
        return 0
    if name.startswith(HIDDEN_POWER):
        return ids.Move.HIDDEN_POWER
    if not is_playable(find_entry(kind, name)):
        raise TeamError(f"the {kind} {name} is fan-made, and is not supported")
    return numbers[find_id(kind, name) or ""]


# For each field of a Build, its value from the set's field of that name. "moves" takes one move at a time.
NUMBERINGS: dict[str, Callable[[Any], object]] = {
    "species": partial(_effect_id, "species", ids.SPECIES_IDS),
    "ability": partial(_effect_id, "ability", ids.ABILITY_IDS),
    "item": partial(_effect_id, "item", ids.ITEM_IDS),
    "moves": partial(_effect_id, "move", ids.MOVE_IDS),
    "level": int,
    "evs": tuple,
    "ivs": tuple,
    "nature": ids.NATURE_NAMES.index,
    "gender": ids.GENDER_LETTERS.index,
    "tera_type": ids.TYPE_NAMES.index,
    "shiny": bool,
    "gigantamax": bool,
    "dynamax_level": int,
    "happiness": int,
    "hidden_power_type": ids.TYPE_NAMES.index,
}


def named_power_type(move: str) -> int:
    """The type in a name such as "Hidden Power Ice", or 0. The first such move counts if the set states no type."""
    return ids.TYPE_IDS.get(move.removeprefix(f"{HIDDEN_POWER} "), 0) if move.startswith(HIDDEN_POWER) else 0


def write_build(build: Build, pokemon: PokemonSet) -> None:
    for field, number in NUMBERINGS.items():
        value = getattr(pokemon, field)
        setattr(build, field, tuple(map(number, value)) if field == "moves" else number(value))
    build.hidden_power_type = build.hidden_power_type or next(filter(None, map(named_power_type, pokemon.moves)), 0)


def move_slots(pokemon: PokemonSet) -> tuple[str, ...]:
    return pokemon.moves + ("",) * (MOVE_SLOTS - len(pokemon.moves))


@lru_cache(maxsize=2048)  # small enough to fill early, so that a server's memory stays flat
def _build_bytes(pokemon: PokemonSet, max_level: int, most_moves: int, sizes: str) -> bytes:
    if not 1 <= len(pokemon.moves) <= most_moves:
        hint = _ONLY_SIMULATED * (most_moves < len(pokemon.moves) <= LARGE_SIZE and not sizes)
        raise TeamError(f"a set needs 1 to {most_moves} moves, and this one has {len(pokemon.moves)}{hint}")
    if pokemon.level > max_level:
        raise TeamError(f"level {pokemon.level} is over this format's limit of {max_level}")
    build = larger(Build, sizes)()
    write_build(build, pokemon)
    return bytes(build)


def is_large(team: Sequence[PokemonSet]) -> bool:
    """Whether it takes a large variant to play the team."""
    return len(team) > TEAM_SIZE or any(len(pokemon.moves) > MOVE_SLOTS for pokemon in team)


def team_bytes(
    team: Sequence[PokemonSet],
    max_level: int,
    most_pokemon: int = TEAM_SIZE,
    most_moves: int = MOVE_SLOTS,
    sizes: str = "",
) -> list[bytes]:
    """The bytes of each Pokémon's Build, or a TeamError if a battle cannot have the team."""
    if not 1 <= len(team) <= most_pokemon:
        hint = _ONLY_SIMULATED * (most_pokemon < len(team) <= LARGE_SIZE and not sizes)
        raise TeamError(f"a team needs 1 to {most_pokemon} Pokémon, and this one has {len(team)}{hint}")
    builds = []
    for place, pokemon in enumerate(team, 1):
        try:
            builds.append(_build_bytes(pokemon, max_level, most_moves, sizes))
        except TeamError as error:
            raise TeamError(f"Pokémon {place} ({pokemon.species}): {error}") from None
    return builds


def to_builds(team: Sequence[PokemonSet], *, max_level: int) -> NDArray[np.void]:
    """The team as six Builds, with empty ones at the end. Refuses by name whatever a battle cannot have."""
    data = bytearray().join(team_bytes(team, max_level)).ljust(TEAM_SIZE * BUILD_DTYPE.itemsize, b"\0")
    return np.frombuffer(data, BUILD_DTYPE)


def to_large_builds(team: Sequence[PokemonSet], max_level: int, most_pokemon: int, most_moves: int) -> Array[Build]:
    """The team as a large variant reads it."""
    struct = larger(Build, LARGE)
    checked = team_bytes(team, max_level, most_pokemon, most_moves, LARGE)
    builds = array(struct, len(team))
    for place, data in enumerate(checked):
        builds[place] = struct.from_buffer_copy(data)
    return builds
