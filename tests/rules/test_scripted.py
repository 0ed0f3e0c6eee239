import pytest

from tests.rules.scripted import ScriptedBattle, mon


def test_showdown_with_other_draws_is_seen_to_differ(oracle):
    battle = ScriptedBattle(mon("Mew", "Surf"), mon("Snorlax"))
    battle.turn()
    battle.compare_with(oracle)
    battle._numbers = [0] * len(battle._numbers)  # a critical hit
    with pytest.raises(AssertionError, match="-crit"):
        battle.compare_with(oracle)
