"""poke-env's own environments, unchanged."""

from functools import partial

import numpy as np
import pytest
from gymnasium.spaces import Box
from poke_env.environment import DoublesEnv, SingleAgentWrapper, SinglesEnv
from poke_env.player import RandomPlayer

from tests.server.clients import pool_team


def make_env(kind, configuration, **settings):
    class Plain(kind):
        def embed_battle(self, battle):
            return np.array([battle.turn], np.float32)

        def calc_reward(self, battle):
            return self.reward_computing_helper(battle)

    env = Plain(server_configuration=configuration, strict=False, **settings)
    env.observation_spaces = dict.fromkeys(env.possible_agents, Box(0, 1000, (1,)))
    return env


def make_wrapped(configuration):
    env = make_env(SinglesEnv, configuration, battle_format="gen9randombattle")
    return SingleAgentWrapper(env, RandomPlayer(start_listening=False))


def any_action(mask, random, is_preview=False):
    if len(mask) == 26:
        return random.choice(np.flatnonzero(mask))
    first, second = (np.flatnonzero(half) for half in np.split(mask, 2))
    if is_preview:  # DoublesEnv refuses the first two picks that its own mask offers, on any server
        return first[-2:]
    action = random.choice(first)
    return np.array([action, random.choice([each for each in second if each != action] or second)])


@pytest.mark.parametrize(
    ("kind", "format_id"),
    [(SinglesEnv, "gen9randombattle"), (DoublesEnv, "gen9randomdoublesbattle"), (DoublesEnv, "gen9vgc2025regi")],
)
def test_two_player_envs(server, kind, format_id):
    team = None if "random" in format_id else pool_team(format_id)
    env, random = make_env(kind, server.configuration, battle_format=format_id, team=team), np.random.default_rng(0)
    env.reset()  # the next reset forfeits this battle
    for _ in range(2):
        seen, _ = env.reset()
        while env.agents:
            masks, is_preview = {name: each["action_mask"] for name, each in seen.items()}, env.battle1.teampreview
            seen, rewards, *_ = env.step({name: any_action(mask, random, is_preview) for name, mask in masks.items()})
        assert sorted(rewards.values()) == [-1, 1] and env.battle1.turn > 2
    env.close()


def test_single_agent_wrapper(server):
    env, random, over = make_wrapped(server.configuration), np.random.default_rng(0), False
    seen, _ = env.reset()
    while not over:
        seen, reward, terminated, truncated, _ = env.step(any_action(seen["action_mask"], random))
        over = terminated or truncated
    env.close()
    assert abs(reward) == 1


def test_subproc_vec_env(server):
    vec_env = pytest.importorskip("stable_baselines3.common.vec_env")
    envs = vec_env.SubprocVecEnv([partial(make_wrapped, server.configuration)] * 2)
    seen, random, ended = envs.reset(), np.random.default_rng(0), np.zeros(2, bool)
    while not ended.all():
        seen, _, dones, _ = envs.step(np.array([any_action(mask, random) for mask in seen["action_mask"]]))
        ended |= dones
    envs.close()
    assert server.finished_battles >= 2
