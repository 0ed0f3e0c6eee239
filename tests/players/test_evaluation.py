import json
from collections import Counter

import numpy as np
import pytest
from click.testing import CliRunner

from vecbattle import cross_evaluate
from vecbattle.cli import main
from vecbattle.players.ratings import fit_ratings, wilson_interval


class Quitter:
    def __init__(self):
        self.sides = Counter()

    def choose_actions(self, battles, rows, side):
        self.sides[side] += len(rows)
        return np.full(len(rows), -1)


def test_sides_alternate_and_scores_mirror():
    quitter = Quitter()
    evaluation = cross_evaluate(["random", quitter], battles=11)
    assert quitter.sides == {0: 5, 1: 6}
    won, lost = evaluation.scores["random"]["Quitter"], evaluation.scores["Quitter"]["random"]
    assert (won.wins, won.losses, won.win_rate, lost.wins, lost.losses) == (11, 0, 1, 0, 11)
    assert won.low == pytest.approx(1 - lost.high)
    assert evaluation.ratings["random"].strength == 1
    assert 0 < evaluation.ratings["Quitter"].strength < 0.1


def test_a_tie_is_half_a_win():
    score = cross_evaluate([Quitter(), Quitter()], battles=4).scores["Quitter"]["Quitter 2"]
    assert (score.ties, score.win_rate) == (4, 0.5)


def test_random_anchors_the_ratings_even_when_it_is_not_listed():
    listed = cross_evaluate(["heuristic", "max_base_power", "random"], battles=100)
    unlisted = cross_evaluate({"a": "heuristic", "b": "max_base_power"}, battles=100)
    assert list(unlisted.scores) == list(unlisted.ratings) == ["a", "b"]
    assert unlisted.ratings["a"] == listed.ratings["heuristic"]


def test_one_battle_is_enough():
    assert cross_evaluate(["random", ["heuristic", "random"]], battles=1).scores["Pool"]["random"].ties == 0


def test_wilson_interval_matches_a_published_example():
    """Newcombe (1998), Statistics in Medicine 17, 857: 81 of 263."""
    assert wilson_interval(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)


def test_rating_intervals_cover_the_true_strengths():
    rng, strengths = np.random.default_rng(0), np.array([8.0, 1.0, 60.0])
    chances, covered = strengths[:, None] / (strengths[:, None] + strengths), []
    for _ in range(200):
        upper = np.triu(rng.binomial(500, chances), 1)
        _, low, high = fit_ratings(upper + np.tril(500 - upper.T, -1), 1).T
        covered.append(low[2] < strengths[2] < high[2])
    assert 0.9 < np.mean(covered) < 0.99


@pytest.mark.parametrize(
    ("players", "error", "words"),
    [
        ("heuristic", TypeError, "in a list"),
        (["random"], ValueError, "at least 2"),
        ({1: "random"}, TypeError, "names"),
    ],
)
def test_bad_lists_are_refused(players, error, words):
    with pytest.raises(error, match=words):
        cross_evaluate(players)


def test_the_command():
    options = ["evaluate", "--format", "gen9randomdoublesbattle", "--battles", "50", "--seed", "4"]
    expected = cross_evaluate(format="gen9randomdoublesbattle", battles=50, seed=4)
    assert CliRunner().invoke(main, options).stdout == f"{expected}\n"
    assert json.loads(CliRunner().invoke(main, [*options, "--json"]).stdout) == expected.as_dict()
    refused = CliRunner().invoke(main, ["evaluate", "random", "clever"])
    assert refused.exit_code == 1
    assert "unknown player" in refused.output
