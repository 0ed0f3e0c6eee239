"""Stats, from the formula to the number that a battle uses."""

from vecbattle.dex.events import Event
from vecbattle.dex.formats import Rules
from vecbattle.dex.ids import Cond, Stat
from vecbattle.dex.tables import DEX
from vecbattle.dex.variants import MECHANICS
from vecbattle.engine.events.dispatch import run_event
from vecbattle.engine.events.speed_sort import has_speed_tie, set_speed
from vecbattle.engine.state.battle import NOBODY, Battle, Mon
from vecbattle.engine.state.groups import members
from vecbattle.engine.state.listener_masks import in_mask, is_heard
from vecbattle.engine.state.outcomes import FAILED
from vecbattle.engine.state.queries import field_has
from vecbattle.jit import compiled, inlined, stage
from vecbattle.teams.builds import Build

_SPEED_CAP = 10000
_PLAIN_SPEEDS = 8191  # up to here neither the cap nor the cartridge's 13 bits change a speed
_STAT_POINT_LEVEL = 50  # stats are those of this level, whatever the Pokémon's own


@inlined
def _training(build: Build, stat: int) -> int:
    if MECHANICS.stat_points:
        return 31 + max(0, 2 * build.evs[stat] - 1)
    return (build.ivs[stat] & ~1 if MECHANICS.ivs_are_dvs else build.ivs[stat]) + (build.evs[stat] >> 2)


@inlined
def natural_stat(rules: Rules, build: Build, species: int, stat: int) -> int:
    level = _STAT_POINT_LEVEL if MECHANICS.stat_points and not rules.level_clause_mod else build.level
    points = 2 * DEX.species[species].base_stats[stat] + _training(build, stat)
    if stat == Stat.HP:
        return DEX.species[species].fixed_hp or (points + 100) * level // 100 + 10
    value = points * level // 100 + 5
    nature = DEX.natures[build.nature]
    if nature.plus == stat:
        return ((min(value, 595) if rules.overflow_stat_mod else value) * 110 & rules.short_mask) // 100
    if nature.minus == stat:
        return ((min(value, 728) if rules.overflow_stat_mod else value) * 90 & rules.short_mask) // 100
    return value


@inlined
def at_stage(value: int, stage: int) -> int:
    return value * (2 + stage) >> 1 if stage >= 0 else value * 2 // (2 - stage)


@stage
@inlined
def counted_stage(battle: Battle, owner: Mon, stat: int, stage: int) -> int:
    """The stage, unless something such as Unaware ignores it."""
    return 0 if run_event(battle, Event.MODIFY_BOOST, owner, NOBODY, 0, stat) == FAILED else stage


@inlined
def _in_wonder_room(battle: Battle, stat: int) -> int:
    swapped = field_has(battle, Cond.WONDER_ROOM) and stat in (Stat.DEF, Stat.SPD)
    return Stat.DEF + Stat.SPD - stat if swapped else stat


@inlined
def fighting_stat(battle: Battle, mon: Mon, stat: int, stage: int, owner: Mon) -> int:
    """For the damage formula. `owner` is who wields the stat: Foul Play's user wields its target's."""
    return at_stage(mon.stats[_in_wonder_room(battle, stat)], counted_stage(battle, owner, stat, stage))


@stage
@compiled
def staged_stat(battle: Battle, mon: Mon, stat: int) -> int:
    """With its stage and no other modifier. Here Showdown lets Wonder Room swap the stages, not the stats."""
    return at_stage(mon.stats[stat], mon.boosts[_in_wonder_room(battle, stat)])


@compiled
def best_stat(battle: Battle, mon: Mon, staged: bool) -> int:
    best, highest = Stat.ATK, 0
    for stat in range(Stat.ATK, Stat.SPE + 1):
        value = staged_stat(battle, mon, stat) if staged else mon.stats[stat]
        if value > highest:
            best, highest = stat, value
    return best


@inlined
def _speed_stage_is_heard(battle: Battle, mon: Mon) -> bool:
    """Another's Unaware leaves Speed alone, so it matters only where two of them tie."""
    return is_heard(battle, mon, Event.MODIFY_BOOST) and (
        in_mask(mon.hears, Event.MODIFY_BOOST) or has_speed_tie(battle, battle.slotted)
    )


@stage
@inlined
def speed_of(battle: Battle, mon: Mon) -> int:
    boost = mon.boosts[Stat.SPE]
    if _speed_stage_is_heard(battle, mon):
        boost = counted_stage(battle, mon, Stat.SPE, boost)
    speed = run_event(battle, Event.MODIFY_SPE, mon, NOBODY, 0, at_stage(mon.stats[Stat.SPE], boost))
    return min(speed, _SPEED_CAP) if battle.rules.speed_mask > 0 else speed


@compiled(cold=True)
def _modified_action_speed(battle: Battle, mon: Mon) -> int:
    speed = speed_of(battle, mon)
    if MECHANICS.trick_room_negates_speed:
        return -speed if field_has(battle, Cond.TRICK_ROOM) else speed
    return (_SPEED_CAP - speed if field_has(battle, Cond.TRICK_ROOM) else speed) & battle.rules.speed_mask


@stage
@inlined
def action_speed(battle: Battle, mon: Mon) -> int:
    speed = at_stage(mon.stats[Stat.SPE], mon.boosts[Stat.SPE])
    heard = is_heard(battle, mon, Event.MODIFY_SPE) | is_heard(battle, mon, Event.MODIFY_BOOST)
    modified = heard and (is_heard(battle, mon, Event.MODIFY_SPE) or _speed_stage_is_heard(battle, mon))
    if modified or speed > _PLAIN_SPEEDS or field_has(battle, Cond.TRICK_ROOM):
        return _modified_action_speed(battle, mon)
    return speed


@compiled
def update_speeds(battle: Battle, group: int) -> bool:
    """Says whether they are settled: working them out again at once would give the same, and draw nothing."""
    battle.listeners_tied = False
    for mon in members(battle, group):
        set_speed(battle, mon, action_speed(battle, mon))
    settled = not battle.listeners_tied and not (
        in_mask(battle.heard, Event.MODIFY_BOOST) and has_speed_tie(battle, battle.slotted)
    )
    battle.listeners_tied = False
    return settled


@compiled
def weight_of(battle: Battle, mon: Mon) -> int:
    return max(1, run_event(battle, Event.MODIFY_WEIGHT, mon, NOBODY, 0, mon.weight))
