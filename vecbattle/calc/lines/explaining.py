"""Finds what a hit's damage depends on, by asking again without each thing that it might."""

from enum import IntEnum, auto

from vecbattle.calc.before_hit import choose_move, play_until_hit
from vecbattle.calc.kernels import move_of, set_up_query
from vecbattle.calc.layout import CalcWorkspace, DamageSummary, FieldSetup, Query, QueryInputs
from vecbattle.calc.positions import copy_position
from vecbattle.calc.rolls import find_rolls
from vecbattle.calc.setup import init_workspace
from vecbattle.dex.events import Event
from vecbattle.dex.ids import Ability, Cond, Item, Move, Stat
from vecbattle.dex.layout import MoveData
from vecbattle.dex.tables import DEX
from vecbattle.dex.variants import MECHANICS
from vecbattle.engine.events.dispatch import ONE, move_event, run_event_with_move
from vecbattle.engine.events.effect_states import detach, detach_all
from vecbattle.engine.moves.damage import TERA_POWER_FLOOR, attack_stat_of, defense_stat_of, has_tera_floor
from vecbattle.engine.pokemon.conditions import drop_volatile
from vecbattle.engine.pokemon.formes import restate_modified_stats
from vecbattle.engine.pokemon.types import is_affected_by
from vecbattle.engine.state.battle import Battle, Mon
from vecbattle.engine.state.groups import actives, mon_of, partner_of
from vecbattle.engine.state.listener_masks import in_mask, refresh, refresh_field
from vecbattle.engine.state.suppression import ignoring_ability
from vecbattle.jit import F64, I8, I16, I32, U8, Array, Flag, Struct, clear, compiled, copy, inlined, kernel, scratch


class Factor(IntEnum):
    ATTACKER_ITEM = 0
    DEFENDER_ITEM = auto()
    ATTACKER_ABILITY = auto()
    DEFENDER_ABILITY = auto()
    ATTACKER_ALLY = auto()
    DEFENDER_ALLY = auto()
    ATTACK_STAGE = auto()
    DEFENSE_STAGE = auto()
    WEATHER = auto()
    TERRAIN = auto()
    BURN = auto()
    CRITICAL = auto()
    # Each of the rest is the condition of that name.
    HELPING_HAND = auto()
    CHARGE = auto()
    PROTECT = auto()
    REFLECT = auto()
    LIGHT_SCREEN = auto()
    AURORA_VEIL = auto()
    GRAVITY = auto()
    MAGIC_ROOM = auto()
    WONDER_ROOM = auto()


_FACTOR_COUNT = len(Factor)
_CONDITIONS = tuple(getattr(Cond, factor.name) for factor in Factor if factor >= Factor.HELPING_HAND)
_ANSWERING_MOVES = (Move.COUNTER, Move.MIRROR_COAT, Move.METAL_BURST, Move.COMEUPPANCE)
_IDLE_ITEM = Item.POKE_BALL  # with no item at all, Knock Off and Acrobatics would change


class Explanation(Struct):
    power: F64  # once the move's own rule has changed it; added up over hits that differ
    factors: I32  # a bit for each `Factor` that changed the damage
    move: I16
    type: U8
    attack_stat: U8
    defense_stat: U8
    attack_stage: I8
    defense_stage: I8
    uses_foe_attack: Flag
    uses_stats: Flag
    has_own_power_rule: Flag
    answers_a_hit: Flag  # as Counter does, so that here it deals nothing to a target that is not immune


@inlined
def _remove_ability(battle: Battle, mon: Mon) -> None:
    if mon.id:
        mon.ability = 0
        drop_volatile(battle, mon, Cond.PROTOSYNTHESIS)
        drop_volatile(battle, mon, Cond.QUARK_DRIVE)


@compiled
def _leave_out(work: CalcWorkspace, setup: FieldSetup, factor: int, found: Explanation) -> None:
    battle = work.battle
    user, target = mon_of(battle, work.attacker), mon_of(battle, work.defender)
    if factor <= Factor.DEFENDER_ALLY:
        mon = target if factor & 1 else user
        if factor <= Factor.DEFENDER_ITEM:
            mon.item = _IDLE_ITEM if mon.item else 0
        elif factor <= Factor.DEFENDER_ABILITY or setup.doubles:
            _remove_ability(battle, partner_of(battle, mon) if factor >= Factor.ATTACKER_ALLY else mon)
    elif factor == Factor.ATTACK_STAGE:
        (target if found.uses_foe_attack else user).boosts[found.attack_stat] = 0
    elif factor == Factor.DEFENSE_STAGE:
        target.boosts[found.defense_stat] = 0
    elif factor == Factor.WEATHER:
        battle.weather = 0
        detach_all(battle, battle.weather_list)
    elif factor == Factor.TERRAIN:
        battle.terrain = 0
        detach_all(battle, battle.terrain_list)
    elif factor == Factor.BURN:
        user.status = 0 if user.status == Cond.BURN else user.status
    elif factor == Factor.CRITICAL:
        setup.critical = False
    else:
        condition = _CONDITIONS[factor - Factor.HELPING_HAND]
        drop_volatile(battle, user if factor <= Factor.CHARGE else target, condition)
        detach(battle, battle.sides[1].conditions, condition)
        detach(battle, battle.field_conditions, condition)
    for mon in actives(battle):
        refresh(battle, mon)
        restate_modified_stats(battle, mon)
    refresh_field(battle)


@compiled
def _total_damage(work: CalcWorkspace, move: int, setup: FieldSetup) -> int:
    find_rolls(work, move, setup, scratch(DamageSummary))
    total = 0
    for hit in range(work.hits.count):
        for roll in range(MECHANICS.damage_rolls):
            total += work.hits.each[hit].rolls[roll]
    return total


@inlined
def _overruling_abilities(battle: Battle, move: MoveData, user: Mon, target: Mon) -> int:
    """The factors of those that turn the foe's ability off. It is the custom to name them, whatever that changes."""
    breaks_mold = (
        move.ignore_ability and not DEX.moves[move.id].ignore_ability and DEX.effects[target.ability].breakable
    )
    by_user = breaks_mold or (user.ability == Ability.NEUTRALIZING_GAS and ignoring_ability(battle, target))
    by_target = target.ability == Ability.NEUTRALIZING_GAS and ignoring_ability(battle, user)
    return int(by_user) << Factor.ATTACKER_ABILITY | int(by_target) << Factor.DEFENDER_ABILITY


@compiled
def _look_at_move(work: CalcWorkspace, move_id: int, setup: FieldSetup, found: Explanation) -> bool:
    """Fills in all but the factors that take asking again. Says whether its hits are critical of its own accord."""
    battle = work.trial
    copy_position(battle, work.battle)
    user, target = mon_of(battle, work.attacker), mon_of(battle, work.defender)
    move = choose_move(battle, move_id, user, target, setup)
    count = play_until_hit(battle, move, user, target, setup)
    found.move, found.type, found.uses_foe_attack, found.power = move.id, move.type, move.uses_foe_attack, 0.0
    found.attack_stat, found.defense_stat = attack_stat_of(move), defense_stat_of(move)
    found.attack_stage = (target if move.uses_foe_attack else user).boosts[found.attack_stat]
    found.defense_stage = target.boosts[found.defense_stat]
    found.uses_stats = not (
        move.ohko or move.level_damage or move.fixed_damage or in_mask(move.hears, Event.DAMAGE_CALLBACK)
    )
    found.has_own_power_rule = in_mask(move.hears, Event.BASE_POWER_CALLBACK)
    found.answers_a_hit = move.id in _ANSWERING_MOVES and is_affected_by(battle, target, move)
    found.factors = _overruling_abilities(battle, move, user, target)
    for hit in range(count if found.has_own_power_rule and move.multi_accuracy else min(1, count)):
        move.hit, battle.modifier = hit + 1, ONE
        power = move_event(battle, move, Event.BASE_POWER_CALLBACK, user, target, move.power)
        found.power += move_event(battle, move, Event.BASE_POWER, user, target, power) * battle.modifier / ONE
    if count == 1 and found.uses_stats and user.terastallized and has_tera_floor(battle, move, user):
        battle.modifier = ONE
        power = move_event(battle, move, Event.BASE_POWER_CALLBACK, user, target, move.power)
        if run_event_with_move(battle, Event.BASE_POWER, user, target, move.id, power) < TERA_POWER_FLOOR:
            found.power = TERA_POWER_FLOOR
    return move.will_crit


@inlined
def _explain(work: CalcWorkspace, inputs: QueryInputs, query: Query, found: Explanation) -> None:
    setup, start, other, move = scratch(FieldSetup), scratch(Battle), scratch(Explanation), move_of(query)
    given = set_up_query(work, inputs, query)
    copy_position(start, work.battle)
    stage = mon_of(start, work.attacker).boosts[Stat.SPA]
    is_critical = _look_at_move(work, move, given, found)
    damage, hits = _total_damage(work, move, given), work.hits.planned
    for factor in range(_FACTOR_COUNT):
        copy_position(work.battle, start)
        copy(setup, given)
        setup.hit_count = hits
        _leave_out(work, setup, factor, found)
        if factor == Factor.DEFENDER_ITEM:
            _look_at_move(work, move, setup, other)
            if damage and other.power != found.power:  # the line shows that as the move's power
                continue
        without = _total_damage(work, move, setup)
        found.factors |= int(without > damage if factor == Factor.BURN else without != damage) << factor
    if mon_of(start, work.attacker).ability == Ability.INFILTRATOR:  # the screens that it passes are not named either
        found.factors &= ~(1 << Factor.ATTACKER_ABILITY)
    if damage:
        found.factors |= int(is_critical) << Factor.CRITICAL
        if found.attack_stat == Stat.SPA and found.attack_stage != stage:  # it rose while the move charged
            found.factors |= 1 << Factor.ATTACK_STAGE


@kernel
def explain(inputs: QueryInputs, queries: Array[Query], explanations: Array[Explanation], count: int) -> None:
    work = scratch(CalcWorkspace)
    init_workspace(work, inputs.rules)
    for index in range(count):
        clear(explanations[index])
        _explain(work, inputs, queries[index], explanations[index])
