"""Triples, multi battles and free-for-alls in batches, rollouts and `verify`."""

import itertools
import pickle

import numpy as np
import pytest

import vecbattle
from tests.batch.playing import play, state
from vecbattle import Battles
from vecbattle.batch.checks import IllegalActionError
from vecbattle.compat.verify.comparable import comparable_log
from vecbattle.compat.verify.observations import verify_observations
from vecbattle.players.rollouts import rollout_battle
from vecbattle.protocol.reading import state_of
from vecbattle.protocol.simulator import seen_by

TRIPLES, MULTI, FREE_FOR_ALL = "gen9triples", "gen9multirandombattle", "gen9freeforallrandombattle"
every_shape = pytest.mark.parametrize("format", [TRIPLES, MULTI, FREE_FOR_ALL])
ENDINGS = ("|win|Player 1", "|win|Player 2", "|tie", "|win|Player 3", "|win|Player 4")


def assert_showdown_agrees(oracle, battles, row):
    messages = oracle.messages(battles.input_log(row).split("\n"))
    assert not [message for message in messages if "[Invalid choice]" in message]
    updates = [line for message in messages if message.startswith("update\n") for line in message.split("\n")[1:]]
    lines = list(comparable_log(seen_by("omniscient", updates)))
    assert lines == list(comparable_log(battles.log(row).split("\n")))
    assert lines[-1].startswith(ENDINGS[battles.winner[row]])


@every_shape
def test_showdown_plays_the_same_battles(oracle, format):
    battles = play(Battles(format, 2, 1))
    for row in range(2):
        assert_showdown_agrees(oracle, battles, row)


@every_shape
def test_masks_agree_with_showdown(needs_node, format):
    report = vecbattle.verify(format, 1, seed=1, teams="wild", judge=1)
    assert report and (report.battles, report.judged) == (1, 1), report


@every_shape
def test_an_observer_of_showdown_sees_what_training_does(needs_node, format):
    report = verify_observations(format, 1, 1, "wild")
    assert report and report.battles == 1, report


@every_shape
def test_copies_and_saved_batches_play_on_alike(format, tmp_path):
    battles = play(Battles(format, 2, 2), 6)
    battles.save(tmp_path / "saved")
    copies = battles.clone(), pickle.loads(pickle.dumps(battles)), Battles.load(tmp_path / "saved")
    expected = state(play(battles, 6))
    assert [state(play(each, 6)) for each in copies] == [expected] * 3


@every_shape
def test_rollouts_play_the_batchs_battles(format):
    result, winners = vecbattle.rollout(format, 3, 4), play(Battles(format, 3, 4)).winner.tolist()
    wins = [result.p1_wins, result.p2_wins, result.ties, result.p3_wins, result.p4_wins]
    assert wins == [winners.count(each) for each in range(5)]


@pytest.mark.parametrize("format", [TRIPLES, MULTI])
def test_max_base_power_beats_random_play(format):
    result = vecbattle.rollout(format, 8, 1, p2="max_base_power")
    assert result.p2_wins > result.p1_wins


@every_shape
def test_max_base_power_plays_legally(oracle, format):
    assert_showdown_agrees(oracle, rollout_battle(format, 0, 1, p2="max_base_power"), 0)


@pytest.mark.parametrize(
    ("format", "quitters"), [(TRIPLES, [1]), (MULTI, [2]), (MULTI, [0, 3]), (FREE_FOR_ALL, [0, 3])]
)
def test_forfeits(oracle, format, quitters):
    battles = Battles(format, 1, 3, team_preview="auto")
    actions = battles.random_actions()
    actions[0, quitters] = -1
    battles.step(actions)
    assert battles.done[0] == (format != FREE_FOR_ALL)
    assert_showdown_agrees(oracle, play(battles), 0)


def test_the_masks_of_triples_give_just_the_legal_decisions():
    battles, random = Battles(TRIPLES, 1, 5), np.random.default_rng(0)

    def draw(mask):
        return (random.random(mask.shape) * mask).argmax(axis=-1)

    while not battles.done[0]:
        first = draw(battles.mask[:, :, 0])
        second = draw(battles.second_mask(first))
        thirds = battles.third_mask(first, second)
        actions = np.stack([first, second, draw(thirds)], axis=-1)
        for player, action in itertools.islice(np.argwhere(battles.mask[0, :, 2] & ~thirds[0]), 2):
            wrong = actions.copy()
            wrong[0, player, 2] = action
            with pytest.raises(IllegalActionError, match=f"action {action} is illegal in slot 3 after"):
                battles.step(wrong)
        battles.step(actions)
    assert "shift" in battles.input_log(0) and "terastallize" in battles.input_log(0)


@every_shape
def test_other_interfaces_refuse_by_name(format):
    for refused in (
        lambda: vecbattle.make_vec(format, opponent="heuristic"),
        lambda: vecbattle.make_vec(format, opponent="mcts"),
        lambda: vecbattle.Observer(format).observation("events"),
        lambda: vecbattle.make_jax(format),
        lambda: vecbattle.cross_evaluate(format=format),
        lambda: state_of(vecbattle.Observer(format)),  # which search and the calculator start from
        lambda: Battles(format).view(0),
        lambda: vecbattle.rollout(format, 1, p1="heuristic"),
    ):
        with pytest.raises(ValueError, match=f"{format} is a [a-z]+ format"):
            refused()
