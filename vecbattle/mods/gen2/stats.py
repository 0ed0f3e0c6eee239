"""Stats, which stop at 999, and the screens and items that count as part of them."""

from vecbattle.dex.ids import Cond, Item, Species, Stat
from vecbattle.engine.pokemon.boosts import MAX_STAGE, is_at_ceiling
from vecbattle.engine.pokemon.stats import action_speed, speed_of, staged_stat
from vecbattle.engine.state.battle import Battle, Mon
from vecbattle.engine.state.groups import side_of
from vecbattle.engine.state.queries import field_has, side_has
from vecbattle.engine.state.suppression import has_item
from vecbattle.jit import inlined, replaces
from vecbattle.mods.gen3.turns import QUICK_CLAW_SPEED

MAX_STAT = 999
# In percent, from 6 stages down to 6 up.
STAGE_PERCENTS = (25, 28, 33, 40, 50, 66, 100, 150, 200, 250, 300, 350, 400)


@inlined
def _with_item(mon: Mon, stat: int, value: int) -> int:
    species = mon.base_species
    if mon.item == Item.THICK_CLUB and stat == Stat.ATK and species in (Species.CUBONE, Species.MAROWAK):
        return 2 * value
    if mon.item == Item.LIGHT_BALL and stat == Stat.SPA and species == Species.PIKACHU:
        return 2 * value
    if mon.item == Item.METAL_POWDER and stat in (Stat.DEF, Stat.SPD) and species == Species.DITTO:
        return value * 3 // 2
    return value


@inlined
def current_stat(battle: Battle, mon: Mon, stat: int, staged: bool, burned: bool) -> int:
    """A screen counts along with the stage. A burn counts only if `burned` says so."""
    value = mon.stats[stat] * STAGE_PERCENTS[MAX_STAGE + mon.boosts[stat]] // 100 if staged else mon.stats[stat]
    if stat == Stat.SPE and mon.status == Cond.PARALYSIS:
        value //= 4
    elif stat == Stat.ATK and mon.status == Cond.BURN and burned:
        value //= 2
    value = max(1, min(MAX_STAT, value))
    if staged and stat in (Stat.DEF, Stat.SPD):
        if side_has(battle, side_of(battle, mon), Cond.REFLECT if stat == Stat.DEF else Cond.LIGHT_SCREEN):
            value *= 2
    return _with_item(mon, stat, value)


@replaces(staged_stat)
@inlined
def stat_without_burn(battle: Battle, mon: Mon, stat: int) -> int:
    return current_stat(battle, mon, stat, True, False)


@replaces(speed_of)
@inlined
def plain_speed(battle: Battle, mon: Mon) -> int:
    """No ability or item changes it."""
    return staged_stat(battle, mon, Stat.SPE)


@replaces(action_speed)
@inlined
def speed_in_queue(battle: Battle, mon: Mon) -> int:
    if battle.quick_claw_roll and has_item(battle, mon, Item.QUICK_CLAW):
        return QUICK_CLAW_SPEED
    return -speed_of(battle, mon) if field_has(battle, Cond.TRICK_ROOM) else speed_of(battle, mon)


@replaces(is_at_ceiling)
@inlined
def is_at_999(battle: Battle, mon: Mon, stat: int) -> bool:
    return stat <= Stat.SPE and staged_stat(battle, mon, stat) == MAX_STAT
