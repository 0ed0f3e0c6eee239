"""Actions in poke-env's numbering; docs/actions.md is the manual.

An *action* is one slot's number. A *decision* is all that a player sends in one step: its slots' actions, `paired`.
*Options* are a slot's legal actions as one integer, however many actions the format has. An action's bit is its number,
except that in doubles all gimmicks share one run of bits. A Pokémon is offered one gimmick at a time, or else Mega
Evolution and Terastallization, which go with the same moves. The bits above the run say which, and none means Tera.

Except for `choose`, everything here reads only what the player's request carries: `side.request`, the order of
`side.party`, who has fainted, each Pokémon's own moves, and who is commanding or reviving. `side.choice` says whether
the player has answered, and holds its picks at team preview.
"""

from collections.abc import Iterator
from typing import Annotated

from vecbattle.dex.formats import count_actions
from vecbattle.dex.ids import Move
from vecbattle.dex.tables import DEX
from vecbattle.dex.variants import MECHANICS
from vecbattle.engine.field.targets import is_chosen_target, valid_locs
from vecbattle.engine.state.battle import GIMMICK_WORDS, MAX_SLOTS, Battle, Gimmick, Mon, Phase, Side, SlotRequest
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
SINGLES_ACTIONS, DOUBLES_ACTIONS = 26, 107  # the most that any generation has
_TARGETS = 5
_SINGLES_MOVE, _DOUBLES_MOVE = 6, 7
_RUN = MOVE_SLOTS * _TARGETS  # in doubles: the actions for each gimmick, and for none
_GIMMICK_BIT, _KINDS_BIT = _DOUBLES_MOVE + _RUN, _DOUBLES_MOVE + 2 * _RUN
_PLAIN = (1 << _GIMMICK_BIT) - 1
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
def action_count(doubles: bool) -> int:
    """For one slot, in the active variant."""
    return count_actions(MECHANICS.numbered_gimmicks, doubles)


@inlined
def _kinds(options: int) -> int:
    """A bit for each `Gimmick` that the shared run stands for. Ultra Burst has its own bit and Mega Evolution's."""
    return options >> _KINDS_BIT or 1 << Gimmick.TERA


@inlined
def _run_of(options: int, gimmick: int) -> int:
    return (options >> _GIMMICK_BIT & (1 << _RUN) - 1) * (_kinds(options) >> gimmick & 1)


@inlined
def option_bits(options: int) -> int:
    """A bit for each option, for `action_of`. Of two gimmicks, only the first is in it."""
    return options & (1 << _KINDS_BIT) - 1


@inlined
def action_of(options: int, bit: int) -> int:
    return bit + _RUN * (lowest_bit(_kinds(options)) - 1) if bit >= _GIMMICK_BIT else bit


@inlined
def each_action(options: int) -> Iterator[int]:
    for gimmick in range(Gimmick.TERA + 1):
        bits, first = (
            _run_of(options, gimmick) if gimmick else options & _PLAIN,
            _DOUBLES_MOVE + _RUN * gimmick if gimmick else 0,
        )
        while bits:
            yield first + lowest_bit(bits)
            bits &= bits - 1


@inlined
def allows(options: int, action: int) -> bool:
    """Takes any number."""
    if action < _GIMMICK_BIT:
        return action >= 0 and options >> action & 1 != 0
    place = action - _DOUBLES_MOVE
    return action < DOUBLES_ACTIONS and _run_of(options, place // _RUN) >> place % _RUN & 1 != 0


@inlined
def switch_action(battle: Battle, mon_id: int) -> int:
    return (mon_id - 1) % TEAM_SIZE + int(is_doubles(battle))


@inlined
def move_action(battle: Battle, move_slot: int, loc: int = 0, gimmick: int = Gimmick.NONE) -> int:
    run = Gimmick.MEGA if gimmick == Gimmick.ULTRA else gimmick
    if is_doubles(battle):
        return _DOUBLES_MOVE + _RUN * run + _TARGETS * move_slot + loc + 2
    return _SINGLES_MOVE + MOVE_SLOTS * run + move_slot


@inlined
def is_move(battle: Battle, action: int) -> bool:
    return action >= (_DOUBLES_MOVE if is_doubles(battle) else _SINGLES_MOVE)


@inlined
def gimmick_of(battle: Battle, offer: SlotRequest, action: int) -> int:
    """Of a move action."""
    run = (action - _DOUBLES_MOVE) // _RUN if is_doubles(battle) else (action - _SINGLES_MOVE) // MOVE_SLOTS
    return Gimmick.ULTRA if run == Gimmick.MEGA and offer.gimmicks >> Gimmick.ULTRA & 1 else run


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
def _aimed_moves(battle: Battle, mon: Mon, offer: SlotRequest, usable: int, powered: bool) -> int:
    """The options for the `usable` move slots, as if with no gimmick. Z-Moves and Max Moves have their own targets."""
    if not is_doubles(battle):
        return usable << _SINGLES_MOVE
    options = 0
    for index in range(MOVE_SLOTS):
        kind = DEX.moves[offer.powered_moves[index]].target if powered else offer.targets[index]
        options |= _aims(battle, mon, kind) * (usable >> index & 1) << _TARGETS * index
    return options


@inlined
def _with_gimmick(battle: Battle, moves: int, gimmick: int) -> int:
    return moves << _RUN if is_doubles(battle) else moves << MOVE_SLOTS * gimmick


@compiled
def _older_gimmicks(battle: Battle, mon: Mon, offer: SlotRequest, moves: int) -> int:
    """The options that go with any gimmick but Terastallization, if the generation has numbers for it."""
    offered = lowest_bit(offer.gimmicks)
    gimmick = Gimmick.MEGA if offered == Gimmick.ULTRA else offered
    if gimmick > MECHANICS.numbered_gimmicks:
        return 0
    if gimmick != Gimmick.MEGA:
        usable = 0
        for index in range(offer.count):
            # Showdown offers other Z-Moves for a Hidden Power that Transform copied, and refuses them.
            is_false = (
                gimmick == Gimmick.Z_MOVE
                and offer.moves[index] == Move.HIDDEN_POWER
                and offer.powered_moves[index] != Move.BREAKNECK_BLITZ
            )
            usable |= int(offer.powered_moves[index] != 0 and not is_false) << index
        moves = _aimed_moves(battle, mon, offer, usable & ~offer.max_moves_disabled, True)
    kinds = 1 << gimmick | 1 << offered | int(offer.can_tera) << Gimmick.TERA
    return _with_gimmick(battle, moves, gimmick) | (kinds << _KINDS_BIT if moves and is_doubles(battle) else 0)


@inlined
def _move_options(battle: Battle, mon: Mon, offer: SlotRequest) -> int:
    if offer.locked:
        return 1 << move_action(battle, max(0, slot_index(mon, offer.moves[0])))
    usable = 0
    for index in range(MOVE_SLOTS):
        usable |= int(not offer.disabled[index]) << index
    dynamaxed = MECHANICS.dynamax and offer.has_max_moves and not offer.gimmicks
    # With every move shown as disabled, any of them is taken as Struggle.
    moves = _aimed_moves(battle, mon, offer, usable & (1 << offer.count) - 1 or 1, dynamaxed)
    options = moves | _with_gimmick(battle, moves * int(offer.can_tera), Gimmick.TERA)
    return options | _older_gimmicks(battle, mon, offer, moves) if offer.gimmicks else options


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
def _without_gimmick(options: int, gimmick: int, first_kinds: int) -> int:
    """A side starts each gimmick once. Mega Evolution and Ultra Burst do not use each other up."""
    kinds = _kinds(options)
    if not kinds >> gimmick & 1 or (gimmick == Gimmick.MEGA and (kinds ^ first_kinds) >> Gimmick.ULTRA):
        return options
    left = kinds & ~(1 << gimmick | 1 << Gimmick.ULTRA)
    return option_bits(options) | left << _KINDS_BIT if left else options & _PLAIN


@inlined
def second_options(options: Options, first: int) -> int:
    """In doubles: the second slot's options that go with one of the first slot's."""
    second = options.slots[1]
    if first >= _GIMMICK_BIT:
        return _without_gimmick(second, (first - _DOUBLES_MOVE) // _RUN, _kinds(options.slots[0]))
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
    for gimmick in range(1, MECHANICS.numbered_gimmicks + 1):
        _write_run(_run_of(options, gimmick), mask, start + _DOUBLES_MOVE + _RUN * gimmick, _RUN)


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
def random_action(options: int, noise: int) -> int:
    """One of the options, uniformly, from the low 32 bits of `noise`."""
    if options >> _KINDS_BIT:
        return _random_among_gimmicks(options, noise)
    for _ in range((noise & 0xFFFFFFFF) * popcount(options) >> 32):
        options &= options - 1
    return action_of(options, lowest_bit(options))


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
        offer = side.request.slots[slot]
        index, gimmick = _offer_index(battle, offer, action), gimmick_of(battle, offer, action)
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
        offer, loc = side.request.slots[slot], target_of(battle, action)
        move = f"move {_offer_index(battle, offer, action) + 1}" + (f" {loc}" if loc else "")
        return f"{move} {GIMMICK_WORDS[gimmick_of(battle, offer, action)]}".rstrip()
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
