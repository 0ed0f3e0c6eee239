"""The numbering, team preview and the joint mask. Showdown judges which choices are legal."""

import itertools
from collections import Counter

import numpy as np
import pytest
from hypothesis import given

from tests.batch.playing import DOUBLES, FORMATS, PLAIN, SINGLES, VGC, choices, examples, legal, play, seeds
from vecbattle import Battles, IllegalActionError
from vecbattle.actions.choosing import choice_text
from vecbattle.actions.numbering import paired
from vecbattle.batch.battles import store_of
from vecbattle.protocol.seeds import current_seed

TRAPPER = "Magnezone|||magnetpull|splash|||||||"
STEEL = "Skarmory|||sturdy|splash|||||||]Mew|||synchronize|splash|||||||"


def pairs(battles, player):
    firsts = battles.random_actions()[:, :, 0]
    for first in legal(battles.mask[0, player, 0]):
        firsts[0, player] = first
        yield from ((first, second) for second in legal(battles.second_mask(firsts)[0, player]))


def test_a_switch_keeps_its_number_when_the_party_is_reordered():
    battles = Battles(SINGLES, 1, teams=PLAIN)
    assert legal(battles.mask[0, 0]) == [1, 2, 3, 6, 7, 22, 23]
    battles.step([[2, 23]])
    assert (legal(battles.mask[0, 0]), legal(battles.mask[0, 1])) == ([0, 1, 3, 6, 7, 22, 23], [1, 2, 3, 6, 7])
    battles.step([[0, 6]])
    assert choices(battles) == [">p1 switch 3", ">p2 move 2 terastallize", ">p1 switch 3", ">p2 move 1"]


def test_a_locked_move_keeps_its_slot_and_recharging_is_the_first_move():
    teams = {"p1": "Chansey|||honeygather|growl,outrage|||||||", "p2": "Blissey|||noguard|growl,gigaimpact|||||||"}
    battles = Battles(SINGLES, 1, teams=teams)
    battles.step([[7, 7]])
    assert (legal(battles.mask[0, 0]), legal(battles.mask[0, 1])) == ([7], [6])
    battles.step([[7, 6]])
    assert choices(battles)[2:] == [">p1 move 1", ">p2 move 1"]


def test_a_refused_player_is_asked_again_while_the_other_choice_stands():
    battles = Battles(SINGLES, 1, teams={"p1": STEEL, "p2": TRAPPER})
    assert legal(battles.mask[0, 0]) == [1, 6, 22]
    battles.step([[1, 6]])
    assert (battles.to_act.tolist(), legal(battles.mask[0, 0]), battles.turn[0]) == ([[True, False]], [6, 22], 1)
    battles.step([[6, 0]])
    assert (choices(battles), battles.turn[0]) == ([">p1 switch 2", ">p2 move 1", ">p1 move 1"], 2)


@pytest.mark.parametrize(
    ("format", "steps", "lines"),
    [
        ("gen9ou", [[2, 0]], ["team 3", "team 1"]),
        ("gen9ou", [[-2, 3]], ["default", "team 4"]),
        ("gen9bssregi", [[3, 0], [1, 1], [0, -2]], ["team 421", "team 12"]),
        ("gen9doublesou", [[[4, 1], [2, -2]]], ["team 41", "team 2"]),
        (VGC, [[[4, 1], [1, 2]], [[2, 3], [-2, -2]]], ["team 4123", "team 12"]),
    ],
)
def test_team_preview_is_picked_with_the_switch_actions(format, steps, lines):
    battles = Battles(format, 1, teams=PLAIN)
    for actions in steps:
        assert battles.turn[0] == 0 and battles.to_act.all()
        battles.step([actions])
    assert (battles.turn[0], choices(battles)) == (1, [f">p1 {lines[0]}", f">p2 {lines[1]}"])


def test_team_preview_offers_only_those_not_yet_picked_and_leaves_the_rest_at_home():
    battles = Battles("gen9bssregi", 1, teams=PLAIN)
    for pick, left in ((3, [0, 1, 2]), (1, [0, 2]), (0, [0, 1, 6, 7, 22, 23])):
        battles.step([[pick, pick]])
        assert legal(battles.mask[0, 0]) == left


def test_an_odd_last_pick_passes_in_the_second_slot():
    battles = Battles(VGC, 1, teams=PLAIN.rpartition("]")[0])
    battles.step([[[3, 1], [1, 2]]])
    assert list(pairs(battles, 0)) == [(2, 0)]


@pytest.mark.parametrize("format", ["gen9ou", VGC])
def test_automatic_team_preview_keeps_the_order(format):
    battles = Battles(format, 1, team_preview="auto")
    assert (battles.turn[0], choices(battles)) == (1, [">p1 default", ">p2 default"])


@examples(4)
@given(seeds)
def test_step_takes_exactly_the_pairs_of_the_joint_mask(seed):
    battles = play(Battles(DOUBLES, 1, seed), seed % 12)
    player, trial = int(battles.to_act[0].argmax()), battles.clone()
    allowed, actions = set(pairs(battles, player)), battles.random_actions()
    assert [sorted({pair[slot] for pair in allowed}) for slot in range(2)] == list(map(legal, battles.mask[0, player]))
    for pair in itertools.product(*(sorted({0, 1, 9, 30, *legal(mask)}) for mask in battles.mask[0, player])):
        actions[0, player] = pair
        if pair in allowed:
            trial.step(actions)
            trial.copy_from(battles)
        else:
            with pytest.raises(IllegalActionError, match="slot"):
                trial.step(actions)


def test_the_second_mask_refuses_an_illegal_first_action():
    with pytest.raises(IllegalActionError, match="battle 0, player p2: action 1 is illegal in the first slot"):
        Battles(DOUBLES, 1).second_mask([[3, 1]])


@pytest.mark.parametrize("format", [SINGLES, DOUBLES])
def test_random_actions_are_uniform(format):
    battles = Battles(format, 1, teams=PLAIN)
    expected = list(pairs(battles, 0)) if format == DOUBLES else [(each,) for each in legal(battles.mask[0, 0])]
    drawn = battles.clone([0] * 4000).random_actions().reshape(8000, -1)
    counts, mean = Counter(map(tuple, drawn.tolist())), 8000 / len(expected)
    assert set(counts) == set(expected)
    chi_square = sum((count - mean) ** 2 / mean for count in counts.values())
    assert chi_square < len(expected) + 5 * np.sqrt(2 * len(expected))


@pytest.mark.parametrize("format", FORMATS)
def test_input_logs_replay_on_showdown(oracle, format):
    battles = play(Battles(format, 3, 7, teams=PLAIN), 6)
    battles.reseed(1, [0])
    battles.step(np.where(np.arange(3).reshape(3, *[1] * (battles.mask.ndim - 2)) == 1, -2, battles.random_actions()))
    for row in range(len(play(battles))):
        replies = oracle.write(battles.input_log(row).split("\n"))
        assert not any(reply.error or "|error|" in "".join(reply.messages) for reply in replies)
        assert replies[-1].messages[-1].startswith("end")
        assert replies[-1].seed == current_seed(store_of(battles).battle(row).rng)


@pytest.mark.parametrize("seed", range(2))
def test_the_joint_mask_is_what_showdown_accepts(oracle, seed):
    aims = ("", " -2", " -1", " 1", " 2")
    moves = [f"move {move}{aim}{tera}" for move in (1, 2) for aim in aims for tera in ("", " terastallize")]
    words = ["pass", *(f"switch {place}" for place in range(1, 5)), *moves]
    candidates = [", ".join(pair) for pair in itertools.product(words, words)]
    battles = Battles(DOUBLES, 1, seed, teams=PLAIN)
    while not battles.done[0]:
        if battles.to_act[0, 0]:
            oracle.write(battles.input_log(0).split("\n"))
            battle = store_of(battles).battle(0)
            ours = [choice_text(battle, battle.sides[0], paired(*pair)) for pair in pairs(battles, 0)]
            theirs = {each.spelling for each in oracle.judge(0, candidates) if each.verdict == "accepted"}
            assert sorted(each.spelling for each in oracle.judge(0, ours)) == sorted(theirs)
        battles.step(battles.random_actions())
