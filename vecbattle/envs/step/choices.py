"""How a player's actions become a decision, all at once or one slot a step."""

from vecbattle.actions.any_shape import allows, decision_of, options_after, random_action, random_decision
from vecbattle.actions.numbering import DEFAULT, FORFEIT, PASS, Options, action_in, paired
from vecbattle.dex.variants import SHAPE
from vecbattle.envs.step.state import EpisodePlayer, OnIllegal
from vecbattle.jit import inlined


@inlined
def _all_slots() -> int:
    return max(2, SHAPE.slots)


@inlined
def has_chosen(seat: EpisodePlayer) -> bool:
    """A player who is not asked has."""
    return seat.slot == _all_slots()


@inlined
def slot_options(seat: EpisodePlayer, options: Options) -> int:
    """For a seat that goes slot by slot: those of the slot that is next, or 0 if none is."""
    return 0 if has_chosen(seat) else options_after(options, seat.slot, seat.decision)


@inlined
def _fill_slot(seat: EpisodePlayer, action: int) -> None:
    seat.decision |= (action & 255) << 8 * seat.slot
    seat.slot += 1


@inlined
def _skip_passes(seat: EpisodePlayer, options: Options) -> None:
    while seat.by_slot and slot_options(seat, options) == 1 << PASS:
        _fill_slot(seat, PASS)


@inlined
def open_choice(seat: EpisodePlayer, options: Options) -> None:
    seat.decision, seat.slot = 0, 0 if options.slots[0] else _all_slots()
    _skip_passes(seat, options)


@inlined
def accepts(seat: EpisodePlayer, options: Options, first: int, second: int, third: int) -> bool:
    """Takes any numbers. The later ones count only where all slots are chosen at once."""
    if has_chosen(seat):
        return True
    if seat.by_slot:
        return first in (DEFAULT, FORFEIT) or allows(slot_options(seat, options), first)
    return decision_of(options, first, second, third) >= 0


@inlined
def take_whole(seat: EpisodePlayer, decision: int) -> None:
    seat.decision, seat.slot = decision, _all_slots()


@inlined
def _take_legal(seat: EpisodePlayer, options: Options, first: int, second: int, third: int) -> None:
    if FORFEIT in (first, second, third):
        seat.decision, seat.slot = paired(FORFEIT), _all_slots()
    elif not seat.by_slot:
        seat.decision, seat.slot = paired(first, second, third), _all_slots()
    else:
        _fill_slot(seat, first)
        while first == DEFAULT and not has_chosen(seat):
            _fill_slot(seat, DEFAULT)
        _skip_passes(seat, options)


@inlined
def random_choice(seat: EpisodePlayer, options: Options, noise: int) -> int:
    """What `take` accepts, paired, from 64 random bits."""
    if seat.by_slot:
        return random_action(slot_options(seat, options) or 1, noise >> 64 // _all_slots() * (seat.slot % _all_slots()))
    return random_decision(options, noise)


@inlined
def take(seat: EpisodePlayer, options: Options, first: int, second: int, third: int, illegal: int, noise: int) -> bool:
    """Returns whether the actions were illegal, and so were replaced. A slot that the shape lacks has a pass."""
    if has_chosen(seat):
        return False
    replaced = not accepts(seat, options, first, second, third)
    if replaced and illegal == OnIllegal.RANDOM:
        choice = random_choice(seat, options, noise)
        first, second, third = action_in(choice, 0), action_in(choice, 1), action_in(choice, 2)
    elif replaced:
        first, second, third = DEFAULT, DEFAULT if options.slots[1] else PASS, DEFAULT if SHAPE.slots > 2 else PASS
    _take_legal(seat, options, first, second, third)
    return replaced
