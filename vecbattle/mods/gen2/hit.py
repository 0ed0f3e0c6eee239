"""One hit of a move: its damage, then everything else that it does."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Cond
from vecbattle.dex.layout import ConditionKind, HitEffect, MoveData, Target
from vecbattle.dex.tables import DEX
from vecbattle.engine.events.dispatch import move_event, run_event, secondary_event
from vecbattle.engine.moves.damage import move_damage
from vecbattle.engine.moves.hit import DAMAGE_LIMIT, inflict
from vecbattle.engine.pokemon.boosts import try_boost
from vecbattle.engine.pokemon.conditions import mark_for_switch
from vecbattle.engine.pokemon.health import deal_damage
from vecbattle.engine.pokemon.types import has_type
from vecbattle.engine.state.battle import Battle, Mon
from vecbattle.engine.state.groups import can_switch
from vecbattle.engine.state.listener_masks import in_mask
from vecbattle.engine.state.log import log
from vecbattle.engine.state.outcomes import BLOCKED, FAILED, UNSET, worked
from vecbattle.engine.state.queries import is_semi_invulnerable, main_status, volatile
from vecbattle.engine.state.records import Line
from vecbattle.engine.state.rng import DrawKind, chance
from vecbattle.engine.turn.switching import drag_out
from vecbattle.jit import compiled, inlined
from vecbattle.mods.gen2.formula import self_destructs
from vecbattle.mods.gen2.hit_parts import drain, is_allowed, restore_target

_SIDES = (Target.FOE_SIDE, Target.ALLY_SIDE)


@inlined
def _is_locked_on_in_vain(battle: Battle, user: Mon, target: Mon) -> bool:
    """Lock-On lets a move reach a target that is using Fly or Dig, but not change its stats."""
    return volatile(battle, user, Cond.LOCK_ON).source == target.id and is_semi_invulnerable(battle, target)


@compiled
def _apply(battle: Battle, move: MoveData, part: HitEffect, user: Mon, target: Mon) -> int:
    """The first outcome that worked, or else the last. Even a secondary effect reports a change of 0 stages."""
    outcome = FAILED
    if part.stages and not target.fainted:
        outcome = try_boost(battle, target, part.stages, user, move.id, False, False)
    if DEX.effects[part.condition].kind not in (ConditionKind.NONE, ConditionKind.SLOT, ConditionKind.TERRAIN):
        inflicted = inflict(battle, part.condition, target, user, move.id)
        outcome = outcome if worked(outcome) else inflicted
    return outcome


@compiled
def _apply_extra(battle: Battle, move: MoveData, part: HitEffect, user: Mon, target: Mon, event: int) -> None:
    _apply(battle, move, part, user, target)
    if part.scripted:
        secondary_event(battle, move, event, target, user)


@inlined
def _ask_move(battle: Battle, move: MoveData, user: Mon, target: Mon) -> int:
    """The last answer of the move's own handlers. With none, it is BLOCKED."""
    event = Event.HIT_FIELD if move.target == Target.ALL else Event.HIT_SIDE if move.target in _SIDES else Event.HIT
    answer = move_event(battle, move, event, target, user) if in_mask(move.hears, event) else BLOCKED
    if event == Event.HIT:
        run_event(battle, Event.HIT, target, user, move.id)
        if in_mask(move.hears, Event.AFTER_HIT):
            answer = move_event(battle, move, Event.AFTER_HIT, target, user)
    return answer


@inlined
def _deal(battle: Battle, move: MoveData, user: Mon, target: Mon) -> int:
    """The HP that the target lost, UNSET for a move that deals no damage, or a failure."""
    damage = min(DAMAGE_LIMIT, move_damage(battle, move, user, target))
    if damage < 0:
        is_allowed(battle, target, damage)
        return damage
    dealt = deal_damage(battle, target, damage, user, move.id)
    if dealt > 0 and move.drain_percent:
        drain(battle, move, user, target, dealt)
    return dealt


@inlined
def _reach_target(battle: Battle, move: MoveData, user: Mon, target: Mon) -> int:
    damage, part = _deal(battle, move, user, target), move.hit_effect
    if UNSET < damage < 0:
        return FAILED
    if part.stages and _is_locked_on_in_vain(battle, user, target):
        log(battle, Line.FAIL, target)
        return FAILED
    if move.heal_percent and not restore_target(battle, target, (target.max_hp * move.heal_percent + 50) // 100):
        return FAILED
    outcome = _apply(battle, move, part, user, target) if part.stages or part.condition else FAILED
    if main_status(move) and not worked(outcome):
        return FAILED
    switches = (move.force_switch and can_switch(battle, target)) or (move.self_switch and can_switch(battle, user))
    answer = _ask_move(battle, move, user, target)
    if damage >= 0 or move.heal_percent or switches or worked(outcome) or worked(answer):
        return damage
    if move.has_self_effect or self_destructs(move):
        return damage
    if outcome == FAILED or answer == FAILED:
        log(battle, Line.FAIL, target)
    return FAILED


@inlined
def _is_ruled_out(battle: Battle, move: MoveData, index: int, target: Mon) -> bool:
    """A move cannot burn or freeze its own type. Only King's Rock makes a sleeping or frozen target flinch."""
    condition = move.secondaries[index].condition
    if condition in (Cond.BURN, Cond.FREEZE):
        return has_type(battle, target, move.type)
    own = index < DEX.moves[move.id].secondary_count
    return own and condition == Cond.FLINCH and target.status in (Cond.SLEEP, Cond.FREEZE)


@compiled
def _roll_secondaries(battle: Battle, move: MoveData, user: Mon, target: Mon) -> None:
    for index in range(move.secondary_count):
        part = move.secondaries[index]
        if _is_ruled_out(battle, move, index, target):
            continue
        # A chance of 100% is 255 in 256. Showdown reads a chance that was taken away, as Chatter's is, as 100%.
        percent = 100 if part.chance < 0 else part.chance
        if percent and not chance(battle, percent * 255 // 100, 256, DrawKind.SECONDARY):
            continue
        if part.on_self or not (part.stages and _is_locked_on_in_vain(battle, user, target)):
            _apply_extra(battle, move, part, user, user if part.on_self else target, Event.SECONDARY_HIT)


@compiled(cold=True)
def _blow_away(battle: Battle, move: MoveData, user: Mon, target: Mon) -> None:
    if target.hp and user.hp and can_switch(battle, target):
        if is_allowed(battle, target, run_event(battle, Event.DRAG_OUT, target, user, move.id)):
            drag_out(battle, target)


@compiled
def hit_target(battle: Battle, move: MoveData, user: Mon, target: Mon) -> int:
    """The HP that the target lost, FAILED, or UNSET if a Substitute took the hit or the move deals no damage."""
    if move.target != Target.ALL and move.target not in _SIDES:
        if not is_allowed(battle, target, move_event(battle, move, Event.TRY_HIT, target, user)):
            return FAILED
    tried = run_event(battle, Event.TRY_PRIMARY_HIT, target, user, move.id)
    absorbed, damage = tried == 0, UNSET
    if not absorbed:
        damage = _reach_target(battle, move, user, target) if worked(tried) else FAILED
        if damage == FAILED:
            return FAILED
    if move.has_self_effect:
        if move.self_effect.stages:
            chance(battle, 100, 100, DrawKind.SECONDARY)  # Showdown draws, and ignores the result
        _apply_extra(battle, move, move.self_effect, user, user, Event.SELF_HIT)
    if move.secondary_count and not absorbed and target.hp and move.hit == move.max_hits:
        _roll_secondaries(battle, move, user, target)
    if move.force_switch and not absorbed:
        _blow_away(battle, move, user, target)
    if move.self_switch and user.hp:
        mark_for_switch(battle, user, move.id)
    return damage
