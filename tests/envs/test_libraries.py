import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env
from gymnasium.wrappers.vector import DictInfoToList, RecordEpisodeStatistics

import vecbattle.envs
from tests.batch.playing import DOUBLES, SINGLES, VGC
from tests.envs.acting import last_legal, trace, transitions
from vecbattle import IllegalActionError

ID = "vecbattle/Battle-v0"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"observation": "ids", "opponent": "heuristic", "full_state": True},
        {"format": DOUBLES},
        {"format": VGC},
        {"format": VGC, "slot_by_slot": True},
    ],
)
def test_gymnasiums_checker(options):
    check_env(gymnasium.make(ID, seed=0, **options).unwrapped)


def test_only_the_spaces_own_sample_may_be_stale():
    env = gymnasium.make(ID).unwrapped
    env.reset(seed=0)
    env.step(1)
    while (back_to_the_lead := env.action_space.sample()) != 0:
        pass
    env.reset(seed=0)
    with pytest.raises(IllegalActionError):
        env.step(0)
    env.step(back_to_the_lead)
    assert env.battles.input_log(0).split("\n")[3] == ">p1 default"


def test_one_env_is_the_first_row_of_many():
    env, many = gymnasium.make(ID, format=DOUBLES), vecbattle.make_vec(DOUBLES, 2, seed=7)
    env.reset(seed=7)
    for actions, expected, rewards, *_ in transitions(many, 500):
        seen, reward, terminated, _, info = env.step(actions[0])
        assert reward == rewards[0]
        if terminated:
            break
        assert np.array_equal(seen["observation"], expected["observation"][0])
        assert np.array_equal(env.unwrapped.action_masks(), expected["action_mask"][0])
    assert info["winner"] == (reward < 0)
    with pytest.raises(ResetNeeded):
        env.step(actions[0])


def test_gymnasium_makes_the_native_vector_env():
    env = gymnasium.make_vec(ID, 4, seed=1, opponent="heuristic")
    assert trace(env, 20) == trace(vecbattle.make_vec(SINGLES, 4, "heuristic", 1), 20)


def test_gymnasiums_wrappers():
    env = RecordEpisodeStatistics(vecbattle.make_vec(SINGLES, 4, seed=0, illegal="default"))
    env = DictInfoToList(env)
    env.reset()
    endings = [info for *_, infos in transitions(env, 120) for info in infos if "episode" in info]
    assert endings
    assert all(info["episode"]["r"] == (1, -1, 0)[info["winner"]] for info in endings)
    assert all(info["final_obs"] in env.single_observation_space for info in endings)


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("format", [SINGLES, DOUBLES, VGC])
def test_pettingzoos_checkers(format):
    checkers = pytest.importorskip("pettingzoo.test")
    checkers.parallel_api_test(vecbattle.make_parallel(format), 1000)
    checkers.parallel_seed_test(lambda: vecbattle.make_parallel(format))


@pytest.mark.parametrize("format", [SINGLES, DOUBLES])
def test_pettingzoo_plays_the_batchs_battle(format):
    pytest.importorskip("pettingzoo")
    env, battles = vecbattle.make_parallel(format, slot_by_slot=False), vecbattle.Battles(format, 1, 3)
    _, infos = env.reset(seed=3)
    with pytest.raises(IllegalActionError, match="p2's action"):
        env.step({"p1": battles.random_actions()[0, 0]})
    while env.agents:
        assert env.state() in env.state_space
        actions = battles.random_actions()
        battles.step(actions)
        asked = {agent: actions[0, player] for player, agent in enumerate(env.agents) if infos[agent]["to_act"]}
        _, rewards, terminated, truncated, infos = env.step(asked)
    assert env.battles.input_log(0) == battles.input_log(0)
    assert list(rewards.values()) == ([1, -1], [-1, 1])[battles.winner[0]]
    assert (terminated, truncated) == ({"p1": True, "p2": True}, {"p1": False, "p2": False})


def test_sb3s_conventions():
    pytest.importorskip("stable_baselines3")
    options = {"max_episode_steps": 40, "hp_value": 1.0}
    env, expected = vecbattle.make_sb3(SINGLES, 8, **options), vecbattle.make_vec(SINGLES, 8, seed=2, **options)
    env.seed(2)
    env.reset()
    returns, limits = np.zeros(8), set()
    for actions, _, rewards, terminated, truncated, info in transitions(expected, 200):
        seen, _, ended, infos = env.step(actions)
        returns += rewards
        assert np.array_equal(ended, terminated | truncated)
        assert np.array_equal(env.env_method("action_masks"), seen["action_mask"])
        for row in np.flatnonzero(ended):
            own = infos[row]
            assert np.array_equal(own["terminal_observation"]["observation"], info["final_obs"][row]["observation"])
            assert (own["episode"]["r"], own["TimeLimit.truncated"]) == (returns[row], truncated[row])
            returns[row] = 0
            limits.add(own["TimeLimit.truncated"])
    assert limits == {True, False}


def test_sb3_keeps_each_action_with_its_observation():
    contrib = pytest.importorskip("sb3_contrib")
    env = vecbattle.make_sb3(SINGLES, 4, seed=0, copy=False)
    buffer = contrib.MaskablePPO("MultiInputPolicy", env, n_steps=8, batch_size=32, n_epochs=1).learn(32).rollout_buffer
    assert np.array_equal(buffer.observations["action_mask"], buffer.action_masks)


@pytest.mark.parametrize(
    "change",
    [
        {"opponent": "heuristic"},
        {"opponent": {last_legal: 1, "max_base_power": 1}},
        {"hp_value": 1.0, "victory_value": 3.0},
        {"reward": lambda before, after, reward: after[:, 0] - before[:, 0]},
    ],
)
@pytest.mark.parametrize("format", [SINGLES, DOUBLES])
def test_sb3s_set_attr_takes_effect(format, change):
    pytest.importorskip("stable_baselines3")
    env, expected = vecbattle.make_sb3(format, 4, seed=0), vecbattle.make_sb3(format, 4, seed=0, **change)
    for name, value in change.items():
        env.set_attr(name, value)
        assert env.get_attr(name) == [value] * 4
    env.reset(), expected.reset()
    for _ in range(40):
        actions = last_legal({"action_mask": env.action_masks()})
        (seen, reward, *_), (expected_seen, expected_reward, *_) = env.step(actions), expected.step(actions)
        assert np.array_equal(seen["observation"], expected_seen["observation"])
        assert np.array_equal(reward, expected_reward)


def test_an_option_that_cannot_change_says_so():
    pytest.importorskip("stable_baselines3")
    env = vecbattle.make_sb3(SINGLES, 2)
    for name, value in {"format": DOUBLES, "teams": None, "observation": "ids", "threads": 1, "num_envs": 3}.items():
        with pytest.raises(AttributeError, match=f"{name} cannot change"):
            env.set_attr(name, value)
    for value, message in [("best", "unknown player"), (None, "number of learners")]:
        with pytest.raises(ValueError, match=message):
            env.set_attr("opponent", value)
    with pytest.raises(ValueError, match="one batch"):
        env.set_attr("opponent", "heuristic", [0])
    assert env.opponent == "random"


def test_gymnasiums_set_attr_changes_the_opponent_in_mid_battle():
    env = gymnasium.make_vec(ID, 2, "sync", hp_value=1.0)
    env.reset(seed=0)
    list(transitions(env, 3))
    env.set_attr("hp_value", 0.0)
    env.set_attr("opponent", lambda seen: [-1])
    assert sum(reward for _, _, reward, *_ in transitions(env, 1)).tolist() == [1, 1]


@pytest.mark.parametrize("options", [{}, {"format": DOUBLES, "slot_by_slot": True}])
def test_sb3_makes_the_environment_from_its_id(options):
    contrib = pytest.importorskip("sb3_contrib")
    from stable_baselines3.common.env_util import make_vec_env

    for env in (ID, make_vec_env(ID, 2, env_kwargs=options)):
        model = contrib.MaskablePPO("MultiInputPolicy", env, n_steps=8, batch_size=8, n_epochs=1).learn(8)
        assert model.get_env().get_images()[0].shape == (320, 640, 3)
    env = vecbattle.make_sb3(num_envs=4, render_mode="rgb_array", **options)
    assert env.render().shape == (640, 1280, 3)


def test_a_picture_shows_the_hp_that_is_left():
    def green(env):
        return (env.render() == (0, 128, 0)).all(axis=-1).sum()

    env = gymnasium.make(ID, render_mode="rgb_array")
    env.reset(seed=0)
    full = green(env)
    list(transitions(env, 15))
    assert 0 < green(env) < full == 12 * 97 * 11


@pytest.mark.parametrize("format", [SINGLES, VGC])
@pytest.mark.parametrize(
    ("mode", "options"),
    [
        ("sync", {}),
        ("sync", {"observation_mode": "different", "autoreset_mode": "SameStep"}),
        ("async", {"context": "fork"}),
        ("async", {"context": "fork", "shared_memory": False}),
    ],
)
@pytest.mark.filterwarnings("ignore:.*fork")
def test_gymnasiums_own_vector_environments_sample_legally(format, mode, options):
    if mode == "async" and sys.platform == "win32":
        pytest.skip("Windows cannot fork")
    env = gymnasium.make_vec(ID, 2, mode, options, format=format, illegal="default")
    env.reset(seed=0)
    assert not any(info["illegal"].any() for *_, info in transitions(env, 100))
    env.close()


def test_without_the_extras():
    script = """if True:
        import sys
        sys.modules.update(dict.fromkeys(["jax", "chex", "pettingzoo", "stable_baselines3"]))
        import gymnasium, vecbattle
        gymnasium.make("vecbattle/Battle-v0").reset()
        for make in vecbattle.make_jax, vecbattle.make_parallel, vecbattle.make_sb3:
            try:
                make()
            except ModuleNotFoundError as error:
                print(str(error).split(": ")[1])
    """
    output = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert output.splitlines() == [f"pip install 'vecbattle[{extra}]'" for extra in ("jax", "pettingzoo", "sb3")]
