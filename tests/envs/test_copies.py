"""Copies and pickles of every environment continue from where it stood."""

import copy
import pickle
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded

import vecbattle.envs
from tests.batch.playing import DOUBLES, IDLE, PLAIN, SINGLES, VGC
from tests.envs.acting import last_legal, trace, transitions
from vecbattle import make_parallel, make_sb3, make_vec
from vecbattle.batch.battles import store_of

FIXTURES = Path(__file__).with_name("fixtures")
COPIERS = [copy.deepcopy, copy.copy, lambda env: pickle.loads(pickle.dumps(env))]


class Alternating:
    """A team maker with a state of its own."""

    def __init__(self):
        self.count = 0

    def __call__(self):
        self.count += 1
        return (PLAIN, IDLE)[self.count % 2]


def play(env, steps):
    """All that an environment gives in seeded random play, to compare. It resets a single battle that ends."""
    results = []
    for _ in range(steps):
        if hasattr(env, "possible_agents"):
            results.append(env.step({agent: env.action_space(agent).sample() for agent in env.agents}))
            ended = not env.agents
        elif hasattr(env, "step_wait"):
            results.append(env.step(last_legal({"action_mask": env.action_masks()})))
            for info in results[-1][3]:
                info.get("episode", {}).pop("t", None)  # the time
            ended = False
        else:
            results.append(env.step(env.action_space.sample()))
            ended = isinstance(env, gymnasium.Env) and any(results[-1][2:4])
        if ended:
            results.append(env.reset())
    return plain(results)


def plain(value):
    if isinstance(value, dict):
        return {name: plain(each) for name, each in value.items()}
    if isinstance(value, np.ndarray) and value.dtype != object:
        return value.tobytes()
    return [plain(each) for each in value] if isinstance(value, list | tuple | np.ndarray) else value


ENVS = {
    "vector": lambda: make_vec(SINGLES, 3, {"heuristic": 1, last_legal: 1}, hp_value=1.0, max_episode_steps=9),
    "two players by slot": lambda: make_vec(VGC, 3, None, slot_by_slot=True, fainted_value=1.0, first_index=7),
    "ended rows": lambda: make_vec(DOUBLES, 3, autoreset_mode="next_step", max_episode_steps=7, observation="ids"),
    "row per player": lambda: make_vec(DOUBLES, 2, None, row_per_player=True, full_state=True),
    "team maker": lambda: make_vec("gen9customgame", 2, teams={"p1": Alternating(), "p2": PLAIN}, max_episode_steps=4),
    "single": lambda: gymnasium.make("vecbattle/Battle-v0", format=DOUBLES, slot_by_slot=True).unwrapped,
    "pettingzoo": lambda: pytest.importorskip("pettingzoo") and make_parallel(DOUBLES, max_episode_steps=12),
    "sb3": lambda: pytest.importorskip("stable_baselines3") and make_sb3(DOUBLES, 3, hp_value=1.0, max_episode_steps=9),
}


@pytest.mark.parametrize("copier", COPIERS)
@pytest.mark.parametrize("name", ENVS)
def test_a_copy_continues(name, copier):
    env = ENVS[name]()
    env.reset()
    play(env, 7)
    twin = copier(env)
    assert twin.battles.input_log(0) == env.battles.input_log(0)
    assert play(twin, 20) == play(env, 20)
    assert plain(twin.reset()) == plain(env.reset())


@pytest.mark.parametrize("is_native", [True, False])
def test_a_copy_of_wrappers_continues(is_native):
    makers = [lambda: gymnasium.make("vecbattle/Battle-v0", hp_value=1.0)] * 2
    env = make_vec(SINGLES, 2, hp_value=1.0) if is_native else gymnasium.vector.SyncVectorEnv(makers)
    env = gymnasium.wrappers.vector.NormalizeReward(env)
    env.reset(seed=[4, 5])
    play(env, 6)
    assert play(copy.deepcopy(env), 80) == play(env, 80)


def test_a_copy_before_the_first_reset():
    env = make_vec(SINGLES, 2)
    assert trace(copy.deepcopy(env), 3) == trace(env, 3)


def test_a_copy_of_a_failed_environment_needs_a_reset_too():
    env = make_vec(SINGLES, 1, lambda seen: 1 / 0, 0)
    with pytest.raises(ZeroDivisionError):
        env.step([6])
    twin = copy.deepcopy(env)
    with pytest.raises(ResetNeeded):
        twin.step([6])
    assert plain(twin.reset()) == plain(env.reset())


def test_a_copy_shares_a_poke_env_player():
    player = pytest.importorskip("poke_env.player").MaxBasePowerPlayer(start_listening=False)
    env = make_vec(SINGLES, 1, player, 0)
    env.step([6])
    assert copy.deepcopy(env).opponent is player


def test_a_pickle_does_not_need_the_team_file(tmp_path):
    (tmp_path / "team.txt").write_text(PLAIN)
    env = make_vec("gen9customgame", 2, teams=tmp_path / "team.txt", max_episode_steps=3)
    data = pickle.dumps(env)
    (tmp_path / "team.txt").unlink()
    twin = pickle.loads(data)
    twin.action_space.seed(0), env.action_space.seed(0)
    assert play(twin, 8) == play(env, 8)


def test_a_battle_that_now_plays_differently_goes_on():
    env = make_vec(DOUBLES, 2, seed=0, slot_by_slot=True, hp_value=1.0)
    list(transitions(env, 21))
    store_of(env.battles).histories["origin"]["teams"][0] += 1  # as a corrected rule would, this changes what happens
    with pytest.warns(UserWarning, match="row 0"):
        twin = copy.deepcopy(env)
    assert twin.battles.input_log(1) == env.battles.input_log(1)
    assert any(terminated[0] for *_, terminated, _, _ in transitions(twin, 200))


def test_pickles_of_the_first_release_open():
    vector, single = pickle.loads((FIXTURES / "arguments-only.pickle").read_bytes())
    assert trace(vector, 5) == trace(make_vec(DOUBLES, 2, "heuristic", 3, observation="ids"), 5)
    assert single.battles.input_log(0) == make_vec(seed=3).battles.input_log(0)


def test_a_pickle_with_episodes_of_version_1_opens():
    env = vecbattle.envs.make_vec(DOUBLES, 2, "heuristic", 3, slot_by_slot=True, observation="ids", hp_value=1.0)
    list(transitions(env, 7))
    saved = pickle.loads((FIXTURES / "episodes-1.pickle").read_bytes())
    assert play(saved, 60) == play(env, 60)
