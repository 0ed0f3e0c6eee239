"""The checks that a move passes on its way to its target, and its hits."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Cond, Move, Stat
from vecbattle.dex.layout import ALWAYS_HITS, Category, MoveData, Target
from vecbattle.engine.events.dispatch import run_event
from vecbattle.engine.moves.hit_loop import remember_attack
from vecbattle.engine.pokemon.conditions import drop_volatile
from vecbattle.engine.pokemon.health import knock_out
from vecbattle.engine.state.battle import Battle, Mon
from vecbattle.engine.state.log import log
from vecbattle.engine.state.outcomes import FAILED
from vecbattle.engine.state.queries import has_volatile, volatile
from vecbattle.engine.state.records import Line, Word, number
from vecbattle.engine.state.rng import DrawKind, chance
from vecbattle.jit import compiled, inlined
from vecbattle.mods.gen1.hit import hit_target, overrides_recharge
from vecbattle.mods.gen1.sequences import carried_accuracy, rampage, set_carried_accuracy
from vecbattle.mods.gen1.stats import at_percent, modified_stat
from vecbattle.mods.gen1.substitute import has_broken_substitute
from vecbattle.mods.gen2.formula import self_destructs
from vecbattle.mods.gen2.hit_parts import can_reach, is_susceptible, log_miss, planned_hits
from vecbattle.mods.gen2.memory import memory_of

_BLANK_MOVE_ACCURACY = 80  # out of 256


@inlined
def _staged_accuracy(battle: Battle, move: MoveData, user: Mon, target: Mon) -> int:
    """Out of 256, and at most 255. Thrash and Rage start from last turn's figure, so the stages count again."""
    blank = move.id == Move.FISSURE and not move.ohko
    accuracy = _BLANK_MOVE_ACCURACY if blank else move.accuracy * 255 // 100
    repeating = volatile(battle, user, Cond.RAGE if has_volatile(battle, user, Cond.RAGE) else Cond.LOCKED_MOVE)
    if repeating.effect:
        accuracy = carried_accuracy(repeating)
    accuracy = at_percent(accuracy, user.boosts[Stat.ACCURACY])
    if not move.ignore_evasion:
        accuracy = at_percent(accuracy, -target.boosts[Stat.EVASION])
    accuracy = max(1, min(255, accuracy))
    if repeating.effect:
        set_carried_accuracy(repeating, accuracy)
    return accuracy


@inlined
def _passes_accuracy(battle: Battle, move: MoveData, user: Mon, target: Mon) -> bool:
    sure = move.accuracy == ALWAYS_HITS or overrides_recharge(battle, target, move.hit_effect.condition)
    accuracy = ALWAYS_HITS if sure else _staged_accuracy(battle, move, user, target)
    accuracy = run_event(battle, Event.ACCURACY, target, user, move.id, accuracy)
    if accuracy == ALWAYS_HITS or chance(battle, accuracy + int(move.target == Target.SELF), 256, DrawKind.ACCURACY):
        return True
    log_miss(battle, user)
    battle.early.last_damage = 0
    return False


@compiled
def _strike_repeatedly(battle: Battle, move: MoveData, user: Mon, target: Mon) -> int:
    """Each hit deals what the first did, and breaking a Substitute ends the move. FAILED if none landed."""
    damage, landed = FAILED, 0
    move.min_hits = move.max_hits = planned_hits(battle, move)
    while landed < move.max_hits and target.hp and user.hp:
        move.hit = landed + 1
        dealt = hit_target(battle, move, user, target)
        if dealt == FAILED:
            break
        damage, landed = max(0, dealt), landed + 1
        if landed == 1:
            move.fixed_damage = damage
        if has_broken_substitute(battle, target):
            break
    if landed:
        log(battle, Line.HITCOUNT, target, number(landed))
    return damage


@compiled
def try_to_hit(battle: Battle, move: MoveData, user: Mon, target: Mon) -> bool:
    """Says whether the move succeeded."""
    if move.self_effect.condition == Cond.LOCKED_MOVE:
        rampage(battle, user, move.id)
    if not can_reach(battle, move, user, target):
        if self_destructs(move):
            knock_out(battle, user, user, move.id)
        return False
    if not is_susceptible(battle, move, user, target):
        return False
    if move.ohko and modified_stat(battle, target, Stat.SPE) > modified_stat(battle, user, Stat.SPE):
        log(battle, Line.IMMUNE, target, Word.OHKO)
        return False
    if not _passes_accuracy(battle, move, user, target):
        damage = FAILED
    elif not move.min_hits:
        damage = hit_target(battle, move, user, target)
    elif (damage := _strike_repeatedly(battle, move, user, target)) == FAILED:
        return True
    if move.category != Category.STATUS:
        remember_attack(target, user, damage, 0)
        memory_of(battle, target).hit_by = move.id
    if self_destructs(move) and not has_broken_substitute(battle, target):
        knock_out(battle, user, user, move.id)
    if damage == FAILED:
        drop_volatile(battle, user, Cond.PARTIAL_TRAPPING_LOCK)
        return False
    if move.ohko:
        log(battle, Line.OHKO)
    run_event(battle, Event.AFTER_MOVE_SECONDARY, target, user, move.id)
    return True
