"""The parts of the damage formula that Gens 1 and 2 share."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Stat, Type
from vecbattle.dex.layout import MoveData
from vecbattle.engine.events.dispatch import move_event
from vecbattle.engine.moves.damage import (
    ROLLED,
    DamageTerms,
    damage_at_roll,
    defense_stat_of,
    log_how_it_hit,
    raw_damage,
)
from vecbattle.engine.pokemon.types import effectiveness, has_type
from vecbattle.engine.state.battle import Battle, Mon
from vecbattle.engine.state.listener_masks import in_mask
from vecbattle.engine.state.rng import DrawKind, draw
from vecbattle.jit import inlined, replaces

# A roll multiplies the damage by 217 to 255, over 255. Unlike in later generations, the draw 0 is the weakest.
ROLL_COUNT, _WEAKEST_ROLL = 39, 217
_MOST_BASE_DAMAGE = 997


@inlined
def in_bits(battle: Battle, value: int, bits: int) -> int:
    """What is left of a number on the cartridge. Custom Game lets nothing overflow."""
    return value & (1 << bits) - 1 if battle.rules.short_mask > 0 else value


@inlined
def self_destructs(move: MoveData) -> bool:
    return move.faints_always or move.faints_if_hit


@inlined
def stat_damage(battle: Battle, move: MoveData, level: int, power: int, attack: int, defense: int) -> int:
    """Two stats that do not both fit a byte are quartered, and one of 1,024 or more then overflows."""
    if attack > 255 or defense > 255:
        attack, defense = max(1, in_bits(battle, attack // 4, 8)), in_bits(battle, defense // 4, 8)
    if self_destructs(move) and defense_stat_of(move) == Stat.DEF:
        defense //= 2
    return raw_damage(battle, level, power, attack, defense)


@inlined
def capped(damage: int) -> int:
    return min(_MOST_BASE_DAMAGE, damage) + 2


@inlined
def with_stab(battle: Battle, move: MoveData, attacker: Mon, damage: int) -> int:
    return damage * 3 // 2 if move.type != Type.UNKNOWN and has_type(battle, attacker, move.type) else damage


@inlined
def announce_effectiveness(battle: Battle, move: MoveData, defender: Mon) -> int:
    """Gives it, in doublings. The move keeps no note of it, so Expert Belt, Filter and their like never act."""
    steps = effectiveness(battle, defender, move)
    if not move.crashed:
        log_how_it_hit(battle, defender, steps, False)
    return steps


@inlined
def roll_for(battle: Battle, damage: int, terms: DamageTerms) -> int:
    """What `settle_damage_terms` gives for the damage before its roll. A single point is not rolled."""
    if damage <= 1:
        return damage
    terms.base, terms.roll = damage, draw(battle, ROLL_COUNT, DrawKind.DAMAGE_ROLL)
    return ROLLED


@replaces(damage_at_roll)
@inlined
def share_of_255(battle: Battle, terms: DamageTerms, roll: int) -> int:
    return terms.base * (_WEAKEST_ROLL + roll) // 255


@inlined
def stated_damage(battle: Battle, move: MoveData, attacker: Mon, defender: Mon) -> int:
    """ROLLED, unless the move has its own rule for its damage."""
    if in_mask(move.hears, Event.DAMAGE_CALLBACK):
        return move_event(battle, move, Event.DAMAGE_CALLBACK, attacker, defender)
    return attacker.level if move.level_damage else move.fixed_damage or ROLLED
