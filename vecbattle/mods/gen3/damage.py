"""The damage formula. It has Gen 4's phases, but the roll comes last."""

from vecbattle.dex.events import Event
from vecbattle.dex.layout import Category, MoveData, Target
from vecbattle.engine.events.dispatch import ONE, modified, run_event
from vecbattle.engine.moves.damage import ROLLS, DamageTerms, damage_at_roll, settle_modifiers, share_at_roll
from vecbattle.engine.state.battle import Battle, Mon
from vecbattle.engine.state.rng import DrawKind, draw
from vecbattle.jit import inlined, replaces
from vecbattle.mods.gen4.damage import after_first_phase, after_last_phase, after_second_phase, settle_last_phase


@replaces(settle_modifiers)
@inlined
def settle_phases_then_roll(
    battle: Battle, move: MoveData, attacker: Mon, defender: Mon, damage: int, critical: bool, terms: DamageTerms
) -> None:
    damage = after_first_phase(battle, move, attacker, defender, damage)
    if move.spread and move.target == Target.ALL_ADJACENT_FOES:
        damage = modified(battle, damage, ONE // 2)
    damage = run_event(battle, Event.WEATHER_MODIFY_DAMAGE, attacker, defender, move.id, damage)
    damage = damage or int(move.category == Category.PHYSICAL)
    damage = after_second_phase(battle, move, attacker, defender, damage, critical)
    settle_last_phase(battle, move, attacker, defender, critical, terms)
    terms.base, terms.roll = after_last_phase(battle, terms, damage), draw(battle, ROLLS, DrawKind.DAMAGE_ROLL)


@replaces(damage_at_roll)
@inlined
def roll_last(battle: Battle, terms: DamageTerms, roll: int) -> int:
    return max(1, share_at_roll(battle, terms.base, roll))
