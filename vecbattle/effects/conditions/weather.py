"""The weathers."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Ability, Cond, Item, Move, Type
from vecbattle.dex.layout import Category, MoveData
from vecbattle.dex.variants import MECHANICS
from vecbattle.effects.common import credit, credit_holder, extended_by
from vecbattle.effects.registry import Setting, on
from vecbattle.engine.events.dispatch import each_event, multiply, scaled, update_all
from vecbattle.engine.pokemon.health import hurt
from vecbattle.engine.pokemon.types import can_suffer, has_type
from vecbattle.engine.state.battle import NOBODY, Battle, Mon
from vecbattle.engine.state.gimmicks import base_max_hp
from vecbattle.engine.state.log import log, log_failure
from vecbattle.engine.state.outcomes import BLOCKED, FAILED
from vecbattle.engine.state.records import Line, Token, Word, titled, token
from vecbattle.engine.state.suppression import in_sun, is_sun, under_mega_sol, weather, weather_for, weather_in_move
from vecbattle.jit import compiled, inlined

_STRONG_WEATHERS = (Cond.DESOLATE_LAND, Cond.PRIMORDIAL_SEA, Cond.DELTA_STREAM)
_WEATHERS = (Cond.SUN, Cond.RAIN, Cond.SANDSTORM, Cond.HAIL, Cond.SNOW, *_STRONG_WEATHERS)

extended_by(Item.HEAT_ROCK, Cond.SUN)
extended_by(Item.DAMP_ROCK, Cond.RAIN)
extended_by(Item.SMOOTH_ROCK, Cond.SANDSTORM)
extended_by(Item.ICY_ROCK, Cond.HAIL, Cond.SNOW)


@on(Event.FIELD_START, *_WEATHERS)
def weather_begins(battle: Battle, this: int, source: Mon, cause: int) -> None:
    log(battle, Line.WEATHER, NOBODY, this, credit(cause), credit_holder(cause, source))


@on(Event.FIELD_RESIDUAL, *_WEATHERS)
def weather_goes_on(battle: Battle, this: int) -> None:
    log(battle, Line.WEATHER, NOBODY, this, Word.UPKEEP)
    if this not in (Cond.SANDSTORM, Cond.HAIL, Cond.SNOW) or weather(battle):
        each_event(battle, Event.WEATHER)
        if MECHANICS.updates_after_weather:
            update_all(battle)


@on(Event.FIELD_END, *_WEATHERS)
def weather_ends(battle: Battle) -> None:
    log(battle, Line.WEATHER, NOBODY, Word.NONE)


@on(Event.WEATHER_MODIFY_DAMAGE, Cond.SUN, Cond.RAIN, Cond.DESOLATE_LAND, Cond.PRIMORDIAL_SEA)
def favour_fire_or_water(battle: Battle, this: int, move: MoveData, attacker: Mon, defender: Mon) -> None:
    if this == Cond.SUN and move.id == Move.HYDRO_STEAM and in_sun(battle, attacker):
        multiply(battle, 1.5)
    elif move.type in (Type.FIRE, Type.WATER) and weather_for(battle, defender):
        if (move.type == Type.FIRE) == is_sun(this):
            multiply(battle, 1.5)
        elif this in (Cond.SUN, Cond.RAIN):
            multiply(battle, 0.5)


@on(Event.WEATHER_MODIFY_DAMAGE, Ability.MEGA_SOL)
def bring_own_sun(battle: Battle, move: MoveData, damage: int) -> int:
    """Its answer keeps the real weather from being asked."""
    if move.type == Type.FIRE or move.id == Move.HYDRO_STEAM:
        multiply(battle, 1.5)
    elif move.type == Type.WATER:
        multiply(battle, 0.5)
    return damage


@compiled
def announce_own_sun(battle: Battle, mon: Mon) -> None:
    if under_mega_sol(battle) and weather(battle) != Cond.SUN:
        log(battle, Line.ACTIVATE, mon, titled(Ability.MEGA_SOL))


@on(Event.IMMUNITY, Cond.SUN, Cond.DESOLATE_LAND)
def keep_thawed(battle: Battle, this: int, target: Mon, condition: int) -> int | None:
    if condition == Cond.FREEZE and weather_in_move(battle, target) == this:
        return FAILED


@on(Event.WEATHER, Cond.SANDSTORM, Cond.HAIL)
def buffet(battle: Battle, this: int, target: Mon) -> None:
    if target.hp and can_suffer(battle, target, this):
        hurt(battle, target, base_max_hp(battle, target) // 16)


@on(Event.MODIFY_SPD, {Cond.SANDSTORM: Type.ROCK})
@on(Event.MODIFY_DEF, {Cond.SNOW: Type.ICE})
def toughen_natives(battle: Battle, defender: Mon, stat: int, native: Setting) -> int | None:
    if has_type(battle, defender, native) and not under_mega_sol(battle):
        return scaled(stat, 1.5)


@on(Event.TRY_MOVE, {Cond.DESOLATE_LAND: Type.WATER, Cond.PRIMORDIAL_SEA: Type.FIRE})
def snuff_out(battle: Battle, this: int, move: MoveData, attacker: Mon, doomed: Setting) -> int | None:
    if move.type == doomed and move.category != Category.STATUS:
        name = Ability.DESOLATE_LAND if this == Cond.DESOLATE_LAND else Ability.PRIMORDIAL_SEA
        log_failure(battle, attacker, move.id, token(Token.FROM_NAME, name))
        return BLOCKED


@on(Event.EFFECTIVENESS, Cond.DELTA_STREAM)
def shield_flyers(battle: Battle, move: MoveData, steps: int) -> int | None:
    if battle.defending_type == Type.FLYING and steps > 0 and move.category != Category.STATUS:
        log(battle, Line.FIELDACTIVATE, NOBODY, Word.DELTA_STREAM)
        return 0


@inlined
def is_strong_weather(condition: int) -> bool:
    return condition in _STRONG_WEATHERS
