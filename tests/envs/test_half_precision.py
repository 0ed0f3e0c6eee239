import copy
import pickle

import gymnasium
import numpy as np
import pytest

import vecbattle
from tests.batch.playing import DOUBLES, SINGLES
from tests.envs.acting import last_legal, transitions
from tests.view.record import FORMATS, WIDE_FORMATS
from vecbattle import make_vec
from vecbattle.observations.half_vector import LONGEST_VECTOR
from vecbattle.players import Policy
from vecbattle.view import observation_layout

HALF = {"observation_dtype": "float16"}


def is_rounded(half, full):
    return half.dtype == np.float16 and half.tobytes() == full.astype(np.float16).tobytes()


@pytest.mark.parametrize(
    ("format", "opponent"),
    [(SINGLES, "random"), (DOUBLES, None), ("gen4randombattle", None), ("gen9triples", "random")],
)
def test_it_is_the_float32_observation_rounded(format, opponent):
    half, full = (make_vec(format, 5, opponent, 3, max_episode_steps=25, **each) for each in (HALF, {}))
    assert half.layout.dtype == half.layout.low.dtype == half.observation_space["observation"].dtype == np.float16
    assert is_rounded(half.reset()[0]["observation"], full.reset()[0]["observation"])
    for actions, seen, _, terminated, truncated, info in transitions(full, 30):
        found, *_, found_info = half.step(actions)
        assert is_rounded(found["observation"], seen["observation"]) and found in half.observation_space
        for row in np.flatnonzero(terminated | truncated):
            assert is_rounded(found_info["final_obs"][row]["observation"], info["final_obs"][row]["observation"])


def test_every_vector_fits_the_room_that_it_is_written_in():
    assert max(observation_layout(format).size for format in FORMATS + WIDE_FORMATS) == LONGEST_VECTOR


def test_who_gets_which_precision():
    given = {}

    def noting(name, result):
        def note(first, *others):
            given[name] = (first["observation"] if isinstance(first, dict) else first).dtype
            return result(first, *others)

        return note

    pool = {noting("copy", last_legal): 1, Policy(noting("own", last_legal), observation="vector"): 1}
    functions = {"encoder": noting("encoder", lambda x: x[:, :9]), "reward": noting("reward", lambda x, y, r: r)}
    env = make_vec(SINGLES, 16, pool, 0, observation_dtype=np.float16, **functions)
    env.reset()
    assert env.step(env.action_space.sample())[1].dtype == np.float32
    assert given == {"copy": np.float16, "own": np.float32, "encoder": np.float16, "reward": np.float16}


def test_copies_keep_it():
    env = make_vec(SINGLES, 2, seed=0, **HALF)
    env.reset()
    twins, actions = [copy.deepcopy(env), pickle.loads(pickle.dumps(env))], env.action_space.sample()
    expected = env.step(actions)[0]["observation"]
    assert all(is_rounded(twin.step(actions)[0]["observation"], expected) for twin in twins)
    with pytest.raises(AttributeError, match="cannot change"):
        env.observation_dtype = "float32"


def test_a_single_environment():
    env = gymnasium.make("vecbattle/Battle-v0", **HALF)
    seen = env.reset(seed=0)[0]
    assert seen["observation"].dtype == np.float16 and seen in env.observation_space


def test_pettingzoo():
    pytest.importorskip("pettingzoo")
    env = vecbattle.make_parallel(SINGLES, 0, **HALF)
    seen = env.reset()[0]["p2"]
    assert seen["observation"].dtype == np.float16 and seen in env.observation_space("p2")


def test_sb3_learns():
    contrib = pytest.importorskip("sb3_contrib")
    env = vecbattle.make_sb3(SINGLES, 4, **HALF)
    assert env.reset()["observation"].dtype == np.float16
    contrib.MaskablePPO("MultiInputPolicy", env, n_steps=4, batch_size=16, n_epochs=1).learn(16)


@pytest.mark.parametrize(
    ("observation", "dtype"), [("vector", "int16"), ("vector", float), ("vector", "half a float"), ("ids", "float16")]
)
def test_other_dtypes_are_refused(observation, dtype):
    with pytest.raises(ValueError, match="observation_dtype must be"):
        make_vec(SINGLES, observation=observation, observation_dtype=dtype)
