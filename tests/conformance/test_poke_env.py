import numpy as np
import pytest
from poke_env.environment import SinglesEnv
from poke_env.player import MaxBasePowerPlayer, Player, evaluate_player

import vecbattle
from tests.server.clients import account, player, run
from tests.server.test_envs import make_env
from vecbattle.compat.pokeenv import action_to_order, order_to_action
from vecbattle.compat.verify.views import verify_views
from vecbattle.dex.formats import find_format
from vecbattle.teams import pack_team
from vecbattle.teams.pools import bundled_pool


@pytest.fixture(scope="module")
def server():
    """One for all the formats, so that it plays them side by side."""
    with vecbattle.serve(0, seed=1) as running:
        yield running


def team_for(format_id):
    return None if find_format(format_id).random_teams else pack_team(bundled_pool(format_id).team(0))


def test_views_equal_what_poke_env_makes_of_showdown(format_id, needs_node):
    report = verify_views(format_id, 1, seed=1)
    assert report, str(report)


def test_actions_survive_the_round_trip_through_orders(format_id):
    battles = vecbattle.Battles(format_id, 3, 1)
    while not battles.done.all():
        actions = battles.random_actions()
        for row in np.flatnonzero(battles.to_act[:, 0]):
            view = battles.view(row, 0)
            assert np.array_equal(order_to_action(action_to_order(actions[row, 0], view), view), actions[row, 0])
        battles.step(actions)


def test_a_policy_player_makes_no_invalid_choice(format_id, server):
    settings = {"battle_format": format_id, "team": team_for(format_id), "max_concurrent_battles": 2}
    settings["accept_open_team_sheet"] = False
    agent = vecbattle.PolicyPlayer("random", account(), server_configuration=server.configuration, **settings)
    run(agent.battle_against(player(server, **settings), n_battles=2))
    assert agent.invalid_choices == 0 and [battle.turn > 1 for battle in agent.battles.values()] == [True, True]


@pytest.mark.parametrize("gen", range(1, 9))
def test_singles_env_runs_unchanged(gen, server):
    env, random = (
        make_env(SinglesEnv, server.configuration, battle_format=f"gen{gen}randombattle"),
        np.random.default_rng(0),
    )
    seen, _ = env.reset()
    while env.agents:
        seen, rewards, *_ = env.step(
            {name: random.choice(np.flatnonzero(each["action_mask"])) for name, each in seen.items()}
        )
    turns = env.battle1.turn
    env.close()
    assert sum(rewards.values()) == 0 and turns > 2


def test_evaluate_player_runs(server, monkeypatch):
    """Its baselines take `Player`'s defaults. Left in Gen 9, they would wait for ever on any server."""
    monkeypatch.setitem(Player.__init__.__kwdefaults__, "battle_format", "gen8randombattle")
    monkeypatch.setitem(Player.__init__.__kwdefaults__, "server_configuration", server.configuration)
    monkeypatch.setattr("poke_env.player.utils._estimate_strength_from_results", lambda *results: results)
    tested, finished = player(server, MaxBasePowerPlayer, battle_format="gen8randombattle"), server.finished_battles
    run(evaluate_player(tested, n_battles=12, n_placement_battles=2))
    assert tested.n_finished_battles == 12 == server.finished_battles - finished
    assert all(battle.turn > 1 and battle.gen == 8 for battle in tested.battles.values())
