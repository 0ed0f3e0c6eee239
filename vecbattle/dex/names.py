"""Finds the entry that a person means by a name, however they spell it."""

import difflib
import re
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any, Literal

from vecbattle.dex.files import table

Kind = Literal["species", "move", "ability", "item", "nature", "type"]

_TABLES = {
    "species": "gen9/species",
    "move": "gen9/moves",
    "ability": "gen9/abilities",
    "item": "gen9/items",
    "nature": "gen9/natures",
    "type": "gen9/types",
}
_GENDER_SIGNS = str.maketrans({"♀": " f", "♂": " m"})
_FORME_ADJECTIVES = {"alolan": "alola", "galarian": "galar", "hisuian": "hisui", "paldean": "paldea"}
_FORME_FILLERS = frozenset({"form", "forme", "style", "mode", "breed", "mask", "rider"})
_SHORT_FORMES = ("alola", "galar", "hisui", "paldea", "mega", "primal")
_LONGEST_QUOTE = 60
_STAT_SPELLINGS = (
    "hp hitpoints health",
    "atk attack att",
    "def defense defence",
    "spa spatk satk spattack specialattack specialatk",
    "spd spdef sdef spdefense spdefence specialdefense specialdefence specialdef",
    "spe speed",
)
STAT_PLACES = {spelling: place for place, spellings in enumerate(_STAT_SPELLINGS) for spelling in spellings.split()}
STAT_LABELS = ("HP", "Atk", "Def", "SpA", "SpD", "Spe")


class UnknownNameError(ValueError):
    """Nothing of the kind asked for has this name."""


def _words(name: str) -> list[str]:
    plain = unicodedata.normalize("NFKD", name.translate(_GENDER_SIGNS)).lower()
    return re.findall("[a-z0-9]+", re.sub("['’\u0300-\u036f]", "", plain))


def plain_spelling(name: str) -> str:
    """A name without its case, accents, spaces and punctuation. For a name in the tables, this is Showdown's id."""
    return "".join(_words(name))


def quoted(value: object) -> str:
    """A value as an error message shows it: on one line, and short."""
    text = repr(value)
    return text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "…"


def suggestion(name: str, candidates: Iterable[str]) -> str:
    """`; did you mean A or B?` with the nearest candidates, or nothing if none is near."""
    by_spelling = {plain_spelling(candidate): candidate for candidate in candidates}
    nearest = difflib.get_close_matches(plain_spelling(name[:_LONGEST_QUOTE]), by_spelling, n=3)
    return f"; did you mean {' or '.join(by_spelling[each] for each in nearest)}?" if nearest else ""


def _in_any_order(name: str) -> tuple[str, ...]:
    return tuple(sorted(_FORME_ADJECTIVES.get(word, word) for word in _words(name) if word not in _FORME_FILLERS))


@cache
def _species_by_words() -> dict[tuple[str, ...], str]:
    return {_in_any_order(species["name"]): key for key, species in table("gen9/species").items()}


def _unaliased(key: str) -> str:
    alias = table("aliases").get(key)
    return plain_spelling(alias["name"]) if alias else key


def _forme_readings(key: str) -> Iterable[str]:
    """Ids that a run-together forme name may stand for, as in `alolanraichu` and `raichua`."""
    for forme in _SHORT_FORMES:
        adjectives = [adjective for adjective, region in _FORME_ADJECTIVES.items() if region == forme]
        for mark in (*adjectives, forme, forme[0]):
            for rest in (key.removeprefix(mark), key.removesuffix(mark)):
                if rest != key:
                    yield _unaliased(rest) + forme


def _readings(kind: Kind, name: str) -> Iterable[str]:
    key = plain_spelling(name)
    yield key
    yield _unaliased(key)
    if kind == "item" and key:
        yield key + "berry"
    if kind == "species":
        yield _species_by_words().get(_in_any_order(name), "")
        yield from _forme_readings(key)


@lru_cache(maxsize=8192)
def find_id(kind: Kind, name: str) -> str | None:
    """Showdown's id for a name, or None if there is no such thing."""
    entries = table(_TABLES[kind])
    return next((key for key in _readings(kind, name) if key in entries), None)


def find_entry(kind: Kind, name: str) -> dict[str, Any]:
    """The exported facts about a named thing, or an error with the nearest names."""
    entries = table(_TABLES[kind])
    key = find_id(kind, name) if isinstance(name, str) else None
    if key is None:
        nearest = suggestion(str(name), (each["name"] for each in entries.values()))
        raise UnknownNameError(f"unknown {kind} {quoted(name)}{nearest}")
    entry: dict[str, Any] = entries[key]
    return entry


def hidden_power_type(move_name: str) -> str | None:
    """The type in a name such as `Hidden Power [Ice]` or `HP Ice`. The tables hold only the plain move."""
    if move_name.lstrip()[:1] not in ("h", "H"):
        return None
    typed = re.fullmatch(r"(?:hiddenpower|hp)([a-z]+)\d*", plain_spelling(move_name))
    entry = table("gen9/types").get(typed[1]) if typed else None
    return entry["name"] if entry else None


def is_in_gen9(entry: dict[str, Any]) -> bool:
    """Whether a Gen 9 battle can have it. Things that the games hold but never hand out count."""
    return entry.get("nonstandard") in (None, "Unobtainable")
