"""Showdown's JSON form: a team as a list of objects."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import Any

from vecbattle.dex.names import STAT_LABELS, plain_spelling, quoted, suggestion
from vecbattle.teams.sets import FIELD_CHECKS, PokemonSet, Team, TeamError, checked_team, located, written_number

_RENAMED = {"tera_type": "teraType", "hidden_power_type": "hpType", "dynamax_level": "dynamaxLevel"}
_KEYS = {field: _RENAMED.get(field, field) for field in FIELD_CHECKS}
_FIELDS_BY_KEY = {plain_spelling(spelling): field for field, key in _KEYS.items() for spelling in (field, key)}
_NUMERIC_FIELDS = frozenset({"evs", "ivs", "level", "happiness", "dynamax_level"})
# Showdown's team generators leave these notes on their sets.
_GENERATOR_NOTES = frozenset({"role", "speciesid", "wantstera", "teracaptain"})


def team_to_json(team: Iterable[PokemonSet]) -> str:
    """The team as JSON text, with Showdown's keys."""
    return json.dumps(list(map(_to_object, checked_team(team))), ensure_ascii=False, separators=(",", ":"))


def _to_object(pokemon: PokemonSet) -> dict[str, Any]:
    values = asdict(pokemon)
    for spread in ("evs", "ivs"):
        values[spread] = {stat.lower(): value for stat, value in zip(STAT_LABELS, values[spread], strict=True)}
    return {_KEYS[field]: value for field, value in values.items()}


def team_from_json(sets: object) -> Team:
    """A team from JSON that is already parsed: a list of objects with Showdown's keys."""
    if not isinstance(sets, list | tuple):
        raise TeamError(f"a JSON team must be a list of sets, not {quoted(sets)}")
    team = []
    for number, entry in enumerate(sets, 1):
        with located(f"Pokémon {number}"):
            team.append(_from_object(entry))
    return tuple(team)


def _unquoted(value: object) -> object:
    if isinstance(value, Mapping):
        return {stat: written_number(each) if isinstance(each, str) else each for stat, each in value.items()}
    return written_number(value) if isinstance(value, str) else value


def _from_object(entry: object) -> PokemonSet:
    if not isinstance(entry, Mapping):
        raise TeamError(f"a set must be a JSON object, not {quoted(entry)}")
    fields: dict[str, Any] = {}
    for key, value in entry.items():
        spelling = plain_spelling(str(key))
        if spelling in _GENERATOR_NOTES:
            continue
        if spelling not in _FIELDS_BY_KEY:
            raise TeamError(f"unknown key {quoted(key)}{suggestion(str(key), _KEYS.values())}")
        if value is not None and value != "":
            fields[_FIELDS_BY_KEY[spelling]] = value
    for field in fields.keys() & _NUMERIC_FIELDS:
        fields[field] = _unquoted(fields[field])
    if "name" in fields and fields.setdefault("species", fields["name"]) == fields["name"]:
        del fields["name"]
    if "species" not in fields:
        raise TeamError("the set has no species")
    return PokemonSet(**fields)
