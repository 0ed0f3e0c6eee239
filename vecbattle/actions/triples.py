"""Actions in triples: the numbers of doubles, with one for shifting and seven targets for each move.

An option's bit is its number. Only Mega Evolution and Terastallization are offered, and those go with every move, so
the bits above the plain moves only say which of them is open. The highest bits are about passing.
"""

from collections.abc import Iterator

from vecbattle.actions import choosing
from vecbattle.actions.legal import is_asked, locs_in_reach, party_options, pick_options
from vecbattle.actions.numbering import DEFAULT, FORFEIT, ONLY_PASS, PASS, Options, action_in, paired, stirred
from vecbattle.dex.formats import count_triples_actions
from vecbattle.dex.variants import MECHANICS
from vecbattle.engine.field.targets import is_chosen_target
from vecbattle.engine.state.battle import CENTRE, GIMMICK_WORDS, Battle, Gimmick, Mon, Phase, Side, SlotRequest
from vecbattle.engine.state.groups import in_slot
from vecbattle.engine.state.queries import is_reviving, slot_index
from vecbattle.engine.turn.choices import Verdict, choose_move, choose_shift, sits_out
from vecbattle.engine.turn.requests import clear_choice
from vecbattle.jit import Array, Flag, compiled, inlined, lowest_bit, popcount
from vecbattle.teams.builds import MOVE_SLOTS

SLOTS, SHIFT = 3, 7
TRIPLES_ACTIONS = 148  # the most that any generation has
_MOVE, _TARGETS = 8, 7
_RUN = MOVE_SLOTS * _TARGETS
_KINDS_BIT = _MOVE + _RUN
_PASSES_BIT = _KINDS_BIT + 8  # how many of the slots that must be filled may pass instead
_PLAIN = (1 << _KINDS_BIT) - 1


@inlined
def action_count() -> int:
    return count_triples_actions(MECHANICS.numbered_gimmicks)


@inlined
def move_action(move_slot: int, loc: int = 0) -> int:
    return _MOVE + _TARGETS * move_slot + loc + SLOTS


@inlined
def _gimmick_of(action: int) -> int:
    return max(0, action - _MOVE) // _RUN


@inlined
def _run_of(options: int, gimmick: int) -> int:
    return (options & _PLAIN) >> _MOVE if options >> _KINDS_BIT + gimmick & 1 else 0


@inlined
def allows(options: int, action: int) -> bool:
    """Takes any number."""
    if action < _KINDS_BIT:
        return action >= 0 and options >> action & 1 != 0
    return action < TRIPLES_ACTIONS and _run_of(options, _gimmick_of(action)) >> (action - _MOVE) % _RUN & 1 != 0


@inlined
def each_action(options: int) -> Iterator[int]:
    for gimmick in range(Gimmick.TERA + 1):
        bits = _run_of(options, gimmick) << _MOVE if gimmick else options & _PLAIN
        while bits:
            yield _RUN * gimmick + lowest_bit(bits)
            bits &= bits - 1


@compiled
def _move_options(battle: Battle, mon: Mon, offer: SlotRequest) -> int:
    if offer.locked:
        return 1 << move_action(max(0, slot_index(mon, offer.moves[0])))
    usable, options = 0, 0
    for index in range(offer.count):
        usable |= int(not offer.disabled[index]) << index
    for index in range(offer.count):
        if (usable or 1) >> index & 1:  # with every move shown as disabled, any of them is taken as Struggle
            kind = offer.targets[index]
            locs = locs_in_reach(battle, mon, kind, SLOTS) if is_chosen_target(kind) else 1 << SLOTS
            options |= locs << _MOVE + _TARGETS * index
    evolves = offer.gimmicks >> Gimmick.MEGA & int(MECHANICS.numbered_gimmicks >= Gimmick.MEGA)
    return options | (evolves << Gimmick.MEGA | int(offer.can_tera) << Gimmick.TERA) << _KINDS_BIT


@inlined
def _replacement_options(battle: Battle, side: Side, slot: int) -> int:
    offers, bench, leaving = side.request.slots, party_options(battle, side, SLOTS, False), 0
    if not offers[slot].must_switch:
        return ONLY_PASS
    for offer in offers:
        leaving += int(offer.must_switch)
    passes = max(0, leaving - popcount(bench))
    options = party_options(battle, side, 0, True) if is_reviving(battle, in_slot(battle, side, slot)) else bench
    return options | int(passes > 0) | passes << _PASSES_BIT


@inlined
def _slot_options(battle: Battle, side: Side, slot: int) -> int:
    if side.request.phase == Phase.SWITCH:
        return _replacement_options(battle, side, slot)
    if side.request.phase == Phase.TEAM_PREVIEW:
        return pick_options(battle, side, slot)
    mon, offer = in_slot(battle, side, slot), side.request.slots[slot]
    if sits_out(battle, side, mon):
        return ONLY_PASS
    switches = 0 if offer.trapped else party_options(battle, side, SLOTS, False)
    return switches | int(slot != CENTRE) << SHIFT | _move_options(battle, mon, offer)


@compiled
def find_options(battle: Battle, side: Side, options: Options) -> None:
    phase = side.request.phase
    asked = is_asked(battle, side) if phase != Phase.MOVE else side.choice.count < SLOTS
    for slot in range(SLOTS):
        options.slots[slot] = _slot_options(battle, side, slot) if asked else 0


@compiled
def options_after(options: Options, slot: int, decision: int) -> int:
    """A slot's options that go with the legal actions that `decision` has for the slots before it."""
    left, passes = options.slots[slot], options.slots[slot] >> _PASSES_BIT
    may_pass = passes > 0
    for earlier in range(slot):
        action = action_in(decision, earlier)
        if action == PASS:
            passes -= int(options.slots[earlier] >> _PASSES_BIT > 0)
        elif action < SHIFT:
            left &= ~(1 << action)
        elif _gimmick_of(action):
            left &= ~(1 << _KINDS_BIT + _gimmick_of(action))
    if may_pass and passes <= 0:
        left &= ~ONLY_PASS
    return left if left & _PLAIN else ONLY_PASS


@compiled
def decision_of(options: Options, first: int, second: int, third: int) -> int:
    """The decision in three unchecked actions. If they are illegal, -1 less the first slot at fault."""
    decision, defaults = 0, False
    if FORFEIT in (first, second, third):
        return paired(FORFEIT)
    for slot in range(SLOTS):
        action = (first, second, third)[slot]
        if action != DEFAULT and (defaults or not allows(options_after(options, slot, decision), action)):
            return -1 - slot
        decision, defaults = decision | (action & 255) << 8 * slot, action == DEFAULT
    return decision


@compiled
def write_mask(options: int, mask: Array[Flag], start: int) -> None:
    for action in range(action_count()):
        mask[start + action] = False
    for action in each_action(options or ONLY_PASS):
        mask[start + action] = True


@compiled
def random_action(options: int, noise: int) -> int:
    """One of the options, uniformly, from the low 20 bits of `noise`."""
    count = popcount(options & _PLAIN) + popcount(_run_of(options, Gimmick.MEGA))
    place = (noise & 0xFFFFF) * (count + popcount(_run_of(options, Gimmick.TERA))) >> 20
    for action in each_action(options):
        if not place:
            return action
        place -= 1
    return PASS


@compiled
def random_decision(options: Options, noise: int) -> int:
    """Uniform over all legal decisions, from 64 random bits. 0 for a player who is not asked."""
    decision, slot = 0, 0
    while slot < SLOTS and options.slots[0]:
        action = random_action(options.slots[slot], noise >> 21 * slot)
        if allows(options_after(options, slot, decision), action):
            decision, slot = decision | action << 8 * slot, slot + 1
        else:
            decision, slot, noise = 0, 0, stirred(noise)
    return decision


@inlined
def _offer_index(offer: SlotRequest, action: int) -> int:
    return 0 if offer.locked else (action - _MOVE) // _TARGETS % MOVE_SLOTS


@inlined
def _target_of(action: int) -> int:
    return (action - _MOVE) % _TARGETS - SLOTS


@compiled
def choose(battle: Battle, side: Side, decision: int) -> int:
    """As `choosing.choose`."""
    if side.request.phase == Phase.TEAM_PREVIEW:
        return choosing.choose(battle, side, decision)
    clear_choice(battle, side)
    for slot in range(SLOTS):
        action, offer = action_in(decision, slot), side.request.slots[slot]
        if action > SHIFT:
            verdict = choose_move(battle, side, _offer_index(offer, action), _target_of(action), _gimmick_of(action))
        elif action == SHIFT:
            verdict = choose_shift(battle, side)
        else:
            verdict = choosing.choose_action(battle, side, slot, action)
        if verdict:
            return verdict
    return Verdict.ACCEPTED


def _action_text(battle: Battle, side: Side, slot: int, action: int) -> str:
    if action <= SHIFT:
        return "shift" if action == SHIFT else choosing.action_text(battle, side, slot, action)
    index = _offer_index(side.request.slots[slot], action)
    words = "move", index + 1, _target_of(action), GIMMICK_WORDS[_gimmick_of(action)]
    return " ".join(str(word) for word in words if word)


def choice_text(battle: Battle, side: Side, decision: int) -> str | None:
    """As `choosing.choice_text`."""
    if side.request.phase == Phase.TEAM_PREVIEW:
        return choosing.choice_text(battle, side, decision)
    actions = [action_in(decision, slot) for slot in range(SLOTS)]
    actions = actions[: actions.index(DEFAULT) + 1] if DEFAULT in actions else actions
    return ", ".join(_action_text(battle, side, slot, action) for slot, action in enumerate(actions))
