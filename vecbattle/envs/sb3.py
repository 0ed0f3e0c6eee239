"""The Stable-Baselines3 `VecEnv`."""

import time
from copy import deepcopy
from typing import Any, Self

import numpy as np
from gymnasium.spaces import Discrete, MultiDiscrete
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices

from vecbattle.envs.step.options import OPTION_NAMES, one_of
from vecbattle.envs.vector import VectorBattleEnv

_PER_ROW = ("action_masks", "render")
_FORWARDED = (*OPTION_NAMES, "battles", "layout", "render_mode")  # attributes of the Gymnasium environment inside


class Sb3BattleEnv(VecEnv):
    """Reports each episode as SB3's `Monitor` does. Doubles goes slot by slot, since SB3 samples slots apart."""

    def __init__(
        self,
        format: str = "gen9randombattle",
        num_envs: int = 1,
        opponent: Any = "random",
        seed: int | None = None,
        *,
        slot_by_slot: bool = True,
        copy: bool = True,
        **options: Any,
    ) -> None:
        if opponent is None or "autoreset_mode" in options:
            raise ValueError("an SB3 VecEnv needs an opponent, and always resets in the same step")
        # SB3 keeps the last observation across a step, so nothing may overwrite it. Memory is reused once let go.
        one_of("copy", copy, (True, False))
        self._env = env = VectorBattleEnv(format, num_envs, opponent, seed, slot_by_slot=slot_by_slot, **options)
        # Plain spaces, so that a saved model loads without vecbattle.
        own: Any = env.single_action_space
        actions = MultiDiscrete(own.nvec) if own.shape else Discrete(own.n)
        super().__init__(env.num_envs, env.single_observation_space, actions)
        self._returns, self._lengths = np.zeros(self.num_envs), np.zeros(self.num_envs, np.int64)
        self._started = time.time()
        self._actions: Any = None

    def __getattr__(self, name: str) -> Any:
        return getattr(self._env, name) if name in _FORWARDED else object.__getattribute__(self, name)

    def __setattr__(self, name: str, value: Any) -> None:
        if name in _FORWARDED:
            setattr(self._env, name, value)
        else:
            super().__setattr__(name, value)

    def __copy__(self) -> Self:
        return deepcopy(self)

    def reset(self) -> Any:
        seen, _ = self._env.reset(seed=self._seeds[0])
        self._reset_seeds()
        self._reset_options()
        self._returns[:], self._lengths[:] = 0, 0
        return seen

    def step_async(self, actions: Any) -> None:
        self._actions = actions

    def step_wait(self) -> Any:
        seen, rewards, terminated, truncated, info = self._env.step(self._actions)
        names = [name for name in ("illegal", "opponent", "teams", "full_state") if name in info]
        infos: list[dict[str, Any]] = [{name: info[name][row] for name in names} for row in range(self.num_envs)]
        self._returns += rewards
        self._lengths += 1
        ended = terminated | truncated
        for row in np.flatnonzero(ended).tolist():
            winner, seconds = int(info["winner"][row]), time.time() - self._started
            infos[row] |= {
                "terminal_observation": info["final_obs"][row],
                "TimeLimit.truncated": bool(truncated[row]),
                "episode": {"r": float(self._returns[row]), "l": int(self._lengths[row]), "t": seconds},
                "winner": winner,
                "is_success": winner == 0,
            }
        self._returns[ended], self._lengths[ended] = 0, 0
        return seen, rewards, ended, infos

    def action_masks(self) -> Any:
        return self._env.action_masks().reshape(self.num_envs, -1)

    def get_images(self) -> Any:
        return self._env.render() if self.render_mode == "rgb_array" else [None] * self.num_envs

    def render(self, mode: str | None = None) -> Any:
        """One picture of all the rows, as SB3 tiles them, or else text for each."""
        return super().render(mode) if self.render_mode == "rgb_array" else self._env.render()

    def close(self) -> None:
        self._env.close()

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        if set(self._get_indices(indices)) != set(range(self.num_envs)):
            raise ValueError("the rows are one batch, and have no attributes of their own")
        if attr_name not in _FORWARDED and attr_name in self._env._arguments:
            raise AttributeError(f"{attr_name} cannot change once an environment is made")
        setattr(self, attr_name, value)

    def env_method(self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any) -> list[Any]:
        if method_name not in _PER_ROW:
            raise AttributeError(f"the rows' only methods are {' and '.join(_PER_ROW)}, not {method_name!r}")
        results = self.action_masks() if method_name == "action_masks" else self._env.render()
        return [results[row] for row in self._get_indices(indices)]

    def env_is_wrapped(self, wrapper_class: type, indices: VecEnvIndices = None) -> list[bool]:
        return [wrapper_class is Monitor for _ in self._get_indices(indices)]
