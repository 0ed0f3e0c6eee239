"""The numbers of Mega Evolution, Z-Moves and Dynamax, which are poke-env's."""

from collections import Counter

import numpy as np
import pytest
from poke_env.environment import DoublesEnv, SinglesEnv

from tests.batch.playing import choices, legal
from tests.scenarios.gimmicks import BENCH, DUSK_MANE, ZARD, mon
from vecbattle import Battles
from vecbattle.dex.formats import find_format
from vecbattle.envs import second_mask

CRYSTAL = mon("Mew", "earthquake,splash,tackle", "groundiumz")


def start(format_id, *team):
    return Battles(format_id, 1, teams={"p1": "]".join(team), "p2": f"{BENCH}]{BENCH}"}, team_preview="auto")


def seconds(battles, first):
    return legal(battles.second_mask([[first, 9]])[0, 0])


@pytest.mark.parametrize("gen", range(1, 10))
def test_each_generation_has_as_many_actions_as_in_poke_env(gen):
    assert find_format(f"gen{gen}ou").action_count == SinglesEnv.get_action_space_size(gen)
    if gen > 2:
        assert find_format(f"gen{gen}doublesou").action_count == DoublesEnv.get_action_space_size(gen)


def test_singles_numbers():
    assert legal(start("gen9nationaldex", ZARD).mask[0, 0]) == [6, 7, 10, 11]
    assert legal(start("gen9nationaldex", CRYSTAL).mask[0, 0]) == [6, 7, 8, 14]
    assert legal(start("gen8ou", BENCH).mask[0, 0]) == [6]
    battles = start("gen8ubers", BENCH), start("gen8customgame", BENCH)
    assert [each.mask.shape[-1] for each in battles] == [22, 22]
    assert legal(battles[1].mask[0, 0]) == [6, 18]


def test_ultra_burst_takes_the_numbers_of_mega_evolution_and_goes_with_it():
    battles = start("gen9nationaldexdoubles", DUSK_MANE, ZARD)
    assert 30 in seconds(battles, 30)
    battles.step([[[30, 34], [9, 9]]])
    assert choices(battles)[2] == ">p1 move 1 1 ultra, move 2 mega"


def test_a_side_starts_each_gimmick_once_a_turn():
    megas, mixed = start("gen9nationaldexdoubles", ZARD, ZARD), start("gen9nationaldexdoubles", ZARD, CRYSTAL)
    assert max(seconds(megas, 30)) < 27 <= max(seconds(megas, 10))
    assert seconds(mixed, 30) == seconds(mixed, 10)
    for battles in (megas, mixed):
        assert legal(second_mask(battles.mask[0, 0], np.int64(30))) == seconds(battles, 30)


def test_z_moves_and_max_moves_have_their_own_targets():
    assert legal(start("gen9nationaldexdoubles", CRYSTAL, BENCH).mask[0, 0, 0]) == [9, 14, 17, 20, 21, 47, 50, 51]
    battles = start("gen8doublescustomgame", mon("Mew", "earthquake,toxic"), BENCH)
    assert legal(battles.mask[0, 0, 0]) == [9, 12, 15, 16, 70, 71, 74]
    battles.step([[[74, 9], [9, 9]]])
    assert legal(battles.mask[0, 0, 0]) == [10, 11, 14]


def test_random_actions_are_uniform_over_gimmicks():
    battles = start("gen9nationaldexdoubles", ZARD, CRYSTAL)
    drawn = Counter(battles.clone([0] * 4000).random_actions()[:, 0, 0].tolist())
    assert sorted(drawn) == legal(battles.mask[0, 0, 0])
    assert max(drawn.values()) < 1.3 * min(drawn.values())
