"""Each side keeps the move and the slot that it last selected, and uses them again whenever it is given no menu."""

from vecbattle.dex.ids import FIGHT, Cond, Move
from vecbattle.engine.pokemon.stats import update_speeds
from vecbattle.engine.queue import enqueue, queued_move
from vecbattle.engine.state.battle import Act, Action, Battle, Mon, MoveSlot, Side
from vecbattle.engine.state.groups import mon_of
from vecbattle.engine.state.queries import has_volatile
from vecbattle.engine.turn.loop import enqueue_choice
from vecbattle.engine.turn.requests import semi_locked_move
from vecbattle.jit import compiled, copy, inlined, replaces, scratch
from vecbattle.mods.gen2.formula import in_bits
from vecbattle.mods.gen2.memory import memory_of
from vecbattle.mods.gen2.turns import continued_move

CANNOT_MOVE = FIGHT  # as the selected move, it passes the turn


@inlined
def select_move(battle: Battle, mon: Mon, move: int) -> None:
    memory = memory_of(battle, mon)
    memory.selected_move, memory.shows_counter = move, move == Move.COUNTER


@compiled
def reselect_move(battle: Battle, mon: Mon, move: int) -> None:
    """Also changes the move that the Pokémon has yet to make this turn."""
    select_move(battle, mon, move)
    index = queued_move(battle, mon)
    if index >= 0:
        battle.queue[index].move = move
        update_speeds(battle, mon.id)


@inlined
def selected_slot(battle: Battle, mon: Mon) -> MoveSlot:
    return mon.moves[memory_of(battle, mon).selected_slot]


@inlined
def is_immobile(mon: Mon) -> bool:
    return mon.status in (Cond.SLEEP, Cond.FREEZE)


@replaces(semi_locked_move)
@inlined
def continued_move_or_fight(battle: Battle, mon: Mon, as_shown: bool) -> int:
    """While a trap may have ended, both players see their usual moves, whatever will come of choosing one."""
    if move := continued_move(battle, mon, as_shown):
        return move
    bound = has_volatile(battle, mon, Cond.PARTIALLY_TRAPPED) and not (as_shown and mon.maybe_locked)
    return FIGHT if bound or is_immobile(mon) else 0


@replaces(enqueue_choice)
@compiled
def enqueue_selected_move(battle: Battle, side: Side, action: Action, settled: bool) -> None:
    queued = scratch(Action)
    copy(queued, action)
    if queued.kind == Act.MOVE:
        mon = mon_of(battle, queued.mon)
        memory = memory_of(battle, mon)
        if queued.move == Move.STRUGGLE:
            select_move(battle, mon, queued.move)
        elif queued.move == FIGHT and not is_immobile(mon):
            select_move(battle, mon, CANNOT_MOVE)
        else:
            if queued.move_slot:
                memory.selected_move, memory.selected_slot = queued.move, queued.move_slot - 1
            # The foe's game is told only the slot, which a switch has reset.
            memory.shows_counter = selected_slot(battle, mon).move == Move.COUNTER
        queued.move = memory.selected_move
    enqueue(battle, queued, settled)


@compiled
def spend_selected_pp(battle: Battle, mon: Mon, amount: int) -> None:
    """PP comes from the selected slot, whichever move is used. Below 0 it wraps round to 63."""
    index = memory_of(battle, mon).selected_slot
    slot = mon.moves[index]
    if slot.move:
        slot.pp, slot.used = max(-128, in_bits(battle, slot.pp - amount, 6)), True
        if mon.borrowed_slots >> index & 1 and not mon.transformed:
            mon.own_moves[index].pp = slot.pp  # a move that Mimic copied spends Mimic's PP
