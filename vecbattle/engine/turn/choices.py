"""A player's answer to a request, one slot at a time: `clear_choice`, then a `choose_` call for each slot."""

from collections.abc import Iterator
from enum import IntEnum, auto

from vecbattle.dex.ids import RECHARGE, Cond, Move
from vecbattle.dex.layout import Target
from vecbattle.dex.tables import DEX
from vecbattle.dex.variants import MECHANICS, SHAPE
from vecbattle.engine.field.targets import is_chosen_target, is_valid_loc
from vecbattle.engine.gimmicks.dynamax import is_listed_in_dynamax, is_max_move_disabled, max_move_of
from vecbattle.engine.gimmicks.mega import evolution_open_to
from vecbattle.engine.gimmicks.powering import powers_move
from vecbattle.engine.gimmicks.z_moves import usable_z_move
from vecbattle.engine.queue import new_action
from vecbattle.engine.state.accessors import charge_target
from vecbattle.engine.state.battle import (
    CENTRE,
    NOBODY,
    Act,
    Action,
    Battle,
    Choice,
    Gimmick,
    Mon,
    Phase,
    Secrecy,
    Side,
    prefetch_mon,
)
from vecbattle.engine.state.gimmicks import is_dynamaxed
from vecbattle.engine.state.groups import (
    first_few,
    id_at,
    in_slot,
    includes,
    is_doubles,
    joined,
    mon_of,
    party,
    size_of,
    slot_count,
)
from vecbattle.engine.state.queries import has_volatile, is_reviving, slot_index, volatile
from vecbattle.engine.turn.requests import clear_choice, reveal_disabled, semi_locked_move, send_again
from vecbattle.jit import compiled, inlined


class Verdict(IntEnum):
    ACCEPTED = 0
    WRONG_PHASE = auto()
    TOO_MANY = auto()
    NO_SUCH_MOVE = auto()
    NEEDS_TARGET = auto()
    BAD_TARGET = auto()
    TAKES_NO_TARGET = auto()
    DISABLED = auto()
    NO_GIMMICK = auto()
    NO_SUCH_POKEMON = auto()
    ALREADY_ACTIVE = auto()
    ALREADY_CHOSEN = auto()
    NOT_FAINTED = auto()
    FAINTED = auto()
    TRAPPED = auto()
    CANT_PASS = auto()
    CANT_SHIFT = auto()
    NOTHING_TO_TEST = auto()
    TESTED = auto()  # not accepted, and no error: the request is sent again


TEST_MOVES = -2  # as a move index: asks whether the moves on offer are really usable
ABSENT_GIMMICK = len(Gimmick)  # Let's Go's choice between two Mega formes


@inlined
def picked_size(battle: Battle, side: Side) -> int:
    return min(side.size, battle.rules.picked_size or SHAPE.team_size)


@inlined
def _pick_count(choice: Choice) -> int:
    return choice.long_order[0] if SHAPE.is_large else size_of(choice.chosen_mons)


@inlined
def team_order(battle: Battle, side: Side) -> Iterator[Mon]:
    """Those picked at team preview."""
    choice = side.choice
    for place in range(_pick_count(choice)):
        yield mon_of(battle, choice.long_order[place + 1] if SHAPE.is_large else id_at(choice.chosen_mons, place))


@inlined
def _add_action(side: Side, kind: int, mon: Mon) -> Action:
    action = side.choice.actions[side.choice.count]
    side.choice.count += 1
    new_action(action, kind, mon)
    return action


@inlined
def sits_out(battle: Battle, side: Side, mon: Mon) -> bool:
    if side.request.phase == Phase.SWITCH:
        return not mon.switch_flag
    return not mon.id or mon.fainted or has_volatile(battle, mon, Cond.COMMANDING)


@inlined
def next_to_choose(battle: Battle, side: Side) -> Mon:
    """Passes for the slots that have nothing to choose. Nobody, once all have chosen."""
    while side.choice.count < slot_count(battle):
        mon = in_slot(battle, side, side.choice.count)
        if not sits_out(battle, side, mon):
            return mon
        _add_action(side, Act.PASS, NOBODY)
    return NOBODY


@inlined
def has_chosen(battle: Battle, side: Side) -> bool:
    if side.request.phase == Phase.WAIT:
        return True
    if side.request.phase == Phase.TEAM_PREVIEW:
        return _pick_count(side.choice) >= picked_size(battle, side)
    return not side.choice.switches_left and not next_to_choose(battle, side).id


@inlined
def is_usable(battle: Battle, mon: Mon, index: int) -> bool:
    if is_dynamaxed(battle, mon):
        return is_listed_in_dynamax(battle, mon, index)
    return mon.moves[index].pp > 0 and mon.moves[index].disabled == Secrecy.NO


@compiled
def _can_use(battle: Battle, mon: Mon, move: int) -> bool:
    """With move 0: whether it can use any."""
    for index in range(len(mon.moves)):
        if is_usable(battle, mon, index) and move in (0, mon.moves[index].move):
            return True
    return False


@inlined
def _check_target(battle: Battle, mon: Mon, kind: int, loc: int) -> int:
    if not loc:
        return Verdict.NEEDS_TARGET if slot_count(battle) > 1 and is_chosen_target(kind) else Verdict.ACCEPTED
    if not is_chosen_target(kind):
        return Verdict.TAKES_NO_TARGET
    return Verdict.ACCEPTED if is_valid_loc(battle, mon, loc, kind) else Verdict.BAD_TARGET


@compiled(cold=True)
def _refuse_disabled(battle: Battle, side: Side, mon: Mon, move: int) -> int:
    request = side.request.slots[mon.position]
    changed = reveal_disabled(battle, mon)
    index = slot_index(mon, move)
    if changed or not request.refused[index]:
        request.disabled[index], request.refused[index] = True, True
        send_again(side)
    return Verdict.DISABLED


@compiled(cold=True)
def _add_forced_move(battle: Battle, side: Side, mon: Mon, locked: int) -> None:
    action = _add_action(side, Act.MOVE, mon)
    action.move = locked or Move.STRUGGLE
    if locked:
        charge = volatile(battle, mon, DEX.moves[action.move].own_condition or Cond.CHARGING)
        action.target_loc = (charge_target(charge) if DEX.moves[action.move].charge else 0) or mon.last_target_loc
    elif MECHANICS.struggle_is_announced:
        side.choice.unannounced_struggles |= 1 << mon.position
    side.choice.cant_undo = side.choice.cant_undo or mon.maybe_locked


@compiled
def _claim_gimmick(battle: Battle, side: Side, mon: Mon, move: int, gimmick: int) -> int:
    if gimmick == Gimmick.DYNAMAX:
        if is_max_move_disabled(battle, mon, move):
            return Verdict.DISABLED
        if is_dynamaxed(battle, mon):
            return Verdict.ACCEPTED
        is_open = side.request.slots[mon.position].gimmicks >> gimmick & 1 != 0
    else:
        is_open = (
            mon.can_tera if gimmick == Gimmick.TERA else gimmick in (Gimmick.Z_MOVE, evolution_open_to(battle, mon))
        )
    if not is_open or side.choice.gimmicks >> gimmick & 1:
        return Verdict.NO_GIMMICK
    side.choice.gimmicks |= 1 << gimmick
    return Verdict.ACCEPTED


@compiled(cold=True)
def _powered_choice(battle: Battle, side: Side, mon: Mon, move: int, gimmick: int) -> int:
    """The Z-Move or Max Move, or 0. Showdown looks for it even before it finds that the Pokémon has no choice."""
    if gimmick == Gimmick.DYNAMAX:
        return max_move_of(mon, DEX.moves[move])
    return 0 if side.choice.gimmicks >> gimmick & 1 else usable_z_move(battle, mon, move)


@inlined
def _or_dynamax(battle: Battle, mon: Mon, gimmick: int) -> int:
    return Gimmick.DYNAMAX if not gimmick and is_dynamaxed(battle, mon) else gimmick


@compiled
def _accept_move(battle: Battle, side: Side, mon: Mon, index: int, loc: int, gimmick: int) -> int:
    request, choice = side.request.slots[mon.position], side.choice
    mon.maybe_locked = mon.maybe_locked or mon.maybe_disabled
    locked = request.moves[0] if request.locked else semi_locked_move(battle, mon, False)
    usable = index >= 0 and not locked and not request.struggling and is_usable(battle, mon, index)
    if not usable:
        if locked or not _can_use(battle, mon, 0):
            _add_forced_move(battle, side, mon, locked)
            return Verdict.ACCEPTED
        if index == TEST_MOVES:
            if not mon.maybe_locked:
                return Verdict.NOTHING_TO_TEST
            reveal_disabled(battle, mon)
            send_again(side)
            return Verdict.TESTED
        if MECHANICS.chooses_moves_by_slot:
            return Verdict.DISABLED
        is_powered = powers_move(gimmick) or is_dynamaxed(battle, mon)
        if not is_powered and not _can_use(battle, mon, request.moves[index]):
            return _refuse_disabled(battle, side, mon, request.moves[index])
    if gimmick and (verdict := _claim_gimmick(battle, side, mon, request.moves[index], gimmick)):
        return verdict
    action = _add_action(side, Act.MOVE, mon)
    action.move, action.target_loc, action.gimmick = request.moves[index], loc, gimmick
    if MECHANICS.chooses_moves_by_slot:
        action.move_slot = index + 1
    told = not is_doubles(battle) or (
        MECHANICS.disabled_shows_on_aiming and not is_chosen_target(request.targets[index])
    )
    choice.cant_undo = choice.cant_undo or (mon.maybe_disabled and told)
    return Verdict.ACCEPTED


@compiled
def choose_move(battle: Battle, side: Side, index: int, loc: int, gimmick: int, by_name: bool = False) -> int:
    """`index` counts the moves on offer from 0. One offered with no kind of target needs one only when named."""
    if side.request.phase != Phase.MOVE:
        return Verdict.WRONG_PHASE
    mon = next_to_choose(battle, side)
    if not mon.id:
        return Verdict.TOO_MANY
    if index != TEST_MOVES:
        request = side.request.slots[mon.position]
        if not 0 <= index < request.count:
            return Verdict.NO_SUCH_MOVE
        kind = request.targets[index] or (Target.NORMAL if by_name else Target.NONE)
        gimmick = _or_dynamax(battle, mon, gimmick) if request.moves[index] != RECHARGE else gimmick
        if powers_move(gimmick):
            kind = DEX.moves[_powered_choice(battle, side, mon, request.moves[index], gimmick)].target
            if not kind:
                return Verdict.NO_GIMMICK
        if verdict := _check_target(battle, mon, kind, loc):
            return verdict
    elif powers_move(gimmick):
        return Verdict.NO_GIMMICK
    return _accept_move(battle, side, mon, index, loc, gimmick)


@compiled(cold=True)
def _refuse_trapped(side: Side, mon: Mon) -> int:
    request = side.request.slots[mon.position]
    if request.maybe_trapped or not request.trapped:
        request.maybe_trapped, request.trapped = False, True
        send_again(side)
    return Verdict.TRAPPED


@compiled
def choose_switch(battle: Battle, side: Side, position: int) -> int:
    """`position` counts the party as it stands now, from 0."""
    phase, choice = side.request.phase, side.choice
    if phase not in (Phase.MOVE, Phase.SWITCH):
        return Verdict.WRONG_PHASE
    mon = next_to_choose(battle, side)
    if not mon.id:
        return Verdict.TOO_MANY
    if not 0 <= position < side.size:
        return Verdict.NO_SUCH_POKEMON
    successor, reviving = mon_of(battle, side.party[position]), is_reviving(battle, mon)
    if position < slot_count(battle) and not reviving:
        return Verdict.ALREADY_ACTIVE
    if choice.chosen_mons and includes(choice.chosen_mons, successor):
        return Verdict.ALREADY_CHOSEN
    if successor.fainted != reviving:
        return Verdict.NOT_FAINTED if reviving else Verdict.FAINTED
    if phase == Phase.MOVE and mon.trapped and not reviving:
        return _refuse_trapped(side, mon)
    choice.switches_left = max(0, choice.switches_left - 1)
    if reviving:
        mon.switch_flag = 0
    else:
        choice.cant_undo = choice.cant_undo or (phase == Phase.MOVE and mon.maybe_trapped)
        choice.chosen_mons = joined(choice.chosen_mons, successor) if choice.chosen_mons else successor.id
    kind = Act.REVIVE if reviving else Act.SWITCH if phase == Phase.MOVE else Act.INSTANT_SWITCH
    _add_action(side, kind, mon).target = successor.id
    prefetch_mon(successor)
    return Verdict.ACCEPTED


@compiled
def choose_pass(battle: Battle, side: Side) -> int:
    choice = side.choice
    if choice.count >= slot_count(battle):
        return Verdict.TOO_MANY
    if side.request.phase not in (Phase.MOVE, Phase.SWITCH):
        return Verdict.WRONG_PHASE
    if not sits_out(battle, side, in_slot(battle, side, choice.count)):
        if not choice.passes_left:
            return Verdict.CANT_PASS
        choice.passes_left -= 1
    _add_action(side, Act.PASS, NOBODY)
    return Verdict.ACCEPTED


@compiled
def choose_shift(battle: Battle, side: Side) -> int:
    """In triples, a Pokémon at the edge trades places with the one in the centre."""
    if side.request.phase != Phase.MOVE:
        return Verdict.WRONG_PHASE
    mon = next_to_choose(battle, side)
    if not mon.id:
        return Verdict.TOO_MANY
    if SHAPE.slots < 3 or mon.position == CENTRE:
        return Verdict.CANT_SHIFT
    _add_action(side, Act.SHIFT, mon)
    return Verdict.ACCEPTED


@compiled
def pick_for_team(battle: Battle, side: Side, mon: Mon) -> None:
    """Puts one of the side's Pokémon next in its order, unless that has it or is full."""
    choice, count = side.choice, _pick_count(side.choice)
    for picked in team_order(battle, side):
        if picked == mon:
            return
    if count == picked_size(battle, side):
        return
    if SHAPE.is_large:
        choice.long_order[0], choice.long_order[count + 1] = count + 1, mon.id
    else:
        choice.chosen_mons = joined(choice.chosen_mons, mon)


@compiled
def choose_team(battle: Battle, side: Side, order: int) -> None:
    """`order` is a group of the side's own Pokémon, each at most once. The rest follow in team order.

    A large shape's order would not fit in a group, so there they follow those that `pick_for_team` was given.
    """
    for mon in party(battle, side):
        if SHAPE.is_large:
            pick_for_team(battle, side, mon)
        elif not includes(order, mon):
            order = joined(order, mon)
    if not SHAPE.is_large:
        side.choice.chosen_mons = first_few(order, picked_size(battle, side))


@compiled
def choose_first_switch(battle: Battle, side: Side) -> int:
    mon = next_to_choose(battle, side)
    if not mon.id:
        return Verdict.TOO_MANY
    reviving = is_reviving(battle, mon)
    if not reviving and not side.choice.switches_left:
        return choose_pass(battle, side)
    for position in range(side.size):
        if choose_switch(battle, side, position) == Verdict.ACCEPTED:
            return Verdict.ACCEPTED
    return Verdict.NO_SUCH_POKEMON


@compiled
def choose_first_move(battle: Battle, side: Side) -> int:
    mon = next_to_choose(battle, side)
    if not mon.id:
        return Verdict.TOO_MANY
    index = 0
    while index < len(mon.moves) - 1 and not is_usable(battle, mon, index):
        index += 1
    return _accept_move(battle, side, mon, index, 0, _or_dynamax(battle, mon, Gimmick.NONE))


@compiled
def choose_default(battle: Battle, side: Side) -> None:
    """The first legal choice for each slot that has none yet."""
    while not has_chosen(battle, side):
        if side.request.phase == Phase.TEAM_PREVIEW:
            choose_team(battle, side, 0)
        elif choose_first_move(battle, side) if side.request.phase == Phase.MOVE else choose_first_switch(battle, side):
            return


@compiled
def undo_choice(battle: Battle, side: Side) -> bool:
    """Refused where trying a choice has already told the player something."""
    if side.choice.cant_undo:
        return False
    for i in range(side.choice.count):
        action = side.choice.actions[i]
        if action.kind == Act.MOVE and reveal_disabled(battle, mon_of(battle, action.mon)):
            send_again(side)
    clear_choice(battle, side)
    return True
