import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from tests.red.toy import put_trap
from vecbattle.red import KEYS

pytestmark = pytest.mark.filterwarnings("ignore:.*is not the English")
RIGHT, UP, NOTHING = KEYS.index("right"), KEYS.index("up"), 8


@pytest.fixture
def options(folder, game):
    game.pyboy.game_wrapper.set_event_flag("got_starter")
    put_trap(game, 7, 6, 0xD356, 1)  # the Boulder Badge is two steps to the right
    return {"id": "vecbattle/Red-v0", "rom": folder / "toy.gb", "state": game.save()}


@pytest.mark.filterwarnings("error:.*WARN")
@pytest.mark.parametrize("observation", ["both", "screen", "memory"])
def test_check_env(options, observation):
    with gymnasium.make(**options, observation=observation, render_mode="rgb_array") as env:
        check_env(env.unwrapped)
        assert ("screen" in env.observation_space.keys()) == (observation != "memory")


def test_an_episode_pays_once_for_what_it_reaches(options, folder):
    with gymnasium.make(**options, max_steps=4) as env:
        for _ in range(2):
            seen, info = env.reset()
            assert info == {"score": 5, "location": "PALLET TOWN"} and np.flatnonzero(seen["events"]).tolist() == [34]
            assert seen["party"][0].tolist() == [84, 20, 50, 50, 0] and seen["money"] == 3000
            steps = [env.step(action) for action in (RIGHT, RIGHT, NOTHING, UP)]
            assert [step[1:4] for step in steps] == [(0, 0, 0), (10, 0, 0), (0, 0, 0), (0, 0, 1)]
            assert steps[-1][0]["position"].tolist() == [0, 7, 5, 1] and steps[-1][0]["badges"][0]
            assert not np.array_equal(steps[-1][0]["screen"], seen["screen"])
        assert env.reset(options={"state": folder / "sessions/scene.state"})[1]["score"] == 0
        with pytest.raises(ValueError, match="an action must be"):
            env.step(-1)
    with pytest.raises(ValueError, match="goal is one of GOT_STARTER"):
        gymnasium.make(**options, goal="WIN")


@pytest.mark.parametrize("context", [None, "spawn"])
def test_async_vector_env(options, context):
    envs = gymnasium.make_vec(
        **options, goal="BOULDER", num_envs=2, vectorization_mode="async", vector_kwargs={"context": context}
    )
    assert isinstance(envs, gymnasium.vector.AsyncVectorEnv)
    envs.reset(seed=0)
    envs.step([RIGHT, UP])
    seen, rewards, terminated, *_ = envs.step([RIGHT, UP])
    assert (rewards.tolist(), terminated.tolist()) == ([10, 0], [True, False])
    assert seen["screen"].shape == (2, 144, 160, 3)
    assert envs.step([UP, UP])[0]["position"][:, 1:3].tolist() == [[5, 6], [5, 3]]  # the first has started again
    envs.close()
