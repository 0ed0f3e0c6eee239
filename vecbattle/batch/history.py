"""A battle's durable form: its origin, then an entry for each step and each reseed.

A step holds an action for each slot of each side, so its width comes from the format. A side that is not asked has 0.
An action from 0 to 254 takes one byte. Any other number is `_ESCAPE` and then a code: 0 for the action 255, and else
the number negated. A reseed is the number `_RESEED` and the seed's eight bytes, lowest first.
Saved batches hold these bytes, so their meaning never changes.
"""

from collections.abc import Iterator
from typing import Annotated

import numpy as np

from vecbattle.actions.numbering import action_in
from vecbattle.batch.play import Origin
from vecbattle.dex.shapes import SIDE_LIMIT
from vecbattle.jit import I32, I64, U8, Array, Flag, Struct, VariantNumber, bound, copy, inlined, kernel, wrap64

WIDEST_STEP = 6  # actions, in triples
_ESCAPE, _RESEED, _SEED_SIZE = 255, -3, 8
CAPACITY = 992  # bytes, which makes a History a whole number of cache lines
FULL = CAPACITY - 2 * WIDEST_STEP  # past this length, Python moves the entries to an archive


class History(Struct):
    length: I32
    action_seed: I64
    episode: I64
    origin: Origin
    pools: Annotated[Array[I64], SIDE_LIMIT]  # each side's key in `Store.pools`
    # Keys in `Store.archives`, or 0.
    archive: I64  # its earlier entries
    original: I64  # its entries as they were saved, if the battle played differently when it was loaded
    data: Annotated[Array[U8], CAPACITY]


class HistoryEntry(Struct):
    end: I64  # where the next entry starts
    variant: VariantNumber  # so that reading it builds no other variant's code
    is_reseed: Flag
    seed: I64
    actions: Annotated[Array[I64], WIDEST_STEP]  # side by side, and slot by slot within a side


@inlined
def is_full(history: History) -> bool:
    return history.length > FULL


@inlined
def _append(history: History, byte: int) -> None:
    history.data[history.length] = byte
    history.length += 1


@inlined
def record_action(history: History, action: int) -> None:
    if not 0 <= action < _ESCAPE:
        _append(history, _ESCAPE)
        action = max(0, -action)
    _append(history, action)


@inlined
def record_decision(history: History, decision: int, slots: int) -> None:
    for slot in range(slots):
        record_action(history, action_in(decision, slot))


@inlined
def record_reseed(history: History, seed: int) -> None:
    record_action(history, _RESEED)
    for place in range(_SEED_SIZE):
        _append(history, seed >> 8 * place & 255)


@inlined
def copy_history(target: History, source: History) -> None:
    """The target keeps its own action seed and its count of episodes, which belong to the row."""
    target.length, target.archive, target.original = source.length, source.archive, source.original
    copy(target.pools, source.pools)
    copy(target.origin, source.origin)
    for place in range(source.length):
        target.data[place] = source.data[place]


@kernel
def read_entry(entry: HistoryEntry, data: Array[U8], stop: int, width: int) -> bool:
    """Reads the entry that follows this one into its place. False if no whole entry comes before `stop`."""
    place = entry.end
    for index in range(width):
        if place >= stop or (data[place] == _ESCAPE and place + 1 >= stop):
            return False
        action, place = data[place], place + 1
        if action == _ESCAPE:
            action, place = -data[place] or _ESCAPE, place + 1
        entry.actions[index], entry.is_reseed = action, index == 0 and action == _RESEED
        if entry.is_reseed:
            if place + _SEED_SIZE > stop:
                return False
            entry.seed = 0
            for byte in range(_SEED_SIZE):
                entry.seed = wrap64(entry.seed | data[place + byte] << 8 * byte)
            place += _SEED_SIZE
            break
    entry.end = place
    return True


def entries(entry: HistoryEntry, data: bytes, width: int) -> Iterator[HistoryEntry]:
    """Reads each later entry into `entry`, and yields that."""
    read = bound(read_entry, entry, np.frombuffer(data, np.uint8), len(data), width)
    while read():
        yield entry


def from_version_1(words: bytes, slots: int) -> bytes:
    """Version 1 has four signed bytes for a step, two for each side. The word 128 comes before a seed."""
    data, place = bytearray(), 0
    while word := words[place : place + 4]:
        place += 4
        if word[0] == 128:
            data += bytes([_ESCAPE, -_RESEED]) + words[place : place + _SEED_SIZE]
            place += _SEED_SIZE
        else:
            for byte in word[:slots] + word[2 : 2 + slots]:
                data.extend((byte,) if byte < 128 else (_ESCAPE, 256 - byte))
    return bytes(data)
