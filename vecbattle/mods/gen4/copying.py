"""The moves that use, turn back or learn another move."""

from collections.abc import Iterator

from vecbattle.dex.events import Event, Scope
from vecbattle.dex.ids import Cond, Move
from vecbattle.dex.layout import MoveData, Target
from vecbattle.dex.tables import DEX
from vecbattle.dex.variants import MECHANICS
from vecbattle.effects.common import log_activation
from vecbattle.effects.registry import Setting, on
from vecbattle.engine.events.dispatch import run_event
from vecbattle.engine.moves.using import call_move
from vecbattle.engine.pokemon.conditions import remove_volatile, spend_pp
from vecbattle.engine.pokemon.formes import borrow_move, fill_slot, max_pp_in_slot
from vecbattle.engine.state.attackers import last_attack
from vecbattle.engine.state.battle import Battle, EffectState, Mon
from vecbattle.engine.state.groups import party, side_of
from vecbattle.engine.state.log import log
from vecbattle.engine.state.outcomes import BLOCKED, FAILED, ok_if
from vecbattle.engine.state.queries import (
    field_has,
    has_volatile,
    is_sky_dropped,
    knows,
    move_slots,
    slot_index,
    source_of,
)
from vecbattle.engine.state.records import Line, of, titled
from vecbattle.engine.state.rng import draw
from vecbattle.jit import compiled, inlined
from vecbattle.mods.gen4.move_lists import GEN_4_UNMIRRORED

_MIMICKED_PP = 5


@inlined
def _is_ruled_out(battle: Battle, user: Mon, move: MoveData) -> bool:
    return (move.gravity and field_has(battle, Cond.GRAVITY)) or (
        move.heal and has_volatile(battle, user, Cond.HEAL_BLOCK)
    )


@inlined
def _callable_moves(battle: Battle, user: Mon, caller: int) -> Iterator[int]:
    if caller == Move.ASSIST:
        for mon in party(battle, side_of(battle, user)):
            for slot in move_slots(mon):
                if mon != user and not DEX.moves[slot.move].no_assist:
                    yield slot.move
    else:
        for index in range(DEX.metronome_count):
            if not (MECHANICS.metronome_skips_known_moves and knows(user, DEX.metronome_moves[index])):
                yield DEX.metronome_moves[index]


@on(Event.HIT, Move.ASSIST, Move.METRONOME)
def call_a_usable_move(battle: Battle, this: int, attacker: Mon) -> int | None:
    count = 0
    for move in _callable_moves(battle, attacker, this):
        count += int(not _is_ruled_out(battle, attacker, DEX.moves[move]))
    left = draw(battle, count) + 1 if count else 0
    for move in _callable_moves(battle, attacker, this):
        if not _is_ruled_out(battle, attacker, DEX.moves[move]):
            left -= 1
            if not left:
                call_move(battle, move, attacker)
                return None
    return FAILED


@on(Event.HIT, Move.COPYCAT)
def repeat_if_usable(battle: Battle, attacker: Mon) -> int | None:
    move = DEX.moves[battle.last_move]
    if move.fail_copycat or _is_ruled_out(battle, attacker, move):
        return FAILED
    if move.id:
        call_move(battle, move.id, attacker)


@compiled
def call_or_fail(battle: Battle, move: int, user: Mon) -> int:
    if move:
        call_move(battle, move, user)
    return ok_if(move != 0)


@on(Event.HIT, Move.MIRROR_MOVE)
def mirror_last_attack(battle: Battle, attacker: Mon) -> int:
    move = last_attack(battle, attacker)
    return call_or_fail(battle, 0 if GEN_4_UNMIRRORED[move] else move, attacker)


@on(Event.HIT, {Move.NATURE_POWER: Move.TRI_ATTACK})
def call_set_move(battle: Battle, attacker: Mon, called: Setting) -> None:
    call_move(battle, called, attacker)


@on(Event.TRY_HIT, Move.SLEEP_TALK)
def need_free_choice(battle: Battle, attacker: Mon) -> int:
    return ok_if(
        not has_volatile(battle, attacker, Cond.CHOICE_LOCK) and not has_volatile(battle, attacker, Cond.ENCORE)
    )


@on(Event.PREPARE_HIT, Cond.SNATCH, scope=Scope.ANY)
def snatch_even_if_snatched(battle: Battle, state: EffectState, this: int, move: MoveData, attacker: Mon) -> int | None:
    snatcher = source_of(battle, state)
    if move.snatch and not move.is_z and not is_sky_dropped(battle, snatcher):
        remove_volatile(battle, snatcher, this)
        log_activation(battle, snatcher, of(attacker))
        if run_event(battle, Event.DEDUCT_PP, attacker, snatcher, Move.SNATCH) > 0:
            spend_pp(snatcher, Move.SNATCH, 1)
        call_move(battle, move.id, snatcher)
        return BLOCKED


@on(Event.TRY_HIT, Cond.MAGIC_COAT)
def bounce_back_once(battle: Battle, holder: Mon, this: int, move: MoveData, attacker: Mon) -> int | None:
    if attacker != holder and move.reflectable and not move.bounced:
        remove_volatile(battle, holder, this)
        call_move(battle, move.id, holder, attacker, bounced=True)
        return BLOCKED


@on(Event.HIT, Move.MIMIC, Move.SKETCH)
def learn_past_no_substitute(battle: Battle, this: int, attacker: Mon, defender: Mon) -> int | None:
    move, index = DEX.moves[defender.last_move], slot_index(attacker, this)
    if not move.id or (move.fail_mimic if this == Move.MIMIC else move.no_sketch) or knows(attacker, move.id):
        return FAILED
    if index < 0 or attacker.transformed or has_volatile(battle, defender, Cond.SUBSTITUTE):
        return FAILED
    slot = attacker.moves[index]
    if this == Move.MIMIC:
        borrow_move(attacker, index, move.id, min(_MIMICKED_PP, move.pp))
    else:
        fill_slot(slot, move.id, move.pp)
    slot.max_pp, slot.target = max_pp_in_slot(attacker, index, move.id), Target.NONE  # Showdown leaves it out
    log(battle, Line.ACTIVATE, attacker, titled(Move.MIMIC), move.id)
