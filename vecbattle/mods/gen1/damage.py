"""The damage formula, and the last damage dealt, which Counter, Bide and partial trapping read."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Cond, Stat, Type
from vecbattle.dex.layout import ConditionKind, MoveData
from vecbattle.dex.tables import DEX
from vecbattle.engine.events.dispatch import move_event, run_event
from vecbattle.engine.moves.damage import ROLLED, DamageTerms, attack_stat_of, defense_stat_of, settle_damage_terms
from vecbattle.engine.pokemon.health import note_damage
from vecbattle.engine.pokemon.types import each_type, has_type, is_affected_by
from vecbattle.engine.state.battle import NOBODY, Battle, Mon
from vecbattle.engine.state.groups import place_of
from vecbattle.engine.state.log import log
from vecbattle.engine.state.outcomes import FAILED, UNSET
from vecbattle.engine.state.queries import has_volatile, volatile
from vecbattle.engine.state.records import Line
from vecbattle.engine.state.rng import DrawKind, chance
from vecbattle.jit import inlined, replaces
from vecbattle.mods.gen1.stats import modified_stat, unmodified_stat
from vecbattle.mods.gen1.trapping import is_trapping_move, trapping_damage
from vecbattle.mods.gen2.formula import (
    announce_effectiveness,
    capped,
    in_bits,
    roll_for,
    stat_damage,
    stated_damage,
    with_stab,
)

_KNOCKOUT_DAMAGE = 65535


@replaces(note_damage)
@inlined
def remember_damage(battle: Battle, amount: int, cause: int) -> None:
    if cause not in (Cond.RECOIL, Cond.LEECH_SEED) and DEX.effects[cause].kind != ConditionKind.STATUS:
        battle.early.last_damage = amount


@inlined
def _is_critical(battle: Battle, move: MoveData, attacker: Mon) -> bool:
    """The odds follow the species' base Speed. Focus Energy quarters them, though it was meant to raise them."""
    odds = DEX.species[attacker.build.species].base_stats[Stat.SPE] // 2
    odds = odds // 2 if has_volatile(battle, attacker, Cond.FOCUS_ENERGY) else max(1, min(255, 2 * odds))
    if move.crit_ratio == 1:
        odds //= 2
    elif move.crit_ratio == 2:
        odds = max(1, min(255, 4 * odds))
    return move.will_crit or (odds > 0 and chance(battle, odds, 256, DrawKind.CRITICAL_HIT))


@inlined
def _base_damage(battle: Battle, move: MoveData, attacker: Mon, defender: Mon, power: int, critical: bool) -> int:
    """A critical hit doubles the level, and ignores stages, statuses and screens on both sides."""
    wielded, attack_stat, defense_stat = (
        defender if move.uses_foe_attack else attacker,
        attack_stat_of(move),
        defense_stat_of(move),
    )
    attack = unmodified_stat(battle, wielded, attack_stat) if critical else modified_stat(battle, wielded, attack_stat)
    if critical or move.ignore_defensive:
        defense = unmodified_stat(battle, defender, defense_stat)
    else:
        screened = has_volatile(battle, defender, Cond.REFLECT if defense_stat == Stat.DEF else Cond.LIGHT_SCREEN)
        defense = modified_stat(battle, defender, defense_stat) << int(screened)
    level = in_bits(battle, attacker.level << int(critical), 8)
    return capped(stat_damage(battle, move, level, power, attack, defense))


@inlined
def _set_damage(battle: Battle, move: MoveData, attacker: Mon, defender: Mon) -> int:
    """ROLLED, unless the damage does not come from the formula."""
    if move.ohko:
        return _KNOCKOUT_DAMAGE
    damage = move.fixed_damage if move.hit > 1 else stated_damage(battle, move, attacker, defender)
    if damage != ROLLED:
        return damage
    if is_trapping_move(move) and move.type == Type.NORMAL and has_type(battle, defender, Type.GHOST):
        return 0
    hold = volatile(battle, attacker, Cond.PARTIAL_TRAPPING_LOCK)
    return trapping_damage(hold) if hold.source == defender.id else ROLLED


@replaces(settle_damage_terms)
@inlined
def settle_damage(battle: Battle, move: MoveData, attacker: Mon, defender: Mon, terms: DamageTerms) -> int:
    if not is_affected_by(battle, defender, move, True):
        return FAILED
    damage = _set_damage(battle, move, attacker, defender)
    if damage != ROLLED:
        return damage
    power = move_event(battle, move, Event.BASE_POWER_CALLBACK, attacker, defender, move.power)
    if power <= 0:
        return power or UNSET
    critical = _is_critical(battle, move, attacker)
    move.critical[place_of(defender)] = critical
    power = run_event(battle, Event.BASE_POWER, attacker, defender, move.id, power)
    if not power:
        return 0
    if critical and not move.future_move:
        log(battle, Line.CRIT, defender)
    damage = with_stab(battle, move, attacker, _base_damage(battle, move, attacker, defender, power, critical))
    # Each type rounds in its turn, so a weakness and a resistance need not cancel out.
    for defending in each_type(defender.types):
        battle.defending_type = defending
        steps = run_event(battle, Event.EFFECTIVENESS, NOBODY, NOBODY, move.id, DEX.matchups[move.type][defending])
        damage = damage << max(0, steps) >> max(0, -steps)
    announce_effectiveness(battle, move, defender)
    return roll_for(battle, damage, terms)
