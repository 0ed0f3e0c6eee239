"""The checks that a move passes on its way to one target, and its hits."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Cond
from vecbattle.dex.layout import MoveData, Target
from vecbattle.dex.variants import MECHANICS
from vecbattle.engine.events.dispatch import TargetResults, move_event, run_event, update_all
from vecbattle.engine.moves.hit import hit_once
from vecbattle.engine.moves.hit_loop import aim, remember_attack
from vecbattle.engine.moves.using import activate
from vecbattle.engine.pokemon.health import take_recoil
from vecbattle.engine.pokemon.types import is_affected_by
from vecbattle.engine.state.attackers import note_attack
from vecbattle.engine.state.battle import Battle, Mon
from vecbattle.engine.state.log import log, log_failure
from vecbattle.engine.state.outcomes import BLOCKED, FAILED, HANDLED, OK, UNSET, worked
from vecbattle.engine.state.queries import move_behind
from vecbattle.engine.state.records import Line, number
from vecbattle.engine.state.rng import DrawKind, draw
from vecbattle.jit import compiled, inlined, replaces, scratch, stage
from vecbattle.mods.gen4.accuracy import (
    can_reach,
    draws_a_hit,
    knockout_accuracy,
    lands,
    log_miss_of,
    modified_accuracy,
    staged_accuracy,
)
from vecbattle.mods.gen4.delayed_moves import unleash_bide


@inlined
def _is_allowed(battle: Battle, user: Mon, answer: int) -> bool:
    if answer == FAILED:
        log_failure(battle, user)
    return worked(answer)


@inlined
def _prepare(battle: Battle, move: MoveData, user: Mon, target: Mon) -> bool:
    """A move that fails its own test, as Fake Out does on a later turn, says nothing."""
    ready = move_event(battle, move, Event.PREPARE_HIT, user, target)
    if worked(ready):
        ready = run_event(battle, Event.PREPARE_HIT, user, target, move.id)
    return _is_allowed(battle, user, ready) and worked(move_event(battle, move, Event.TRY, user, target))


@inlined
def _gets_through(battle: Battle, move: MoveData, user: Mon, target: Mon) -> bool:
    """Accuracy is drawn even against an immune target, and a move that misses never meets Protect."""
    if not can_reach(battle, move, user, target):
        return False
    immune = (
        not is_affected_by(battle, target, move) or move_event(battle, move, Event.TRY_IMMUNITY, target, user) == FAILED
    )
    accuracy = staged_accuracy(battle, move, user, target)
    if not move.ohko:
        accuracy = modified_accuracy(battle, move, user, target, accuracy)
    elif (accuracy := knockout_accuracy(battle, user, target, accuracy)) == 0.0:
        return False
    landed = draws_a_hit(battle, move, user, target, accuracy)
    if landed and not _is_allowed(battle, user, run_event(battle, Event.TRY_HIT, target, user, move.id)):
        return False
    if immune:
        log(battle, Line.IMMUNE, target)
    elif not landed:
        log_miss_of(battle, move, user, target)
    return landed and not immune


@compiled
def _hit(battle: Battle, move: MoveData, user: Mon, target: Mon) -> int:
    """Gives the damage, or else an outcome."""
    hits = scratch(TargetResults)
    aim(hits, target.id)
    hit_once(battle, move, user, hits)
    if hits.results[0] == HANDLED:
        user.move_result = BLOCKED
    return hits.results[0]


@compiled
def _hit_repeatedly(battle: Battle, move: MoveData, user: Mon, target: Mon) -> int:
    """Gives the last hit's damage, or UNSET if there was no hit."""
    planned = move.min_hits
    if planned < move.max_hits:
        planned = MECHANICS.hit_counts[draw(battle, len(MECHANICS.hit_counts), DrawKind.HIT_COUNT)]
    sleep_usable = move.sleep_usable or move_behind(battle, move.cause).sleep_usable
    landed, damage, any_worked = 0, 0, False
    while landed < planned and target.hp and user.hp and (sleep_usable or user.status != Cond.SLEEP):
        move.hit = landed + 1
        if landed and move.multi_accuracy and not lands(battle, move, user, target):
            break
        result = _hit(battle, move, user, target)
        if result == FAILED:
            break
        landed, damage, any_worked = landed + 1, max(0, result), any_worked or result >= OK
        move.total_damage += damage
        update_all(battle)
    if not landed:
        return UNSET
    log(battle, Line.HITCOUNT, target, number(landed))
    return damage if any_worked else FAILED


@inlined
def _strike(battle: Battle, move: MoveData, user: Mon, target: Mon) -> bool:
    move.total_damage = 0
    if not move.min_hits:
        result = _hit(battle, move, user, target)
        move.total_damage = max(0, result)
    elif (result := _hit_repeatedly(battle, move, user, target)) == UNSET:
        return False
    if move.total_damage:
        take_recoil(battle, move, user, move.total_damage)
    if target != user:
        remember_attack(target, user, result, 0)
        note_attack(target, user, move.id)
    if move.ohko and not target.hp:
        log(battle, Line.OHKO)
    if result >= 0:
        update_all(battle)
        run_event(battle, Event.AFTER_MOVE_SECONDARY, target, user, move.id)
    return result >= OK


@stage
@compiled
def try_move_hit(battle: Battle, move: MoveData, user: Mon, target: Mon) -> bool:
    """Says whether the move succeeded."""
    activate(battle, move, user, target)
    if not _prepare(battle, move, user, target):
        return False
    if move.target < Target.ALL:
        return _gets_through(battle, move, user, target) and _strike(battle, move, user, target)
    if move.target != Target.ALL and not worked(run_event(battle, Event.TRY_HIT_SIDE, target, user, move.id)):
        return False
    return _hit(battle, move, user, target) >= OK


@replaces(unleash_bide)
@inlined
def unleash_as_any_move(battle: Battle, move: MoveData, user: Mon, target: Mon) -> None:
    try_move_hit(battle, move, user, target)
