"""Each short cut in the calculator gives what the long way does."""

import random

import numpy as np
import pytest

import vecbattle
from vecbattle import calc
from vecbattle.calc.generations import rules_of
from vecbattle.calc.layout import HitRolls
from vecbattle.calc.rolls import fill_rolls
from vecbattle.calc.setup import roll_drawn
from vecbattle.calc.verdict.verdicts import in_full
from vecbattle.compat.verify.damage import arguments_of
from vecbattle.compat.verify.damage_matchups import random_matchup
from vecbattle.compat.verify.verdict_matchups import add_effects, pool_matchup
from vecbattle.dex.formats import find_format
from vecbattle.dex.variants import MECHANICS
from vecbattle.engine.moves.damage import DamageTerms, damage_at_roll
from vecbattle.engine.state.battle import Battle
from vecbattle.jit import using


def matchups(format_id, count, seed=0):
    """Half are of any Pokémon at all, and half of the format's sets with much that acts between the hits."""
    rng, mod = random.Random(seed), find_format(format_id).mod
    drawn = [pool_matchup(rng, format_id) for _ in range(count // 2)]
    for each in drawn:
        add_effects(rng, each, mod)
        each["defender"]["hp_percent"] = rng.choice((100, rng.randrange(1, 100)))
    return drawn + [random_matchup(rng, mod) for _ in range(count // 2)]


def differences(verdict):
    full = in_full(verdict)
    chance, uses = full["chance"], np.where(full["chance"] > 0, full["rounds"], 0)
    same = np.isclose(verdict.chance, chance, 1e-9, 0) & ((verdict.chance == 1) == (chance == 1))
    return np.flatnonzero(~same | (verdict.uses != uses))


@pytest.mark.parametrize("format_id", ["gen9ou", "gen9championsou", "gen8ou", "gen7ou", "gen4ou", "gen1ou"])
def test_one_timeline_gives_the_verdict_of_all_branches(format_id):
    drawn = matchups(format_id, 1500)
    verdict = vecbattle.damage(*arguments_of(drawn)).verdict()
    assert ((verdict.chance > 0) & (verdict.chance < 1)).sum() > 150
    assert not [drawn[index] for index in differences(verdict)]
    assert not differences(verdict[...]).size  # which knows no rolls beforehand


@pytest.mark.parametrize("format_id", ["gen9randombattle", "gen9randomdoublesbattle"])
def test_one_timeline_does_so_in_real_battles(format_id):
    battles = vecbattle.Battles(format_id, 32, 1)
    for _ in range(20):
        battles.step(battles.random_actions())
        assert not differences(calc.batch_damage(battles).verdict()).size


@pytest.mark.parametrize("mod", ["gen9", "gen5", "gen4", "gen3", "gen1"])
def test_rolls_from_small_terms_are_the_formulas(mod):
    rng, battle, hit = random.Random(0), Battle(rules=rules_of(mod)), HitRolls()
    with using(battle):
        for _ in range(300):
            base, stab, modifier = rng.randrange(2 ** rng.randint(1, 16)), rng.randrange(2**14), rng.randrange(2**15)
            factors = stab, rng.randint(-3, 3), rng.choice((4096, modifier))
            terms = DamageTerms(base, 0, *factors, rng.random() < 0.1, rng.random() < 0.1)
            fill_rolls(battle, terms, hit)
            rolls = range(MECHANICS.damage_rolls)
            assert [hit.rolls[roll] for roll in rolls] == [damage_at_roll(battle, terms, roll_drawn(n)) for n in rolls]
