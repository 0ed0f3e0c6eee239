"""Thousands of Pokémon battles a call, identical to Showdown's.

The public interface is what `__all__` lists, here, in the modules that it names and in `compat.pokeenv`.
Everything else is internal.
"""

import importlib
import sys
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from vecbattle import calc, cards, datasets, dex, envs, players, red, replay, search, teams, view
    from vecbattle.batch.battles import Battles
    from vecbattle.batch.checks import IllegalActionError
    from vecbattle.batch.rollouts import RolloutResult
    from vecbattle.calc.queries import damage
    from vecbattle.compat.pokeenv import PolicyPlayer
    from vecbattle.compat.server.running import serve
    from vecbattle.compat.verify.battles import verify
    from vecbattle.envs import make_jax, make_parallel, make_sb3, make_vec
    from vecbattle.players.evaluation import cross_evaluate
    from vecbattle.players.rollouts import rollout
    from vecbattle.protocol.reading import Observer
    from vecbattle.protocol.simulator import BattleFaultError
    from vecbattle.tournaments.playing import matchups

__all__ = [
    "BattleFaultError",
    "Battles",
    "IllegalActionError",
    "Observer",
    "PolicyPlayer",
    "RolloutResult",
    "calc",
    "cards",
    "cross_evaluate",
    "damage",
    "datasets",
    "dex",
    "envs",
    "make_jax",
    "make_parallel",
    "make_sb3",
    "make_vec",
    "matchups",
    "players",
    "red",
    "replay",
    "rollout",
    "search",
    "serve",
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
    "PolicyPlayer": "compat.pokeenv",
    "RolloutResult": "batch.rollouts",
    "damage": "calc.queries",
    "make_jax": "envs",
    "make_parallel": "envs",
    "make_sb3": "envs",
    "make_vec": "envs",
    "matchups": "tournaments.playing",
    "cross_evaluate": "players.evaluation",
    "rollout": "players.rollouts",
    "serve": "compat.server.running",
    "verify": "compat.verify.battles",
}


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(importlib.import_module(f"vecbattle.{_HOMES[name]}"), name)
    if name in __all__:
        return importlib.import_module(f"vecbattle.{name}")
    raise AttributeError(f"module 'vecbattle' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted(__all__)


if "gymnasium" in sys.modules:  # then registering with it is cheap
    importlib.import_module("vecbattle.envs")
