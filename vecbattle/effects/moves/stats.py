"""Moves that change stats in ways that a list of stages cannot say."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Ability, Cond, Move, Stat, Type
from vecbattle.dex.layout import MoveData, Target
from vecbattle.dex.stages import drops_in, pack_stages, plus_change, stages, times
from vecbattle.effects.common import log_activation, raise_random_stat, stats_with_room
from vecbattle.effects.moves.healing import heal_or_fail
from vecbattle.effects.registry import Setting, on
from vecbattle.engine.events.dispatch import run_event, scaled
from vecbattle.engine.pokemon.boosts import MAX_STAGE, boost
from vecbattle.engine.pokemon.conditions import remove_volatile
from vecbattle.engine.pokemon.formes import copy_focus
from vecbattle.engine.pokemon.health import at_half_or_less, pay_hp
from vecbattle.engine.pokemon.types import has_type
from vecbattle.engine.state.battle import Battle, EffectState, Mon
from vecbattle.engine.state.groups import actives, allies, is_ally, joined, members
from vecbattle.engine.state.listener_masks import remove_from_mask
from vecbattle.engine.state.log import log
from vecbattle.engine.state.outcomes import BLOCKED, FAILED, ok_if, worked
from vecbattle.engine.state.queries import has_volatile, is_poison, volatile
from vecbattle.engine.state.records import Line, Word, because, of, who
from vecbattle.engine.state.suppression import (
    has_ability,
    ignoring_ability,
    is_sun,
    under_mega_sol,
    weather,
    weather_in_move,
)
from vecbattle.jit import clear, compiled, copy, inlined

_CURSE_STAGES = pack_stages(spe=-1, atk=1, **{"def": 1})


@on(Event.HIT, Move.ACUPRESSURE)
def press_point(battle: Battle, attacker: Mon, defender: Mon) -> int:
    return ok_if(raise_random_stat(battle, defender, Stat.EVASION, attacker))


@on(Event.HIT, Move.BELLY_DRUM)
def drum(battle: Battle, attacker: Mon) -> int | None:
    if at_half_or_less(attacker) or attacker.max_hp == 1 or attacker.boosts[Stat.ATK] == MAX_STAGE:
        return FAILED
    pay_hp(battle, attacker, attacker.max_hp // 2)
    boost(battle, attacker, stages(Stat.ATK, 12), attacker)


_COSTS_IN_PERCENT = {Move.CLANGOROUS_SOUL: 33, Move.FILLET_AWAY: 50}


@on(Event.TRY, _COSTS_IN_PERCENT)
def afford_boosts(attacker: Mon, cost: Setting) -> int:
    return ok_if(100 * attacker.hp > cost * attacker.max_hp and attacker.max_hp > 1)


@on(Event.TRY_HIT, *_COSTS_IN_PERCENT)
def boost_before_paying(battle: Battle, move: MoveData, attacker: Mon) -> int | None:
    if not boost(battle, attacker, move.hit_effect.stages, attacker):
        return BLOCKED
    move.hit_effect.stages = 0


@on(Event.HIT, _COSTS_IN_PERCENT)
def pay_for_boosts(battle: Battle, attacker: Mon, cost: Setting) -> None:
    pay_hp(battle, attacker, attacker.max_hp * cost // 100)


@on(Event.MODIFY_MOVE, Move.CURSE)
def aim_curse(battle: Battle, move: MoveData, attacker: Mon, defender: Mon) -> None:
    if not has_type(battle, attacker, Type.GHOST):
        move.target = Target.SELF
    elif is_ally(attacker, defender):
        move.target = Target.RANDOM_NORMAL


@on(Event.TRY_HIT, Move.CURSE)
def curse_or_brace(battle: Battle, move: MoveData, attacker: Mon, defender: Mon) -> int | None:
    if has_type(battle, attacker, Type.GHOST):
        return ok_if(not (move.hit_effect.condition and has_volatile(battle, defender, Cond.CURSE)))
    move.hit_effect.condition, move.has_self_effect, move.self_effect.stages = 0, True, _CURSE_STAGES
    remove_from_mask(move.hears, Event.HIT)


@on(Event.HIT, Move.CURSE)
def pay_for_curse(battle: Battle, attacker: Mon) -> None:
    pay_hp(battle, attacker, attacker.max_hp // 2)


@on(Event.START, Cond.CURSE)
def become_cursed(battle: Battle, holder: Mon, this: int, source: Mon) -> None:
    log(battle, Line.START, holder, this, of(source))


@on(Event.MODIFY_MOVE, Move.GROWTH)
def grow_in_sun(battle: Battle, move: MoveData, attacker: Mon) -> None:
    if under_mega_sol(battle) and weather(battle) != Cond.SUN:
        move.hit_effect.stages = 0  # so it is on Showdown
    elif is_sun(weather_in_move(battle, attacker)):
        move.hit_effect.stages = times(move.hit_effect.stages, 2)


@on(Event.AFTER_MOVE_SECONDARY_SELF, {Move.FELL_STINGER: 3})
def exult(battle: Battle, attacker: Mon, defender: Mon, rise: Setting) -> None:
    if not defender.hp:
        boost(battle, attacker, stages(Stat.ATK, rise), attacker)


@on(Event.HIT, Move.PARTING_SHOT)
def leave_if_it_stings(battle: Battle, move: MoveData, attacker: Mon, defender: Mon) -> None:
    stung = boost(battle, defender, stages(Stat.ATK, -1, Stat.SPA, -1), attacker)
    move.self_switch = stung or has_ability(battle, defender, Ability.MIRROR_ARMOR)


@on(Event.TRY_HIT, Move.AUTOTOMIZE)
def need_room_to_speed_up(battle: Battle, attacker: Mon) -> int:
    limit = -MAX_STAGE if has_ability(battle, attacker, Ability.CONTRARY) else MAX_STAGE
    return ok_if(attacker.boosts[Stat.SPE] != limit)


@on(Event.HIT, Move.AUTOTOMIZE)
def shed_weight(battle: Battle, this: int, attacker: Mon) -> None:
    if attacker.weight > 1:
        attacker.weight = max(1, attacker.weight - 1000)
        log(battle, Line.START, attacker, this)


@on(Event.HIT, Move.VENOM_DRENCH)
def weaken_the_poisoned(battle: Battle, attacker: Mon, defender: Mon) -> int:
    drops = stages(Stat.ATK, -1, Stat.SPA, -1, Stat.SPE, -1)
    return ok_if(is_poison(defender.status) and boost(battle, defender, drops, attacker))


@on(
    Event.HIT_SIDE,
    {Move.MAGNETIC_FLUX: stages(Stat.DEF, 1, Stat.SPD, 1), Move.GEAR_UP: stages(Stat.ATK, 1, Stat.SPA, 1)},
)
def boost_magnets(battle: Battle, move: MoveData, attacker: Mon, defender: Mon, changes: Setting) -> int:
    magnets, boosted = 0, False
    for ally in allies(battle, defender):
        if is_magnet(battle, ally) and not is_behind_max_guard(battle, move, attacker, ally):
            magnets = joined(magnets, ally)
    for ally in members(battle, magnets):
        boosted = boost(battle, ally, changes, attacker, by_self=True) or boosted
    return ok_if(boosted)


@compiled
def is_behind_max_guard(battle: Battle, move: MoveData, attacker: Mon, mon: Mon) -> bool:
    """For moves that go over a side or the field, which no other protection stops."""
    return has_volatile(battle, mon, Cond.MAX_GUARD) and not worked(
        run_event(battle, Event.TRY_HIT, mon, attacker, move.id)
    )


@compiled
def is_magnet(battle: Battle, mon: Mon) -> bool:
    return mon.ability in (Ability.PLUS, Ability.MINUS) and not ignoring_ability(battle, mon)


@on(Event.HIT, Move.CLEAR_SMOG)
def reset_target(battle: Battle, defender: Mon) -> None:
    clear(defender.boosts)
    log(battle, Line.CLEARBOOST, defender)


@on(Event.HIT_FIELD, Move.HAZE)
@on(Event.HIT, Move.FREEZY_FROST)
def reset_everyone(battle: Battle) -> None:
    log(battle, Line.CLEARALLBOOST)
    for mon in actives(battle):
        clear(mon.boosts)


@on(Event.HIT, Move.TOPSY_TURVY)
def invert(battle: Battle, this: int, defender: Mon) -> int | None:
    if not stats_with_room(defender, Stat.EVASION, 0):
        return FAILED
    for stat in range(Stat.ATK, Stat.EVASION + 1):
        defender.boosts[stat] *= -1
    log(battle, Line.INVERTBOOST, defender, because(this))


@on(Event.HIT, Move.PSYCH_UP)
def copy_stages(battle: Battle, this: int, attacker: Mon, defender: Mon) -> None:
    copy(attacker.boosts, defender.boosts)
    copy_focus(battle, attacker, defender)
    log(battle, Line.COPYBOOST, attacker, who(defender), because(this))


@on(Event.HIT, Move.HEART_SWAP, {Move.POWER_SWAP: Stat.ATK, Move.GUARD_SWAP: Stat.DEF})
def swap_stages(battle: Battle, this: int, attacker: Mon, defender: Mon, physical: Setting) -> None:
    for stat in range(Stat.ATK, Stat.EVASION + 1):
        if not physical or stat in (physical, physical + 2):
            attacker.boosts[stat], defender.boosts[stat] = defender.boosts[stat], attacker.boosts[stat]
    swapped = Word.ATK_SPA if physical == Stat.ATK else Word.DEF_SPD if physical else 0
    log(battle, Line.SWAPBOOST, attacker, who(defender), swapped, because(this))


@on(Event.HIT, {Move.POWER_SPLIT: Stat.ATK, Move.GUARD_SPLIT: Stat.DEF})
def share_stats(battle: Battle, attacker: Mon, defender: Mon, physical: Setting) -> None:
    for stat in (physical, physical + 2):
        attacker.stats[stat] = defender.stats[stat] = (attacker.stats[stat] + defender.stats[stat]) // 2
    attacker.stats_altered = defender.stats_altered = True
    log_activation(battle, attacker, of(defender))


@on(Event.HIT, Move.SPEED_SWAP)
def swap_speeds(battle: Battle, attacker: Mon, defender: Mon) -> None:
    attacker.stats[Stat.SPE], defender.stats[Stat.SPE] = defender.stats[Stat.SPE], attacker.stats[Stat.SPE]
    attacker.stats_altered = defender.stats_altered = True
    log_activation(battle, attacker, of(defender))


_STAT_TRICKS = (Cond.POWER_TRICK, Cond.POWER_SHIFT)


@on(Event.START, dict.fromkeys(_STAT_TRICKS, Line.START))
@on(Event.END, dict.fromkeys(_STAT_TRICKS, Line.END))
@on(Event.COPY, *_STAT_TRICKS)
def trade_attack_for_defense(battle: Battle, holder: Mon, this: int, line: Setting) -> None:
    if line:
        log(battle, line, holder, this)
    holder.stats[Stat.ATK], holder.stats[Stat.DEF] = holder.stats[Stat.DEF], holder.stats[Stat.ATK]
    holder.stats_altered = True


@on(Event.RESTART, *_STAT_TRICKS)
def trade_back(battle: Battle, holder: Mon, this: int) -> None:
    remove_volatile(battle, holder, this)


@inlined
def set_stockpile_layers(state: EffectState, layers: int) -> None:
    state.tally = layers


@on(Event.TRY, Move.STOCKPILE, Move.SPIT_UP, Move.SWALLOW)
def check_stock(battle: Battle, this: int, move: MoveData, attacker: Mon) -> int:
    layers = volatile(battle, attacker, Cond.STOCKPILE).tally
    return ok_if(layers < 3 if this == Move.STOCKPILE else layers > 0 or move.cause == Cond.SNATCH)


@on((Event.START, Event.RESTART), Cond.STOCKPILE)
def stock_up(battle: Battle, holder: Mon, state: EffectState) -> None:
    """`count` is the changes that will undo its boosts."""
    state.tally += 1
    log(battle, Line.START, holder, Word.STOCKPILE_0 + state.tally)
    defense, special_defense = holder.boosts[Stat.DEF], holder.boosts[Stat.SPD]
    boost(battle, holder, stages(Stat.DEF, 1, Stat.SPD, 1), holder)
    state.count = plus_change(state.count, Stat.DEF, -int(holder.boosts[Stat.DEF] != defense))
    state.count = plus_change(state.count, Stat.SPD, -int(holder.boosts[Stat.SPD] != special_defense))


@on(Event.END, Cond.STOCKPILE)
def lose_stock(battle: Battle, holder: Mon, state: EffectState, this: int) -> None:
    if drops_in(state.count):
        boost(battle, holder, drops_in(state.count), holder)
    log(battle, Line.END, holder, this)


@on(Event.BASE_POWER_CALLBACK, Move.SPIT_UP)
def spit_stock(battle: Battle, attacker: Mon) -> int:
    return 100 * volatile(battle, attacker, Cond.STOCKPILE).tally or FAILED


@on(Event.AFTER_MOVE, Move.SPIT_UP)
def use_up_stock(battle: Battle, attacker: Mon) -> None:
    remove_volatile(battle, attacker, Cond.STOCKPILE)


@on(Event.HIT, Move.SWALLOW)
def swallow_stock(battle: Battle, attacker: Mon) -> int:
    layers = max(1, volatile(battle, attacker, Cond.STOCKPILE).tally)
    result = heal_or_fail(battle, attacker, scaled(attacker.max_hp, (1 << layers) / 8), attacker)
    use_up_stock(battle, attacker)
    return result
