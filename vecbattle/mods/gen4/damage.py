"""The damage formula, and the hits that Showdown makes up in order to run it."""

from vecbattle.dex.events import Event, Scope
from vecbattle.dex.ids import RECHARGE, Ability, Cond, Move, Type
from vecbattle.dex.layout import Category, MoveData
from vecbattle.dex.variants import SHAPE
from vecbattle.effects.common import multiplies
from vecbattle.effects.moves.sides import is_screened
from vecbattle.effects.registry import Setting, on
from vecbattle.engine.events.dispatch import ONE, modified, multiply, run_event
from vecbattle.engine.moves.damage import (
    ROLLS,
    SPREAD,
    DamageTerms,
    can_be_critical,
    damage_at_roll,
    is_weakened_by_burn,
    log_how_it_hit,
    move_damage,
    settle_effectiveness,
    settle_modifiers,
    share_at_roll,
    stab_of,
)
from vecbattle.engine.moves.using import begin_move
from vecbattle.engine.pokemon.boosts import MAX_STAGE
from vecbattle.engine.pokemon.health import deal_damage
from vecbattle.engine.pokemon.stats import counted_stage
from vecbattle.engine.pokemon.types import is_affected_by
from vecbattle.engine.state.battle import NOBODY, Battle, EffectState, Mon
from vecbattle.engine.state.groups import after_first, side_of, standing_group
from vecbattle.engine.state.listener_masks import is_heard
from vecbattle.engine.state.outcomes import FAILED
from vecbattle.engine.state.rng import DrawKind, draw
from vecbattle.jit import compiled, inlined, replaces
from vecbattle.mods.gen4.unrounded import run_unrounded_event

MADE_UP = RECHARGE  # a move with no data and no handlers


@replaces(counted_stage)
@inlined
def stage_as_counted(battle: Battle, owner: Mon, stat: int, stage: int) -> int:
    """Simple doubles the event's value, which is the stat's number."""
    answer = run_event(battle, Event.MODIFY_BOOST, owner, NOBODY, 0, stat)
    if answer == stat:
        return stage
    return 0 if answer == FAILED else max(-MAX_STAGE, min(MAX_STAGE, 2 * stage))


multiplies(Event.MODIFY_BOOST, 2, Ability.SIMPLE)


@replaces(can_be_critical)
@inlined
def is_real_move(move: MoveData) -> bool:
    return move.id != MADE_UP


@inlined
def after_first_phase(battle: Battle, move: MoveData, attacker: Mon, defender: Mon, damage: int) -> int:
    """A burn, then screens and Flash Fire."""
    if is_weakened_by_burn(battle, move, attacker):
        damage = modified(battle, damage, ONE // 2)
    return run_event(battle, Event.MODIFY_DAMAGE_PHASE1, attacker, defender, move.id, damage)


@inlined
def after_second_phase(
    battle: Battle, move: MoveData, attacker: Mon, defender: Mon, damage: int, critical: bool
) -> int:
    """A critical hit, then Life Orb and its like."""
    damage = modified(battle, damage + 2, 2 * ONE) if critical else damage + 2
    if not is_heard(battle, attacker, Event.MODIFY_DAMAGE_PHASE2):
        return damage
    return int(run_unrounded_event(battle, Event.MODIFY_DAMAGE_PHASE2, attacker, defender, move.id, float(damage)))


@inlined
def settle_last_phase(
    battle: Battle, move: MoveData, attacker: Mon, defender: Mon, critical: bool, terms: DamageTerms
) -> None:
    terms.stab = stab_of(battle, move, attacker, defender)
    terms.steps = settle_effectiveness(battle, move, defender)
    if not move.crashed:
        log_how_it_hit(battle, defender, terms.steps, critical)
    terms.modifier = run_event(battle, Event.MODIFY_DAMAGE, attacker, defender, move.id, ONE)


@inlined
def after_last_phase(battle: Battle, terms: DamageTerms, damage: int) -> int:
    damage = modified(battle, damage, terms.stab) << max(0, terms.steps) >> max(0, -terms.steps)
    return modified(battle, damage, terms.modifier)


@replaces(settle_modifiers)
@inlined
def settle_phases(
    battle: Battle, move: MoveData, attacker: Mon, defender: Mon, damage: int, critical: bool, terms: DamageTerms
) -> None:
    damage = after_first_phase(battle, move, attacker, defender, damage)
    if move.spread:
        damage = modified(battle, damage, ONE // 2 if SHAPE.is_free_for_all else SPREAD)
    damage = run_event(battle, Event.WEATHER_MODIFY_DAMAGE, attacker, defender, move.id, damage)
    terms.base = after_second_phase(battle, move, attacker, defender, damage, critical)
    terms.roll = draw(battle, ROLLS, DrawKind.DAMAGE_ROLL)
    settle_last_phase(battle, move, attacker, defender, critical, terms)


@replaces(damage_at_roll)
@inlined
def roll_before_last_phase(battle: Battle, terms: DamageTerms, roll: int) -> int:
    return max(1, after_last_phase(battle, terms, share_at_roll(battle, terms.base, roll)))


@compiled(cold=True)
def typeless_damage(battle: Battle, attacker: Mon, defender: Mon, power: int, category: int, future: bool) -> int:
    """Of hitting oneself in confusion, or of a future move. Abilities and items act on it as on any other."""
    outer = battle.current_move
    move = begin_move(battle, MADE_UP)
    move.power, move.type, move.category, move.future_move = power, Type.UNKNOWN, category, future
    damage = move_damage(battle, move, attacker, defender)
    battle.current_move = outer
    return damage


@compiled(cold=True)
def take_crash_damage(battle: Battle, move: MoveData, user: Mon, target: Mon) -> None:
    """Half of what the move would have dealt, up to half of the target's HP, which is what immunity costs."""
    move.crashed = True
    damage = move_damage(battle, move, user, target) if is_affected_by(battle, target, move) else 0
    damage = max(1, damage // 2) if damage > 0 else target.max_hp
    deal_damage(battle, user, min(damage, target.max_hp // 2), user, move.id)


@on(Event.MOVE_FAIL, Move.HIGH_JUMP_KICK, Move.JUMP_KICK)
def crash(battle: Battle, move: MoveData, attacker: Mon, defender: Mon) -> None:
    take_crash_damage(battle, move, attacker, defender)


@on(Event.MODIFY_DAMAGE_PHASE1, {Cond.REFLECT: Category.PHYSICAL, Cond.LIGHT_SCREEN: Category.SPECIAL}, scope=Scope.ANY)
def screen(battle: Battle, state: EffectState, move: MoveData, attacker: Mon, defender: Mon, kind: Setting) -> None:
    if move.category == kind and is_screened(state, move, attacker, defender):
        multiply(battle, 2 / 3 if after_first(standing_group(battle, side_of(battle, defender))) else 0.5)
