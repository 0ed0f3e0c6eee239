"""One build reports every function below, each at the line marked with what it should say."""

import re
from collections.abc import Iterator
from pathlib import Path

import pytest

from vecbattle.jit import (
    I16,
    INTERPRETED,
    Array,
    CompileError,
    Constants,
    Struct,
    Table,
    array,
    compiled,
    inlined,
    kernel,
)

NAMES = ["a list"]
TABLE = Table("test errors", (int,))


class Mon(Struct):
    hp: I16


class Move(Constants):
    pass


def plain() -> int:
    return 1


@compiled
def misspelt_field(mon: Mon) -> int:
    return mon.hit_points  # error: Mon has no field 'hit_points'


@compiled
def misspelt_constant() -> int:
    return Move.TICKLE  # error: Move has no such member


@compiled
def mutable_global() -> int:
    return len(NAMES)  # error: it is a list


@compiled
def undecorated() -> int:
    return plain()  # error: it is not @compiled


@compiled
def wrong_argument() -> int:
    return misspelt_field(3)  # error: must be Mon, not int


@compiled
def missing_argument() -> int:
    return misspelt_field()  # error: missing the argument 'mon'


@compiled
def two_types(mon: Mon) -> None:
    value = 1
    value = mon  # error: 'value' cannot be both int and Mon
    mon.hp = value


@compiled
def lossy(mon: Mon) -> None:
    mon.hp /= 2  # error: Mon.hp must be int, not float


@compiled
def falls_off(mon: Mon) -> int:
    if mon.hp:
        return 1  # error: it can end without returning int


@compiled
def raises() -> None:
    raise ValueError  # error: does not support `raise ValueError`


@compiled
def from_the_end(values: Array[I16]) -> int:
    return values[-1]  # error: no negative indexes


@compiled
def struct_truth(mon: Mon) -> bool:
    return not mon  # error: Mon is neither true nor false


@inlined
def broken_generator(mon: Mon) -> Iterator[int]:
    for index in range(mon.level):  # error: Mon has no field 'level'
        yield index


@compiled
def loops(mon: Mon) -> None:
    for index in broken_generator(mon):
        mon.hp = index


@inlined
def endless() -> Iterator[int]:
    yield from endless()  # error: a generator cannot expand into itself


@compiled
def loops_for_ever(mon: Mon) -> None:
    for index in endless():
        mon.hp = index


@compiled  # error: 'mon' is Mon, but argument 0 of table.test errors is int
def wrong_entry(mon: Mon) -> None:
    pass


@compiled  # error: 'amount' has no annotation
def unannotated(amount) -> None:
    pass


TABLE.add(wrong_entry)
TABLE.add(unannotated)


@kernel
def root(mon: Mon, values: Array[I16]) -> None:
    mon.hp = misspelt_constant() + mutable_global() + undecorated() + wrong_argument() + missing_argument()
    mon.hp = falls_off(mon) + from_the_end(values) + struct_truth(mon) + TABLE(1, 0)
    two_types(mon)
    lossy(mon)
    raises()
    loops(mon)
    loops_for_ever(mon)


@pytest.mark.skipif(INTERPRETED, reason="nothing is compiled")
def test_every_fault_is_reported_at_its_line() -> None:
    with pytest.raises(CompileError) as raised:
        root(Mon(), array(I16, 1))
    reported = str(raised.value).splitlines()[1:]
    lines = enumerate(Path(__file__).read_text().splitlines(), 1)
    expected = [(number, found[1]) for number, line in lines if (found := re.search(r"  # error[:] (.*)", line))]
    assert len(reported) == len(expected), raised.value
    for report, (number, message) in zip(reported, expected, strict=True):
        assert report.startswith(f"{__file__}:{number}: in ") and message in report
    assert "in misspelt_field:" in reported[0]
