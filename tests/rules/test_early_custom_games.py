"""Later moves, items and abilities in the Custom Games of Gens 1 and 2."""

import pytest

from tests.rules.scripted import mon

GEN_1, GEN_2 = "gen1customgame", "gen2customgame"


@pytest.mark.parametrize("format", [GEN_1, GEN_2])
@pytest.mark.parametrize("move", ["Steel Beam", "Mind Blown", "Chloroblast"])
def test_a_move_that_costs_half_of_the_users_hp_still_does(start, format, move):
    battle = start(mon("Mew", move), mon("Chansey"), format=format)
    assert battle.turn().lost("Mew") == (battle.max_hp("Mew") + 1) // 2


def test_steel_beam_costs_hp_against_a_substitute_that_stands_in_gen_1(start):
    battle = start(mon("Rattata", "Steel Beam"), mon("Mewtwo", "Substitute"), format=GEN_1)
    assert battle.turn().lost("Rattata")


def test_chatter_confuses_for_any_user_in_gen_2(start):
    battle = start(mon("Mew", "Chatter"), mon("Chansey"), format=GEN_2)
    assert battle.turn(secondary=True).says("-start", "confusion")


def test_chatter_confuses_only_through_a_substitute_in_gen_1(start):
    battle = start(mon("Rattata", "Chatter"), mon("Mewtwo", "Splash", "Substitute"), format=GEN_1)
    assert not battle.turn(secondary=True).says("-start", "confusion")
    assert battle.turn("Chatter", "Substitute", secondary=True).says("-start", "confusion")


def test_nothing_notices_a_super_effective_hit_in_gen_2(start):
    plain = start(mon("Mew", "Double Kick"), mon("Snorlax"), format=GEN_2)
    battle = start(mon("Mew", "Double Kick", item="Expert Belt"), mon("Snorlax", item="Chople Berry"), format=GEN_2)
    assert battle.turn().lost("Snorlax") == plain.turn().lost("Snorlax")
    assert battle.item("Snorlax")


@pytest.mark.parametrize("format", [GEN_1, GEN_2])
def test_enigma_berry_is_never_eaten(start, format):
    battle = start(mon("Mew", "Low Kick"), mon("Snorlax", item="Enigma Berry"), format=format)
    assert not battle.turn().regained("Snorlax")


def test_paralysis_slows_even_if_a_berry_cures_it_at_once_in_gen_1(start):
    battle = start(mon("Golduck", "Glare", "Splash"), mon("Mewtwo", item="Lum Berry"), format=GEN_1)
    battle.turn()
    assert battle.turn("Splash").movers == ["Golduck", "Mewtwo"]


@pytest.mark.parametrize("move", ["Clear Smog", "Freezy Frost"])
def test_clearing_stages_restores_the_stats_in_gen_1(start, move):
    battle = start(mon("Mew", "Splash", move), mon("Golduck", "Splash", "Agility"), format=GEN_1)
    battle.turn("Splash", "Agility")
    battle.turn(move)
    assert battle.turn().movers == ["Mew", "Golduck"]


@pytest.mark.parametrize(("move", "taken"), [("Spite", 5), ("Eerie Spell", 3)])
def test_the_selected_slot_loses_the_pp_in_gen_1(start, move, taken):
    battle = start(mon("Mew", "Splash", move), mon("Chansey", "Growl", "Splash"), format=GEN_1)
    full = battle.pp("p2", "Splash")
    battle.turn()
    battle.turn(move, "Splash", secondary=True)
    assert battle.pp("p2", "Splash") == full - 1 - taken


def test_a_future_move_hides_its_critical_hit_in_gen_1(start):
    battle = start(mon("Mew", "Future Sight", "Splash"), mon("Chansey"), format=GEN_1)
    assert not battle.turn(critical=True).says("-crit")
    battle.turn("Splash")
    assert battle.turn("Splash").lost("Chansey")


def test_conversion_2_and_mirror_coat_answer_the_last_move_in_gen_1(start):
    battle = start(mon("Snorlax", "Mirror Coat", "Conversion 2"), mon("Mew", "Water Gun"), format=GEN_1)
    turn = battle.turn()
    assert turn.lost("Mew") == 2 * turn.lost("Snorlax")
    assert battle.turn("Conversion 2").says("-start", "typechange")


def test_revenge_counts_only_a_first_attack_on_a_substitute_in_gen_1(start):
    battle = start(mon("Chansey", "Substitute", "Revenge"), mon("Rattata", "Splash", "Ember"), format=GEN_1)
    battle.turn()
    assert battle.turn("Revenge", "Ember").lost("Rattata") > battle.turn("Revenge", "Ember").lost("Rattata")


def test_clanging_scales_reports_a_drop_of_0_stages_in_gen_2(start):
    battle = start(mon("Shuckle", "Clanging Scales"), mon("Blissey", "Screech", "Splash"), format=GEN_2)
    battle.turn()
    battle.turn()
    assert battle.turn(None, "Splash").says("-unboost", "Shuckle", "def", "0")
