import pytest

import vecbattle
from tests.players.agreement import agreement


@pytest.mark.parametrize(
    ("format", "open_sheets"),
    [
        ("gen9randombattle", False),
        ("gen9ou", False),
        ("gen9randomdoublesbattle", False),
        ("gen9vgc2025regi", True),
    ],
)
def test_they_choose_what_poke_envs_players_do(format, open_sheets):
    for agreed, compared in agreement(12, format, 1, open_sheets).values():
        assert compared > 100
        assert agreed >= 0.98 * compared


def test_win_rates_are_those_of_poke_envs_players_on_showdown():
    scores = vecbattle.cross_evaluate(battles=2000).scores
    assert scores["max_base_power"]["random"].win_rate == pytest.approx(0.917, abs=0.05)
    assert scores["heuristic"]["random"].win_rate == pytest.approx(0.990, abs=0.05)
    assert scores["heuristic"]["max_base_power"].win_rate == pytest.approx(0.887, abs=0.05)
