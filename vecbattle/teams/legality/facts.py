"""Reads `data/legality.json.gz`, which `compat/export-legality.js` writes."""

import gzip
import json
from functools import cache, lru_cache
from typing import Any, Literal, NamedTuple

from vecbattle.dex.files import bundled, lineage, table
from vecbattle.dex.rule_tables import Entry

DATA_FILE = "data/legality.json.gz"


class Way(NamedTuple):
    """One way in which a species learns a move."""

    gen: int
    # M at any time, L from a level, E as an egg move, S at an event, D in the Dream World, V in a game that only sends
    # Pokémon onwards, R by changing forme
    how: str
    number: int  # the level, or the event's place


@cache
def _exported() -> dict[str, Any]:
    found: dict[str, Any] = json.loads(gzip.decompress(bundled(DATA_FILE).read_bytes()))
    return found


def _extra(mod: str, kind: str, key: str) -> Entry:
    tables = (_exported()["mods"][each][kind] for each in lineage(mod))
    return next((entries[key] for entries in tables if key in entries), {})


@cache
def facts(mod: str, kind: Literal["species", "moves", "items", "abilities"], key: str) -> Entry:
    """The entry in the dex, with its `id` and what only the validator needs."""
    found: Entry = table(f"{mod}/{kind}")[key]
    return {"gen": 0} | found | _extra(mod, kind, key) | {"id": key}


def parts_of(mod: str, rule: str) -> list[str | Entry]:
    """What a format or a rule is made of, with all of its bans. A ban on a combination is a dict."""
    return list(_extra(mod, "rulesets", rule).get("parts", ()))


def events_of(mod: str, species: str) -> list[Entry]:
    return list(_extra(mod, "learnsets", species).get("events", ()))


@lru_cache(maxsize=4096)
def learnset(mod: str, species: str) -> dict[str, str]:
    """Each move that the species itself learns, with text for `ways_to_learn`."""
    return dict(move.split(":") for move in _extra(mod, "learnsets", species).get("moves", "").split())


def ways_to_learn(mod: str, species: str, move: str) -> list[Way]:
    written = learnset(mod, species).get(move)
    return [Way(int(way[0]), way[1], int(way[2:] or 0)) for way in written.split(",")] if written else []


@cache
def groups_of(rule: str) -> list[frozenset[str]]:
    """A set with a move, item or ability from each group breaks the rule."""
    return list(map(frozenset, _exported()["groups"][rule]))


def family_line(mod: str, species: Entry) -> list[Entry]:
    """The species, and then those that it evolves from."""
    return [species, *family_line(mod, facts(mod, "species", species["prevo"]))] if "prevo" in species else [species]
