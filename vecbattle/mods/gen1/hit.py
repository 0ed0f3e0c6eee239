"""One hit of a move: its damage, then everything else that it does."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Cond, Move
from vecbattle.dex.layout import ConditionKind, HitEffect, MoveData
from vecbattle.dex.tables import DEX
from vecbattle.engine.events.dispatch import move_event, run_event, secondary_event
from vecbattle.engine.moves.damage import move_damage
from vecbattle.engine.moves.hit import healing_share, inflict
from vecbattle.engine.moves.using import activate
from vecbattle.engine.pokemon.boosts import boost
from vecbattle.engine.pokemon.conditions import mark_for_switch, remove_volatile, replace_status
from vecbattle.engine.pokemon.health import deal_damage, take_recoil
from vecbattle.engine.pokemon.types import has_type
from vecbattle.engine.state.battle import PLAIN_SWITCH, Battle, Mon
from vecbattle.engine.state.log import log
from vecbattle.engine.state.outcomes import FAILED, OK, UNSET, ok_if, worked
from vecbattle.engine.state.queries import has_volatile
from vecbattle.engine.state.records import Line
from vecbattle.jit import compiled, inlined
from vecbattle.mods.gen1.stats import apply_status_penalty
from vecbattle.mods.gen1.substitute import secondary_happens
from vecbattle.mods.gen1.trapping import is_trapping_move
from vecbattle.mods.gen2.hit_parts import drain, has_recoil, is_allowed, restore_target
from vecbattle.mods.gen2.memory import active_foe


@inlined
def overrides_recharge(battle: Battle, target: Mon, condition: int) -> bool:
    """Sleep cannot miss a Pokémon that has yet to recharge, and replaces any status that it has."""
    return condition == Cond.SLEEP and has_volatile(battle, target, Cond.MUST_RECHARGE)


@compiled
def _give_status(battle: Battle, move: MoveData, status: int, user: Mon, target: Mon, secondary: bool) -> None:
    if overrides_recharge(battle, target, status) and target.status != status:
        if replace_status(battle, target, status, user, move.id) == OK:
            remove_volatile(battle, target, Cond.MUST_RECHARGE)
    elif not target.status:
        if replace_status(battle, target, status, user, move.id) == OK:
            apply_status_penalty(battle, target, status)  # even if a berry has cured it already
    elif not secondary:
        log(battle, Line.FAIL, target, status if target.status == status else 0)


@compiled
def _apply(battle: Battle, move: MoveData, part: HitEffect, user: Mon, target: Mon, secondary: bool) -> int:
    """OK if it did something, UNSET if not, and FAILED if it could change no stat, which ends the hit."""
    outcome = UNSET
    if part.stages and target.hp:
        if not is_allowed(battle, target, ok_if(boost(battle, target, part.stages, user, move.id))):
            return FAILED
        # Whoever's stat changed, the user's foe is slowed by paralysis, or weakened by a burn, once more.
        foe = active_foe(battle, user)
        apply_status_penalty(battle, foe, foe.status)
        outcome = OK
    kind = DEX.effects[part.condition].kind
    if kind == ConditionKind.STATUS:
        _give_status(battle, move, part.condition, user, target, secondary)
        outcome = OK
    elif kind in (ConditionKind.VOLATILE, ConditionKind.SIDE, ConditionKind.FIELD):
        if worked(inflict(battle, part.condition, target, user, move.id)):
            outcome = OK
    if part.scripted:
        secondary_event(battle, move, Event.SECONDARY_HIT if secondary else Event.SELF_HIT, target, user)
    return outcome


@inlined
def _deal(battle: Battle, move: MoveData, user: Mon, target: Mon) -> int:
    """The HP that the target lost, UNSET for a move that deals no damage, or a failure."""
    damage = move_damage(battle, move, user, target)
    if damage < 0:
        return damage
    dealt = deal_damage(battle, target, min(damage, target.hp), user, move.id)
    if dealt > 0 and move.drain_percent:
        battle.early.last_damage = drain(battle, move, user, target, dealt)
    if dealt > 0 and has_recoil(move):
        take_recoil(battle, move, user, dealt)
    return dealt


@inlined
def _reach_target(battle: Battle, move: MoveData, user: Mon, target: Mon) -> int:
    damage = _deal(battle, move, user, target)
    if UNSET < damage < 0:
        return FAILED
    if move.heal_percent and not restore_target(battle, target, healing_share(target.max_hp, move.heal_percent)):
        return FAILED
    outcome = UNSET
    if move.hit_effect.stages or move.hit_effect.condition:
        outcome = _apply(battle, move, move.hit_effect, user, target, False)
        if outcome == FAILED:
            return FAILED
    answer = move_event(battle, move, Event.HIT, target, user)
    run_event(battle, Event.HIT, target, user, move.id)
    did_something = damage >= 0 or outcome == OK or move.heal_percent != 0
    return damage if did_something or is_allowed(battle, target, answer) else FAILED


@compiled
def _roll_secondaries(battle: Battle, move: MoveData, user: Mon, target: Mon) -> None:
    for i in range(move.secondary_count):
        part = move.secondaries[i]
        # Body Slam cannot paralyse a Normal type, and likewise for burns and freezing.
        if part.condition in (Cond.PARALYSIS, Cond.BURN, Cond.FREEZE) and has_type(battle, target, move.type):
            continue
        if secondary_happens(battle, part):
            _apply(battle, move, part, user, user if part.on_self else target, True)


@compiled
def hit_target(battle: Battle, move: MoveData, user: Mon, target: Mon) -> int:
    """The HP that the target lost, UNSET for a move that deals no damage, or FAILED."""
    activate(battle, move, user, target)
    had_substitute = has_volatile(battle, target, Cond.SUBSTITUTE)
    if not is_allowed(battle, target, move_event(battle, move, Event.TRY_HIT, target, user)):
        return FAILED
    tried = run_event(battle, Event.TRY_HIT, target, user, move.id)
    absorbed, damage = tried == 0, 0
    if not absorbed:
        damage = _reach_target(battle, move, user, target) if is_allowed(battle, target, tried) else FAILED
        if damage == FAILED:
            return FAILED
    if move.has_self_effect and move.self_effect.condition != Cond.LOCKED_MOVE:
        # Hyper Beam needs no recharge after breaking a Substitute.
        if not had_substitute or has_volatile(battle, target, Cond.SUBSTITUTE) or is_trapping_move(move):
            _apply(battle, move, move.self_effect, user, user, False)
    if move.secondary_count and not absorbed and target.hp and move.hit == move.max_hits:
        _roll_secondaries(battle, move, user, target)
    if move.self_switch and user.hp:
        mark_for_switch(battle, user, move.id if move.id in (Move.BATON_PASS, Move.SHED_TAIL) else PLAIN_SWITCH)
    return damage
