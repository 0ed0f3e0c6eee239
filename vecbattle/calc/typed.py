"""Reads Pokémon and their keywords as they are typed on a command line."""

import os
from typing import Any, Literal

from vecbattle.calc.pokemon import Pokemon, pasted_sets
from vecbattle.calc.usage import as_played_in, set_in_format
from vecbattle.dex.generations import Generation
from vecbattle.dex.names import STAT_PLACES, plain_spelling, quoted
from vecbattle.dex.spreads import SPECIAL
from vecbattle.teams.reading import read_teams
from vecbattle.teams.sets import FIELD_CHECKS, PokemonSet, TeamError, written_number
from vecbattle.teams.spreads import SPREADS, read_spreads, split_spread

Role = Literal["attacker", "defender"]

_LISTS = ("moves", "party", "volatiles")
_FILE_ENDINGS = (".txt", ".json")
# `252+ Atk` gives half of a nature. The other half goes to a stat that the damage of this side does not depend on.
_SPARE_STATS = {"attacker": ("spd", "def"), "defender": ("spa", "spe")}


def typed_keywords(text: str) -> dict[str, Any]:
    keywords: dict[str, Any] = {"boosts": {}}
    for entry in filter(str.strip, text.split(",")):
        name, has_value, value = (part.strip() for part in entry.partition("="))
        name = name.lower().replace("-", "_")
        if name == "hp" and value.endswith("%"):
            keywords["hp_percent"] = written_number(value[:-1])
        elif name != "hp" and plain_spelling(name) in (*STAT_PLACES, *SPECIAL):
            keywords["boosts"][name] = written_number(value)
        elif name in SPREADS:
            keywords |= split_spread(name, value) if value else {}
        elif name in _LISTS:
            keywords[name] = value.split("/")
        elif name == "nature":
            keywords[name] = FIELD_CHECKS[name](value)
        else:
            keywords[name] = written_number(value) if has_value else True
    return keywords


def changed(pokemon: PokemonSet, keywords: dict[str, Any], role: Role, format: str | None) -> Pokemon:
    """The set keeps its own nature, unless the keywords' signs disagree with it."""
    try:
        keywords = read_spreads({"nature": pokemon.nature} | keywords)
    except TeamError:
        keywords = read_spreads(keywords, _SPARE_STATS[role])
    return as_played_in(pokemon, format, **keywords) if format else Pokemon(pokemon, **keywords)


def typed_team(given: str, keywords: str, role: Role, gen: Generation, format: str | None = None) -> list[Pokemon]:
    """The Pokémon of a file or of pasted text, each changed by keywords such as `atk=2, status=brn, hp=50%`."""
    is_path = os.path.isfile(given) or given.lower().endswith(_FILE_ENDINGS)
    team = [each for team in read_teams(given) for each in team] if is_path else pasted_sets(given)
    sets = [set_in_format(each, format) for each in team] if format else team
    try:
        return [changed(each, {"gen": gen} | typed_keywords(keywords), role, format) for each in sets]
    except TypeError as error:
        raise ValueError(f"in {quoted(keywords)}: {error}") from None
