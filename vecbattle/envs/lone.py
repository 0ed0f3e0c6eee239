"""One battle at a time, for the interfaces that have no batch axis."""

from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded

from vecbattle.envs import spaces
from vecbattle.envs.step.options import EnvOptions, one_of
from vecbattle.envs.step.state import Autoreset
from vecbattle.envs.step.stepper import Arrays, Stepper

RENDER_MODES = ["ansi", "human"]


class Lone:
    """A *seat* indexes the stepper's arrays: `(0,)` for one learner, and `(0, player)` for two."""

    def __init__(self, options: EnvOptions, seed: int | None, render_mode: str | None) -> None:
        self._options, self._prints = options, one_of("render_mode", render_mode, (*RENDER_MODES, None)) == "human"
        self.stepper = Stepper(options, 1, seed, Autoreset.DISABLED, threads=1)
        self._seen: Arrays = {}

    def sample(self, seat: tuple[int, ...], random: np.random.Generator) -> Any:
        return self.stepper.random_actions(random)[seat]

    def reset(self, seed: int | None) -> None:
        self.stepper.reset(seed)
        self._look()

    def step(self, actions: Any) -> tuple[bool, bool]:
        """Returns `terminated` and `truncated`."""
        if self.stepper.ended()[0]:
            raise ResetNeeded("the episode is over: call reset()")
        self.stepper.step(actions)
        self._look()
        return bool(self.stepper.results["terminated"][0]), bool(self.stepper.results["truncated"][0])

    def _look(self) -> None:
        self._seen = spaces.observed(self._options, self.stepper.now)
        if self._prints:
            self.render()

    def observation(self, seat: tuple[int, ...]) -> Arrays:
        return {name: values[seat] for name, values in self._seen.items()}

    def reward(self, seat: tuple[int, ...]) -> float:
        return float(self.stepper.results["reward"][seat])

    def info(self, seat: tuple[int, ...]) -> dict[str, Any]:
        results = self.stepper.results
        info = {name: results[name][seat].item() for name in self._options.reported}
        if self.stepper.ended()[0]:
            info["winner"] = int(results["winner"][0])
        if self._options.full_state:
            info["full_state"] = self.stepper.now["full_state"][seat]
        return info

    def render(self) -> str | None:
        text = self.stepper.describe(0)
        if self._prints:
            print(text)
            return None
        return text
