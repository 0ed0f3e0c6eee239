"""The damage formula."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Ability, Cond, Move, Species, Stat, Type
from vecbattle.dex.layout import Category, MoveData
from vecbattle.dex.tables import DEX
from vecbattle.dex.variants import MECHANICS, SHAPE
from vecbattle.engine.events.dispatch import ONE, modified, move_event, run_event, run_event_with_move
from vecbattle.engine.pokemon.stats import fighting_stat
from vecbattle.engine.pokemon.types import effectiveness, has_type, is_affected_by, natural_types, plus_type, type_bits
from vecbattle.engine.state.battle import NOBODY, Battle, Mon
from vecbattle.engine.state.gimmicks import is_dynamaxed
from vecbattle.engine.state.groups import place_of
from vecbattle.engine.state.listener_masks import in_mask
from vecbattle.engine.state.log import log
from vecbattle.engine.state.outcomes import FAILED, UNSET
from vecbattle.engine.state.records import Line, number
from vecbattle.engine.state.rng import DrawKind, chance, draw
from vecbattle.engine.state.suppression import has_ability
from vecbattle.jit import I64, Flag, Struct, compiled, inlined, scratch, stage

STAB, BOOSTED_STAB, SPREAD = 3 * ONE // 2, 2 * ONE, 3 * ONE // 4
_STELLAR_BOOST = 4915
TERA_POWER_FLOOR = 60
ROLLS = 16
ROLLED = -1  # from `settle_damage_terms`: the damage follows from the terms


class DamageTerms(Struct):
    """One hit, with everything settled but the arithmetic that depends on the roll."""

    base: I64
    roll: I64  # as drawn: 0 is the strongest
    stab: I64
    steps: I64  # of effectiveness
    modifier: I64
    burned: Flag
    through_protection: Flag


@inlined
def attack_stat_of(move: MoveData) -> int:
    return move.attack_stat or (Stat.ATK if move.category == Category.PHYSICAL else Stat.SPA)


@inlined
def defense_stat_of(move: MoveData) -> int:
    return move.defense_stat or (Stat.DEF if move.category == Category.PHYSICAL else Stat.SPD)


@inlined
def raw_damage(battle: Battle, level: int, power: int, attack: int, defense: int) -> int:
    return ((2 * level // 5 + 2) * power * attack & battle.rules.long_mask) // max(1, defense) // 50


@inlined
def share_at_roll(battle: Battle, damage: int, roll: int) -> int:
    return (damage * (100 - roll) & battle.rules.long_mask) // 100


@inlined
def roll_damage(battle: Battle, damage: int) -> int:
    return share_at_roll(battle, damage, draw(battle, ROLLS, DrawKind.DAMAGE_ROLL))


@stage
@inlined
def damage_at_roll(battle: Battle, terms: DamageTerms, roll: int) -> int:
    damage = modified(battle, share_at_roll(battle, terms.base, roll), terms.stab)
    damage = damage << max(0, terms.steps) >> max(0, -terms.steps)
    if terms.burned:
        damage = modified(battle, damage, ONE // 2)
    if not MECHANICS.least_damage_comes_last:
        damage = damage or 1
    if terms.modifier != ONE:
        damage = modified(battle, damage, terms.modifier)
    if terms.through_protection:
        damage = modified(battle, damage, ONE // 4)
    return damage & battle.rules.short_mask if damage else int(MECHANICS.least_damage_comes_last)


@stage
@inlined
def can_be_critical(move: MoveData) -> bool:
    return True


@inlined
def _is_critical(battle: Battle, move: MoveData, attacker: Mon, defender: Mon) -> bool:
    ratio = run_event(battle, Event.MODIFY_CRIT_RATIO, attacker, defender, move.id, move.crit_ratio)
    odds = MECHANICS.critical_odds[min(ratio, len(MECHANICS.critical_odds) - 1)]
    if not move.will_crit and not (odds and can_be_critical(move) and chance(battle, 1, odds, DrawKind.CRITICAL_HIT)):
        return False
    return run_event(battle, Event.CRITICAL_HIT, defender, NOBODY, move.id) != FAILED


@compiled
def has_tera_floor(battle: Battle, move: MoveData, attacker: Mon) -> bool:
    listed = DEX.moves[move.id]
    if (
        listed.priority > 0
        or listed.min_hits
        or (move.power in (0, 150) and in_mask(move.hears, Event.BASE_POWER_CALLBACK))
    ):
        return False
    if attacker.terastallized == Type.STELLAR:
        return not attacker.stellar_spent >> move.type & 1
    return has_type(battle, attacker, move.type)


@inlined
def _base_damage(battle: Battle, move: MoveData, attacker: Mon, defender: Mon, power: int, critical: bool) -> int:
    attack_stat, defense_stat = attack_stat_of(move), defense_stat_of(move)
    wielded = defender if move.uses_foe_attack else attacker
    attack_stage = wielded.boosts[attack_stat]
    defense_stage = 0 if move.ignore_defensive else defender.boosts[defense_stat]
    if critical:
        attack_stage, defense_stage = max(0, attack_stage), min(0, defense_stage)
    attack = fighting_stat(battle, wielded, attack_stat, attack_stage, attacker)
    defense = fighting_stat(battle, defender, defense_stat, defense_stage, defender)
    attack_event = Event.MODIFY_ATK if move.category == Category.PHYSICAL else Event.MODIFY_SPA
    defense_event = Event.MODIFY_DEF if defense_stat == Stat.DEF else Event.MODIFY_SPD
    attack = run_event(battle, attack_event, attacker, defender, move.id, attack)
    defense = run_event(battle, defense_event, defender, attacker, move.id, defense)
    if (
        MECHANICS.explosion_halves_defense
        and move.id in (Move.EXPLOSION, Move.SELF_DESTRUCT)
        and defense_stat == Stat.DEF
    ):
        defense //= 2
    return raw_damage(battle, attacker.level, power, attack, defense)


@compiled
def _tera_stab(battle: Battle, move: MoveData, attacker: Mon) -> int:
    natural = type_bits(plus_type(natural_types(battle, attacker), attacker.added_type)) >> move.type & 1
    matching = natural or move.force_stab or has_type(battle, attacker, move.type)
    if attacker.terastallized != Type.STELLAR:
        return BOOSTED_STAB if natural and attacker.terastallized == move.type else STAB if matching else ONE
    if attacker.stellar_spent >> move.type & 1 and not move.stellar_boosted:
        return STAB if matching else ONE
    move.stellar_boosted = True
    if attacker.species != Species.TERAPAGOS_STELLAR:
        attacker.stellar_spent |= 1 << move.type
    return BOOSTED_STAB if matching else _STELLAR_BOOST


@inlined
def stab_of(battle: Battle, move: MoveData, attacker: Mon, defender: Mon) -> int:
    if move.type == Type.UNKNOWN:
        return ONE
    if attacker.terastallized:
        stab = _tera_stab(battle, move, attacker)
        if attacker.terastallized == Type.STELLAR:
            return stab
    else:
        stab = STAB if move.force_stab or has_type(battle, attacker, move.type) else ONE
    return run_event(battle, Event.MODIFY_STAB, attacker, defender, move.id, stab)


@inlined
def settle_effectiveness(battle: Battle, move: MoveData, defender: Mon) -> int:
    steps = max(-6, min(6, effectiveness(battle, defender, move)))
    move.effectiveness[place_of(defender)] = steps
    return steps


@inlined
def log_how_it_hit(battle: Battle, defender: Mon, steps: int, critical: bool) -> None:
    if battle.log and steps:
        degree = number(min(2, max(steps, -steps))) if MECHANICS.shows_degree_of_effect else 0
        log(battle, Line.SUPEREFFECTIVE if steps > 0 else Line.RESISTED, defender, degree)
    if critical:
        log(battle, Line.CRIT, defender)


@inlined
def is_weakened_by_burn(battle: Battle, move: MoveData, attacker: Mon) -> bool:
    return (
        attacker.status == Cond.BURN
        and move.category == Category.PHYSICAL
        and not (MECHANICS.facade_ignores_burn and move.id == Move.FACADE)
        and not has_ability(battle, attacker, Ability.GUTS)
    )


@stage
@inlined
def settle_modifiers(
    battle: Battle, move: MoveData, attacker: Mon, defender: Mon, damage: int, critical: bool, terms: DamageTerms
) -> None:
    """Fills `terms`, from the damage that power and stats alone give."""
    damage += 2
    if move.spread:
        damage = modified(battle, damage, ONE // 2 if SHAPE.is_free_for_all else SPREAD)
    elif move.parental_bond and move.hit > 1:
        damage = modified(battle, damage, ONE * MECHANICS.parental_bond_percent // 100)
    damage = run_event(battle, Event.WEATHER_MODIFY_DAMAGE, attacker, defender, move.id, damage)
    terms.base = damage * MECHANICS.critical_percent // 100 if critical else damage
    terms.roll = draw(battle, ROLLS, DrawKind.DAMAGE_ROLL)
    terms.stab = stab_of(battle, move, attacker, defender)
    terms.steps = settle_effectiveness(battle, move, defender)
    log_how_it_hit(battle, defender, terms.steps, critical)
    terms.burned = is_weakened_by_burn(battle, move, attacker)
    # Its listeners only multiply, so what they make of ONE is their product.
    terms.modifier = run_event(battle, Event.MODIFY_DAMAGE, attacker, defender, move.id, ONE)
    terms.through_protection = move.broke_protection >> place_of(defender) & 1 != 0
    if terms.through_protection:
        if move.piercing_ability:
            log(battle, Line.ABILITY, attacker, move.piercing_ability)
        log(battle, Line.ZBROKEN, defender)


@stage
@inlined
def settle_damage_terms(battle: Battle, move: MoveData, attacker: Mon, defender: Mon, terms: DamageTerms) -> int:
    """ROLLED, having filled `terms`; or else what `move_damage` gives, which no roll changes."""
    if not is_affected_by(battle, defender, move, True):
        return FAILED
    if move.ohko:
        return defender.hp if MECHANICS.ohko_deals_hp_left else defender.max_hp
    if move.level_damage or move.fixed_damage:
        return move.fixed_damage or attacker.level
    if in_mask(move.hears, Event.DAMAGE_CALLBACK):
        return move_event(battle, move, Event.DAMAGE_CALLBACK, attacker, defender)
    power = move_event(battle, move, Event.BASE_POWER_CALLBACK, attacker, defender, move.power)
    if power <= 0:
        return power or UNSET
    critical = _is_critical(battle, move, attacker, defender)
    move.critical[place_of(defender)] = critical
    power = run_event_with_move(battle, Event.BASE_POWER, attacker, defender, move.id, power)
    if not power:
        return 0
    if move.is_max and (not is_dynamaxed(battle, attacker) or DEX.moves[move.base_move].is_max):
        power = 0
    if attacker.terastallized and power < TERA_POWER_FLOOR and has_tera_floor(battle, move, attacker):
        power = TERA_POWER_FLOOR
    damage = _base_damage(battle, move, attacker, defender, power, critical)
    settle_modifiers(battle, move, attacker, defender, damage, critical, terms)
    return ROLLED


@compiled
def move_damage(battle: Battle, move: MoveData, attacker: Mon, defender: Mon) -> int:
    """Of one hit. UNSET for a move that deals none, FAILED against an immune target."""
    terms = scratch(DamageTerms)
    damage = settle_damage_terms(battle, move, attacker, defender, terms)
    return damage_at_roll(battle, terms, terms.roll) if damage == ROLLED else damage
