"""Rules of Gens 3 and 4 that random play seldom reaches."""

import pytest

from tests.rules.scripted import mon


@pytest.mark.parametrize("generation", [3, 4])
def test_mirror_move_recalls_an_old_attack_once_the_later_attackers_have_left(start, generation):
    visitors = ["Chansey", "Blissey", "Audino", "Wigglytuff"]
    battle = start(
        [mon("Shuckle", "Splash", "Mirror Move"), mon("Mew", "Splash")],
        [mon("Snorlax", "Splash", "Pound"), *(mon(name, "Splash", "Tackle") for name in visitors)],
        format=f"gen{generation}doublescustomgame",
    )
    battle.turn("Splash, Splash", "Pound 1, Splash")
    for name in visitors[1:]:
        battle.turn("Splash, Splash", "Splash, Tackle 1")
        battle.turn("Splash, Splash", f"Splash, switch {name}")
    assert battle.turn("Mirror Move, Splash", "Splash, Splash").says("move", "Shuckle", "Pound")
