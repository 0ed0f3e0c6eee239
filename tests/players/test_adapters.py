import pickle

import numpy as np
import pytest

import vecbattle
from tests.batch.playing import DOUBLES, SINGLES
from tests.envs.acting import last_legal
from tests.players.policies import POLICIES, every_third, recurrent
from vecbattle.players import Policy, from_jax, from_sb3, from_torch
from vecbattle.players.rollouts import rollout_battle


def checksum(format, player, battles=5):
    return vecbattle.rollout(format, battles, p2=player).checksum


def test_a_jax_function_compiles_for_few_sizes():
    pytest.importorskip("jax")
    sizes, expected = [], POLICIES["recurrent"]

    def function(seen, state):
        sizes.append(len(seen["observation"]))
        return recurrent(seen, state)

    policy = from_jax(function, "ids", encoder=every_third, initial_state=expected.initial_state)
    assert checksum(SINGLES, policy, 7) == checksum(SINGLES, expected, 7)
    assert sorted(sizes) == sorted(set(sizes) & {1, 2, 4, 8})


def rising_logits(seen):
    return (seen["action_mask"] | True).cumsum(-1) * 1.0


@pytest.mark.parametrize("format", [SINGLES, DOUBLES])
@pytest.mark.parametrize(("library", "adapter"), [("jax", from_jax), ("torch", from_torch)])
def test_logits_give_the_best_legal_actions(format, library, adapter):
    pytest.importorskip(library)
    policy = pickle.loads(pickle.dumps(adapter(rising_logits)))
    assert checksum(format, policy, 2) == checksum(format, last_legal, 2)


def test_a_torch_network_with_memory():
    torch = pytest.importorskip("torch")
    cell, counts = torch.nn.GRUCell(vecbattle.view.observation_layout().size, 26), []

    def function(seen, hidden):
        counts.append(int(hidden.any(dim=1).sum()))
        return (cell(seen["observation"], hidden),) * 2

    vecbattle.rollout(SINGLES, 3, p1=from_torch(function, initial_state=torch.zeros(26)))
    assert counts[:2] == [0, 3]


@pytest.mark.parametrize(
    ("format", "options"), [(SINGLES, {"observation": "ids"}), (DOUBLES, {}), (DOUBLES, {"encoder": every_third})]
)
def test_an_sb3_model_plays_as_it_does_in_training(format, options):
    contrib = pytest.importorskip("sb3_contrib")
    model = contrib.MaskablePPO("MultiInputPolicy", vecbattle.make_sb3(format, **options), seed=0)
    env, ended = vecbattle.make_vec(format, seed=0, slot_by_slot=True, autoreset_mode="disabled", **options), [False]
    seen, _ = env.reset()
    while not ended[0]:
        seen, _, ended, *_ = env.step(model.predict(seen, action_masks=env.action_masks(), deterministic=True)[0])
    player = from_sb3(model, **options) if "encoder" in options else model
    assert rollout_battle(format, 0, 0, player).input_log(0) == env.battles.input_log(0)


def test_an_sb3_model_that_chooses_both_slots_gives_legal_pairs():
    contrib = pytest.importorskip("sb3_contrib")
    model = contrib.MaskablePPO("MultiInputPolicy", vecbattle.make_sb3(DOUBLES, slot_by_slot=False), seed=0)
    assert "default" not in rollout_battle(DOUBLES, 0, 0, model).input_log(0)


def test_a_recurrent_sb3_model_keeps_its_memory():
    contrib = pytest.importorskip("sb3_contrib")
    env = vecbattle.make_sb3(SINGLES, illegal="default")
    model, state = (
        contrib.RecurrentPPO("MultiInputLstmPolicy", env, seed=0, policy_kwargs={"lstm_hidden_size": 8}),
        None,
    )

    def by_hand(seen):
        nonlocal state
        actions, state = model.predict(seen, state, deterministic=True)
        return np.where(seen["action_mask"][0, actions], actions, -2)

    assert checksum(SINGLES, model, 1) == checksum(SINGLES, Policy(by_hand), 1)
    assert vecbattle.rollout(SINGLES, 3, p1=model).battles == 3
