import pytest

from vecbattle.dex.events import Event, Scope
from vecbattle.dex.ids import Ability
from vecbattle.dex.variants import MODS
from vecbattle.effects import registry
from vecbattle.mods.completeness import gaps

ROUGH_SKIN = Ability.ROUGH_SKIN, Event.DAMAGING_HIT, Scope.SELF


@pytest.mark.parametrize("mod", MODS)
def test_every_callback_of_showdown_is_accounted_for(mod):
    assert list(gaps(mod)) == []


def test_a_missing_handler_is_named(monkeypatch):
    list(gaps("gen9"))
    monkeypatch.delitem(registry._DECLARED["gen9"], ROUGH_SKIN)
    assert "Rough Skin answers DAMAGING_HIT (SELF), with no handler" in gaps("gen9")


def test_a_handler_written_for_another_generation_is_named(monkeypatch):
    list(gaps("gen3"))
    monkeypatch.delitem(registry._DECLARED["gen3"], ROUGH_SKIN)
    assert any(gap.startswith("Rough Skin answers DAMAGING_HIT (SELF) otherwise than in") for gap in gaps("gen3"))


def test_a_callback_takes_one_handler():
    from vecbattle.effects.abilities.reactions import hurt_on_contact

    with pytest.raises(LookupError, match=r"Rough Skin answers DAMAGING_HIT.*twice"):
        registry.on(Event.DAMAGING_HIT, Ability.ROUGH_SKIN)(hurt_on_contact)
