"""Actions in poke-env's numbering; docs/actions.md is the manual.

An *action* is one slot's number. A *decision* is all that a player sends in one step: its slots' actions, `paired`.
*Options* are a slot's legal actions as one integer, however many actions the format has. An action's bit is its number,
except that in doubles all gimmicks share one run of bits. A Pokémon is offered one gimmick at a time, or else Mega
Evolution and Terastallization, which go with the same moves. The bits above the run say which, and none means Tera.
A player in a multi battle or a free-for-all has one slot of doubles. Triples has its own numbers, in `triples.py`.
"""

from collections.abc import Iterator
from typing import Annotated

from vecbattle.dex.formats import count_actions
from vecbattle.dex.variants import MECHANICS, SHAPE
from vecbattle.engine.state.battle import SLOT_LIMIT, Battle, Gimmick, Mon, Side, SlotRequest, mon_at
from vecbattle.engine.state.groups import is_doubles
from vecbattle.jit import (
    I64,
    Array,
    Flag,
    Raw,
    Struct,
    address_of,
    compiled,
    inlined,
    lowest_bit,
    popcount,
    struct_at,
    wrap64,
)
from vecbattle.teams.builds import MOVE_SLOTS, TEAM_SIZE

DEFAULT, FORFEIT, PASS = -2, -1, 0
SINGLES_ACTIONS, DOUBLES_ACTIONS = 26, 107  # the most that any generation has
TARGET_COUNT = 5
SINGLES_MOVE, DOUBLES_MOVE = 6, 7
GIMMICK_RUN = MOVE_SLOTS * TARGET_COUNT  # in doubles: the actions for each gimmick, and for none
_GIMMICK_BIT, KINDS_BIT = DOUBLES_MOVE + GIMMICK_RUN, DOUBLES_MOVE + 2 * GIMMICK_RUN
_PLAIN = (1 << _GIMMICK_BIT) - 1
ONLY_PASS = 1 << PASS
# For each byte: its bits as eight flags, and the places of its set bits, three bits to a place.
_SPREAD = tuple(sum((byte >> bit & 1) << 8 * bit for bit in range(8)) for byte in range(256))
_PLACES = tuple(
    sum(bit << 3 * (byte % (1 << bit)).bit_count() for bit in range(8) if byte >> bit & 1) for byte in range(256)
)


class Options(Struct):
    """What one player may do, slot by slot. All are 0 if it is not asked."""

    slots: Annotated[Array[I64], SLOT_LIMIT]


@inlined
def paired(first: int, second: int = PASS, third: int = PASS) -> int:
    return first & 255 | (second & 255) << 8 | (third & 255) << 16


@inlined
def action_in(decision: int, slot: int) -> int:
    return ((decision >> 8 * slot) - DEFAULT & 255) + DEFAULT


@inlined
def action_count(doubles: bool) -> int:
    """For one slot, in the active variant."""
    return count_actions(MECHANICS.numbered_gimmicks, doubles)


@inlined
def _kinds(options: int) -> int:
    """A bit for each `Gimmick` that the shared run stands for. Ultra Burst has its own bit and Mega Evolution's."""
    return options >> KINDS_BIT or 1 << Gimmick.TERA


@inlined
def _run_of(options: int, gimmick: int) -> int:
    return (options >> _GIMMICK_BIT & (1 << GIMMICK_RUN) - 1) * (_kinds(options) >> gimmick & 1)


@inlined
def option_bits(options: int) -> int:
    """A bit for each option, for `action_of`. Of two gimmicks, only the first is in it."""
    return options & (1 << KINDS_BIT) - 1


@inlined
def action_of(options: int, bit: int) -> int:
    return bit + GIMMICK_RUN * (lowest_bit(_kinds(options)) - 1) if bit >= _GIMMICK_BIT else bit


@inlined
def each_action(options: int) -> Iterator[int]:
    for gimmick in range(Gimmick.TERA + 1):
        bits, first = (
            _run_of(options, gimmick) if gimmick else options & _PLAIN,
            DOUBLES_MOVE + GIMMICK_RUN * gimmick if gimmick else 0,
        )
        while bits:
            yield first + lowest_bit(bits)
            bits &= bits - 1


@inlined
def allows(options: int, action: int) -> bool:
    """Takes any number."""
    if action < _GIMMICK_BIT:
        return action >= 0 and options >> action & 1 != 0
    place = action - DOUBLES_MOVE
    return action < DOUBLES_ACTIONS and _run_of(options, place // GIMMICK_RUN) >> place % GIMMICK_RUN & 1 != 0


@inlined
def switch_action(battle: Battle, mon_id: int) -> int:
    return (mon_id - 1) % TEAM_SIZE + int(is_doubles(battle))


@inlined
def move_action(battle: Battle, move_slot: int, loc: int = 0, gimmick: int = Gimmick.NONE) -> int:
    run = Gimmick.MEGA if gimmick == Gimmick.ULTRA else gimmick
    if is_doubles(battle):
        return DOUBLES_MOVE + GIMMICK_RUN * run + TARGET_COUNT * move_slot + loc + 2
    return SINGLES_MOVE + MOVE_SLOTS * run + move_slot


@inlined
def is_move(battle: Battle, action: int) -> bool:
    return action >= (DOUBLES_MOVE if is_doubles(battle) else SINGLES_MOVE)


@inlined
def gimmick_of(battle: Battle, offer: SlotRequest, action: int) -> int:
    """Of a move action."""
    run = (action - DOUBLES_MOVE) // GIMMICK_RUN if is_doubles(battle) else (action - SINGLES_MOVE) // MOVE_SLOTS
    return Gimmick.ULTRA if run == Gimmick.MEGA and offer.gimmicks >> Gimmick.ULTRA & 1 else run


@inlined
def move_slot_of(battle: Battle, action: int) -> int:
    return ((action - DOUBLES_MOVE) // TARGET_COUNT if is_doubles(battle) else action - SINGLES_MOVE) % MOVE_SLOTS


@inlined
def target_of(battle: Battle, action: int) -> int:
    return (action - DOUBLES_MOVE) % TARGET_COUNT - 2 if is_doubles(battle) else 0


@inlined
def incoming(battle: Battle, side: Side, action: int) -> Mon:
    """The Pokémon that a switch action names."""
    return mon_at(battle, side.index * TEAM_SIZE + action + int(not is_doubles(battle)))


@inlined
def _without_gimmick(options: int, gimmick: int, first_kinds: int) -> int:
    """A side starts each gimmick once. Mega Evolution and Ultra Burst do not use each other up."""
    kinds = _kinds(options)
    if not kinds >> gimmick & 1 or (gimmick == Gimmick.MEGA and (kinds ^ first_kinds) >> Gimmick.ULTRA):
        return options
    left = kinds & ~(1 << gimmick | 1 << Gimmick.ULTRA)
    return option_bits(options) | left << KINDS_BIT if left else options & _PLAIN


@inlined
def second_options(options: Options, first: int) -> int:
    """In doubles: the second slot's options that go with one of the first slot's."""
    second = options.slots[1]
    if first >= _GIMMICK_BIT:
        return _without_gimmick(second, (first - DOUBLES_MOVE) // GIMMICK_RUN, _kinds(options.slots[0]))
    if first == PASS:
        # Two empty slots and one Pokémon to fill them: either may pass, but not both.
        return second & ~ONLY_PASS if options.slots[0] != ONLY_PASS and second != ONLY_PASS else second
    return (second & ~(1 << first) or ONLY_PASS) if first < DOUBLES_MOVE else second


@inlined
def is_legal(options: Options, first: int, second: int = PASS) -> bool:
    """For a player who is asked. Takes any numbers; singles has no second action, and passes."""
    if first == DEFAULT:
        return not options.slots[1] or second in (DEFAULT, FORFEIT)
    if first == FORFEIT or second == FORFEIT:
        return True
    if not allows(options.slots[0], first):
        return False
    return not options.slots[1] or second == DEFAULT or allows(second_options(options, first), second)


@inlined
def forfeits(decision: int) -> bool:
    return action_in(decision, 0) == FORFEIT or action_in(decision, 1) == FORFEIT


class _Word(Struct):
    flags: Raw


@inlined
def _write_eight(bits: int, mask: Array[Flag], start: int) -> None:
    """Spreads the low eight bits over eight flags, in one store."""
    struct_at(_Word, address_of(mask) + start).flags = _SPREAD[bits & 255]


@inlined
def _write_run(bits: int, mask: Array[Flag], start: int, length: int) -> None:
    """Of eight flags or more. The last store overlaps the one before."""
    for place in range(0, length - 8, 8):
        _write_eight(bits >> place, mask, start + place)
    _write_eight(bits >> length - 8, mask, start + length - 8)


@inlined
def write_mask(options: int, mask: Array[Flag], start: int, doubles: bool) -> None:
    """One slot's mask. With no options, only index 0 is set."""
    options = options or 1
    if not doubles:
        _write_run(options, mask, start, action_count(False))
        return
    _write_run(options, mask, start, _GIMMICK_BIT)
    if MECHANICS.numbered_gimmicks:
        _write_run(0, mask, start + _GIMMICK_BIT, GIMMICK_RUN * MECHANICS.numbered_gimmicks)
    kinds = _kinds(options) & (2 << MECHANICS.numbered_gimmicks) - 2
    while kinds:
        _write_run(options >> _GIMMICK_BIT, mask, start + DOUBLES_MOVE + GIMMICK_RUN * lowest_bit(kinds), GIMMICK_RUN)
        kinds &= kinds - 1


@compiled(cold=True)
def _random_among_gimmicks(options: int, noise: int) -> int:
    count = 0
    for _ in each_action(options):
        count += 1
    place = (noise & 0xFFFFFFFF) * count >> 32
    for action in each_action(options):
        if not place:
            return action
        place -= 1
    return PASS


@inlined
def _nth_bit(bits: int, count: int) -> int:
    """The place of the set bit that has `count` others below it. It halves the range, since a loop is mispredicted."""
    place = 0
    for width in (32, 16, 8):
        if width < 32 or SHAPE.sides * SHAPE.slots > 2:
            below = popcount(bits >> place & (1 << width) - 1)
            beyond = below - count - 1 >> 63  # all ones, or none
            place, count = place + (width & beyond), count - (below & beyond)
    return place + (_PLACES[bits >> place & 255] >> 3 * count & 7)


@inlined
def random_action(options: int, noise: int) -> int:
    """One of the options, uniformly, from the low 32 bits of `noise`."""
    if options >> KINDS_BIT:
        return _random_among_gimmicks(options, noise)
    return action_of(options, _nth_bit(options, (noise & 0xFFFFFFFF) * popcount(options) >> 32))


@inlined
def stirred(noise: int) -> int:
    """New random bits, for another try."""
    return wrap64((noise ^ noise >> 29 & (1 << 35) - 1) * 0x2545F4914F6CDD1D + 1)


@inlined
def random_decision(options: Options, noise: int) -> int:
    """Uniform over all legal decisions, from 64 random bits. 0 for a player who is not asked."""
    if not options.slots[1]:
        return random_action(options.slots[0] or 1, noise)
    while True:
        first, second = random_action(options.slots[0], noise), random_action(options.slots[1], noise >> 32)
        if allows(second_options(options, first), second):
            return paired(first, second)
        noise = stirred(noise)
