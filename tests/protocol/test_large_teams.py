"""Custom Game's teams of up to 24 Pokémon with up to 24 moves, which have a variant of their own."""

import json
import os
import subprocess
import sys

import pytest

import vecbattle
from vecbattle.protocol.simulator import Simulator

FORMAT = "gen9customgame"
MOVES = """tackle pound scratch ember bubble gust peck lick bite absorb swift growl leer harden rest sleeptalk assist
    beatup roar transform mimic metalburst avalanche explosion""".split()
SPECIES = "Pikachu Eevee Dratini Gible Riolu Zorua".split()


def team(size, moves, ability=""):
    return "]".join(f"N{n}|{SPECIES[n % 6]}||{ability}|{','.join(moves)}|||||||" for n in range(size))


def opening(format_id, *teams):
    players = [f">player p{n} {json.dumps({'team': each})}" for n, each in enumerate(teams, 1)]
    return [f">start {json.dumps({'formatid': format_id, 'seed': [1, 2, 3, 4]})}", *players]


def verified(*arguments):
    """Uncompiled, which takes less time than compiling a variant for these few battles."""
    command, environment = [sys.executable, "-m", "vecbattle", "verify"], os.environ | {"NUMBA_DISABLE_JIT": "1"}
    done = subprocess.run([*command, *map(str, arguments)], env=environment, capture_output=True, text=True)
    return done.stdout + done.stderr


def test_showdown_plays_the_same_battles(needs_node, tmp_path):
    (tmp_path / "team.txt").write_text(team(14, ["explosion", "memento", *MOVES[-8:-1]], "forewarn"))
    options = "--format", "gen9doublescustomgame", "--battles", 1, "--seed", 1, "--save", tmp_path
    assert verified(*options, "--teams", tmp_path / "team.txt").startswith("1/1 battles identical")


def test_the_largest_team_may_arrive_second(needs_node, tmp_path):
    """The first team's genders have been drawn by then."""
    lines = opening(FORMAT, team(6, ["roar", "transform"]), team(24, MOVES))
    lines += [">p1 team 65", ">p2 team 24, 13, 2", ">p1 move 1", ">p2 move 18", ">p1 move 2", ">p2 switch 23"]
    (tmp_path / "input.txt").write_text("\n".join([*lines, ">p1 move 24", ">p2 move 17"]))
    assert verified(tmp_path / "input.txt", "--save", tmp_path).startswith("1/1 battles identical")


@pytest.mark.parametrize(
    ("format_id", "packed", "reason"),
    [
        (FORMAT, team(25, ["tackle"]), "1 to 24 Pokémon, and this one has 25$"),
        (FORMAT, team(1, [*MOVES, "splash"]), "1 to 24 moves, and this one has 25$"),
        ("gen9ou", team(7, ["tackle"]), "1 to 6 Pokémon, and this one has 7; up to 24 play in Custom Game"),
    ],
)
def test_a_team_past_the_formats_limits_changes_nothing(format_id, packed, reason):
    simulator, (start, first, second) = Simulator(), opening(format_id, team(2, ["tackle"]), packed)
    simulator.write(start)
    simulator.write(first)
    before = bytes(simulator.battle)
    with pytest.raises(ValueError, match=reason):
        simulator.write(second)
    assert bytes(simulator.battle) == before


def test_a_batch_refuses_a_large_team():
    with pytest.raises(ValueError, match=r"1 to 4 moves.*only through `simulate-battle` and `verify`"):
        vecbattle.Battles(FORMAT, teams=team(1, MOVES))
