"""Sorting by speed, with Showdown's draws for ties."""

from typing import Annotated

from vecbattle.dex.layout import PAYLOAD_BITS
from vecbattle.engine.groups import members
from vecbattle.engine.rng import Luck, draw
from vecbattle.engine.state import Battle
from vecbattle.jit import I64, Array, Struct, compiled, inlined, scratch

PAYLOAD = (1 << PAYLOAD_BITS) - 1
SPEED_LIMIT = (1 << 17) - 1


class SortKeys(Struct):
    """The smallest goes first. The low bits say what a key stands for, and take no part in the order."""

    keys: Annotated[Array[I64], PAYLOAD + 1]


@compiled
def speed_sort(battle: Battle, keys: Array[I64], count: int) -> bool:
    """A selection sort that shuffles each run of ties, and says whether it met one.

    The swaps decide the order that a shuffle starts from.
    """
    done, tied = 0, False
    while done + 1 < count:
        best = keys[done] >> PAYLOAD_BITS
        for i in range(done + 1, count):
            best = min(best, keys[i] >> PAYLOAD_BITS)
        end = done
        for i in range(done, count):
            if keys[i] >> PAYLOAD_BITS == best:
                keys[end], keys[i] = keys[i], keys[end]
                end += 1
        for i in range(done, end - 1):
            other = i + draw(battle, end - i, Luck.SPEED_TIE)
            keys[i], keys[other] = keys[other], keys[i]
        done, tied = end, tied or end > done + 1
    return tied


@compiled
def stable_sort(keys: Array[I64], count: int) -> None:
    """Ties go by payload, with no draw."""
    for i in range(1, count):
        key, place = keys[i], i
        while place and keys[place - 1] > key:
            keys[place] = keys[place - 1]
            place -= 1
        keys[place] = key


@compiled
def _sort_group(battle: Battle, group: int) -> int:
    order = scratch(SortKeys)
    count = 0
    for mon in members(battle, group):
        order.keys[count] = -mon.speed << PAYLOAD_BITS | mon.id
        count += 1
    speed_sort(battle, order.keys, count)
    ordered = 0
    for i in range(count):
        ordered |= (order.keys[i] & PAYLOAD) << 4 * i
    return ordered


@compiled
def _any_speeds_equal(battle: Battle, group: int) -> bool:
    for mon in members(battle, group):
        group >>= 4
        for other in members(battle, group):
            if mon.speed == other.speed:
                return True
    return False


@inlined
def has_speed_tie(battle: Battle, group: int) -> bool:
    if 16 <= group < 256:
        return battle.mons[(group & 15) - 1].speed == battle.mons[(group >> 4) - 1].speed
    return _any_speeds_equal(battle, group)


@inlined
def by_speed(battle: Battle, group: int) -> int:
    if group < 16:
        return group
    if group >= 256:
        return _sort_group(battle, group)
    first, second = group & 15, group >> 4
    lead = battle.mons[first - 1].speed - battle.mons[second - 1].speed
    if lead == 0:
        lead = -draw(battle, 2, Luck.SPEED_TIE)
    return group if lead >= 0 else second | first << 4
