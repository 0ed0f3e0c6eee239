import dataclasses

import numpy as np
import pytest

from tests.batch.playing import DOUBLES, IDLE, PLAIN, SINGLES, VGC
from tests.envs.acting import last_legal, transitions
from vecbattle import make_jax, make_vec
from vecbattle.jit import INTERPRETED

jax = pytest.importorskip("jax")
jnp = jax.numpy
FAILURES = (jax.errors.JaxRuntimeError, ValueError)


def numpy_only(seen):
    return last_legal({"action_mask": np.asarray(seen["action_mask"])})


def same(one, other):
    return jax.tree.all(jax.tree.map(np.array_equal, one, other))


@pytest.fixture(scope="module")
def env():
    return make_jax(SINGLES, 4)


@pytest.mark.parametrize(
    ("format", "opponent", "options", "host_callback"),
    [
        (SINGLES, "random", {}, False),
        (SINGLES, "heuristic", {"observation": "ids", "hp_value": 1.0, "max_episode_steps": 20}, True),
        (SINGLES, None, {"encoder": lambda x: x[:, :50] * 2, "reward": lambda x, y, r: r + y[:, 3] - x[:, 3]}, False),
        (DOUBLES, {"max_base_power": 1, last_legal: 1}, {"full_state": True}, False),
        (DOUBLES, None, {}, True),
        (VGC, numpy_only, {"slot_by_slot": True}, False),
        ("gen9customgame", "random", {"teams": {"p1": PLAIN, "p2": IDLE}, "team_preview": "auto"}, False),
    ],
)
def test_a_scan_is_numpys_trajectory(format, opponent, options, host_callback):
    seed, expected = 2**31 + 5, make_vec(format, 6, opponent, 2**31 + 5, **options)
    env = make_jax(format, 6, opponent, final_observation=True, host_callback=host_callback, **options)
    state, first = env.reset(jax.random.key(seed))
    assert np.array_equal(first.observation, expected.reset()[0]["observation"])
    steps = list(transitions(expected, 90))
    state, timesteps = jax.lax.scan(env.step, state, np.array([actions for actions, *_ in steps]))
    timesteps = jax.device_get(timesteps)
    for index, (_, seen, reward, terminated, truncated, info) in enumerate(steps):
        shared = {name: info[name] for name in ("winner", "opponent", "to_act", "full_state") if name in info}
        for name, values in {**seen, **shared, "terminated": terminated, "truncated": truncated}.items():
            assert np.array_equal(getattr(timesteps, name)[index], values), name
        assert timesteps.reward[index] == pytest.approx(reward)
        for row in np.flatnonzero(terminated | truncated):
            assert np.array_equal(timesteps.final_observation[index, row], info["final_obs"][row]["observation"])
    assert timesteps.done.any()
    assert env.input_log(state, 5) == expected.battles.input_log(5)


@pytest.mark.skipif(INTERPRETED, reason="there is no native code to call")
def test_the_cpu_never_calls_back_into_python(env):
    state, _ = env.reset(jax.random.key(0))
    native, hosted = (
        jax.jit(each.step).lower(state, np.full(4, 6)).as_text()
        for each in (env, make_jax(SINGLES, 4, host_callback=True))
    )
    assert ("vecbattle_run_rows" in native, "python_cpu_callback" in native) == (True, False)
    assert ("vecbattle_run_rows" in hosted, "python_cpu_callback" in hosted) == (False, True)


def test_a_state_can_be_used_again(env):
    state, _ = env.reset(jax.random.PRNGKey(0))
    before = np.array(state.cells)
    moved, switched = env.step(state, np.full(4, 6)), env.step(state, np.full(4, 1))
    assert not same(moved, switched)
    both = jax.jit(lambda start: (env.step(start, jnp.full(4, 6)), env.step(start, jnp.full(4, 1))))(state)
    assert same(both, (moved, switched))
    assert np.array_equal(state.cells, before)


@pytest.mark.parametrize("host_callback", [False, True])
def test_vmap(host_callback):
    env, keys = make_jax(SINGLES, 3, host_callback=host_callback), jax.random.split(jax.random.key(1), 2)
    actions = np.array([[6, 1, 2], [1, 6, 22]])

    def stacked(results):
        return jax.tree.map(lambda *each: np.stack(each), *results)

    starts = [env.reset(key)[0] for key in keys]
    assert same(jax.vmap(env.step)(jax.vmap(env.reset)(keys)[0], actions), stacked(map(env.step, starts, actions)))
    branches = jax.vmap(env.step, in_axes=(None, 0))(starts[0], actions)
    assert same(branches, stacked(env.step(starts[0], each) for each in actions))


def test_rows_can_be_rearranged(env):
    state, _ = env.reset(jax.random.key(0))
    flipped = jax.tree.map(lambda each: each[::-1], state)
    assert same(env.step(flipped, [6] * 4)[1], jax.tree.map(lambda each: each[::-1], env.step(state, [6] * 4)[1]))


@pytest.mark.parametrize("host_callback", [False, True])
def test_illegal_actions(host_callback):
    env, lenient = (make_jax(SINGLES, 12, illegal=each, host_callback=host_callback) for each in ("raise", "random"))
    actions = np.array([6] * 11 + [2**32 + 6])
    with pytest.raises(FAILURES, match=r"illegal .* in battle 11"):
        jax.block_until_ready(env.step(env.reset(jax.random.key(0))[0], actions))
    assert lenient.step(lenient.reset(jax.random.key(0))[0], actions)[1].illegal.tolist() == [False] * 11 + [True]


def test_states_from_elsewhere_are_refused(env):
    state, _ = env.reset(jax.random.key(0))
    other_format = make_jax("gen9ou", 4).reset(jax.random.key(0))[0].cells
    noise = np.random.default_rng(0).integers(0, 2**32, state.cells.shape, np.uint32)
    for cells in (state.cells * 0, state.cells + 1, state.cells.astype(float).astype(np.uint32), other_format, noise):
        with pytest.raises(FAILURES, match="did not come from this environment"):
            jax.block_until_ready(env.step(dataclasses.replace(state, cells=cells), [6] * 4))


def test_shapes_and_dtypes_are_checked(env):
    state, _ = env.reset(jax.random.key(0))
    for actions in (jnp.zeros(4), jnp.zeros(3, int), jnp.zeros((4, 1), int), jnp.zeros(4, bool)):
        with pytest.raises(ValueError, match=r"integers of shape \(4,\)"):
            env.step(state, actions)
    for cells in (state.cells[:2], state.cells[:, :-1], state.cells.astype(np.int32)):
        with pytest.raises(ValueError, match="cells of shape"):
            env.step(dataclasses.replace(state, cells=cells), [6] * 4)
    for key in (0, jax.random.split(jax.random.key(0)), np.zeros(3, np.uint32)):
        with pytest.raises(TypeError, match="one key"):
            env.reset(key)


def test_a_long_battle_plays_on_but_cannot_be_printed():
    env, expected = make_jax("gen9customgame", 1, teams=IDLE), make_vec("gen9customgame", 1, seed=0, teams=IDLE)
    steps = list(transitions(expected, 520))
    state, timesteps = jax.lax.scan(env.step, env.reset(jax.random.key(0))[0], np.array([each[0] for each in steps]))
    assert np.array_equal(timesteps.observation[-1], steps[-1][1]["observation"])
    with pytest.raises(ValueError, match="cannot be printed"):
        env.log(state, 0)


def test_what_needs_python_is_refused():
    with pytest.raises(ValueError, match="list of teams"):
        make_jax(teams=lambda: PLAIN)
    with pytest.raises(ValueError, match="only in make_vec"):
        make_jax(opponent=type("Reader", (), {"choose_actions": print})())
