import asyncio

import numpy as np
import pytest
from poke_env.player import MaxBasePowerPlayer, RandomPlayer, SimpleHeuristicsPlayer
from poke_env.player.battle_order import SingleBattleOrder

import vecbattle
from vecbattle import Battles
from vecbattle.compat.pokeenv import as_opponent


def play_out(battles, player):
    opponent = as_opponent(player)
    while not battles.done.all():
        actions = battles.random_actions()
        actions[:, 1] = opponent.choose_actions(battles, range(len(battles)), "p2")
        battles.step(actions)
    return opponent


@pytest.mark.parametrize("format_id", ["gen9randombattle", "gen9ou", "gen9randomdoublesbattle", "gen9vgc2025regi"])
@pytest.mark.parametrize("kind", [MaxBasePowerPlayer, SimpleHeuristicsPlayer])
def test_baselines_beat_random_play(format_id, kind):
    battles = Battles(format_id, 12)
    play_out(battles, kind(battle_format=format_id, start_listening=False))
    assert (battles.winner == 1).sum() >= 5


@pytest.mark.parametrize(
    ("format_id", "order", "sent"),
    [
        ("gen9vgc2025regi", "/team 3, 5, 6, 1", "3561"),
        ("gen9bssregi", "/team 642", "642"),
        ("gen9ou", "/team 412356", "4"),
    ],
)
def test_async_players_and_team_preview(format_id, order, sent):
    class Patient(RandomPlayer):
        previews = 0

        async def teampreview(self, battle):
            self.previews += 1
            return order

        async def choose_move(self, battle):
            await asyncio.sleep(0)
            return self.choose_default_move() if battle.turn < 3 else SingleBattleOrder("/forfeit")

    battles, player = Battles(format_id, 2), Patient(start_listening=False)
    play_out(battles, player)
    assert f">p2 team {sent}\n" in battles.input_log(1) and player.previews == 2
    assert battles.winner.tolist() == [0, 0] and battles.turn.tolist() == [3, 3]


def test_an_illegal_order_is_asked_for_again_and_then_replaced(caplog):
    class Stubborn(RandomPlayer):
        def choose_move(self, battle):
            return SingleBattleOrder(battle.active_pokemon)

    opponent = as_opponent(Stubborn(start_listening=False))
    assert opponent.choose_actions(Battles(), [0], 0).tolist() == [-2]
    assert opponent.invalid_orders > 1 and caplog.text.count("is not legal") == 1


def test_what_is_no_player_or_no_order():
    class Forgetful(RandomPlayer):
        def choose_move(self, battle):
            pass

    with pytest.raises(TypeError, match="expected a poke-env Player"):
        as_opponent("random")
    with pytest.raises(TypeError, match="choose_move must give a BattleOrder, not None"):
        as_opponent(Forgetful(start_listening=False)).choose_actions(Battles(), [0], 0)


def test_an_entrant_in_cross_evaluate():
    players = {"bot": SimpleHeuristicsPlayer(start_listening=False), "random": "random"}
    assert vecbattle.cross_evaluate(players, battles=10).scores["bot"]["random"].wins >= 7


def test_an_opponent_in_make_vec():
    env = vecbattle.make_vec("gen9randombattle", 4, opponent=MaxBasePowerPlayer(start_listening=False), seed=0)
    (seen, _), rewards = env.reset(), []
    while len(rewards) < 8:
        seen, reward, terminated, *_ = env.step(seen["action_mask"].argmax(axis=1))
        rewards += reward[terminated].tolist()
    assert np.mean(rewards) < 0
