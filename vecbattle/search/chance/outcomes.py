"""All the results of one step, with their probabilities."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, SupportsIndex

import numpy as np

from vecbattle.batch.checks import checked_flag, whole_number
from vecbattle.dex.variants import MECHANICS
from vecbattle.jit import using
from vecbattle.jit.structs import dtype_of
from vecbattle.search.chance.enumeration import RESULT_LIMIT, DistinctResult, Enumeration, Leaf, enumerate_step
from vecbattle.search.chance.manual import keep, play, prepared
from vecbattle.search.states import POOL, State, decisions_for, new_states

_MOST_PATHS = 50_000_000


class Outcome(NamedTuple):
    probability: float
    state: State


@dataclass(frozen=True)
class Outcomes:
    """Likeliest first. Their probabilities and `left_out` add up to 1."""

    results: Sequence[Outcome]
    left_out: float

    def __iter__(self) -> Iterator[Outcome]:
        return iter(self.results)

    def __len__(self) -> int:
        return len(self.results)

    def __getitem__(self, place: int) -> Outcome:
        return self.results[place]


def outcomes(
    state: SupportsIndex,
    actions: Any,
    *,
    group_rolls: bool = False,
    rolls: int | None = None,
    limit: int = 4096,
    max_paths: int = 500_000,
) -> Outcomes:
    """The distinct positions that p1's and p2's actions can lead to, as new states.

    `group_rolls` merges results that differ only in how much HP is left, and keeps the probabilities exact. `rolls`
    below all (16, or 39 in Gens 1 and 2) lets the middle one of each run of damage rolls stand for the run, which is
    quicker and inexact. Only the likeliest `limit` results are kept, and the step is played in at most `max_paths`
    ways.
    """
    with using(POOL.find(state)._search.rules):
        rolls = MECHANICS.damage_rolls if rolls is None else whole_number("rolls", rolls, 1, MECHANICS.damage_rolls)
    walk = Enumeration(rolls, not checked_flag("group_rolls", group_rolls))
    walk.play_limit = whole_number("max_paths", max_paths, 1, _MOST_PATHS)
    limit = whole_number("limit", limit, 1, RESULT_LIMIT)
    with POOL.lock:
        parent = POOL.find(state)
        step = prepared(parent, decisions_for([parent], [actions])[0].tolist())
        results = np.empty(min(RESULT_LIMIT, walk.play_limit), dtype_of(DistinctResult))
        enumerate_step(walk, step, results, np.empty(walk.play_limit, dtype_of(Leaf)))
        order = np.argsort(-results["probability"][: walk.result_count], kind="stable")[:limit]
        with new_states([parent._search] * len(order)) as children:
            for child, draws in zip(children, results["draws"][order], strict=True):
                play(step, draws)
                keep(step, child)
    probabilities = results["probability"][order].tolist()
    is_whole = walk.is_whole and len(order) == walk.result_count
    left_out = 0.0 if is_whole else max(0.0, 1 - math.fsum(probabilities))
    return Outcomes(tuple(map(Outcome, probabilities, children)), left_out)
