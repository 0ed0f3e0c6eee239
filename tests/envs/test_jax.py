import copy
import dataclasses
import os
import pickle
import subprocess
import sys
from pathlib import Path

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


def numpy_in_place(seen):
    scores = seen["observation"][:, : seen["action_mask"].shape[-1]]
    scores[~seen["action_mask"]] = -np.inf
    return scores.argmax(axis=-1)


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
        (SINGLES, numpy_in_place, {"observation_dtype": jnp.float16}, False),
        (SINGLES, "random", {"observation_dtype": "float16"}, True),
        (SINGLES, numpy_in_place, {}, False),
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


@pytest.mark.parametrize(("opponent", "host_callback"), [("random", False), (numpy_only, False), (last_legal, True)])
def test_threads_change_nothing(opponent, host_callback):
    def played(threads):
        env = make_jax(SINGLES, 401, opponent, threads=threads, host_callback=host_callback, max_episode_steps=7)

        def step(position, _):
            position = env.step(position[0], last_legal({"action_mask": position[1].action_mask}))
            return position, position[1]

        return jax.lax.scan(step, env.reset(jax.random.key(2)), length=12)[1]

    assert same(played(1), played(3))


@pytest.mark.parametrize("host_callback", [False, True])
def test_threads_report_the_first_illegal_action(host_callback):
    env = make_jax(SINGLES, 400, threads=3, host_callback=host_callback)
    state, actions = env.reset(jax.random.key(0))[0], np.full(400, -2)
    actions[[191, 192, 399]] = 99
    with pytest.raises(FAILURES, match=r"is illegal .* in battle 191\b"):
        jax.block_until_ready(env.step(state, actions))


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


def played(env, state, steps):
    """The state after some steps, and each step's results."""

    def step(position, _):
        mask = position[1].action_mask
        actions = last_legal({"action_mask": mask.reshape(-1, *mask.shape[-1 - (mask.ndim > 2 and pairs) :])})
        position = env.step(position[0], actions.reshape(env.action_shape))
        return position, position[1]

    pairs = env.num_actions > 26 and not env.slot_by_slot
    (state, _), timesteps = jax.lax.scan(step, (state, env.observe(state)), length=steps)
    return state, timesteps


@pytest.mark.parametrize(
    ("format", "opponent", "options"),
    [
        (SINGLES, {"heuristic": 1, last_legal: 1}, {"hp_value": 1.0, "reward": lambda x, y, r: r + x[:, 3]}),
        (VGC, None, {"slot_by_slot": True, "fainted_value": 1.0}),
        ("gen9customgame", "random", {"teams": [PLAIN, IDLE], "host_callback": True}),
    ],
)
def test_a_restored_state_continues(format, opponent, options):
    env = make_jax(format, 3, opponent, max_episode_steps=12, **options)
    state, _ = played(env, env.reset(jax.random.key(2**31))[0], 17)
    state = jax.tree.map(lambda each: each[::-1], state)
    twin = copy.deepcopy(env)
    restored = twin.restore(env.dump(state))
    assert twin.input_log(restored, 2) == env.input_log(state, 2)
    assert same(played(twin, restored, 17)[1], played(env, state, 17)[1])


def test_states_under_vmap_are_stored_whole(env):
    states, first = jax.vmap(env.reset)(jax.random.split(jax.random.key(0), 2))
    twin = pickle.loads(pickle.dumps(env))
    assert same(jax.vmap(twin.observe)(twin.restore(env.dump(states))), first)


def test_a_state_of_version_1_opens():
    env = make_jax(DOUBLES, 2, "heuristic", slot_by_slot=True)
    saved = env.restore((Path(__file__).with_name("fixtures") / "episodes-1.state").read_bytes())
    state, _ = played(env, env.reset(jax.random.key(3))[0], 7)
    assert same(played(env, saved, 60)[1], played(env, state, 60)[1])


def test_damaged_and_foreign_data_is_refused(env):
    state, _ = env.reset(jax.random.key(0))
    data = env.dump(state)
    for place in range(len(data)):
        for damaged in (data[:place], data[:place] + bytes([data[place] ^ 1 << place % 8]) + data[place + 1 :]):
            with pytest.raises(ValueError, match=r"not a saved|damaged|another version"):
                env.restore(damaged)
    for other, name in [
        (make_jax(DOUBLES, 4), "format"),
        (make_jax(SINGLES, 5), "num_envs"),
        (make_jax(SINGLES, 4, teams=PLAIN), "teams"),
    ]:
        with pytest.raises(ValueError, match=f"differs from this one in {name}"):
            other.restore(data)
    with pytest.raises(TypeError, match="bytes"):
        env.restore(state)
    with pytest.raises(ValueError, match="did not come from"):
        env.dump(dataclasses.replace(state, cells=state.cells + 1))


def test_a_long_battle_is_printed_and_stored():
    env, expected = make_jax("gen9customgame", 1, teams=IDLE), make_vec("gen9customgame", 1, seed=0, teams=IDLE)
    steps = list(transitions(expected, 600))
    state, timesteps = jax.lax.scan(env.step, env.reset(jax.random.key(0))[0], np.array([each[0] for each in steps]))
    restored = env.restore(env.dump(state))
    assert np.array_equal(timesteps.observation[-1], steps[-1][1]["observation"])
    assert np.array_equal(env.observe(restored).observation, timesteps.observation[-1])
    assert env.input_log(state, 0) == env.input_log(restored, 0) == expected.battles.input_log(0)
    assert expected.battles.turn[0] > 590


def test_a_battle_that_outgrows_its_state_is_named():
    env = make_jax("gen9doublescustomgame", 1, None, teams="]".join([IDLE] * 2), team_preview="auto")
    first, expected = env.reset(jax.random.key(0))
    switches = np.array([[[[3 - 2 * (turn % 2), 4 - 2 * (turn % 2)]] * 2] for turn in range(780)])
    state, timesteps = jax.lax.scan(env.step, first, switches)
    assert not timesteps.done.any()
    with pytest.raises(ValueError, match="cannot be printed"):
        env.log(state, 0)
    with pytest.warns(UserWarning, match=r"battles \[0\] .* first turn"):
        data = env.dump(state)
    assert np.array_equal(env.observe(env.restore(data)).observation, expected.observation)


def test_numpys_random_numbers_are_drawn_at_each_step():
    calls = []

    def opponent(seen):
        calls.append(1)
        return np.full(len(seen["action_mask"]), -2)

    env = make_jax(SINGLES, 1, opponent)
    jax.block_until_ready(jax.lax.scan(env.step, env.reset(jax.random.key(0))[0], np.full((20, 1), -2)))
    assert len(calls) > 15


@pytest.mark.parametrize("impl", ["threefry2x32", "rbg", "unsafe_rbg"])
def test_every_kind_of_key(env, impl):
    expected = env.reset(jax.random.key(5))[1]
    assert same(env.reset(jax.random.key(5, impl=impl))[1], expected)
    assert same(env.reset(jax.random.PRNGKey(5, impl=impl))[1], expected)


def test_strict_promotion():
    def first_legal(seen):
        first = seen["action_mask"][:, 0].argmax(axis=-1)
        return jnp.stack([first, env.second_mask(seen["action_mask"], first).argmax(axis=-1)], axis=-1)

    with jax.numpy_rank_promotion("raise"), jax.numpy_dtype_promotion("strict"):
        env = make_jax(DOUBLES, 3, first_legal, reward=lambda before, after, reward: reward)
        state, timestep = env.reset(jax.random.key(0))
        assert not env.step(state, first_legal({"action_mask": timestep.action_mask}))[1].illegal.any()


def run(script, **environment):
    command = [sys.executable, "-c", "import jax, numpy as np, vecbattle\nif True:" + script]
    result = subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)
    assert result.returncode == 0, result.stderr
    return result.stdout


@pytest.mark.skipif(INTERPRETED, reason="JAX caches no program that calls back into Python")
def test_the_compilation_cache_hits(tmp_path):
    script = """
        env = vecbattle.make_jax(num_envs=2)
        print(np.asarray(env.step(env.reset(jax.random.key(0))[0], np.full(2, 6))[1].observation).sum())
    """
    settings = {"JAX_COMPILATION_CACHE_DIR": str(tmp_path), "JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS": "0"}
    first, files = run(script, **settings), sorted(tmp_path.iterdir())
    assert any("step" in file.name for file in files)
    assert (run(script, **settings), sorted(tmp_path.iterdir())) == (first, files)


def test_shard_map():
    script = """
        mesh = jax.sharding.Mesh(jax.devices(), ["devices"])
        keys, spec = jax.random.split(jax.random.PRNGKey(0)), jax.sharding.PartitionSpec("devices")
        traced = lambda seen: seen["action_mask"].argmax(axis=-1)
        on_host = lambda seen: np.asarray(seen["action_mask"]).argmax(axis=-1)
        for options in {}, {"opponent": {traced: 1, on_host: 1}, "final_observation": True}, {"host_callback": True}:
            env = vecbattle.make_jax(num_envs=2, **options)

            def play(start):
                def step(position, _):
                    return env.step(position[0], position[1].action_mask.argmax(axis=-1)), None

                return jax.lax.scan(step, start, length=3)[0]

            def sharded(function):
                return jax.jit(jax.shard_map(function, mesh=mesh, in_specs=spec, out_specs=spec))

            seen = sharded(play)(sharded(lambda own: env.reset(own[0]))(keys))[1].observation
            assert np.array_equal(seen, np.concatenate([play(env.reset(key))[1].observation for key in keys]))
    """
    run(script, XLA_FLAGS="--xla_force_host_platform_device_count=2", JAX_PLATFORMS="cpu")


def test_what_needs_python_is_refused():
    with pytest.raises(ValueError, match="list of teams"):
        make_jax(teams=lambda: PLAIN)
    with pytest.raises(ValueError, match="only in make_vec"):
        make_jax(opponent=type("Reader", (), {"choose_actions": print})())
