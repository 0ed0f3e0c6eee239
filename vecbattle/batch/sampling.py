"""Turns the `teams=` argument into arrays that compiled code draws from."""

import os
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vecbattle.batch.checks import ALL_PLAYERS
from vecbattle.batch.play import Setup, TeamPoolArrays
from vecbattle.dex.formats import find_format
from vecbattle.dex.names import quoted
from vecbattle.dex.spreads import MAX_LEVEL
from vecbattle.protocol.self_check import check_machine
from vecbattle.teams import PokemonSet, Team, TeamError, team_from_json
from vecbattle.teams.builds import TEAM_SIZE
from vecbattle.teams.convert import BUILD_DTYPE
from vecbattle.teams.pools import TeamPool, bundled_pool, within_levels
from vecbattle.teams.reading import parse_named_teams, read_named_teams
from vecbattle.teams.sets import NamedTeam, located

TeamPreview = Literal["choose", "auto"]
TeamMaker = Callable[[], object]
TeamSource = TeamPool | TeamMaker


class SetupWithTeams(NamedTuple):
    """A setup for some battles. It points into `arrays`, so keep this object while a kernel runs."""

    setup: Setup
    arrays: list[NDArray[Any]]
    pools: dict[int, list[TeamPool]]  # for each side that has a maker, a pool of one team for each battle


def named_teams_in(format_id: str, given: Any) -> list[NamedTeam]:
    if isinstance(given, str):
        # A team on one line is packed or JSON.
        is_text = any(mark in given for mark in "\r\n|") or given.lstrip()[:1] in "[{"
        return (
            parse_named_teams(given, format_id)
            if is_text and not os.path.exists(given)
            else read_named_teams(given, format_id)
        )
    if isinstance(given, bytes):
        return parse_named_teams(given, format_id)
    if isinstance(given, os.PathLike):
        return read_named_teams(given, format_id)
    if isinstance(given, PokemonSet | Mapping):
        given = [given]
    if not isinstance(given, list | tuple):
        raise TeamError(f"expected a team, a list of teams, a file, a folder or a callable, not {quoted(given)}")
    if not given:
        raise TeamError("the list of teams is empty")
    if all(isinstance(each, PokemonSet) for each in given):
        return [NamedTeam("", tuple(given))]
    if all(isinstance(each, Mapping) for each in given):
        return [NamedTeam("", team_from_json(list(given)))]
    return [team for each in given for team in named_teams_in(format_id, each)]


def teams_in(format_id: str, given: Any) -> list[Team]:
    return [each.team for each in named_teams_in(format_id, given)]


def _pool_for(format_id: str, teams: Iterable[Team]) -> TeamPool:
    """Sets levels as the format's validator would, since the simulator itself does not."""
    format = find_format(format_id, any_shape=True)
    if format.played_levels != (1, MAX_LEVEL):
        teams = [tuple(within_levels(pokemon, *format.played_levels) for pokemon in team) for team in teams]
    return checked_pool(format_id, TeamPool.from_teams(teams, max_level=format.max_level))


def checked_pool(format_id: str, pool: TeamPool) -> TeamPool:
    format = find_format(format_id, any_shape=True)
    if len(short := np.flatnonzero(pool.teams[:, format.rules.slots - 1] == 0)):
        raise TeamError(f"team {short[0] + 1}: a {format.game_type} team needs at least {format.rules.slots} Pokémon")
    if (level := pool.builds["level"].max()) > format.max_level:
        raise TeamError(f"level {level} is over this format's limit of {format.max_level}")
    return pool


@lru_cache(maxsize=4096)
def _pool_of_one(format_id: str, given: str | tuple[Team, ...]) -> TeamPool:
    teams = teams_in(format_id, given)
    if len(teams) > 1:
        raise TeamError(f"expected one team, but found {len(teams)}")
    return _pool_for(format_id, teams)


def _made_pool(format_id: str, maker: TeamMaker) -> TeamPool:
    made = maker()
    with located("the team that the callable gave"):
        is_packed = isinstance(made, str) and "|" in made
        return _pool_of_one(format_id, made if is_packed else tuple(teams_in(format_id, made)))


def _source(format_id: str, given: Any) -> TeamSource:
    if given is None:
        return bundled_pool(format_id)
    if isinstance(given, TeamPool):
        return checked_pool(format_id, given)
    maker: TeamSource = getattr(given, "yield_team", given)
    return maker if callable(maker) else _pool_for(format_id, teams_in(format_id, given))


def is_by_side(teams: Any) -> bool:
    return isinstance(teams, Mapping) and "species" not in teams


def _sources(format_id: str, players: tuple[str, ...], teams: Any) -> tuple[TeamSource, ...]:
    if not is_by_side(teams):
        return (_source(format_id, teams),) * len(players)
    if strays := [key for key in teams if key not in players]:
        raise TeamError(f"teams for each side go under {' and '.join(map(repr, players))}, not {quoted(strays[0])}")
    sources = []
    for player in players:
        with located(f"{player}'s teams"):
            sources.append(_source(format_id, teams.get(player)))
    return tuple(sources)


def _point_at_pool(setup: Setup, player: int, pool: TeamPool) -> list[NDArray[Any]]:
    """Returns the arrays to keep."""
    builds, teams = np.ascontiguousarray(pool.builds), np.ascontiguousarray(pool.teams, np.int32)
    arrays: list[NDArray[Any]] = [builds, teams, np.array([pool.key], np.int64)]
    setup.pools[player] = TeamPoolArrays(*(each.ctypes.data for each in arrays), len(pool))
    return arrays


def point_at_teams(pool: TeamPoolArrays, builds: NDArray[np.void]) -> list[NDArray[Any]]:
    """Points the struct at one team for each battle, given as [n, 6] builds. Returns the arrays to keep."""
    rows = np.concatenate([np.zeros(1, BUILD_DTYPE), builds.reshape(-1)], dtype=BUILD_DTYPE)
    teams = np.arange(1, len(rows), dtype=np.int32) * (rows["species"][1:] != 0)
    pool.builds, pool.teams, pool.size = rows.ctypes.data, teams.ctypes.data, 0
    return [rows, teams]


def builds_of(teams: Iterable[tuple[TeamPool, int]], count: int) -> NDArray[np.void]:
    builds = np.zeros((count, TEAM_SIZE), BUILD_DTYPE)
    for place, (pool, index) in enumerate(teams):
        builds[place] = pool.builds[pool.teams[index]]
    return builds


def with_sheets(format_id: str, open_team_sheets: bool) -> str:
    """Open team sheets are a rule of the format, so that logs, saved batches and Showdown all know of them."""
    if not isinstance(open_team_sheets, bool | np.bool_):
        raise ValueError(f"open_team_sheets must be False or True, not {quoted(open_team_sheets)}")
    if not open_team_sheets or (format := find_format(format_id, any_shape=True)).open_team_sheets:
        return format_id
    if "teampreview" not in format.rule_ids:
        raise ValueError(f"open team sheets are shown at team preview, which {format.id} does not have")
    rules = [*format.custom_rules, "!Open Team Sheets", "Force Open Team Sheets"]
    return f"{format.base_id}@@@{','.join(rules)}"


class TeamSampler:
    """A format, its teams and the way it starts."""

    def __init__(self, format_id: str, teams: Any, team_preview: TeamPreview, any_shape: bool = False) -> None:
        if team_preview not in ("choose", "auto"):
            raise ValueError(f"team_preview must be 'choose' or 'auto', not {quoted(team_preview)}")
        self.format = find_format(format_id, any_shape=any_shape)
        self.players = ALL_PLAYERS[: self.format.variant.shape.sides]
        check_machine(self.format.variant)
        self.team_preview = team_preview
        self.skips_preview = team_preview == "auto" and self.format.rules.team_preview
        self.sources = _sources(self.format.id, self.players, teams)
        self._setup = Setup(rules=self.format.rules, skip_preview=self.skips_preview)
        self._setup.shows_sheets = self.format.open_team_sheets
        self._arrays: list[NDArray[Any]] = []
        self._makers: dict[int, TeamMaker] = {}
        for player, source in enumerate(self.sources):
            if isinstance(source, TeamPool):
                self._arrays += _point_at_pool(self._setup, player, source)
            else:
                self._makers[player] = source

    def _sampled(self, seed: int, pools: dict[int, list[TeamPool]]) -> SetupWithTeams:
        setup = Setup.from_buffer_copy(self._setup)
        setup.seed = seed
        return SetupWithTeams(setup, list(self._arrays), pools)

    def sample(self, seed: int, count: int) -> SetupWithTeams:
        """For starting `count` battles. Makers are called battle by battle, p1's first."""
        sampled = self._sampled(seed, {player: [] for player in self._makers})
        for _ in range(count if self._makers else 0):
            for player, maker in self._makers.items():
                sampled.pools[player].append(_made_pool(self.format.id, maker))
        for player, pools in sampled.pools.items():
            target, keys = sampled.setup.pools[player], np.array([pool.key for pool in pools], np.int64)
            sampled.arrays.extend([keys, *point_at_teams(target, builds_of(((pool, 0) for pool in pools), count))])
            target.keys = keys.ctypes.data
        return sampled

    def with_pools(self, pools: Iterable[TeamPool]) -> SetupWithTeams:
        """For replaying one battle, from the pool that each side's team came from."""
        sampled = self._sampled(0, {})
        for player, pool in enumerate(pools):
            if pool is not self.sources[player]:
                sampled.arrays.extend(_point_at_pool(sampled.setup, player, pool))
        return sampled

    def with_teams(self, builds: Iterable[NDArray[np.void]]) -> SetupWithTeams:
        """For replaying battles, from each side's [n, 6] builds."""
        sampled = self._sampled(0, {})
        for player, teams in enumerate(builds):
            sampled.arrays.extend(point_at_teams(sampled.setup.pools[player], teams))
        return sampled
