import asyncio
import json
import pickle

import numpy as np
import pytest
from click.testing import CliRunner

import vecbattle
from tests.search.positions import output_of, played, staged, text_for
from vecbattle.cli import main
from vecbattle.search import MCTS, analyze, search_begin
from vecbattle.view import observation_layout

CHOMP, HEATRAN = "Garchomp|||RoughSkin|Splash,Earthquake|||M||||", "Heatran|||FlashFire|IceBeam|||M||||"


def test_it_beats_the_heuristic_at_any_thread_count():
    results = [vecbattle.rollout(battles=20, p1="heuristic", p2=MCTS(200), threads=threads) for threads in (1, 2)]
    assert results[0].checksum == results[1].checksum
    assert results[0].p2_wins >= 14


@pytest.mark.parametrize("format_id", ["gen9randomdoublesbattle", "gen9vgc2025regi", "gen9ou"])
def test_it_plays_other_formats(format_id):
    assert vecbattle.rollout(format_id, 6, p1=MCTS(100)).p1_wins >= 5


def test_it_plays_by_name_in_evaluate_and_environments():
    assert "mcts" in str(vecbattle.cross_evaluate(["mcts", "random"], battles=2))
    env = vecbattle.make_vec(num_envs=2, opponent="mcts", seed=0)
    observations, _ = env.reset()
    rewards = 0
    for _ in range(40):
        observations, reward, *_ = env.step(observations["action_mask"].argmax(axis=1))
        rewards += reward.sum()
    assert rewards < 0


def test_it_plays_live_and_reads_poke_env_battles():
    from poke_env import RandomPlayer

    class Searcher(RandomPlayer):
        def choose_move(self, battle):
            with search_begin(battle) as (root,):
                offered = {text for text in root.options[root.player].values() if text.startswith("switch")}
                switches = [action for action in root.options[root.player] if action < 6]
            team = list(battle.team.values())
            agreements.append(
                {team[action].species for action in switches} == {mon.species for mon in battle.available_switches}
            )
            agreements.append(len(offered) == len(switches))
            return self.choose_random_move(battle)

    agreements = []
    with vecbattle.serve(0, seed=1) as server:
        player = vecbattle.PolicyPlayer("mcts", server_configuration=server.configuration)
        other = Searcher(server_configuration=server.configuration)
        asyncio.run(asyncio.wait_for(player.battle_against(other, n_battles=2), 120))
    assert (player.n_won_battles, player.invalid_choices) == (2, 0)
    assert agreements
    assert all(agreements)


@pytest.mark.parametrize("form", ["vector", "ids"])
def test_a_value_function_gets_batches(form):
    shapes = []

    def value(observations):
        shapes.append(observations.shape)
        return np.zeros(len(observations))

    found = MCTS(100, value=value, observation=form, batch_size=40).search((played(steps=0), 0, "p1"))
    assert shapes == [(count, observation_layout(form=form).size) for count in (40, 40, 20)]
    assert found.visits.sum() == 100


def test_a_value_function_steers_the_choice():
    view = (staged("Blissey|||NaturalCure|Splash,SeismicToss|||F||||", "Chansey|||NaturalCure|Splash|||F||||"), 0, "p1")
    column = observation_layout(form="ids").columns("foes.0.hp")[0]
    for sign, move in ((1, 6), (-1, 7)):
        player = MCTS(100, value=lambda rows, sign=sign: sign * (rows[:, column] / 25 - 3), observation="ids")
        assert player.choose_action(view, "Chansey|||NaturalCure|Splash|||F||||") in (move, move + 16)
    with pytest.raises(ValueError, match="finite number for each"):
        MCTS(value=lambda rows: [np.nan] * len(rows)).choose_action(view)


def test_it_takes_a_knock_out_and_survives_pickling():
    player, view = MCTS(), (staged(CHOMP, HEATRAN), 0, "p1")
    assert player.choose_action(view) == pickle.loads(pickle.dumps(player)).choose_action(view) in (7, 23)


def test_analysis_ranks_the_options():
    best, *_, worst = analyze(staged(CHOMP, HEATRAN).input_log(0), opponent_team=HEATRAN, playouts=100).estimates
    assert (best.option, best.win_rate, worst.option) == ("move Earthquake", 1, "move Splash")
    assert worst.high < best.low < 1


def test_the_command_reads_each_kind_of_log(tmp_path):
    battles, answers = played(steps=30), []
    for text in (battles.input_log(0), output_of(battles), text_for(battles, "p2"), battles.log(0, "spectator")):
        (tmp_path / "log").write_text(text.replace("\n", "\r\n"), encoding="utf-16", newline="")
        result = CliRunner().invoke(
            main, ["analyze", str(tmp_path / "log"), *"--side p2 --turn 5 --playouts 20 --json".split()]
        )
        assert result.exit_code == 0, result.output
        answers.append(json.loads(result.output))
    assert answers[0] == answers[1] == answers[2]
    assert [(each["turn"], each["own_team_guessed"]) for each in answers[2:]] == [(5, False), (5, True)]
    assert "has turns 1 to" in CliRunner().invoke(main, ["analyze", str(tmp_path / "log"), "--turn", "900"]).output
