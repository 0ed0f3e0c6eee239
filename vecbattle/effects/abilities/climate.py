"""Abilities that set, stop or thrive in a weather or a terrain."""

from vecbattle.dex.events import Event, Scope
from vecbattle.dex.ids import Ability, Cond, Item, Species, Stat, Type
from vecbattle.dex.layout import MoveData
from vecbattle.dex.tables import DEX
from vecbattle.effects.common import log_activation, says
from vecbattle.effects.conditions.terrain import terrain_type
from vecbattle.effects.conditions.weather import is_strong_weather
from vecbattle.effects.moves.identity import retype
from vecbattle.effects.registry import X1_3, X1_33, Setting, on
from vecbattle.engine.events.dispatch import each_event, multiply
from vecbattle.engine.field.conditions import clear_terrain, clear_weather, set_terrain, set_weather
from vecbattle.engine.pokemon.conditions import add_volatile, drop_volatile, remove_volatile
from vecbattle.engine.pokemon.health import heal, hurt
from vecbattle.engine.pokemon.stats import best_stat
from vecbattle.engine.pokemon.types import set_types, types_of
from vecbattle.engine.state.accessors import set_ending
from vecbattle.engine.state.battle import Battle, EffectState, Mon
from vecbattle.engine.state.gimmicks import base_max_hp
from vecbattle.engine.state.groups import actives
from vecbattle.engine.state.log import log
from vecbattle.engine.state.outcomes import FAILED, OK
from vecbattle.engine.state.queries import volatile
from vecbattle.engine.state.records import Line, Word, titled
from vecbattle.engine.state.suppression import has_ability, ignoring_ability, in_rain, in_sun, is_snow, weather
from vecbattle.jit import inlined

_STRONG_WEATHERS = {
    Ability.DESOLATE_LAND: Cond.DESOLATE_LAND,
    Ability.PRIMORDIAL_SEA: Cond.PRIMORDIAL_SEA,
    Ability.DELTA_STREAM: Cond.DELTA_STREAM,
}


@on(Event.START, {Ability.DROUGHT: Cond.SUN, Ability.DRIZZLE: Cond.RAIN})
def summon_weather_unless_reverting(battle: Battle, holder: Mon, summoned: Setting) -> None:
    titan = Species.GROUDON if summoned == Cond.SUN else Species.KYOGRE
    orb = Item.RED_ORB if summoned == Cond.SUN else Item.BLUE_ORB
    if holder.species != titan or holder.item != orb:
        set_weather(battle, summoned, holder)


@on(Event.START, _STRONG_WEATHERS)
@on(Event.START, {Ability.SAND_STREAM: Cond.SANDSTORM, Ability.SNOW_WARNING: Cond.SNOW})
@on(Event.DAMAGING_HIT, {Ability.SAND_SPIT: Cond.SANDSTORM})
def summon_weather(battle: Battle, holder: Mon, summoned: Setting) -> None:
    set_weather(battle, summoned, holder)


@on(Event.SET_WEATHER, _STRONG_WEATHERS, scope=Scope.ANY)
def hold_weather(battle: Battle, cause: int, own: Setting) -> int | None:
    return FAILED if battle.weather == own and not is_strong_weather(cause) else None


@on(Event.END, *_STRONG_WEATHERS)
def take_weather_along(battle: Battle, holder: Mon, this: int) -> None:
    sky = battle.conditions[battle.weather_list.first]
    if sky.source != holder.id:
        return
    for mon in actives(battle):
        if mon != holder and has_ability(battle, mon, this):
            sky.source = mon.id
            return
    clear_weather(battle)


@on(Event.START, Ability.AIR_LOCK, Ability.CLOUD_NINE)
@on(Event.END, {Ability.AIR_LOCK: True, Ability.CLOUD_NINE: True})
def still_the_weather(battle: Battle, state: EffectState, ending: Setting) -> None:
    set_ending(state, bool(ending))
    each_event(battle, Event.WEATHER_CHANGE)


@on(Event.SWITCH_IN, Ability.AIR_LOCK, Ability.CLOUD_NINE)
def announce_calm(battle: Battle, holder: Mon, this: int) -> None:
    log(battle, Line.ABILITY, holder, this)
    each_event(battle, Event.WEATHER_CHANGE)


@on(Event.AFTER_TERASTALLIZATION, Ability.TERAFORM_ZERO)
def clear_the_field(battle: Battle, holder: Mon, this: int) -> None:
    if holder.base_species == Species.TERAPAGOS_STELLAR and (battle.weather or battle.terrain):
        log(battle, Line.ABILITY, holder, this)
        clear_weather(battle)
        clear_terrain(battle)


@on(Event.START, {Ability.ELECTRIC_SURGE: Cond.ELECTRIC_TERRAIN, Ability.GRASSY_SURGE: Cond.GRASSY_TERRAIN})
@on(Event.START, {Ability.MISTY_SURGE: Cond.MISTY_TERRAIN, Ability.PSYCHIC_SURGE: Cond.PSYCHIC_TERRAIN})
@on(Event.DAMAGING_HIT, {Ability.SEED_SOWER: Cond.GRASSY_TERRAIN})
def summon_terrain(battle: Battle, holder: Mon, summoned: Setting) -> None:
    set_terrain(battle, summoned, holder)


@on(Event.START, Ability.HADRON_ENGINE)
def start_engine(battle: Battle, holder: Mon) -> None:
    if set_terrain(battle, Cond.ELECTRIC_TERRAIN, holder) != OK:
        log_activation(battle, holder)


@on(Event.START, Ability.ORICHALCUM_PULSE)
def start_pulse(battle: Battle, holder: Mon, this: int) -> None:
    if set_weather(battle, Cond.SUN, holder) == OK:
        log(battle, Line.ACTIVATE, holder, this, Word.SOURCE)
    elif weather(battle) == Cond.SUN:
        log_activation(battle, holder)


@inlined
def _enjoys(battle: Battle, mon: Mon, climate: int) -> bool:
    if climate == Cond.SUN:
        return in_sun(battle, mon)
    if climate == Cond.SNOW:
        return is_snow(weather(battle))
    return in_rain(battle, mon) if climate == Cond.RAIN else climate == battle.terrain or climate == weather(battle)


@on(Event.MODIFY_SPE, {Ability.CHLOROPHYLL: Cond.SUN, Ability.SWIFT_SWIM: Cond.RAIN, Ability.SAND_RUSH: Cond.SANDSTORM})
@on(Event.MODIFY_SPE, {Ability.SLUSH_RUSH: Cond.SNOW, Ability.SURGE_SURFER: Cond.ELECTRIC_TERRAIN})
def double_in_climate(battle: Battle, holder: Mon, climate: Setting) -> None:
    if _enjoys(battle, holder, climate):
        multiply(battle, 2)


@on(Event.MODIFY_SPA, {Ability.SOLAR_POWER: Cond.SUN})
@on(Event.MODIFY_DEF, {Ability.GRASS_PELT: Cond.GRASSY_TERRAIN})
def add_half_in_climate(battle: Battle, holder: Mon, climate: Setting) -> None:
    if _enjoys(battle, holder, climate):
        multiply(battle, 1.5)


@on(Event.MODIFY_ATK, {Ability.ORICHALCUM_PULSE: Cond.SUN})
@on(Event.MODIFY_SPA, {Ability.HADRON_ENGINE: Cond.ELECTRIC_TERRAIN})
def add_a_third_in_climate(battle: Battle, holder: Mon, climate: Setting) -> None:
    if _enjoys(battle, holder, climate):
        multiply(battle, X1_33)


@on(Event.MODIFY_ACCURACY, {Ability.SAND_VEIL: Cond.SANDSTORM, Ability.SNOW_CLOAK: Cond.SNOW})
def hide_in_climate(battle: Battle, holder: Mon, climate: Setting) -> None:
    if _enjoys(battle, holder, climate):
        multiply(battle, 3277 / 4096)


@on(Event.BASE_POWER, Ability.SAND_FORCE)
def harness_sand(battle: Battle, move: MoveData) -> None:
    if move.type in (Type.ROCK, Type.GROUND, Type.STEEL) and weather(battle) == Cond.SANDSTORM:
        multiply(battle, X1_3)


@on(Event.IMMUNITY, dict.fromkeys((Ability.SAND_FORCE, Ability.SAND_RUSH, Ability.SAND_VEIL), Cond.SANDSTORM))
@on(Event.IMMUNITY, dict.fromkeys((Ability.ICE_BODY, Ability.SNOW_CLOAK), Cond.HAIL))
def ignore_own_weather(condition: int, own: Setting) -> int | None:
    return FAILED if condition == own else None


@on(Event.IMMUNITY, Cond.DIG, Cond.DIVE)
def ignore_weather(condition: int) -> int | None:
    return FAILED if condition in (Cond.SANDSTORM, Cond.HAIL) else None


@on(Event.IMMUNITY, Ability.OVERCOAT, Item.SAFETY_GOGGLES)
def ignore_weather_and_powder(condition: int) -> int | None:
    return FAILED if condition in (Cond.SANDSTORM, Cond.HAIL, Cond.POWDER) else None


@on(Event.WEATHER, {Ability.ICE_BODY: Cond.SNOW, Ability.RAIN_DISH: Cond.RAIN})
def heal_in_weather(battle: Battle, holder: Mon, climate: Setting) -> None:
    if _enjoys(battle, holder, climate):
        heal(battle, holder, base_max_hp(battle, holder) // 16)


@on(Event.WEATHER, Ability.DRY_SKIN, Ability.SOLAR_POWER)
def dry_out_or_soak(battle: Battle, holder: Mon, this: int) -> None:
    if in_sun(battle, holder):
        hurt(battle, holder, base_max_hp(battle, holder) // 8, holder)
    elif this == Ability.DRY_SKIN and in_rain(battle, holder):
        heal(battle, holder, base_max_hp(battle, holder) // 8)


@on((Event.START, Event.TERRAIN_CHANGE), Ability.MIMICRY)
def mimic_terrain(battle: Battle, holder: Mon, this: int) -> None:
    types = terrain_type(battle.terrain) or DEX.species[holder.base_species].types
    if types == types_of(battle, holder):
        return
    if battle.terrain or holder.transformed:
        retype(battle, holder, types, this)
    elif set_types(holder, types):
        log_activation(battle, holder)
        log(battle, Line.END, holder, Word.TYPECHANGE, Word.SILENT)


_PARADOX_CONDITIONS = {Ability.PROTOSYNTHESIS: Cond.PROTOSYNTHESIS, Ability.QUARK_DRIVE: Cond.QUARK_DRIVE}


@inlined
def powers_paradox(battle: Battle, condition: int) -> bool:
    return weather(battle) == Cond.SUN if condition == Cond.PROTOSYNTHESIS else battle.terrain == Cond.ELECTRIC_TERRAIN


@on(Event.START, _PARADOX_CONDITIONS)
@on(Event.WEATHER_CHANGE, {Ability.PROTOSYNTHESIS: Cond.PROTOSYNTHESIS})
@on(Event.TERRAIN_CHANGE, {Ability.QUARK_DRIVE: Cond.QUARK_DRIVE})
def draw_on_climate(battle: Battle, holder: Mon, condition: Setting) -> None:
    if powers_paradox(battle, condition):
        add_volatile(battle, holder, condition)
    elif volatile(battle, holder, condition).cause != Item.BOOSTER_ENERGY:
        remove_volatile(battle, holder, condition)


@on(Event.END, _PARADOX_CONDITIONS)
def power_down(battle: Battle, holder: Mon, condition: Setting) -> None:
    drop_volatile(battle, holder, condition)
    log(battle, Line.END, holder, condition, Word.SILENT)


@inlined
def set_boosted_stat(state: EffectState, stat: int) -> None:
    state.tally = stat


@on(Event.START, {Cond.PROTOSYNTHESIS: Word.PROTOSYNTHESIS_HP, Cond.QUARK_DRIVE: Word.QUARK_DRIVE_HP})
def power_up(battle: Battle, holder: Mon, state: EffectState, cause: int, first_word: Setting) -> None:
    log(battle, Line.ACTIVATE, holder, titled(holder.ability), Word.FROMITEM if cause == Item.BOOSTER_ENERGY else 0)
    state.tally = best_stat(battle, holder, True)
    log(battle, Line.START, holder, first_word + state.tally)


def _strengthen_best_stat(battle: Battle, holder: Mon, state: EffectState, stat: Setting) -> None:
    if state.tally == stat and not ignoring_ability(battle, holder):
        multiply(battle, 1.5 if stat == Stat.SPE else X1_3)


for _condition in _PARADOX_CONDITIONS.values():
    says(Event.END, _condition, Line.END)
    for _stat in range(Stat.ATK, Stat.SPE + 1):
        on(Event(Event.MODIFY_ATK + _stat - Stat.ATK), {_condition: _stat})(_strengthen_best_stat)
