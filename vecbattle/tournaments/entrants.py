"""Gives each team of a tournament a name of its own."""

import itertools
from collections.abc import Iterable, Mapping
from typing import Any

from vecbattle.batch.sampling import named_teams_in
from vecbattle.dex.names import quoted
from vecbattle.teams.sets import NamedTeam, Team, TeamError, located

MOST_TEAMS = 1000
_LONGEST_NAME = 80


def _by_given_name(format_id: str, teams: Mapping[Any, Any]) -> Iterable[NamedTeam]:
    for name, given in teams.items():
        if not isinstance(name, str):
            raise TypeError(f"a dict of teams has their names as its keys, not {quoted(name)}")
        with located(f"the team {quoted(name)}"):
            if len(found := named_teams_in(format_id, given)) > 1:
                raise TeamError(f"expected one team, but found {len(found)}")
        yield NamedTeam(name, found[0].team)


def _on_one_line(name: str) -> str:
    return " ".join("".join(each if each.isprintable() else " " for each in name).split())[:_LONGEST_NAME]


def teams_by_name(format_id: str, teams: Any, unnamed: str) -> dict[str, Team]:
    """A team with no name is numbered, as in `team 3`. A name that is taken gets a number after it."""
    is_dict = isinstance(teams, Mapping) and "species" not in teams
    named = list(_by_given_name(format_id, teams)) if is_dict else named_teams_in(format_id, teams)
    if not 1 <= len(named) <= MOST_TEAMS:
        raise TeamError(f"matchups takes from 1 to {MOST_TEAMS:,} teams, and there are {len(named):,}")
    found: dict[str, Team] = {}
    for number, (given, team) in enumerate(named, 1):
        name = _on_one_line(given) or f"{unnamed} {number}"
        names = (name + f" ({count})" * (count > 1) for count in itertools.count(1))
        found[next(each for each in names if each not in found)] = team
    return found
