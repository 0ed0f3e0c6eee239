from typing import Annotated

import numpy as np
import pytest

from vecbattle.jit import I8, I16, Array, Constants, Flag, Struct, address_of, array, as_numpy, copy, scratch, size_of


class Mon(Struct):
    fainted: Flag
    hp: I16
    boosts: Annotated[Array[I8], 3]


def test_numpy_sees_the_same_layout_and_memory() -> None:
    mons = array(Mon, 4)
    assert address_of(mons) % 64 == 0
    assert np.dtype(Mon).itemsize == size_of(Mon) == 8
    as_numpy(mons)["hp"] = [1, 2, 3, 4]
    mons[2].boosts[1] = 200
    assert mons[3].hp == 4
    assert as_numpy(mons[2])["boosts"].tolist() == as_numpy(mons[2].boosts).tolist() == [0, -56, 0]


def test_structs_compare_by_address() -> None:
    mons = array(Mon, 2)
    assert mons[0] == mons[0] != mons[1]
    assert len({mons[0], mons[0], mons[1]}) == 2


def test_interpreted_scratch_lasts_while_only_its_address_is_kept() -> None:
    first = address_of(scratch(Mon))
    second = address_of(scratch(Mon))
    assert first != second


def test_misspelt_names_are_errors() -> None:
    class Move(Constants):
        TACKLE = 33

    with pytest.raises(AttributeError):
        Mon().hit_points = 1
    with pytest.raises(AttributeError, match="Move has no constant TICKLE"):
        _ = Move.TICKLE


def test_a_field_needs_a_layout() -> None:
    with pytest.raises(TypeError, match="has no layout"):

        class Unsized(Struct):
            values: Array[I8]


def test_copy_needs_one_type() -> None:
    with pytest.raises(TypeError, match="cannot copy"):
        copy(array(I8, 2), array(I8, 3))
