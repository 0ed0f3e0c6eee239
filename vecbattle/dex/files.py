"""Finds and reads the files that ship with the package."""

import json
from functools import cache
from pathlib import Path
from typing import Any

_PACKAGE = Path(__file__).resolve().parent.parent


def bundled(relative: str) -> Path:
    """A path under `data/` or `compat/`, which lie inside an installed package and beside it in a checkout."""
    installed = _PACKAGE / "bundled"
    return (installed if installed.is_dir() else _PACKAGE.parent) / relative


@cache
def table(name: str) -> dict[str, Any]:
    """One exported table, such as `gen9/moves`, by Showdown id. Fields that are false or empty are left out."""
    entries: dict[str, Any] = json.loads(bundled(f"data/{name}.json").read_bytes())
    mod, _, kind = name.rpartition("/")
    if not mod or not (parent := table("mods").get(mod, {}).get("parent")):
        return entries
    # A mod's file holds only what differs from its parent's, with null for a field or an entry that is gone.
    merged = dict(table(f"{parent}/{kind}"))
    for key, changes in entries.items():
        fields = merged.get(key, {}) | changes if changes else {}
        merged[key] = {field: value for field, value in fields.items() if value is not None}
    return {key: entry for key, entry in merged.items() if entry}


def lineage(mod: str) -> list[str]:
    """The mod, then those that it inherits from."""
    parent = table("mods")[mod].get("parent")
    return [mod, *lineage(parent)] if parent else [mod]
