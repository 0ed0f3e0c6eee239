"""The memory of a batch, and the parts of its rows' histories that only Python holds.

Ctrl-C can stop Python between any two lines, but cannot stop a kernel. So a row changes only in one kernel call or one
assignment. What it needs from Python, a pool or an archive, is stored beforehand under a key made from its content.
The row takes that key as it changes, and nothing that a row refers to is ever overwritten.
"""

import hashlib
import math
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

from vecbattle.actions.numbering import Options
from vecbattle.batch import kernels
from vecbattle.batch.checks import check_memory, fault_in
from vecbattle.batch.history import FULL, History
from vecbattle.batch.play import LegalActions
from vecbattle.batch.rows import BATTLE_STRIDE, FOUR_SIDED_STRIDE, Batch
from vecbattle.batch.sampling import SetupWithTeams, TeamSampler
from vecbattle.batch.threads import in_shares
from vecbattle.engine.state.battle import Battle
from vecbattle.jit import size_of
from vecbattle.jit.structs import CACHE_LINE, dtype_of
from vecbattle.teams.pools import TeamPool

T = TypeVar("T")
Rows = NDArray[np.int64]
_ROW_EXTRAS = size_of(History) + 512  # the last for masks, actions and the like


def _zeros(shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """Starts on a cache line."""
    memory = np.zeros(math.prod(shape) * np.dtype(dtype).itemsize + CACHE_LINE, np.uint8)
    return np.ndarray(shape, dtype, memory, -memory.ctypes.data % CACHE_LINE)


def read_only(values: NDArray[Any]) -> NDArray[Any]:
    """A view that cannot be made writeable again."""
    return np.frombuffer(values.data.toreadonly(), values.dtype).reshape(values.shape)


def _picked(table: dict[int, T], *keys: NDArray[np.int64]) -> dict[int, T]:
    return {key: table[key] for each in keys for key in set(each.ravel().tolist()) if key}


class Store:
    """Takes only checked arguments. Its rows hold no battles until they are started, copied to or replayed."""

    def __init__(self, sampler: TeamSampler, count: int, seed: int, first_index: int, threads: int) -> None:
        self.sides = sides = len(sampler.sources)
        stride = FOUR_SIDED_STRIDE if sides > 2 else BATTLE_STRIDE
        check_memory(count, stride + _ROW_EXTRAS)
        self.sampler, self.count, self.threads = sampler, count, threads
        slots, actions = sampler.format.rules.slots, sampler.format.action_count
        self._battles = _zeros((count, stride), np.uint8)
        self._legal_actions = _zeros((count + 1, sides * size_of(Options)), np.uint8)  # the last struct overhangs
        self.histories = _zeros((count,), dtype_of(History))
        self._history_bytes = self.histories.view(np.uint8).reshape(count, size_of(History))
        self.masks = _zeros((count, sides, actions) if slots == 1 else (count, sides, slots, actions), np.bool_)
        self.to_act, self.done = _zeros((count, sides), np.bool_), _zeros((count,), np.bool_)
        self.winners, self.turns = _zeros((count,), np.int8), _zeros((count,), np.int32)
        arrays = (self._battles, self.histories, self._legal_actions, self.masks, self.to_act, self.done, self.winners)
        self.batch = Batch(*(each.ctypes.data for each in (*arrays, self.turns)), first_index, slots, seed)
        self.batch.variant = sampler.format.variant.number
        self._own_pools = {source.key: source for source in sampler.sources if isinstance(source, TeamPool)}
        self.pools = dict(self._own_pools)
        self.archives: dict[int, bytes] = {}

    @property
    def seed(self) -> int:
        return self.batch.seed

    def battle(self, row: int) -> Battle:
        """The live struct. Nothing but the batch's kernels may write to it."""
        return Battle.from_buffer(self._battles[row])

    def legal(self, row: int) -> LegalActions:
        return LegalActions.from_buffer(self._legal_actions[row:])

    def history(self, row: int) -> History:
        return History.from_buffer(self._history_bytes[row])

    def history_data(self, row: int) -> bytes:
        history = self.history(row)
        return self.archives.get(history.archive, b"") + bytes(history.data)[: history.length]

    def team_of(self, row: int, player: int) -> tuple[TeamPool, int]:
        history = self.history(row)
        return self.pools[history.pools[player]], history.origin.teams[player]

    def archive(self, data: bytes) -> int:
        """Stores entries of a history, and returns their key. No entries have the key 0."""
        key = int(hashlib.sha256(data).hexdigest()[:15], 16) if data else 0
        self.archives[key] = data
        return key

    def _drop_unused(self) -> None:
        """Waits until most entries are unused, so that the search costs little for each."""
        if len(self.pools) + len(self.archives) > 8 * self.count + 64:
            self.pools = self._own_pools | _picked(self.pools, self.histories["pools"])
            self.archives = _picked(self.archives, self.histories["archive"], self.histories["original"])

    def run(self, kernel: Callable[..., Any], count: int, *arguments: object) -> list[Any]:
        """Shares out a kernel that takes the batch first and `start, stop` last."""
        return in_shares(partial(kernel, self.batch, *arguments), count, self.threads)

    def sample(self, rows: Rows, seed: int | None = None) -> SetupWithTeams:
        """For each row's next episode, or with a seed its first. The caller must then start them."""
        sampled = self.sampler.sample(self.seed if seed is None else seed, len(rows))
        sampled.setup.starts_over = seed is not None
        if sampled.pools:
            self._drop_unused()
        for pools in sampled.pools.values():
            self.pools.update({pool.key: pool for pool in pools})
        return sampled

    def start(self, rows: Rows, seed: int | None = None) -> None:
        sampled = self.sample(rows, seed)
        self.run(kernels.start_rows, len(rows), sampled.setup, rows)

    def copy(self, source: "Store", sources: Rows, targets: Rows) -> None:
        """No row is both read and written."""
        self._drop_unused()
        if not source.pools.keys() <= self._own_pools.keys():
            self.pools.update(_picked(source.pools, source.histories["pools"][sources]))
        if source.archives:
            keys = (source.histories[field][sources] for field in ("archive", "original"))
            self.archives.update(_picked(source.archives, *keys))
        self.run(kernels.copy_rows, len(targets), source.batch, targets, sources)

    def attend(self) -> None:
        """Due whenever `batch.needs_attention` is set. Archives full histories, and reports a fault."""
        self._drop_unused()
        for row in np.flatnonzero(self.histories["length"] > FULL).tolist():
            self.histories[["length", "archive"]][row] = 0, self.archive(self.history_data(row))
        self.batch.needs_attention = False
        if fault := self.batch.fault:
            self.batch.fault = 0
            raise fault_in(fault - 1, "it now counts as done, with no winner, and `input_log` shows how it got there")
