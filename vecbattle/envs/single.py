"""The Gymnasium `Env` that `gymnasium.make` gives."""

from typing import Any

import gymnasium
import numpy as np

from vecbattle.actions.numbering import DEFAULT
from vecbattle.batch.checks import IllegalActionError
from vecbattle.envs import spaces
from vecbattle.envs.base import RENDER_MODES, OneBattleEnv
from vecbattle.envs.step.errors import checked_actions
from vecbattle.envs.step.stepper import Arrays

_SEAT = (0,)


class BattleEnv(OneBattleEnv, gymnasium.Env[Arrays, Any]):
    metadata = {"render_modes": RENDER_MODES, "render_fps": 2}  # noqa: RUF012
    action_space: Any

    def __init__(
        self,
        format: str = "gen9randombattle",
        opponent: Any = "random",
        seed: int | None = None,
        *,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        if opponent is None:
            raise ValueError("a Gymnasium Env has one learner; for more, use make_parallel or make_vec")
        self._start({"format": format, "opponent": opponent, **options}, seed, render_mode)
        if self._options.action_shape == (3,):
            # Gymnasium's vector environments would have to sample the three slots together, from their masks alone.
            raise ValueError(f"{format} is a triples format, for which a single environment needs slot_by_slot=True")
        self.metadata = dict(self.metadata)  # Gymnasium's vector environments write to it
        self.observation_space = spaces.observation_space(self._stepper, (), spaces.MaskBox)
        self.action_space = spaces.action_space(self._options, ())
        self.action_space.mask_space = self.observation_space["action_mask"]
        self._sampled: Any = None
        self._link_spaces()

    def _link_spaces(self) -> None:
        self.action_space.sampler = self._sample_and_remember

    def _sample_and_remember(self, random: np.random.Generator) -> Any:
        self._sampled = self._sample(_SEAT, random)
        return self._sampled

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Arrays, dict[str, Any]]:
        super().reset(seed=seed)
        self._reset_battle(seed)
        return self._observation(_SEAT), self._info(_SEAT)

    def step(self, action: Any) -> tuple[Arrays, float, bool, bool, dict[str, Any]]:
        actions = checked_actions("the action", action, self._options.action_shape)[None]
        try:
            terminated, truncated = self._step_battle(actions)
        except IllegalActionError as error:
            # Gymnasium's `check_env` samples an action in one battle and plays it in another.
            if action is not self._sampled or error.player != 0:
                raise
            terminated, truncated = self._step_battle(np.full_like(actions, DEFAULT))
        return self._observation(_SEAT), self._reward(_SEAT), terminated, truncated, self._info(_SEAT)

    def action_masks(self) -> Any:
        return self._stepper.action_masks()[_SEAT]
