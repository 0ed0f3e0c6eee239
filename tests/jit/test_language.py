"""Each kernel here runs compiled and interpreted, and the two must agree."""

import inspect
import itertools
import math
from collections.abc import Callable, Iterator
from enum import IntEnum, IntFlag
from typing import Annotated, Any, NewType

import pytest

from vecbattle import jit
from vecbattle.jit import (
    F32,
    F64,
    I8,
    I16,
    I32,
    I64,
    U8,
    U16,
    U32,
    Array,
    Constants,
    Flag,
    Struct,
    Table,
    address_of,
    clear,
    compiled,
    copy,
    exp,
    inlined,
    kernel,
    local,
    log,
    lowest_bit,
    popcount,
    prefetch,
    scratch,
    shared,
    size_of,
    sqrt,
    struct_at,
    wrap64,
)

MoveId = NewType("MoveId", int)


class Stat(IntEnum):
    ATTACK = 1
    SPEED = 5


class Trait(IntFlag):
    CONTACT = 1
    SOUND = 4


class Move(Constants):
    pass


Move.TACKLE = 33
PRIMES = (2, 3, 5, 7)
GRID = ((1, 2), (3, 4), (5, 6))
WEIGHTS = (0.5, 1.5)
NOTHING = ()


class Scalars(Struct):
    i8: I8
    u8: U8
    i16: I16
    u16: U16
    i32: I32
    u32: U32
    i64: I64
    f32: F32
    f64: F64
    flag: Flag


class Mon(Struct):
    hp: I16
    boosts: Annotated[Array[I8], 8]
    scalars: Scalars


class Board(Struct):
    mons: Annotated[Array[Mon], 3]
    grid: Annotated[Array[Annotated[Array[I16], 2]], 3]
    count: I32
    log: Annotated[Array[F64], 200]
    exact: Annotated[Array[I64], 200]


NOBODY = shared("test nobody", Mon())
NOBODY.hp = -7
EDGES = (-(2**63), -(2**63) + 1, -(2**40), -9, -8, -7, -1, 0, 1, 2, 7, 8, 300, 2**31, 2**63 - 1)
SMALL = (-3, 0, 1, 2, 5)


@compiled
def note(board: Board, value: int) -> int:
    board.exact[board.count] = value
    board.count += 1
    return value


@inlined
def note_float(board: Board, value: float) -> None:
    board.log[board.count] = value
    board.count += 1


@kernel
def integers(board: Board, a: int, b: int) -> None:
    for value in (a + b, a - b, a * b, -a, +a, ~a, a & b, a | b, a ^ b, a << (b & 63), a >> (b & 63), abs(a)):
        note(board, value)
    for value in (a // 8, a % 8, a // 7, a % 7, a // -3, a % -3, a // 1, (a & 15) ** (b & 7)):
        note(board, value)
    if b:
        note(board, a // b)
        note(board, a % b)
    for value in (min(a, b), max(a, b, 3), a or b, a and b, not a, a < b <= 7, (a > 0) + (b > 0), (a > 0) ^ (b > 0)):
        note(board, value)
    note(board, popcount(a) + 100 * lowest_bit(b))
    note(board, wrap64(a * 0x9E3779B97F4A7C15 + 1) > 0)
    note(board, wrap64(a + 1) > a)


@kernel
def floats(board: Board, a: int, b: int) -> None:
    x, y = a / 2, float(b) + 0.25
    for value in (x + y, x - b, x * y, x / y, x // y, x % y, -x, abs(x), min(x, b), max(x, y), y**2, WEIGHTS[a & 1]):
        note_float(board, value + 0.0)
    for value in (sqrt(abs(y)), log(abs(x)), exp(x), math.sqrt(2)):
        note_float(board, value)
    note(board, int(x) + bool(x) + (x < y) + (x == a) + (x != y))


@compiled
def total(values: Array[I8], count: int = 8) -> int:
    result = 0
    for index in range(count):
        result += values[index]
    return result


@compiled(cold=True)
def pick(board: Board, index: int, fallback: Mon = NOBODY, *, stat: Stat = Stat.SPEED, loud: bool = False) -> Mon:
    note(board, stat + loud)
    return board.mons[index] if 0 <= index < len(board.mons) else fallback


@kernel
def memory(board: Board, a: int, b: int) -> None:
    fields = board.mons[1].scalars
    fields.i8 = fields.u8 = fields.i16 = fields.u16 = fields.i32 = fields.u32 = fields.i64 = a
    fields.f32, fields.f64, fields.flag = b / 3, b, a > b
    for value in (fields.i8, fields.u8, fields.i16, fields.u16, fields.i32, fields.u32, fields.i64, fields.flag):
        note(board, value)
    note_float(board, fields.f32)
    mon = pick(board, b, loud=True)
    note(board, (mon == NOBODY) + 2 * (mon != board.mons[1]) + 4 * (mon in (NOBODY, board.mons[0])) + mon.hp)
    mon = pick(stat=Stat(note(board, 1)), index=note(board, 9), fallback=board.mons[2], board=board)
    mon.boosts[note(board, 2)] += note(board, 200)
    mon.boosts[2], mon.boosts[3] = mon.boosts[3], mon.boosts[2]
    note(board, total(mon.boosts))
    for _ in range(2):
        fresh = local(Mon)
        fresh.hp += 1
        note(board, fresh.hp)
    spare = scratch(Mon)
    copy(spare, board.mons[1])
    board.mons[0].scalars = spare.scalars
    clear(board.mons[1])
    copy(board.mons[1].boosts, mon.boosts)
    prefetch(address_of(mon))
    struct_at(Mon, address_of(board.mons) + size_of(Mon)).hp = size_of(mon.boosts)
    board.grid[2][1] = 9
    for low, high in board.grid:
        note(board, high - low)


@kernel
def constants(board: Board, a: int, b: int) -> None:
    note(board, MoveId(Move.TACKLE) + Stat.SPEED + (Trait.SOUND | Trait.CONTACT) + jit.popcount(7))
    note(board, PRIMES[a % len(PRIMES)] + PRIMES[-1] + GRID[a % 3][b & 1] + (a, b)[b & 1])
    note(board, (a in PRIMES) + 2 * (b not in (Stat.ATTACK, a)) + 4 * (a in NOTHING))
    for index, (left, right) in enumerate(GRID):
        note(board, index * left + right)
    for mon, amount in ((board.mons[0], a), (board.mons[2], b)):
        mon.hp = amount
    for value in NOTHING:
        note(board, value)


@compiled
def is_even(n: int) -> bool:
    return n == 0 or is_odd(n - 1)


@inlined
def is_odd(n: int) -> bool:
    return n != 0 and is_even(n - 1)


@kernel
def control(board: Board, a: int, b: int) -> int:
    a, b = b, a
    stop: int = a
    for index in range(stop):
        stop += 1
        index += 5
        note(board, index)
    for index in range(a, b, -1 if a > b else 2):
        if index == 1:
            continue
        if index == 4:
            break
        note(board, index)
    else:
        note(board, -1)
    while note(board, a) < note(board, b) < 4 or not (a > -2 and is_even(a + 4)):
        a += 1
    if a + (a := b + 1) > 3:
        return a
    while True:
        b += 2
        if b > 3:
            return b


@inlined
def above(board: Board, floor: int = 0) -> Iterator[Mon]:
    if floor == 5:
        return
    for index in range(len(board.mons)):
        mon = board.mons[index]
        if mon.hp > floor:
            yield mon


@inlined
def all_above(board: Board, index: int) -> Iterator[Mon]:
    index -= 1
    yield from above(board, floor=index + 1)


@inlined
def mons(board: Board) -> Iterator[Mon]:
    yield from board.mons


@kernel
def generators(board: Board, a: int, b: int) -> int:
    for index, mon in enumerate(mons(board)):
        mon.hp = index + 1
    index = 40
    for mon in all_above(board, a):
        for other in above(board):
            if other == mon:
                continue
            if other.hp == b:
                break
            note(board, 10 * mon.hp + other.hp)
        if mon.hp == b + 1:
            return index
    return index + a


HANDLERS = Table("test handlers", (Board, Mon, int), absent=-1005)


@compiled
def silent(amount: int, board: Board) -> None:
    note(board, amount)


@compiled
def sometimes(amount: int) -> Stat | None:
    if amount > 1:
        return Stat.SPEED
    if amount < 0:
        return


@inlined
def everything(board: Board, mon: Mon, amount: int) -> bool:
    return mon.hp < amount


@compiled
def forwarding(amount: int) -> int | None:
    return sometimes(amount + 1)


HANDLERS.add(silent, picks=(2, 0))
HANDLERS.add(sometimes, picks=(2,))
HANDLERS.add(everything)
HANDLERS.add(forwarding, picks=(2,))
LAST_HANDLER = HANDLERS.add(sometimes, picks=(2,))


@kernel
def tables(board: Board, a: int, b: int) -> None:
    for index in range(LAST_HANDLER + 1):
        note(board, HANDLERS(index, board, board.mons[b % 3], a))


def adding(amount: int) -> Callable[[int], int]:
    @compiled
    def add(value: int) -> int:
        return value + amount

    return add


add_one, add_ten = adding(1), adding(10)


@kernel
def closures(board: Board, a: int, b: int) -> int:
    return add_one(a) * add_ten(b)


@pytest.mark.parametrize(
    ("function", "inputs"),
    [(integers, EDGES), (memory, EDGES)]
    + [(f, SMALL) for f in (floats, constants, control, generators, tables, closures)],
)
def test_compiled_and_interpreted_agree(function: Any, inputs: tuple[int, ...]) -> None:
    for a, b in itertools.product(inputs, repeat=2):
        native, interpreted = Board(), Board()
        assert function(native, a, b) == inspect.unwrap(function)(interpreted, a, b), (a, b)
        assert list(native.exact) == list(interpreted.exact), (a, b)
        assert list(native.log) == list(interpreted.log), (a, b)
        assert bytes(native) == bytes(interpreted), (a, b)


@kernel
def divide(a: int, b: int) -> int:
    return a // b + a % b


@pytest.mark.skipif(jit.INTERPRETED, reason="Python raises")
def test_division_never_traps() -> None:
    for a in EDGES:
        assert isinstance(divide(a, 0), int)


def test_decorated_functions_keep_their_names_and_signatures() -> None:
    for function in (note, note_float, memory):
        assert next(iter(inspect.signature(function).parameters)) == "board"
    assert (note.__name__, memory.__name__) == ("note", "memory")


def test_tables_refuse_bad_entries() -> None:
    table = Table("test refusals", (int,))
    with pytest.raises(TypeError, match="must be @compiled"):
        table.add(lambda amount: amount)
    with pytest.raises(TypeError, match="cannot take the arguments"):
        table.add(sometimes, picks=(1,))
    with pytest.raises(IndexError):
        table(1, 0)


@pytest.mark.skipif(jit.INTERPRETED, reason="nothing is linked")
def test_a_linked_table_is_closed() -> None:
    tables(Board(), 0, 0)
    with pytest.raises(RuntimeError, match="already linked"):
        HANDLERS.add(everything)
