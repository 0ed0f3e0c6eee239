"""Actions in poke-env's numbering; docs/actions.md is the manual.

An *action* is one slot's number. A *decision* is all that a player sends in one step: its slots' actions, `paired`.
*Options* are a slot's legal actions as a bit set; `bit_of` gives an action's place in it.

Except for `choose`, everything here reads only what the player's request carries: `side.request`, the order of
`side.party`, who has fainted, each Pokémon's own moves, and who is commanding or reviving. `side.choice` says whether
the player has answered, and holds its picks at team preview.
"""

from typing import Annotated

from vecbattle.engine.field.targets import is_chosen_target, valid_locs
from vecbattle.engine.state.battle import MAX_SLOTS, Battle, Gimmick, Mon, Phase, Side, SlotRequest
from vecbattle.engine.state.groups import in_slot, is_doubles, joined, members, size_of
from vecbattle.engine.state.queries import is_reviving, slot_index
from vecbattle.engine.turn.choices import (
    Verdict,
    choose_default,
    choose_move,
    choose_pass,
    choose_switch,
    choose_team,
    picked_size,
    sits_out,
)
from vecbattle.engine.turn.requests import clear_choice
from vecbattle.jit import (
    I64,
    Array,
    Flag,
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
SINGLES_ACTIONS, DOUBLES_ACTIONS = 26, 107
_TARGETS = 5
_SINGLES_MOVE, _SINGLES_TERA = 6, 22
_DOUBLES_MOVE, _DOUBLES_TERA = 7, 87
# Options leave out doubles' sixty actions for other generations' gimmicks, so that they fit one word.
_TERA_BIT = _DOUBLES_MOVE + MOVE_SLOTS * _TARGETS
_GAP = _DOUBLES_TERA - _TERA_BIT
_ONLY_PASS = 1 << PASS
_DIAGONAL = wrap64(0x8040201008040201)


class Options(Struct):
    """What one player may do, slot by slot. All are 0 if it is not asked."""

    slots: Annotated[Array[I64], MAX_SLOTS]


@inlined
def paired(first: int, second: int = PASS) -> int:
    return first & 255 | (second & 255) << 8


@inlined
def action_in(decision: int, slot: int) -> int:
    return ((decision >> 8 * slot & 255) ^ 128) - 128


@inlined
def bit_of(action: int) -> int:
    return action - _GAP if action >= _DOUBLES_TERA else action


@inlined
def action_of(bit: int) -> int:
    return bit + _GAP if bit >= _TERA_BIT else bit


@inlined
def allows(options: int, action: int) -> bool:
    """Takes any number."""
    exists = 0 <= action < _TERA_BIT or _DOUBLES_TERA <= action < DOUBLES_ACTIONS
    return exists and options >> bit_of(action) & 1 != 0


@inlined
def switch_action(battle: Battle, mon_id: int) -> int:
    return (mon_id - 1) % TEAM_SIZE + int(is_doubles(battle))


@inlined
def move_action(battle: Battle, move_slot: int, loc: int = 0, tera: bool = False) -> int:
    if is_doubles(battle):
        return (_DOUBLES_TERA if tera else _DOUBLES_MOVE) + _TARGETS * move_slot + loc + 2
    return (_SINGLES_TERA if tera else _SINGLES_MOVE) + move_slot


@inlined
def is_move(battle: Battle, action: int) -> bool:
    return action >= (_DOUBLES_MOVE if is_doubles(battle) else _SINGLES_MOVE)


@inlined
def is_tera(battle: Battle, action: int) -> bool:
    return action >= (_DOUBLES_TERA if is_doubles(battle) else _SINGLES_TERA)


@inlined
def move_slot_of(battle: Battle, action: int) -> int:
    return ((action - _DOUBLES_MOVE) // _TARGETS if is_doubles(battle) else action - _SINGLES_MOVE) % MOVE_SLOTS


@inlined
def target_of(battle: Battle, action: int) -> int:
    return (action - _DOUBLES_MOVE) % _TARGETS - 2 if is_doubles(battle) else 0


@inlined
def incoming(battle: Battle, side: Side, action: int) -> Mon:
    """The Pokémon that a switch action names."""
    return battle.mons[side.index * TEAM_SIZE + action - int(is_doubles(battle))]


@inlined
def is_asked(battle: Battle, side: Side) -> bool:
    """Whether the battle is waiting for this player."""
    phase = side.request.phase
    if phase == Phase.TEAM_PREVIEW:
        return size_of(side.choice.chosen_mons) < picked_size(battle, side)
    if phase == Phase.WAIT or side.choice.count >= battle.rules.slots:
        return False
    if phase == Phase.MOVE and is_doubles(battle) and sits_out(battle, side, in_slot(battle, side, 0)):
        return not sits_out(battle, side, in_slot(battle, side, 1))
    return True


@inlined
def _party_options(battle: Battle, side: Side, start: int, fainted: bool) -> int:
    options = 0
    for position in range(start, side.size):
        mon_id = side.party[position]
        options |= int(battle.mons[mon_id - 1].fainted == fainted) << mon_id
    return options >> side.index * TEAM_SIZE + int(not is_doubles(battle))


@inlined
def _aims(battle: Battle, mon: Mon, kind: int) -> int:
    """The options for a move with this kind of target, if it were in the first move slot."""
    if not is_doubles(battle) or not is_chosen_target(kind):
        return 1 << move_action(battle, 0)
    return valid_locs(mon, kind) << _DOUBLES_MOVE


@inlined
def _move_options(battle: Battle, mon: Mon, offer: SlotRequest) -> int:
    options = 0
    if offer.locked:
        return 1 << move_action(battle, max(0, slot_index(mon, offer.moves[0])))
    for index in range(MOVE_SLOTS):
        options |= int(not offer.disabled[index]) << index
    usable = options & (1 << offer.count) - 1
    options = usable << _SINGLES_MOVE
    if is_doubles(battle):
        options = 0
        for index in range(MOVE_SLOTS):
            options |= _aims(battle, mon, offer.targets[index]) * (usable >> index & 1) << _TARGETS * index
    # With every move shown as disabled, any of them is taken as Struggle.
    options = options or _aims(battle, mon, offer.targets[0])
    tera_shift = _TERA_BIT - _DOUBLES_MOVE if is_doubles(battle) else _SINGLES_TERA - _SINGLES_MOVE
    return options | options * int(offer.can_tera) << tera_shift


@compiled
def _replacement_options(battle: Battle, side: Side, slot: int) -> int:
    offers = side.request.slots
    if not offers[slot].must_switch:
        return _ONLY_PASS
    options = _party_options(battle, side, battle.rules.slots, False)
    may_pass = is_doubles(battle) and popcount(options) < int(offers[0].must_switch) + int(offers[1].must_switch)
    if is_reviving(battle, in_slot(battle, side, slot)):
        options = _party_options(battle, side, 0, True)
    return options | int(may_pass)


@inlined
def _picks_left(battle: Battle, side: Side, picks: int) -> int:
    """Where the whole team plays, only the leads are picked."""
    return (picked_size(battle, side) if battle.rules.picked_size else battle.rules.slots) - size_of(picks)


@compiled(cold=True)
def _pick_options(battle: Battle, side: Side, slot: int) -> int:
    if slot >= _picks_left(battle, side, side.choice.chosen_mons):
        return _ONLY_PASS
    options = _party_options(battle, side, 0, False)
    for mon in members(battle, side.choice.chosen_mons):
        options &= ~(1 << switch_action(battle, mon.id))
    return options


@inlined
def _slot_options(battle: Battle, side: Side, slot: int) -> int:
    if side.request.phase == Phase.SWITCH:
        return _replacement_options(battle, side, slot)
    if side.request.phase == Phase.TEAM_PREVIEW:
        return _pick_options(battle, side, slot)
    mon, offer = in_slot(battle, side, slot), side.request.slots[slot]
    if is_doubles(battle) and sits_out(battle, side, mon):
        return _ONLY_PASS
    switches = 0 if offer.trapped else _party_options(battle, side, battle.rules.slots, False)
    return switches | _move_options(battle, mon, offer)


@compiled
def find_options(battle: Battle, side: Side, options: Options) -> None:
    """Every option of one slot goes with at least one option of the other."""
    options.slots[0], options.slots[1] = 0, 0
    if is_asked(battle, side):
        options.slots[0] = _slot_options(battle, side, 0)
        if is_doubles(battle):
            options.slots[1] = _slot_options(battle, side, 1)


@inlined
def second_options(options: Options, first: int) -> int:
    """In doubles: the second slot's options that go with one of the first slot's."""
    second = options.slots[1]
    if first >= _DOUBLES_TERA:
        return second & (1 << _TERA_BIT) - 1
    if first == PASS:
        # Two empty slots and one Pokémon to fill them: either may pass, but not both.
        return second & ~_ONLY_PASS if options.slots[0] != _ONLY_PASS and second != _ONLY_PASS else second
    return (second & ~(1 << first) or _ONLY_PASS) if first < _DOUBLES_MOVE else second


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
    flags: I64


@inlined
def _write_eight(bits: int, mask: Array[Flag], start: int) -> None:
    """Spreads the low eight bits over eight flags, in one store."""
    spread = wrap64((bits & 255) * 0x0101010101010101) & _DIAGONAL
    struct_at(_Word, address_of(mask) + start).flags = wrap64(spread + 0x7F7F7F7F7F7F7F7F) >> 7 & 0x0101010101010101


@inlined
def write_mask(options: int, mask: Array[Flag], start: int, doubles: bool) -> None:
    """One slot's mask. With no options, only index 0 is set. The last store of a run overlaps the one before."""
    options = options or 1
    if doubles:
        for action in range(0, _DOUBLES_TERA, 8):
            _write_eight((options & (1 << _TERA_BIT) - 1) >> min(action, _TERA_BIT), mask, start + action)
        for action in (_DOUBLES_TERA, _DOUBLES_TERA + 8, DOUBLES_ACTIONS - 8):
            _write_eight(options >> action - _GAP, mask, start + action)
    else:
        for action in (0, 8, 16, SINGLES_ACTIONS - 8):
            _write_eight(options >> action, mask, start + action)


@inlined
def random_action(options: int, noise: int) -> int:
    """One of the options, uniformly, from the low 32 bits of `noise`."""
    for _ in range((noise & 0xFFFFFFFF) * popcount(options) >> 32):
        options &= options - 1
    return action_of(lowest_bit(options))


@inlined
def random_decision(options: Options, noise: int) -> int:
    """Uniform over all legal decisions, from 64 random bits. 0 for a player who is not asked."""
    if not options.slots[1]:
        return random_action(options.slots[0] or 1, noise)
    while True:
        first, second = random_action(options.slots[0], noise), random_action(options.slots[1], noise >> 32)
        if allows(second_options(options, first), second):
            return paired(first, second)
        noise = wrap64((noise ^ noise >> 29 & (1 << 35) - 1) * 0x2545F4914F6CDD1D + 1)


@inlined
def _offer_index(battle: Battle, offer: SlotRequest, action: int) -> int:
    return 0 if offer.locked else move_slot_of(battle, action)


@inlined
def _choose_action(battle: Battle, side: Side, slot: int, action: int) -> int:
    if is_move(battle, action):
        index = _offer_index(battle, side.request.slots[slot], action)
        gimmick = Gimmick.TERA if is_tera(battle, action) else Gimmick.NONE
        return choose_move(battle, side, index, target_of(battle, action), gimmick)
    if action == DEFAULT:
        choose_default(battle, side)
        return Verdict.ACCEPTED
    if action == PASS and is_doubles(battle):
        return choose_pass(battle, side)
    return choose_switch(battle, side, incoming(battle, side, action).position)


@compiled(cold=True)
def _picks_after(battle: Battle, side: Side, decision: int) -> int:
    picks = side.choice.chosen_mons
    for slot in range(battle.rules.slots):
        if action_in(decision, slot) != DEFAULT and _picks_left(battle, side, picks):
            picks = joined(picks, incoming(battle, side, action_in(decision, slot)))
    return picks


@inlined
def _ends_preview(battle: Battle, side: Side, decision: int, picks: int) -> bool:
    return action_in(decision, battle.rules.slots - 1) == DEFAULT or not _picks_left(battle, side, picks)


@compiled
def choose(battle: Battle, side: Side, decision: int) -> int:
    """Gives the engine a legal decision that is not a forfeit. After any verdict but 0, the player is asked again."""
    if side.request.phase == Phase.TEAM_PREVIEW:
        picks = _picks_after(battle, side, decision)
        if _ends_preview(battle, side, decision, picks):
            choose_team(battle, side, picks)
        else:
            side.choice.chosen_mons = picks
        return Verdict.ACCEPTED
    if not is_doubles(battle):
        return _choose_action(battle, side, 0, action_in(decision, 0))
    clear_choice(battle, side)
    for slot in range(MAX_SLOTS):
        if verdict := _choose_action(battle, side, slot, action_in(decision, slot)):
            return verdict
    return Verdict.ACCEPTED


def _position(side: Side, mon_id: int) -> int:
    return list(side.party).index(mon_id) + 1


def _action_text(battle: Battle, side: Side, slot: int, action: int) -> str:
    if is_move(battle, action):
        index, loc = _offer_index(battle, side.request.slots[slot], action), target_of(battle, action)
        return f"move {index + 1}" + (f" {loc}" if loc else "") + " terastallize" * is_tera(battle, action)
    if action == DEFAULT:
        return "default"
    if action == PASS and is_doubles(battle):
        return "pass"
    return f"switch {_position(side, incoming(battle, side, action).id)}"


def choice_text(battle: Battle, side: Side, decision: int) -> str | None:
    """Showdown's words for a decision that `choose` has yet to be given. None while team preview needs more picks."""
    if side.request.phase == Phase.TEAM_PREVIEW:
        picks = _picks_after(battle, side, decision)
        if not _ends_preview(battle, side, decision, picks):
            return None
        order = "".join(str(_position(side, mon.id)) for mon in members(battle, picks))
        return f"team {order}" if order else "default"
    slots = 1 if action_in(decision, 0) == DEFAULT else battle.rules.slots
    return ", ".join(_action_text(battle, side, slot, action_in(decision, slot)) for slot in range(slots))
