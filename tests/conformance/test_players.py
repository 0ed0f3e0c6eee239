import json

import pytest
from click.testing import CliRunner

import vecbattle
from tests.envs.acting import last_legal
from vecbattle.cli.rollout import rollout
from vecbattle.players.rollouts import rollout_battle


@pytest.mark.parametrize("player", ["heuristic", "max_base_power"])
def test_a_baseline_beats_random_play(format_id, player):
    result = vecbattle.rollout(format_id, 30, 1, p1=player)
    assert result.p1_wins > result.p2_wins


def test_the_baselines_and_a_policy_choose_legally(format_id):
    """A pool plays in a batch, which checks every action."""
    players = {"heuristic": 2, "max_base_power": 1}
    assert vecbattle.rollout(format_id, 8, 2, p1=players, p2=["heuristic", last_legal]).battles == 8


def test_the_command_plays_a_rollout(format_id):
    output = CliRunner().invoke(rollout, ["--format", format_id, "--battles", "2", "--json"], catch_exceptions=False)
    assert json.loads(output.stdout)["checksum"] == vecbattle.rollout(format_id, 2).checksum


@pytest.mark.parametrize(
    ("format", "item", "line"),
    [
        ("gen6customgame", "CharizarditeY", "|-mega|p1a: Charizard|Charizard|Charizardite Y"),
        ("gen7customgame", "FiriumZ", "|move|p1a: Charizard|Inferno Overdrive|"),
        ("gen8customgame", "", "|move|p1a: Charizard|Max Flare|"),
    ],
)
def test_the_heuristic_uses_its_gimmick(format, item, line):
    teams = {"p1": f"Charizard||{item}|Blaze|Growl,Flamethrower|||||||", "p2": "Scizor|||Swarm|Harden|||||||"}
    assert line in rollout_battle(format, 0, 0, "heuristic", teams=teams).log(0)


@pytest.mark.parametrize(("format", "move"), [("gen1customgame", "Pound"), ("gen2customgame", "Lick")])
def test_the_heuristic_knows_its_generations_type_chart(format, move):
    """Ghost moves did nothing to Psychic types in Gen 1."""
    teams = {"p1": "Gengar||||Lick,Pound|||||||", "p2": "Mew||||Splash|||||||"}
    log = rollout_battle(format, 0, 0, "heuristic", teams=teams).log(0)
    assert log.split("|move|p1a: Gengar|")[1].startswith(move)
