"""The order in which one player's observation lists the other sides and their Pokémon."""

from vecbattle.dex.variants import SHAPE
from vecbattle.jit import inlined

OTHERS = 3  # the Pokémon on the field that are not the player's, in each of these shapes


@inlined
def other_side(player: int, index: int) -> int:
    """With four players: those that the targets 1 and 2 stand for, then the one beside the player."""
    if SHAPE.sides == 2:
        return player ^ 1
    return player ^ 2 if index == 2 else (player & 1 ^ 1) + 2 * index


@inlined
def other_slot(index: int) -> int:
    return index if SHAPE.sides == 2 else 0
