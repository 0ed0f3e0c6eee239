"""When abilities, items and weather are there but do nothing."""

from vecbattle.dex.ids import Ability, Cond, Item
from vecbattle.dex.tables import DEX
from vecbattle.dex.variants import MECHANICS
from vecbattle.engine.state.accessors import is_ending
from vecbattle.engine.state.battle import Battle, Mon
from vecbattle.engine.state.groups import actives, mon_of
from vecbattle.engine.state.queries import active_move, field_has, has_volatile
from vecbattle.jit import compiled, inlined


@inlined
def is_item_barred(battle: Battle, mon: Mon) -> bool:
    return field_has(battle, Cond.MAGIC_ROOM) or has_volatile(battle, mon, Cond.EMBARGO)


@compiled
def _is_muted(battle: Battle, mon: Mon) -> bool:
    ability = DEX.effects[mon.ability]
    if ability.no_transform and mon.transformed:
        return True
    if ability.cant_suppress:
        return False
    if has_volatile(battle, mon, Cond.GASTRO_ACID):
        return True
    if mon.ability == Ability.NEUTRALIZING_GAS or has_volatile(battle, mon, Cond.COMMANDING):
        return False
    if mon.item == Item.ABILITY_SHIELD and not is_item_barred(battle, mon):
        return False
    for other in actives(battle):
        leaking = other.ability == Ability.NEUTRALIZING_GAS and not is_ending(other.ability_state)
        if leaking and not other.transformed and not has_volatile(battle, other, Cond.GASTRO_ACID):
            return True
    return False


@inlined
def _is_inert(mon: Mon) -> bool:
    return not mon.is_active if MECHANICS.bench_is_inert else not mon.id


@inlined
def ignoring_ability(battle: Battle, mon: Mon) -> bool:
    return _is_inert(mon) or (battle.abilities_muted and _is_muted(battle, mon))


@inlined
def has_ability(battle: Battle, mon: Mon, ability: int) -> bool:
    return mon.ability == ability and not ignoring_ability(battle, mon)


@inlined
def ignoring_item(battle: Battle, mon: Mon) -> bool:
    if _is_inert(mon) or is_item_barred(battle, mon):
        return not DEX.effects[mon.item].is_primal_orb
    return has_ability(battle, mon, Ability.KLUTZ) and not DEX.effects[mon.item].ignore_klutz


@inlined
def has_item(battle: Battle, mon: Mon, item: int) -> bool:
    return mon.item == item and not ignoring_item(battle, mon)


@compiled
def mold_is_broken(battle: Battle, mon: Mon) -> bool:
    """Whether the move in progress ignores this Pokémon's ability."""
    if not active_move(battle).ignore_ability or (MECHANICS.mold_breaker_spares_user and battle.active_user == mon.id):
        return False
    return mon_of(battle, battle.active_user).is_active and not has_item(battle, mon, Item.ABILITY_SHIELD)


@compiled
def weather_is_suppressed(battle: Battle) -> bool:
    for mon in actives(battle):
        if (
            DEX.effects[mon.ability].suppress_weather
            and not is_ending(mon.ability_state)
            and not ignoring_ability(battle, mon)
        ):
            return True
    return False


@inlined
def weather(battle: Battle) -> int:
    return battle.weather if battle.weather and not weather_is_suppressed(battle) else 0


@inlined
def is_sun(condition: int) -> bool:
    return condition in (Cond.SUN, Cond.DESOLATE_LAND)


@inlined
def is_rain(condition: int) -> bool:
    return condition in (Cond.RAIN, Cond.PRIMORDIAL_SEA)


@inlined
def is_snow(condition: int) -> bool:
    return condition in (Cond.SNOW, Cond.HAIL)


@compiled
def weather_for(battle: Battle, mon: Mon) -> int:
    felt = weather(battle)
    return 0 if (is_sun(felt) or is_rain(felt)) and has_item(battle, mon, Item.UTILITY_UMBRELLA) else felt


@inlined
def in_sun(battle: Battle, mon: Mon) -> bool:
    return is_sun(battle.weather) and weather_for(battle, mon) != 0


@inlined
def in_rain(battle: Battle, mon: Mon) -> bool:
    return is_rain(battle.weather) and weather_for(battle, mon) != 0


@inlined
def under_mega_sol(battle: Battle) -> bool:
    """Whether the move in progress acts as in sun, whatever the weather."""
    return has_ability(battle, mon_of(battle, battle.active_user), Ability.MEGA_SOL)


@compiled
def weather_in_move(battle: Battle, mon: Mon) -> int:
    """What moves, and the weather itself, go by. Abilities go by `weather_for`."""
    return Cond.SUN if under_mega_sol(battle) else weather_for(battle, mon)
