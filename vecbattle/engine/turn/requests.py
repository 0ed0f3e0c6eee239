"""What each player is asked, and told about its options. A request leaves out what the player could not know."""

from vecbattle.dex.ids import Cond, Move, Species, Type
from vecbattle.dex.layout import Target
from vecbattle.dex.tables import DEX
from vecbattle.dex.variants import MECHANICS, SHAPE
from vecbattle.engine.field.targets import is_chosen_target
from vecbattle.engine.gimmicks.dynamax import is_listed_in_dynamax, offer_max_moves
from vecbattle.engine.gimmicks.mega import evolution_open_to
from vecbattle.engine.gimmicks.z_moves import offer_z_moves
from vecbattle.engine.moves.using import locked_move
from vecbattle.engine.pokemon.types import has_type
from vecbattle.engine.state.battle import (
    Battle,
    Gimmick,
    Mon,
    MoveSlot,
    Phase,
    Secrecy,
    Side,
    SlotRequest,
)
from vecbattle.engine.state.gimmicks import is_dynamaxed
from vecbattle.engine.state.groups import (
    bench_places,
    can_switch,
    each_side,
    in_slot,
    is_doubles,
    members,
    side_of,
    slot_group,
)
from vecbattle.engine.state.queries import has_volatile, slot_index
from vecbattle.jit import clear, compiled, inlined, popcount, stage


@compiled(cold=True)
def _offered_target(battle: Battle, mon: Mon, slot: MoveSlot) -> int:
    if slot.move == Move.CURSE and not has_type(battle, mon, Type.GHOST):
        return Target.SELF
    if slot.move == Move.POLLEN_PUFF and has_volatile(battle, mon, Cond.HEAL_BLOCK):
        return Target.ADJACENT_FOE
    if slot.move == Move.TERA_STARSTORM and mon.species == Species.TERAPAGOS_STELLAR:
        return Target.ALL_ADJACENT_FOES
    return slot.target


@inlined
def _offer_gimmicks(battle: Battle, mon: Mon, request: SlotRequest) -> None:
    if evolution := evolution_open_to(battle, mon):
        request.gimmicks = 1 << evolution
    if DEX.effects[mon.item].is_z_crystal:
        offer_z_moves(battle, mon, request)
    if MECHANICS.dynamax:
        offer_max_moves(battle, mon, request)


@inlined
def _offer_moves(battle: Battle, mon: Mon, request: SlotRequest, discreet: bool) -> None:
    count, usable, conditional = 0, 0, False
    hidden = Secrecy.SECRETLY if discreet else Secrecy.NO
    for index in range(len(mon.moves)):
        slot = mon.moves[index]
        enabled = int(slot.pp > 0) & int(slot.disabled & ~hidden == 0)
        if slot.move and is_dynamaxed(battle, mon):
            enabled = int(is_listed_in_dynamax(battle, mon, index))
        request.moves[index], request.targets[index], request.disabled[index] = (
            slot.move,
            slot.target,
            not enabled,
        )
        count, usable, conditional = count + int(slot.move != 0), usable | enabled, conditional | slot.conditional
    request.count, request.can_tera = count, mon.can_tera
    if not usable:
        clear(request)
        request.count, request.struggling, request.moves[0], request.targets[0] = (
            1,
            True,
            Move.STRUGGLE,
            Target.RANDOM_NORMAL,
        )
        return
    if conditional:
        for index in range(count):
            request.targets[index] = _offered_target(battle, mon, mon.moves[index])
    _offer_gimmicks(battle, mon, request)


@stage
@inlined
def semi_locked_move(battle: Battle, mon: Mon, as_shown: bool) -> int:
    """In Gens 1 and 2, what any choice of a move turns into, though the Pokémon may still switch out."""
    return 0


@inlined
def _make_slot_request(battle: Battle, side: Side, mon: Mon, request: SlotRequest) -> None:
    locked = locked_move(battle, mon)
    # Only the last Pokémon to choose is kept in the dark: for an earlier one a refusal would tell all the same.
    discreet = mon.is_active and not locked
    for slot in range(mon.position + 1, SHAPE.slots):
        discreet = discreet and not in_slot(battle, side, slot).is_active
    if locked:
        mon.trapped = Secrecy.OPENLY
        request.count, request.moves[0], request.locked = 1, locked, True
    elif semi_locked := semi_locked_move(battle, mon, True):
        request.count, request.moves[0], request.locked = 1, semi_locked, True
    else:
        _offer_moves(battle, mon, request, discreet)
    if not discreet:
        mon.maybe_disabled, mon.maybe_locked, mon.maybe_trapped = False, False, False
        request.trapped = mon.trapped != Secrecy.NO and (locked != 0 or can_switch(battle, mon))
        return
    mon.maybe_locked = mon.maybe_locked or mon.maybe_disabled
    request.maybe_disabled, request.maybe_locked = mon.maybe_disabled, mon.maybe_locked
    if (mon.trapped or mon.maybe_trapped) and can_switch(battle, mon):
        request.trapped = mon.trapped == Secrecy.OPENLY
        request.maybe_trapped = mon.maybe_trapped and not request.trapped


@inlined
def clear_choice(battle: Battle, side: Side) -> None:
    choice = side.choice
    choice.count, choice.switches_left, choice.passes_left = 0, 0, 0
    choice.gimmicks, choice.cant_undo, choice.chosen_mons = 0, False, 0
    clear(choice.long_order)
    if battle.phase == Phase.SWITCH:
        leaving = 0
        for mon in members(battle, slot_group(side)):
            leaving += int(mon.switch_flag != 0)
        choice.switches_left = min(leaving, popcount(bench_places(battle, side))) if leaving else 0
        choice.passes_left = leaving - choice.switches_left


@compiled
def make_requests(battle: Battle, phase: int) -> None:
    battle.phase, asked = phase, 0
    for side in each_side(battle):
        request = side.request
        clear(request)
        clear_choice(battle, side)
        request.unsent = True
        if SHAPE.sides > 2 and not side.left:
            continue
        request.phase = Phase.WAIT if phase == Phase.SWITCH else phase
        for mon in members(battle, slot_group(side)):
            if phase == Phase.MOVE:
                _make_slot_request(battle, side, mon, request.slots[mon.position])
            elif mon.switch_flag:
                request.phase, request.slots[mon.position].must_switch = phase, True
        asked += int(request.phase != Phase.WAIT)
    for side in each_side(battle):
        side.request.no_cancel = side.request.phase != Phase.WAIT and (asked < 2 or battle.rules.no_cancel)


@compiled
def reveal_disabled(battle: Battle, mon: Mon) -> bool:
    """Brings the request up to date once a player has tried a move. Says whether it changed."""
    request = side_of(battle, mon).request.slots[mon.position]
    changed = mon.maybe_locked
    if changed:
        mon.maybe_locked, request.maybe_locked = False, False
    if mon.maybe_disabled and is_doubles(battle):
        if not MECHANICS.disabled_shows_on_aiming:
            mon.maybe_disabled, request.maybe_disabled, changed = False, False, True
        for i in range(request.count):
            index = slot_index(mon, request.moves[i])
            shows = not MECHANICS.disabled_shows_on_aiming or is_chosen_target(request.targets[i])
            if shows and index >= 0 and mon.moves[index].disabled != Secrecy.NO:
                request.disabled[i], changed = True, True
    for i in range(request.count):
        if not request.disabled[i] and request.moves[i] != Move.STRUGGLE:
            return changed
    changed, request.can_tera = changed or request.can_tera or request.gimmicks != 0, False
    request.has_max_moves = request.has_max_moves and not request.gimmicks >> Gimmick.DYNAMAX & 1
    request.withdrawn, request.gimmicks = request.withdrawn | request.gimmicks, 0
    return changed


@inlined
def send_again(side: Side) -> None:
    side.request.updated, side.request.unsent = True, True
