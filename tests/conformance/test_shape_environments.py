"""The environments of triples, multi battles and free-for-alls."""

import copy
import pickle
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from pettingzoo.test import parallel_api_test

from tests.conformance.test_shapes import FREE_FOR_ALL, MULTI, TRIPLES, assert_showdown_agrees, every_shape
from tests.envs.acting import any_legal, play_out, trace, transitions
from vecbattle.batch.battles import store_of
from vecbattle.batch.checks import IllegalActionError
from vecbattle.batch.replaying import observe_rows
from vecbattle.envs import make_parallel, make_vec
from vecbattle.players import Policy

FIXTURE = Path(__file__).parents[1] / "envs" / "fixtures" / "episodes-2.pickle"


@every_shape
def test_an_episode_is_a_battle_that_showdown_plays_alike(oracle, format):
    env = make_vec(format, 2, "max_base_power", 0, autoreset_mode="disabled")
    returns = play_out(env)
    assert returns.tolist() == [{0: 1, 2: 0}.get(winner, -1) for winner in env.battles.winner.tolist()]
    assert_showdown_agrees(oracle, env.battles, 0)


@every_shape
@pytest.mark.parametrize("form", ["vector", "ids"])
def test_observations_are_in_their_space_and_are_those_of_the_battle(format, form):
    env = make_vec(format, 2, None, 1, observation=form, full_state=True)
    env.reset()
    for step, (_, seen, *_, info) in enumerate(transitions(env, 40)):
        assert env.observation_space.contains(seen)
        if step % 13 == 0:
            store = store_of(env.battles, any_shape=True)
            np.testing.assert_array_equal(seen["observation"], observe_rows(store, range(2), form))
            np.testing.assert_array_equal(info["full_state"], observe_rows(store, range(2), "full"))


@pytest.mark.parametrize("format", [MULTI, FREE_FOR_ALL])
def test_each_player_sees_the_others_in_the_order_of_its_targets(format):
    env = make_vec(format, 1, None, 2, observation="ids", team_preview="auto")
    seen = env.reset()[0]["observation"][0]
    own = seen[:, env.layout.columns("slots.0.own.species")[0]]
    others = seen[:, env.layout.columns("others.*.active.species")]
    assert others.tolist() == own[[[1, 3, 2], [0, 2, 3], [1, 3, 0], [0, 2, 1]]].tolist()
    assert seen[:, env.layout.slices["seat"]].ravel().tolist() == [0, 0, 1, 1]


def test_partners_share_their_result():
    env = make_vec(MULTI, 3, None, 3, autoreset_mode="disabled")
    assert play_out(env).tolist() == [([1, -1, 1, -1], [-1, 1, -1, 1])[winner] for winner in env.battles.winner]


@every_shape
def test_pettingzoo_has_an_agent_for_each_player(format):
    env = make_parallel(format, 0)
    assert env.possible_agents == ["p1", "p2", "p3", "p4"][: 2 if format == TRIPLES else 4]
    parallel_api_test(env, 60)
    assert env.state_space.contains(env.state())
    assert all(f"\n{agent}" in env.render() for agent in env.possible_agents)


def test_a_policy_plays_each_other_seat_with_a_state_of_its_own():
    calls = []

    def counting(seen, count):
        calls.extend(zip(seen["observation"][:, species].tolist(), count.tolist(), strict=True))
        return seen["action_mask"].argmax(axis=-1), count + 1

    species = make_vec(FREE_FOR_ALL, observation="ids").layout.slices["team.0.species"].start
    list(transitions(make_vec(FREE_FOR_ALL, 1, Policy(counting, "ids", initial_state=0), 4), 5))
    by_seat = {lead: [count for each, count in calls if each == lead] for lead, _ in calls}
    assert len(by_seat) == 3 and all(counts == list(range(len(counts))) for counts in by_seat.values())


def test_triples_slot_by_slot_plays_what_the_joint_masks_allow():
    joint, by_slot, random = (
        make_vec(TRIPLES, 1, seed=5),
        make_vec(TRIPLES, 1, seed=5, slot_by_slot=True),
        np.random.default_rng(0),
    )
    (seen, _), (one, _) = joint.reset(), by_slot.reset()
    for _ in range(12):
        masks, actions = [seen["action_mask"][:, 0]], []
        for later in (joint.second_mask, joint.third_mask, None):
            actions.append(any_legal(masks[-1], random))
            masks += [later(*actions)] if later else []
        for slot, mask in enumerate(masks):
            if mask[0, 1:].any():
                assert (one["action_mask"] == mask).all()
                assert one["first_action"][0].nonzero()[1].tolist() == [each[0] for each in actions[:slot]]
                one = by_slot.step(actions[slot])[0]
        seen = joint.step(np.stack(actions, axis=-1))[0]
        assert by_slot.battles.input_log(0) == joint.battles.input_log(0)


@pytest.mark.parametrize("by_slot", [False, True])
def test_an_illegal_action_in_triples_is_refused_or_replaced(by_slot):
    env = make_vec(TRIPLES, 1, seed=6, slot_by_slot=by_slot, team_preview="auto")
    wrong, legal = np.full(env.action_space.shape, 100), np.atleast_2d(env.reset()[0]["action_mask"][0])[0].nonzero()[0]
    with pytest.raises(IllegalActionError, match="action 100 is illegal") as refusal:
        env.step(wrong)
    assert refusal.value.legal == legal.tolist()
    for env.illegal in ("default", "random", "random", "random"):
        assert env.step(wrong)[-1]["illegal"].all()
    assert env.battles.turn[0] > 1


def saved_environments():
    envs = (
        make_vec(TRIPLES, 1, seed=7, slot_by_slot=True),
        make_vec(MULTI, 1, None, 7, hp_value=1.0, row_per_player=True),
    )
    for env in envs:
        trace(env, 8)
    return envs


def test_copies_and_pickles_of_version_2_play_on_alike():
    def played(envs):
        return [
            [(seen["observation"].tobytes(), reward.tolist()) for _, seen, reward, *_ in transitions(env, 9)]
            for env in envs
        ]

    envs = saved_environments()
    assert played(pickle.loads(FIXTURE.read_bytes())) == played(copy.deepcopy(envs)) == played(envs)


def test_a_single_environment_takes_triples_slot_by_slot():
    with pytest.raises(ValueError, match="needs slot_by_slot=True"):
        gymnasium.make("vecbattle/Battle-v0", format=TRIPLES)
    env = gymnasium.make("vecbattle/Battle-v0", format=TRIPLES, slot_by_slot=True)
    assert env.observation_space.contains(env.reset(seed=0)[0])
