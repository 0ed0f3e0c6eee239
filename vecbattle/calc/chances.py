"""The chance of each amount of HP that a defender can be left with.

`odds[n]` is the chance that it has n HP, counting those of a Substitute on top of its own.
"""

from vecbattle.calc.before_hit import choose_move, play_until_hit
from vecbattle.calc.layout import CalcWorkspace, DamageSummary, FieldSetup, HitRolls
from vecbattle.calc.rolls import find_rolls
from vecbattle.dex.events import Event
from vecbattle.dex.ids import Cond
from vecbattle.dex.variants import MECHANICS
from vecbattle.engine.events.dispatch import move_event, run_event
from vecbattle.engine.moves.hit_loop import hit_loop, is_sheer_forced
from vecbattle.engine.pokemon.boosts import boost
from vecbattle.engine.pokemon.conditions import drop_volatile
from vecbattle.engine.state.battle import Battle
from vecbattle.engine.state.groups import mon_of
from vecbattle.engine.state.outcomes import OK
from vecbattle.jit import F64, Array, compiled, copy, inlined, scratch


@inlined
def _left_after(hit: HitRolls, damage: int, left: int, start: DamageSummary) -> int:
    if left > start.hp:
        return max(start.hp, left - damage)
    if hit.absorbed and left >= min(hit.hp, start.hp):
        return max(0, left - hit.cost)
    # What saves a Pokémon at full HP is taken to work only there, as Sturdy and Focus Sash do.
    endures = hit.endured and (left == start.max_hp or hit.hp < start.max_hp)
    return max(int(endures), left - damage)


@inlined
def _take_hit(odds: Array[F64], hit: HitRolls, start: DamageSummary, times: int) -> None:
    """In place: HP only falls, so each amount is read before any higher one adds to it."""
    for left in range(1, start.hp + start.substitute + 1):
        if share := odds[left] / MECHANICS.damage_rolls:
            odds[left] = 0.0
            for roll in range(MECHANICS.damage_rolls):
                odds[_left_after(hit, times * hit.rolls[roll], left, start)] += share


@compiled
def _use_with_least_roll(work: CalcWorkspace, battle: Battle, move_id: int, setup: FieldSetup) -> bool:
    """Plays the move with its weakest rolls. Says whether both Pokémon are left standing."""
    user, target = mon_of(battle, work.attacker), mon_of(battle, work.defender)
    move = choose_move(battle, move_id, user, target, setup)
    if count := play_until_hit(battle, move, user, target, setup):
        move.min_hits, move.max_hits, move.multi_accuracy = count, count, False
        if not MECHANICS.substitute_acts_on_try_hit or run_event(battle, Event.TRY_HIT, target, user, move.id):
            hit_loop(battle, move, user, target.id)
        if move.stages_after and user.hp:
            boost(battle, user, move.stages_after, user, move.id, by_self=True)
        if not is_sheer_forced(battle, move, user):
            move_event(battle, move, Event.AFTER_MOVE_SECONDARY_SELF, user, target)
            run_event(battle, Event.AFTER_MOVE_SECONDARY_SELF, user, target, move.id)
        user.last_move_result = OK
    move_event(battle, move, Event.AFTER_MOVE, user, target)
    run_event(battle, Event.AFTER_MOVE, user, target, move.id)
    for passing in (Cond.GEM, Cond.TWO_TURN_MOVE, Cond.PARTIAL_TRAPPING_LOCK):
        drop_volatile(battle, user, passing)
    drop_volatile(battle, target, Cond.GLAIVE_RUSH)
    target.newly_switched, target.active_turns, target.hp_after_hurt = False, 1, 0
    return user.hp > 0 and target.hp > 0


@compiled
def follow_uses(work: CalcWorkspace, move: int, setup: FieldSetup, uses: int, odds: Array[F64]) -> int:
    """Fills `odds` for so many uses of the move. Gives the defender's own HP at the start."""
    turn, start, later = scratch(Battle), scratch(DamageSummary), scratch(DamageSummary)
    copy(turn, work.battle)
    find_rolls(work, move, setup, start)
    for left in range(start.hp + start.substitute + 1):
        odds[left] = float(left == start.hp + start.substitute)
    for use in range(uses):
        if use:
            if odds[0] == 1.0 or not _use_with_least_roll(work, turn, move, setup):
                break
            copy(work.battle, turn)
            find_rolls(work, move, setup, later)
        for index in range(min(1, work.hits.count) if MECHANICS.hits_share_damage else work.hits.count):
            _take_hit(odds, work.hits.each[index], start, work.hits.planned if MECHANICS.hits_share_damage else 1)
    for extra in range(1, start.substitute + 1):
        odds[start.hp] += odds[start.hp + extra]
    return start.hp
