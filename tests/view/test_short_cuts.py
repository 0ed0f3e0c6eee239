"""The short cuts of the tracker and of the vector's encoder, against the long way round."""

import numpy as np
import pytest

from tests.batch.playing import DOUBLES, SINGLES, play
from tests.envs.acting import transitions
from vecbattle import Battles, make_vec
from vecbattle.batch import replaying
from vecbattle.batch.battles import store_of
from vecbattle.engine.state.battle import Battle
from vecbattle.engine.state.records import TOKEN_LIMIT, Line
from vecbattle.jit import F32, Array, array, kernel, scratch
from vecbattle.observations.estimated_mons import EstimatedMon, each_bit, estimate_team
from vecbattle.observations.estimates import damage
from vecbattle.observations.matchups import EstimatedFoe, estimate_foe, threat_from
from vecbattle.tracking.state import Views, member_at

FORMATS = [SINGLES, DOUBLES, "gen1randombattle", "gen4randombattle"]


@pytest.mark.parametrize("format", FORMATS)
def test_plain_lines_are_read_as_any_other(format, monkeypatch):
    store, track_log = store_of(play(Battles(format, 20), 60)), replaying._track_log

    def all_views():
        return [bytes(replaying.RowReplay(store, row).catch_up().views) for row in range(store.count)]

    def track_the_long_way(views, battle, log):
        """A repeated token tells nothing new, but the line is no longer plain."""
        for record in log.records[: log.count]:
            if record.line in (Line.MOVE, Line.DAMAGE, Line.SWITCH) and record.count < TOKEN_LIMIT:
                record.tokens[record.count] = record.tokens[record.count - 1]
                record.count += 1
        track_log(views, battle, log)

    expected = all_views()
    monkeypatch.setattr(replaying, "_track_log", track_the_long_way)
    assert all_views() == expected


@kernel
def weigh_one_by_one(views: Views, battle: Battle, team: Array[EstimatedMon], out: Array[F32]) -> None:
    """Each member's best damage to the foe in the first slot, and the foe's to it."""
    view, foe = views.public, scratch(EstimatedFoe)
    if view.spots[2].standing and member_at(view, 2).percent:
        estimate_foe(foe, view, member_at(view, 2), 1, 0)
        for index in each_bit(estimate_team(team, view, battle, 0)):
            for slot in battle.mons[index].moves:
                out[index] = max(out[index], min(1.0, damage(view, team[index], foe.estimated, slot.move)))
            out[6 + index] = min(1.0, threat_from(view, foe, team[index]))


@pytest.mark.parametrize("format", FORMATS)
def test_a_teams_matchups_are_those_of_its_members(format):
    env, team = make_vec(format, 20, seed=1), array(EstimatedMon, 6)
    columns = np.concatenate([env.layout.columns(f"slots.0.matchups.*.{name}") for name in ("damage", "threat")])
    env.reset()
    for _, seen, *_ in transitions(env, 100):
        expected = np.zeros((20, 12), np.float32)
        for row, episode in enumerate(env._stepper._episodes):
            weigh_one_by_one(episode.views, store_of(env.battles).battle(row), team, expected[row])
        assert expected.any() and np.array_equal(seen["observation"][:, columns], expected)
