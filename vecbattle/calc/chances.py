"""The chance of each amount of HP that a defender can be left with.

`odds[n]` is the chance that it has n HP, counting those of a Substitute on top of its own.
"""

from vecbattle.calc.appraisal import appraise
from vecbattle.calc.delivery import choose_move, deliver
from vecbattle.calc.layout import Hit, Lab, Scene, Summary
from vecbattle.dex.events import Event
from vecbattle.dex.ids import Cond
from vecbattle.engine.events.dispatch import move_event, run_event
from vecbattle.engine.moves.damage import ROLLS
from vecbattle.engine.moves.hit_loop import hit_loop, is_sheer_forced
from vecbattle.engine.pokemon.boosts import boost
from vecbattle.engine.pokemon.conditions import drop_volatile
from vecbattle.engine.state.battle import Battle
from vecbattle.engine.state.groups import mon_of
from vecbattle.engine.state.outcomes import OK
from vecbattle.jit import F64, Array, compiled, copy, inlined, scratch


@inlined
def _left_after(hit: Hit, damage: int, left: int, start: Summary) -> int:
    if left > start.hp:
        return max(start.hp, left - damage)
    if hit.absorbed and left >= min(hit.hp, start.hp):
        return max(0, left - hit.cost)
    # What saves a Pokémon at full HP is taken to work only there, as Sturdy and Focus Sash do.
    endures = hit.endured and (left == start.max_hp or hit.hp < start.max_hp)
    return max(int(endures), left - damage)


@inlined
def _take_hit(odds: Array[F64], hit: Hit, start: Summary) -> None:
    """In place: HP only falls, so each amount is read before any higher one adds to it."""
    for left in range(1, start.hp + start.substitute + 1):
        if share := odds[left] / ROLLS:
            odds[left] = 0.0
            for damage in hit.rolls:
                odds[_left_after(hit, damage, left, start)] += share


@compiled
def _use_weakly(lab: Lab, battle: Battle, move_id: int, scene: Scene) -> bool:
    """Plays the move with its weakest rolls. Says whether both Pokémon are left standing."""
    user, target = mon_of(battle, lab.attacker), mon_of(battle, lab.defender)
    move = choose_move(battle, move_id, user, target, scene)
    if count := deliver(battle, move, user, target, scene):
        move.min_hits, move.max_hits, move.multi_accuracy = count, count, False
        hit_loop(battle, move, user, target.id)
        if move.stages_after and user.hp:
            boost(battle, user, move.stages_after, user, move_id, by_self=True)
        if not is_sheer_forced(battle, move, user):
            move_event(battle, move, Event.AFTER_MOVE_SECONDARY_SELF, user, target)
            run_event(battle, Event.AFTER_MOVE_SECONDARY_SELF, user, target, move_id)
        user.last_move_result = OK
    move_event(battle, move, Event.AFTER_MOVE, user, target)
    run_event(battle, Event.AFTER_MOVE, user, target, move_id)
    for passing in (Cond.GEM, Cond.TWO_TURN_MOVE):
        drop_volatile(battle, user, passing)
    drop_volatile(battle, target, Cond.GLAIVE_RUSH)
    target.newly_switched, target.active_turns, target.hp_after_hurt = False, 1, 0
    return user.hp > 0 and target.hp > 0


@compiled
def follow_uses(lab: Lab, move: int, scene: Scene, uses: int, odds: Array[F64]) -> int:
    """Fills `odds` for so many uses of the move. Gives the defender's own HP at the start."""
    turn, start, later = scratch(Battle), scratch(Summary), scratch(Summary)
    copy(turn, lab.battle)
    appraise(lab, move, scene, start)
    for left in range(start.hp + start.substitute + 1):
        odds[left] = float(left == start.hp + start.substitute)
    for use in range(uses):
        if use:
            if odds[0] == 1.0 or not _use_weakly(lab, turn, move, scene):
                break
            copy(lab.battle, turn)
            appraise(lab, move, scene, later)
        for index in range(lab.hits.count):
            _take_hit(odds, lab.hits.each[index], start)
    for extra in range(1, start.substitute + 1):
        odds[start.hp] += odds[start.hp + extra]
    return start.hp
