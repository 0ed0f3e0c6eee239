"""The rules that belong to no one effect."""

import pytest

from tests.rules.scripted import mon

DOUBLES = "gen9doublescustomgame"
GENERATIONS = [f"gen{number}customgame" for number in range(1, 10)]


def about(amount):
    """The formula rounds at each step."""
    return pytest.approx(amount, abs=3)


@pytest.mark.parametrize("format", GENERATIONS)
def test_the_faster_moves_first(start, format):
    assert start(mon("Snorlax"), mon("Jolteon"), format=format).turn().movers == ["Jolteon", "Snorlax"]


def test_equal_speeds_are_decided_by_chance(start):
    battle = start(mon("Mew"), mon("Celebi"))
    assert battle.turn().movers == ["Mew", "Celebi"]
    assert battle.turn(tie_swaps=True).movers == ["Celebi", "Mew"]


def test_priority_comes_before_speed(start):
    battle = start(mon("Snorlax", "Quick Attack"), mon("Jolteon", "Splash", "Extreme Speed"))
    assert battle.turn().movers == ["Snorlax", "Jolteon"]
    assert battle.turn("Quick Attack", "Extreme Speed").movers == ["Jolteon", "Snorlax"]


def test_trick_room_lets_the_slower_move_first(start):
    battle = start(mon("Snorlax", "Splash", "Trick Room"), mon("Jolteon"))
    battle.turn("Trick Room")
    assert battle.turn().movers == ["Snorlax", "Jolteon"]


def test_a_switch_comes_before_any_move(start):
    turn = start([mon("Snorlax"), mon("Mew")], mon("Jolteon", "Extreme Speed")).turn("switch Mew")
    assert turn.lost("Mew") > turn.lost("Snorlax") == 0


def test_switching_out_clears_stages_and_keeps_a_status(start):
    battle = start([mon("Mew", "Tackle", "Swords Dance"), mon("Ditto")], mon("Snorlax", "Splash", "Glare"))
    plain = battle.turn().lost("Snorlax")
    battle.turn("Swords Dance", "Glare")
    battle.turn("switch Ditto")
    battle.turn("switch Mew")
    assert (battle.turn().lost("Snorlax"), battle.status("Mew")) == (plain, "par")


@pytest.mark.parametrize(("tera_type", "factor", "line"), [("Fire", 2, "-supereffective"), ("Grass", 0.5, "-resisted")])
def test_a_weakness_doubles_damage_and_a_resistance_halves_it(start, tera_type, factor, line):
    battle = start(mon("Mew", "Surf"), mon("Snorlax", tera_type=tera_type))
    neutral, turn = battle.turn().lost("Snorlax"), battle.turn("Surf", "Splash terastallize")
    assert turn.lost("Snorlax") == int(neutral * factor)
    assert turn.says(line, "Snorlax")


def test_two_types_multiply(damage):
    # Earth Power and Energy Ball have one power, and Swampert is weak to Grass twice over.
    assert damage(mon("Mew", "Energy Ball", level=50), mon("Swampert")) == 4 * damage(
        mon("Mew", "Earth Power", level=50), mon("Swampert")
    )


def test_an_immune_type_takes_nothing(start):
    turn = start(mon("Mew", "Tackle"), mon("Gengar")).turn()
    assert turn.says("-immune", "Gengar")
    assert turn.lost("Gengar") == 0


def test_a_move_of_the_users_type_deals_half_as_much_again(damage):
    assert damage(mon("Mew", "Psychic"), mon("Snorlax")) == damage(mon("Mew", "Surf"), mon("Snorlax")) * 3 // 2


@pytest.mark.parametrize("format", GENERATIONS)
def test_the_weakest_roll_is_85_percent_of_the_strongest(damage, format):
    sides = mon("Mew", "Surf"), mon("Snorlax"), format
    assert damage(*sides, top_roll=False) == pytest.approx(0.85 * damage(*sides), abs=1)


@pytest.mark.parametrize(("format", "factor"), [("gen9customgame", 1.5), ("gen5customgame", 2), ("gen3customgame", 2)])
def test_a_critical_hit_multiplies_damage(damage, format, factor):
    sides = mon("Mew", "Surf"), mon("Snorlax"), format
    assert damage(*sides, critical=True) == int(factor * damage(*sides))


def test_a_critical_hit_ignores_raised_defences(start):
    battle = start(mon("Mew", "Tackle"), mon("Snorlax", "Iron Defense"))
    assert battle.turn(critical=True).lost("Snorlax") == battle.turn(critical=True).lost("Snorlax")


def test_only_a_move_below_full_accuracy_can_miss(start):
    battle = start(mon("Mew", "Hydro Pump", "Surf"), mon("Snorlax"))
    assert battle.turn("Hydro Pump", hits=False).says("-miss", "Snorlax")
    assert battle.turn("Surf", hits=False).lost("Snorlax") > 0


def test_in_gen_1_even_full_accuracy_can_miss(start):
    assert start(mon("Mew", "Surf"), mon("Snorlax"), format="gen1customgame").turn(hits=False).says("-miss")


def test_evasion_makes_a_sure_move_miss_but_not_swift(start):
    battle = start(mon("Snorlax", "Surf", "Swift"), mon("Mew", "Double Team"))
    assert battle.turn("Surf", hits=False).says("-miss", "Mew")
    assert battle.turn("Swift", hits=False).lost("Mew") > 0


def test_two_stages_up_double_a_stat_and_two_down_halve_it(start):
    battle = start(mon("Mew", "Strength", "Swords Dance"), mon("Alomomola", "Splash", "Charm"))
    plain = battle.turn().lost("Alomomola")
    battle.turn("Swords Dance")
    assert battle.turn("Strength", "Charm").lost("Alomomola") == about(2 * plain)
    assert battle.turn("Strength", "Charm").lost("Alomomola") == plain
    assert battle.turn().lost("Alomomola") == about(plain / 2)


def test_stages_stop_at_six(start):
    battle = start(mon("Mew", "Swords Dance"), mon("Snorlax"))
    assert [battle.turn().stages("Mew")["atk"] for _ in range(4)] == [2, 2, 2, 0]


def test_a_burn_takes_a_sixteenth_and_halves_physical_damage(start):
    battle = start(mon("Mew", "Strength"), mon("Snorlax", "Splash", "Will-O-Wisp"))
    plain = battle.turn("Strength", "Will-O-Wisp").lost("Snorlax")
    turn = battle.turn()
    assert (turn.lost("Mew"), turn.lost("Snorlax")) == (battle.max_hp("Mew") // 16, plain // 2)


def test_poison_takes_an_eighth(start):
    battle = start(mon("Mew", "Poison Powder"), mon("Snorlax"))
    assert [battle.turn().lost("Snorlax") for _ in range(2)] == [battle.max_hp("Snorlax") // 8] * 2


def test_bad_poison_takes_a_sixteenth_more_each_turn(start):
    battle = start(mon("Mew", "Toxic"), mon("Snorlax"))
    sixteenth = battle.max_hp("Snorlax") // 16
    assert [battle.turn().lost("Snorlax") for _ in range(3)] == [sixteenth, 2 * sixteenth, 3 * sixteenth]


def test_paralysis_halves_speed_and_sometimes_stops_a_move(start):
    battle = start(mon("Blastoise", "Splash", "Glare"), mon("Mew"))
    assert battle.turn("Glare").movers == ["Mew", "Blastoise"]
    assert battle.turn().movers == ["Blastoise", "Mew"]
    assert battle.turn(others_low=True).says("cant", "Mew", "par")


@pytest.mark.parametrize(("others_low", "turns"), [(True, 1), (False, 3)])
def test_sleep_lasts_one_to_three_turns(start, others_low, turns):
    battle = start(mon("Snorlax", "Splash", "Spore"), mon("Mew"))
    battle.turn("Spore", others_low=others_low)
    assert ["Mew" in battle.turn().movers for _ in range(turns + 1)] == [False] * turns + [True]


def test_a_frozen_pokemon_cannot_move_until_fire_thaws_it(start):
    battle = start(mon("Mew", "Ice Beam", "Ember"), mon("Snorlax"))
    assert battle.turn("Ice Beam", secondary=True).says("cant", "Snorlax", "frz")
    assert battle.turn("Ember").movers == ["Mew", "Snorlax"]


def test_a_pokemon_has_one_status_at_a_time(start):
    battle = start(mon("Mew", "Glare", "Toxic"), mon("Snorlax"))
    battle.turn("Glare")
    battle.turn("Toxic")
    assert battle.status("Snorlax") == "par"


def test_a_confused_pokemon_may_hit_itself(start):
    battle = start(mon("Mew", "Confuse Ray", "Splash"), mon("Snorlax"))
    assert battle.turn().movers == ["Mew", "Snorlax"]
    turn = battle.turn("Splash", others_low=True)
    assert turn.movers == ["Mew"]
    assert turn.says("-damage", "Snorlax", "[from] confusion")


def test_one_who_faints_loses_its_move_and_is_replaced_for_free(start):
    battle = start(mon("Mew", "Psychic"), [mon("Rattata", "Tackle", level=5), mon("Snorlax")])
    assert battle.turn().movers == ["Mew"]
    assert (battle.asked("p1"), battle.asked("p2")) == ("wait", "forceSwitch")
    turn = battle.turn(None, "switch Snorlax")
    assert turn.says("switch", "Snorlax")
    assert turn.movers == []


def test_the_side_with_nobody_left_loses(start):
    assert start(mon("Mew", "Psychic"), mon("Rattata", level=5)).turn().says("win", "p1")


def test_a_move_costs_one_pp_and_two_against_pressure(start):
    battle = start(mon("Mew", "Tackle"), [mon("Snorlax"), mon("Zapdos", ability="Pressure")])
    full = battle.pp("p1", "Tackle")
    battle.turn()
    assert battle.pp("p1", "Tackle") == full - 1
    battle.turn("Tackle", "switch Zapdos")
    assert battle.pp("p1", "Tackle") == full - 3


def test_with_no_pp_left_it_struggles_which_hits_a_ghost_and_costs_a_quarter(start):
    battle = start(mon("Mew", "Sketch"), mon("Dusclops"))
    battle.turn()
    assert battle.usable("p1") == ["Struggle"]
    turn = battle.turn()
    assert turn.lost("Dusclops") > 0
    assert turn.lost("Mew") == round(battle.max_hp("Mew") / 4)


@pytest.mark.parametrize(
    ("weather", "move", "factor"),
    [
        ("Rain Dance", "Surf", 1.5),
        ("Rain Dance", "Ember", 0.5),
        ("Sunny Day", "Surf", 0.5),
        ("Sunny Day", "Ember", 1.5),
    ],
)
def test_rain_and_sun_scale_water_and_fire(start, weather, move, factor):
    battle = start(mon("Mew", move), mon("Snorlax", weather))
    plain = battle.turn().lost("Snorlax")
    assert battle.turn().lost("Snorlax") == int(factor * plain)


def test_a_sandstorm_lasts_five_turns_and_spares_rock_types(start):
    battle = start(mon("Golem", "Splash", "Sandstorm"), mon("Mew"))
    turns = [battle.turn("Sandstorm"), *(battle.turn() for _ in range(4))]
    assert [turn.lost("Mew") for turn in turns] == [battle.max_hp("Mew") // 16] * 4 + [0]
    assert turns[-1].says("-weather", "none")
    assert battle.hp("Golem") == battle.max_hp("Golem")


def test_snow_raises_an_ice_types_defense_by_half(start):
    battle = start(mon("Mew", "Strength"), mon("Lapras", "Snowscape"))
    plain = battle.turn().lost("Lapras")
    assert battle.turn().lost("Lapras") == about(plain / 1.5)


def test_terastallizing_changes_the_type_before_anyone_moves(start):
    turn = start(mon("Snorlax", tera_type="Ghost"), mon("Mew", "Quick Attack")).turn("Splash terastallize")
    assert turn.says("-immune", "Snorlax")


@pytest.mark.parametrize(
    ("tera_type", "move", "factor"), [("Water", "Surf", 1.5), ("Water", "Psychic", 1.5), ("Psychic", "Psychic", 2)]
)
def test_a_tera_type_adds_to_the_bonus_of_the_old_types(start, damage, tera_type, move, factor):
    turn = start(mon("Mew", move, tera_type=tera_type), mon("Snorlax")).turn(f"{move} terastallize")
    assert turn.lost("Snorlax") == int(factor * damage(mon("Mew", "Surf"), mon("Snorlax")))


def test_a_side_terastallizes_once(start):
    battle = start([mon("Mew"), mon("Ditto")], mon("Snorlax"))
    battle.turn("Splash terastallize")
    battle.turn("switch Ditto")
    with pytest.raises(AssertionError, match="Invalid choice"):
        battle.turn("Splash terastallize")


def test_a_spread_move_deals_three_quarters_to_each_foe(start, damage):
    turn = start([mon("Mew", "Dazzling Gleam"), mon("Ditto")], [mon("Snorlax"), mon("Lapras")], format=DOUBLES).turn()
    for foe in ("Snorlax", "Lapras"):
        assert turn.lost(foe) == pytest.approx(0.75 * damage(mon("Mew", "Dazzling Gleam"), mon(foe)), abs=1)
    assert turn.lost("Ditto") == 0


def test_a_move_whose_target_has_fainted_goes_to_the_other_foe(start):
    foes = [mon("Rattata", level=5), mon("Snorlax")]
    battle = start([mon("Mew", "Psychic"), mon("Lapras", "Tackle")], foes, format=DOUBLES)
    assert battle.turn("Psychic 1, Tackle 1").says("move", "Lapras", "Snorlax")


def test_in_triples_a_spread_move_from_the_edge_misses_the_far_foe(start):
    own, foes = [mon("Mew", "Swift"), mon("Ditto"), mon("Eevee")], [mon("Snorlax"), mon("Lapras"), mon("Chansey")]
    turn = start(own, foes, format="gen6triplescustomgame").turn()
    assert [turn.lost(foe.species) > 0 for foe in foes] == [False, True, True]


def test_in_a_free_for_all_a_spread_move_hits_all_three_foes(start):
    foes = [mon("Snorlax"), mon("Lapras"), mon("Chansey")]
    turn = start(mon("Mew", "Swift"), *foes, format="gen9freeforall").turn()
    assert all(turn.lost(foe.species) for foe in foes)
