"""The card game as a Gymnasium vector environment."""

from collections.abc import Callable, Sequence
from typing import Any, Literal, TypeAlias

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from vecbattle.cards.decks import Deck
from vecbattle.cards.engine.batches import ACTIONS
from vecbattle.cards.engine.phases import OTHER_REASON
from vecbattle.cards.games import Games

Observations: TypeAlias = NDArray[np.int16]
Opponent: TypeAlias = Literal["random"] | Callable[[Observations, NDArray[np.bool_]], ArrayLike]

_REWARDS = np.array([1, -1, 0, 0], np.float32)  # by winner, where -1 is the last


class CardsVectorEnv(VectorEnv[Observations, Any, Any]):
    """The learner is player 0. A game that has ended is dealt again by the next step, which ignores its action."""

    def __init__(self, decks: Deck | Sequence[Deck], n: int, seed: int, opponent: Opponent) -> None:
        if opponent != "random" and not callable(opponent):
            raise ValueError(f"opponent must be 'random' or a function of observations and masks, not {opponent!r}")
        self._games, self._opponent, self._is_reset = Games(decks, n, seed), opponent, False
        self._games._batch.random_opponent = opponent == "random"
        self._games._reseed(seed)
        self.metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP, "render_modes": []}
        self.num_envs = len(self._games)
        self.single_observation_space = spaces.Box(0, 2**15 - 1, self._games.observation.shape[1:], np.int16)
        self.single_action_space = spaces.Discrete(ACTIONS)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def _let_opponent_act(self) -> None:
        games = self._games
        while callable(self._opponent) and (waiting := games.player == 1).any():
            chosen = np.asarray(self._opponent(games.observation[waiting], games.mask[waiting]))
            if chosen.shape != (waiting.sum(),):
                raise ValueError(f"the opponent must give {waiting.sum()} actions, not the shape {chosen.shape}")
            actions = np.zeros(len(games), chosen.dtype)
            actions[waiting] = chosen
            games._step(actions, waiting)

    def action_masks(self) -> NDArray[np.bool_]:
        return self._games.mask.copy()

    def _info(self) -> dict[str, Any]:
        return {"action_mask": self.action_masks(), "_action_mask": np.ones(self.num_envs, np.bool_)}

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, dict[str, Any]]:
        super().reset(seed=seed)
        if seed is not None:
            self._games._reseed(seed)
        self._games.reset((options or {}).get("reset_mask"))
        self._let_opponent_act()
        self._is_reset = True
        return self._games.observation.copy(), self._info()

    def step(self, actions: ArrayLike) -> tuple[Observations, Any, Any, Any, dict[str, Any]]:
        if not self._is_reset:
            raise ResetNeeded("call reset before step")
        games, ended = self._games, self._games.done.copy()
        games.step(actions)
        games.reset(ended)
        self._let_opponent_act()
        cut_short = games.reason == OTHER_REASON
        return games.observation.copy(), _REWARDS[games.winner], games.done & ~cut_short, cut_short, self._info()


def make_vec(decks: Deck | Sequence[Deck], n: int, seed: int = 0, *, opponent: Opponent = "random") -> CardsVectorEnv:
    """`Games` as a Gymnasium `VectorEnv`, with masks in `info["action_mask"]` and a reward of 1 or -1 at the end."""
    return CardsVectorEnv(decks, n, seed, opponent)
