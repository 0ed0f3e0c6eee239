"""Moves that take more than one turn."""

from vecbattle.dex.events import Event, Scope
from vecbattle.dex.ids import RECHARGE, Ability, Cond, Item, Move, Species, Stat, Type
from vecbattle.dex.layout import MoveData
from vecbattle.dex.stages import stages
from vecbattle.dex.tables import DEX
from vecbattle.dex.variants import MECHANICS, SHAPE
from vecbattle.effects.common import always, says
from vecbattle.effects.conditions.weather import announce_own_sun
from vecbattle.effects.moves.rolling import stop_on_struggle
from vecbattle.effects.registry import Setting, on
from vecbattle.engine.events.dispatch import multiply, run_event, single_event
from vecbattle.engine.field.conditions import add_slot_condition, remove_slot_condition
from vecbattle.engine.field.targets import at_loc, loc_of, skips_charging
from vecbattle.engine.moves.hit_checks import try_hit
from vecbattle.engine.moves.using import activate, begin_move
from vecbattle.engine.pokemon.boosts import boost
from vecbattle.engine.pokemon.conditions import add_volatile, cure_status, drop_volatile, remove_volatile
from vecbattle.engine.pokemon.fainting import check_win
from vecbattle.engine.pokemon.formes import change_forme
from vecbattle.engine.pokemon.health import at_half_or_less
from vecbattle.engine.state.accessors import charged_move, set_charge
from vecbattle.engine.state.battle import Battle, EffectState, Mon
from vecbattle.engine.state.gimmicks import is_dynamaxed
from vecbattle.engine.state.groups import draw_member, foe_group, slot_count
from vecbattle.engine.state.log import log, still_move
from vecbattle.engine.state.outcomes import BLOCKED, FAILED, HANDLED
from vecbattle.engine.state.queries import has_volatile, source_of, volatile
from vecbattle.engine.state.records import Line, Word, because, titled, who
from vecbattle.engine.state.rng import draw_between
from vecbattle.engine.state.suppression import has_ability, has_item, is_rain, is_snow, weather_in_move
from vecbattle.jit import clear, compiled, inlined

_HIDING_MOVES = (Move.BOUNCE, Move.DIG, Move.DIVE, Move.FLY, Move.PHANTOM_FORCE, Move.SHADOW_FORCE)
_GLOWING_MOVES = (
    Move.FREEZE_SHOCK,
    Move.GEOMANCY,
    Move.ICE_BURN,
    Move.RAZOR_WIND,
    Move.SKY_ATTACK,
    Move.SOLAR_BEAM,
    Move.SOLAR_BLADE,
)
_STRENGTHENING_MOVES = {Move.METEOR_BEAM: Stat.SPA, Move.ELECTRO_SHOT: Stat.SPA, Move.SKULL_BASH: Stat.DEF}


@inlined
def _charge_of(move: int) -> int:
    return DEX.moves[move].own_condition or Cond.CHARGING


@compiled
def catch_prey(battle: Battle, mon: Mon, cause: int) -> None:
    if has_ability(battle, mon, Ability.GULP_MISSILE) and mon.species == Species.CRAMORANT:
        change_forme(
            battle, mon, Species.CRAMORANT_GORGING if at_half_or_less(mon) else Species.CRAMORANT_GULPING, cause
        )


@compiled
def log_instant_release(battle: Battle, move: MoveData, attacker: Mon, defender: Mon) -> None:
    still_move(battle)
    log(battle, Line.ANIM, attacker, move.id, who(defender))


@on(Event.TRY_MOVE, *_HIDING_MOVES, *_GLOWING_MOVES, _STRENGTHENING_MOVES)
def charge_first(
    battle: Battle, this: int, move: MoveData, attacker: Mon, defender: Mon, raised: Setting
) -> int | None:
    charge = _charge_of(this)
    if charged_move(volatile(battle, attacker, charge)) == this and remove_volatile(battle, attacker, charge):
        return None
    if this == Move.DIVE and not attacker.transformed:
        catch_prey(battle, attacker, this)
    log(battle, Line.PREPARE, attacker, this)
    if raised:
        boost(battle, attacker, stages(raised, 1), attacker)
    elif this in (Move.SOLAR_BEAM, Move.SOLAR_BLADE):
        announce_own_sun(battle, attacker)
    if skips_charging(battle, move, attacker):
        log_instant_release(battle, move, attacker, defender)
    elif run_event(battle, Event.CHARGE_MOVE, attacker, defender, this) != FAILED:
        add_volatile(battle, attacker, Cond.TWO_TURN_MOVE, defender)
        return BLOCKED


@on(Event.START, Cond.TWO_TURN_MOVE)
def start_charging(battle: Battle, holder: Mon, state: EffectState, move: MoveData, source: Mon) -> None:
    state.move, loc = move.id, holder.last_target_loc
    add_volatile(battle, holder, _charge_of(move.id), source)
    if move.cause:  # a called move has no chosen target to remember
        source = draw_member(battle, foe_group(battle, holder, True)) if source.fainted else source
        loc = loc_of(holder, source)
    charge = volatile(battle, holder, _charge_of(move.id))
    if charge.effect:
        set_charge(charge, move.id, loc)
    still_move(battle)
    run_event(battle, Event.PREPARE_HIT, holder, source, move.id)


@on(Event.END, Cond.TWO_TURN_MOVE)
def stop_charging(battle: Battle, holder: Mon, state: EffectState) -> None:
    remove_volatile(battle, holder, _charge_of(state.move))


@on(Event.MOVE_ABORTED, Cond.TWO_TURN_MOVE, Cond.DESTINY_BOND, Cond.BIDE)
def end_on_abort(battle: Battle, holder: Mon, this: int) -> None:
    remove_volatile(battle, holder, this)


@on(Event.LOCK_MOVE, Cond.TWO_TURN_MOVE, Cond.LOCKED_MOVE)
def repeat_move(battle: Battle, holder: Mon, state: EffectState, this: int) -> int | None:
    return None if this == Cond.LOCKED_MOVE and is_dynamaxed(battle, holder) else state.move


@on(Event.BASE_POWER, Move.SOLAR_BEAM, Move.SOLAR_BLADE)
def dim_in_bad_weather(battle: Battle, attacker: Mon) -> None:
    felt = weather_in_move(battle, attacker)
    if is_rain(felt) or is_snow(felt) or felt == Cond.SANDSTORM:
        multiply(battle, 0.5)


@inlined
def _hits_hidden_hard(hiding: int, move: int) -> bool:
    if hiding in (Cond.FLY, Cond.BOUNCE):
        return move in (Move.GUST, Move.TWISTER)
    return move in (Move.EARTHQUAKE, Move.MAGNITUDE) if hiding == Cond.DIG else move in (Move.SURF, Move.WHIRLPOOL)


@inlined
def reaches_sky(move: int) -> bool:
    aimed_up = move in (Move.THUNDER, Move.HURRICANE, Move.SKY_UPPERCUT, Move.SMACK_DOWN, Move.THOUSAND_ARROWS)
    return aimed_up or _hits_hidden_hard(Cond.FLY, move)


@on(Event.INVULNERABILITY, Cond.BOUNCE, Cond.FLY, Cond.DIG, Cond.DIVE)
def hide(this: int, move: MoveData) -> int | None:
    reached = reaches_sky(move.id) if this in (Cond.FLY, Cond.BOUNCE) else _hits_hidden_hard(this, move.id)
    return None if reached else FAILED


@on(Event.MODIFY_DAMAGE, Cond.FLY, Cond.DIG, Cond.DIVE, scope=Scope.SOURCE)
@on(Event.BASE_POWER, Cond.BOUNCE, scope=Scope.SOURCE)
def caught_hiding(battle: Battle, this: int, move: MoveData) -> None:
    if _hits_hidden_hard(this, move.id):
        multiply(battle, 2)


always(Event.INVULNERABILITY, FAILED, Cond.PHANTOM_FORCE, Cond.SHADOW_FORCE)


@inlined
def set_rampage(state: EffectState, move: int, turns_left: int) -> None:
    """Its `duration` is another matter: that runs out when a turn is missed."""
    state.move, state.count = move, turns_left


@on(Event.START, Cond.LOCKED_MOVE)
def start_rampage(battle: Battle, state: EffectState, cause: int) -> None:
    set_rampage(state, cause, draw_between(battle, 2, 3))


@on(Event.RESTART, Cond.LOCKED_MOVE)
def keep_rampaging(state: EffectState) -> None:
    if state.count >= 2:
        state.duration = 2


@on(Event.RESIDUAL, Cond.LOCKED_MOVE)
def tire(battle: Battle, holder: Mon, state: EffectState, this: int) -> None:
    state.count -= 1
    if holder.status == Cond.SLEEP:
        drop_volatile(battle, holder, this)


@on(Event.AFTER_MOVE, Cond.LOCKED_MOVE)
def stop_rampage(battle: Battle, holder: Mon, state: EffectState, this: int) -> None:
    if state.duration == 1:
        remove_volatile(battle, holder, this)


@on(Event.END, Cond.LOCKED_MOVE)
def reel_from_fatigue(battle: Battle, holder: Mon, state: EffectState) -> None:
    if state.count <= 1:
        add_volatile(battle, holder, Cond.CONFUSION)


@on(Event.START, Cond.MUST_RECHARGE)
def run_down(battle: Battle, holder: Mon) -> None:
    log(battle, Line.MUSTRECHARGE, holder)


@on(Event.BEFORE_MOVE, Cond.MUST_RECHARGE)
def recharge(battle: Battle, holder: Mon, this: int) -> int:
    log(battle, Line.CANT, holder, Word.RECHARGE)
    remove_volatile(battle, holder, this)
    remove_volatile(battle, holder, Cond.TRUANT)
    return BLOCKED


always(Event.LOCK_MOVE, RECHARGE, Cond.MUST_RECHARGE)
always(Event.LOCK_MOVE, Move.UPROAR, Cond.UPROAR)


says(Event.START, Cond.UPROAR, Line.START)
says(Event.END, Cond.UPROAR, Line.END)


@on(Event.TRY_HIT, Move.UPROAR)
def wake_everyone(battle: Battle, defender: Mon) -> None:
    for place in range(1, 3 if SHAPE.is_multi else slot_count(battle) + 1):
        for loc in (-place, place):
            mon = at_loc(battle, defender, loc + loc * (defender.side >> 1) if SHAPE.is_free_for_all else loc)
            if mon.status == Cond.SLEEP:
                cure_status(battle, mon)


@on(Event.RESIDUAL, Cond.UPROAR)
def keep_shouting(battle: Battle, holder: Mon, this: int) -> None:
    if has_volatile(battle, holder, Cond.THROAT_CHOP):
        remove_volatile(battle, holder, this)
    else:
        stop_on_struggle(battle, holder, this)
        log(battle, Line.START, holder, this, Word.UPKEEP)


@on(Event.SET_STATUS, Cond.UPROAR, scope=Scope.ANY)
def too_loud_to_sleep(battle: Battle, holder: Mon, this: int, target: Mon, status: int) -> int | None:
    if status == Cond.SLEEP:
        log(battle, Line.FAIL, target, status, because(this), Word.MSG if target == holder else 0)
        return BLOCKED


@inlined
def as_counted(battle: Battle, turns: int) -> int:
    """From Gen 8 on, the cartridge counts turns in one byte. Custom Game lets nothing overflow."""
    return turns & 255 if MECHANICS.turn_count_wraps and battle.rules.short_mask > 0 else turns


@inlined
def turn_counter(battle: Battle) -> int:
    return as_counted(battle, battle.turn - 1)


@on(Event.TRY, Move.FUTURE_SIGHT, Move.DOOM_DESIRE)
def foresee(battle: Battle, this: int, attacker: Mon, defender: Mon) -> int:
    if add_slot_condition(battle, defender, Cond.FUTURE_MOVE, attacker, this) == FAILED:
        return FAILED
    log(battle, Line.START, attacker, titled(this) if this == Move.FUTURE_SIGHT else this)
    return HANDLED


@inlined
def due_turn(state: EffectState) -> int:
    """When a Wish or a future move lands."""
    return state.count & 0xFFFF


@inlined
def foreseen_damage(state: EffectState) -> int:
    """Before Gen 5, a future move's damage is settled when it is used."""
    return state.count >> 16


@inlined
def set_foreseen_damage(state: EffectState, damage: int) -> None:
    state.count = damage << 16 | due_turn(state)


@inlined
def set_due_turn(state: EffectState, turn: int) -> None:
    state.count = turn


@on(Event.START, Cond.FUTURE_MOVE)
def set_date(battle: Battle, state: EffectState) -> None:
    set_due_turn(state, battle.turn + 1)


@on(Event.RESIDUAL, Cond.FUTURE_MOVE, Cond.WISH)
def come_due(battle: Battle, holder: Mon, state: EffectState, this: int) -> None:
    if turn_counter(battle) >= due_turn(state):
        remove_slot_condition(battle, holder, this)


@on(Event.END, Cond.FUTURE_MOVE)
def strike_from_the_past(battle: Battle, holder: Mon, state: EffectState) -> None:
    user = source_of(battle, state)
    if holder.fainted or holder == user:
        return
    log(battle, Line.END, holder, titled(state.cause))
    remove_volatile(battle, holder, Cond.PROTECT)
    remove_volatile(battle, holder, Cond.ENDURE)
    move = begin_move(battle, state.cause)
    clear(move.hears)
    move.ignored_immunities = 0
    if foreseen_damage(state):
        move.type, move.fixed_damage = Type.UNKNOWN, foreseen_damage(state)
    if MECHANICS.future_moves_feel_abilities:
        move.infiltrates = has_ability(battle, user, Ability.INFILTRATOR)
        if has_ability(battle, user, Ability.NORMALIZE):
            move.type = Type.NORMAL
    activate(battle, move, user, holder)
    try_hit(battle, move, user, holder.id)
    if has_item(battle, user, Item.LIFE_ORB):
        single_event(battle, user.item, Event.AFTER_MOVE_SECONDARY_SELF, user.item_state, user, holder)
    battle.active_move, battle.current_move = 0, 0
    check_win(battle)
