"""What a view claims, beside what is true of its battle."""

from vecbattle import Battles
from vecbattle.batch.battles import store_of
from vecbattle.batch.replaying import RowReplay
from vecbattle.dex.ids import NAMES, Ability, Cond
from vecbattle.dex.variants import MECHANICS
from vecbattle.engine.state.queries import field_has, has_volatile, side_has
from vecbattle.tracking.bars import as_shown
from vecbattle.tracking.effect_ids import MEANINGS, condition_named
from vecbattle.tracking.own_team import own_species, own_status
from vecbattle.tracking.roster import percent_of
from vecbattle.tracking.state import UNKNOWN_ABILITY, UNKNOWN_ITEM, UNKNOWN_MOVE, Room, SideCondition, Volatile

# Showdown does not announce every end of these, or not the start.
UNANNOUNCED = {
    Volatile.LOCKED_MOVE,
    Volatile.SLOW_START,
    Volatile.ATTRACT,
    Volatile.TRAPPED,
    Volatile.PARTIALLY_TRAPPED,
    Volatile.BIDE,
}


def moments(format_id, count, seed=0, teams=None):
    battles = Battles(format_id, count, seed, teams=teams)
    while not battles.done.all():
        battles.step(battles.random_actions())
    for row in range(count):
        yield from RowReplay(store_of(battles), row).steps()


def claims(replay):
    """(subject, what the view says, the truth) for all that the view claims at the start of a turn."""
    battle, view = replay.battle, replay.views.public
    yield "weather", view.weather, MEANINGS.of[battle.weather].weather
    yield "terrain", view.terrain, MEANINGS.of[battle.terrain].terrain
    for room in Room:
        yield room.name, view.rooms[room] > 0, field_has(battle, condition_named(room))
    for side, team in zip(battle.sides, view.teams, strict=True):
        yield "fainted", (team.fainted, team.total_fainted), (side.size - side.left, side.total_fainted)
        for each in SideCondition:
            yield each.name, team.conditions[each] > 0, side_has(battle, side, condition_named(each))
        deceives = any(mon.build.ability == Ability.ILLUSION for mon in battle.mons if mon.side == side.index)
        for slot, mon_id in enumerate(side.active[: view.slots]):
            if mon_id and (mon := battle.mons[mon_id - 1]).hp:
                spot = view.spots[2 * side.index + slot]
                yield from spot_claims(battle, spot, mon)
                if not deceives:
                    yield from member_claims(spot, team.members[spot.member - 1], mon, view.hp_shown)


def spot_claims(battle, spot, mon):
    yield "boosts", list(spot.boosts), list(mon.boosts)
    yield "transformed", spot.transformed, mon.transformed
    yield "protects", spot.protects > 0, has_volatile(battle, mon, Cond.STALL)
    for each in set(Volatile) - UNANNOUNCED:
        yield each.name, spot.volatiles[each] > 0, has_volatile(battle, mon, condition_named(each))


def member_claims(spot, seen, mon, hp_shown):
    yield "species", NAMES[seen.species], NAMES[own_species(mon)]
    bar = as_shown(mon.hp | mon.max_hp << 20, hp_shown)
    yield "health", (seen.percent, seen.status), (percent_of(bar & 0xFFFFF, bar >> 20), own_status(mon))
    yield "tera", seen.tera_type * seen.terastallized, mon.terastallized
    if seen.item != UNKNOWN_ITEM:
        yield "item", NAMES[seen.item], NAMES[mon.item]
    if spot.ability != UNKNOWN_ABILITY and MECHANICS.has_abilities:
        yield "ability", NAMES[spot.ability], NAMES[mon.ability]
    own = [mon.own_moves[i] if mon.borrowed_slots >> i & 1 else mon.moves[i] for i in range(4)]
    yield "moves", {NAMES[move] for move in seen.moves if move != UNKNOWN_MOVE} - {NAMES[s.move] for s in own}, set()
