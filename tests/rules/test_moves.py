"""The commonest moves of Random Battle."""

import math

import pytest

from tests.rules.scripted import mon


def rounded(amount):
    """Showdown rounds a half upward."""
    return math.floor(amount + 0.5)


@pytest.mark.parametrize(
    ("move", "stages"),
    [
        ("Swords Dance", {"atk": 2}),
        ("Nasty Plot", {"spa": 2}),
        ("Calm Mind", {"spa": 1, "spd": 1}),
        ("Dragon Dance", {"atk": 1, "spe": 1}),
        ("Bulk Up", {"atk": 1, "def": 1}),
        ("Close Combat", {"def": -1, "spd": -1}),
        ("Draco Meteor", {"spa": -2}),
    ],
)
def test_the_move_changes_its_users_stages(start, move, stages):
    assert start(mon("Mew", move), mon("Alomomola")).turn().stages("Mew") == stages


@pytest.mark.parametrize(("move", "immune"), [("Close Combat", "Gengar"), ("Draco Meteor", "Clefable")])
def test_an_attack_that_has_no_effect_costs_no_stages(start, move, immune):
    assert start(mon("Mew", move), mon(immune)).turn().stages("Mew") == {}


@pytest.mark.parametrize(
    ("move", "line"),
    [
        ("Thunderbolt", ("-status", "par")),
        ("Ice Beam", ("-status", "frz")),
        ("Fire Blast", ("-status", "brn")),
        ("Gunk Shot", ("-status", "psn")),
        ("Hurricane", ("-start", "confusion")),
        ("Iron Head", ("cant", "flinch")),
        ("Shadow Ball", ("-unboost", "spd", "1")),
        ("Focus Blast", ("-unboost", "spd", "1")),
        ("Earth Power", ("-unboost", "spd", "1")),
        ("Psychic", ("-unboost", "spd", "1")),
        ("Moonblast", ("-unboost", "spa", "1")),
        ("Play Rough", ("-unboost", "atk", "1")),
    ],
)
def test_the_attack_sometimes_has_a_secondary_effect(start, move, line):
    battle = start(mon("Mew", move, level=60), mon("Slowbro"))
    assert not battle.turn().says(*line, "Slowbro")
    assert battle.turn(secondary=True).says(*line, "Slowbro")


@pytest.mark.parametrize(
    "move", ["Fire Blast", "Gunk Shot", "Focus Blast", "Draco Meteor", "Play Rough", "Thunder Wave", "Will-O-Wisp"]
)
def test_the_move_can_miss(start, move):
    assert start(mon("Mew", move), mon("Snorlax")).turn(hits=False).says("-miss", "Snorlax")


def test_hurricane_cannot_miss_in_rain(start):
    battle = start(mon("Mew", "Hurricane"), mon("Snorlax", "Rain Dance"))
    assert battle.turn(hits=False).says("-miss")
    assert battle.turn(hits=False).lost("Snorlax") > 0


@pytest.mark.parametrize(
    ("move", "target", "status"),
    [
        ("Thunder Wave", "Snorlax", "par"),
        ("Thunder Wave", "Jolteon", ""),
        ("Thunder Wave", "Garchomp", ""),
        ("Will-O-Wisp", "Snorlax", "brn"),
        ("Will-O-Wisp", "Arcanine", ""),
    ],
)
def test_a_status_move_works_unless_the_targets_type_is_immune(start, move, target, status):
    battle = start(mon("Mew", move), mon(target))
    battle.turn()
    assert battle.status(target) == status


def test_knock_off_removes_an_item_and_is_half_as_strong_again_for_it(start):
    battle = start(mon("Mew", "Knock Off"), mon("Snorlax", item="Charcoal"))
    first = battle.turn().lost("Snorlax")
    assert battle.item("Snorlax") == ""
    assert first == pytest.approx(1.5 * battle.turn().lost("Snorlax"), abs=3)


@pytest.mark.parametrize("move", ["U-turn", "Volt Switch"])
def test_the_user_switches_out_after_its_hit_and_before_a_slower_foe_moves(start, move):
    battle = start([mon("Mew", move), mon("Lapras")], mon("Snorlax", "Tackle"))
    assert battle.turn().moves == [("Mew", move)]
    assert battle.asked("p1") == "forceSwitch"
    assert battle.turn("switch Lapras").lost("Lapras") > 0


def test_volt_switch_stays_in_against_a_ground_type(start):
    battle = start([mon("Mew", "Volt Switch"), mon("Lapras")], mon("Garchomp"))
    battle.turn()
    assert battle.asked("p1") == "move"


@pytest.mark.parametrize("move", ["Recover", "Roost"])
def test_the_move_restores_half_and_fails_at_full_hp(start, move):
    battle = start(mon("Mew", move, "Splash"), mon("Snorlax", "Super Fang"))
    assert battle.turn().says("-fail", "Mew")
    battle.turn("Splash")
    assert battle.turn().regained("Mew") == rounded(battle.max_hp("Mew") / 2)


def test_roost_drops_the_flying_type_for_the_turn(start):
    battle = start(mon("Pidgeot", "Splash", "Roost"), mon("Snorlax", "Earthquake", "Tackle"))
    battle.turn("Splash", "Tackle")
    assert battle.turn("Roost").lost("Pidgeot") > 0
    assert battle.turn("Splash").says("-immune", "Pidgeot")


def test_rest_heals_everything_and_sleeps_for_two_turns(start):
    battle = start(mon("Snorlax", "Splash", "Rest"), mon("Mew", "Splash", "Toxic"))
    battle.turn("Splash", "Toxic")
    battle.turn("Rest")
    assert (battle.hp("Snorlax"), battle.status("Snorlax")) == (battle.max_hp("Snorlax"), "slp")
    assert ["Snorlax" in battle.turn().movers for _ in range(3)] == [False, False, True]


@pytest.mark.parametrize("move", ["Drain Punch", "Giga Drain"])
def test_a_draining_move_restores_half_of_its_damage(start, move):
    turn = start(mon("Snorlax", move), mon("Mew", "Super Fang")).turn()
    assert turn.regained("Snorlax") == rounded(turn.lost("Mew") / 2) > 0


def test_brave_bird_recoils_for_a_third_of_its_damage(start):
    turn = start(mon("Mew", "Brave Bird"), mon("Snorlax")).turn()
    assert turn.lost("Mew") == rounded(0.33 * turn.lost("Snorlax")) > 0


@pytest.mark.parametrize(("species", "divisor"), [("Snorlax", 8), ("Charizard", 2), ("Lucario", 32)])
def test_stealth_rock_hurts_on_entry_by_the_weakness_to_rock(start, species, divisor):
    battle = start(mon("Mew", "Stealth Rock"), [mon("Ditto"), mon(species)])
    battle.turn()
    assert battle.turn(None, f"switch {species}").lost(species) == battle.max_hp(species) // divisor


@pytest.mark.parametrize(("layers", "divisor"), [(1, 8), (2, 6), (3, 4), (4, 4)])
def test_spikes_hurt_the_grounded_by_up_to_three_layers(start, layers, divisor):
    battle = start(mon("Mew", "Splash", "Spikes"), [mon("Ditto"), mon("Snorlax"), mon("Pidgeot")])
    for _ in range(layers):
        battle.turn("Spikes")
    assert battle.turn(None, "switch Snorlax").lost("Snorlax") == battle.max_hp("Snorlax") // divisor
    assert battle.turn(None, "switch Pidgeot").lost("Pidgeot") == 0


def test_rapid_spin_clears_its_sides_hazards_and_raises_speed(start):
    battle = start([mon("Snorlax", "Rapid Spin"), mon("Lapras")], mon("Mew", "Stealth Rock", "Splash"))
    assert battle.turn().stages("Snorlax") == {"spe": 1}
    assert battle.turn("switch Lapras", "Splash").lost("Lapras") == 0


def test_protect_blocks_an_attack_and_usually_fails_twice_running(start):
    battle = start(mon("Snorlax", "Protect"), mon("Mew", "Tackle"))
    assert battle.turn().lost("Snorlax") == 0
    assert battle.turn(others_low=True).lost("Snorlax") == 0
    assert battle.turn().lost("Snorlax") > 0


def test_substitute_costs_a_quarter_and_takes_hits_and_statuses_until_it_breaks(start):
    battle = start(mon("Mew", "Splash", "Substitute"), mon("Snorlax", "Toxic", "Giga Impact"))
    assert battle.turn("Substitute", "Toxic").lost("Mew") == battle.max_hp("Mew") // 4
    assert battle.status("Mew") == ""
    turn = battle.turn("Splash", "Giga Impact")
    assert turn.says("-end", "Mew", "Substitute")
    assert turn.lost("Mew") == 0


def test_body_press_attacks_with_defense(start):
    battle = start(mon("Mew", "Body Press", "Swords Dance", "Iron Defense"), mon("Alomomola"))
    plain = battle.turn().lost("Alomomola")
    battle.turn("Swords Dance")
    assert battle.turn().lost("Alomomola") == plain
    battle.turn("Iron Defense")
    assert battle.turn().lost("Alomomola") == pytest.approx(2 * plain, abs=3)


def test_encore_repeats_the_targets_last_move_for_three_turns(start):
    battle = start(mon("Mew", "Splash", "Encore"), mon("Snorlax", "Growl", "Tackle"))
    battle.turn("Splash", "Growl")
    assert ("Snorlax", "Growl") in battle.turn("Encore", "Tackle").moves
    for _ in range(2):
        assert battle.usable("p2") == ["Growl"]
        battle.turn()
    assert battle.usable("p2") == ["Growl", "Tackle"]


def test_sucker_punch_goes_first_and_works_only_against_an_attack(start):
    battle = start(mon("Snorlax", "Sucker Punch"), mon("Jolteon", "Splash", "Tackle"))
    assert battle.turn(None, "Splash").lost("Jolteon") == 0
    turn = battle.turn(None, "Tackle")
    assert turn.movers == ["Snorlax", "Jolteon"]
    assert turn.lost("Jolteon") > 0


def test_tera_blast_takes_the_tera_type_and_the_higher_attacking_stat(start):
    battle = start(mon("Machamp", "Tera Blast", "Waterfall", tera_type="Water"), mon("Dusclops"))
    assert battle.turn().says("-immune", "Dusclops")
    blast = battle.turn("Tera Blast terastallize").lost("Dusclops")
    assert blast == battle.turn("Waterfall").lost("Dusclops")  # which is physical, and has the same power


@pytest.mark.parametrize(("others_low", "turns"), [(True, 2), (False, 3)])
def test_outrage_goes_on_for_two_or_three_turns_and_then_confuses(start, others_low, turns):
    battle = start(mon("Mew", "Outrage", "Splash"), mon("Alomomola"))
    for _ in range(turns - 1):
        battle.turn(others_low=others_low)
        assert battle.usable("p1") == ["Outrage"]
    assert battle.turn().says("-start", "Mew", "confusion")
    assert battle.usable("p1") == ["Outrage", "Splash"]


def test_earthquake_hits_everyone_on_the_ground_even_an_ally(start):
    own, foes = [mon("Mew", "Earthquake"), mon("Lapras")], [mon("Snorlax"), mon("Pidgeot")]
    turn = start(own, foes, format="gen9doublescustomgame").turn()
    assert [turn.lost(name) > 0 for name in ("Lapras", "Snorlax", "Pidgeot")] == [True, True, False]


def test_earthquake_deals_double_to_one_who_is_digging(start):
    battle = start(mon("Snorlax", "Earthquake"), mon("Mew", "Splash", "Dig"))
    plain = battle.turn().lost("Mew")
    assert battle.turn(None, "Dig").lost("Mew") == 2 * plain
