"""One hit of a move: its damage, then everything else that it does.

A target that drops out of `TargetResults` becomes nobody. Its result is 0 if a Substitute took the hit, or a failure.
"""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Cond, Item
from vecbattle.dex.layout import Category, ConditionKind, HitEffect, MoveData, Target
from vecbattle.dex.tables import DEX
from vecbattle.dex.variants import MECHANICS
from vecbattle.engine.events.dispatch import (
    TargetResults,
    move_event,
    run_event,
    run_spread_event,
    secondary_event,
    single_event,
    target_count,
)
from vecbattle.engine.field.conditions import (
    add_field_condition,
    add_side_condition,
    add_slot_condition,
    set_terrain,
    set_weather,
)
from vecbattle.engine.moves.damage import move_damage
from vecbattle.engine.pokemon.boosts import boost, try_boost
from vecbattle.engine.pokemon.conditions import add_volatile, inflict_status, mark_for_drag, mark_for_switch
from vecbattle.engine.pokemon.health import deal_damage, heal, knock_out, offer_emergency_exit, try_heal
from vecbattle.engine.pokemon.items import feed_berry
from vecbattle.engine.state.battle import Battle, Mon, Staleness
from vecbattle.engine.state.gimmicks import base_max_hp
from vecbattle.engine.state.groups import can_switch, mon_of, side_of
from vecbattle.engine.state.listener_masks import in_mask
from vecbattle.engine.state.log import log_failure
from vecbattle.engine.state.outcomes import BLOCKED, FAILED, OK, UNSET, ok_if, worked
from vecbattle.engine.state.queries import has_volatile, is_berry, main_status
from vecbattle.engine.state.records import Word
from vecbattle.engine.state.rng import DrawKind, chance
from vecbattle.jit import compiled, inlined, scratch

DAMAGE_LIMIT = 1 << 30  # far above any HP; Custom Game's levels can deal more than a result holds


@compiled
def inflict(battle: Battle, condition: int, target: Mon, user: Mon, cause: int) -> int:
    kind = DEX.effects[condition].kind
    if kind == ConditionKind.STATUS:
        return inflict_status(battle, target, condition, user, cause)
    if kind == ConditionKind.VOLATILE:
        return add_volatile(battle, target, condition, user, cause)
    if kind == ConditionKind.SIDE:
        return add_side_condition(battle, side_of(battle, target), condition, user, cause)
    if kind == ConditionKind.SLOT:
        return add_slot_condition(battle, target, condition, user, cause)
    if kind == ConditionKind.WEATHER:
        return set_weather(battle, condition, user, cause)
    if kind == ConditionKind.TERRAIN:
        return set_terrain(battle, condition, user, cause)
    return add_field_condition(battle, condition, user, cause)


@compiled
def _apply_extra(
    battle: Battle, move: MoveData, hit_effect: HitEffect, user: Mon, target: Mon, secondary: bool, by_self: bool
) -> None:
    if hit_effect.stages and not target.fainted:
        boost(battle, target, hit_effect.stages, user, move.id, secondary, by_self)
    if hit_effect.condition:
        inflict(battle, hit_effect.condition, target, user, move.id)
    if hit_effect.scripted:
        secondary_event(battle, move, Event.SECONDARY_HIT if secondary else Event.SELF_HIT, target, user)


@inlined
def healing_share(amount: int, percent: int) -> int:
    return (amount * percent + (0 if MECHANICS.healing_rounds_down else 50)) // 100


@compiled
def _heal_target(battle: Battle, move: MoveData, user: Mon, target: Mon) -> bool:
    if target.hp == target.max_hp:
        log_failure(battle, target, Word.HEAL)
        return False
    healed = try_heal(battle, target, healing_share(base_max_hp(battle, target), move.heal_percent), user, move.id)
    if healed == FAILED:
        log_failure(battle, user)
    return healed >= 0


@compiled(cold=True)
def _land_flung_item(battle: Battle, move: MoveData, user: Mon, target: Mon) -> None:
    if not is_berry(move.flung_item):
        single_event(battle, move.flung_item, Event.FLUNG, battle.conditions[0], target, user)
    elif feed_berry(battle, target, move.flung_item, user, move.id) and move.flung_item == Item.LEPPA_BERRY:
        target.staleness = Staleness.EXTERNAL


@inlined
def _own_answer(battle: Battle, move: MoveData, event: int, target: Mon, user: Mon) -> int:
    return move_event(battle, move, event, target, user) if in_mask(move.hears, event) else UNSET


@inlined
def _apply_main(battle: Battle, move: MoveData, user: Mon, target: Mon, result: int) -> int:
    """What came of the move's main effects on one target, which may be nobody."""
    outcome, hit_effect = UNSET, move.hit_effect
    if target.id:
        if hit_effect.stages and not target.fainted:
            outcome = try_boost(battle, target, hit_effect.stages, user, move.id, False, False)
        if move.heal_percent and not target.fainted:
            if not _heal_target(battle, move, user, target):
                return BLOCKED
            outcome = OK
        if hit_effect.condition:
            inflicted = inflict(battle, hit_effect.condition, target, user, move.id)
            if inflicted != OK and main_status(move):
                return BLOCKED
            outcome = max(outcome, inflicted)
        if move.force_switch:
            outcome = max(outcome, ok_if(can_switch(battle, target)))
        if move.target == Target.ALL:
            outcome = max(outcome, _own_answer(battle, move, Event.HIT_FIELD, target, user))
        elif move.target in (Target.FOE_SIDE, Target.ALLY_SIDE):
            outcome = max(outcome, _own_answer(battle, move, Event.HIT_SIDE, target, user))
        else:
            if move.flung_item:
                _land_flung_item(battle, move, user, target)
            outcome = max(outcome, _own_answer(battle, move, Event.HIT, target, user))
            run_event(battle, Event.HIT, target, user, move.id)
    if move.faints_if_hit and result != FAILED:
        knock_out(battle, user, user, move.id)
    if move.self_switch:
        outcome = max(outcome, ok_if(can_switch(battle, user) and not has_volatile(battle, user, Cond.COMMANDED)))
    return OK if outcome == UNSET else outcome


@inlined
def _is_out(result: int) -> bool:
    return UNSET < result < OK


@inlined
def _settle(hits: TargetResults, index: int, result: int) -> None:
    hits.results[index] = result
    if _is_out(result):
        hits.mons[index] = 0


@inlined
def _deal_all_damage(battle: Battle, move: MoveData, user: Mon, hits: TargetResults) -> None:
    for i in range(target_count(hits)):
        hits.results[i] = UNSET
        if move.target < Target.ALL:
            shielded = run_event(battle, Event.TRY_PRIMARY_HIT, mon_of(battle, hits.mons[i]), user, move.id)
            if shielded != OK:
                hits.mons[i], hits.results[i] = 0, shielded
    for i in range(target_count(hits)):
        if hits.mons[i]:
            battle.active_target = hits.mons[i]
            _settle(hits, i, min(DAMAGE_LIMIT, move_damage(battle, move, user, mon_of(battle, hits.mons[i]))))
    for i in range(target_count(hits)):
        if hits.mons[i] and hits.results[i] >= 0:
            target = mon_of(battle, hits.mons[i])
            dealt = deal_damage(battle, target, hits.results[i], user, move.id)
            _settle(hits, i, dealt)
            if dealt > 0 and move.drain_percent:
                heal(battle, user, healing_share(dealt, move.drain_percent), target, Cond.DRAIN)


@inlined
def _apply_all_effects(battle: Battle, move: MoveData, user: Mon, hits: TargetResults) -> None:
    overall = UNSET
    for i in range(target_count(hits)):
        result = hits.results[i]
        overall = max(overall, result)
        if not _is_out(result):
            outcome = _apply_main(battle, move, user, mon_of(battle, hits.mons[i]), result)
            overall = max(overall, outcome)
            _settle(hits, i, max(result, FAILED if outcome == BLOCKED else outcome))
    if overall < OK and not move.has_self_effect and not move.faints_always and not move.faints_if_hit:
        if overall == FAILED:
            log_failure(battle, user)
    elif move.self_switch and user.hp and not has_volatile(battle, user, Cond.COMMANDED):
        mark_for_switch(battle, user, move.id)


@compiled
def _affect_user(battle: Battle, move: MoveData, user: Mon) -> None:
    hit_effect = move.self_effect
    if hit_effect.stages:
        move.self_dropped = not move.min_hits
        # Showdown draws even for a certain effect.
        if not chance(battle, hit_effect.chance or 100, 100, DrawKind.SECONDARY):
            return
    _apply_extra(battle, move, hit_effect, user, user, False, True)


@compiled
def _roll_secondaries(battle: Battle, move: MoveData, user: Mon, target: Mon) -> None:
    # A listener forbids all that fall on the target, or names the one condition that still may.
    allowed = run_event(battle, Event.MODIFY_SECONDARIES, target, user, move.id)
    for i in range(move.secondary_count):
        hit_effect = move.secondaries[i]
        percent = hit_effect.chance or 100
        if MECHANICS.secondary_chance_overflows and (hit_effect.stages or hit_effect.on_self):
            percent &= 255
        shielded = allowed not in (OK, hit_effect.condition)
        if (hit_effect.on_self or not shielded) and chance(battle, percent, 100, DrawKind.SECONDARY):
            affected = user if hit_effect.on_self else target
            if affected.id:
                _apply_extra(battle, move, hit_effect, user, affected, True, hit_effect.on_self)


@compiled
def _blow_away(battle: Battle, move: MoveData, user: Mon, hits: TargetResults) -> None:
    for i in range(target_count(hits)):
        target = mon_of(battle, hits.mons[i])
        if target.hp and user.hp and can_switch(battle, target):
            moved = run_event(battle, Event.DRAG_OUT, target, user, move.id)
            if moved == OK:
                mark_for_drag(battle, target)
            elif moved == FAILED and move.category == Category.STATUS:
                log_failure(battle, user)
                _settle(hits, i, FAILED)


@inlined
def _answer_damage(battle: Battle, move: MoveData, user: Mon, hits: TargetResults) -> None:
    damaged = scratch(TargetResults)
    damaged.count = 0
    for i in range(target_count(hits)):
        if hits.mons[i] and hits.results[i] >= 0:
            damaged.mons[damaged.count], damaged.results[damaged.count] = hits.mons[i], hits.results[i]
            damaged.count += 1
    if not damaged.count:
        return
    hp_before = user.hp
    if MECHANICS.reactions_before_after_hit:
        run_spread_event(battle, Event.DAMAGING_HIT, damaged, user, move.id)
    if in_mask(move.hears, Event.AFTER_HIT) and (user.hp or not MECHANICS.after_hit_needs_user):
        for i in range(target_count(damaged)):
            move_event(battle, move, Event.AFTER_HIT, mon_of(battle, damaged.mons[i]), user)
    if not MECHANICS.reactions_before_after_hit:
        run_spread_event(battle, Event.DAMAGING_HIT, damaged, user, move.id)
    if user.hp:
        offer_emergency_exit(battle, user, hp_before)


@compiled
def hit_once(battle: Battle, move: MoveData, user: Mon, hits: TargetResults) -> None:
    if move.target < Target.ALL:
        tried = move_event(battle, move, Event.TRY_HIT, mon_of(battle, hits.mons[0]), user)
        if not worked(tried):
            if tried == FAILED:
                log_failure(battle, user)
            for i in range(target_count(hits)):
                hits.results[i] = FAILED
            return
    _deal_all_damage(battle, move, user, hits)
    _apply_all_effects(battle, move, user, hits)
    aimed_at = battle.active_target
    if move.has_self_effect:
        for i in range(target_count(hits)):
            if not _is_out(hits.results[i]) and not move.self_dropped:
                _affect_user(battle, move, user)
    if move.secondary_count:
        for i in range(target_count(hits)):
            if not _is_out(hits.results[i]):
                _roll_secondaries(battle, move, user, mon_of(battle, hits.mons[i]))
    battle.active_target = aimed_at
    if move.force_switch:
        _blow_away(battle, move, user, hits)
    _answer_damage(battle, move, user, hits)
