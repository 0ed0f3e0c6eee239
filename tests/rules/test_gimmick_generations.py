"""Rules of Gens 7 and 8 that take several particular things at once."""

import pytest

from tests.rules.scripted import mon


@pytest.mark.parametrize(("ability", "rises"), [("Sheer Force", False), ("Bulletproof", True)])
def test_sheer_force_gives_up_the_boosts_of_clangorous_soulblaze(start, ability, rises):
    user = mon("Kommo-o", "Clanging Scales", ability=ability, item="Kommonium Z")
    battle = start(user, mon("Blissey", "Splash"), format="gen7customgame")
    assert battle.turn("Clanging Scales zmove").says("-boost") == rises


def test_a_quashed_pokemon_moves_before_the_turn_ends_though_a_revived_one_is_waiting(start):
    battle = start(
        [mon("Mew", "Revival Blessing"), mon("Jolteon", "Memento")],
        [mon("Snorlax", "Quash"), mon("Shuckle", "Tackle")],
        format="gen7doublescustomgame",
    )
    battle.turn("Revival Blessing, Memento 1", "Quash -2, Tackle 1")
    log = repr(battle.turn("switch 2"))
    assert log.index("Quash") < log.index("Tackle") < log.index("upkeep")


def test_a_pokemon_revived_with_its_dynamax_hp_wishes_for_half_of_that(start):
    team = [mon("Mew", "Wish", "Tackle", "Splash", level=5), mon("Smeargle", "Revival Blessing")]
    battle = start(team, mon("Snorlax", "Splash", "Seismic Toss"), format="gen8customgame")
    battle.turn("Tackle dynamax", "Seismic Toss")
    battle.turn("switch 2")
    battle.turn("Revival Blessing")
    battle.turn("switch 2")
    battle.turn("switch 2")
    battle.turn("Wish")
    assert battle.turn("Splash").regained("Mew") == battle.max_hp("Mew") // 2
