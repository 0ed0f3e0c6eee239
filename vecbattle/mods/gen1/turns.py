"""Switching in, the end of a turn, and battles that cannot go on."""

from vecbattle.dex.ids import Cond, Move, Type
from vecbattle.engine.pokemon.fainting import end_battle, interrupt_turn
from vecbattle.engine.pokemon.types import has_type
from vecbattle.engine.state.battle import NOBODY, Battle, Mon, Winner
from vecbattle.engine.state.groups import actives, foe_side, foes, party
from vecbattle.engine.state.log import log
from vecbattle.engine.state.queries import has_volatile, move_slots
from vecbattle.engine.state.records import Line, Word
from vecbattle.engine.turn.limits import has_run_too_long
from vecbattle.engine.turn.next_turn import begin_turn
from vecbattle.engine.turn.switching import run_switch_in
from vecbattle.jit import compiled, inlined, replaces, unreplaced
from vecbattle.mods.gen1.selection import reselect_move, selected_slot
from vecbattle.mods.gen1.trapping import drop_broken_traps
from vecbattle.mods.gen2.memory import begin_fresh_turn, memory_of
from vecbattle.mods.gen2.turns import arrive

_has_run_too_long = unreplaced(has_run_too_long)


@replaces(run_switch_in)
@compiled
def arrive_at_first_slot(battle: Battle, mon: Mon) -> None:
    memory_of(battle, mon).selected_slot = 0
    # A foe that is wrapping starts again from its slot, which may hold Metronome.
    for foe in foes(battle, mon):
        if has_volatile(battle, foe, Cond.PARTIAL_TRAPPING_LOCK) and selected_slot(battle, foe).move == Move.METRONOME:
            reselect_move(battle, foe, Move.METRONOME)
    arrive(battle, mon)


@replaces(interrupt_turn)
@inlined
def end_turn_on_faint(battle: Battle) -> None:
    battle.queue_length = 0


@replaces(begin_turn)
@inlined
def begin_turn_without_stale_traps(battle: Battle) -> None:
    for mon in actives(battle):
        if mon.volatiles.first:
            drop_broken_traps(battle, mon)
    begin_fresh_turn(battle)


@inlined
def _knows_only_transform(mon: Mon) -> bool:
    for slot in move_slots(mon):
        if slot.move != Move.TRANSFORM:
            return False
    return True


@inlined
def _is_out_of_pp(mon: Mon) -> bool:
    for slot in move_slots(mon):
        if slot.pp:
            return False
    return True


@compiled
def _is_harmless(battle: Battle, mon: Mon) -> bool:
    """Nothing thaws by itself, Transform renews its own PP, and Struggle cannot touch a Ghost."""
    if mon.fainted or mon.status == Cond.FREEZE:
        return True
    transforming, struggling = _knows_only_transform(mon), _is_out_of_pp(mon)
    if transforming or struggling:
        for foe in party(battle, foe_side(battle, mon)):
            if not foe.fainted:
                transforming = transforming and _knows_only_transform(foe)
                struggling = struggling and has_type(battle, foe, Type.GHOST)
    return transforming or struggling


@replaces(has_run_too_long)
@compiled
def cannot_go_on(battle: Battle) -> bool:
    for side in battle.sides:
        for mon in party(battle, side):
            if not _is_harmless(battle, mon):
                return _has_run_too_long(battle)
    log(battle, Line.MESSAGE, NOBODY, Word.ENDLESS_BATTLE)
    end_battle(battle, Winner.TIE)
    return True
