"""What Gens 1 and 2 remember about each side, and when they forget it."""

from vecbattle.engine.state.battle import Battle, EarlySide, Mon
from vecbattle.engine.state.groups import foe_side, in_slot
from vecbattle.engine.turn.next_turn import begin_turn
from vecbattle.engine.turn.switching import note_entry
from vecbattle.jit import inlined, replaces, unreplaced

_begin_turn = unreplaced(begin_turn)


@inlined
def memory_of(battle: Battle, mon: Mon) -> EarlySide:
    return battle.early.sides[mon.side]


@inlined
def active_foe(battle: Battle, mon: Mon) -> Mon:
    """These generations play singles only. The foe may have fainted."""
    return in_slot(battle, foe_side(battle, mon), 0)


@replaces(note_entry)
@inlined
def forget_predecessor(battle: Battle, mon: Mon, dragged: bool) -> None:
    memory = memory_of(battle, mon)
    memory.has_moved, memory.dragged_in, memory.encore_move, memory.hit_by = False, dragged, 0, 0


@replaces(begin_turn)
@inlined
def begin_fresh_turn(battle: Battle) -> None:
    for memory in battle.early.sides:
        memory.has_moved, memory.hit_by = False, 0
    _begin_turn(battle)
