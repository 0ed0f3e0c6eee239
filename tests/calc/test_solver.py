import json

import pytest

from tests.calc.brute_force import check
from tests.calc.test_inputs import command
from vecbattle import calc

CHOMP = calc.Pokemon("Garchomp", nature="Adamant", evs={"atk": 252}, item="Choice Band")


@pytest.mark.parametrize("seed", range(8))
def test_the_solver_equals_a_brute_force_search(seed):
    assert check(seed, ["gen9ou", "gen9vgc2025regi"][seed % 2])[0]


def test_a_spread_meets_its_goals_and_no_smaller_one_does():
    found = calc.fewest_evs("Snorlax", [calc.Survive(CHOMP, "Earthquake"), calc.Outspeed("Slowbro")])
    assert found.chances == (1, 1) and found.pokemon.stats.speed == calc.Pokemon("Slowbro").stats.speed + 1
    options = calc.Pokemon("Snorlax").spreads("hp", "def")
    survives = calc.damage(CHOMP, options, "Earthquake").ko_chance() == 0
    totals = [sum(each.set.evs) for each, fine in zip(options, survives, strict=True) if fine and not each.set.nature]
    assert sum(found.evs[:5]) == min(totals)


def test_it_says_why_no_spread_can():
    weak, fine = calc.fewest_evs(["Pichu", "Corviknight"], [calc.Survive(CHOMP, "Earthquake", chance=0.5)])
    assert not weak and weak.evs is None and "survive Garchomp Earthquake with a chance of 50%" in str(weak)
    assert fine and str(fine) == "no EVs"
    rival = calc.Pokemon("Mew", evs={"spe": 248})
    bulk = calc.Survive(CHOMP, "Outrage")
    assert "the limit is 510" in str(
        calc.fewest_evs({"species": "Mew", "hp_percent": 85}, [calc.Outspeed(rival), bulk])
    )


def test_the_boosted_stat_stays_the_highest():
    goal = calc.Outspeed({"species": "Dragapult", "evs": {"spe": 252}})
    found = calc.fewest_evs({"species": "Iron Valiant", "item": "Booster Energy"}, [goal])
    stats = found.pokemon.stats
    assert found.chances == (1,) and stats.speed == stats.attack + 1


@pytest.mark.parametrize(
    ("goals", "words"),
    [
        (lambda: [calc.Outspeed("Mew", chance=50)], "at most 1"),
        (lambda: [calc.Survive(["Mew", "Muk"], "Surf")], "a move each"),
        (lambda: [calc.KnockOut("Mew", "Surf", uses=0)], "from 1 to 100"),
        (lambda: ["Mew"], "goals are a list"),
    ],
)
def test_a_bad_goal_is_refused(goals, words):
    with pytest.raises((ValueError, TypeError), match=words):
        calc.fewest_evs("Mew", goals())


def test_the_command_takes_goals():
    goals = ["--survive", "252+ Atk Choice Band Garchomp Earthquake, 87.5%", "--outspeed", "-1 Clefable"]
    goals += ["--ko", "Body Slam vs. Weavile, 2 uses"]
    expected = [
        calc.Survive(CHOMP, "Earthquake", chance=0.875),
        calc.KnockOut("Weavile", "Body Slam", uses=2),
        calc.Outspeed({"species": "Clefable", "boosts": {"spe": -1}}),
    ]
    found = calc.fewest_evs("Snorlax", expected)
    assert found and json.loads(command("Snorlax", *goals, "--json"))["evs"] == list(found.evs)
    assert command("Snorlax", *goals).startswith(f"Snorlax: {found}\n")
    assert "no spread can outspeed Dragapult" in command("Snorlax", "--outspeed", "Dragapult", status=1)
    assert "MOVE vs. DEFENDER" in command("Snorlax", "--ko", "Tackle", status=1)
