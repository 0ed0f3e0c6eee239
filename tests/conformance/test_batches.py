import pickle

import pytest

import vecbattle
from tests.batch.playing import play, state
from tests.conformance.conftest import SAMPLE
from vecbattle import Battles
from vecbattle.batch.checks import IllegalActionError
from vecbattle.dex.formats import find_format, format_ids
from vecbattle.envs import second_mask


def test_the_sample_has_every_variant():
    assert {find_format(each).variant for each in SAMPLE} == {find_format(each).variant for each in format_ids()}


def test_masks_have_the_formats_size_and_hold_the_random_actions(format_id):
    battles, count = Battles(format_id, 4, 1), find_format(format_id).action_count
    while not battles.done.all():
        actions, mask = battles.random_actions(), battles.mask
        assert mask.shape == (*actions.shape, count)
        assert mask.reshape(-1, count)[range(actions.size), actions.ravel()].all()
        if actions.ndim == 3:
            assert (battles.second_mask(actions[..., 0]) >= second_mask(mask, actions[..., 0])).all()
        with pytest.raises(IllegalActionError, match="the legal actions are"):
            battles.step(actions * 0 + count)
        battles.step(actions)
    assert (battles.winner >= 0).all()


def test_copies_and_saved_batches_play_on_alike(format_id, tmp_path):
    battles = play(Battles(format_id, 3, 2), 7)
    battles.save(tmp_path / "saved")
    overwritten = Battles(format_id, 3, 9)
    overwritten.copy_from(battles)
    assert state(overwritten) == state(battles)
    copies = battles.clone(), pickle.loads(pickle.dumps(battles)), Battles.load(tmp_path / "saved")
    expected = state(play(battles))
    assert [state(play(each)) for each in copies] == [expected] * 3


def test_the_log_tells_of_the_battle_that_was_played(format_id):
    battles = play(Battles(format_id, 1, 3))
    lines = battles.log(0).split("\n")
    assert f"|gen|{find_format(format_id).gen}" in lines and f"|turn|{battles.turn[0]}" in lines
    assert ("|win|Player 1", "|win|Player 2", "|tie")[battles.winner[0]] in lines


def test_a_rollout_plays_the_batchs_battles(format_id):
    result, winners = vecbattle.rollout(format_id, 5, 4), play(Battles(format_id, 5, 4)).winner.tolist()
    assert [result.p1_wins, result.p2_wins, result.ties] == [winners.count(each) for each in range(3)]


def test_batches_of_different_generations_can_take_turns():
    formats = "gen1randombattle", "gen8randombattle", "gen9randombattle"
    together = [Battles(each, 2, 5) for each in formats]
    for _ in range(30):
        for battles in together:
            play(battles, 1)
    assert list(map(state, together)) == [state(play(Battles(each, 2, 5), 30)) for each in formats]
