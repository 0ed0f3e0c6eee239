"""The commonest items and abilities of Random Battle."""

import pytest

from tests.rules.scripted import mon


def test_leftovers_restore_a_sixteenth_each_turn(start):
    battle = start(mon("Snorlax", item="Leftovers"), mon("Mew", "Seismic Toss"))
    assert battle.turn().regained("Snorlax") == battle.max_hp("Snorlax") // 16


def test_heavy_duty_boots_ignore_hazards(start):
    battle = start(mon("Mew", "Stealth Rock", "Spikes"), [mon("Ditto"), mon("Snorlax", item="Heavy-Duty Boots")])
    battle.turn("Stealth Rock")
    assert battle.turn("Spikes").says("-sidestart", "Spikes")
    assert battle.turn("Spikes", "switch Snorlax").lost("Snorlax") == 0


def test_life_orb_adds_30_percent_and_costs_a_tenth_for_each_attack(start, damage):
    battle = start(mon("Mew", "Surf", "Growl", item="Life Orb"), mon("Snorlax"))
    turn = battle.turn("Surf")
    assert turn.lost("Snorlax") == round(1.3 * damage(mon("Mew", "Surf"), mon("Snorlax")))
    assert turn.lost("Mew") == battle.max_hp("Mew") // 10
    assert battle.turn("Growl").lost("Mew") == 0


@pytest.mark.parametrize(
    ("item", "raised", "other"), [("Choice Band", "Strength", "Surf"), ("Choice Specs", "Surf", "Strength")]
)
def test_choice_band_and_specs_raise_one_attacking_stat_by_half(damage, item, raised, other):
    def gain(move):
        return damage(mon("Mew", move, item=item), mon("Snorlax")) / damage(mon("Mew", move), mon("Snorlax"))

    assert (gain(raised), gain(other)) == (pytest.approx(1.5, abs=0.03), 1)


def test_choice_scarf_raises_speed_by_half(start):
    # Their speeds are 192, 286 and 296.
    battle = start(mon("Blastoise", item="Choice Scarf"), [mon("Darkrai"), mon("Jolteon")])
    assert battle.turn().movers == ["Blastoise", "Darkrai"]
    battle.turn("Splash", "switch Jolteon")
    assert battle.turn().movers == ["Jolteon", "Blastoise"]


@pytest.mark.parametrize("item", ["Choice Band", "Choice Specs", "Choice Scarf"])
def test_a_choice_item_allows_one_move_until_its_holder_switches(start, item):
    battle = start([mon("Mew", "Tackle", "Surf", item=item), mon("Ditto")], mon("Snorlax"))
    battle.turn("Surf")
    assert battle.usable("p1") == ["Surf"]
    battle.turn("switch Ditto")
    battle.turn("switch Mew")
    assert battle.usable("p1") == ["Tackle", "Surf"]


def test_assault_vest_raises_special_defense_by_half_and_forbids_status_moves(start, damage):
    battle = start(mon("Mew", "Surf"), mon("Snorlax", "Tackle", "Rest", item="Assault Vest"))
    assert battle.usable("p2") == ["Tackle"]
    assert battle.turn().lost("Snorlax") == pytest.approx(damage(mon("Mew", "Surf"), mon("Snorlax")) / 1.5, abs=2)


@pytest.mark.parametrize("move", ["Strength", "Surf"])
@pytest.mark.parametrize(("species", "factor"), [("Porygon2", 1.5), ("Snorlax", 1)])
def test_eviolite_raises_both_defences_of_one_who_can_evolve(damage, move, species, factor):
    plain = damage(mon("Mew", move), mon(species))
    assert damage(mon("Mew", move), mon(species, item="Eviolite")) == pytest.approx(plain / factor, abs=2)


def test_levitate_avoids_ground_moves_unless_mold_breaker_uses_them(damage):
    floating = mon("Bronzong", ability="Levitate")
    assert damage(mon("Mew", "Earthquake"), floating) == 0
    assert damage(mon("Mew", "Earthquake", ability="Mold Breaker"), floating) > 0


def test_intimidate_lowers_each_foes_attack_on_entry(start):
    own, foes = [mon("Gyarados", ability="Intimidate"), mon("Ditto")], [mon("Mew"), mon("Snorlax")]
    opening = start(own, foes, format="gen9doublescustomgame").opening
    assert [opening.stages(name) for name in ("Mew", "Snorlax", "Ditto")] == [{"atk": -1}, {"atk": -1}, {}]


def test_rough_skin_takes_an_eighth_from_an_attacker_who_makes_contact(start):
    battle = start(mon("Mew", "Tackle", "Swift"), mon("Garchomp", "Splash", ability="Rough Skin"))
    assert battle.turn("Tackle").lost("Mew") == battle.max_hp("Mew") // 8
    assert battle.turn("Swift").lost("Mew") == 0
