"""Damage as one player can know it: over all the sets that the foe may still have."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from vecbattle.batch.battles import Battles, store_of
from vecbattle.batch.checks import checked_flag, checked_row
from vecbattle.batch.replaying import RowReplay
from vecbattle.calc.candidates import fitting_sets, set_at
from vecbattle.calc.field import Field
from vecbattle.calc.inputs import sides_from_specs
from vecbattle.calc.layout import VOLATILE_LIMIT, MonSpec
from vecbattle.calc.pokemon import VOLATILES
from vecbattle.calc.queries import damage_in
from vecbattle.calc.results import Damage
from vecbattle.dex.formats import find_format
from vecbattle.dex.ids import NAMES, Cond, Move, Stat
from vecbattle.dex.lookups import stats
from vecbattle.dex.spreads import whole_number
from vecbattle.dex.variants import active_mod
from vecbattle.engine.pokemon.set_powers import hidden_power_type
from vecbattle.engine.state.battle import MAX_SLOTS, Battle, Mon
from vecbattle.jit import as_numpy, using
from vecbattle.protocol.reading import Observer, state_of
from vecbattle.protocol.reading_lines import side_named
from vecbattle.teams.builds import TEAM_SIZE
from vecbattle.teams.pools import TeamPool, bundled_pool
from vecbattle.teams.sets import PokemonSet
from vecbattle.tracking.effect_ids import condition_named
from vecbattle.tracking.own_team import active_ability, own_forme, own_stat
from vecbattle.tracking.state import (
    UNKNOWN_ABILITY,
    UNKNOWN_ITEM,
    Room,
    SideCondition,
    Status,
    Terrain,
    View,
    Volatile,
    Weather,
    member_at,
)

_LASTING = [
    each
    for each in Volatile
    if condition_named(each) in filter(None, VOLATILES.values())
    and each not in (Volatile.PROTECT, Volatile.ENDURE, Volatile.ROOST)
]
_OWN_SCREENS = (Volatile.REFLECT, Volatile.LIGHT_SCREEN)  # Gen 1's
_USUAL_EVS = (85,) * 6


@dataclass(frozen=True)
class Ranges:
    """`dealt` is [set, own move] and `taken` is [set, that set's move]; `weights` says how likely each set is."""

    dealt: Damage
    taken: Damage
    weights: NDArray[np.float64]
    _pool: TeamPool = field(repr=False)
    _rows: NDArray[np.intp] = field(repr=False)

    @cached_property
    def sets(self) -> list[PokemonSet]:
        return [set_at(self._pool, row) for row in self._rows.tolist()]

    @property
    def dealt_percent(self) -> dict[str, tuple[float, float]]:
        """For each of the player's moves, the least and the most that it may take of the foe's maximum HP."""
        return _extremes(self.dealt)

    @property
    def taken_percent(self) -> dict[str, tuple[float, float]]:
        """Likewise for each move that the foe may have."""
        return _extremes(self.taken)


def _extremes(result: Damage) -> dict[str, tuple[float, float]]:
    moves, percent = result.moves, result.percent
    by_move = {name: percent[moves == name] for name in dict.fromkeys(moves.flat) if name}
    return {str(name): (float(shares.min()), float(shares.max())) for name, shares in by_move.items()}


def _public_spec(view: View, place: int) -> MonSpec:
    spec, spot, seen = MonSpec(), view.spots[place], member_at(view, place)
    spec.boosts, spec.types, spec.added_type = spot.boosts, spot.types, spot.added_type
    spec.times_hit, spec.terastallized = seen.times_hit, seen.terastallized
    spec.actions, spec.last_move_failed = spot.actions, spot.move_failed
    spec.extras.dynamaxed = bool(spot.volatiles[Volatile.DYNAMAX])
    spec.slow_start = bool(spot.volatiles[Volatile.SLOW_START])
    spec.extras.fallen, spec.extras.boosted_stat = view.teams[place // MAX_SLOTS].total_fainted, spot.boosted_stat
    conditions = [condition_named(each) for each in _LASTING if spot.volatiles[each]]
    conditions += [Cond.STOCKPILE] * spot.stockpile + [Cond.UNBURDEN] * spot.lost_item
    for index, condition in enumerate(conditions[:VOLATILE_LIMIT]):
        spec.extras.volatiles[index] = condition
    return spec


def _own_specs(view: View, battle: Battle, mon: Mon, place: int, tera: bool) -> NDArray[np.void]:
    spec, spot = _public_spec(view, place), view.spots[place]
    build, side = spec.build, battle.sides[mon.side]
    build.species, build.level, build.gender = own_forme(mon, spot), mon.level, mon.gender
    build.ability, build.item, build.tera_type = active_ability(mon, spot), mon.item, mon.tera_type
    # A request does not give these, so they are the usual ones.
    build.happiness, build.dynamax_level = 255 * all(slot.move != Move.FRUSTRATION for slot in mon.moves), 10
    build.hidden_power_type, as_numpy(build.ivs)[:] = hidden_power_type(mon), 31
    spec.hp, spec.stats[Stat.HP], spec.status = mon.hp, -(-mon.max_hp >> spec.extras.dynamaxed), mon.status
    spec.terastallized = bool(mon.terastallized) or (tera and side.request.slots[mon.position].can_tera)
    for stat in range(Stat.ATK, Stat.SPE + 1):
        spec.stats[stat] = max(1, own_stat(battle, mon, stat))
    if spot.transformed:
        level = view.teams[spot.model_side].members[spot.model - 1].level
        as_numpy(spec.stats)[Stat.ATK :] = stats(NAMES[spot.species], level=level, evs=_USUAL_EVS, gen=active_mod())[
            Stat.ATK :
        ]
    for index, slot in enumerate(mon.moves):
        build.moves[index] = slot.move
    team = [battle.mons[mon_id - 1] for mon_id in list(side.party)[: side.size] if mon_id != mon.id]
    for index, mate in enumerate(each for each in team if each.hp and not each.status):
        spec.extras.party[index] = mate.shown_species
    return as_numpy(spec).reshape(1)


def _foe_specs(view: View, battle: Battle, builds: NDArray[np.void], place: int) -> NDArray[np.void]:
    spec, spot, seen = _public_spec(view, place), view.spots[place], member_at(view, place)
    spec.hp_percent, spec.status = seen.percent, condition_named(Status(seen.status))
    spec.forme = spot.species if spot.changed_forme else 0
    team = view.teams[place // MAX_SLOTS]
    mates = [
        each.species for each in list(team.members)[: team.count] if each != seen and each.percent and not each.status
    ]
    for index, species in enumerate((mates + [seen.species] * (team.size - team.count))[: TEAM_SIZE - 1]):
        spec.extras.party[index] = species  # for Beat Up, an unseen teammate is taken to be like the user
    specs = np.repeat(as_numpy(spec), len(builds))
    specs["build"] = builds
    builds = specs["build"]
    builds["species"], builds["level"], builds["gender"] = seen.species, seen.level, seen.gender
    if seen.item != UNKNOWN_ITEM:
        builds["item"] = seen.item
    if spot.ability != UNKNOWN_ABILITY:
        builds["ability"] = spot.ability
    if seen.terastallized:
        builds["tera_type"] = seen.tera_type
    side = battle.sides[1 - place // MAX_SLOTS]
    for model in (battle.mons[mon_id - 1] for mon_id in list(side.party)[: side.size]):
        if spot.transformed and spot.model_side == side.index and model.shown_species == spot.species:
            builds["moves"], builds["ability"] = [slot.move for slot in model.moves], model.base_ability
            specs["stats"][:, Stat.ATK :] = [own_stat(battle, model, stat) for stat in range(Stat.ATK, Stat.SPE + 1)]
    return specs


def _ally_ability(view: View, battle: Battle, player: int, place: int) -> str | None:
    spot = view.spots[place ^ 1]
    if view.slots == 1 or not spot.standing:
        return None
    is_own = place // MAX_SLOTS == player
    ability = battle.mons[battle.sides[player].active[~place & 1] - 1].ability if is_own else spot.ability
    return None if ability == UNKNOWN_ABILITY else NAMES[ability]


def _field(view: View, battle: Battle, player: int, attacker: int, defender: int, critical: bool) -> Field:
    own, other = (view.teams[place // MAX_SLOTS].conditions for place in (attacker, defender))
    screens = (SideCondition.REFLECT, SideCondition.LIGHT_SCREEN, SideCondition.AURORA_VEIL)
    switches: dict[str, Any] = {screen.name.lower(): bool(other[screen]) for screen in screens}
    switches |= {each.name.lower(): True for each in _OWN_SCREENS if view.spots[defender].volatiles[each]}
    switches |= {room.name.lower(): bool(view.rooms[room]) for room in Room if room != Room.FAIRY_LOCK}
    return Field(
        weather=Weather(view.weather).name if view.weather else None,
        terrain=Terrain(view.terrain).name if view.terrain else None,
        critical=critical,
        attacker_tailwind=bool(own[SideCondition.TAILWIND]),
        defender_tailwind=bool(other[SideCondition.TAILWIND]),
        doubles=view.slots > 1,
        spread=view.spots[defender ^ 1].standing,
        attacker_ally=_ally_ability(view, battle, player, attacker),
        defender_ally=_ally_ability(view, battle, player, defender),
        **switches,
    )


def _seat(source: Observer | Battles, row: int | None, player: str | None) -> tuple[str, View, Battle, int]:
    if isinstance(source, Observer) and row is None and player is None:
        views, battle, index = state_of(source)
        return source._format.id, views.public, battle, index
    if not isinstance(source, Battles) or row is None or player is None:
        raise TypeError("ranges come from an Observer alone, or from Battles with a row and a player")
    with source._lock:
        replay = RowReplay(store_of(source), checked_row(row, len(source)))
    replay.catch_up()
    with using(replay.battle):
        return source.format, replay.views.public, replay.battle, side_named(player)


def damage_ranges(
    source: Observer | Battles,
    row: int | None = None,
    player: Literal["p1", "p2"] | None = None,
    *,
    slot: int = 0,
    foe_slot: int = 0,
    tera: bool = False,
    critical: bool = False,
    pool: str | None = None,
) -> Ranges:
    """Both ways between a player's active Pokémon and the foe's, from only what that player has been told.

    The foe's sets come from the pool of the format that `pool` names, by default the battle's. With `tera`, the
    player's Pokémon Terastallizes first if it can.
    """
    format_id, view, battle, index = _seat(source, row, player)
    place = index * MAX_SLOTS + whole_number("slot", slot, 0, view.slots - 1)
    foe_place = (1 - index) * MAX_SLOTS + whole_number("foe_slot", foe_slot, 0, view.slots - 1)
    mon_id = battle.sides[index].active[slot]
    if not (view.spots[place].standing and view.spots[foe_place].standing and mon_id and battle.mons[mon_id - 1].hp):
        raise ValueError("damage ranges need a Pokémon standing on both sides")
    sets, seen = bundled_pool(find_format(format_id if pool is None else pool).id), member_at(view, foe_place)
    with using(battle):
        rows, counts = fitting_sets(sets, seen)
    if not len(rows):
        raise ValueError(f"the pool has no set for {NAMES[seen.species]}; name a format whose pool has one, as `pool`")
    mod = find_format(format_id).mod
    with using(battle):
        own = sides_from_specs(
            mod, _own_specs(view, battle, battle.mons[mon_id - 1], place, checked_flag("tera", tera))
        )
        foes = sides_from_specs(mod, _foe_specs(view, battle, sets.builds[rows], foe_place))
    dealt = damage_in(mod, own, foes, None, _field(view, battle, index, place, foe_place, critical), is_checked=True)
    taken = damage_in(mod, foes, own, None, _field(view, battle, index, foe_place, place, critical), is_checked=True)
    return Ranges(dealt, taken, counts / counts.sum(), sets, rows)
