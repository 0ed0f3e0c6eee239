"""The Gymnasium `Env` that `gymnasium.make` gives."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.utils import EzPickle

from vecbattle.actions.numbering import DEFAULT
from vecbattle.batch.checks import IllegalActionError
from vecbattle.envs import spaces
from vecbattle.envs.lone import RENDER_MODES, Lone
from vecbattle.envs.step.errors import checked_actions
from vecbattle.envs.step.options import EnvOptions
from vecbattle.envs.step.stepper import Arrays

_SEAT = (0,)


class BattleEnv(gymnasium.Env[Arrays, Any], EzPickle):
    metadata = {"render_modes": RENDER_MODES, "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        format: str = "gen9randombattle",
        opponent: Any = "random",
        seed: int | None = None,
        *,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        EzPickle.__init__(self, format, opponent, seed, render_mode=render_mode, **options)
        if opponent is None:
            raise ValueError("a Gymnasium Env has one learner; for two, use make_parallel or make_vec")
        self._options = EnvOptions(format, opponent, **options)
        self._lone = Lone(self._options, seed, render_mode)
        self.render_mode, self.battles, self.layout = render_mode, self._lone.stepper.battles, self._options.layout
        self.observation_space = spaces.observation_space(self._lone.stepper, ())
        self.action_space = spaces.action_space(self._options, (), self._sample)
        self._sampled: Any = None

    def _sample(self, random: np.random.Generator) -> Any:
        self._sampled = self._lone.sample(_SEAT, random)
        return self._sampled

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Arrays, dict[str, Any]]:
        super().reset(seed=seed)
        self._lone.reset(seed)
        return self._lone.observation(_SEAT), self._lone.info(_SEAT)

    def step(self, action: Any) -> tuple[Arrays, float, bool, bool, dict[str, Any]]:
        actions = checked_actions("the action", action, self._options.action_shape)[None]
        try:
            terminated, truncated = self._lone.step(actions)
        except IllegalActionError as error:
            # Gymnasium's `check_env` samples an action in one battle and plays it in another.
            if action is not self._sampled or error.player != 0:
                raise
            terminated, truncated = self._lone.step(np.full_like(actions, DEFAULT))
        return self._lone.observation(_SEAT), self._lone.reward(_SEAT), terminated, truncated, self._lone.info(_SEAT)

    def action_masks(self) -> Any:
        return self._lone.stepper.action_masks()[_SEAT]

    def render(self) -> Any:
        return self._lone.render()
