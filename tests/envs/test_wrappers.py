"""Every wrapper that Gymnasium ships, in the form that docs/environments.md gives for it."""

import gymnasium
import numpy as np
import pytest
from gymnasium import wrappers
from gymnasium.spaces import Box

import vecbattle
from tests.batch.playing import DOUBLES, SINGLES

PICTURE = Box(0, 255, (4, 4, 3), np.uint8)


def same(value):
    return value


def as_picture(observations):
    return np.resize(observations, (len(observations), *PICTURE.shape)).astype(np.uint8)


# What each is given, after the environment. The needs are below.
ARGUMENTS = {
    "ClipReward": (-1, 1),
    "DelayObservation": (2,),
    "DtypeObservation": (np.float64,),
    "FilterObservation": (["observation"],),
    "FrameStackObservation": (3,),
    "MaxAndSkipObservation": (2,),
    "AddWhiteNoise": (0.1,),
    "ObstructView": (0.1, 8),
    "RepeatAction": (2,),
    "RescaleObservation": (np.float32(0), np.float32(1)),
    "ReshapeObservation": ((16, 3),),
    "ResizeObservation": ((2, 2),),
    "StickyAction": (0.5,),
    "TimeLimit": (4,),
    "TransformAction": (same, None),
    "TransformObservation": (same, None),
    "TransformReward": (same,),
    "VectorizeTransformAction": (lambda env: wrappers.TransformAction(env, same, None),),
    "VectorizeTransformObservation": (wrappers.FlattenObservation,),
    "VectorizeTransformReward": (lambda env: wrappers.TransformReward(env, same),),
    "ArrayConversion": (np, np),
}
NEED_ONE_ARRAY = {"DtypeObservation", "MaxAndSkipObservation", "NormalizeObservation", "RescaleObservation"}
NEED_A_PICTURE = {"GrayscaleObservation", "ReshapeObservation", "ResizeObservation"}
NEED_A_PACKAGE = {
    "ArrayConversion": "array_api_compat",
    "HumanRendering": "pygame",
    "NumpyToTorch": "array_api_compat",
    "RecordVideo": "moviepy",
    "ResizeObservation": "cv2",
}
# These are for Atari, for continuous actions, for a few bounded numbers, or for a Gymnasium environment written in JAX.
NOT_FOR_BATTLES = {"vector", "AtariPreprocessing", "ClipAction", "DiscretizeAction", "RescaleAction"}
NOT_FOR_BATTLES |= {"DiscretizeObservation", "JaxToNumpy", "JaxToTorch"}


def wrapped(module, name, make, folder):
    if name in NEED_A_PACKAGE:
        pytest.importorskip(NEED_A_PACKAGE[name])
    env = make(encoder=as_picture) if name in NEED_A_PICTURE else make()
    if name in NEED_ONE_ARRAY | NEED_A_PICTURE:
        space = getattr(env, "single_observation_space", None) or env.observation_space
        keyword = "observation_space" if module is wrappers else "single_observation_space"
        env = module.TransformObservation(env, lambda seen: seen["observation"], **{keyword: space["observation"]})
    arguments = (str(folder / "videos"),) if name == "RecordVideo" else ARGUMENTS.get(name, ())
    if name == "HumanRendering":
        env.unwrapped.metadata["render_fps"] = 1000
    return getattr(module, name)(env, *arguments)


def action_for(env, name):
    actions = env.action_space.sample()
    return pytest.importorskip("torch").as_tensor(actions) if name == "NumpyToTorch" else actions


@pytest.fixture(autouse=True)
def no_window(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")


@pytest.mark.parametrize("name", sorted(set(wrappers.__all__) - NOT_FOR_BATTLES))
def test_wrappers_of_one_environment(name, tmp_path):
    def make(**options):
        replays_actions = name in ("StickyAction", "RepeatAction", "MaxAndSkipObservation")
        options |= {"illegal": "default" if replays_actions else "raise", "render_mode": "rgb_array"}
        return gymnasium.make("vecbattle/Battle-v0", max_episode_steps=4, disable_env_checker=True, **options)

    env, endings = wrapped(wrappers, name, make, tmp_path), 0
    env.reset(seed=0)
    for _ in range(9):
        seen, _, terminated, truncated, _ = env.step(action_for(env, name))
        assert name == "NumpyToTorch" or seen in env.observation_space
        endings += bool(terminated or truncated)
        if (terminated or truncated) and name != "Autoreset":
            env.reset()
    env.close()
    assert endings >= 2
    assert name != "RecordVideo" or list(tmp_path.glob("videos/*.mp4"))


@pytest.mark.parametrize(
    "players", [{"format": SINGLES}, {"format": DOUBLES, "opponent": None, "row_per_player": True}]
)
@pytest.mark.parametrize("name", sorted(set(wrappers.vector.__all__) - NOT_FOR_BATTLES))
def test_vector_wrappers(name, players, tmp_path):
    def make(**options):
        options |= {"autoreset_mode": "next_step", "render_mode": "rgb_array", "hp_value": 1.0}
        return vecbattle.make_vec(num_envs=2, max_episode_steps=4, **players, **options)

    env, endings = wrapped(wrappers.vector, name, make, tmp_path), 0
    env.reset(seed=0)
    for _ in range(9):
        seen, reward, _, truncated, info = env.step(action_for(env, name))
        assert name == "NumpyToTorch" or seen in env.observation_space
        assert reward.shape == truncated.shape == (env.num_envs,)
        endings += int(truncated.sum())
    env.close()
    assert endings == 2 * env.num_envs
    assert name != "RecordEpisodeStatistics" or info["episode"]["l"].tolist() == [4] * env.num_envs
    assert name != "RecordVideo" or list(tmp_path.glob("videos/*.mp4"))
