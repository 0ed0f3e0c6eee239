import random

import numpy as np
import pytest

import vecbattle
from vecbattle import calc
from vecbattle.compat.verify.damage import our_damage, our_hits, showdown_hits
from vecbattle.compat.verify.damage_matchups import random_matchup
from vecbattle.dex.formats import find_format


def test_rolls_equal_showdowns(format_id, needs_node):
    matchups = [random_matchup(random.Random(f"{format_id} {n}"), find_format(format_id).mod) for n in range(60)]
    assert our_hits(our_damage(matchups)) == showdown_hits(matchups)


@pytest.mark.parametrize(
    ("mod", "move", "attacker", "defender"),
    [
        ("gen1", "Solar Beam", {"status": "slp"}, {}),
        ("gen2", "Giga Drain", {}, {"volatiles": ["substitute"]}),
        ("gen2", "Beat Up", {"party": ["Machamp", "Pichu"]}, {"volatiles": ["substitute"]}),
        ("gen3", "Psywave", {"level": 25}, {}),
        ("gen4", "Triple Kick", {"status": "slp"}, {}),
        ("gen5", "Future Sight", {}, {}),
    ],
)
def test_rare_cases_equal_showdowns(mod, move, attacker, defender, needs_node):
    matchups = [random_matchup(random.Random(n), mod) | {"move": move} for n in range(4)]
    for each in matchups:
        each["attacker"] |= attacker
        each["defender"] |= defender
    assert our_hits(our_damage(matchups)) == showdown_hits(matchups)


def test_a_batch_and_a_view_are_asked_in_their_own_generation(format_id):
    battles = vecbattle.Battles(format_id, 8, 1, team_preview="auto")
    true, inside = calc.batch_damage(battles), []
    assert true.rolls.shape[-1] == (39 if find_format(format_id).gen <= 2 else 16)
    for row in range(len(battles)):
        offered = true[row, 0] if true.rolls.ndim == 4 else true[row, 0, 0, :, 0]
        dealt = calc.damage_ranges(battles, row, "p1").dealt
        least, most = dealt.rolls.min(axis=(0, 2)), dealt.rolls.max(axis=(0, 2))
        inside += list((least <= offered.rolls[:, 0]) & (offered.rolls[:, -1] <= most))
    assert np.mean(inside) > 0.8 and true.rolls.any()


@pytest.mark.parametrize(
    ("format_id", "gimmick"),
    [("gen7randombattle", "z_move"), ("gen7randombattle", "mega"), ("gen8randombattle", "dynamax")],
)
def test_a_batch_uses_a_gimmick_only_where_it_is_offered(format_id, gimmick):
    battles, first = vecbattle.Battles(format_id, 64, 1), {"mega": 10, "z_move": 14, "dynamax": 18}[gimmick]
    changed = (calc.batch_damage(battles, **{gimmick: True}).rolls != calc.batch_damage(battles).rolls).any((2, 3))
    offered = battles.mask[..., first : first + 4].any(-1)
    assert (changed <= offered).all() and changed.sum() > offered.sum() / 2
