"""Rules of the earlier generations that random play seldom reaches."""

import pytest

from tests.rules.scripted import mon


def custom(generation):
    return f"gen{generation}customgame"


@pytest.mark.parametrize(("format", "comes"), [("gen7ou", True), ("gen9ou", False), ("gen9customgame", True)])
def test_what_is_due_after_turn_256_comes_unless_the_count_wraps(start, format, comes):
    battle = start(
        [mon("Mew", "Wish", "Future Sight", "Splash"), mon("Snorlax")],
        [mon("Blissey", "Seismic Toss", "Splash"), mon("Chansey")],
        format=format,
    )
    for _ in range(254):
        battle.turn("switch 2", "switch 2")
    battle.turn("Future Sight", "Seismic Toss")
    battle.turn("Wish", "Splash")
    turn = battle.turn("Splash", "Splash")
    assert (turn.lost("Blissey") > 0, turn.regained("Mew") > 0) == (comes, comes)


def meeting_a_copy(start, generation, ability, *moves):
    """The turn in which Hypno comes in against a Ditto that has copied the moves."""
    team = [mon("Mew", "Splash", *moves), mon("Hypno", ability=ability)]
    battle = start(mon("Ditto", "Transform"), team, format=custom(generation))
    battle.turn()
    return battle.turn("Splash", "switch Hypno")


@pytest.mark.parametrize("generation", [4, 5])
def test_forewarn_counts_a_copied_hidden_power_as_70(start, generation):
    assert meeting_a_copy(start, generation, "Forewarn", "Hidden Power", "Brick Break").says("-activate", "Brick Break")


@pytest.mark.parametrize("generation", [4, 5])
def test_anticipation_knows_the_type_of_a_copied_hidden_power(start, generation):
    assert meeting_a_copy(start, generation, "Anticipation", "Hidden Power").says("-ability", "Anticipation")


def test_gen_1_disable_names_the_type_of_a_copied_hidden_power(start):
    battle = start(mon("Ditto", "Transform"), mon("Mew", "Splash", "Disable", "Hidden Power"), format=custom(1))
    battle.turn()
    assert battle.turn("Splash", "Disable").says("-start", "Ditto", "Hidden Power Dark")


@pytest.mark.parametrize(("species", "ability"), [("Abra", "Regenerator"), ("Mimikyu", "Disguise")])
def test_a_pokemon_that_faints_in_dynamax_is_revived_with_its_raised_maximum_hp(start, species, ability):
    team = [mon(species, "Tackle", "Splash", ability=ability, item="Leftovers"), mon("Pawmot", "Revival Blessing")]
    battle = start(team, mon("Gengar", "Shadow Ball", "Splash", level=400), format=custom(8))
    usual = battle.max_hp(species)
    battle.turn("Tackle dynamax")
    while battle.hp(species):
        battle.turn()
    battle.turn("switch Pawmot")
    battle.turn("Revival Blessing", "Splash")
    battle.turn("switch 2")
    assert battle.max_hp(species) == 2 * usual
    assert battle.turn("switch 2", "Splash").regained(species) == usual // 16
    battle.turn("switch 2", "Splash")
    assert battle.hp(species) == usual + usual // 16 + (usual // 3 if ability == "Regenerator" else 0)


def test_gen_5_copycat_repeats_a_z_move(start):
    battle = start(mon("Mew", "Thunderbolt", item="Electrium Z"), mon("Blissey", "Copycat"), format=custom(5))
    assert battle.turn("Thunderbolt zmove").moves[-1] == ("Blissey", "Gigavolt Havoc")


@pytest.mark.parametrize(("generation", "move"), [(7, "Defog"), (4, "Rapid Spin")])
def test_a_move_from_before_gen_8_leaves_steel_spikes(start, generation, move):
    battle = start(
        mon("Mew", "G-Max Steelsurge", "Substitute"), mon("Blissey", "Splash", move), format=custom(generation)
    )
    assert battle.turn().says("-sidestart")
    assert not battle.turn("Substitute", move).says("-sideend")


@pytest.mark.parametrize(("ability", "share"), [("No Ability", 1 / 2), ("Mega Sol", 2 / 3)])
def test_gen_7_moonlight_takes_no_notice_of_snow(start, ability, share):
    battle = start(
        mon("Mew", "Snowscape", "Moonlight", ability=ability), mon("Jolteon", "Super Fang"), format=custom(7)
    )
    battle.turn()
    assert battle.turn("Moonlight").regained("Mew") == int(share * battle.max_hp("Mew"))


@pytest.mark.parametrize(("species", "fails"), [("Arceus", True), ("Mew", False)])
def test_gen_4_reflect_type_fails_by_species_and_not_by_multitype(start, species, fails):
    ability = "Pressure" if fails else "Multitype"
    battle = start(mon(species, "Reflect Type", ability=ability), mon("Gengar"), format=custom(4))
    assert battle.turn().says("-fail", species) == fails


def test_gen_5_ice_face_stops_a_critical_hit_from_infiltrator_on_its_substitute(start):
    eiscue, shuckle = (
        mon("Eiscue", "Substitute", ability="Ice Face"),
        mon("Shuckle", "Storm Throw", ability="Infiltrator"),
    )
    turn = start(eiscue, shuckle, format=custom(5)).turn()
    assert turn.says("-activate", "Substitute")
    assert not turn.says("-crit")


def test_gen_5_infiltrator_takes_sparkly_swirl_past_a_partners_substitute(start):
    team = [mon("Shuckle", "Sparkly Swirl", ability="Infiltrator"), mon("Jolteon", "Substitute", item="Flame Orb")]
    battle = start(team, [mon("Blissey"), mon("Chansey")], format="gen5doublescustomgame")
    battle.turn()
    assert battle.turn().says("-curestatus", "Jolteon")


def test_gen_2_sleep_talk_can_call_a_max_move(start):
    battle = start(mon("Mew", "Spore"), mon("Snorlax", "Sleep Talk", "Max Strike"), format=custom(2))
    assert battle.turn().moves[-1] == ("Snorlax", "Max Strike")


def test_gen_2_pursuit_strikes_in_the_mega_forme(start):
    def dealt(choice):
        battle = start(mon("Absol", "Pursuit", item="Absolite"), [mon("Jolteon"), mon("Mew")], format=custom(2))
        return battle.turn(choice, "switch Mew").lost("Jolteon")

    assert dealt("Pursuit mega") > dealt("Pursuit")


def test_electric_terrain_announces_itself_against_a_snooze_that_may_also_flinch(start):
    grimmsnarl = mon("Grimmsnarl", "Splash", "Bite", item="King's Rock", gigantamax=True)
    battle = start(grimmsnarl, mon("Shuckle", "Electric Terrain"), format=custom(8))
    battle.turn()
    assert battle.turn("Bite dynamax").says("-activate", "Shuckle", "move: Electric Terrain")
