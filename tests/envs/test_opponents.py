import numpy as np
import pytest
from gymnasium.error import ResetNeeded

from tests.batch.playing import DOUBLES, IDLE, SINGLES, VGC
from tests.envs.acting import last_legal, play_out, trace, transitions
from vecbattle import IllegalActionError, make_vec
from vecbattle.batch.battles import store_of
from vecbattle.batch.replaying import observe_rows
from vecbattle.players import Policy


class BatchRandom:
    def choose_actions(self, battles, rows, side):
        assert side == 1
        assert battles.to_act[rows, side].all()
        return battles.random_actions()[rows, side]


@pytest.mark.parametrize(("format", "by_slot"), [(SINGLES, False), (DOUBLES, False), (VGC, True)])
def test_a_chooser_with_the_batchs_dice_is_the_random_player(format, by_slot):
    envs = [make_vec(format, 8, opponent, 0, slot_by_slot=by_slot) for opponent in (BatchRandom(), "random")]
    assert trace(envs[0], 120) == trace(envs[1], 120)


def test_a_chooser_through_a_long_battle():
    envs = [make_vec("gen9customgame", 4, opponent, 0, teams=IDLE) for opponent in (BatchRandom(), "random")]
    assert trace(envs[0], 300) == trace(envs[1], 300)


def test_stronger_opponents_win_more():
    opponents = ("random", "max_base_power", "heuristic")
    returns = [play_out(make_vec(SINGLES, 400, each, 0, autoreset_mode="disabled")).mean() for each in opponents]
    assert 0.2 > returns[0] > -0.2 > returns[1] > returns[2]


@pytest.mark.parametrize("format", [SINGLES, DOUBLES])
@pytest.mark.parametrize("form", [None, "vector"])
def test_a_policy_is_given_p2s_observation(format, form):
    calls = []

    def policy(seen):
        calls.append(np.array_equal(seen["observation"], observe_rows(store_of(env.battles), [0], form or "ids")[:, 1]))
        assert np.array_equal(seen["action_mask"], env.battles.mask[:, 1])
        return last_legal(seen)

    env = make_vec(format, 1, Policy(policy, form), 0, observation="ids", autoreset_mode="disabled")
    play_out(env)
    assert len(calls) > 5
    assert all(calls)


def test_a_frozen_learner_is_given_what_the_learner_is():
    def policy(seen):
        assert {name: each.shape[1:] for name, each in seen.items()} == shapes
        return last_legal(seen)

    env = make_vec(DOUBLES, 4, policy, 0, slot_by_slot=True, encoder=lambda x: x[:, :5], autoreset_mode="disabled")
    shapes = {name: space.shape for name, space in env.single_observation_space.items()}
    assert shapes == {"observation": (5,), "action_mask": (107,), "first_action": (107,)}
    assert play_out(env).any()


def test_a_pool_draws_for_each_battle_by_weight():
    def quitter(seen):
        return np.full(len(seen["observation"]), -1)

    env = make_vec(SINGLES, 1000, {"heuristic": 3, quitter: 1}, 0)
    drawn = env.reset()[1]["opponent"]
    assert 200 < drawn.sum() < 300
    for _, _, reward, _, _, info in transitions(env, 2):
        assert np.array_equal(reward, info["opponent"])
    assert not info["opponent"][drawn == 0].any()
    assert 30 < info["opponent"].sum() < 100


@pytest.mark.parametrize(("reply", "message"), [([12], "opponent chose illegally in battle 0"), (6, "shape")])
def test_an_opponents_bad_action_is_named(reply, message):
    env = make_vec(SINGLES, 1, lambda seen: reply, 0)
    with pytest.raises(IllegalActionError, match=message):
        env.step([6])
    with pytest.raises(ResetNeeded):
        env.step([6])
    env.reset()
    assert env.battles.to_act.all()


def test_an_opponents_illegal_action_is_replaced_like_the_learners():
    env = make_vec(SINGLES, 1, lambda seen: [12], 0, illegal="default")
    env.step([6])
    assert env.battles.input_log(0).split("\n")[4] == ">p2 default"


@pytest.mark.parametrize("format", [SINGLES, DOUBLES])
def test_a_poke_env_player(format):
    players = pytest.importorskip("poke_env.player")
    opponent = players.MaxBasePowerPlayer(battle_format=format, start_listening=False)
    env = make_vec(format, 4, opponent, 0)
    assert sum(reward.sum() for _, _, reward, *_ in transitions(env, 120)) < 0
