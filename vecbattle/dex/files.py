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
    return entries
