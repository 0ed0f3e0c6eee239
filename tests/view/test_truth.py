"""What a view holds is true of the battle, and observations stay within their bounds."""

import numpy as np
import pytest

from tests.view.truth import claims, moments
from vecbattle import Battles
from vecbattle.batch.battles import store_of
from vecbattle.batch.replaying import observe_rows
from vecbattle.engine.state.battle import Phase
from vecbattle.tracking.standing import Standing, find_standing
from vecbattle.view import observation_layout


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
        exact, seen = Standing(), Standing()
        find_standing(replay.views, replay.battle, 0, 0, exact)
        find_standing(replay.views, replay.battle, 1, 0, seen)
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
