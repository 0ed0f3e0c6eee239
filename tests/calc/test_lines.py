import csv
import json
import random

import pytest

from tests.calc.test_inputs import command
from vecbattle import calc
from vecbattle.compat.verify.damage import arguments_of
from vecbattle.compat.verify.verdict_matchups import pool_matchup
from vecbattle.compat.verify.verdicts import compare_lines

BAND = "252+ Atk Choice Band Garchomp Earthquake vs. 252 HP / 4 Def Snorlax"
BAND_ANSWER = "381-448 (72.7 - 85.4%) -- guaranteed 2HKO after Leftovers recovery"


def test_the_command_gives_the_whole_verdict():
    line = command("Garchomp", "Snorlax", "Earthquake", "-a", "evs=252 Atk", "-d", "item=Leftovers")
    assert line.endswith("-- 82.4% chance to 2HKO after Leftovers recovery\n")
    assert command(f"{BAND}: {BAND_ANSWER}") == f"{BAND}: {BAND_ANSWER}\n"
    assert command(f"-1 {BAND}").startswith(f"-1 {BAND}: ")
    assert "states other damage" in command(f"{BAND}: 1-2")


def test_a_line_names_only_what_changed_the_damage():
    attacker = calc.Pokemon("Garchomp", item="Choice Band", boosts={"spa": 2}, status="brn", ability="Sand Force")
    defender = calc.Pokemon("Snorlax", item="Assault Vest", ability="Thick Fat")
    lines = calc.describe(attacker, defender, ["Earthquake", "Fire Blast"], {"weather": "sand", "reflect": True})
    assert [line.partition(":")[0] for line in lines] == [
        "0 Atk Choice Band Sand Force burned Garchomp Earthquake vs. 0 HP / 0 Def Snorlax in Sand through Reflect",
        "+2 0 SpA Garchomp Fire Blast vs. 0 HP / 0 SpD Assault Vest Thick Fat Snorlax",
    ]


@pytest.mark.parametrize(
    ("attacker", "defender", "move", "words"),
    [
        ({"species": "Tinkaton", "ability": "Mold Breaker"}, "Dondozo", "Tackle", "Mold Breaker Tinkaton"),
        ({"species": "Tinkaton", "ability": "Mold Breaker"}, "Mew", "Tackle", "0 Atk Tinkaton"),
        ("Mew", {"species": "Weezing", "ability": "Neutralizing Gas"}, "Tackle", "Neutralizing Gas Weezing"),
        ({"species": "Dragapult", "ability": "Infiltrator"}, "Mew", "U-turn", "0 Atk Dragapult"),
        ({"species": "Mew", "tera": "Normal"}, "Mew", "Tackle", "Tackle (60 BP)"),
        ("Mew", "Mew", "Mirror Coat", "vs. 0 HP Mew:"),
    ],
)
def test_a_line_follows_the_customs_of_other_calculators(attacker, defender, move, words):
    assert words in calc.describe(attacker, defender, move, {"reflect": True})


def test_what_starts_along_the_way_is_named_only_if_it_changes_the_verdict():
    def verdict(move, hp, **defender):
        return str(calc.damage("Mew", {"species": "Gliscor", "hp": hp} | defender, move).verdict())

    orb = {"item": "Toxic Orb", "ability": "Poison Heal"}
    assert verdict("Night Shade", 200, **orb) == "guaranteed 2HKO"
    assert verdict("Night Shade", 290, **orb) == "guaranteed 4HKO after Poison Heal"
    assert verdict("Night Shade", 120, **orb, status="psn") == "guaranteed 2HKO after Poison Heal"
    assert verdict("Salt Cure", 150).endswith("after Salt Cure")


def test_lines_are_those_of_smogon_calc(needs_node):
    report = compare_lines(200, "gen9ou", 2)
    unexplained = [each for each in report.differences if not each.rolls_change]
    assert len(unexplained) < 15 and report.with_changing_rolls < 50, str(report)


@pytest.mark.parametrize("format_id", ["gen9ou", "gen9vgc2025regi"])
def test_a_line_read_back_gives_its_damage(format_id):
    rng = random.Random(0)
    lines = calc.describe(*arguments_of([pool_matchup(rng, format_id) for _ in range(150)]))
    again = [calc.describe(*calc.read_line(line)) for line in lines]
    changed = [pair for pair in zip(lines, again, strict=True) if pair[0].split(" -- ")[0] != pair[1].split(" -- ")[0]]
    assert len(changed) <= 3, changed


@pytest.mark.parametrize(
    "question",
    [
        "+1 Lvl 80 252+ SpA 30 IVs Life Orb Tera Electric Type: Null Thunderbolt vs. -1 4 HP / 0- SpD Mr. Mime",
        "0 Atk Sword of Ruin Mew Helping Hand Rock Blast (5 hits) vs. 0 HP / 0 Def Mew with an ally's Friend Guard",
        "252+ Atk Umbreon Foul Play vs. 0 HP / 0 Def Garchomp on a critical hit",
        "0 SpA Protosynthesis Flutter Mane Moonblast vs. 0 HP / 0 SpD Mew through Light Screen",
        "0 SpA Mew Weather Ball (100 BP Fire) vs. 0 HP / 0 SpD Mew behind a Substitute in Sun",
    ],
)
def test_each_part_of_the_notation_is_read(question):
    assert calc.describe(*calc.read_line(question)).startswith(f"{question}: ")
    assert calc.describe(
        *calc.read_line(f"\ufeff {question.replace(' ', chr(160))}\r\n".replace("vs.", "VS"))
    ).startswith(question)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("Garchomp Earthquake", "has the form"),
        ("Garchomp Earthqake vs. Mew", "did you mean Earthquake"),
        ("Garchomp vs. Mew", "expected a move after Garchomp"),
        ("Choice Bnad Garchomp Surf vs. Mew", "expected a Pokémon"),
        ("Mew Surf vs. Mew in Fog", "cannot read 'in Fog'"),
        ("Mew Surf vs. " + "Mew " * 999, "at most 1,000"),
    ],
)
def test_a_bad_line_is_refused(line, words):
    with pytest.raises(ValueError, match=words):
        calc.read_line(line)


def test_a_format_gives_a_bare_species_its_set():
    usual = calc.usual_set("Great Tusk", "gen9ou")
    assert usual.moves and usual.item and calc.usual_set("Incineroar", "gen9vgc2025regi").level == 50
    assert calc.usual_set("Mew", "gen9lc").level == 5
    records = json.loads(command("Great Tusk", "Kingambit", "--format", "gen9ou", "--json"))
    assert {each["move"] for each in records} <= set(usual.moves)
    assert records[0]["text"] == calc.describe(usual, calc.usual_set("Kingambit", "gen9ou"), records[0]["move"])
    spread, single = (command("Mew Surf vs. Mew", "--format", "gen9vgc2025regi", *more) for more in ([], ["--singles"]))
    assert spread != single and "does not go with" in command("Mew", "--format", "gen9ou", "--gen", "4", status=2)


def test_one_set_meets_a_whole_pool():
    report = calc.against_pool("Kingambit", "gen9ou")
    worst, own = report.threats[0], calc.usual_set("Kingambit", "gen9ou")
    assert calc.describe(worst.foe, own, worst.move).endswith(worst.verdict) and worst.uses == 1
    assert [each.uses or 10 for each in report.targets] == sorted(each.uses or 10 for each in report.targets)
    rows = list(csv.DictReader(command("Kingambit", "--format", "gen9ou", "--csv", "--top", "0").splitlines()))
    assert [row["foe"] for row in rows] == [each.foe.species for each in report.threats + report.targets]
    assert len(command("Kingambit", "--format", "gen9ou", "--top", "3").splitlines()) == 9


def test_the_command_adds_attacks_up():
    by_moves = command("Garchomp", "Snorlax", "Earthquake", "Outrage", "--together")
    assert by_moves == command("Garchomp Earthquake + Garchomp Outrage vs. Snorlax")
    assert by_moves.endswith(
        f"together: {calc.together([('Garchomp', 'Earthquake'), ('Garchomp', 'Outrage')], 'Snorlax')}\n"
    )
