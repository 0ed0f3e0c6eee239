"""Hashing, expanding and playing out the true positions of a batch."""

from functools import partial
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vecbattle.actions.numbering import PASS
from vecbattle.batch.battles import Battles, Where, store_of
from vecbattle.batch.checks import checked_row, checked_rows, checked_seed, whole_number
from vecbattle.batch.replaying import RowReplay
from vecbattle.batch.rows import Batch, battle_at
from vecbattle.batch.threads import in_shares, thread_count
from vecbattle.dex.formats import Rules
from vecbattle.dex.names import quoted
from vecbattle.jit import I64, Array, kernel, using
from vecbattle.players.lineups import BASELINES, Baseline
from vecbattle.search.canonical import position_hash
from vecbattle.search.positions import play_to_end, pointers_to
from vecbattle.search.states import POOL, is_many, positions_of, shared_rules
from vecbattle.search.text import legal_actions

_MOST_PLAYOUTS = 2**31


@kernel
def _hash_rows(batch: Batch, rows: Array[I64], hashes: Array[I64], start: int, stop: int) -> None:
    for place in range(start, stop):
        hashes[place] = position_hash(battle_at(batch, rows[place]), True)


def position_hashes(battles: Battles, rows: Where = None) -> NDArray[np.int64]:
    """For each row, a number that is equal for positions with the same future, whatever their luck to come."""
    store, picked = store_of(battles), checked_rows(rows, len(battles))
    hashes = np.empty(len(picked), np.int64)
    store.run(_hash_rows, len(picked), picked, hashes)
    return hashes


def expand(battles: Battles, row: int, *, seed: int | None = None) -> tuple[Battles, NDArray[np.int64]]:
    """A new batch with one row for each legal pair of actions, after that step, and the actions that each took.

    All have the row's own luck, unless a `seed` gives each its own.
    """
    store, row = store_of(battles), checked_row(row, len(battles))
    if battles.done[row]:
        raise ValueError(f"the battle in row {row} is over")
    idle = [PASS if store.batch.slots == 1 else (PASS, PASS)]
    with using(store.sampler.format.rules):
        choices = [legal_actions(store.legal(row).players[player]) or idle for player in range(2)]
    actions = np.array([*product(*choices)], np.int64)
    children = battles.clone(np.full(len(actions), row))
    if seed is not None:
        children.reseed(seed)
    children.step(actions)
    return children, actions


def _baseline(name: Any) -> Baseline:
    if name not in BASELINES:
        raise ValueError(f"playouts are played by {', '.join(BASELINES)}, not {quoted(name)}")
    return Baseline[name.upper()]


def playout(
    positions: Any,
    p1: str = "heuristic",
    p2: str = "heuristic",
    *,
    repeats: int = 1,
    seed: int = 0,
    threads: int | None = None,
) -> NDArray[np.int8]:
    """[positions, repeats]: who wins when compiled players finish copies of a batch's rows, or of search states."""
    kinds, key, threads = (_baseline(p1), _baseline(p2)), checked_seed(seed), thread_count(threads)
    repeats = whole_number("repeats", repeats, 1, _MOST_PLAYOUTS)

    def play(rules: Rules, starts: NDArray[np.void]) -> NDArray[np.int8]:
        winners = np.empty((len(starts), repeats), np.int8)
        in_shares(partial(play_to_end, rules, *kinds, starts, winners, repeats, key), winners.size, threads)
        return winners

    if isinstance(positions, Battles):
        rows = [RowReplay(store_of(positions), row).catch_up().position for row in range(len(positions))]
        return play(store_of(positions).sampler.format.rules, pointers_to(rows))
    with POOL.lock:
        states = [POOL.find(each) for each in (positions if is_many(positions) else [positions])]
        if waiting := [state for state in states if state.chance]:
            raise ValueError(f"state {waiting[0].id} waits for a draw to be decided")
        return play(shared_rules(states), positions_of(states))
