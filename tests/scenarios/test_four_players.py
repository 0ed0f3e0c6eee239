"""Quirks of multi battles and free-for-alls that random play misses, recorded from Showdown."""

import pytest

from tests.scenarios.scenario import load, on_vecbattle


@pytest.mark.parametrize("expected", load("four_players"), ids=lambda each: each["name"])
def test_plays_as_showdown_did(expected):
    played = on_vecbattle(expected["input"])
    assert played["log"] == expected["log"]
    assert played["digest"] == expected["digest"], "the log agrees, but a request or the generator's state does not"
