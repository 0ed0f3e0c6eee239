"""Rules of Gen 5 and of Champions that random play seldom reaches."""

from tests.rules.scripted import mon


def test_gen_5_autotomize_that_first_shed_nothing_never_sheds(start):
    battle = start(
        mon("Gastly", "Autotomize", "Transform"), mon("Snorlax", "Splash", "Autotomize"), format="gen5customgame"
    )
    battle.turn("Autotomize")
    battle.turn("Transform")
    turn = battle.turn("Autotomize")
    assert turn.says("-boost", "Gastly")
    assert not turn.says("-start", "Autotomize")


def test_gen_5_liquid_ooze_answers_a_drain_of_nothing_from_a_substitute(start):
    battle = start(
        mon("Happiny", "Splash", "Absorb", level=1),
        mon("Muk", "Splash", "Light Screen", "Substitute", ability="Liquid Ooze"),
        format="gen5customgame",
    )
    battle.turn("Splash", "Light Screen")
    battle.turn("Splash", "Substitute")
    turn = battle.turn("Absorb")
    assert turn.says("-damage", "Happiny")
    assert turn.lost("Happiny") == 0


def test_champions_counts_a_lone_bonded_hit_if_the_second_was_tried(start):
    battle = start(mon("Kangaskhan", "Bide", ability="Parental Bond"), mon("Mew"), format="gen9championscustomgame")
    assert battle.turn("Bide").says("-hitcount", "1")
