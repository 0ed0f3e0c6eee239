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
from tests.envs.acting import trace, transitions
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
