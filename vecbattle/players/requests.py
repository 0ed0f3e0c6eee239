"""A request's moves and switches, in the order that poke-env lists them, which is what breaks its ties."""

from collections.abc import Iterator

from vecbattle.actions.numbering import PASS, allows, move_action, switch_action
from vecbattle.engine.state.battle import MAX_SLOTS, Battle, Gimmick, Mon, Phase, Side, SlotRequest
from vecbattle.engine.state.groups import in_slot, is_doubles, party
from vecbattle.jit import inlined
from vecbattle.tracking.own_team import forced_slot
from vecbattle.tracking.state import View

NO_MOVE = -1


@inlined
def usable_moves(side: Side, request: SlotRequest) -> Iterator[int]:
    """Places in the request."""
    for index in range(request.count if side.request.phase == Phase.MOVE else 0):
        if not request.disabled[index]:
            yield index


@inlined
def switch_ins(battle: Battle, side: Side, options: int) -> Iterator[Mon]:
    for mon in party(battle, side):
        if allows(options, switch_action(battle, mon.id)):
            yield mon


@inlined
def must_pass(battle: Battle, options: int) -> bool:
    return is_doubles(battle) and options == 1 << PASS


@inlined
def foe_stands(view: View, side: Side, slot: int) -> bool:
    return view.spots[(1 - side.index) * MAX_SLOTS + slot].standing


@inlined
def aimed(
    battle: Battle, side: Side, slot: int, options: int, index: int, foe_slot: int, gimmick: int = Gimmick.NONE
) -> int:
    """The action for a move of the request: at that foe if it can be, or else at no one, at the ally or at the user."""
    request = side.request.slots[slot]
    move_slot = max(index, forced_slot(in_slot(battle, side, slot), request))
    for loc in (foe_slot + 1, 0, slot - MAX_SLOTS):
        if allows(options, action := move_action(battle, move_slot, loc, gimmick)):
            return action
    return move_action(battle, move_slot, -1 - slot, gimmick)
