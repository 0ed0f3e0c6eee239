import pickle

import numpy as np
import pytest

import vecbattle
from tests.envs.acting import last_legal, trace, transitions
from vecbattle.batch.battles import store_of
from vecbattle.batch.replaying import observe_rows
from vecbattle.view import observation_layout


@pytest.mark.parametrize("form", ["vector", "ids"])
def test_a_vector_environment_shows_its_battles_within_its_spaces(format_id, form):
    env = vecbattle.make_vec(format_id, 3, {"heuristic": 1, last_legal: 1}, 1, observation=form, full_state=True)
    env.reset()
    steps = list(transitions(env, 25))
    assert all(seen in env.observation_space for _, seen, *_ in steps)
    store, (_, seen, *_, info) = store_of(env.battles), steps[-1]
    assert np.array_equal(seen["observation"], observe_rows(store, range(3), form)[:, 0])
    assert np.array_equal(info["full_state"], observe_rows(store, range(3), "full")[:, 0])
    assert trace(pickle.loads(pickle.dumps(env)), 3) == trace(env, 3)


def test_gymnasiums_single_environment_plays_an_episode(format_id):
    import gymnasium

    env = gymnasium.make("vecbattle.envs:vecbattle/Battle-v0", format=format_id, render_mode="ansi")
    env.reset(seed=2)
    reward = next(reward for _, _, reward, terminated, _, _ in transitions(env, 5000) if terminated)
    assert (reward == 1) == ("p1 has won" in env.render())


def test_pettingzoo_passes_its_own_check(format_id):
    checkers = pytest.importorskip("pettingzoo.test")
    env = vecbattle.make_parallel(format_id, 3)
    checkers.parallel_api_test(env, 15)
    assert env.state().shape == (observation_layout(format_id, "full").size,)


def test_sb3_follows_the_vector_environment(format_id):
    pytest.importorskip("stable_baselines3")
    env, expected = (
        vecbattle.make_sb3(format_id, 2, seed=4),
        vecbattle.make_vec(format_id, 2, seed=4, slot_by_slot=True),
    )
    env.reset()
    expected.reset()
    for actions, seen, *_ in transitions(expected, 10):
        assert np.array_equal(env.step(actions)[0]["observation"], seen["observation"])
        assert np.array_equal(env.env_method("action_masks"), seen["action_mask"])


def test_jax_follows_the_vector_environment(format_id):
    jax = pytest.importorskip("jax")
    env, expected = vecbattle.make_jax(format_id, 2, "heuristic"), vecbattle.make_vec(format_id, 2, "heuristic", 5)
    state, _ = env.reset(jax.random.key(5))
    expected.reset()
    for actions, seen, reward, *_ in transitions(expected, 15):
        state, timestep = env.step(state, actions)
        assert np.array_equal(timestep.observation, seen["observation"])
        assert np.array_equal(timestep.action_mask, seen["action_mask"])
        assert np.array_equal(timestep.reward, reward)
    assert np.array_equal(env.observe(env.restore(env.dump(state))).observation, timestep.observation)
