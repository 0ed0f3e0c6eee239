import pytest

from tests.scenarios import early_quirks, middle_quirks
from tests.scenarios.scenario import load, on_vecbattle

QUIRKS = early_quirks.QUIRKS | middle_quirks.QUIRKS
RECORDED = {each["name"]: each for each in load("early_quirks") + load("middle_quirks")}


@pytest.mark.parametrize("name", QUIRKS)
def test_quirk_plays_as_on_showdown(name):
    expected, played = RECORDED[name], on_vecbattle(RECORDED[name]["input"])
    assert QUIRKS[name].is_shown_in(expected["log"])
    assert played["log"] == expected["log"]
    assert played["digest"] == expected["digest"], "the log agrees, but a request or the generator's state does not"
