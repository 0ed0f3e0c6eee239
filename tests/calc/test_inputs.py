import json
import pickle

import numpy as np
import pytest
from click.testing import CliRunner

import vecbattle
from tests.calc.record import recorded
from vecbattle import calc
from vecbattle.cli import main
from vecbattle.teams import PokemonSet

CHOMP = "Garchomp @ Choice Band\nAbility: Rough Skin\nEVs: 252 Atk\nJolly Nature\n- Earthquake\n- Swords Dance\n"
TEAM = f"{CHOMP}\nWeavile\n- Triple Axel\n- Knock Off\n"


def test_every_way_to_give_a_side_agrees():
    keywords = {"item": "choice band", "ability": "Rough Skin", "evs": {"atk": 252}, "nature": "jolly"}
    forms = [CHOMP, {"species": "garchomp", **keywords}, calc.Pokemon("Garchomp", **keywords)]
    forms += [PokemonSet("Garchomp", **keywords), calc.Pokemon(CHOMP.replace("Band", "Scarf"), item="Choice Band")]
    rolls = vecbattle.damage(forms, "Snorlax", "Earthquake").rolls
    assert (rolls == vecbattle.damage(calc.sides(CHOMP), "Snorlax", calc.moves("earthquake")).rolls).all()
    assert (rolls > vecbattle.damage("Garchomp", "Snorlax", "Earthquake").rolls).all()


def test_arguments_broadcast():
    attackers, defenders = ["Garchomp", "Weavile"], np.array(["Snorlax", "Heatran", "Dragonite"])
    moves, fields = ["Surf", "Icicle Spear"], [None, {"weather": "rain"}, calc.Field(critical=True, reflect=True)]
    result = vecbattle.damage(
        calc.sides(attackers)[:, None, None, None],
        defenders[:, None, None],
        calc.moves(moves).reshape(2, 1),
        field=calc.fields(fields),
    )
    assert result.rolls.shape == result.percent.shape == (2, 3, 2, 3, 16)
    for a, d, m, f in np.ndindex(result.shape):
        one = vecbattle.damage(attackers[a], defenders[d], moves[m], fields[f])
        assert one.rolls.tolist() == result.rolls[a, d, m, f].tolist() == result[a, d, m, f].rolls.tolist()
        assert one.ko_chance(3) == result.ko_chance(3)[a, d, m, f]
    assert vecbattle.damage([], "Snorlax", "Surf").ko_chance().shape == (0,)


def test_with_no_moves_each_attacker_uses_its_own():
    result = vecbattle.damage(TEAM, "Snorlax")
    assert result.moves.tolist() == [["Earthquake", "Swords Dance", "", ""], ["Triple Axel", "Knock Off", "", ""]]
    assert result.hits.tolist() == [[1, 0, 0, 0], [3, 1, 0, 0]]


def test_a_result_can_be_pickled():
    snorlax, field = pickle.loads(pickle.dumps((calc.Pokemon("Snorlax"), calc.Field())))
    twin = pickle.loads(pickle.dumps(vecbattle.damage(TEAM, snorlax, field=field)))
    assert (twin.ko_chance(2) == vecbattle.damage(TEAM, "Snorlax").ko_chance(2)).all() and twin.ko_chance(2).any()


def test_formes_follow_items_and_tera():
    assert calc.Pokemon("Zacian", item="Rusted Sword").stats == vecbattle.dex.stats("Zacian-Crowned")
    assert calc.Pokemon("Terapagos", tera=True).stats == vecbattle.dex.stats("Terapagos-Stellar")
    assert "Tera Stellar" in calc.describe({"species": "Terapagos", "tera": True}, "Heatran", "Surf")
    assert "Tera Water" in calc.describe({"species": "Ogerpon-Wellspring", "tera": True}, "Heatran", "Ivy Cudgel")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("Garchmop", "Snorlax", "Surf"), "did you mean Garchomp"),
        (("Garchomp", "Snorlax", "Earthqake"), "did you mean Earthquake"),
        (("Garchomp", "Snorlax", "Paleo Wave"), "fan-made"),
        (("Garchomp", "Snorlax", 5), "by its name"),
        (("Garchomp", None, "Surf"), "a Pokémon is a name"),
        ((["Mew"] * 2, ["Mew"] * 3, "Surf"), "do not broadcast"),
        (([["Mew"], ["Mew"] * 2], "Mew", "Surf"), "not all of one length"),
        ((calc.moves("Surf"), "Mew", "Surf"), "expected sides"),
        (({"species": "Mew", "boosts": {"atk": 7}}, "Mew", "Surf"), "from -6 to 6"),
        (({"species": "Mew", "boost": {}}, "Mew", "Surf"), "did you mean boosts"),
        (({"species": "Mew", "hp": 999}, "Mew", "Surf"), "at most 341 HP"),
        (({"species": "Mew", "level": 101}, "Mew", "Surf"), "from 1 to 100"),
        (({"species": "Mew", "status": "sad"}, "Mew", "Surf"), "unknown status"),
        (({"species": "Mew", "volatiles": ["charge"] * 9}, "Mew", "Surf"), "at most 8"),
        (({"species": "Ogerpon", "tera": "Ice"}, "Mew", "Surf"), "cannot Terastallize"),
        (("Mew", "Mew", "Surf", {"weather": "fog"}), "unknown weather"),
        (("Mew", "Mew", "Surf", {"reflect": "no"}), "true or false"),
        (("Mew", "Mew", "Surf", {"defender_ally": "Friend Guard"}), "needs doubles"),
        (("Mew", "Mew", "Surf", "rain"), "a field is a Field"),
    ],
)
def test_bad_input_is_refused_by_name(arguments, message):
    with pytest.raises((ValueError, TypeError), match=message):
        vecbattle.damage(*arguments)


def command(*arguments, status=0):
    result = CliRunner().invoke(main, ["calc", *arguments], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def test_the_command_prints_a_line_or_json():
    rolls = recorded()["plain"][0]
    line = command("garchomp", "snorlax", "earthquake")
    assert line.startswith(f"0 Atk Garchomp Earthquake vs. 0 HP / 0 Def Snorlax: {rolls[0]}-{rolls[-1]} (")
    (record,) = json.loads(command("garchomp", "snorlax", "earthquake", "--json"))
    assert record["rolls"] == rolls and record["text"] == line.strip()


def test_the_command_takes_keywords():
    typed = ["-a", "atk=+2, evs=252 Atk, nature=Adamant, tera=Ground", "-d", "hp=50%, item=Shuca Berry", "--reflect"]
    attacker = calc.Pokemon("Garchomp", boosts={"atk": 2}, evs={"atk": 252}, nature="Adamant", tera="Ground")
    defender = calc.Pokemon("Heatran", hp_percent=50, item="Shuca Berry")
    line = calc.describe(attacker, defender, "Earthquake", calc.Field(reflect=True))
    assert command("Garchomp", "Heatran", "Earthquake", *typed).strip() == line
    assert line.startswith("+2 252+ Atk Tera Ground Garchomp")
    assert "did you mean item" in command("Mew", "Mew", "Surf", "-a", "itme=Leftovers", status=1)
    assert "no attacker has a damaging move" in command("Mew", "Mew", status=1)
    assert "cannot read" in command("missing.txt", "Mew", status=1)


def test_signs_in_typed_evs_give_the_nature():
    assert ": 255-301 " in command("Garchomp", "Snorlax", "Earthquake", "-a", "evs=252+ Atk")
    for attacker, move, signed, named in [
        ("Garchomp", "Fire Blast", ["-a", "evs=252+ Spe"], ["-a", "evs=252 Spe"]),
        ("Garchomp", "Fire Blast", ["-a", "evs=252+ Atk / - SpA"], ["-a", "evs=252 Atk, nature=Adamant"]),
        ("Garchomp\nAdamant Nature", "Fire Blast", ["-a", "evs=252+ Atk"], ["-a", "evs=252 Atk"]),
        ("Garchomp\nJolly Nature", "Earthquake", ["-a", "evs=252+ Atk"], ["-a", "evs=252 Atk, nature=Adamant"]),
        ("Garchomp", "Foul Play", ["-d", "evs=252 HP / 252+ Def"], ["-d", "evs=252 HP / 252 Def, nature=Impish"]),
    ]:
        assert command(attacker, "Snorlax", move, *signed) == command(attacker, "Snorlax", move, *named)
    assert "do not agree" in command("Mew", "Mew", "Surf", "-a", "evs=252+ SpA, nature=Jolly", status=1)


def test_the_command_prints_a_table_of_two_team_files(tmp_path):
    file = tmp_path / "team.txt"
    file.write_text(TEAM, encoding="utf-16")
    header, *rows = command(str(file), str(file)).splitlines()
    assert header.split() == ["Garchomp", "Weavile"]
    assert [row.split()[:2] for row in rows] == [
        ["Garchomp", "Earthquake"],
        ["Weavile", "Triple"],
        ["Weavile", "Knock"],
    ]
    assert all(row.count("%") == 2 for row in rows)
