"""Chance. Every draw goes through `draw`."""

from enum import IntEnum
from typing import Annotated

from vecbattle.engine.state.battle import DRAW_LIMIT, Battle, Rng
from vecbattle.jit import U32, Array, Struct, compiled, copy, inlined, local, lowest_bit, popcount, wrap64

ONE_WORD = 0xFFFFFFFF
_LCG_MULTIPLIER, _LCG_INCREMENT = 0x5D588B656C078965, 0x269EC3
# ChaCha20's fixed words, and Showdown's nonce "LibsodiumDRG".
_CHACHA_CONSTANTS = (0x61707865, 0x3320646E, 0x79622D32, 0x6B206574)
_CHACHA_NONCE = (0x7362694C, 0x7569646F, 0x4752446D)


class RngSource(IntEnum):
    LCG, CHACHA, SCRIPT = range(3)


class DrawKind(IntEnum):
    """What a draw decides."""

    OTHER, ACCURACY, CRITICAL_HIT, DAMAGE_ROLL, SECONDARY, SPEED_TIE, HIT_COUNT = range(7)


class _Block(Struct):
    words: Annotated[Array[U32], 16]


@inlined
def _mix(x: Array[U32], a: int, b: int, d: int, rotation: int) -> None:
    x[a] = (x[a] + x[b]) & ONE_WORD
    mixed = x[d] ^ x[a]
    x[d] = (mixed << rotation | mixed >> 32 - rotation) & ONE_WORD


@compiled
def _quarter_round(x: Array[U32], a: int, b: int, c: int, d: int) -> None:
    _mix(x, a, b, d, 16)
    _mix(x, c, d, b, 12)
    _mix(x, a, b, d, 8)
    _mix(x, c, d, b, 7)


@compiled
def _next_chacha(rng: Rng) -> int:
    """One ChaCha20 block gives the next key, then the result with its bytes reversed."""
    start, block = local(_Block), local(_Block)
    for i in range(4):
        start.words[i] = _CHACHA_CONSTANTS[i]
    for i in range(8):
        start.words[4 + i] = rng.key[i]
    for i in range(3):
        start.words[13 + i] = _CHACHA_NONCE[i]
    copy(block, start)
    for round_number in range(20):
        slant = round_number & 1
        for i in range(4):
            _quarter_round(block.words, i, 4 + (i + slant) % 4, 8 + (i + 2 * slant) % 4, 12 + (i + 3 * slant) % 4)
    for i in range(8):
        rng.key[i] = (block.words[i] + start.words[i]) & ONE_WORD
    word = block.words[8] + start.words[8]
    return (word & 255) << 24 | (word >> 8 & 255) << 16 | (word >> 16 & 255) << 8 | word >> 24 & 255


@inlined
def _next_lcg(rng: Rng) -> int:
    rng.state = wrap64(rng.state * _LCG_MULTIPLIER + _LCG_INCREMENT)
    return rng.state >> 32 & ONE_WORD


@compiled(cold=True)
def _draw_otherwise(battle: Battle, sides: int, kind: int, threshold: int) -> int:
    if battle.rng.source == RngSource.CHACHA:
        return _next_chacha(battle.rng) * sides >> 32
    script = battle.workspace.script
    if script.fixed[kind]:
        return min(script.fixed[kind], sides) - 1
    noted = script.draws[min(script.count, DRAW_LIMIT - 1)]
    noted.kind, noted.sides, noted.threshold = kind, sides, threshold
    noted.result = (
        min(noted.result, sides - 1) if script.count < script.planned else _next_lcg(battle.rng) * sides >> 32
    )
    script.count += 1
    return noted.result


@inlined
def draw(battle: Battle, sides: int, kind: int = DrawKind.OTHER, threshold: int = 0) -> int:
    """A number from 0 to `sides` - 1. With a `threshold`, all that matters is whether the number is below it."""
    if battle.rng.source != RngSource.LCG:
        return _draw_otherwise(battle, sides, kind, threshold)
    return _next_lcg(battle.rng) * sides >> 32


@inlined
def chance(battle: Battle, times: int, out_of: int, kind: int = DrawKind.OTHER) -> bool:
    return draw(battle, out_of, kind, times) < times


@inlined
def draw_between(battle: Battle, lowest: int, highest: int) -> int:
    return lowest + draw(battle, highest - lowest + 1)


@compiled
def draw_bit(battle: Battle, options: int) -> int:
    """The place of one of the set bits."""
    for _ in range(draw(battle, popcount(options))):
        options &= options - 1
    return lowest_bit(options)
