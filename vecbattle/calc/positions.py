"""Copies and compares the parts of a battle that are in use. With two Pokémon, that is a quarter of its bytes."""

from typing import Annotated

from vecbattle.dex.layout import MoveData
from vecbattle.dex.variants import MECHANICS
from vecbattle.engine.state.battle import Battle, EarlyState, EffectState, Mon
from vecbattle.jit import I64, Array, Struct, address_of, compiled, copy, inlined, lowest_bit, size_of, struct_at
from vecbattle.jit.structs import dtype_of

_OFFSETS = {name: offset for name, (_, offset, *_) in (dtype_of(Battle).fields or {}).items()}
_WORD = 8
_HEAD_WORDS, _MOVE_WORDS = _OFFSETS["queue"] // _WORD, size_of(MoveData) // _WORD
_MON_WORDS, _STATE_WORDS, _EARLY_WORDS = (size_of(each) // _WORD for each in (Mon, EffectState, EarlyState))


class _Head(Struct):
    """All that lies before the queues."""

    words: Annotated[Array[I64], _HEAD_WORDS]


@compiled
def copy_position(battle: Battle, source: Battle) -> None:
    copy(struct_at(_Head, address_of(battle)), struct_at(_Head, address_of(source)))
    for place in range(source.queue_length):
        copy(battle.queue[place], source.queue[place])
    for place in range(source.faint_count):
        copy(battle.faints[place], source.faints[place])
    for side in source.sides:
        for position in range(side.size):
            index = side.party[position] - 1
            copy(battle.mons[index], source.mons[index])
    taken = source.conditions_taken
    while taken:
        copy(battle.conditions[lowest_bit(taken)], source.conditions[lowest_bit(taken)])
        taken &= taken - 1
    if MECHANICS.ivs_are_dvs:
        copy(battle.early, source.early)


@inlined
def _differ(one: int, other: int, words: int) -> bool:
    """Whether the memory at two addresses does."""
    bits = 0
    for index in range(words):
        bits |= struct_at(_Head, one).words[index] ^ struct_at(_Head, other).words[index]
    return bits != 0


@inlined
def same_move(one: MoveData, other: MoveData) -> bool:
    return not _differ(address_of(one), address_of(other), _MOVE_WORDS)


@compiled
def same_position(one: Battle, other: Battle) -> bool:
    """The actions and faints that wait in their queues do not count."""
    if one.conditions_taken != other.conditions_taken:
        return False
    taken = one.conditions_taken
    while taken:
        place, taken = lowest_bit(taken), taken & taken - 1
        if _differ(address_of(one.conditions[place]), address_of(other.conditions[place]), _STATE_WORDS):
            return False
    for side in one.sides:
        for position in range(side.size):
            index = side.party[position] - 1
            if _differ(address_of(one.mons[index]), address_of(other.mons[index]), _MON_WORDS):
                return False
    if MECHANICS.ivs_are_dvs and _differ(address_of(one.early), address_of(other.early), _EARLY_WORDS):
        return False
    return not _differ(address_of(one), address_of(other), _HEAD_WORDS)
