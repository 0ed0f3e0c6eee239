from vecbattle.engine.state.battle import Battle, Mon
from vecbattle.jit import size_of
from vecbattle.jit.structs import CACHE_LINE

FIRST_RELEASE_BATTLE_BYTES = 7336


def test_a_pokemon_fills_whole_cache_lines():
    assert size_of(Mon) == 6 * CACHE_LINE
    assert vars(Battle)["mons"].offset % CACHE_LINE == 0


def test_every_generation_costs_a_battle_at_most_five_percent():
    assert size_of(Battle) <= 1.05 * FIRST_RELEASE_BATTLE_BYTES
