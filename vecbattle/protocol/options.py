"""The JSON that `>start` and `>player` take, checked."""

import json
import unicodedata
from dataclasses import dataclass
from typing import Any

from vecbattle.dex.names import quoted
from vecbattle.protocol.seeds import seed_text
from vecbattle.teams.json_form import team_from_json
from vecbattle.teams.packed import as_unpacked, unpack_team
from vecbattle.teams.reading import parse_team
from vecbattle.teams.sets import Team, TeamError

_LINE_BREAKING = ("Cc", "Cs", "Zl", "Zp")  # control characters, halves of surrogate pairs, and separators
_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))


def to_json(value: object) -> str:
    """As compact as JavaScript writes it."""
    return _ENCODER.encode(value)


def json_object(what: str, text: str) -> dict[str, Any]:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{what} takes a JSON object, and this JSON is broken: {error}") from None
    if not isinstance(value, dict):
        raise ValueError(f"{what} takes a JSON object, not {quoted(value)}")
    return value


def protocol_text(what: str, value: object, *, forbidden: str = "|") -> str:
    """A user's text or number as it goes into a line. Null, false and 0 count as nothing."""
    if not value:
        return ""
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise ValueError(f"{what} must be text, not {quoted(value)}")
    text = f"{value:.15g}" if isinstance(value, float) else str(value)
    for character in text:
        if character in forbidden or unicodedata.category(character) in _LINE_BREAKING:
            raise ValueError(f"{what} {quoted(text)} holds {character!r}, which Showdown's protocol cannot carry")
    return text


@dataclass(frozen=True)
class PlayerOptions:
    name: str
    avatar: str
    rating: str
    team: Team | None
    seed: str | None  # picks a team from the pool when none is given


def _team_in(text: str) -> Team:
    """The packed form comes first, since the other readers would take a nickname's start for a format or padding."""
    try:
        return unpack_team(text)
    except TeamError:
        return tuple(map(as_unpacked, parse_team(text)))


def player_options(options: object) -> PlayerOptions:
    if not isinstance(options, dict):
        raise ValueError(f"a player must be a JSON object, not {quoted(options)}")
    team = options.get("team")
    if isinstance(team, str):
        team = _team_in(team) if team else None
    elif team is not None:
        team = team_from_json(team)
    return PlayerOptions(
        name=protocol_text("the name", options.get("name")),
        avatar=protocol_text("the avatar", options.get("avatar")),
        rating=protocol_text("the rating", options.get("rating")),
        team=team,
        seed=ascii(seed_text(options["seed"]))[1:-1] if options.get("seed") else None,
    )
