"""Environments for Gymnasium, PettingZoo, Stable-Baselines3 and JAX; docs/environments.md is the manual.

Importing this registers "vecbattle/Battle-v0" and "vecbattle/Red-v0" with Gymnasium. Each `make_` function imports its
library when called.
"""

import importlib.util
from typing import TYPE_CHECKING, Any

import gymnasium

from vecbattle.actions.pairs import second_mask
from vecbattle.entry_points import RED_ENV

if TYPE_CHECKING:
    from vecbattle.envs.jax_env import JaxEnv
    from vecbattle.envs.parallel import ParallelBattleEnv
    from vecbattle.envs.sb3 import Sb3BattleEnv
    from vecbattle.envs.vector import VectorBattleEnv

__all__ = ["make_jax", "make_parallel", "make_sb3", "make_vec", "second_mask"]

gymnasium.register(
    "vecbattle/Battle-v0",
    entry_point="vecbattle.envs.single:BattleEnv",
    vector_entry_point="vecbattle.envs.vector:VectorBattleEnv",
)
gymnasium.register("vecbattle/Red-v0", entry_point=RED_ENV)


def _require(maker: str, extra: str, *modules: str) -> None:
    for module in modules:
        if importlib.util.find_spec(module) is None:
            raise ModuleNotFoundError(f"{maker} needs {module}: pip install 'vecbattle[{extra}]'", name=module)


def make_vec(
    format: str = "gen9randombattle",
    num_envs: int = 1,
    opponent: Any = "random",
    seed: int | None = None,
    **options: Any,
) -> "VectorBattleEnv":
    """A Gymnasium `VectorEnv` in which the learner is p1. With `opponent=None`, it acts for all players."""
    from vecbattle.envs.vector import VectorBattleEnv

    return VectorBattleEnv(format, num_envs, opponent, seed, **options)


def make_jax(format: str = "gen9randombattle", num_envs: int = 1, opponent: Any = "random", **options: Any) -> "JaxEnv":
    """Pure `reset(key)` and `step(state, actions)` for JAX. With `opponent=None`, the actions are both players'."""
    _require("make_jax", "jax", "jax", "chex")
    from vecbattle.envs.jax_env import JaxEnv

    return JaxEnv(format, num_envs, opponent, **options)


def make_parallel(format: str = "gen9randombattle", seed: int | None = None, **options: Any) -> "ParallelBattleEnv":
    """A PettingZoo `ParallelEnv` of one battle, with an agent for each player: "p1", "p2" and any others."""
    _require("make_parallel", "pettingzoo", "pettingzoo")
    from vecbattle.envs.parallel import ParallelBattleEnv

    return ParallelBattleEnv(format, seed, **options)


def make_sb3(
    format: str = "gen9randombattle",
    num_envs: int = 1,
    opponent: Any = "random",
    seed: int | None = None,
    **options: Any,
) -> "Sb3BattleEnv":
    """A Stable-Baselines3 `VecEnv`, with the action masks that `MaskablePPO` asks for."""
    _require("make_sb3", "sb3", "stable_baselines3")
    from vecbattle.envs.sb3 import Sb3BattleEnv

    return Sb3BattleEnv(format, num_envs, opponent, seed, **options)
