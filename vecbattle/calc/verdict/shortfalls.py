"""The chance that some hits together fall short of their strongest rolls by no more than a margin."""

from typing import Annotated

from vecbattle.calc.layout import HIT_LIMIT, HitRolls
from vecbattle.engine.moves.damage import ROLLS
from vecbattle.jit import F64, I32, Array, Struct, compiled, inlined, local

MOST_USES_NAMED = 9
MARGIN_LIMIT = 512
NEARLY_CERTAIN = 1 - 2**-53
_BLOCK = 16  # sums that are worked on at once


class Shortfalls(Struct):
    count: I32
    hits: Annotated[Array[Annotated[Array[I32], ROLLS]], MOST_USES_NAMED * HIT_LIMIT]
    limits: Annotated[Array[I32], MOST_USES_NAMED * HIT_LIMIT]  # on the sum after each, where healing evens it out
    odds: Annotated[Array[F64], 2 * MARGIN_LIMIT]  # of each sum, after a first half of zeros for the sums below 0


class _Block(Struct):
    odds: Annotated[Array[F64], _BLOCK]


@inlined
def init_shortfalls(shortfalls: Shortfalls) -> None:
    for index in range(MARGIN_LIMIT):
        shortfalls.odds[index] = 0.0


@inlined
def note_shortfalls(shortfalls: Shortfalls, hit: HitRolls, strongest: int, limit: int) -> None:
    noted = shortfalls.hits[shortfalls.count]
    for roll in range(ROLLS):
        noted[roll] = strongest - hit.rolls[roll]
    shortfalls.limits[shortfalls.count] = limit
    shortfalls.count += 1


@inlined
def _total_up_to(odds: Array[F64], last: int) -> float:
    total = 0.0
    for index in range(MARGIN_LIMIT, last + 1):
        total += odds[index]
    return total


@compiled
def chance_within_margin(shortfalls: Shortfalls, margin: int) -> float:
    """Each hit is added in place, from the highest sums down, since a sum is made only of lower ones."""
    odds, last = shortfalls.odds, MARGIN_LIMIT + margin // _BLOCK * _BLOCK
    for start in range(MARGIN_LIMIT, last + 1, _BLOCK):
        for index in range(_BLOCK):
            odds[start + index] = 0.0
    odds[MARGIN_LIMIT] = 1.0
    for hit in range(shortfalls.count):
        for start in range(last, MARGIN_LIMIT - 1, -_BLOCK):
            block = local(_Block)
            for roll in range(ROLLS):
                source = start - min(MARGIN_LIMIT, shortfalls.hits[hit][roll])
                for index in range(_BLOCK):
                    block.odds[index] += odds[source + index]
            for index in range(_BLOCK):
                odds[start + index] = block.odds[index] / ROLLS
        if (limit := MARGIN_LIMIT + shortfalls.limits[hit]) <= MARGIN_LIMIT + margin:
            odds[limit] = 1.0 - _total_up_to(odds, limit - 1)
            for index in range(limit + 1, last + _BLOCK):
                odds[index] = 0.0
    return min(NEARLY_CERTAIN, _total_up_to(odds, MARGIN_LIMIT + margin))
