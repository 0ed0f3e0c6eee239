import numpy as np
import pytest
from gymnasium.vector import AutoresetMode

from tests.batch.playing import DOUBLES, FORMATS, IDLE, PLAIN, SINGLES, VGC
from tests.envs.acting import play_out, trace, transitions
from vecbattle import Battles, Observer, make_vec
from vecbattle.batch.battles import store_of
from vecbattle.batch.replaying import observe_rows
from vecbattle.compat.verify.observations import told_to


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("form", ["vector", "ids"])
def test_self_play_is_a_batch_with_observations(format, form):
    env = make_vec(format, 3, None, 5, observation=form, full_state=True, autoreset_mode="disabled")
    battles = Battles(format, 3, 5)
    seen, info = env.reset()
    while True:
        assert seen in env.observation_space
        assert np.array_equal(seen["action_mask"], battles.mask)
        assert np.array_equal(info["to_act"], battles.to_act)
        if battles.done.all() or battles.turn.max() % 10 == 0:
            assert np.array_equal(seen["observation"], observe_rows(store_of(battles), range(3), form))
            assert np.array_equal(info["full_state"], observe_rows(store_of(battles), range(3), "full"))
        if battles.done.all():
            break
        actions, was_done = battles.random_actions(), battles.done.copy()
        battles.step(actions)
        seen, reward, terminated, truncated, info = env.step(actions)
        outcome = (battles.winner == 0) * 1.0 - (battles.winner == 1)
        assert np.array_equal(reward, np.outer(outcome * ~was_done, [1, -1]))
        assert np.array_equal(terminated, battles.done)
        assert not truncated.any()
    assert env.battles.log(1, "p1").split("|start")[1] == battles.log(1, "p1").split("|start")[1]


@pytest.mark.parametrize("format", [SINGLES, DOUBLES])
def test_the_learner_sees_what_showdown_tells_p1(format, oracle):
    env = make_vec(format, 1, "heuristic", 3, autoreset_mode="disabled")
    (seen, _), observer, sent = env.reset(), Observer(format), 0
    for _ in range(1000):
        lines = env.battles.input_log(0).split("\n")
        observer.feed(told_to("p1", oracle.messages(lines[sent:])))
        if env.battles.done[0]:
            break
        assert np.array_equal(seen["observation"][0], observer.observation())
        assert np.array_equal(seen["action_mask"][0], observer.mask)
        (seen, *_), sent = env.step(env.action_space.sample()), len(lines)
    assert observer.done


@pytest.mark.parametrize("format", [SINGLES, DOUBLES, VGC])
def test_the_learner_never_only_waits(format):
    env = make_vec(format, 64, seed=0)
    env.reset()
    for _, seen, *_ in transitions(env, 150):
        assert env.battles.to_act[:, 0].all()
        assert np.array_equal(seen["action_mask"], env.battles.mask[:, 0])
        assert np.array_equal(env.action_masks(), env.battles.mask[:, 0])


@pytest.mark.parametrize("teams", [None, lambda: PLAIN])
@pytest.mark.parametrize("cap", [None, 7])
def test_same_step_resets_keep_the_final_observation(teams, cap):
    options = {"teams": teams, "max_episode_steps": cap, "full_state": True, "hp_value": 0.5}
    env, manual = (make_vec(SINGLES, 8, seed=1, autoreset_mode=mode, **options) for mode in ("same_step", "disabled"))
    assert env.metadata["autoreset_mode"] == AutoresetMode.SAME_STEP
    env.reset(), manual.reset()
    endings = 0
    for actions, seen, reward, terminated, truncated, info in transitions(env, 100):
        expected, *results, manual_info = manual.step(actions)
        assert all(map(np.array_equal, (reward, terminated, truncated), results))
        assert np.array_equal(terminated, manual.battles.done)
        if (ended := terminated | truncated).any():
            assert np.array_equal(info["_final_obs"], ended)
            assert np.array_equal(info["winner"], manual.battles.winner)
            assert np.array_equal(info["final_info"]["full_state"][ended], manual_info["full_state"][ended])
            for row in np.flatnonzero(ended):
                assert all(np.array_equal(info["final_obs"][row][name], expected[name][row]) for name in expected)
            expected, _ = manual.reset(options={"reset_mask": ended})
            endings += ended.sum()
        assert all(np.array_equal(seen[name], expected[name]) for name in expected)
    assert endings >= 8


@pytest.mark.parametrize("teams", [None, lambda: PLAIN])
def test_next_step_resets_ignore_one_action(teams):
    env = make_vec(SINGLES, 4, seed=2, teams=teams, autoreset_mode=AutoresetMode.NEXT_STEP, max_episode_steps=3)
    env.reset()
    assert [truncated.tolist() for *_, truncated, _ in transitions(env, 3)] == [[False] * 4, [False] * 4, [True] * 4]
    _, reward, terminated, truncated, _ = env.step(np.full(4, 99))
    assert not (reward.any() or terminated.any() or truncated.any())
    assert env.battles.turn.tolist() == [1] * 4


def test_a_forfeit_is_a_terminated_loss():
    env = make_vec(SINGLES, 2, seed=0, max_episode_steps=1)
    env.reset()
    _, reward, terminated, truncated, info = env.step([-1, -2])
    assert (reward.tolist(), terminated.tolist(), truncated.tolist()) == ([-1, 0], [True, False], [False, True])
    assert info["winner"].tolist() == [1, -1]


def test_seeds_and_threads():
    first = trace(make_vec(SINGLES, 300, seed=4, threads=1), 70)
    assert trace(make_vec(SINGLES, 300, seed=4, threads=2), 70) == first
    env = make_vec(SINGLES, 300)
    env.reset(seed=4)
    assert env.battles.input_log(9) == make_vec(SINGLES, 1, seed=4, first_index=9).battles.input_log(0)
    env.reset()
    assert env.battles.input_log(9) != Battles(SINGLES, 10, 4).input_log(9)
    assert make_vec().battles.input_log(0) != make_vec().battles.input_log(0)


@pytest.mark.parametrize("mask", [np.array([0, 0, 1, 1]), [2, 3], np.ones(4), np.ones(3, bool), slice(2), True])
def test_a_reset_mask_is_one_boolean_a_row(mask):
    with pytest.raises(ValueError, match=r"booleans of shape \(4,\)"):
        make_vec(SINGLES, 4).reset(options={"reset_mask": mask})


@pytest.mark.parametrize("kind", [list, np.array])
def test_a_list_of_seeds_gives_each_row_a_single_environments_battles(kind):
    env, seeds = make_vec(SINGLES, 3), [2, 1, 2]
    env.reset(seed=kind(seeds))
    singles = [make_vec(seed=seed) for seed in seeds]
    for _ in range(2):
        assert [env.battles.input_log(row) for row in range(3)] == [each.battles.input_log(0) for each in singles]
        for each in (env, *singles):
            each.step([-1] * each.num_envs)
    with pytest.raises(ValueError, match="one for each of the 3 rows"):
        env.reset(seed=[1, 2])


def test_seeds_for_some_rows():
    env, unseeded = make_vec(SINGLES, 3, seed=0), make_vec(SINGLES, 3, seed=0)
    first = env.battles.input_log(2)
    env.reset(seed=[7, None, 7], options={"reset_mask": [True, True, False]})
    unseeded.step([-1] * 3)
    expected = [make_vec(seed=7).battles.input_log(0), unseeded.battles.input_log(1), first]
    assert [env.battles.input_log(row) for row in range(3)] == expected
    env.reset(seed=5, options={"reset_mask": [False, True, False]})
    assert env.battles.input_log(1) == Battles(SINGLES, 2, 5).input_log(1)


@pytest.mark.parametrize("format", [SINGLES, DOUBLES])
def test_a_row_per_player_is_the_same_game(format):
    options = {"hp_value": 1.0, "max_episode_steps": 9, "full_state": True}
    env, paired = (make_vec(format, 3, None, 0, row_per_player=each, **options) for each in (True, False))
    assert env.num_envs == len(env.render()) == 6
    for actions, seen, reward, _, truncated, info in transitions(env, 20):
        expected, *results, paired_info = paired.step(actions.reshape(paired.action_space.shape))
        assert seen in env.observation_space
        assert all(seen[name].tobytes() == expected[name].tobytes() for name in expected)
        assert (reward.tolist(), truncated.tolist()) == (results[0].ravel().tolist(), results[2].repeat(2).tolist())
        assert np.array_equal(info["to_act"], paired_info["to_act"].ravel())
        for row in np.flatnonzero(truncated):
            final = paired_info["final_obs"][row // 2]["observation"][row % 2]
            assert np.array_equal(info["final_obs"][row]["observation"], final)


def test_arrays_are_not_overwritten():
    env = make_vec(SINGLES, 16, seed=0, full_state=True, illegal="random")
    env.reset()
    kept = []
    for step, (_, seen, *results, info) in enumerate(transitions(env, 120)):
        finals = [final["observation"] for final in info.get("final_obs", ()) if final]
        arrays = [seen["observation"][3:], memoryview(seen["action_mask"]), *results, info["full_state"], *finals]
        kept += [(each, each.tobytes()) for each in arrays if step % 3 == 0]
    assert all(each.tobytes() == contents for each, contents in kept)


def test_memory_is_reused_once_let_go_or_on_request():
    def addresses(env):
        return {seen["observation"].ctypes.data for _, seen, *_ in transitions(env, 20)}

    assert len(addresses(make_vec(SINGLES, 4, seed=0))) == 2
    env = make_vec(SINGLES, 4, seed=0, copy=False)
    first, _ = env.reset()
    assert addresses(env) == {first["observation"].ctypes.data}


def test_a_battle_longer_than_a_row_keeps():
    env = make_vec("gen9customgame", 2, seed=0, teams=IDLE, autoreset_mode="disabled")
    env.reset()
    *_, (_, seen, *_) = transitions(env, 300)
    assert env.battles.turn.min() > 250
    assert np.array_equal(seen["observation"], observe_rows(store_of(env.battles), range(2), "vector")[:, 0])


def test_team_preview():
    assert make_vec(VGC, 2).battles.turn.tolist() == [0, 0]
    assert make_vec(VGC, 2, seed=0, team_preview="auto").battles.turn.tolist() == [1, 1]


def test_only_the_environment_moves_its_battles():
    env = make_vec(SINGLES, 2, seed=0)
    with pytest.raises(TypeError, match="clone"):
        env.battles.step(env.battles.random_actions())
    twin = env.battles.clone()
    twin.step(twin.random_actions())
    assert twin.input_log(0).startswith(env.battles.input_log(0) + "\n>p1")


def test_render():
    env = make_vec("gen9customgame", 2, seed=0, teams=PLAIN, team_preview="auto", autoreset_mode="disabled")
    text = env.render()[1]
    assert text.startswith("Turn 1\np1\n  Snorlax 461/461: Tackle / Strength\n  bench: Garchomp 357/357")
    play_out(env)
    assert "has won" in env.render()[1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"num_envs": 0}, "num_envs"),
        ({"seed": -1}, "seed"),
        ({"opponent": "best"}, "unknown player"),
        ({"observation": "full"}, "'vector' or 'ids'"),
        ({"illegal": "ignore"}, "'raise' or 'default' or 'random'"),
        ({"hp_value": float("nan")}, "hp_value"),
        ({"max_episode_steps": 0}, "max_episode_steps"),
        ({"autoreset_mode": "never"}, "autoreset_mode"),
        ({"render_mode": "window"}, "render_mode"),
        ({"row_per_player": True}, "opponent=None"),
        ({"reward": 3}, "reward must be a batched function"),
        ({"encoder": lambda seen: seen[0]}, "encoder function was given 1 rows"),
        ({"hp_valeu": 1}, "no option 'hp_valeu'"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        make_vec(**options)


def test_too_many_for_memory():
    with pytest.raises(MemoryError, match="fit"):
        make_vec(SINGLES, 2**40)
