"""The player `mcts`."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vecbattle.actions.numbering import action_in
from vecbattle.batch.battles import Battles, store_of
from vecbattle.batch.checks import checked_rows, checked_seed, checked_side, whole_number
from vecbattle.batch.replaying import RowReplay
from vecbattle.batch.threads import finish, submit
from vecbattle.dex.formats import Rules
from vecbattle.dex.names import quoted
from vecbattle.jit import INTERPRETED, array
from vecbattle.jit.structs import dtype_of
from vecbattle.observations.layouts import layout_for
from vecbattle.search.mcts import tree
from vecbattle.search.mcts.evaluation import SampledRoot
from vecbattle.search.roots.predictions import pool_of
from vecbattle.search.roots.sampler import RootSampler, knowledge_of, row_knowledge
from vecbattle.search.text import Action
from vecbattle.teams.pools import TeamPool

_MOST_ITERATIONS, _MOST_SAMPLES, _MOST_NODES = 2**24, 4096, 2**17  # visits are counted in 32-bit floats
_CHUNK = 16 if INTERPRETED else 2**14  # iterations between looks at Ctrl-C


@dataclass(frozen=True)
class Statistics:
    """What a search found. The arrays are shaped like the player's mask."""

    action: Action
    visits: NDArray[np.int64]
    values: NDArray[np.float32]  # the mean for each action, where more is better; NaN if it was never tried


class _TreeMemory:
    """The memory of one tree, which is reused from decision to decision."""

    def __init__(self, iterations: int, samples: int) -> None:
        count = min(_MOST_NODES, 4 * iterations + 64)
        self._roots, self._nodes = array(SampledRoot, samples), np.empty(count, dtype_of(tree.Node))
        self._table = np.empty(1 << (2 * count - 1).bit_length(), np.int32)
        self.tree = tree.Tree(self._roots, self._nodes, self._table, samples, count, len(self._table))


class MCTS:
    """Simultaneous-move tree search over `samples` roots drawn from the player's view, for `iterations` in all.

    `value` replaces the built-in value of leaves. It takes up to `batch_size` observations of the searching player,
    in the form `observation`, and returns for each a number from -1 (lost) to 1 (won). `teams` replaces the format's
    pool as the source of hidden sets. A choice depends only on the view and these arguments.
    """

    def __init__(
        self,
        iterations: int = 1000,
        samples: int = 16,
        *,
        seed: int = 0,
        value: Callable[[NDArray[Any]], ArrayLike] | None = None,
        observation: Literal["vector", "ids"] = "vector",
        batch_size: int = 32,
        teams: Any = None,
    ) -> None:
        self._iterations = whole_number("iterations", iterations, 1, _MOST_ITERATIONS)
        self._samples = min(self._iterations, whole_number("samples", samples, 1, _MOST_SAMPLES))
        self._seed, self._batch_size = checked_seed(seed), whole_number("batch_size", batch_size, 1, _MOST_SAMPLES)
        if value is not None and not callable(value):
            raise TypeError(f"`value` is a function of a batch of observations, not {quoted(value)}")
        if observation not in ("vector", "ids"):
            raise ValueError(f"a value function's observation is 'vector' or 'ids', not {quoted(observation)}")
        self._value, self._form, self._teams = value, observation, teams
        self._pools: dict[str, TeamPool] = {}
        self._spare: list[_TreeMemory] = []

    def __repr__(self) -> str:
        return f"MCTS(iterations={self._iterations}, samples={self._samples})"

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_spare": [], "_pools": {}}

    def search(self, view: Any, opponent_team: Any = None, *, format: str | None = None) -> Statistics:
        """`view` and `opponent_team` are as for `search_begin`."""
        found, knowledge = knowledge_of(view, format)
        return self._search(RootSampler(found, knowledge, opponent_team, self._pool(found.id)), even_if_forced=True)

    def choose_action(self, view: Any, opponent_team: Any = None, *, format: str | None = None) -> Action:
        """A number in singles and a pair in doubles, such as `Observer.choice` takes."""
        found, knowledge = knowledge_of(view, format)
        return self._search(RootSampler(found, knowledge, opponent_team, self._pool(found.id))).action

    def choose_actions(self, battles: Battles, rows: ArrayLike, side: int | str) -> NDArray[np.int64]:
        """Actions for one side of these rows, shared among the batch's threads: [rows], or [rows, 2] in doubles."""
        store, player, picked = store_of(battles), checked_side(side), checked_rows(rows, len(battles)).tolist()
        format, actions = store.sampler.format, np.zeros((len(picked), *battles.mask.shape[2:-1]), np.int64)
        pool, places, stop = self._pool(format.id), iter(range(len(picked))), threading.Event()

        def work() -> None:
            for place in places:
                if not stop.is_set() and store.to_act[picked[place], player]:
                    knowledge = row_knowledge(RowReplay(store, picked[place]).catch_up(), player)
                    actions[place] = self._search(RootSampler(format, knowledge, None, pool)).action

        # A user's value function is called from this thread only.
        helpers = [submit(work) for _ in range(0 if self._value else min(store.threads, len(picked)) - 1)]
        try:
            work()
        except BaseException:
            stop.set()
            raise
        finally:
            finish(helpers)
        for helper in helpers:
            helper.result()
        return actions

    def _pool(self, format_id: str) -> TeamPool:
        if format_id not in self._pools:
            self._pools[format_id] = pool_of(format_id, self._teams)
        return self._pools[format_id]

    def _search(self, sampler: RootSampler, even_if_forced: bool = False) -> Statistics:
        try:
            memory = self._spare.pop()
        except IndexError:
            memory = _TreeMemory(self._iterations, self._samples)
        slots, knowledge = sampler.format.rules.slots, sampler.knowledge
        tree.start_tree(knowledge, memory.tree, sampler.sampled, sampler.library.set_index, self._seed)
        options = memory.tree.roots[0].position.legal.players[knowledge.player]
        if not options.slots[0]:
            raise ValueError("the player is not asked for a choice")
        if even_if_forced or sum(bits.bit_count() for bits in options.slots) > slots:
            self._iterate(memory.tree, sampler.format.rules)
        count = sampler.format.action_count
        visits, totals = np.zeros((2, count) if slots == 1 else (2, slots, count), np.float32)
        decision = tree.read_root(memory.tree, visits, totals, visits.shape[-1])
        self._spare.append(memory)
        action = action_in(decision, 0) if slots == 1 else (action_in(decision, 0), action_in(decision, 1))
        return Statistics(action, visits.astype(np.int64), totals / np.where(visits > 0, visits, np.float32("nan")))

    def _iterate(self, searched: tree.Tree, rules: Rules) -> None:
        if self._value is None:
            while left := self._iterations - searched.iterations:
                tree.iterate(searched, min(left, _CHUNK))
            return
        layout, paths = layout_for(rules, self._form), array(tree.TreePath, self._batch_size)
        while left := min(self._batch_size, self._iterations - searched.iterations):
            leaves = np.empty((left, layout.size), layout.dtype)
            vectors, ids = (leaves if leaves.dtype == kind else np.empty(0, kind) for kind in (np.float32, np.int16))
            if count := tree.gather_leaves(searched, paths, vectors, ids, self._form == "ids", left):
                tree.back_up_all(searched, paths, _checked_values(self._value(leaves[:count]), count), count)


def _checked_values(given: ArrayLike, count: int) -> NDArray[np.float32]:
    values = np.array(np.asarray(given), np.float32).reshape(-1)
    if len(values) != count or not np.isfinite(values).all():
        found = f"{len(values)} values" if len(values) != count else "one that is not finite"
        raise ValueError(
            f"the value function must return a finite number for each of {count} observations, not {found}"
        )
    return values
