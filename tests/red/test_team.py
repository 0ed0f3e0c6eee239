import random

import pytest

import vecbattle
from vecbattle import calc, dex
from vecbattle.red.emulator import constants
from vecbattle.teams import TeamError, export_team, parse_team

EXPERIENCE = ("hp_exp", "attack_exp", "defense_exp", "speed_exp", "special_exp")


def as_the_game_works_it_out(base, dv, experience, level, is_hp):
    root = next(root for root in range(1, 256) if root * root >= experience or root == 255)
    return ((base + dv) * 2 + root // 4) * level // 100 + (level + 10 if is_hp else 5)


def test_every_species_and_move_has_the_games_stats_in_the_calculator(game):
    chance, wrapper, numbers, moves = random.Random(0), game.pyboy.game_wrapper, set(), set()
    species = [name for name, number in constants.POKEMON_SPECIES.items() if number and not 182 <= number <= 184]
    for index, name in enumerate(species):
        level, dvs = chance.randint(2, 100), [chance.randrange(16) for _ in range(4)]
        experience = [chance.choice([0, 9, 10, 65535, chance.randrange(65536)]) * (index % 4 > 0) for _ in range(5)]
        wrapper.set_party([])
        hidden = dict(zip(EXPERIENCE, experience, strict=True), dvs=int("{:x}{:x}{:x}{:x}".format(*dvs), 16))
        wrapper.add_pokemon(name, level, [index + 1, 165 - index % 14], nickname="PAL", **hidden)
        (pokemon,) = game.team()
        info = dex.species(pokemon.species, gen=1)
        hp, attack, defense, special, _, speed = info.base_stats
        hp_dv = sum((dv & 1) << shift for dv, shift in zip(dvs, (3, 2, 1, 0), strict=True))
        parts = enumerate(zip((hp, attack, defense, speed, special), (hp_dv, *dvs), experience, strict=True))
        hp, attack, defense, speed, special = (as_the_game_works_it_out(*part, level, not stat) for stat, part in parts)
        assert calc.Pokemon(pokemon, gen=1).stats == (hp, attack, defense, special, special, speed)
        assert parse_team(export_team([pokemon]), gen=1) == (pokemon,)
        numbers.add(info.number)
        moves.update(pokemon.moves)
    assert numbers == set(range(1, 152)) and len(moves) == 165


def test_the_party_plays_in_battles_and_answers_the_calculator(game):
    team = game.team()
    assert (team[5].species, team[5].moves) == ("Nidoran-F", ("Tackle", "Growl", "Thunder Shock", "Double Slap"))
    assert team[0].name == ""
    assert vecbattle.damage(team[0], [team[2], team[3]], "Thunder Shock", gen=1).hits.tolist() == [1, 0]
    battles = vecbattle.Battles("gen1customgame", 2, teams={"p1": team, "p2": team[3:]}, seed=0)
    while not battles.done.all():
        battles.step(battles.random_actions())
    assert f"|switch|p1a: Pikachu|Pikachu, L20|{calc.Pokemon(team[0], gen=1).hp}/" in battles.log(0)


def test_a_glitched_pokemon_is_named(game):
    game.pyboy.memory[0xD16B + 44] = 0x1F
    with pytest.raises(TeamError, match=r"Pokémon 2 of the party.*UNKNOWN_1F"):
        game.team()
