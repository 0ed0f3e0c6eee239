"""Moves that use, turn back or learn another move."""

from collections.abc import Iterator

from vecbattle.dex.events import Event, Scope
from vecbattle.dex.ids import Ability, Cond, Move
from vecbattle.dex.layout import Category, MoveData
from vecbattle.dex.tables import DEX
from vecbattle.effects.common import log_activation, multiplies, says
from vecbattle.effects.registry import on
from vecbattle.engine.moves.using import call_move
from vecbattle.engine.pokemon.conditions import add_volatile, remove_volatile
from vecbattle.engine.pokemon.formes import borrow_move, fill_slot
from vecbattle.engine.queue import queued_move
from vecbattle.engine.state.battle import Battle, EffectState, Gimmick, Mon
from vecbattle.engine.state.gimmicks import is_gimmick_move, last_was_gimmick_move, move_drawn_on
from vecbattle.engine.state.groups import is_ally, party, side_of
from vecbattle.engine.state.log import log
from vecbattle.engine.state.outcomes import BLOCKED, FAILED
from vecbattle.engine.state.queries import (
    has_volatile,
    is_semi_invulnerable,
    is_sky_dropped,
    knows,
    move_slots,
    slot_index,
    source_of,
)
from vecbattle.engine.state.records import Line, of, titled
from vecbattle.engine.state.rng import draw, draw_bit
from vecbattle.jit import compiled, inlined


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
    for index in range(len(attacker.moves)):
        move = DEX.moves[attacker.moves[index].move]
        # A Z-Move that has no power of its own is let through.
        is_special = move.is_max or (move.is_z and move.power != 1)
        if move.id and not move.no_sleep_talk and not move.charge and not is_special:
            options |= 1 << index
    if not options:
        return FAILED
    call_move(battle, attacker.moves[draw_bit(battle, options)].move, attacker)


@inlined
def _assisting_moves(battle: Battle, user: Mon) -> Iterator[int]:
    for mon in party(battle, side_of(battle, user)):
        for slot in move_slots(mon):
            if mon != user and not DEX.moves[slot.move].no_assist and not is_gimmick_move(slot.move, 0):
                yield slot.move


@on(Event.HIT, Move.ASSIST)
def borrow_from_team(battle: Battle, attacker: Mon) -> int | None:
    count = 0
    for _ in _assisting_moves(battle, attacker):
        count += 1
    pick = draw(battle, count) if count else 0
    for move in _assisting_moves(battle, attacker):
        if not pick:
            call_move(battle, move, attacker)
            return None
        pick -= 1
    return FAILED


@on(Event.TRY_HIT, Move.MIRROR_MOVE)
def mirror_last_move(battle: Battle, attacker: Mon, defender: Mon) -> int:
    if not DEX.moves[defender.last_move].mirror or last_was_gimmick_move(defender):
        return FAILED
    call_move(battle, defender.last_move, attacker, defender)
    return BLOCKED


@compiled
def _move_of_terrain(terrain: int) -> int:
    if terrain in (Cond.ELECTRIC_TERRAIN, Cond.GRASSY_TERRAIN):
        return Move.THUNDERBOLT if terrain == Cond.ELECTRIC_TERRAIN else Move.ENERGY_BALL
    return Move.MOONBLAST if terrain == Cond.MISTY_TERRAIN else Move.PSYCHIC if terrain else Move.TRI_ATTACK


@on(Event.TRY_HIT, Move.NATURE_POWER)
def call_on_terrain(battle: Battle, attacker: Mon, defender: Mon) -> int:
    call_move(battle, _move_of_terrain(battle.terrain), attacker, defender)
    return BLOCKED


@on(Event.TRY_HIT, Move.ME_FIRST)
def preempt(battle: Battle, attacker: Mon, defender: Mon) -> int:
    index = queued_move(battle, defender)
    if index < 0 or has_volatile(battle, defender, Cond.MUST_RECHARGE):
        return FAILED
    move = DEX.moves[battle.queue[index].move]
    is_special = is_gimmick_move(move.id, 0) or battle.queue[index].gimmick == Gimmick.Z_MOVE
    if move.category == Category.STATUS or move.fail_me_first or is_special:
        return FAILED
    add_volatile(battle, attacker, Cond.ME_FIRST)
    call_move(battle, move.id, attacker, defender)
    return BLOCKED


multiplies(Event.BASE_POWER, 1.5, Cond.ME_FIRST)
says(Event.START, Cond.SNATCH, Line.SINGLETURN)


@on(Event.PREPARE_HIT, Cond.SNATCH, scope=Scope.ANY)
def snatch(battle: Battle, state: EffectState, this: int, move: MoveData, attacker: Mon) -> int | None:
    snatcher = source_of(battle, state)
    if move.snatch and not move.is_z and move.cause != this and not is_sky_dropped(battle, snatcher):
        remove_volatile(battle, snatcher, this)
        log_activation(battle, snatcher, of(attacker))
        call_move(battle, move.id, snatcher)
        return BLOCKED


@on(Event.START, Cond.MAGIC_COAT)
def put_on_coat(battle: Battle, holder: Mon, state: EffectState, this: int, move: MoveData) -> None:
    log(battle, Line.SINGLETURN, holder, titled(this))
    state.flag = move.prankster_boosted


@on(Event.TRY_HIT, Ability.MAGIC_BOUNCE, Cond.MAGIC_COAT)
def bounce_back(battle: Battle, holder: Mon, state: EffectState, move: MoveData, attacker: Mon) -> int | None:
    if attacker != holder and move.reflectable and not move.bounced and not is_semi_invulnerable(battle, holder):
        call_move(battle, move.id, holder, attacker, bounced=True, prankster=state.flag)
        return BLOCKED


@compiled
def bounces_hazard(battle: Battle, bouncer: Mon, move: MoveData, attacker: Mon, defender: Mon) -> bool:
    if is_ally(attacker, defender) or not move.reflectable or move.bounced:
        return False
    call_move(battle, move.id, bouncer, attacker, bounced=True)
    move.bounced = True
    return True


@on(Event.TRY_HIT_SIDE, Ability.MAGIC_BOUNCE, Cond.MAGIC_COAT, scope=Scope.ALLY)
def bounce_hazards_back(battle: Battle, holder: Mon, move: MoveData, attacker: Mon, defender: Mon) -> int | None:
    if not is_semi_invulnerable(battle, defender) and bounces_hazard(battle, holder, move, attacker, defender):
        return BLOCKED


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
