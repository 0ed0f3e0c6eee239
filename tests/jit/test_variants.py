import importlib
from dataclasses import dataclass

import numpy as np
import pytest

from vecbattle.jit import (
    I32,
    Array,
    Pointer,
    Struct,
    Variant,
    VariantNumber,
    active_variant,
    address_of,
    kernel,
    null,
    per_variant,
    replaces,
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
