"""Reads and writes teams in Showdown's three forms: export text, packed and JSON."""

from vecbattle.teams.exporting import export_team
from vecbattle.teams.json_form import team_from_json, team_to_json
from vecbattle.teams.packed import pack_team
from vecbattle.teams.reading import parse_team, parse_teams, read_teams
from vecbattle.teams.sets import PokemonSet, Team, TeamError, display_name
from vecbattle.teams.validation import validate

__all__ = [
    "PokemonSet",
    "Team",
    "TeamError",
    "display_name",
    "export_team",
    "pack_team",
    "parse_team",
    "parse_teams",
    "read_teams",
    "team_from_json",
    "team_to_json",
    "validate",
]
