"""The Gymnasium `VectorEnv`; docs/environments.md is the manual."""

from typing import Any

import numpy as np
from gymnasium.utils import EzPickle
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from vecbattle.batch.checks import checked_rows
from vecbattle.dex.names import quoted
from vecbattle.envs import spaces
from vecbattle.envs.doubles import second_mask
from vecbattle.envs.lone import RENDER_MODES
from vecbattle.envs.step.options import EnvOptions, one_of
from vecbattle.envs.step.state import Autoreset
from vecbattle.envs.step.stepper import Arrays, Stepper


def _autoreset_mode(given: Any) -> AutoresetMode:
    for mode in AutoresetMode:
        if given in (mode, mode.value, mode.name.lower()):
            return mode
    raise ValueError(f"autoreset_mode must be 'same_step', 'next_step' or 'disabled', not {quoted(given)}")


class VectorBattleEnv(VectorEnv[Arrays, Any, NDArray[Any]], EzPickle):
    metadata = {"render_modes": RENDER_MODES, "autoreset_mode": AutoresetMode.SAME_STEP}  # noqa: RUF012

    def __init__(
        self,
        format: str = "gen9randombattle",
        num_envs: int = 1,
        opponent: Any = "random",
        seed: int | None = None,
        *,
        autoreset_mode: AutoresetMode | str = AutoresetMode.SAME_STEP,
        render_mode: str | None = "ansi",
        threads: int | None = None,
        first_index: int = 0,
        copy: bool = True,
        **options: Any,
    ) -> None:
        batching: dict[str, Any] = {"threads": threads, "first_index": first_index, "copy": copy}
        modes = {"autoreset_mode": autoreset_mode, "render_mode": render_mode}
        EzPickle.__init__(self, format, num_envs, opponent, seed, **modes, **batching, **options)
        mode = _autoreset_mode(autoreset_mode)
        self.metadata = {**self.metadata, "autoreset_mode": mode}
        self.render_mode = one_of("render_mode", render_mode, (*RENDER_MODES, None))
        self._options = own = EnvOptions(format, opponent, **options)
        self._stepper = stepper = Stepper(own, num_envs, seed, Autoreset[mode.name], **batching)
        self.num_envs, self.battles, self.layout = stepper.count, stepper.battles, own.layout
        self.single_observation_space = spaces.observation_space(stepper, own.players)
        self.single_action_space = spaces.action_space(own, own.players, None)
        self.action_space = spaces.action_space(own, (self.num_envs, *own.players), stepper.random_actions)
        self._observation_space: Any = None
        self._has_finals = mode == AutoresetMode.SAME_STEP
        self._everywhere = np.ones(self.num_envs, np.bool_)
        self._everywhere.flags.writeable = False

    @property
    def observation_space(self) -> Any:
        """Made when first needed, since it holds bounds for every number of every row."""
        if self._observation_space is None:
            self._observation_space = batch_space(self.single_observation_space, self.num_envs)
        return self._observation_space

    @observation_space.setter
    def observation_space(self, space: Any) -> None:
        self._observation_space = space

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Arrays, dict[str, Any]]:
        """`options={"reset_mask": mask}` resets only some rows."""
        if not isinstance(options, dict | None):
            raise TypeError(f"options must be a dict, not {type(options).__name__}")
        where = (options or {}).get("reset_mask")
        self._stepper.reset(seed, None if where is None else np.unique(checked_rows(where, self.num_envs)))
        super().reset(seed=None if seed is None else int(seed))
        return self._observe(), self._info()

    def step(self, actions: ArrayLike) -> tuple[Arrays, NDArray[Any], NDArray[Any], NDArray[Any], dict[str, Any]]:
        self._stepper.step(actions)
        results, info = self._stepper.results, self._info()
        ended = self._stepper.ended()
        if len(rows := ended.nonzero()[0]):
            info["winner"], info["_winner"] = results["winner"].copy(), ended
            if self._has_finals:
                self._add_finals(info, ended, rows)
        return (
            self._observe(),
            results["reward"].copy(),
            results["terminated"].copy(),
            results["truncated"].copy(),
            info,
        )

    def _observe(self) -> Arrays:
        if self.render_mode == "human":
            print(self._stepper.describe(0))
        return spaces.observed(self._options, self._stepper.now)

    def _info(self) -> dict[str, Any]:
        info = {}
        for name in self._options.reported:
            info[name], info[f"_{name}"] = self._stepper.results[name].copy(), self._everywhere
        if self._options.full_state:
            info["full_state"], info["_full_state"] = self._stepper.now["full_state"], self._everywhere
        return info

    def _add_finals(self, info: dict[str, Any], ended: NDArray[np.bool_], rows: NDArray[np.intp]) -> None:
        """In the forms that Gymnasium's own vector environments use."""
        arrays = {name: self._stepper.results[f"final.{name}"][rows] for name in self._stepper.now}
        seen = spaces.observed(self._options, arrays)
        observations = np.empty(self.num_envs, object)
        observations[rows] = [dict(zip(seen, parts, strict=True)) for parts in zip(*seen.values(), strict=True)]
        final_info = {"winner": info["winner"], "_winner": ended}
        if self._options.full_state:
            final_info["full_state"], final_info["_full_state"] = np.zeros_like(info["full_state"]), ended
            final_info["full_state"][rows] = arrays["full_state"]
        info.update(final_obs=observations, _final_obs=ended, final_info=final_info, _final_info=ended)

    def action_masks(self) -> NDArray[np.bool_]:
        """A new array of the latest observation's masks."""
        return self._stepper.action_masks()

    def second_mask(self, first_actions: ArrayLike) -> NDArray[np.bool_]:
        """Doubles: the second slot's actions that go with these of the first."""
        if not self._options.action_shape:
            raise ValueError("this environment chooses one slot a step, so `action_masks()` says all that is legal")
        mask: NDArray[np.bool_] = second_mask(self._stepper.now["action_mask"], first_actions)
        return mask

    def render(self) -> Any:
        """A few lines of text for each battle."""
        return tuple(self._stepper.describe(row) for row in range(self.num_envs))
