"""Collections of teams for battles to draw from."""

import hashlib
import random
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from vecbattle.dex.files import bundled, table
from vecbattle.dex.formats import find_format
from vecbattle.dex.names import plain_spelling, quoted, suggestion
from vecbattle.teams.builds import MOVE_SLOTS, TEAM_SIZE
from vecbattle.teams.convert import BUILD_DTYPE, team_bytes
from vecbattle.teams.packed import as_unpacked, pack_team
from vecbattle.teams.pool_file import PoolFile
from vecbattle.teams.sets import PokemonSet, Team, TeamError, located


def within_levels(pokemon: PokemonSet, lowest: int, highest: int) -> PokemonSet:
    return replace(pokemon, level=max(lowest, min(highest, pokemon.level)))


class TeamLimits(NamedTuple):
    """What a format's rules cut a bundled pool's teams down to."""

    size: int
    moves: int
    lowest_level: int
    highest_level: int

    def applied_to(self, pokemon: PokemonSet) -> PokemonSet:
        return within_levels(replace(pokemon, moves=pokemon.moves[: self.moves]), self.lowest_level, self.highest_level)


@dataclass(frozen=True, eq=False)
class TeamPool:
    """Teams in the engine's form, with each distinct set kept once."""

    builds: NDArray[np.void] = field(repr=False)  # row 0 is the empty Build
    teams: NDArray[np.int32] = field(repr=False)  # [n, 6] rows of `builds`
    _sets: list[PokemonSet] | PoolFile = field(repr=False)
    digest: str  # equal for pools of the same teams in the same order
    name: str | None = None  # what `named_pool` finds a bundled pool by
    _limits: TeamLimits | None = field(default=None, repr=False)

    @classmethod
    def from_teams(cls, teams: Iterable[Team], *, max_level: int = 100) -> Self:
        """A pool of these teams. A set with no ability gets its species' first, as it does when Showdown unpacks it."""
        given = [tuple(map(as_unpacked, team)) for team in teams]
        if not given:
            raise TeamError("a pool needs at least one team")
        rows: dict[PokemonSet, int] = {}
        data = bytearray(BUILD_DTYPE.itemsize)
        places = np.zeros((len(given), TEAM_SIZE), np.int32)
        for index, team in enumerate(given):
            with located(f"team {index + 1}"):
                builds = team_bytes(team, max_level)
            for place, (pokemon, build) in enumerate(zip(team, builds, strict=True)):
                if pokemon not in rows:
                    rows[pokemon] = len(rows) + 1
                    data += build
                places[index, place] = rows[pokemon]
        digest = hashlib.sha256("\n".join(map(pack_team, given)).encode()).hexdigest()
        return cls(np.frombuffer(data, BUILD_DTYPE), places, list(rows), digest)

    @property
    def key(self) -> int:
        """The start of the digest, as a number that a struct can hold."""
        return int(self.digest[:15], 16)

    def __len__(self) -> int:
        return len(self.teams)

    def team(self, index: int) -> Team:
        team = tuple(self._sets[row - 1] for row in self.teams[index].tolist() if row)
        return tuple(map(self._limits.applied_to, team)) if self._limits else team

    def draw(self, seed: str | None = None) -> Team:
        """A team picked at random, or the one that the seed always picks."""
        return self.team(random.Random(seed).randrange(len(self)))


def pool_path(name: str) -> Path:
    return bundled(f"data/pools/{name}.pool")


@lru_cache(maxsize=256)
def _within(pool: TeamPool, limits: TeamLimits) -> TeamPool:
    builds, teams = pool.builds.copy(), pool.teams.copy()
    builds["level"][1:] = builds["level"][1:].clip(limits.lowest_level, limits.highest_level)
    builds["moves"][:, limits.moves :], teams[:, limits.size :] = 0, 0
    if builds.tobytes() == pool.builds.tobytes() and np.array_equal(teams, pool.teams):
        return pool
    suffix = "".join(f":{limit}" for limit in limits)
    digest = hashlib.sha256((pool.digest + suffix).encode()).hexdigest()
    return replace(pool, builds=builds, teams=teams, digest=digest, name=f"{pool.name}{suffix}", _limits=limits)


@lru_cache(maxsize=1024)
def named_pool(name: str) -> TeamPool:
    """A bundled pool by its versioned name, such as `gen9ou-v1`, which always stands for the same teams."""
    if cut := re.fullmatch(r"(.*):(\d\d?):(\d\d?):(\d{1,4}):(\d{1,4})", name):
        return _within(named_pool(cut[1]), TeamLimits(*map(int, cut.groups()[1:])))
    if name not in {path.stem for path in bundled("data/pools").glob("*.pool")}:
        raise TeamError(f"this version of vecbattle has no team pool named {quoted(name)}")
    file = PoolFile(pool_path(name).read_bytes())
    return TeamPool(file.builds(), file.teams, file, file.digest, name)


def bundled_pool(format_id: str) -> TeamPool:
    """The pool that a format plays with when it is given no teams."""
    index = table("pools/index")
    base_id, has_rules, _ = format_id.partition("@@@")
    name = index["formats"].get(plain_spelling(base_id))
    if name is None:
        nearest = suggestion(format_id, index["formats"])
        raise TeamError(f"no teams are bundled for the format {quoted(format_id)}{nearest}")
    found = find_format(format_id, any_shape=True)
    if not has_rules and found.played_levels[1] >= named_pool(name).builds["level"].max():
        return named_pool(name)
    if found.random_teams and (found.max_team_size > TEAM_SIZE or found.max_move_count > MOVE_SLOTS):
        raise TeamError(f"random teams of more than {TEAM_SIZE} Pokémon or {MOVE_SLOTS} moves are not supported")
    lowest, highest = found.played_levels
    levels = (min(highest, max(lowest, level)) for level in (found.min_level, found.max_level))
    return _within(named_pool(name), TeamLimits(found.max_team_size, found.max_move_count, *levels))
