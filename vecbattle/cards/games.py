"""Many games stepped at once."""

import numbers
import os
from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vecbattle.cards.decks import Deck, as_deck
from vecbattle.cards.engine.batches import ACTIONS, Batch, Mask, Row, Shown, deal, sample, step_games
from vecbattle.cards.engine.running import DeckList
from vecbattle.cards.engine.seeing import Seen
from vecbattle.cards.engine.state import NONE
from vecbattle.cards.positions import as_seed
from vecbattle.jit import array, as_numpy

MOST_GAMES = 2**20


def _read_only(values: NDArray[Any]) -> NDArray[Any]:
    view = values.view()
    view.flags.writeable = False
    return view


def _pairs(decks: Any) -> list[tuple[list[int], ...]]:
    if not isinstance(decks, str | os.PathLike | Sequence | np.ndarray) or (isinstance(decks, Sequence) and not decks):
        raise ValueError("decks must be a deck or a list of decks")
    is_one = isinstance(decks, str | os.PathLike) or isinstance(decks[0], numbers.Integral)
    given: Any = [decks] if is_one else decks
    lists = list(map(as_deck, given))
    return [tuple(lists)] if len(lists) == 2 else list(product(lists, repeat=2))


class Games:
    """`n` games, each waiting for one action from its `player`.

    One deck plays itself. Of two, player 0 has the first. More than two play every ordered pair in turn. The arrays are
    read-only, and `step` and `reset` change them in place.
    """

    def __init__(self, decks: Deck | Sequence[Deck], n: int, seed: int = 0) -> None:
        if not isinstance(n, numbers.Integral) or not 1 <= n <= MOST_GAMES:
            raise ValueError(f"n must be a whole number from 1 to {MOST_GAMES:,}, not {n!r}")
        self._pairs: NDArray[np.void] = np.array(_pairs(decks), np.int16).view(np.dtype(DeckList))
        self._seed: int = as_seed(seed)
        self._dealt: NDArray[np.int64] = np.zeros(n, np.int64)  # how many games each row has had
        self._allocate(int(n))
        self.reset()

    def __len__(self) -> int:
        return self._batch.size

    def __getstate__(self) -> dict[str, Any]:
        memory = [as_numpy(part).view(np.uint8) for part in self._memory]
        return {**vars(self), "_memory": memory, "_batch": self._batch.random_opponent}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._allocate(len(self._dealt))
        self._batch.random_opponent = state["_batch"]
        for part, stored in zip(self._memory, state["_memory"], strict=True):
            as_numpy(part).view(np.uint8)[:] = stored

    def _allocate(self, n: int) -> None:
        self._memory: tuple[Any, ...] = (array(Row, n), array(Shown, n), array(Mask, n), array(Seen, n))
        self._batch = batch = Batch(n)
        batch.rows, batch.shown, batch.masks, batch.seen = self._memory

    def _reseed(self, seed: int) -> None:
        """The next games dealt are those that a new batch with this seed would start with."""
        self._seed, self._dealt[:] = as_seed(seed), 0

    def _shown(self, field: str) -> NDArray[Any]:
        return _read_only(as_numpy(self._memory[1])[field])

    @property
    def player(self) -> NDArray[np.int8]:
        """Who is to act, and whose view `observation` is. It is 0 once a game is over."""
        return self._shown("player")

    @property
    def done(self) -> NDArray[np.bool_]:
        return self._shown("done")

    @property
    def winner(self) -> NDArray[np.int8]:
        """0 or 1, 2 for a draw, and -1 while a game runs."""
        return self._shown("winner")

    @property
    def reason(self) -> NDArray[np.int8]:
        """As in `MatchResult`, and 0 while a game runs."""
        return self._shown("reason")

    @property
    def turn(self) -> NDArray[np.int16]:
        return self._shown("turn")

    @property
    def mask(self) -> NDArray[np.bool_]:
        """Each game's legal actions: 0 to 125 pick an option, 126 shows more options, and 127 stops picking."""
        return _read_only(as_numpy(self._memory[2]).view(np.bool_).reshape(len(self), ACTIONS))

    @property
    def observation(self) -> NDArray[np.int16]:
        """One row of integers a game."""
        return _read_only(self.fields.view(np.int16).reshape(len(self), -1))

    @property
    def fields(self) -> NDArray[np.void]:
        """The same memory as `observation`, by name."""
        return _read_only(as_numpy(self._memory[3]))

    def random_actions(self) -> NDArray[np.int64]:
        actions = np.empty(len(self), np.int64)
        sample(self._batch, actions)
        return actions

    def step(self, actions: ArrayLike) -> None:
        """Takes one action a game. A finished game ignores its action. An illegal one changes no game."""
        self._step(actions, ~self.done)

    def _step(self, actions: ArrayLike, which: NDArray[np.bool_]) -> None:
        given = np.asarray(actions)
        if given.shape != (len(self),) or given.dtype.kind not in "iu":
            raise ValueError(f"actions must be {len(self)} integers, not {given.dtype} of shape {given.shape}")
        refused = step_games(self._batch, which, np.ascontiguousarray(given, np.int64))
        if refused != NONE:
            legal = np.flatnonzero(self.mask[refused]).tolist()
            raise ValueError(f"action {given[refused]} is illegal in game {refused}, whose legal actions are {legal}")

    def reset(self, which: ArrayLike | None = None) -> None:
        """Deals new games in place of all, or of those that a boolean array marks."""
        marked = np.ones(len(self), np.bool_) if which is None else np.array(which)
        if marked.shape != (len(self),) or marked.dtype != np.bool_:
            raise ValueError(f"which must be {len(self)} booleans, not {marked.dtype} of shape {marked.shape}")
        deal(self._batch, marked, self._pairs, len(self._pairs), self._seed, self._dealt)
