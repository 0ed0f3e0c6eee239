"""The damage formula."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import TYPE_NAMES, Cond, Move, Stat, Type
from vecbattle.dex.layout import MoveData
from vecbattle.dex.tables import DEX
from vecbattle.engine.events.dispatch import move_event, run_event, run_event_with_move
from vecbattle.engine.moves.damage import (
    ROLLED,
    DamageTerms,
    attack_stat_of,
    can_be_critical,
    defense_stat_of,
    settle_damage_terms,
)
from vecbattle.engine.pokemon.types import each_type, is_affected_by, types_of
from vecbattle.engine.state.battle import NOBODY, Battle, Mon
from vecbattle.engine.state.groups import first_in_party, place_of, side_of
from vecbattle.engine.state.listener_masks import is_heard
from vecbattle.engine.state.log import log
from vecbattle.engine.state.outcomes import FAILED, UNSET
from vecbattle.engine.state.records import Line, Token, titled, token
from vecbattle.engine.state.rng import DrawKind, chance
from vecbattle.engine.state.suppression import weather
from vecbattle.jit import compiled, inlined, replaces
from vecbattle.mods.gen2.formula import announce_effectiveness, capped, roll_for, stat_damage, stated_damage, with_stab
from vecbattle.mods.gen2.stats import current_stat
from vecbattle.mods.gen4.unrounded import run_unrounded_event

_CRITICAL_ODDS = (0, 17, 32, 64, 85, 128)  # out of 256, by stage
_CARTRIDGE_TYPES = {
    "Fighting": 1, "Flying": 2, "Poison": 3, "Ground": 4, "Rock": 5, "Bug": 7, "Ghost": 8, "Steel": 9, "Fire": 20,
    "Water": 21, "Grass": 22, "Electric": 23, "Psychic": 24, "Ice": 25, "Dragon": 26, "Dark": 27,
}  # fmt: skip
_TYPE_NUMBERS = tuple(_CARTRIDGE_TYPES.get(name, 1) for name in TYPE_NAMES)


@compiled
def _last_type_number(battle: Battle, mon: Mon) -> int:
    last = 0
    for one in each_type(types_of(battle, mon)):
        last = one
    return _TYPE_NUMBERS[last]


@inlined
def _base_damage(battle: Battle, move: MoveData, attacker: Mon, defender: Mon, power: int, critical: bool) -> int:
    striker = first_in_party(battle, side_of(battle, attacker), move.party_left)
    if striker.id:
        log(battle, Line.ACTIVATE, attacker, titled(Move.BEAT_UP), token(Token.OF_NAME, striker.id))
    if critical and not move.crashed:
        log(battle, Line.CRIT, defender)
    if striker.id:
        move.party_left = move.party_left & move.party_left - 1
        attack, defense = (
            DEX.species[striker.species].base_stats[Stat.ATK],
            DEX.species[defender.species].base_stats[Stat.DEF],
        )
        return stat_damage(battle, move, striker.level, power, attack, defense)
    if move.id == Move.PRESENT:  # a glitch puts the numbers of two types in place of the level and the Defense
        return stat_damage(
            battle, move, _last_type_number(battle, defender), power, 10, _last_type_number(battle, attacker)
        )
    wielded, attack_stat, defense_stat = (
        defender if move.uses_foe_attack else attacker,
        attack_stat_of(move),
        defense_stat_of(move),
    )
    # A critical hit ignores stages, screens and a burn together, unless the attacker's stage is the higher.
    staged = not critical or wielded.boosts[attack_stat] > defender.boosts[defense_stat]
    attack = current_stat(battle, wielded, attack_stat, staged, staged)
    defense = current_stat(battle, defender, defense_stat, staged and not move.ignore_defensive, False)
    return stat_damage(battle, move, attacker.level, power, attack, defense)


@inlined
def _in_weather(battle: Battle, move: MoveData, damage: int) -> int:
    felt = weather(battle)
    if felt not in (Cond.RAIN, Cond.SUN):
        return damage
    if move.type == (Type.WATER if felt == Cond.RAIN else Type.FIRE):
        return damage * 3 // 2
    dampened = move.type in (Type.FIRE, Type.WATER) or (move.id == Move.SOLAR_BEAM and felt == Cond.RAIN)
    return damage // 2 if dampened else damage


@compiled
def damage_before_roll(battle: Battle, move: MoveData, attacker: Mon, defender: Mon, power: int, critical: bool) -> int:
    damage = _base_damage(battle, move, attacker, defender, power, critical) << int(critical)
    wielded = defender if move.uses_foe_attack else attacker  # whose item counts, too
    if is_heard(battle, wielded, Event.MODIFY_DAMAGE):
        damage = int(run_unrounded_event(battle, Event.MODIFY_DAMAGE, wielded, defender, move.id, float(damage)))
    damage = capped(max(1, damage))
    damage = with_stab(battle, move, attacker, _in_weather(battle, move, damage))
    steps = max(-2, min(2, announce_effectiveness(battle, move, defender)))
    return max(1, damage << max(0, steps) >> max(0, -steps))


@inlined
def _is_critical(battle: Battle, move: MoveData, attacker: Mon, defender: Mon) -> bool:
    ratio = run_event(battle, Event.MODIFY_CRIT_RATIO, attacker, defender, move.id, move.crit_ratio)
    odds = (
        0
        if move.no_damage_variance or not can_be_critical(move)
        else _CRITICAL_ODDS[min(ratio, len(_CRITICAL_ODDS) - 1)]
    )
    critical = move.will_crit or (odds > 0 and chance(battle, odds, 256, DrawKind.CRITICAL_HIT))
    # Showdown asks whether anything prevents it, and deals the damage all the same.
    if critical and run_event(battle, Event.CRITICAL_HIT, defender, NOBODY, move.id) != FAILED:
        move.critical[place_of(defender)] = True
    return critical


@replaces(settle_damage_terms)
@inlined
def settle_damage(battle: Battle, move: MoveData, attacker: Mon, defender: Mon, terms: DamageTerms) -> int:
    if not is_affected_by(battle, defender, move, True):
        return FAILED
    damage = defender.max_hp if move.ohko else stated_damage(battle, move, attacker, defender)
    if damage != ROLLED:
        return damage
    power = move_event(battle, move, Event.BASE_POWER_CALLBACK, attacker, defender, move.power)
    if power <= 0:
        return power or UNSET
    critical = _is_critical(battle, move, attacker, defender)
    power = run_event_with_move(battle, Event.BASE_POWER, attacker, defender, move.id, power)
    if not power:
        return 0
    damage = damage_before_roll(battle, move, attacker, defender, power, critical)
    return damage if move.no_damage_variance else roll_for(battle, damage, terms)
