"""What the calculator takes and refuses in each generation. tests/conformance/ holds its rolls against Showdown."""

import pytest
from click.testing import CliRunner

import vecbattle
from vecbattle import calc, dex
from vecbattle.cli import main
from vecbattle.compat.verify.verdicts import verify_verdicts


def test_the_generation_comes_from_the_pokemon_or_the_keyword():
    by_keyword = vecbattle.damage("Tauros", "Chansey", "Body Slam", gen=1)
    by_pokemon = vecbattle.damage("Tauros", [calc.Pokemon("Chansey", gen="gen1ou")], "Body Slam")
    assert by_keyword.rolls.shape == (39,) and (by_pokemon.rolls == by_keyword.rolls).all()
    assert vecbattle.damage("Tauros", "Chansey", "Body Slam").rolls.shape == (16,)
    with pytest.raises(ValueError, match="a Pokémon of Gen 9 is in a question of Gen 1"):
        vecbattle.damage(calc.Pokemon("Tauros"), "Chansey", "Body Slam", gen=1)


@pytest.mark.parametrize("gen", [1, 4, "champions"])
def test_stats_are_those_of_the_lookups(gen):
    assert calc.Pokemon("Gengar", evs={"spe": 32}, gen=gen).stats == dex.stats("Gengar", evs={"spe": 32}, gen=gen)


@pytest.mark.parametrize(
    ("attacker", "move", "field", "gen", "words"),
    [
        ("Garchomp", "Tackle", None, 1, "Garchomp came after Gen 1"),
        ("Mew", "Scald", None, 4, "Gen 4 has no Scald"),
        ("Mew", "Tackle", {"weather": "snow"}, 8, "Gen 8 has no Snowscape"),
        ("Mew", "Tackle", {"doubles": True}, 1, "Gen 1 has no double battles"),
        ("Mew", "Tackle", {"z_move": True}, 4, "Gen 4 has no Z-Moves"),
        ({"species": "Mew", "tera": True}, "Tackle", None, 8, "Gen 8 has no Terastallization"),
        ({"species": "Mew", "dynamax": True}, "Tackle", None, 9, "Gen 9 has no Dynamax"),
        ({"species": "Mew", "mega": True}, "Tackle", None, 7, "Mew cannot Mega Evolve with no item"),
        ({"species": "Mew", "nature": "Bold"}, "Tackle", None, 1, "Gen 1 has no natures"),
        ("Mew", "Max Flare", None, 8, "takes its power from another move"),
    ],
)
def test_what_a_generation_lacks_is_refused_by_name(attacker, move, field, gen, words):
    with pytest.raises(ValueError, match=words):
        vecbattle.damage(attacker, "Mew", move, field, gen=gen)


def test_hidden_power_has_the_type_that_it_names():
    result = vecbattle.damage("Zapdos", "Gliscor", ["Hidden Power Ice", "Hidden Power Electric"], gen=4)
    assert result.hits.tolist() == [1, 0] and result.moves.tolist() == ["Hidden Power Ice", "Hidden Power Electric"]


def test_gen_1_hits_share_one_roll():
    whole = vecbattle.damage("Cloyster", "Tauros", "Spike Cannon", gen=1)
    hp = int(whole.rolls[-1])
    result = vecbattle.damage("Cloyster", {"species": "Tauros", "hp": hp}, "Spike Cannon", gen=1)
    assert result.ko_chance() == pytest.approx((whole.rolls >= hp).mean())


def test_z_power_lasts_for_one_use():
    attacker = calc.Pokemon("Mew", item="Normalium Z", gen=7)
    powered, plain = (vecbattle.damage(attacker, "Mew", "Strength", {"z_move": each}).rolls for each in (True, False))
    defender = calc.Pokemon("Mew", hp=int(powered[-1] + plain[-1]) + 1, gen=7)
    assert 2 * powered[0] > defender.hp
    assert vecbattle.damage(attacker, defender, "Strength", {"z_move": True}).ko_chance(2) == 0


def test_the_command_names_the_gimmicks():
    def line(*arguments):
        return CliRunner().invoke(main, ["calc", "Charizard", "Snorlax", "Flamethrower", *arguments]).stdout

    assert "Charizard G-Max Wildfire (130 BP) vs." in line("--gen", "8", "-a", "dynamax, gigantamax")
    assert "Charizard Inferno Overdrive (175 BP) vs." in line("--gen", "7", "--z-move", "-a", "item=Firium Z")
    assert "Charizard-Mega-Y Flamethrower vs." in line("--gen", "7", "-a", "item=Charizardite Y, mega")
    assert line("--gen", "1", "-a", "spc=2").startswith("+2 Charizard Flamethrower vs. Snorlax: ")


def test_gen_1_verdicts_fit_playouts_on_showdown(needs_node):
    report = verify_verdicts(12, "gen1ou", 1, playouts=8)
    assert report, str(report)
