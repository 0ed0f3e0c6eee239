"""Switching in, fainting in the middle of a turn, and moves that leave their user free to switch."""

from vecbattle.dex.events import Event
from vecbattle.engine.events.dispatch import run_event
from vecbattle.engine.pokemon.fainting import interrupt_turn
from vecbattle.engine.queue import cancel_move
from vecbattle.engine.state.battle import Battle, Mon
from vecbattle.engine.state.groups import actives, side_of
from vecbattle.engine.turn.requests import semi_locked_move
from vecbattle.engine.turn.switching import run_switch_in
from vecbattle.jit import compiled, inlined, replaces
from vecbattle.mods.gen2.memory import memory_of
from vecbattle.mods.gen4.switching import meet_hazards, start_ability_and_item


@replaces(run_switch_in)
@compiled
def arrive(battle: Battle, mon: Mon) -> None:
    meet_hazards(battle, mon)
    for active in actives(battle):
        active.last_move = 0
    # Poison and burns hurt a Pokémon that spent its side's turn on coming in.
    if not side_of(battle, mon).fainted_this_turn and not memory_of(battle, mon).dragged_in:
        run_event(battle, Event.AFTER_SWITCH_IN_SELF, mon)
    if mon.hp:
        start_ability_and_item(battle, mon)


@replaces(interrupt_turn)
@inlined
def cancel_moves(battle: Battle) -> None:
    for mon in actives(battle):
        cancel_move(battle, mon)


@replaces(semi_locked_move)
@inlined
def continued_move(battle: Battle, mon: Mon, as_shown: bool) -> int:
    return 0 if as_shown and mon.maybe_locked else max(0, run_event(battle, Event.SEMI_LOCK_MOVE, mon))
