"""How a player's actions become a decision, all at once or one slot a step."""

from vecbattle.actions.numbering import (
    DEFAULT,
    FORFEIT,
    PASS,
    Options,
    allows,
    is_legal,
    paired,
    random_action,
    random_decision,
    second_options,
)
from vecbattle.envs.step.state import CHOSEN, EpisodePlayer, OnIllegal
from vecbattle.jit import inlined


@inlined
def slot_options(seat: EpisodePlayer, options: Options) -> int:
    """For a seat that goes slot by slot: those of the slot that is next, or 0 if none is."""
    if seat.slot == CHOSEN:
        return 0
    return second_options(options, seat.decision) if seat.slot else options.slots[0]


@inlined
def _fill_slot(seat: EpisodePlayer, action: int) -> None:
    seat.decision = paired(seat.decision, action) if seat.slot else action
    seat.slot += 1


@inlined
def _skip_passes(seat: EpisodePlayer, options: Options) -> None:
    while seat.by_slot and slot_options(seat, options) == 1 << PASS:
        _fill_slot(seat, PASS)


@inlined
def open_choice(seat: EpisodePlayer, options: Options) -> None:
    seat.decision, seat.slot = 0, 0 if options.slots[0] else CHOSEN
    _skip_passes(seat, options)


@inlined
def accepts(seat: EpisodePlayer, options: Options, first: int, second: int) -> bool:
    """Takes any numbers. `second` counts only where both slots are chosen at once."""
    if seat.slot == CHOSEN:
        return True
    if seat.by_slot:
        return first in (DEFAULT, FORFEIT) or allows(slot_options(seat, options), first)
    return is_legal(options, first, second)


@inlined
def _take_legal(seat: EpisodePlayer, options: Options, first: int, second: int) -> None:
    if first == FORFEIT or second == FORFEIT:
        seat.decision, seat.slot = paired(FORFEIT), CHOSEN
    elif not seat.by_slot:
        seat.decision, seat.slot = paired(first, second), CHOSEN
    elif first == DEFAULT and not seat.slot:
        seat.decision, seat.slot = paired(DEFAULT, DEFAULT), CHOSEN
    else:
        _fill_slot(seat, first)
        _skip_passes(seat, options)


@inlined
def random_choice(seat: EpisodePlayer, options: Options, noise: int) -> int:
    """What `take` accepts, paired, from 64 random bits."""
    if seat.by_slot:
        return random_action(slot_options(seat, options) or 1, noise >> 32 * (seat.slot & 1))
    return random_decision(options, noise)


@inlined
def take(seat: EpisodePlayer, options: Options, first: int, second: int, illegal: int, noise: int) -> bool:
    """Returns whether the actions were illegal, and so were replaced. `second` is a pass where there is none."""
    if seat.slot == CHOSEN:
        return False
    replaced = not accepts(seat, options, first, second)
    if replaced and illegal == OnIllegal.RANDOM:
        choice = random_choice(seat, options, noise)
        first, second = choice & 255, choice >> 8
    elif replaced:
        first, second = DEFAULT, DEFAULT if options.slots[1] else PASS
    _take_legal(seat, options, first, second)
    return replaced
