from collections import Counter
from itertools import product

import numpy as np
import pytest
from click.testing import CliRunner

import vecbattle
from tests.calc.record import CASES, recorded
from vecbattle import calc
from vecbattle.cli.verify import verify
from vecbattle.compat.verify import verdicts as comparison

SHOWDOWN = recorded()
PLAIN = SHOWDOWN["plain"][0]


def verdict(name, field=None, chances=None, **defender_changes):
    attacker, defender, move, _ = CASES[name]
    return vecbattle.damage(attacker, defender | {"hp_percent": None} | defender_changes, move, field).verdict(
        **chances or {}
    )


def counted(hp, hits, after_each):
    """The share of all sequences of rolls that knock out. `after_each` takes the HP, a memory and the hit's number."""

    def falls(rolls):
        left, memory = hp, {}
        for number, damage in enumerate(rolls, 1):
            if left <= damage or (left := after_each(left - damage, memory, number)) <= 0:
                return True
        return False

    return np.mean(list(map(falls, product(*hits))))


def sitrus(full):
    def eat(left, memory, _):
        return left + full // 4 if 2 * left <= full and not memory.get("eaten") and not memory.update(eaten=1) else left

    return eat


FULL = calc.Pokemon("Snorlax").hp


@pytest.mark.parametrize(
    ("changes", "field", "after_each"),
    [
        ({"item": "Leftovers"}, None, lambda left, *_: left + FULL // 16),
        ({"status": "brn"}, None, lambda left, *_: left - FULL // 16),
        ({"status": "tox", "ability": "Gluttony"}, None, lambda left, _, turn: left - FULL // 16 * turn),
        ({"status": "psn", "ability": "Poison Heal"}, None, lambda left, *_: left + FULL // 8),
        ({"volatiles": ["Leech Seed", "Salt Cure"]}, None, lambda left, *_: left - 2 * (FULL // 8)),
        ({"item": "Leftovers"}, {"weather": "sand"}, lambda left, *_: left * (left > FULL // 16)),
        ({"item": "Sitrus Berry"}, None, sitrus(FULL)),
    ],
)
def test_every_sequence_of_rolls_meets_the_end_of_each_turn(changes, field, after_each):
    in_doubt = 0
    for hp in range(FULL, 200, -13):
        found = verdict("plain", field, hp=hp, **changes)
        for uses in (1, 2, 3):
            assert found.within(uses) == pytest.approx(counted(hp, [PLAIN] * uses, after_each))
            in_doubt += 0 < found.within(uses) < 1
    assert in_doubt


def test_healing_is_cut_off_at_full_hp_even_if_poison_then_takes_as_much_as_the_hit():
    defender = {"species": "Primarina", "item": "Leftovers", "status": "tox", "volatiles": "Aqua Ring"}
    result = vecbattle.damage([{"species": "Mew", "level": level} for level in range(20, 70)], defender, "Tackle")
    full = int(result.max_hp[0])
    assert full // 16 in result.rolls[:, 0]
    for rolls, found in zip(result.rolls, result.verdict().within(6), strict=True):
        odds = Counter({full: 1.0})
        for turn in range(1, 7):
            before, odds = odds, Counter()
            for (hp, chance), damage in product(before.items(), rolls):
                left = min(full, hp - damage + 2 * (full // 16)) - turn * (full // 16)
                odds[left if hp > damage and left > 0 else 0] += chance / 16
        assert found == pytest.approx(odds[0], abs=1e-12)


def test_a_berry_is_eaten_between_the_hits_of_one_move():
    attacker = CASES["five hits"][0] | {"ability": "Shell Armor"}
    hits = SHOWDOWN["five hits"][:3]
    for hp, item in product((FULL // 2 + 1, 80, 100), ("Sitrus Berry", "")):
        found = vecbattle.damage(attacker, {"species": "Snorlax", "hp": hp, "item": item}, "Icicle Spear").verdict()
        assert found.within(1) == pytest.approx(counted(hp, hits, sitrus(FULL) if item else lambda left, *_: left))


def test_where_nothing_happens_between_turns_it_is_the_released_chance():
    defenders = [{"species": "Dragonite", "ability": ability} for ability in ("Multiscale", "Stamina", "Sturdy")]
    defenders += [{"species": "Snorlax", "volatiles": "Substitute"}, {"species": "Mimikyu"}]
    result = vecbattle.damage("Cloyster", defenders, [["Icicle Spear"], ["Ice Shard"], ["Draco Meteor"], ["Tackle"]])
    for uses in (1, 2, 4, 7, 12):
        assert result.verdict().within(uses) == pytest.approx(result.ko_chance(uses))


def test_hazards_come_first():
    defender = {"species": "Dragonite", "ability": "Multiscale"}
    result = vecbattle.damage(
        "Weavile", [defender, defender | {"item": "Heavy-Duty Boots"}], "Ice Shard", {"stealth_rock": True}
    )
    assert result.rolls.tolist() == [SHOWDOWN["multiscale broken"][0], SHOWDOWN["multiscale"][0]]
    assert (result.max_hp - result.hp).tolist() == [result.max_hp[0] // 4, 0]
    assert (
        str(vecbattle.damage("Mew", "Shedinja", "Tackle", {"spikes": 2}).verdict())
        == "guaranteed OHKO after 2 layers of Spikes"
    )


def test_luck_is_counted_only_when_asked():
    def chance(attacker, hp, move, field=None, **chances):
        return vecbattle.damage(attacker, {"species": "Snorlax", "hp": hp}, move, field).verdict(**chances).within(1)

    assert chance("Mew", 1, "Focus Blast") == 1 and chance("Mew", 1, "Focus Blast", accuracy=True) == pytest.approx(0.7)
    assert chance("Mew", 1, "Thunder", {"weather": "rain"}, accuracy=True) == 1
    assert chance("Garchomp", PLAIN[-1] + 1, "Earthquake", critical_hits=True) == pytest.approx(1 / 24)
    hp = 3 * SHOWDOWN["five hits"][0][-1] + 1
    by_count = [chance("Cloyster", hp, "Icicle Spear", {"hit_count": count}) for count in (2, 3, 4, 5)]
    assert chance("Cloyster", hp, "Icicle Spear", varying_hits=True) == pytest.approx(
        np.dot([0.35, 0.35, 0.15, 0.15], by_count)
    )


def test_verdicts_broadcast_and_come_from_batches():
    found = vecbattle.damage("Garchomp", [["Snorlax"], ["Corviknight"]], ["Earthquake", "Fire Fang"]).verdict()
    assert found.uses.shape == found.text.shape == (2, 2) and found.uses[1, 0] == found.chance[1, 0] == 0
    assert str(found[0, 1]) == found.text[0, 1] and found[..., 0].chance.tolist() == found.chance[:, 0].tolist()
    assert vecbattle.damage([], "Mew", "Surf").verdict().text.shape == (0,)
    result = calc.batch_damage(vecbattle.Battles("gen9randombattle", 32, 1))
    assert result.verdict().within(1, end_of_turn=False)[result.hits == 1] == pytest.approx(
        result.ko_chance()[result.hits == 1]
    )
    assert any("Leftovers recovery" in text for text in result.verdict().text.flat)


def test_a_sum_has_a_turn_for_each_attack_unless_allies_share_one():
    chomp, nite = CASES["plain"][0], CASES["draco"][0]
    hits = [SHOWDOWN["draco"][0], PLAIN]
    defender = {"species": "Snorlax", "item": "Leftovers", "hp": hits[0][8] + hits[1][8] - 10}
    found = calc.together(
        [(nite, "Draco Meteor"), (chomp, "Earthquake")], defender, [None, {"doubles": True, "spread": False}]
    )
    healed, unhealed = (
        counted(defender["hp"], hits, lambda left, *_, gain=gain: left + gain) for gain in (FULL // 16, 0)
    )
    assert found.within(1).tolist() == pytest.approx([healed, unhealed]) and 0 < healed < unhealed
    assert found.text[0].endswith("chance to KO after Leftovers recovery")


def test_a_sum_of_one_move_is_its_uses():
    result = vecbattle.damage("Dragonite", {"species": "Snorlax", "hp": 258}, "Draco Meteor")
    found = calc.together([("Dragonite", "Draco Meteor")] * 3, {"species": "Snorlax", "hp": 258})
    assert 0 < found.within(1) == result.verdict().within(3) < 1


@pytest.mark.parametrize(
    ("attacks", "words"),
    [
        ([], "from 1 to 8"),
        (["Mew", "Surf"], "pairs"),
        ([("Mew", "Surf"), ("Muk", "Surf"), ("Ditto", "Surf")], "one attacker or two"),
        ([(["Mew"] * 2, "Surf"), (["Mew"] * 3, "Surf")], "do not broadcast"),
    ],
)
def test_a_bad_sum_is_refused(attacks, words):
    with pytest.raises((ValueError, TypeError), match=words):
        calc.together(attacks, "Snorlax")


def test_verdicts_fit_playouts_on_the_real_showdown(needs_node):
    report = comparison.verify_verdicts(25, "gen9ou", 3, playouts=12)
    assert report and report.in_doubt > 10, str(report)


def test_verify_reports_a_verdict_that_does_not_fit(monkeypatch):
    monkeypatch.setattr(
        comparison, "showdown_knock_outs", lambda asked: [[each["playouts"], 0, 0, 0] for each in asked]
    )
    result = CliRunner().invoke(verify, ["--verdicts", "3", "--seed", "1"])
    assert result.exit_code == 1 and "first difference" in result.output
