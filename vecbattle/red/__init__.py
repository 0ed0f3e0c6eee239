"""Pokémon Red for agents, played in PyBoy from your own ROM; docs/red.md is the manual.

Importing this registers "vecbattle/Red-v0" with Gymnasium. Its names need the extra `red`, and load on first use.
"""

import importlib
from typing import TYPE_CHECKING, Any

import vecbattle.envs  # noqa: F401 (it registers the environments)
from vecbattle.red.extra import require_extra

if TYPE_CHECKING:
    from vecbattle.red.console import KEYS
    from vecbattle.red.game import Game
    from vecbattle.red.memory import read_state
    from vecbattle.red.milestones import MILESTONES
    from vecbattle.red.report import write_report
    from vecbattle.red.team import read_team

__all__ = ["KEYS", "MILESTONES", "Game", "read_state", "read_team", "write_report"]

_HOMES = {
    "KEYS": "console",
    "MILESTONES": "milestones",
    "Game": "game",
    "read_state": "memory",
    "read_team": "team",
    "write_report": "report",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'vecbattle.red' has no attribute {name!r}")
    require_extra()
    return getattr(importlib.import_module(f"vecbattle.red.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
