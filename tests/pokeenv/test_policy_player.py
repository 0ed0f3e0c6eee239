import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from poke_env.player import RandomPlayer

import vecbattle
from tests.server.clients import account, player, pool_team, run
from vecbattle import Battles, PolicyPlayer
from vecbattle.compat import node
from vecbattle.compat.pokeenv import as_opponent
from vecbattle.players import Policy
from vecbattle.search import MCTS

TRAPPER = "Magnezone|||MagnetPull|Thunderbolt|||||||"
STEELS = "Skarmory|||Sturdy|Splash|||||||]Klefki|||Prankster|Splash|||||||"


@pytest.fixture(scope="module")
def server():
    with vecbattle.serve(0, seed=0) as running:
        yield running


def live(server, policy, battles=1, foe_team=None, **settings):
    settings = {"max_concurrent_battles": battles} | settings
    agent = PolicyPlayer(policy, account(), server_configuration=server.configuration, **settings)
    run(agent.battle_against(player(server, **settings | {"team": foe_team}), n_battles=battles))
    assert agent.n_finished_battles == battles
    return agent


def last_legal(seen):
    """In doubles it wants two Teras, or one Pokémon for both slots."""
    mask = seen["action_mask"]
    return mask.shape[-1] - 1 - mask[..., ::-1].argmax(axis=-1)


@pytest.mark.parametrize("format_id", ["gen9randombattle", "gen9bssregi", "gen9randomdoublesbattle", "gen9vgc2025regi"])
def test_a_policy_makes_no_invalid_choice(server, format_id):
    team = None if "random" in format_id else pool_team(format_id)
    agent = live(
        server, last_legal, 3, team, battle_format=format_id, team=team, accept_open_team_sheet="vgc" in format_id
    )
    assert agent.invalid_choices == 0 and all(battle.turn > 1 for battle in agent.battles.values())


@pytest.mark.parametrize("form", ["vector", "ids"])
def test_it_sees_what_a_policy_sees_in_training(form):
    def seen_by(wrap):
        seen = []

        def recording(batch):
            seen.append((batch["observation"].tobytes(), batch["action_mask"].tobytes()))
            return last_legal(batch)

        vecbattle.cross_evaluate([wrap(Policy(recording, form)), "random"], "gen9bssregi", battles=1)
        return seen

    through_text = seen_by(lambda policy: PolicyPlayer(policy, battle_format="gen9bssregi", start_listening=False))
    assert through_text == seen_by(lambda policy: policy) and len(through_text) > 5


def test_an_unavailable_choice_is_made_again_from_the_new_mask(server):
    masks = []

    def fleeing(seen):
        masks.append(np.flatnonzero(seen["action_mask"]).tolist())
        return seen["action_mask"].argmax(axis=-1)

    agent = live(server, fleeing, 1, TRAPPER, battle_format="gen9customgame", team=STEELS)
    assert masks[1:3] == [[1, 6, 22], [6, 22]] and agent.invalid_choices == 0


def test_an_invalid_choice_is_counted_and_not_repeated(server, monkeypatch):
    monkeypatch.setattr(vecbattle.Observer, "choice", lambda observer, action: "move 9")
    agent = live(server, last_legal)
    assert agent.invalid_choices >= next(iter(agent.battles.values())).turn


@pytest.mark.parametrize("policy", ["heuristic", {"heuristic": 1, "max_base_power": 1}, MCTS(50, 2)], ids=str)
def test_other_players_of_vecbattles(server, policy):
    agent = live(server, policy, 4)
    assert agent.n_won_battles >= 1 and agent.invalid_choices == 0


def test_the_observer_of_a_battle(server):
    class Checking(PolicyPlayer):
        def choose_move(self, battle):
            turns.append(self.observer(battle).turn == battle.turn)
            return super().choose_move(battle)

    turns, agent = [], Checking("heuristic", account(), server_configuration=server.configuration)
    run(agent.battle_against(player(server)))
    assert turns and all(turns)
    with pytest.raises(ValueError, match="is not playing"):
        agent.observer(*agent.battles.values())


def test_forfeiting():
    agent = PolicyPlayer(lambda seen: [-1], start_listening=False)
    assert as_opponent(agent).choose_actions(Battles(), [0], 0).tolist() == [-1]


def test_what_cannot_play():
    with pytest.raises(ValueError, match="'gen1cap' is not supported"):
        PolicyPlayer("random", battle_format="gen1cap", start_listening=False)
    with pytest.raises(TypeError, match="needs `choose_action`"):
        PolicyPlayer(RandomPlayer(start_listening=False), start_listening=False)


def test_the_example_plays_on_the_real_server(needs_node):
    example = Path(__file__).parents[2] / "examples" / "play_live.py"
    command = [sys.executable, example, "--battles", "8", "--battles-here", "8"]
    output = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout
    assert re.search(r"on Showdown: +[\d.]+% of 8 battles", output) and "invalid choices: 0\n" in output


def test_the_real_server_can_open_no_connection(needs_node, server):
    script = f"""
        require({str(node.bundled("compat/offline.js"))!r});
        require('node:http').get('http://127.0.0.1:{server.port}/', () => console.log('reached'))
            .on('error', error => console.log(error.message));
    """
    result = subprocess.run(["node", "-e", script], capture_output=True, text=True, check=True)
    assert result.stdout == "this server is kept offline\n"
