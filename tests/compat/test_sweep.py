"""Live battles against the real Showdown. `vecbattle verify` runs the same at any size."""

import pytest

import vecbattle


@pytest.mark.usefixtures("needs_node")
@pytest.mark.parametrize(
    ("format_id", "teams"),
    [("gen9randombattle", None), ("gen9ou", "wild"), ("gen9randomdoublesbattle", None), ("gen9vgc2025regi", "wild")],
)
def test_random_battles_are_showdowns(format_id, teams):
    report = vecbattle.verify(format_id, 24, seed=1, teams=teams, judge=24)
    assert report, str(report)
    assert (report.battles, report.judged) == (24, 24)
