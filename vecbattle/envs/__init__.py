"""Environments for Gymnasium, PettingZoo, Stable-Baselines3 and JAX; docs/environments.md is the manual.

Importing this registers "vecbattle/Battle-v0" with Gymnasium.
"""

import gymnasium

from vecbattle.envs.doubles import second_mask
from vecbattle.envs.makers import make_jax, make_parallel, make_sb3, make_vec

__all__ = ["make_jax", "make_parallel", "make_sb3", "make_vec", "second_mask"]

gymnasium.register(
    "vecbattle/Battle-v0",
    entry_point="vecbattle.envs.single:BattleEnv",
    vector_entry_point="vecbattle.envs.vector:VectorBattleEnv",
)
