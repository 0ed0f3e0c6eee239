"""The player `PUCT`."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vecbattle.batch.battles import Battles, store_of
from vecbattle.batch.checks import checked_rows, checked_seed, checked_side, whole_number
from vecbattle.batch.replaying import RowReplay
from vecbattle.dex.formats import Format
from vecbattle.dex.names import quoted
from vecbattle.jit import Array, array
from vecbattle.observations.layouts import layout_for
from vecbattle.players.policies import Policy, Seen, act
from vecbattle.search.mcts.memory import MOST_SAMPLES, Statistics, TreeMemory, checked_values
from vecbattle.search.puct.walks import Need, Walk, gather_observations, take_answers
from vecbattle.search.roots.predictions import pool_of
from vecbattle.search.roots.sampler import RootSampler, knowledge_of, row_knowledge
from vecbattle.search.text import Action
from vecbattle.teams.pools import TeamPool

_MOST_LEAVES, _MOST_BATCH = 2**17, 2**16


@dataclass(frozen=True)
class Targets:
    """What the searches of some rows found, a row each. A row whose player is not asked has no visits."""

    actions: NDArray[np.int64]
    visits: NDArray[np.int64]  # shaped like the player's masks
    values: NDArray[np.float32]  # the mean for each action; NaN if it was never tried
    observations: NDArray[Any]  # the player's, before any encoder


def _number(name: str, value: Any, highest: float) -> float:
    if not isinstance(value, Real) or isinstance(value, bool):
        raise TypeError(f"{name} must be a number, not {quoted(value)}")
    if not 0 <= float(value) <= highest:
        raise ValueError(f"{name} must be from 0 to {highest}, not {quoted(value)}")
    return float(value)


class PUCT:
    """Tree search in which `network` gives the priors and the values, for `leaves` leaves a decision.

    `network` is called as a policy is, and may be a `Policy`. It returns `(logits, values)`: logits in the shape of the
    masks, and for each observation a value from -1 (lost) to 1 (won). A call has at most `batch_size` observations,
    and at most `leaves_at_once` from one battle. `smoothing` is the share of the priors that is spread evenly over the
    legal actions. A position is a leaf `expand_after` times before the search looks past it. `samples`, `seed` and
    `teams` are as for `MCTS`.
    """

    def __init__(
        self,
        network: Policy | Callable[[Seen], tuple[ArrayLike, ArrayLike]],
        leaves: int = 200,
        samples: int = 16,
        *,
        exploration: float = 0.5,
        smoothing: float = 0.25,
        expand_after: int = 8,
        batch_size: int = 512,
        leaves_at_once: int = 8,
        seed: int = 0,
        teams: Any = None,
    ) -> None:
        if not isinstance(network, Policy) and not callable(network):
            raise TypeError(f"a network is a function that returns (logits, values), not {quoted(network)}")
        self._network = network if isinstance(network, Policy) else Policy(network)
        if self._network.initial_state is not None or self._network.slot_by_slot or self._network.events:
            raise ValueError("a search cannot use a network with an `initial_state`, `slot_by_slot` or `events`")
        self._form = self._network.observation or "vector"
        self._leaves = whole_number("leaves", leaves, 1, _MOST_LEAVES)
        self._samples = min(self._leaves, whole_number("samples", samples, 1, MOST_SAMPLES))
        self._exploration, self._smoothing = (
            _number("exploration", exploration, 1000),
            _number("smoothing", smoothing, 1),
        )
        self._expand_after = whole_number("expand_after", expand_after, 1, _MOST_LEAVES)
        batch_size = whole_number("batch_size", batch_size, 1, _MOST_BATCH)
        self._walks_a_tree = min(batch_size, whole_number("leaves_at_once", leaves_at_once, 1, _MOST_BATCH))
        self._trees_at_once = batch_size // self._walks_a_tree
        self._seed, self._teams = checked_seed(seed), teams
        self._pools: dict[str, TeamPool] = {}
        self._spare: list[TreeMemory] = []
        self._spare_walks: list[Array[Walk]] = []

    def __repr__(self) -> str:
        return f"PUCT(leaves={self._leaves}, samples={self._samples})"

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_spare": [], "_spare_walks": [], "_pools": {}}

    def search(self, view: Any, opponent_team: Any = None, *, format: str | None = None) -> Statistics:
        """`view` and `opponent_team` are as for `search_begin`."""
        return self._search_view(view, opponent_team, format, even_if_forced=True)

    def choose_action(self, view: Any, opponent_team: Any = None, *, format: str | None = None) -> Action:
        """A number in singles and a pair in doubles, such as `Observer.choice` takes."""
        return self._search_view(view, opponent_team, format, even_if_forced=False).action

    def search_rows(self, battles: Battles, rows: ArrayLike | None, side: int | str) -> Targets:
        """Searches for one side of these rows, or with `None` of all, many at a time."""
        return self._search_rows(battles, rows, side, even_if_forced=True)

    def choose_actions(self, battles: Battles, rows: ArrayLike, side: int | str) -> NDArray[np.int64]:
        """Actions for one side of these rows: [rows], or [rows, 2] in doubles."""
        return self._search_rows(battles, rows, side, even_if_forced=False).actions

    def _pool(self, format_id: str) -> TeamPool:
        if format_id not in self._pools:
            self._pools[format_id] = pool_of(format_id, self._teams)
        return self._pools[format_id]

    def _search_view(self, view: Any, opponent_team: Any, format_id: str | None, even_if_forced: bool) -> Statistics:
        format, knowledge = knowledge_of(view, format_id)
        sampler = RootSampler(format, knowledge, opponent_team, self._pool(format.id))
        return self._search_together([sampler], even_if_forced)[0][0]

    def _search_rows(self, battles: Battles, rows: ArrayLike | None, side: int | str, even_if_forced: bool) -> Targets:
        store, player, picked = store_of(battles), checked_side(side), checked_rows(rows, len(battles))
        format, shape = store.sampler.format, (len(picked), *battles.mask.shape[2:])
        layout, pool = layout_for(format.rules, self._form), self._pool(format.id)
        targets = Targets(
            np.zeros(shape[:-1], np.int64),
            np.zeros(shape, np.int64),
            np.full(shape, np.nan, np.float32),
            np.zeros((len(picked) if even_if_forced else 0, layout.size), layout.dtype),
        )
        asked = np.flatnonzero(store.to_act[picked, player])
        for start in range(0, len(asked), self._trees_at_once):
            places = asked[start : start + self._trees_at_once]
            known = (row_knowledge(RowReplay(store, row).catch_up(), player) for row in picked[places].tolist())
            found, seen = self._search_together(
                [RootSampler(format, each, None, pool) for each in known], even_if_forced
            )
            for place, each in zip(places, found, strict=True):
                targets.actions[place], targets.visits[place], targets.values[place] = (
                    each.action,
                    each.visits,
                    each.values,
                )
            if even_if_forced:
                targets.observations[places] = seen
        return targets

    def _tree_memory(self) -> TreeMemory:
        try:
            return self._spare.pop()
        except IndexError:
            return TreeMemory(self._leaves, self._samples, self._exploration, has_network=True)

    def _walks(self, count: int) -> Array[Walk]:
        with suppress(IndexError):
            if len(walks := self._spare_walks.pop()) >= count:
                return walks
        return array(Walk, max(1, count))

    def _search_together(self, samplers: list[RootSampler], even_if_forced: bool) -> tuple[list[Statistics], Any]:
        """Also gives the observations of the roots that were searched."""
        format, memories = samplers[0].format, [self._tree_memory() for _ in samplers]
        started = [
            (memory.tree, memory.start(sampler, self._seed)) for memory, sampler in zip(memories, samplers, strict=True)
        ]
        trees = [tree for tree, has_choice in started if has_choice or even_if_forced]
        count = len(trees) * self._walks_a_tree
        walks = self._walks(count)
        for index in range(count):
            place, turn = divmod(index, self._walks_a_tree)
            walks[index].tree, walks[index].need = trees[place], Need.NOTHING if turn else Need.START
        observations = self._one_call(format, walks, count, leaves=0)
        while len(self._one_call(format, walks, count, self._leaves)):
            pass
        found = [memory.statistics(format, memory.tree.roots[0].baseline) for memory in memories]
        self._spare += memories
        self._spare_walks.append(walks)
        return found, observations

    def _one_call(self, format: Format, walks: Array[Walk], count: int, leaves: int) -> NDArray[Any]:
        """Takes each walk to where it needs the network, and gives it the answer. Returns the observations."""
        rules, layout = format.rules, layout_for(format.rules, self._form)
        seen = np.empty((count, layout.size), layout.dtype)
        masks = np.empty((count, *[rules.slots] * (rules.slots > 1), format.action_count), np.bool_)
        as_ids = self._form == "ids"
        vectors, ids = (seen if seen.dtype == kind else np.empty(0, kind) for kind in (np.float32, np.int16))
        if rows := gather_observations(rules, walks, count, leaves, self._expand_after, vectors, ids, as_ids, masks):
            # The roots' observations are kept as targets, so the network gets a copy that it may change.
            shown = {"observation": seen[:rows] if leaves else seen[:rows].copy(), "action_mask": masks[:rows].copy()}
            logits, values = _checked_answer(act(self._network, shown, None)[0], masks[:rows])
            take_answers(rules, walks, count, logits, values, self._smoothing)
        return seen[:rows]


def _checked_answer(answer: Any, masks: NDArray[np.bool_]) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    if not isinstance(answer, tuple | list) or len(answer) != 2:
        raise TypeError(f"the network must return (logits, values), not {quoted(answer)}")
    logits = np.ascontiguousarray(answer[0], np.float32)
    if logits.shape != masks.shape:
        raise ValueError(f"the network must return logits of the masks' shape, {masks.shape}, not {logits.shape}")
    if (masks & ~(logits < math.inf)).any():
        raise ValueError("the network gave a legal action a logit that is NaN or +inf")
    return logits, checked_values("the network", answer[1], len(masks))
