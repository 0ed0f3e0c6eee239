"""Moves that use or learn another move."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Move
from vecbattle.dex.tables import DEX
from vecbattle.effects.common import log_activation
from vecbattle.effects.registry import on
from vecbattle.engine.gimmicks.queries import last_was_gimmick_move, move_drawn_on
from vecbattle.engine.moves.using import call_move
from vecbattle.engine.pokemon.formes import borrow_move, fill_slot
from vecbattle.engine.state.battle import Battle, Mon
from vecbattle.engine.state.log import log
from vecbattle.engine.state.outcomes import FAILED
from vecbattle.engine.state.queries import knows, slot_index
from vecbattle.engine.state.records import Line
from vecbattle.engine.state.rng import draw, draw_bit
from vecbattle.teams.builds import MOVE_SLOTS


@on(Event.HIT, Move.COPYCAT)
def repeat_last_move(battle: Battle, attacker: Mon) -> int | None:
    if not battle.last_move:
        return None
    move = DEX.moves[move_drawn_on(battle.last_move, battle.last_base_move)]
    if not move.id or move.fail_copycat or move.is_z or move.is_max:
        return FAILED
    call_move(battle, move.id, attacker)


@on(Event.HIT, Move.METRONOME)
def wag_finger(battle: Battle, attacker: Mon) -> None:
    call_move(battle, DEX.metronome_moves[draw(battle, DEX.metronome_count)], attacker)


@on(Event.HIT, Move.SLEEP_TALK)
def mumble_a_move(battle: Battle, attacker: Mon) -> int | None:
    options = 0
    for index in range(MOVE_SLOTS):
        move = DEX.moves[attacker.moves[index].move]
        is_special = move.is_max or (
            move.is_z and move.power != 1
        )  # a Z-Move that has no power of its own is let through
        if move.id and not move.no_sleep_talk and not move.charge and not is_special:
            options |= 1 << index
    if not options:
        return FAILED
    call_move(battle, attacker.moves[draw_bit(battle, options)].move, attacker)


@on(Event.HIT, Move.MIMIC, Move.SKETCH)
def learn_last_move(battle: Battle, this: int, attacker: Mon, defender: Mon) -> int | None:
    move, index = DEX.moves[defender.last_move], slot_index(attacker, this)
    off_limits = (move.fail_mimic if this == Move.MIMIC else move.no_sketch) or last_was_gimmick_move(defender)
    if not move.id or off_limits or index < 0 or attacker.transformed or knows(attacker, move.id):
        return FAILED
    if this == Move.MIMIC:
        borrow_move(attacker, index, move.id, move.pp)
        log(battle, Line.START, attacker, this, move.id)
    else:
        fill_slot(attacker.moves[index], move.id, move.pp)
        log_activation(battle, attacker, move.id)
    attacker.moves[index].target = defender.last_move_target  # Showdown copies a target that changed in use
