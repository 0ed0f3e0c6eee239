"""The shapes of the estimates' tables, which are small enough to stay in cache.

A move has *tags*: the bit of its type, and a bit for each family that it belongs to. Whatever strengthens, weakens or
stops a kind of move is then a mask.
"""

from enum import IntEnum
from typing import Annotated

from vecbattle.dex.files import table
from vecbattle.dex.ids import EFFECT_LIMIT, FIRST_ABILITY, FIRST_CONDITION, SHOWDOWN_IDS, Type
from vecbattle.dex.layout import TYPE_COUNT
from vecbattle.dex.variants import active_mod
from vecbattle.jit import F32, F64, I8, I16, I64, U8, Array, Constants, Flag, Struct

STEP_BITS = 3
FLAT_PART = 3.0  # the damage formula's +2, as base power
ALL_TYPES = (1 << TYPE_COUNT) - 2


class Tag(Constants):
    """`Tag.FIRE` for each type, and `Tag.SOUND` and so on for the families."""


TAGGED_FLAGS = ("bite", "bullet", "contact", "powder", "pulse", "punch", "slicing", "sound", "wind")
_FAMILIES = (
    *map(str.upper, TAGGED_FLAGS),
    "WEAK",
    "SECONDARY",
    "RECOIL",
    "MULTI_HIT",
    "PRIORITY",
    "STATUS",
    "IRREGULAR",
)
for _bit, _name in enumerate(_FAMILIES, TYPE_COUNT):
    setattr(Tag, _name, 1 << _bit)
for _name, _bit in vars(Type).items():
    if _name.isupper():
        setattr(Tag, _name, 1 << _bit)


class Purpose(IntEnum):
    """What a move does besides damage. Observations hold a number for each."""

    HEAL, BOOST, AFFLICT, HAZARD, CLEAR, SUPPORT, HINDER, PROTECT, RESET = range(9)


class MoveTraits(Struct):
    tags: I64
    power: F32  # over all its hits; 0 for a status move
    # Its power, with the flat part of the damage formula: against a target with no item, and against one with an item.
    strengths: Annotated[Array[F32], 2]
    accuracy: F32
    condition: I16  # what it starts
    type: U8
    attack_stat: U8
    defense_stat: U8
    priority: I8
    target: U8
    purpose: I8  # or ABSENT
    chance: U8  # percent, of fulfilling its purpose
    raised_stat: U8
    stages: U8  # that it raises, net
    drawback: U8  # percent
    pivots: Flag


class HeldTraits(Struct):
    """Of an ability or an item."""

    strengthened: I64
    halved: I64
    blocked: I64
    pierces: I64  # types whose immunities it ignores
    bonus: F32  # for strengthened moves
    stats: Annotated[Array[F32], 6]
    converts_to: U8  # the type that Normal moves become
    speed_weather: U8
    safe_from: U8  # a bit for each status
    no_hazards: Flag


class SpeciesTraits(Struct):
    base_stats: Annotated[Array[U8], 6]
    types: I16
    weight: I16
    ability: I16  # if it has only one


class TypeTraits(Struct):
    steps: I64  # for each attacking type, in STEP_BITS bits: 0 resisted, 1 neutral, 2 super effective
    blocked: I64
    safe_from: I64


class Traits(Struct):
    moves: Annotated[Array[MoveTraits], FIRST_ABILITY]
    species: Annotated[Array[SpeciesTraits], EFFECT_LIMIT]
    types: Annotated[Array[TypeTraits], 32]
    rows: Annotated[Array[U8], FIRST_CONDITION]
    held: Annotated[Array[HeldTraits], 160]
    stages: Annotated[Array[F64], 13]


def named(namespace: type, names: str) -> list[int]:
    return [getattr(namespace, name) for name in names.split()]


def has_callback(kind: str, effect: int, event: str) -> bool:
    """Whether a move or an ability answers the event in this generation."""
    return event in table(f"{active_mod()}/{kind}")[SHOWDOWN_IDS[effect]].get("events", ())


def bits(*numbers: int) -> int:
    return sum(1 << number for number in numbers)
