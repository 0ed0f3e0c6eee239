"""What a view holds is true of the battle, and observations stay within their bounds."""

import numpy as np
import pytest

from vecbattle import Battles
from vecbattle.batch.battles import store_of
from vecbattle.batch.replaying import RowReplay, observe_rows
from vecbattle.dex.ids import NAMES, Ability, Cond
from vecbattle.engine.state.battle import Phase
from vecbattle.engine.state.queries import field_has, has_volatile, side_has
from vecbattle.tracking.effect_ids import MEANINGS, condition_named
from vecbattle.tracking.own_team import own_species, own_status
from vecbattle.tracking.roster import percent_of
from vecbattle.tracking.standing import Standings, find_standings
from vecbattle.tracking.state import UNKNOWN_ABILITY, UNKNOWN_ITEM, UNKNOWN_MOVE, Room, SideCondition, Volatile
from vecbattle.view import observation_layout

# Showdown does not announce every end of these, or not the start.
UNANNOUNCED = {
    Volatile.LOCKED_MOVE,
    Volatile.SLOW_START,
    Volatile.ATTRACT,
    Volatile.TRAPPED,
    Volatile.PARTIALLY_TRAPPED,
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
        for slot, mon_id in enumerate(side.active):
            if mon_id and (mon := battle.mons[mon_id - 1]).hp:
                spot = view.spots[2 * side.index + slot]
                yield from spot_claims(battle, spot, mon)
                if not deceives:
                    yield from member_claims(spot, team.members[spot.member - 1], mon)


def spot_claims(battle, spot, mon):
    yield "boosts", list(spot.boosts), list(mon.boosts)
    yield "transformed", spot.transformed, mon.transformed
    yield "protects", spot.protects > 0, has_volatile(battle, mon, Cond.STALL)
    for each in set(Volatile) - UNANNOUNCED:
        yield each.name, spot.volatiles[each] > 0, has_volatile(battle, mon, condition_named(each))


def member_claims(spot, seen, mon):
    yield "species", NAMES[seen.species], NAMES[own_species(mon)]
    yield "health", (seen.percent, seen.status), (percent_of(mon.hp, mon.max_hp), own_status(mon))
    yield "tera", seen.tera_type * seen.terastallized, mon.terastallized
    if seen.item != UNKNOWN_ITEM:
        yield "item", NAMES[seen.item], NAMES[mon.item]
    if spot.ability != UNKNOWN_ABILITY:
        yield "ability", NAMES[spot.ability], NAMES[mon.ability]
    own = [mon.own_moves[i] if mon.borrowed_slots >> i & 1 else mon.moves[i] for i in range(4)]
    yield "moves", {NAMES[move] for move in seen.moves if move != UNKNOWN_MOVE} - {NAMES[s.move] for s in own}, set()


@pytest.mark.parametrize("format_id", ["gen9randombattle", "gen9ou", "gen9randomdoublesbattle", "gen9vgc2025regi"])
def test_a_view_is_true_and_observations_are_in_bounds(format_id):
    layouts, turns = {form: observation_layout(format_id, form) for form in ("vector", "ids", "full")}, 0
    for replay in moments(format_id, 8):
        for form, layout in layouts.items():
            found = replay.observation(turns % 2, form)
            assert ((layout.low <= found) & (found <= layout.high)).all(), layout.describe(found)
        if replay.battle.phase == Phase.MOVE:
            turns += 1
            assert [claim for claim in claims(replay) if claim[1] != claim[2]] == []
    assert turns > 40


def test_standings_agree_between_the_players_up_to_rounding():
    for replay in moments("gen9vgc2025regi", 3):
        own, foes = Standings(), Standings()
        find_standings(replay.views, replay.battle, 0, own)
        find_standings(replay.views, replay.battle, 1, foes)
        exact, seen = own.sides[0], foes.sides[1]
        assert (exact.size, exact.fainted, exact.statused) == (seen.size, seen.fainted, seen.statused)
        assert seen.hp == pytest.approx(exact.hp, abs=0.4)  # Regenerator heals unseen


def test_damage_estimates_track_the_damage_done():
    layout, estimated, done = observation_layout(), [], []
    pending = None
    for replay in moments("gen9randombattle", 40):
        battle = replay.battle
        foe = battle.mons[battle.sides[1].active[0] - 1]
        if pending and pending[0] == foe.id and replay.views.public.spots[0].order and pending[2] > foe.hp:
            estimated.append(min(pending[1], pending[2] / foe.max_hp))
            done.append((pending[2] - foe.hp) / foe.max_hp)
        own_action, foe_action, pending = *replay.actions(0), *replay.actions(1), None
        if 6 <= own_action <= 9 and 6 <= foe_action <= 9:
            (share,) = replay.observation(0, "vector")[layout.slices[f"slots.0.moves.{own_action - 6}.hit.damage"]]
            pending = (foe.id, share, foe.hp) if share else None
    assert len(done) > 100
    assert np.median(np.abs(np.subtract(estimated, done))) < 0.04


def test_rows_are_observed_as_they_stand():
    battles = Battles("gen9randombattle", 3, 1)
    for _ in range(9):
        battles.step(battles.random_actions())
    layout = observation_layout(form="ids")
    found = observe_rows(store_of(battles), [2, 0], "ids")
    assert found.shape == (2, 2, layout.size)
    assert found[:, 0, layout.slices["field.turn"].start].tolist() == battles.turn[[2, 0]].tolist()
