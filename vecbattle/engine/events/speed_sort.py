"""Sorting by speed, with Showdown's draws for ties."""

from typing import Annotated

from vecbattle.dex.layout import PAYLOAD_BITS
from vecbattle.dex.variants import SHAPE
from vecbattle.engine.state.battle import Battle, Mon, mon_at
from vecbattle.engine.state.groups import after_first, first_id, id_at, in_front, member, size_of
from vecbattle.engine.state.rng import DrawKind, draw
from vecbattle.jit import I64, Array, Struct, compiled, inlined, scratch

PAYLOAD = (1 << PAYLOAD_BITS) - 1
SPEED_LIMIT = (1 << 17) - 1
_LAST = 1 << 62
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


@compiled
def _sort_group(battle: Battle, group: int) -> int:
    """Of three or more. An empty place has id 0, and goes last."""
    order, most = scratch(SortKeys), SHAPE.sides * SHAPE.slots
    for i in range(most):
        mon = member(battle, group, i)
        order.keys[i] = -mon.speed << PAYLOAD_BITS | mon.id if mon.id else _LAST
    if most > 4 or has_speed_tie(battle, group):
        _sort_and_shuffle(battle, order.keys, size_of(group))
    else:
        for pair in (0x01, 0x23, 0x02, 0x13, 0x12):
            _order_pair(order.keys, pair >> 4, pair & 15)
    ordered = 0
    for i in range(most):
        ordered |= (order.keys[i] & PAYLOAD) << SHAPE.id_bits * i
    return ordered


@inlined
def _speed_at(battle: Battle, group: int, place: int) -> int:
    """An empty place ties with nothing."""
    mon_id = id_at(group, place)
    return mon_at(battle, mon_id).speed if mon_id else _LAST + place


@compiled
def _any_speeds_equal(battle: Battle, group: int) -> bool:
    equal = 0
    for i in range(1, SHAPE.sides * SHAPE.slots):
        for j in range(i):
            equal |= int(_speed_at(battle, group, i) == _speed_at(battle, group, j))
    return equal != 0


@inlined
def _is_crowd(group: int) -> bool:
    return SHAPE.sides * SHAPE.slots > 2 and after_first(after_first(group)) != 0


@inlined
def has_speed_tie(battle: Battle, group: int) -> bool:
    if _is_crowd(group):
        return _any_speeds_equal(battle, group)
    second = after_first(group)
    return second != 0 and mon_at(battle, first_id(group)).speed == mon_at(battle, second).speed


@inlined
def by_speed(battle: Battle, group: int) -> int:
    first, second = first_id(group), after_first(group)
    if not second:
        return group
    if _is_crowd(group):
        return _sort_group(battle, group)
    lead = mon_at(battle, first).speed - mon_at(battle, second).speed
    if lead == 0:
        lead = -draw(battle, 2, DrawKind.SPEED_TIE)
    return group if lead >= 0 else in_front(second, first)


@inlined
def set_speed(battle: Battle, mon: Mon, speed: int) -> None:
    if SHAPE.sides * SHAPE.slots > 2:
        battle.speed_order = battle.speed_order if speed == mon.speed else 0
    mon.speed = speed


@compiled
def _note_speed_order(battle: Battle) -> None:
    battle.speed_order = _TIED if has_speed_tie(battle, battle.on_field) else _sort_group(battle, battle.on_field)


@inlined
def field_has_speed_tie(battle: Battle) -> bool:
    if not _is_crowd(battle.on_field):
        return has_speed_tie(battle, battle.on_field)
    if not battle.speed_order:
        _note_speed_order(battle)
    return battle.speed_order == _TIED


@inlined
def field_by_speed(battle: Battle) -> int:
    """With three or more and no tie, the order is kept until a speed or the field changes, which sets it to 0."""
    if _is_crowd(battle.on_field) and not field_has_speed_tie(battle):
        return battle.speed_order
    return by_speed(battle, battle.on_field)
