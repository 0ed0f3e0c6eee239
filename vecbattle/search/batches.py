"""Hashing, expanding and playing out the true positions of a batch."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vecbattle.actions.numbering import PASS, Options, action_in, action_of, paired, second_options
from vecbattle.batch.battles import Battles, Where, store_of
from vecbattle.batch.checks import checked_row, checked_rows, checked_seed, whole_number
from vecbattle.batch.play import LegalActions
from vecbattle.batch.replaying import RowReplay
from vecbattle.batch.rows import Batch, battle_at
from vecbattle.batch.threads import in_shares, thread_count
from vecbattle.dex.names import quoted
from vecbattle.jit import I64, Array, address_of, compiled, kernel, lowest_bit
from vecbattle.players.lineups import Kind
from vecbattle.search.canonical import position_hash
from vecbattle.search.positions import play_to_end
from vecbattle.search.states import POOL, addresses, is_many

_MOST_DECISIONS = 64 * 64  # an option is a bit of a word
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


@compiled
def _list_decisions(options: Options, decisions: Array[I64], start: int) -> int:
    count, firsts = 0, options.slots[0] or 1 << PASS
    while firsts:
        first, firsts = action_of(lowest_bit(firsts)), firsts & firsts - 1
        seconds = second_options(options, first) if options.slots[1] else 1 << PASS
        while seconds:
            decisions[start + count], seconds = paired(first, action_of(lowest_bit(seconds))), seconds & seconds - 1
            count += 1
    return count


@kernel
def _list_pairs(legal: LegalActions, decisions: Array[I64], actions: Array[I64], slots: int, room: int) -> int:
    """Returns how many there are, and writes those that there is room for."""
    firsts = _list_decisions(legal.players[0], decisions, 0)
    seconds = _list_decisions(legal.players[1], decisions, firsts)
    for pair in range(min(room, firsts * seconds)):
        for slot in range(slots):
            actions[2 * pair * slots + slot] = action_in(decisions[pair // seconds], slot)
            actions[(2 * pair + 1) * slots + slot] = action_in(decisions[firsts + pair % seconds], slot)
    return firsts * seconds


def expand(battles: Battles, row: int, *, seed: int | None = None) -> tuple[Battles, NDArray[np.int64]]:
    """A new batch with one row for each legal pair of actions, after that step, and the actions that each took.

    All have the row's own luck, unless a `seed` gives each its own.
    """
    store, row = store_of(battles), checked_row(row, len(battles))
    if battles.done[row]:
        raise ValueError(f"the battle in row {row} is over")
    legal, decisions = store.legal(row), np.empty(2 * _MOST_DECISIONS, np.int64)
    count = _list_pairs(legal, decisions, decisions, store.batch.slots, 0)
    actions = np.empty((count, *battles.mask.shape[1:-1]), np.int64)
    _list_pairs(legal, decisions, actions, store.batch.slots, count)
    children = battles.clone(np.full(count, row))
    if seed is not None:
        children.reseed(seed)
    children.step(actions)
    return children, actions


def native_kind(name: Any) -> Kind:
    names = [kind.name.lower() for kind in Kind]
    if name not in names:
        raise ValueError(f"playouts are played by {', '.join(names)}, not {quoted(name)}")
    return Kind(names.index(name))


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
    kinds, key, threads = (native_kind(p1), native_kind(p2)), checked_seed(seed), thread_count(threads)
    repeats = whole_number("repeats", repeats, 1, _MOST_PLAYOUTS)

    def play(starts: NDArray[np.int64]) -> NDArray[np.int8]:
        winners = np.empty((len(starts), repeats), np.int8)
        in_shares(partial(play_to_end, *kinds, starts, winners, repeats, key), winners.size, threads)
        return winners

    if isinstance(positions, Battles):
        rows = [RowReplay(store_of(positions), row).catch_up().position for row in range(len(positions))]
        return play(np.array([address_of(row) for row in rows], np.int64))
    with POOL.lock:
        states = [POOL.find(each) for each in (positions if is_many(positions) else [positions])]
        if waiting := [state for state in states if state.chance]:
            raise ValueError(f"state {waiting[0].id} waits for a draw to be decided")
        return play(addresses(states))
