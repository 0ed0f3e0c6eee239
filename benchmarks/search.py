"""The cost of a clone, and the speed of `mcts` and `PUCT`, on one thread."""

import time
from collections.abc import Iterator
from typing import Any

import numpy as np

from benchmarks.engine import beside_showdown
from benchmarks.timing import Figure
from vecbattle import Battles
from vecbattle.search import MCTS, PUCT


def _midgames(count: int, seed: int) -> Battles:
    """Random Battles after 20 steps of random play."""
    battles = Battles("gen9randombattle", count, seed, threads=1)
    for _ in range(20):
        battles.step(battles.random_actions())
    return battles


def clone_nanoseconds(rows: int = 1024, sources: int = 1, repeats: int = 200, seed: int = 0) -> float:
    """For each row of a `copy_from` that fills `rows` rows from `sources` positions; the median of the calls."""
    source, target = _midgames(sources, seed), Battles("gen9randombattle", rows, seed, threads=1)
    picks, times = np.arange(rows) * sources // rows, []
    for _ in range(repeats):
        started = time.perf_counter_ns()
        target.copy_from(source, picks)
        times.append(time.perf_counter_ns() - started)
    return float(np.median(times)) / rows


def mcts_iterations_per_second(positions: int = 200, iterations: int = 1000, seed: int = 0) -> float:
    """In CPU time, over whole decisions: following the view, building the roots and searching them."""
    battles, player = _midgames(positions, seed), MCTS(iterations)
    rows = np.flatnonzero(battles.to_act[:, 0]).tolist()
    player.search((battles, rows[0], 0))
    started = time.process_time()
    done = sum(int(player.search((battles, row, 0)).visits.sum()) for row in rows)
    return done / (time.process_time() - started)


def puct_leaves_per_second(positions: int = 512, leaves: int = 200, seed: int = 0) -> float:
    """In CPU time, over whole decisions, with a network that costs nothing. The foe's observations are not counted."""

    def network(seen: dict[str, Any]) -> tuple[Any, Any]:
        return np.zeros(seen["action_mask"].shape, np.float32), np.zeros(len(seen["action_mask"]), np.float32)

    battles, player = _midgames(positions, seed), PUCT(network, leaves)
    player.search_rows(battles, np.arange(min(positions, 64)), 0)
    started = time.process_time()
    done = int(player.search_rows(battles, None, 0).visits.sum())
    return done / (time.process_time() - started)


def search() -> Iterator[Figure]:
    yield Figure("a clone, one position into 1,024 rows", clone_nanoseconds(), "ns")
    yield Figure("a clone, 1,024 positions", clone_nanoseconds(sources=1024), "ns")
    yield beside_showdown("mcts", mcts_iterations_per_second(), unit="iterations/s")
    yield Figure("PUCT, with a network that costs nothing", puct_leaves_per_second(), "leaves/s")
