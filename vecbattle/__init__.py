"""Thousands of Pokémon battles a call, identical to Showdown's.

The public interface is what `__all__` lists, here and in the modules that it names. Everything else is internal.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from vecbattle import dex, teams, view
    from vecbattle.batch.battles import Battles
    from vecbattle.batch.checks import IllegalActionError
    from vecbattle.batch.rollouts import RolloutResult, rollout
    from vecbattle.compat.verification import verify
    from vecbattle.protocol.reading import Observer
    from vecbattle.protocol.simulator import BattleFaultError

__all__ = [
    "BattleFaultError",
    "Battles",
    "IllegalActionError",
    "Observer",
    "RolloutResult",
    "dex",
    "rollout",
    "teams",
    "verify",
    "view",
]

# Each name loads on first use, so that importing the package costs nothing. Names not listed are submodules.
_HOMES: dict[str, str] = {
    "BattleFaultError": "protocol.simulator",
    "Battles": "batch.battles",
    "IllegalActionError": "batch.checks",
    "Observer": "protocol.reading",
    "RolloutResult": "batch.rollouts",
    "rollout": "batch.rollouts",
    "verify": "compat.verification",
}


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(importlib.import_module(f"vecbattle.{_HOMES[name]}"), name)
    if name in __all__:
        return importlib.import_module(f"vecbattle.{name}")
    raise AttributeError(f"module 'vecbattle' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted(__all__)
