"""Which teams an environment's battles have."""

import pickle

import numpy as np
import pytest

import vecbattle
from vecbattle.envs.single import BattleEnv

SPECIES = ["Garchomp", "Heatran", "Gengar"]
TEAMS = [f"{species}\n- Explosion" for species in SPECIES]  # so that battles are short
OPTIONS = {"teams": TEAMS, "team_preview": "auto", "report_teams": True}


def teams_in_logs(battles):
    players = [
        [line for line in battles.input_log(row).split("\n") if ">player" in line] for row in range(len(battles))
    ]
    return [[next(n for n, name in enumerate(SPECIES) if name in line) for line in lines] for lines in players]


def test_a_step_reports_the_teams_that_played_it():
    env = vecbattle.make_vec("gen9ou", 32, seed=1, **OPTIONS)
    _, info = env.reset()
    playing = teams_in_logs(env.battles)
    assert info["teams"].tolist() == playing
    _, _, terminated, _, info = env.step(env.action_space.sample())
    assert terminated.all() and info["teams"].tolist() == playing != teams_in_logs(env.battles)
    assert "teams" not in vecbattle.make_vec("gen9ou", 2).reset()[1]


def test_each_interface_reports_them():
    by_side = OPTIONS | {"team_weights": {"p1": [0, 0, 1], "p2": [0, 1, 0]}}
    assert vecbattle.make_vec("gen9ou", 2, opponent=None, **by_side).reset()[1]["teams"].tolist() == [[2, 1]] * 2
    assert BattleEnv("gen9ou", **by_side).reset()[1]["teams"].tolist() == [2, 1]
    made = vecbattle.make_vec("gen9ou", 1, report_teams=True, teams={"p1": lambda: TEAMS[1], "p2": TEAMS[0]})
    assert made.reset()[1]["teams"].tolist() == [[-1, 0]]


def test_teams_are_drawn_by_weights_that_can_change():
    env = vecbattle.make_vec("gen9ou", 2000, seed=1, team_weights=[3, 0, 1], **OPTIONS)
    teams = env.reset()[1]["teams"]
    assert np.allclose(np.bincount(teams.ravel()) / teams.size, [0.75, 0, 0.25], atol=0.03) and 1 not in teams
    assert abs(np.corrcoef(teams.T)[0, 1]) < 0.1
    env.team_weights = {"p1": [0, 1, 0]}
    for each in (pickle.loads(pickle.dumps(env)), env):
        assert np.array_equal(each.step(each.action_space.sample())[4]["teams"], teams)  # these were under way
        later = each.step(each.action_space.sample())[4]["teams"]
        assert (set(later[:, 0]), set(later[:, 1])) == ({1}, {0, 1, 2})


def test_jax_draws_the_same_teams():
    jax = pytest.importorskip("jax")
    for weights in ([3, 0, 1], [0, 1, 1]):
        options = OPTIONS | {"team_weights": weights}
        _, timestep = vecbattle.make_jax("gen9ou", 16, **options).reset(jax.random.key(5))
        assert np.array_equal(timestep.teams, vecbattle.make_vec("gen9ou", 16, seed=5, **options).reset()[1]["teams"])


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ([1, 2], "a number for each of p1's 3 teams"),
        ("abc", "a number for each"),
        ([1, -1, 1], "from 0 up"),
        ([0, 0, 0], "not all 0"),
        ([1, np.nan, 1], "finite"),
        ({"p3": [1, 1, 1]}, "go under 'p1' and 'p2'"),
    ],
)
def test_bad_weights_are_refused(weights, message):
    with pytest.raises(ValueError, match=message):
        vecbattle.make_vec("gen9ou", 1, team_weights=weights, **OPTIONS)


def test_jax_reports_them_through_an_opponents_turn():
    jax = pytest.importorskip("jax")
    env = vecbattle.make_jax("gen9ou", 16, opponent=lambda seen: seen["action_mask"].argmax(-1), **OPTIONS)
    state, first = env.reset(jax.random.key(5))
    _, second = env.step(state, first.action_mask.argmax(-1))
    assert second.terminated.all() and np.array_equal(second.teams, first.teams)
