import importlib
from dataclasses import dataclass
from typing import Annotated

import numpy as np
import pytest

from vecbattle.jit import (
    F64,
    I8,
    I32,
    Array,
    Larger,
    Pointer,
    Struct,
    Variant,
    VariantNumber,
    active_variant,
    address_of,
    copy,
    kernel,
    larger,
    local,
    null,
    per_variant,
    replaces,
    shared,
    size_of,
    using,
)

OLD, NEW = Variant(250, "old", ["old_rules"]), Variant(251, "new")
REPLACEMENT = """
from vecbattle.jit import compiled, replaces, unreplaced
import stages
original = unreplaced(stages.bonus)

@replaces(stages.bonus)
@compiled
def bonus(value: int) -> int:
    return original(value) + 1000
"""
STAGES = """
from vecbattle.jit import compiled, kernel, stage

@stage
@compiled
def bonus(value: int) -> int:
    return value + 1

@kernel
def doubled(value: int) -> int:
    return 2 * bonus(value)
"""


@dataclass(frozen=True)
class Facts:
    factor: int


class Memory(Struct):
    offset: I32


class Rules(Struct):
    padding: I32
    variant: VariantNumber


class Game(Struct):
    value: I32
    rules: Rules


FACTS = per_variant("test_facts", lambda: Facts(2 if active_variant() is OLD else 3))
MEMORY = per_variant("test_memory", lambda: Memory(100 if active_variant() is OLD else 200))


@kernel
def score(game: Game) -> int:
    return game.value * FACTS.factor + MEMORY.offset


class Link(Struct):
    game: Pointer[Game]
    numbers: Pointer[Array[I32]]


@kernel
def follow(link: Link, other: Game) -> int:
    total = link.game.value + link.numbers[1] if address_of(link.game) else -1
    link.game = other if other.value else null(Game)
    return total


@pytest.fixture(autouse=True, scope="module")
def layers(tmp_path_factory):
    folder = tmp_path_factory.mktemp("layers")
    (folder / "old_rules").mkdir()
    (folder / "old_rules/__init__.py").touch()
    (folder / "old_rules/bonus.py").write_text(REPLACEMENT)
    (folder / "stages.py").write_text(STAGES)
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        yield


def test_a_struct_names_the_variant_that_a_kernel_runs():
    old, new = Game(5, Rules(0, OLD.number)), Game(5, Rules(0, NEW.number))
    assert [score(old), score(new), score(old)] == [110, 215, 110]
    with using(OLD):
        assert (score(new), score(Game(5)), FACTS.factor) == (215, 110, 2)


def test_a_layer_replaces_a_stage():
    doubled = importlib.import_module("stages").doubled
    assert [using(variant)(doubled)(1) for variant in (OLD, NEW)] == [2004, 4]


def test_only_a_stage_can_be_replaced():
    with pytest.raises(TypeError, match="@stage"):
        replaces(score)


def test_pointer_fields():
    first, second, numbers = Game(1), Game(2), np.array([10, 20], np.int32)
    link = Link(first, numbers)
    assert [follow(link, second), follow(link, Game(0)), follow(link, first)] == [21, 22, -1]
    assert link.game == first
    with pytest.raises(TypeError, match=r"Link\.numbers cannot point to this int64"):
        link.numbers = numbers.astype(np.int64)


LARGE = Variant(252, "large", sizes="large")


class Bag(Struct):
    items: Annotated[Array[I32], 2, Larger("large", 5)]
    total: Annotated[I8, Larger("large", I32), Larger("huge", F64)]
    variant: VariantNumber


EMPTY = shared("empty_bag", Bag(variant=7))


@kernel
def fill(bag: Bag) -> int:
    spare = local(Bag)
    for index in range(len(spare.items)):
        spare.items[index] = 100
        spare.total += 100
    copy(bag.items, spare.items)
    bag.total = spare.total + EMPTY.total
    return EMPTY.variant


def test_marked_fields_grow_only_in_a_variant_of_their_sizes():
    small, large = Bag(variant=NEW.number), larger(Bag, "large")(variant=LARGE.number)
    assert fill(small) == fill(large) == 7
    assert (small.items[:], small.total, size_of(Bag)) == ([100] * 2, 200 - 256, 12)
    assert (large.items[:], large.total) == ([100] * 5, 500)
