"""The memory of a batch, and the parts of its rows' histories that only Python holds."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any, cast

import numpy as np
from numpy.typing import DTypeLike, NDArray

from vecbattle.batch import kernels
from vecbattle.batch.checks import check_memory, fault_in
from vecbattle.batch.dealing import Dealer, Hand, Source
from vecbattle.batch.history import LONGEST_EVENT, WORD_LIMIT, History
from vecbattle.batch.play import Prompt
from vecbattle.batch.rows import BATTLE_STRIDE, Batch
from vecbattle.batch.threads import in_shares
from vecbattle.engine.state import Battle
from vecbattle.jit import as_numpy, size_of
from vecbattle.jit.structs import CACHE_LINE, dtype_of
from vecbattle.teams.pools import Pool
from vecbattle.view.actions import DOUBLES_ACTIONS, SINGLES_ACTIONS

Rows = NDArray[np.int64]
_ROW_SIZE = BATTLE_STRIDE + size_of(History) + 512  # the last for masks, actions and the like


def _zeros(shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """Starts on a cache line."""
    memory = np.zeros(math.prod(shape) * np.dtype(dtype).itemsize + CACHE_LINE, np.uint8)
    return np.ndarray(shape, dtype, memory, -memory.ctypes.data % CACHE_LINE)


def read_only(values: NDArray[Any]) -> NDArray[Any]:
    """A view that cannot be made writeable again."""
    return np.frombuffer(values.data.toreadonly(), values.dtype).reshape(values.shape)


def _same_pool(one: Source, other: Source) -> bool:
    return isinstance(one, Pool) and isinstance(other, Pool) and one.digest == other.digest


class Store:
    """Takes only checked arguments. Its rows hold no battles until they are started, copied to or replayed."""

    def __init__(self, dealer: Dealer, count: int, seed: int, first_index: int, threads: int) -> None:
        check_memory(count, _ROW_SIZE)
        self.dealer, self.count, self.seed, self.threads = dealer, count, seed, threads
        slots = dealer.format.rules.slots
        self._battles = _zeros((count, BATTLE_STRIDE), np.uint8)
        self._prompts = _zeros((count, size_of(Prompt)), np.uint8)
        self.histories = _zeros((count,), dtype_of(History))
        self.masks = _zeros((count, 2, SINGLES_ACTIONS) if slots == 1 else (count, 2, 2, DOUBLES_ACTIONS), np.bool_)
        self.to_act, self.done = _zeros((count, 2), np.bool_), _zeros((count,), np.bool_)
        self.winners, self.turns = _zeros((count,), np.int8), _zeros((count,), np.int32)
        arrays = (self._battles, self.histories, self._prompts, self.masks, self.to_act, self.done, self.winners)
        self.batch = Batch(*(each.ctypes.data for each in (*arrays, self.turns)), first_index, slots)
        # An entry counts only while the row's history says so, and is overwritten by the next.
        self.archives: dict[int, bytes] = {}
        self.guests: NDArray[np.object_] | None = None

    def battle(self, row: int) -> Battle:
        """The live struct. Nothing but the batch's kernels may write to it."""
        return Battle.from_buffer(self._battles[row])

    def prompt(self, row: int) -> Prompt:
        return Prompt.from_buffer(self._prompts[row])

    def history(self, row: int) -> History:
        return History.from_buffer(self.histories.view(np.uint8), row * size_of(History))

    def words(self, row: int) -> bytes:
        history = self.history(row)
        return (self.archives[row] if history.has_archive else b"") + bytes(as_numpy(history.words)[: history.length])

    def team_of(self, row: int, player: int) -> tuple[Pool, int]:
        history = self.history(row)
        pool = self.guest_pools()[row, player] if history.is_guest[player] else self.dealer.sources[player]
        return cast("Pool", pool), history.origin.teams[player]

    def guest_pools(self) -> NDArray[np.object_]:
        if self.guests is None:
            self.guests = np.empty((self.count, 2), object)
        return self.guests

    def run(self, kernel: Callable[..., Any], count: int, *arguments: object) -> list[Any]:
        """Shares out a kernel that takes the batch first and `start, stop` last."""
        return in_shares(partial(kernel, self.batch, *arguments), count, self.threads)

    def deal(self, rows: Rows, seed: int | None = None) -> Hand:
        """For each row's next episode, or with a seed its first. The caller must then start them."""
        hand = self.dealer.deal(self.seed if seed is None else seed, len(rows))
        if seed is not None:
            self.seed, self.histories["episode"] = seed, -1
        for player, pools in hand.pools.items():
            self.guest_pools()[rows, player] = np.fromiter(pools, object, len(pools))
        return hand

    def start(self, rows: Rows, seed: int | None = None) -> None:
        hand = self.deal(rows, seed)
        self.run(kernels.start_rows, len(rows), hand.setup, rows)

    def copy(self, source: "Store", sources: Rows, targets: Rows) -> None:
        """No row is both read and written."""
        self.run(kernels.copy_rows, len(targets), source.batch, targets, sources)
        if source.archives:
            archived = source.histories["has_archive"][sources]
            for target, original in zip(targets[archived].tolist(), sources[archived].tolist(), strict=True):
                self.archives[target] = source.archives[original]
        for player, own in enumerate(source.dealer.sources):
            if source.guests is not None:
                self.guest_pools()[targets, player] = source.guests[sources, player]
            if isinstance(own, Pool) and not _same_pool(own, self.dealer.sources[player]):
                is_guest = self.histories["is_guest"][:, player]
                self.guest_pools()[targets[~is_guest[targets]], player] = own
                is_guest[targets] = True

    def take_care(self) -> None:
        """Due whenever `batch.needs_care` is set. Archives full histories, and reports a fault."""
        for row in np.flatnonzero(self.histories["length"] > WORD_LIMIT - LONGEST_EVENT).tolist():
            history, self.archives[row] = self.history(row), self.words(row)
            history.length, history.has_archive = 0, True
        self.batch.needs_care = False
        if fault := self.batch.fault:
            self.batch.fault = 0
            raise fault_in(fault - 1, "it now counts as done, with no winner, and `input_log` shows how it got there")
