"""Collections of teams for battles to draw from."""

import hashlib
import random
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from vecbattle.dex.files import bundled, table
from vecbattle.dex.names import plain_spelling, quoted, suggestion
from vecbattle.teams.builds import TEAM_SIZE
from vecbattle.teams.convert import BUILD_DTYPE, team_bytes
from vecbattle.teams.packed import as_unpacked, pack_team
from vecbattle.teams.pool_file import PoolFile
from vecbattle.teams.sets import PokemonSet, Team, TeamError, located


@dataclass(frozen=True, eq=False)
class TeamPool:
    """Teams in the engine's form, with each distinct set kept once."""

    builds: NDArray[np.void] = field(repr=False)  # row 0 is the empty Build
    teams: NDArray[np.int32] = field(repr=False)  # [n, 6] rows of `builds`
    _sets: list[PokemonSet] | PoolFile = field(repr=False)
    digest: str  # equal for pools of the same teams in the same order
    name: str | None = None  # what `named_pool` finds a bundled pool by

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
        return tuple(self._sets[row - 1] for row in self.teams[index].tolist() if row)

    def draw(self, seed: str | None = None) -> Team:
        """A team picked at random, or the one that the seed always picks."""
        return self.team(random.Random(seed).randrange(len(self)))


def pool_path(name: str) -> Path:
    return bundled(f"data/pools/{name}.pool")


@cache
def named_pool(name: str) -> TeamPool:
    """A bundled pool by its versioned name, such as `gen9ou-v1`, which always stands for the same teams."""
    if name not in {path.stem for path in bundled("data/pools").glob("*.pool")}:
        raise TeamError(f"this version of vecbattle has no team pool named {quoted(name)}")
    file = PoolFile(pool_path(name).read_bytes())
    return TeamPool(file.builds(), file.teams, file, file.digest, name)


def bundled_pool(format_id: str) -> TeamPool:
    """The pool that a format plays with when it is given no teams."""
    index = table("pools/index")
    name = index["formats"].get(plain_spelling(format_id))
    if name is None:
        nearest = suggestion(format_id, index["formats"])
        raise TeamError(f"no teams are bundled for the format {quoted(format_id)}{nearest}")
    return named_pool(name)
