"""The checks that a move passes on its way to its target, and its hits."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Cond, Stat
from vecbattle.dex.layout import ALWAYS_HITS, Category, MoveData, Target
from vecbattle.engine.events.dispatch import move_event, run_event, update_all
from vecbattle.engine.moves.hit_loop import remember_attack
from vecbattle.engine.pokemon.boosts import MAX_STAGE
from vecbattle.engine.pokemon.health import knock_out, take_recoil
from vecbattle.engine.state.battle import Battle, Mon
from vecbattle.engine.state.log import log
from vecbattle.engine.state.outcomes import FAILED, worked
from vecbattle.engine.state.queries import move_behind
from vecbattle.engine.state.records import Line, Word, number
from vecbattle.engine.state.rng import DrawKind, chance
from vecbattle.jit import compiled, inlined, replaces
from vecbattle.mods.gen2.formula import self_destructs
from vecbattle.mods.gen2.hit import hit_target
from vecbattle.mods.gen2.hit_parts import can_reach, has_recoil, is_allowed, is_susceptible, log_miss, planned_hits
from vecbattle.mods.gen2.memory import memory_of
from vecbattle.mods.gen3.hit_checks import try_move_hit
from vecbattle.mods.gen4.accuracy import modified_accuracy

# From 6 stages down to 6 up.
_ACCURACY_FACTORS = (0.33, 0.36, 0.43, 0.5, 0.6, 0.75, 1.0, 1.33, 1.66, 2.0, 2.33, 2.66, 3.0)


@inlined
def _staged_accuracy(move: MoveData, user: Mon, target: Mon, percent: int) -> int:
    """Out of 256."""
    accuracy = percent * 255 // 100
    if move.ohko:
        accuracy = min(255, accuracy + 2 * (user.level - target.level))
    evasion = 0 if move.ignore_evasion else target.boosts[Stat.EVASION]
    exact = (
        accuracy * _ACCURACY_FACTORS[MAX_STAGE + user.boosts[Stat.ACCURACY]] * _ACCURACY_FACTORS[MAX_STAGE - evasion]
    )
    return max(1, min(255, int(exact)))


@inlined
def _passes_accuracy(battle: Battle, move: MoveData, user: Mon, target: Mon) -> bool:
    if move.ohko and user.level < target.level:
        log(battle, Line.IMMUNE, target, Word.OHKO)
        return False
    accuracy = run_event(battle, Event.ACCURACY, target, user, move.id, move.accuracy)
    if accuracy == ALWAYS_HITS:
        accuracy = run_event(battle, Event.ACCURACY, target, user, move.id, accuracy)
    else:
        accuracy = _staged_accuracy(move, user, target, accuracy)
    exact = modified_accuracy(battle, move, user, target, float(accuracy))
    accuracy = run_event(battle, Event.ACCURACY, target, user, move.id, int(exact) + int(float(int(exact)) < exact))
    if accuracy == ALWAYS_HITS or exact == 255.0 or chance(battle, accuracy, 256, DrawKind.ACCURACY):
        return True
    log_miss(battle, user)
    return False


@compiled
def _strike_repeatedly(battle: Battle, move: MoveData, user: Mon, target: Mon) -> int:
    """Gives the last hit's damage, or FAILED if none landed."""
    damage, landed = FAILED, 0
    move.min_hits = move.max_hits = planned_hits(battle, move)
    awake_or_allowed = move.sleep_usable or move_behind(battle, move.cause).sleep_usable
    while landed < move.max_hits and target.hp and user.hp and (awake_or_allowed or user.status != Cond.SLEEP):
        move.hit = landed + 1
        dealt = hit_target(battle, move, user, target)
        if dealt == FAILED:
            break
        damage, landed = max(0, dealt), landed + 1
        move.total_damage += damage
        update_all(battle)
    if landed:
        log(battle, Line.HITCOUNT, target, number(landed))
    return damage


@inlined
def _strike(battle: Battle, move: MoveData, user: Mon, target: Mon) -> bool:
    move.total_damage = 0
    if not move.min_hits:
        damage = hit_target(battle, move, user, target)
        move.total_damage = max(0, damage)
    elif (damage := _strike_repeatedly(battle, move, user, target)) == FAILED:
        return True
    if move.category != Category.STATUS:
        remember_attack(target, user, damage, 0)
        memory_of(battle, target).hit_by = move.id
    if move.ohko:
        log(battle, Line.OHKO)
    run_event(battle, Event.AFTER_MOVE_SECONDARY, target, user, move.id)
    if move.total_damage and has_recoil(move):
        take_recoil(battle, move, user, move.total_damage)
    return damage != FAILED


@replaces(try_move_hit)
@compiled
def try_to_hit(battle: Battle, move: MoveData, user: Mon, target: Mon) -> bool:
    if self_destructs(move):
        knock_out(battle, user, user, move.id)
    if not is_allowed(battle, target, move_event(battle, move, Event.PREPARE_HIT, user, target)):
        return False
    run_event(battle, Event.PREPARE_HIT, user, target, move.id)
    if not worked(move_event(battle, move, Event.TRY, user, target)):
        return False
    if move.target >= Target.ALL:
        if move.target != Target.ALL and not worked(run_event(battle, Event.TRY_HIT_SIDE, target, user, move.id)):
            return False
        return hit_target(battle, move, user, target) != FAILED
    return (
        can_reach(battle, move, user, target)
        and is_susceptible(battle, move, user, target)
        and is_allowed(battle, target, run_event(battle, Event.TRY_HIT, target, user, move.id))
        and _passes_accuracy(battle, move, user, target)
        and _strike(battle, move, user, target)
    )
