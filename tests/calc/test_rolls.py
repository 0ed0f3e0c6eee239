import os
import subprocess
import sys
from itertools import product

import numpy as np
import pytest
from click.testing import CliRunner

import vecbattle
from tests.calc.record import CASES, matchups, recorded
from vecbattle.cli.verify import verify
from vecbattle.compat.verify import damage as comparison
from vecbattle.compat.verify.damage import our_damage, our_hits

SHOWDOWN = recorded()


def case(name, **defender_changes):
    attacker, defender, move, field = CASES[name]
    return vecbattle.damage(attacker, defender | defender_changes, move, field)


def chance_to_reach(hp, hits):
    return np.mean([sum(rolls) >= hp for rolls in product(*hits)])


def test_every_hit_equals_showdowns_in_either_order():
    asked = matchups()
    result = our_damage(list(asked.values()))
    assert dict(zip(asked, our_hits(result), strict=True)) == SHOWDOWN
    assert (result.hit_rolls.sum(axis=-2) == result.rolls).all()
    assert (result[::-1].rolls == result.rolls[::-1]).all()


def test_interpreted_code_gives_the_same():
    program = (
        "from tests.calc.record import *; from vecbattle.compat.verify.damage import *\n"
        "asked = list(matchups().values())[:60]; result = our_damage(asked)\n"
        "print(our_hits(result), result[:12].ko_chance(2).tolist())"
    )
    run = subprocess.run(
        [sys.executable, "-c", program], env=os.environ | {"NUMBA_DISABLE_JIT": "1"}, capture_output=True, text=True
    )
    result = our_damage(list(matchups().values())[:60])
    assert run.stdout.strip() == f"{our_hits(result)} {result[:12].ko_chance(2).tolist()}", run.stderr


def test_verify_agrees_with_the_real_showdown(needs_node):
    result = CliRunner().invoke(verify, ["--damage", "150", "--seed", "5"])
    assert result.exit_code == 0 and "150/150" in result.output


def test_verify_reports_a_difference(monkeypatch):
    monkeypatch.setattr(comparison, "showdown_hits", lambda asked: [[[-1] * 16]] * len(asked))
    monkeypatch.setattr(comparison, "_ask", lambda script, asked: [None] * len(asked))
    result = CliRunner().invoke(verify, ["--damage", "3"])
    assert result.exit_code == 1 and "0/3" in result.output and "first difference" in result.output
    assert "goes only with" in CliRunner().invoke(verify, ["--damage", "3", "--battles", "2"]).output


@pytest.mark.parametrize("uses", [1, 2, 3, 4])
def test_ko_chance_counts_every_combination_of_rolls(uses):
    result = case("plain")
    assert result.ko_chance(hits=uses) == pytest.approx(chance_to_reach(result.hp, SHOWDOWN["plain"] * uses))


def test_each_hit_of_a_move_rolls_on_its_own():
    hits = SHOWDOWN["five hits"]
    totals = np.array([0])
    for rolls in hits:
        totals = np.add.outer(totals, rolls).ravel()
    hp = int(np.median(totals))
    result = case("five hits", hp_percent=None, hp=hp)
    assert 0 < result.ko_chance() == pytest.approx((totals >= hp).mean())


def test_later_uses_meet_what_earlier_ones_leave():
    result = case("multiscale")
    for uses in (2, 3):
        hits = SHOWDOWN["multiscale"] + SHOWDOWN["multiscale broken"] * (uses - 1)
        assert result.ko_chance(uses) == pytest.approx(chance_to_reach(result.hp, hits))
    assert 2 * result.rolls.max() < result.hp and result.ko_chance(2) == 1
    hits = [SHOWDOWN[name][0] for name in ("draco", "draco -2", "draco -4", "draco -6")]
    hp = sum(rolls[8] for rolls in hits)
    assert case("draco", hp_percent=None, hp=hp).ko_chance(4) == pytest.approx(chance_to_reach(hp, hits))


@pytest.mark.parametrize("guard", [{"ability": "Sturdy"}, {"item": "Focus Sash"}])
def test_sturdy_and_sash_stop_one_hit_from_full_hp(guard):
    defenders = [{"species": "Pichu", "hp_percent": percent} | guard for percent in (100, 99)]
    result = vecbattle.damage("Garchomp", defenders, [["Earthquake"], ["Scale Shot"]])
    assert (result.rolls[..., 0] > result.hp).all()
    assert result.endures.tolist() == [[True, False], [False, False]]
    assert result.ko_chance().tolist() == [[0, 1], [1, 1]]
    assert (result.ko_chance(2) == 1).all()


def test_false_swipe_never_knocks_out():
    assert vecbattle.damage("Garchomp", "Pichu", "False Swipe").ko_chance(9) == 0


def test_disguise_takes_a_hit_and_costs_an_eighth():
    result = case("disguise")
    assert not result.rolls.any() and result.hits == 1 and result.ko_chance() == 0
    assert result.fits(int(result.max_hp) // 8)
    busted = vecbattle.damage(CASES["disguise"][0], CASES["disguise"][1] | {"species": "Mimikyu-Busted"}, "Earthquake")
    hp = int(busted.rolls[8])
    weakened = case("disguise", hp_percent=None, hp=hp + int(result.max_hp) // 8)
    assert weakened.ko_chance(2) == chance_to_reach(hp, [busted.rolls])


def test_a_substitute_takes_whole_hits_unless_the_move_passes_it():
    result = vecbattle.damage("Garchomp", {"species": "Pichu", "volatiles": "Substitute"}, ["Earthquake", "Boomburst"])
    assert result.substitute.tolist() == [result.max_hp[0] // 4, 0]
    assert result.ko_chance().tolist() == [0, 1] and result.ko_chance(2).tolist() == [1, 1]


def test_fits_takes_hp_or_the_percentage_shown():
    result, rolls = case("plain"), SHOWDOWN["plain"][0]
    assert [damage for damage in range(500) if result.fits(damage)] == sorted(set(rolls))
    full = int(result.max_hp)
    falls = {100 + (100 * (damage - full)) // full for damage in rolls}
    assert {fall for fall in range(101) if result.fits(percent=fall)} == falls


def test_spreads_that_fit_the_damage_seen():
    truth = vecbattle.calc.Pokemon("Garchomp", nature="Adamant", evs={"atk": 200})
    options = vecbattle.calc.Pokemon("Garchomp").spreads("atk")
    result = vecbattle.damage(options, "Snorlax", "Earthquake")
    seen = vecbattle.damage(truth, "Snorlax", "Earthquake").rolls
    fitting = result.fits(seen[0]) & result.fits(seen[-1])
    assert len(options) == 3 * 64 and 0 < fitting.sum() < 8
    assert truth.stats.attack in {options[index].stats.attack for index in np.flatnonzero(fitting)}
