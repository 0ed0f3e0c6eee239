"""The checks that a move passes on its way to its targets."""

from enum import IntEnum

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Ability, Cond, Move, Stat
from vecbattle.dex.layout import MoveData, Target
from vecbattle.dex.stages import each_change, plus_change, stat_of
from vecbattle.dex.variants import MECHANICS, SHAPE
from vecbattle.engine.events.dispatch import (
    TargetResults,
    as_targets,
    move_event,
    run_event,
    run_spread_event,
    target_count,
)
from vecbattle.engine.field.conditions import remove_side_condition
from vecbattle.engine.moves.accuracy import is_within_reach, passes_accuracy
from vecbattle.engine.moves.hit import hit_once
from vecbattle.engine.moves.hit_loop import aim, hit_loop
from vecbattle.engine.pokemon.boosts import boost
from vecbattle.engine.pokemon.conditions import drop_volatile, remove_volatile
from vecbattle.engine.pokemon.types import is_affected_by, type_shields_from
from vecbattle.engine.state.battle import Battle, Mon
from vecbattle.engine.state.groups import after_first, is_ally, joined, member, members, mon_of, place_of, side_of
from vecbattle.engine.state.listener_masks import is_heard
from vecbattle.engine.state.log import log, log_failure, still_move, tag_move
from vecbattle.engine.state.outcomes import BLOCKED, FAILED, HANDLED, OK, UNSET, worked
from vecbattle.engine.state.records import Line, Token, Word, titled, token, who
from vecbattle.engine.state.suppression import has_ability
from vecbattle.jit import compiled, inlined, scratch

_SHIELDS = (
    Cond.BANEFUL_BUNKER,
    Cond.BURNING_BULWARK,
    Cond.KINGS_SHIELD,
    Cond.OBSTRUCT,
    Cond.PROTECT,
    Cond.SILK_TRAP,
    Cond.SPIKY_SHIELD,
)
GUARDS = (Cond.CRAFTY_SHIELD, Cond.MAT_BLOCK, Cond.QUICK_GUARD, Cond.WIDE_GUARD)


class _Check(IntEnum):
    REACH, TYPE, IMMUNITY, ACCURACY = range(4)


@inlined
def _prepare(battle: Battle, move: MoveData, user: Mon, target: Mon) -> int:
    ready = move_event(battle, move, Event.TRY, user, target)
    if worked(ready):
        ready = move_event(battle, move, Event.PREPARE_HIT, user, target)
    if worked(ready):
        ready = run_event(battle, Event.PREPARE_HIT, user, target, move.id)
    if ready == FAILED:
        log_failure(battle, user)
    return ready


@inlined
def _is_susceptible(battle: Battle, move: MoveData, user: Mon, target: Mon) -> bool:
    immune = (
        MECHANICS.grass_resists_powder
        and move.powder
        and target != user
        and type_shields_from(battle, target, Cond.POWDER)
    )
    immune = immune or not worked(move_event(battle, move, Event.TRY_IMMUNITY, target, user))
    if (
        MECHANICS.dark_resists_prankster
        and not immune
        and move.prankster_boosted
        and not is_ally(user, target)
        and has_ability(battle, user, Ability.PRANKSTER)
    ):
        immune = type_shields_from(battle, target, Cond.PRANKSTER)
    if immune:
        log(battle, Line.IMMUNE, target)
    return not immune


@inlined
def _passes(battle: Battle, move: MoveData, user: Mon, target: Mon, check: int) -> bool:
    if check == _Check.REACH:
        return is_within_reach(battle, move, user, target)
    if check == _Check.TYPE:
        return is_affected_by(battle, target, move, not move.smart_target)
    if check == _Check.IMMUNITY:
        return _is_susceptible(battle, move, user, target)
    return passes_accuracy(battle, move, user, target)


@inlined
def _survivors(battle: Battle, move: MoveData, user: Mon, targets: int, check: int) -> int:
    kept, shift = 0, 0
    for target in members(battle, as_targets(targets)):
        if _passes(battle, move, user, target, check):
            kept |= target.id << shift
            shift += SHAPE.id_bits
    if kept != targets:
        move.failed_somewhere, move.smart_target = True, False
    return kept


@compiled
def _past_defences(battle: Battle, move: MoveData, user: Mon, targets: int) -> int:
    hits = scratch(TargetResults)
    aim(hits, targets)
    for i in range(target_count(hits)):
        hits.results[i] = OK
    run_spread_event(battle, Event.TRY_HIT, hits, user, move.id)
    kept, best = 0, UNSET
    for i in range(target_count(hits)):
        best = max(best, hits.results[i])
        if hits.results[i] == OK:
            kept = joined(kept, mon_of(battle, hits.mons[i]))
        elif hits.results[i] != HANDLED:
            move.failed_somewhere, move.smart_target = True, False
    if best == FAILED:
        log_failure(battle, user)
    return kept


@compiled(cold=True)
def _break_protection(battle: Battle, move: MoveData, user: Mon, target: Mon) -> None:
    broke = False
    for shield in _SHIELDS:
        broke = remove_volatile(battle, target, shield) or broke
    for guard in GUARDS:
        if MECHANICS.feint_breaks_every_guard or not is_ally(user, target):
            broke = remove_side_condition(battle, side_of(battle, target), guard) or broke
    if broke:
        log(battle, Line.ACTIVATE, target, titled(move.id), 0 if move.id == Move.FEINT else Word.BROKEN)
        if MECHANICS.feint_breaks_every_guard:
            drop_volatile(battle, target, Cond.STALL)


@compiled(cold=True)
def steal_boosts(battle: Battle, move: MoveData, user: Mon, target: Mon) -> None:
    stolen = 0
    for stat in range(Stat.ATK, Stat.EVASION + 1):
        if target.boosts[stat] > 0:
            stolen = plus_change(stolen, stat, target.boosts[stat])
    if stolen:
        still_move(battle)
        log(battle, Line.CLEARPOSITIVEBOOST, target, who(user), titled(move.id))
        boost(battle, user, stolen, user)
        for change in each_change(stolen):
            target.boosts[stat_of(change)] = 0
        log(battle, Line.ANIM, user, move.id, who(target))


@compiled(cold=True)
def log_spread(battle: Battle, group: int) -> None:
    """The payload lists places on the field, counted from 1, four bits each."""
    places, shift = 0, 0
    for mon in members(battle, group):
        places |= place_of(mon) + 1 << shift
        shift += 4
    tag_move(battle, token(Token.SPREAD, places))


@inlined
def _past_checks(battle: Battle, move: MoveData, user: Mon, targets: int) -> int:
    targets = _survivors(battle, move, user, targets, _Check.REACH)
    if MECHANICS.types_before_protection:
        targets = _survivors(battle, move, user, targets, _Check.TYPE)
    if MECHANICS.accuracy_before_protection:
        targets = _survivors(battle, move, user, targets, _Check.ACCURACY)
        targets = _survivors(battle, move, user, targets, _Check.IMMUNITY)
    if after_first(targets) or (targets and is_heard(battle, member(battle, targets, 0), Event.TRY_HIT)):
        targets = _past_defences(battle, move, user, targets)
    if not MECHANICS.types_before_protection:
        targets = _survivors(battle, move, user, targets, _Check.TYPE)
    if not MECHANICS.accuracy_before_protection:
        targets = _survivors(battle, move, user, targets, _Check.IMMUNITY)
        targets = _survivors(battle, move, user, targets, _Check.ACCURACY)
    return targets


@compiled
def try_hit(battle: Battle, move: MoveData, user: Mon, targets: int) -> bool:
    """Takes a move to the Pokémon that it targets. Says whether it succeeded."""
    targets = as_targets(targets)
    move.spread = after_first(targets) != 0 and not move.smart_target
    ready = _prepare(battle, move, user, member(battle, targets, 0))
    if not worked(ready):
        return ready == HANDLED
    targets = _past_checks(battle, move, user, targets)
    if targets:
        if move.breaks_protect:
            for target in members(battle, targets):
                _break_protection(battle, move, user, target)
        if move.steals_boosts:
            steal_boosts(battle, move, user, member(battle, targets, 0))
        targets = hit_loop(battle, move, user, targets)
    elif not move.failed_somewhere:
        user.move_result = BLOCKED  # running into Protect is no failure, for Stomping Tantrum
    move.hit_targets = targets
    if move.spread:
        log_spread(battle, targets)
    return targets != 0


@inlined
def _sides_admit(battle: Battle, move: MoveData, user: Mon, hits: TargetResults) -> bool:
    for i in range(target_count(hits)):
        hits.results[i] = OK
    run_spread_event(battle, Event.TRY_HIT_SIDE, hits, user, move.id)
    for i in range(target_count(hits)):
        if not worked(hits.results[i]):
            return False
    return True


@compiled
def try_hit_field(battle: Battle, move: MoveData, user: Mon, targets: int) -> bool:
    """Takes a move to a side or the whole field, for which the first target stands. Says whether it succeeded."""
    target, hits = member(battle, targets, 0), scratch(TargetResults)
    battle.active_move, battle.active_user, battle.active_target = move.place, user.id, target.id or user.id
    if not worked(_prepare(battle, move, user, target)):
        return False
    if SHAPE.is_free_for_all and move.target == Target.FOE_SIDE:
        aim(hits, targets)
    else:
        hits.count, hits.mons[0] = 1, target.id
    if move.target != Target.ALL and not _sides_admit(battle, move, user, hits):
        return False
    hit_once(battle, move, user, hits)
    if hits.results[0] == HANDLED:
        user.move_result = BLOCKED
    return hits.results[0] >= OK
