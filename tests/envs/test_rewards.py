from types import SimpleNamespace
from weakref import WeakKeyDictionary

import numpy as np
import pytest

from tests.batch.playing import DOUBLES, PLAIN, SINGLES
from tests.envs.acting import play_out, transitions
from vecbattle import make_vec

SHAPING = {"fainted_value": 2.0, "hp_value": 1.0, "status_value": 0.5, "victory_value": 30.0}


@pytest.mark.parametrize(("format", "teams"), [(SINGLES, None), (DOUBLES, None), ("gen9ou", PLAIN)])
def test_shaping_is_poke_envs(format, teams):
    helper = pytest.importorskip("poke_env.environment").SinglesEnv.reward_computing_helper
    theirs = SimpleNamespace(_reward_buffer=WeakKeyDictionary())
    env = make_vec(format, 3, seed=0, teams=teams, autoreset_mode="disabled", **SHAPING)
    for _, _, reward, terminated, *_ in transitions(env, 1000):
        expected = [helper(theirs, env.battles.view(row, "p1"), **SHAPING) for row in range(3)]
        assert reward == pytest.approx(expected, abs=1e-4)
        if terminated.all():
            break


def test_the_default_is_a_win_or_a_loss():
    env = make_vec(SINGLES, 50, seed=0, autoreset_mode="disabled")
    assert play_out(env).tolist() == [(1, -1, 0)[winner] for winner in env.battles.winner]


@pytest.mark.parametrize("opponent", ["random", None])
@pytest.mark.parametrize("copy", [True, False])
def test_the_users_own_reward_and_encoder(opponent, copy):
    plain = make_vec(SINGLES, 8, opponent, 0, observation="ids")
    turn = plain.layout.slices["field.turn"].start

    def turns_taken(before, after, reward):
        return after[:, turn] - before[:, turn] + 100 * reward

    def halved(seen):
        return seen[:, :10].astype(np.float32) / 2

    env = make_vec(SINGLES, 8, opponent, 0, observation="ids", reward=turns_taken, encoder=halved, copy=copy)
    (before, _), endings = plain.reset(), 0
    for actions, seen, reward, terminated, _, info in transitions(env, 100):
        after, outcome, *_, plain_info = plain.step(actions)
        assert seen in env.observation_space
        assert np.array_equal(seen["observation"], after["observation"][..., :10] / 2)
        last = after["observation"].copy()
        for row in np.flatnonzero(terminated):
            last[row], endings = plain_info["final_obs"][row]["observation"], endings + 1
            assert np.array_equal(info["final_obs"][row]["observation"], last[row, ..., :10] / 2)
        assert np.array_equal(reward, last[..., turn] - before["observation"][..., turn] + 100 * outcome)
        before = after
    assert endings


def test_an_episode_that_is_over_earns_nothing_more():
    def one_a_step(before, after, reward):
        return np.ones(len(reward))

    env = make_vec(SINGLES, 1, seed=0, reward=one_a_step, max_episode_steps=2, autoreset_mode="next_step")
    assert [reward[0] for _, _, reward, *_ in transitions(env, 4)] == [1, 1, 0, 1]
