"""A user, and what it enters a battle with."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple, Protocol

from vecbattle.batch.sampling import TeamSampler
from vecbattle.dex.formats import Format, find_format
from vecbattle.dex.generations import uses_dvs
from vecbattle.dex.names import quoted
from vecbattle.teams import Team, TeamError, parse_team, validate
from vecbattle.teams.generations import completed
from vecbattle.teams.pools import TeamPool

_LONGEST_FORMAT = 100


class Client(Protocol):
    """What the lobby needs of a connection."""

    opened_at: float

    def send(self, *messages: str) -> None: ...
    def flush(self) -> None: ...
    def close(self, code: int, reason: str) -> None: ...


@dataclass(eq=False)
class User:
    connection: Client
    name: str = ""  # until it logs in
    avatar: str = "1"
    team: str = ""
    rooms: set[str] = field(default_factory=set)  # ids

    def tell(self, text: str) -> None:
        self.connection.send(f"|popup|{one_field(text)}")


def one_field(text: str) -> str:
    """Text that holds a user's words, made unable to end its field or its line."""
    return " ".join(text.replace("|", "¦").split())


class Entrant(NamedTuple):
    user: User
    label: str  # the format as the client spells it, which is how poke-env looks for it in rooms and challenges
    format: Format | None
    team: Team | None  # None plays a team from the format's pool
    problem: str  # why it cannot play, if it cannot


def make_entrant(user: User, format_name: str, validate_teams: bool) -> Entrant:
    label = one_field(format_name)[:_LONGEST_FORMAT]
    try:
        battle_format = find_format(one_field(format_name))
    except ValueError as error:
        return Entrant(user, label, None, None, f"The battle cannot start: {error}.")
    label = label if label.isascii() and label.isalnum() else battle_format.id
    try:
        team = None if battle_format.random_teams or not user.team else _playable(battle_format, user.team)
        problems = validate(user.team, battle_format.id) if team and validate_teams else []
    except TeamError as error:
        problems = [f"{error}."]
    if problems:
        problem = f"Your team was rejected for {quoted(label)}: {' '.join(problems)}"
        return Entrant(user, label, battle_format, None, problem)
    return Entrant(user, label, battle_format, team, "")


def _playable(battle_format: Format, text: str) -> Team:
    """The team as Showdown's validator would pass it on: with the format's level, and its gaps filled."""
    team = parse_team(text)
    if uses_dvs(battle_format.mod) and "obtainableabilities" in battle_format.rule_ids:
        team = tuple(replace(pokemon, ability="", nature="") for pokemon in team)
    pool = TeamSampler(
        battle_format.id, [tuple(completed(each, battle_format.mod) for each in team)], "choose"
    ).sources[0]
    assert isinstance(pool, TeamPool)
    return pool.team(0)
