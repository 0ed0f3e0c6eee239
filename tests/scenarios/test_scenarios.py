import pytest

from tests.scenarios.record import with_handlers
from tests.scenarios.record_past import past_effects
from tests.scenarios.scenario import load, on_vecbattle

KINDS = ("moves", "abilities", "items")
SCENARIOS = {
    f"{kind}/{each['name']}": each
    for kind in (*KINDS, "past", "gimmicks", "rules", "champions", "regressions")
    for each in load(kind)
}


@pytest.mark.parametrize("name", SCENARIOS)
def test_plays_as_showdown_did(name):
    expected, played = SCENARIOS[name], on_vecbattle(SCENARIOS[name]["input"])
    assert played["log"] == expected["log"]
    assert played["digest"] == expected["digest"], "the log agrees, but a request or the generator's state does not"


@pytest.mark.parametrize("kind", KINDS)
def test_every_effect_with_a_handler_has_a_scenario(kind):
    assert [key for key in with_handlers(kind) if f"{kind}/{key}" not in SCENARIOS] == []
    assert [key for key in past_effects(kind) if f"past/{key}" not in SCENARIOS] == []
