"""Finds the generation that a person means, and what it has. It reads only the exported tables."""

from typing import Any

from vecbattle.dex.files import lineage, table
from vecbattle.dex.names import Kind, UnknownNameError, find_entry, find_id, plain_spelling, quoted

Generation = int | str
_TABLES = {"species": "species", "move": "moves", "ability": "abilities", "item": "items", "type": "types"}


def mod_named(gen: Generation) -> str:
    """The mod of a generation's number, of `"champions"`, or of a format such as `"gen4ou"`."""
    key = plain_spelling(str(gen).partition("@@@")[0])
    mod: str = table("formats")[key]["mod"] if key in table("formats") else f"gen{key}" if key.isdigit() else key
    if mod not in table("mods") or (not isinstance(gen, str) and str(gen) != key):
        raise ValueError(f"the generation must be a number from 1 to 9, 'champions' or a format, not {quoted(gen)}")
    return mod


def title_of(mod: str) -> str:
    return "Champions" if is_champions(mod) else f"Gen {mod.removeprefix('gen')}"


def is_champions(mod: str) -> bool:
    return "champions" in lineage(mod)


def uses_dvs(mod: str) -> bool:
    """Gens 1 and 2 have DVs and stat experience, and no natures or abilities."""
    return "gen2" in lineage(mod)


def came_later(entry: dict[str, Any], mod: str) -> bool:
    return entry.get("nonstandard") == "Future" and "gen8" in lineage(mod)


def entry_in(mod: str, kind: Kind, name: str) -> dict[str, Any]:
    """A named thing as one generation has it. What came after that generation is refused."""
    latest = find_entry(kind, name)
    entry: dict[str, Any] = table(f"{mod}/{_TABLES[kind]}")[find_id(kind, name) or ""]
    if came_later(entry, mod):
        raise UnknownNameError(f"the {kind} {latest['name']} came after {title_of(mod)}")
    return entry
