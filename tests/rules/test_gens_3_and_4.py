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


@pytest.mark.parametrize(("generation", "hurts"), [(3, True), (4, False)])
def test_innards_out_hurts_a_user_of_bide_only_in_gen_3(start, generation, hurts):
    battle = start(
        mon("Blissey", "Bide"),
        [mon("Diglett", "Seismic Toss", "Splash", ability="Innards Out"), mon("Mew")],
        format=f"gen{generation}customgame",
    )
    battle.turn("Bide", "Splash")
    battle.turn("Bide", "Seismic Toss")
    hp_left = battle.hp("Diglett")
    assert battle.turn("Bide", "Splash").lost("Blissey") == (hp_left if hurts else 0)
