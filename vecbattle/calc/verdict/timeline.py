"""A short cut to the soonest knock-out, for the usual case that the rolls change nothing but the defender's HP.

One battle is played, with the weakest rolls. Where something may look at the HP, a copy is played with the least HP
too, and must come out alike. Once a turn starts as the last one did, the rest is arithmetic. Where different rolls lead
to different battles, the short cut gives up, and `branches.py` follows each of them.
"""

from vecbattle.calc.before_hit import play_until_hit
from vecbattle.calc.positions import copy_position, same_move, same_position
from vecbattle.calc.setup import fix_roll
from vecbattle.calc.verdict.layout import Playout
from vecbattle.calc.verdict.shortfalls import MARGIN_LIMIT, chance_within_margin
from vecbattle.calc.verdict.steps import (
    choose_attack,
    force_critical,
    put_hp,
    reacts_at_half,
    whole_substitute_hp,
)
from vecbattle.calc.verdict.timeline_hits import Finding, apply_hit, start_from, take_hit
from vecbattle.dex.events import Event
from vecbattle.dex.layout import ConditionKind, MoveData
from vecbattle.dex.tables import DEX
from vecbattle.engine.state.battle import Battle, Mon
from vecbattle.engine.state.groups import mon_of
from vecbattle.engine.state.listener_masks import in_mask
from vecbattle.engine.state.outcomes import OK, UNSET
from vecbattle.engine.state.queries import hits_substitute
from vecbattle.jit import compiled, inlined, lowest_bit


@inlined
def _forget_history(battle: Battle, move: MoveData, user: Mon, target: Mon) -> None:
    """Sets what the first turn changes in every battle, and nothing reads from here on, so that turns can be equal."""
    user.move_actions, target.last_move_result = 1, UNSET
    if not in_mask(move.hears, Event.BASE_POWER_CALLBACK):
        user.last_move_result = OK
    taken = battle.conditions_taken & ~1
    while taken:
        state, taken = battle.conditions[lowest_bit(taken)], taken & taken - 1
        state.has_answered |= DEX.effects[state.effect].kind not in (ConditionKind.FIELD, ConditionKind.SLOT)


@inlined
def _starts_as_before(playout: Playout, move: MoveData) -> bool:
    line = playout.timeline
    put_hp(line.before, mon_of(line.before, playout.work.defender), line.high, line.is_behind_substitute)
    return same_position(line.before, playout.work.played) and same_move(move, playout.work.ready_move)


@inlined
def _repeat_turn(playout: Playout) -> int:
    """Counts as many more turns like the last as it can, by arithmetic alone."""
    line, answer = playout.timeline, playout.answer
    while answer.rounds < playout.options.rounds and line.margin < 0 and line.high <= line.highest_alike:
        if line.is_behind_substitute and line.low <= line.strongest:
            break
        answer.rounds += 1
        if line.high - line.weakest <= line.fatal:
            return Finding.ALL_FALL
        apply_hit(line)
    return Finding.ALIKE


@compiled
def find_soonest(playout: Playout) -> bool:
    """Fills in the answer's `rounds` and `chance`, or says that it cannot. `work.battle` stays as it is."""
    line, answer, battle = playout.timeline, playout.answer, playout.work.played
    copy_position(battle, playout.work.battle)
    user, target = mon_of(battle, playout.work.attacker), mon_of(battle, playout.work.defender)
    force_critical(playout, False)
    fix_roll(playout.work, 0)
    start_from(line, target.hp)
    finding, playout.anything_landed, line.planned, line.is_behind_substitute = int(Finding.ALIKE), False, 0, False
    while answer.rounds < playout.options.rounds and user.hp and line.margin < 0:
        move = choose_attack(playout, battle, playout.attacks[0], user, target)
        planned = play_until_hit(battle, move, user, target, playout.setup)
        reacts = planned > 1 and reacts_at_half(target)  # to the damage of all hits
        if reacts or in_mask(move.hears, Event.TRY_IMMUNITY):
            return False
        if not answer.rounds and not planned:
            return True
        if not answer.rounds and hits_substitute(battle, move, target):
            line.is_behind_substitute = True
            start_from(line, whole_substitute_hp(battle, target))
            if not line.high:
                return False
        move.hit = 1
        _forget_history(battle, move, user, target)
        if finding == Finding.ALIKE_FOR_LESS and planned == line.planned <= 1 and _starts_as_before(playout, move):
            finding = _repeat_turn(playout)
            if finding == Finding.ALL_FALL or line.margin >= 0 or answer.rounds == playout.options.rounds:
                break
            put_hp(battle, target, line.high, line.is_behind_substitute)
        answer.rounds, line.planned = answer.rounds + 1, planned
        while (finding := take_hit(playout, move)) >= Finding.ALIKE and line.goes_on:
            move.hit += 1
        if finding <= Finding.ALL_FALL:
            break
    if finding == Finding.ALL_FALL:
        answer.chance = 1.0
    elif finding == Finding.VARIED or line.margin >= MARGIN_LIMIT:
        return False
    elif line.margin >= 0:
        answer.chance = chance_within_margin(line.shortfalls, line.margin)
    return True
