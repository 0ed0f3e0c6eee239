"""Reads Pokémon as they are typed on a command line."""

import os
from typing import Any

from vecbattle.calc.pokemon import Pokemon, pasted_sets
from vecbattle.dex.names import STAT_PLACES, plain_spelling, quoted
from vecbattle.teams.lines import read_detail
from vecbattle.teams.reading import read_teams
from vecbattle.teams.sets import written_number

_LISTS = ("moves", "party", "volatiles")
_FILE_ENDINGS = (".txt", ".json")


def _keywords(text: str) -> dict[str, Any]:
    keywords: dict[str, Any] = {"boosts": {}}
    for entry in filter(str.strip, text.split(",")):
        name, has_value, value = (part.strip() for part in entry.partition("="))
        name = name.lower().replace("-", "_")
        if name == "hp" and value.endswith("%"):
            keywords["hp_percent"] = written_number(value[:-1])
        elif name != "hp" and plain_spelling(name) in STAT_PLACES:
            keywords["boosts"][name] = written_number(value)
        elif name in ("evs", "ivs"):
            keywords |= read_detail(f"{name}: {value}") or {}
        elif name in _LISTS:
            keywords[name] = value.split("/")
        else:
            keywords[name] = written_number(value) if has_value else True
    return keywords


def typed_team(given: str, keywords: str) -> list[Pokemon]:
    """The Pokémon of a file or of pasted text, each changed by keywords such as `atk=2, status=brn, hp=50%`."""
    is_path = os.path.isfile(given) or given.lower().endswith(_FILE_ENDINGS)
    team = [each for team in read_teams(given) for each in team] if is_path else pasted_sets(given)
    try:
        return [Pokemon(each, **_keywords(keywords)) for each in team]
    except TypeError as error:
        raise ValueError(f"in {quoted(keywords)}: {error}") from None
