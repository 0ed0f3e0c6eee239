"""The player `mcts`."""

import threading
from collections.abc import Callable
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vecbattle.batch.battles import Battles, store_of
from vecbattle.batch.checks import checked_rows, checked_seed, checked_side, whole_number
from vecbattle.batch.replaying import RowReplay
from vecbattle.batch.threads import finish, submit
from vecbattle.dex.formats import Rules
from vecbattle.dex.names import quoted
from vecbattle.jit import INTERPRETED, array
from vecbattle.observations.layouts import layout_for
from vecbattle.search.mcts import tree
from vecbattle.search.mcts.memory import MOST_SAMPLES, Statistics, TreeMemory, checked_values
from vecbattle.search.roots.predictions import pool_of
from vecbattle.search.roots.sampler import RootSampler, knowledge_of, row_knowledge
from vecbattle.search.text import Action
from vecbattle.teams.pools import TeamPool

_EXPLORATION = 0.5
_MOST_ITERATIONS = 2**24  # visits are counted in 32-bit floats
_CHUNK = 16 if INTERPRETED else 2**14  # iterations between looks at Ctrl-C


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
        self._samples = min(self._iterations, whole_number("samples", samples, 1, MOST_SAMPLES))
        self._seed, self._batch_size = checked_seed(seed), whole_number("batch_size", batch_size, 1, MOST_SAMPLES)
        if value is not None and not callable(value):
            raise TypeError(f"`value` is a function of a batch of observations, not {quoted(value)}")
        if observation not in ("vector", "ids"):
            raise ValueError(f"a value function's observation is 'vector' or 'ids', not {quoted(observation)}")
        self._value, self._form, self._teams = value, observation, teams
        self._pools: dict[str, TeamPool] = {}
        self._spare: list[TreeMemory] = []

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
            memory = TreeMemory(self._iterations, self._samples, _EXPLORATION)
        has_choice = memory.start(sampler, self._seed)
        if has_choice or even_if_forced:
            tree.evaluate_roots(memory.tree)
            self._iterate(memory.tree, sampler.format.rules)
        found = memory.statistics(sampler.format)
        self._spare.append(memory)
        return found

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
                values = checked_values("the value function", self._value(leaves[:count]), count)
                tree.back_up_all(searched, paths, values, count)
