"""Quirks of effects that Gen 9's games lack."""

from tests.rules.scripted import mon


def test_stance_change_works_for_a_darmanitan_that_transforms_in_zen_mode(start):
    darmanitan = mon("Darmanitan", "Transform", "Splash", ability="Zen Mode")
    battle = start(darmanitan, mon("Aegislash", "Splash", "Super Fang", "King's Shield", ability="Stance Change"))
    battle.turn("Splash", "Super Fang")
    assert battle.turn("Splash", "Super Fang").says("-formechange", "Darmanitan-Zen")
    battle.turn("Transform")
    assert battle.turn("King's Shield").says("-formechange", "Darmanitan", "[from] ability: Stance Change")


def test_a_mystery_berry_restores_the_move_that_ran_out_before_a_baton_pass(start):
    team = [mon("Mew", "Trump Card", "Baton Pass", "Splash", item="Mystery Berry"), mon("Scizor", "Bug Bite")]
    battle = start(team, mon("Blissey", "Splash", "Spite", ability="Unnerve", item="Mystery Berry"))
    battle.turn("Trump Card", "Spite")
    battle.turn("Baton Pass")
    battle.turn("switch Scizor")
    assert battle.turn("Bug Bite").says("-activate", "Scizor", "Trump Card")
    battle.turn("switch Mew")
    assert battle.pp("p1", "Trump Card") == 5
