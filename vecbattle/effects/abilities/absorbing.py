"""Abilities that turn a kind of move to their holder's good."""

from vecbattle.dex.events import Event, Scope
from vecbattle.dex.ids import Ability, Cond, Stat, Type
from vecbattle.dex.layout import ALWAYS_HITS, TYPE_BITS, MoveData, Target
from vecbattle.dex.stages import stages
from vecbattle.effects.common import log_activation, log_immunity, says
from vecbattle.effects.registry import OFFENSE, Setting, on
from vecbattle.engine.events.dispatch import multiply
from vecbattle.engine.field.targets import is_valid_loc, loc_of
from vecbattle.engine.pokemon.boosts import boost
from vecbattle.engine.pokemon.conditions import add_volatile, remove_volatile
from vecbattle.engine.pokemon.health import heal
from vecbattle.engine.pokemon.types import TYPE_MASK
from vecbattle.engine.state.battle import Battle, Mon
from vecbattle.engine.state.gimmicks import base_max_hp
from vecbattle.engine.state.groups import is_ally, side_of
from vecbattle.engine.state.outcomes import BLOCKED, OK
from vecbattle.engine.state.queries import side_has
from vecbattle.engine.state.records import Line, titled
from vecbattle.engine.state.suppression import has_ability
from vecbattle.jit import inlined


@inlined
def _absorbed(battle: Battle, holder: Mon, gained: bool) -> int:
    if not gained:
        log_immunity(battle, holder)
    return BLOCKED


@on(Event.TRY_HIT, {Ability.WATER_ABSORB: Type.WATER, Ability.DRY_SKIN: Type.WATER})
@on(Event.TRY_HIT, {Ability.VOLT_ABSORB: Type.ELECTRIC, Ability.EARTH_EATER: Type.GROUND})
def absorb_as_hp(battle: Battle, holder: Mon, move: MoveData, attacker: Mon, absorbed: Setting) -> int | None:
    if move.type == absorbed and attacker != holder:
        return _absorbed(battle, holder, heal(battle, holder, base_max_hp(battle, holder) // 4, attacker))


_ABSORBED_AS_STAGES = {
    Ability.LIGHTNING_ROD: (Type.ELECTRIC, stages(Stat.SPA, 1)),
    Ability.MOTOR_DRIVE: (Type.ELECTRIC, stages(Stat.SPE, 1)),
    Ability.SAP_SIPPER: (Type.GRASS, stages(Stat.ATK, 1)),
    Ability.STORM_DRAIN: (Type.WATER, stages(Stat.SPA, 1)),
    Ability.WELL_BAKED_BODY: (Type.FIRE, stages(Stat.DEF, 2)),
}


@on(Event.TRY_HIT, {ability: kind | gain << TYPE_BITS for ability, (kind, gain) in _ABSORBED_AS_STAGES.items()})
def absorb_as_stages(battle: Battle, holder: Mon, move: MoveData, attacker: Mon, rule: Setting) -> int | None:
    if move.type == rule & TYPE_MASK and attacker != holder:
        return _absorbed(battle, holder, boost(battle, holder, rule >> TYPE_BITS, attacker))


@on(Event.TRY_HIT_SIDE, Ability.SAP_SIPPER, scope=Scope.ALLY)
def sip_from_partner(battle: Battle, holder: Mon, move: MoveData, attacker: Mon) -> None:
    if move.type == Type.GRASS and attacker != holder and is_ally(attacker, holder):
        boost(battle, holder, stages(Stat.ATK, 1), attacker)


@on(Event.REDIRECT_TARGET, {Ability.LIGHTNING_ROD: Type.ELECTRIC, Ability.STORM_DRAIN: Type.WATER}, scope=Scope.ANY)
def draw_in(battle: Battle, holder: Mon, move: MoveData, attacker: Mon, aimed_at: int, drawn: Setting) -> int | None:
    reach = Target.NORMAL if move.target == Target.ADJACENT_FOE else move.target
    if move.type == drawn and not move.pledge_combo and is_valid_loc(battle, attacker, loc_of(attacker, holder), reach):
        move.smart_target = False
        if aimed_at != holder.id:
            log_activation(battle, holder)
        return holder.id


@on(Event.TRY_HIT, Ability.FLASH_FIRE)
def catch_flame(battle: Battle, holder: Mon, move: MoveData, attacker: Mon) -> int | None:
    if move.type == Type.FIRE and attacker != holder:
        move.accuracy = ALWAYS_HITS
        return _absorbed(battle, holder, add_volatile(battle, holder, Cond.FLASH_FIRE, attacker) == OK)


@on(OFFENSE, Cond.FLASH_FIRE)
def burn_hotter(battle: Battle, holder: Mon, move: MoveData) -> None:
    if move.type == Type.FIRE and has_ability(battle, holder, Ability.FLASH_FIRE):
        multiply(battle, 1.5)


@on(Event.END, {Ability.FLASH_FIRE: Cond.FLASH_FIRE, Ability.UNBURDEN: Cond.UNBURDEN})
def end_own_condition(battle: Battle, holder: Mon, condition: Setting) -> None:
    remove_volatile(battle, holder, condition)


says(Event.START, Cond.FLASH_FIRE, Line.START, titled(Ability.FLASH_FIRE))
says(Event.END, Cond.FLASH_FIRE, Line.END, titled(Ability.FLASH_FIRE), silent=True)


@on(Event.TRY_HIT, Ability.WIND_RIDER)
def ride_wind(battle: Battle, holder: Mon, move: MoveData, attacker: Mon) -> int | None:
    if move.wind and attacker != holder:
        return _absorbed(battle, holder, boost(battle, holder, stages(Stat.ATK, 1), holder))


@on(Event.START, Ability.WIND_RIDER)
def ride_tailwind(battle: Battle, holder: Mon) -> None:
    if side_has(battle, side_of(battle, holder), Cond.TAILWIND):
        boost(battle, holder, stages(Stat.ATK, 1), holder)


@on(Event.SIDE_CONDITION_START, Ability.WIND_RIDER, Ability.WIND_POWER)
def catch_tailwind(battle: Battle, holder: Mon, this: int, cause: int) -> None:
    if cause == Cond.TAILWIND and this == Ability.WIND_RIDER:
        ride_tailwind(battle, holder)
    elif cause == Cond.TAILWIND:
        add_volatile(battle, holder, Cond.CHARGE)


@on(Event.DAMAGING_HIT, Ability.WIND_POWER, Ability.ELECTROMORPHOSIS)
def charge_from_hit(battle: Battle, holder: Mon, this: int, move: MoveData) -> None:
    if move.wind or this == Ability.ELECTROMORPHOSIS:
        add_volatile(battle, holder, Cond.CHARGE)
