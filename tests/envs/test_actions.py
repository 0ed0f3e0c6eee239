import numpy as np
import pytest

from tests.batch.playing import DOUBLES, SINGLES, VGC, legal
from tests.envs.acting import any_legal, transitions
from vecbattle import Battles, IllegalActionError, make_vec
from vecbattle.envs import second_mask


def test_an_illegal_action_raises_and_nothing_moves():
    env = make_vec(SINGLES, 3, seed=0)
    seen, _ = env.reset()
    before = env.battles.input_log(0)
    with pytest.raises(IllegalActionError, match="battle 2, player p1: action 12") as caught:
        env.step([6, 6, 12])
    assert caught.value.legal == legal(seen["action_mask"][2])
    assert env.battles.input_log(0) == before
    env.step([6, 6, 6])
    assert env.battles.input_log(0) != before


@pytest.mark.parametrize("actions", [[6], [6.0, 6.0], None, [[6], [6]], ["6", "6"], [2**64 - 2, 6], [6, 2**32 + 6]])
def test_malformed_actions(actions):
    with pytest.raises(IllegalActionError):
        make_vec(SINGLES, 2, seed=0).step(actions)


@pytest.mark.parametrize("illegal", ["default", "random"])
@pytest.mark.parametrize(("format", "by_slot"), [(SINGLES, False), (DOUBLES, False), (DOUBLES, True), (VGC, True)])
@pytest.mark.parametrize("opponent", ["random", None])
def test_any_numbers_are_replaced_and_reported(format, by_slot, opponent, illegal):
    env = make_vec(format, 8, opponent, 0, illegal=illegal, slot_by_slot=by_slot)
    (seen, info), random, endings = env.reset(), np.random.default_rng(0), 0
    for _ in range(250):
        actions, mask = random.integers(0, 120, env.action_space.shape), seen["action_mask"]
        mask = np.concatenate([mask, np.zeros((*mask.shape[:-1], 120), np.int8)], axis=-1)
        masked = np.take_along_axis(mask, actions[..., None], -1)[..., 0] == 0
        asked = info.get("to_act", True)
        seen, _, terminated, _, info = env.step(actions)
        if masked.ndim == info["illegal"].ndim:
            assert np.array_equal(info["illegal"], masked & asked)
        else:
            assert (info["illegal"] >= masked.any(axis=-1) & asked).all()
        endings += terminated.sum()
    assert endings


def test_the_default_substitute_is_showdowns_default():
    env = make_vec(SINGLES, 1, seed=0, illegal="default")
    env.step([12])
    assert env.battles.input_log(0).split("\n")[3] == ">p1 default"


@pytest.mark.parametrize("format", [DOUBLES, VGC])
def test_second_mask_is_the_batchs(format):
    battles, random = Battles(format, 200, 0), np.random.default_rng(0)
    while not battles.done.all():
        firsts = any_legal(battles.mask[:, :, 0], random)
        assert np.array_equal(second_mask(battles.mask, firsts), battles.second_mask(firsts))
        battles.step(battles.random_actions())


def test_pairs_that_clash_are_refused():
    env = make_vec(DOUBLES, 1, seed=0)
    assert env.action_masks()[0, :, 3].all()
    assert not env.second_mask([3])[0, 3]
    with pytest.raises(IllegalActionError, match="second slot after 3"):
        env.step([[3, 3]])


@pytest.mark.parametrize("format", [DOUBLES, VGC])
def test_slot_by_slot_plays_the_same_battle(format):
    env, whole = (make_vec(format, 1, "heuristic", 1, slot_by_slot=flag, hp_value=1.0) for flag in (True, False))
    (seen, _), endings = env.reset(), 0
    whole.action_space.seed(0)
    for _ in range(150):
        masks, (actions,) = whole.action_masks()[0], whole.action_space.sample()
        masks[1], total = whole.second_mask(actions[:1])[0], 0
        for slot in (0, 1):
            if legal(masks[slot]) != [0]:
                assert legal(seen["action_mask"][0]) == legal(masks[slot])
                assert legal(seen["first_action"][0]) == actions[:slot].tolist()
                seen, reward, *_ = env.step([actions[slot]])
                total += reward[0]
        expected, reward, terminated, *_ = whole.step([actions])
        assert np.array_equal(seen["observation"], expected["observation"])
        assert total == reward[0]
        endings += terminated[0]
    assert endings


def test_slot_by_slot_self_play_always_asks_someone():
    env = make_vec(DOUBLES, 16, None, 0, slot_by_slot=True)
    for _, seen, *_, info in transitions(env, 200):
        assert info["to_act"].any(axis=1).all()
        assert np.array_equal(info["to_act"], seen["action_mask"][..., 1:].any(axis=-1))
