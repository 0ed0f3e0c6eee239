"""Abilities that make their holder's moves hit harder."""

from vecbattle.dex.events import Event, Scope
from vecbattle.dex.ids import Ability, Cond, Gender, Item, Stat, Type
from vecbattle.dex.layout import ALWAYS_HITS, Category, MoveData
from vecbattle.effects.common import log_activation, multiplies
from vecbattle.effects.moves.stats import is_magnet
from vecbattle.effects.registry import OFFENSE, X1_1, X1_2, X1_3, Setting, on
from vecbattle.engine.events.dispatch import ONE, modified, multiply, scaled
from vecbattle.engine.moves.damage import BOOSTED_STAB
from vecbattle.engine.pokemon.health import at_half_or_less
from vecbattle.engine.pokemon.types import has_type
from vecbattle.engine.queue import will_move
from vecbattle.engine.state.battle import Battle, EffectState, Mon
from vecbattle.engine.state.groups import actives, allies, is_ally, mon_of, side_of
from vecbattle.engine.state.log import log
from vecbattle.engine.state.queries import effectiveness_on, is_poison, was_critical
from vecbattle.engine.state.records import Line, Word
from vecbattle.engine.state.suppression import has_ability
from vecbattle.jit import inlined

multiplies(Event.MODIFY_ATK, 2, Ability.HUGE_POWER, Ability.PURE_POWER)


@on(
    OFFENSE,
    {Ability.BLAZE: Type.FIRE, Ability.TORRENT: Type.WATER, Ability.OVERGROW: Type.GRASS, Ability.SWARM: Type.BUG},
)
def strengthen_in_a_pinch(battle: Battle, holder: Mon, move: MoveData, favoured: Setting) -> None:
    if move.type == favoured and 3 * holder.hp <= holder.max_hp:
        multiply(battle, 1.5)


@on(OFFENSE, {Ability.DRAGONS_MAW: Type.DRAGON, Ability.ROCKY_PAYLOAD: Type.ROCK, Ability.STEELWORKER: Type.STEEL})
@on(OFFENSE, {Ability.FIRE_MANE: Type.FIRE, Ability.TRANSISTOR: Type.ELECTRIC, Ability.WATER_BUBBLE: Type.WATER})
@on(Event.BASE_POWER, {Ability.STEELY_SPIRIT: Type.STEEL}, scope=Scope.ALLY)
def strengthen_type(battle: Battle, this: int, move: MoveData, favoured: Setting) -> None:
    if move.type == favoured:
        multiply(battle, X1_3 if this == Ability.TRANSISTOR else 2 if this == Ability.WATER_BUBBLE else 1.5)


@on(OFFENSE, Ability.DEFEATIST)
def lose_heart(battle: Battle, holder: Mon) -> None:
    if at_half_or_less(holder):
        multiply(battle, 0.5)


@on(OFFENSE, Ability.STAKEOUT)
def ambush(battle: Battle, defender: Mon) -> None:
    if not defender.active_turns:
        multiply(battle, 2)


@on(Event.MODIFY_ATK, Ability.GUTS)
@on(Event.MODIFY_DEF, Ability.MARVEL_SCALE)
@on(Event.MODIFY_SPE, Ability.QUICK_FEET)
def thrive_on_status(battle: Battle, holder: Mon) -> None:
    if holder.status:
        multiply(battle, 1.5)


@on(Event.MODIFY_ATK, Ability.HUSTLE)
def hustle(stat: int) -> int:
    return scaled(stat, 1.5)  # rounds at once, apart from the other modifiers


@on(Event.MODIFY_ACCURACY, Ability.HUSTLE, scope=Scope.SOURCE)
def swing_wildly(battle: Battle, move: MoveData) -> None:
    if move.category == Category.PHYSICAL:
        multiply(battle, 3277 / 4096)


@on(Event.MODIFY_SPA, Ability.PLUS, Ability.MINUS)
def pair_up(battle: Battle, holder: Mon) -> None:
    for ally in allies(battle, holder):
        if ally != holder and is_magnet(battle, ally):
            multiply(battle, 1.5)
            return


@on(Event.BASE_POWER, Ability.IRON_FIST, Ability.RECKLESS)
def strengthen_by_a_fifth(battle: Battle, this: int, move: MoveData) -> None:
    if move.punch if this == Ability.IRON_FIST else move.recoil_parts or move.has_crash_damage:
        multiply(battle, X1_2)


@on(Event.BASE_POWER, Ability.PUNK_ROCK, Ability.TOUGH_CLAWS)
def strengthen_by_three_tenths(battle: Battle, this: int, move: MoveData) -> None:
    if move.sound if this == Ability.PUNK_ROCK else move.contact:
        multiply(battle, X1_3)


@on(Event.BASE_POWER, Ability.MEGA_LAUNCHER, Ability.SHARPNESS, Ability.STRONG_JAW)
def strengthen_by_half(battle: Battle, this: int, move: MoveData) -> None:
    if move.pulse if this == Ability.MEGA_LAUNCHER else move.slicing if this == Ability.SHARPNESS else move.bite:
        multiply(battle, 1.5)


@on(Event.BASE_POWER, Ability.FLARE_BOOST)
def feed_on_burn(battle: Battle, holder: Mon, move: MoveData) -> None:
    if holder.status == Cond.BURN and move.category == Category.SPECIAL:
        multiply(battle, 1.5)


@on(Event.BASE_POWER, Ability.TOXIC_BOOST)
def feed_on_poison(battle: Battle, holder: Mon, move: MoveData) -> None:
    if is_poison(holder.status) and move.category == Category.PHYSICAL:
        multiply(battle, 1.5)


@on(Event.BASE_POWER, Ability.TECHNICIAN)
def strengthen_weak_moves(battle: Battle, power: int) -> None:
    if modified(battle, power, battle.modifier) <= 60:
        multiply(battle, 1.5)


@on(Event.BASE_POWER, Ability.ANALYTIC)
def strengthen_when_last(battle: Battle, holder: Mon) -> None:
    for mon in actives(battle):
        if mon != holder and will_move(battle, mon):
            return
    multiply(battle, X1_3)


@on(Event.BASE_POWER, Ability.RIVALRY)
def size_up_rival(battle: Battle, holder: Mon, defender: Mon) -> None:
    if Gender.NONE not in (holder.gender, defender.gender):
        multiply(battle, 1.25 if holder.gender == defender.gender else 0.75)


@on(Event.BASE_POWER, Ability.BATTERY, Ability.POWER_SPOT, scope=Scope.ALLY)
def empower_partner(battle: Battle, holder: Mon, this: int, move: MoveData, attacker: Mon) -> None:
    if attacker != holder and (this == Ability.POWER_SPOT or move.category == Category.SPECIAL):
        multiply(battle, X1_3)


@inlined
def set_fallen(state: EffectState, allies: int) -> None:
    state.count = allies


@on(Event.START, Ability.SUPREME_OVERLORD)
def count_the_fallen(battle: Battle, holder: Mon, state: EffectState) -> None:
    if fallen := min(5, side_of(battle, holder).total_fainted):
        state.count = fallen
        log_activation(battle, holder)
        log(battle, Line.START, holder, Word.FALLEN_0 + fallen, Word.SILENT)


@on(Event.END, Ability.SUPREME_OVERLORD)
def forget_the_fallen(battle: Battle, holder: Mon, state: EffectState) -> None:
    log(battle, Line.END, holder, Word.FALLEN_0 + state.count, Word.SILENT)


@on(Event.BASE_POWER, Ability.SUPREME_OVERLORD)
def draw_on_the_fallen(battle: Battle, state: EffectState) -> None:
    multiply(battle, (4096, 4506, 4915, 5325, 5734, 6144)[state.count] / 4096)


@on(Event.MODIFY_STAB, Ability.ADAPTABILITY)
def adapt(battle: Battle, holder: Mon, move: MoveData, stab: int) -> int | None:
    if move.force_stab or has_type(battle, holder, move.type):
        return 9 * ONE // 4 if stab == BOOSTED_STAB else BOOSTED_STAB


@on(Event.MODIFY_DAMAGE, Ability.SNIPER)
def snipe(battle: Battle, move: MoveData, defender: Mon) -> None:
    if was_critical(move, defender):
        multiply(battle, 1.5)


@on(Event.MODIFY_DAMAGE, Ability.TINTED_LENS)
def pierce_resistance(battle: Battle, move: MoveData, defender: Mon) -> None:
    if effectiveness_on(move, defender) < 0:
        multiply(battle, 2)


@on(Event.MODIFY_DAMAGE, Ability.NEUROFORCE, Item.EXPERT_BELT)
def press_weakness(battle: Battle, this: int, move: MoveData, defender: Mon) -> None:
    if effectiveness_on(move, defender) > 0:
        multiply(battle, 1.25 if this == Ability.NEUROFORCE else X1_2)


@on(Event.MODIFY_CRIT_RATIO, Ability.SUPER_LUCK, Item.SCOPE_LENS, Item.RAZOR_CLAW)
def sharpen_aim(ratio: int) -> int:
    return ratio + 1


@on(Event.MODIFY_CRIT_RATIO, Ability.MERCILESS)
def show_no_mercy(defender: Mon, ratio: int) -> int:
    return 5 if is_poison(defender.status) else ratio


multiplies(Event.MODIFY_ACCURACY, X1_3, Ability.COMPOUND_EYES, scope=Scope.SOURCE)


@on(Event.MODIFY_ACCURACY, Ability.VICTORY_STAR, scope=Scope.ANY)
def guide_allies(battle: Battle, holder: Mon, attacker: Mon) -> None:
    if is_ally(holder, attacker):
        multiply(battle, X1_1)


@on(Event.ACCURACY, {Ability.NO_GUARD: ALWAYS_HITS}, scope=Scope.ANY)
@on(Event.INVULNERABILITY, Ability.NO_GUARD, scope=Scope.ANY)
def never_miss_either_way(holder: Mon, attacker: Mon, defender: Mon, sure: Setting) -> int | None:
    return sure if holder == attacker or holder == defender else None


@on(Event.BASE_POWER, {Ability.DARK_AURA: Type.DARK, Ability.FAIRY_AURA: Type.FAIRY}, scope=Scope.ANY)
def radiate_aura(
    battle: Battle, holder: Mon, this: int, move: MoveData, attacker: Mon, defender: Mon, favoured: Setting
) -> None:
    if move.type != favoured or attacker == defender:
        return
    if not has_ability(battle, mon_of(battle, move.aura_holder), this):
        move.aura_holder = holder.id
    if move.aura_holder == holder.id:  # two auras count as one
        multiply(battle, 0.75 if move.aura_broken else 5448 / 4096)


@on(Event.TRY_PRIMARY_HIT, Ability.AURA_BREAK, scope=Scope.ANY)
def break_aura(move: MoveData) -> None:
    move.aura_broken = True


@on(Event.MODIFY_ATK, {Ability.TABLETS_OF_RUIN: Stat.ATK}, scope=Scope.ANY)
@on(Event.MODIFY_DEF, {Ability.SWORD_OF_RUIN: Stat.DEF}, scope=Scope.ANY)
@on(Event.MODIFY_SPA, {Ability.VESSEL_OF_RUIN: Stat.SPA}, scope=Scope.ANY)
@on(Event.MODIFY_SPD, {Ability.BEADS_OF_RUIN: Stat.SPD}, scope=Scope.ANY)
def ruin(battle: Battle, holder: Mon, this: int, move: MoveData, target: Mon, stat: Setting) -> None:
    if has_ability(battle, target, this):
        return
    counted = mon_of(battle, move.ruin_holders[stat])
    if not counted.id or (stat in (Stat.DEF, Stat.SPD) and not has_ability(battle, counted, this)):
        move.ruin_holders[stat] = holder.id
    if move.ruin_holders[stat] == holder.id:  # two of one kind count as one
        multiply(battle, 0.75)
