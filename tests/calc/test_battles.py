import re

import numpy as np
import pytest

import vecbattle
from vecbattle import calc
from vecbattle.protocol.simulator import Simulator

DUEL = {
    "p1": "Garchomp @ Choice Band\nAbility: Sand Veil\nTera Type: Ground\n- Earthquake\n- Dragon Claw\n- Swords Dance",
    "p2": "Dondozo\nAbility: Oblivious\nEVs: 252 HP\n- Curse",
}


def played(format, count, steps, seed=0):
    battles = vecbattle.Battles(format, count, seed, threads=1)
    for _ in range(steps):
        battles.step(battles.random_actions())
    return battles


def test_a_batch_predicts_the_damage_that_follows():
    battles = vecbattle.Battles("gen9customgame", 40, teams=DUEL, threads=1)
    battles.step(battles.random_actions())
    result, tera = calc.batch_damage(battles), calc.batch_damage(battles, tera=True)
    critical = calc.batch_damage(battles, critical=True)
    assert result.moves[0].tolist() == [["Earthquake", "Dragon Claw", "Swords Dance", ""], ["Curse", "", "", ""]]
    assert (result.rolls[:, 0] == vecbattle.damage(*DUEL.values()).rolls).all()
    assert (tera.rolls[:, 0] == vecbattle.damage(calc.Pokemon(DUEL["p1"], tera=True), DUEL["p2"]).rolls).all()
    chances = result.ko_chance(4)
    battles.step(np.full((40, 2), 6))
    for row in range(40):
        log = battles.log(row)
        left, full = map(int, re.search(r"\|-damage\|p2a: Dondozo\|(\d+)/(\d+)", log).groups())
        assert full - left in (critical if "|-crit|" in log else result).rolls[row, 0, 0]
    assert (result.ko_chance(4) == chances).all()
    assert calc.batch_damage(battles, [3]).moves[0, 0].tolist() == ["Earthquake", "", "", ""]


@pytest.mark.parametrize("format", ["gen9randombattle", "gen9randomdoublesbattle"])
def test_asking_leaves_a_batch_as_it_was(format):
    battles, twin = played(format, 30, 0), played(format, 30, 0)
    for _ in range(25):
        result = calc.batch_damage(battles, tera=True)
        assert (result.hits[battles.done] == 0).all() and (result.ko_chance(2) >= result.ko_chance(1)).all()
        if result.rolls.ndim == 4:
            assert ((result.moves != "") == battles.mask[..., 6:10])[battles.to_act].all()
        for each in (battles, twin):
            each.step(each.random_actions())
    assert [battles.log(row).count("|") for row in range(30)] == [twin.log(row).count("|") for row in range(30)]
    assert (battles.mask == twin.mask).all()


@pytest.mark.parametrize("format", ["gen9randombattle", "gen9randomdoublesbattle"])
def test_ranges_hold_the_true_damage(format):
    battles = played(format, 60, 9)
    truth = calc.batch_damage(battles)
    truth = truth if truth.rolls.ndim == 4 else truth[:, :, 0, :, 0]
    held = []
    for row in np.flatnonzero((truth.moves != "").any(axis=2).all(axis=1)):
        ranges = calc.damage_ranges(battles, row, "p1")
        assert ranges.weights.sum() == pytest.approx(1) and len(ranges.sets) == len(ranges.weights)
        for player, known in enumerate((ranges.dealt_percent, ranges.taken_percent)):
            for move, percent in zip(truth.moves[row, player], truth.percent[row, player], strict=True):
                if percent.any():
                    least, most = known.get(move, (0, 0))
                    held.append(least <= percent.min() and percent.max() <= most)
    # The rest hang on what a view cannot know or does not keep, such as an Illusion or an ally's hidden ability.
    assert len(held) > 100 and np.mean(held) > 0.95


def test_an_observer_gives_the_same_ranges_and_clues_narrow_them():
    battles = played("gen9randombattle", 1, 0, seed=4)
    before = calc.damage_ranges(battles, 0, "p2")
    battles.step([[6, 6]])
    observer = vecbattle.Observer(player="p2")
    simulator = Simulator()
    for line in battles.input_log(0).splitlines():
        for message in simulator.write(line):
            observer.feed(message)
    live, ranges = calc.damage_ranges(observer), calc.damage_ranges(battles, 0, "p2")
    assert (live.dealt.rolls == ranges.dealt.rolls).all() and (live.taken.rolls == ranges.taken.rolls).all()
    used = re.search(r"\|move\|p1a: [^|]+\|([^|]+)", battles.log(0))[1]
    assert all(used in each.moves for each in live.sets) and set(live.sets) <= set(before.sets)


def test_ranges_need_two_pokemon_on_the_field():
    with pytest.raises(ValueError, match="standing on both sides"):
        calc.damage_ranges(vecbattle.Battles("gen9ou"), 0, "p1")
    with pytest.raises(TypeError, match="a row and a player"):
        calc.damage_ranges(vecbattle.Battles())
