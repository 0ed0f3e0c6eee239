"""Gives an effect's name its number in a view. One name may come as a move, a condition, an ability or an item."""

import re
from enum import IntEnum
from typing import Annotated

import numpy as np

from vecbattle.dex.ids import (
    ABILITY_IDS,
    CONDITION_IDS,
    EFFECT_LIMIT,
    FIRST_CONDITION,
    ITEM_IDS,
    MOVE_IDS,
    NAMES,
    SPECIES_IDS,
    Ability,
    Cond,
    Move,
)
from vecbattle.dex.tables import DEX
from vecbattle.dex.variants import MECHANICS
from vecbattle.jit import I8, I16, Array, Flag, Struct, as_numpy, inlined, per_variant
from vecbattle.tracking.state import Room, SideCondition, Status, Terrain, Volatile, Weather

ABSENT = -1

# What a bare name means. Only Metronome is two things that are not conditions, and here it is the move.
BY_NAME = {
    NAMES[effect]: effect
    for ids in (dict(reversed(CONDITION_IDS.items())), ITEM_IDS, ABILITY_IDS, MOVE_IDS)
    for effect in ids.values()
    if NAMES[effect]
}


class Meaning(Struct):
    effect: I16  # the same for every id that prints as this name
    status: I8
    weather: I8
    terrain: I8
    # These three may be ABSENT.
    room: I8
    side_condition: I8
    volatile: I8


class Meanings(Struct):
    of: Annotated[Array[Meaning], EFFECT_LIMIT]
    shown_as: Annotated[Array[I16], EFFECT_LIMIT]  # as in the dex, but close enough together to stay in cache
    previewed_as: Annotated[Array[I16], EFFECT_LIMIT]
    passed_on: Annotated[Array[Flag], len(Volatile)]  # by Baton Pass


_ALSO_SHOWN_AS = {
    Move.RAGE_POWDER: Volatile.FOLLOW_ME,
    Move.POWER_SHIFT: Volatile.POWER_TRICK,
    Move.WIDE_GUARD: Volatile.PROTECT,
    Move.QUICK_GUARD: Volatile.PROTECT,
    Move.MAX_GUARD: Volatile.PROTECT,
    Move.SPOTLIGHT: Volatile.FOLLOW_ME,
}


def condition_named(member: IntEnum) -> int:
    """The engine's condition for one of a view's numbers. Slow Start has none."""
    return int(getattr(Cond, member.name, 0))


def _make_meanings() -> Meanings:
    meanings = Meanings()
    table = as_numpy(meanings.of)
    table["effect"] = range(EFFECT_LIMIT)
    for condition in CONDITION_IDS.values():
        table["effect"][condition] = BY_NAME.get(NAMES[condition], 0)
    kinds = {"status": Status, "weather": Weather, "terrain": Terrain}
    sparse = {"room": Room, "side_condition": SideCondition, "volatile": Volatile}
    for field, kind in (kinds | sparse).items():
        table[field] = ABSENT if field in sparse else 0
        for member in kind:
            if condition := condition_named(member):
                table[field][[condition, table["effect"][condition]]] = member
    for effect, volatile in (_ALSO_SHOWN_AS | {Ability.SLOW_START: Volatile.SLOW_START}).items():
        table["volatile"][effect] = volatile
    as_numpy(meanings.shown_as)[:] = as_numpy(DEX.species)["shown_as"]
    families = as_numpy(DEX.species)["family"]
    hidden = np.isin(
        families, [each for each in SPECIES_IDS.values() if re.match(MECHANICS.preview_masks, NAMES[each])]
    )
    as_numpy(meanings.previewed_as)[:] = np.where(hidden, families, range(EFFECT_LIMIT))
    for volatile in Volatile:
        condition = condition_named(volatile)
        meanings.passed_on[volatile] = condition != 0 and not DEX.effects[condition].no_copy
    return meanings


MEANINGS = per_variant("meanings", _make_meanings)


@inlined
def named_effect(effect: int) -> int:
    """Only a condition can share its name, so nothing else waits for the table."""
    return MEANINGS.of[effect].effect if effect >= FIRST_CONDITION else effect
