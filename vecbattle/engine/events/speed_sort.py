"""Sorting by speed, with Showdown's draws for ties."""

from typing import Annotated

from vecbattle.dex.layout import PAYLOAD_BITS
from vecbattle.dex.variants import SHAPE
from vecbattle.engine.state.battle import Battle, Mon, mon_at
from vecbattle.engine.state.groups import after_first, first_id, id_at, in_front, size_of
from vecbattle.engine.state.rng import DrawKind, draw
from vecbattle.jit import I64, Array, Struct, compiled, inlined, scratch

PAYLOAD = (1 << PAYLOAD_BITS) - 1
SPEED_LIMIT = (1 << 17) - 1
_LAST = 1 << 40
_TIED = -1


class SortKeys(Struct):
    """The smallest goes first. The low bits say what a key stands for, and take no part in the order."""

    keys: Annotated[Array[I64], PAYLOAD + 1]


@compiled(cold=True)
def _sort_and_shuffle(battle: Battle, keys: Array[I64], count: int) -> None:
    """A selection sort that shuffles each run of ties. Its swaps decide the order that a shuffle starts from."""
    done = 0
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
            other = i + draw(battle, end - i, DrawKind.SPEED_TIE)
            keys[i], keys[other] = keys[other], keys[i]
        done = end


@inlined
def _order_pair(keys: Array[I64], first: int, second: int) -> None:
    keys[first], keys[second] = min(keys[first], keys[second]), max(keys[first], keys[second])


@compiled
def speed_sort(battle: Battle, keys: Array[I64], count: int) -> bool:
    """Says whether it met a tie. Without one there is only one order, which needs no branch to find."""
    tied = 0
    for i in range(1, count):
        for j in range(i):
            tied |= int((keys[i] ^ keys[j]) >> PAYLOAD_BITS == 0)
    if tied:
        _sort_and_shuffle(battle, keys, count)
        return True
    for i in range(1, count):
        for j in range(i):
            _order_pair(keys, j, i)
    return False


@compiled
def stable_sort(keys: Array[I64], count: int) -> None:
    """Ties go by payload, with no draw."""
    for i in range(1, count):
        key, place = keys[i], i
        while place and keys[place - 1] > key:
            keys[place] = keys[place - 1]
            place -= 1
        keys[place] = key


@inlined
def _write_speed_keys(battle: Battle, group: int, keys: Array[I64]) -> None:
    """An empty place has id 0, goes last, and ties with nothing."""
    for place in range(SHAPE.sides * SHAPE.slots):
        mon_id = id_at(group, place)
        keys[place] = (-mon_at(battle, mon_id).speed if mon_id else _LAST + place) << PAYLOAD_BITS | mon_id


@inlined
def _group_of(keys: Array[I64]) -> int:
    group = 0
    for place in range(SHAPE.sides * SHAPE.slots):
        group |= (keys[place] & PAYLOAD) << SHAPE.id_bits * place
    return group


@compiled
def _untied_order(battle: Battle, group: int) -> int:
    """Of three or more, or else `_TIED`."""
    keys, tied = scratch(SortKeys).keys, False
    _write_speed_keys(battle, group, keys)
    for i in range(1, SHAPE.sides * SHAPE.slots):
        for j in range(i):
            _order_pair(keys, j, i)
    for i in range(1, SHAPE.sides * SHAPE.slots):
        tied |= (keys[i - 1] ^ keys[i]) >> PAYLOAD_BITS == 0
    return _TIED if tied else _group_of(keys)


@compiled(cold=True)
def _shuffled_order(battle: Battle, group: int) -> int:
    keys = scratch(SortKeys).keys
    _write_speed_keys(battle, group, keys)
    _sort_and_shuffle(battle, keys, size_of(group))
    return _group_of(keys)


@inlined
def _is_crowd(group: int) -> bool:
    return SHAPE.sides * SHAPE.slots > 2 and after_first(after_first(group)) != 0


@inlined
def has_speed_tie(battle: Battle, group: int) -> bool:
    if _is_crowd(group):
        return _untied_order(battle, group) == _TIED
    second = after_first(group)
    return second != 0 and mon_at(battle, first_id(group)).speed == mon_at(battle, second).speed


@inlined
def by_speed(battle: Battle, group: int) -> int:
    first, second = first_id(group), after_first(group)
    if not second:
        return group
    if _is_crowd(group):
        order = _untied_order(battle, group)
        return _shuffled_order(battle, group) if order == _TIED else order
    lead = mon_at(battle, first).speed - mon_at(battle, second).speed
    if lead == 0:
        lead = -draw(battle, 2, DrawKind.SPEED_TIE)
    return group if lead >= 0 else in_front(second, first)


@inlined
def set_speed(battle: Battle, mon: Mon, speed: int) -> None:
    if SHAPE.sides * SHAPE.slots > 2 and speed != mon.speed:
        battle.speed_order = 0
    mon.speed = speed


@inlined
def field_has_speed_tie(battle: Battle) -> bool:
    if not _is_crowd(battle.on_field):
        return has_speed_tie(battle, battle.on_field)
    if not battle.speed_order:
        battle.speed_order = _untied_order(battle, battle.on_field)
    return battle.speed_order == _TIED


@inlined
def field_by_speed(battle: Battle) -> int:
    """With three or more and no tie, the order is kept until a speed or the field changes, which sets it to 0."""
    if not _is_crowd(battle.on_field):
        return by_speed(battle, battle.on_field)
    return _shuffled_order(battle, battle.on_field) if field_has_speed_tie(battle) else battle.speed_order
