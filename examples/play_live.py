"""The PPO example's agent against poke-env's SimpleHeuristicsPlayer, on a real Showdown server on this machine.

It needs Node.js and the poke-env extra. For another server, give both players its `server_configuration`.
"""

import argparse
import asyncio

from poke_env.player import SimpleHeuristicsPlayer
from ppo_policy import WEIGHTS, load_policy

import vecbattle
from vecbattle.compat.showdown_server import showdown_server
from vecbattle.players.ratings import wilson_interval

FORMAT = "gen9randombattle"
AT_ONCE = 16


async def play_live(policy, configuration, battles):
    settings = {"battle_format": FORMAT, "server_configuration": configuration, "max_concurrent_battles": AT_ONCE}
    agent, opponent = vecbattle.PolicyPlayer(policy, **settings), SimpleHeuristicsPlayer(**settings)
    await agent.battle_against(opponent, n_battles=battles)
    for player in (agent, opponent):
        await player.ps_client.stop_listening()
    return agent


def describe(points, battles):
    low, high = wilson_interval(points, battles)
    return f"{points / battles:.1%} of {battles:,} battles (95% interval {low:.1%} to {high:.1%})"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--battles", type=int, default=500, help="on the server")
    parser.add_argument("--battles-here", type=int, default=2000, help="in vecbattle, against the same poke-env player")
    parser.add_argument("--weights", default=WEIGHTS)
    arguments = parser.parse_args()
    if min(arguments.battles, arguments.battles_here) < 1:
        parser.error("the numbers of battles must be at least 1")
    policy = load_policy(arguments.weights)

    players = {"agent": policy, "opponent": SimpleHeuristicsPlayer(start_listening=False)}
    here = vecbattle.cross_evaluate(players, FORMAT, arguments.battles_here).scores["agent"]["opponent"]
    print(f"in vecbattle: {describe(here.wins + here.ties / 2, arguments.battles_here)}", flush=True)

    with showdown_server() as server:
        agent = asyncio.run(play_live(policy, server.configuration, arguments.battles))
    print(f"on Showdown:  {describe(agent.n_won_battles + agent.n_tied_battles / 2, agent.n_finished_battles)}")
    print(f"invalid choices: {agent.invalid_choices}")


if __name__ == "__main__":
    main()
