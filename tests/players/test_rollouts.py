import dataclasses
import json

import numpy as np
import pytest
from click.testing import CliRunner

import vecbattle
from vecbattle import IllegalActionError, Observer, rollout
from vecbattle.batch.battles import store_of
from vecbattle.cli import main
from vecbattle.dex.files import table
from vecbattle.dex.formats import format_ids
from vecbattle.players import Policy, Pool
from vecbattle.players.lineups import Baseline, lineup_of
from vecbattle.players.rollouts import rollout_battle
from vecbattle.protocol.simulator import SIDES, Simulator, seen_by

POOLED = [each for each in table("pools/index")["formats"] if each in format_ids()]
GEN9_FORMATS = [each for each in POOLED if each.startswith("gen9") and "champions" not in each]


def totals(*arguments, **options):
    return dataclasses.replace(rollout(*arguments, **options), seconds=0)


def first_legal(observation):
    return observation["action_mask"].argmax(-1)


class Dice:
    def __init__(self):
        self.rows = set()

    def choose_actions(self, battles, rows, side):
        assert battles.to_act[rows, side].all()
        self.rows.update(rows.tolist())
        return battles.random_actions()[rows, side]


@pytest.mark.parametrize("format", GEN9_FORMATS)
@pytest.mark.parametrize("name", ["max_base_power", "heuristic"])
def test_a_pool_of_one_kind_plays_the_compiled_battles(format, name):
    """A pool goes through the batch, which refuses any illegal action."""
    assert totals(format, 60, 3, p1=name, p2="heuristic") == totals(format, 60, 3, p1=[name, name], p2="heuristic")


@pytest.mark.parametrize("format", ["gen9randombattle", "gen9vgc2025regi"])
def test_a_chooser_gets_the_rows_that_must_act(format):
    seed = 2**64 - 1
    assert totals(format, 40, seed, p2=Dice(), first_index=7) == totals(format, 40, seed, first_index=7)


@pytest.mark.parametrize("p2", ["max_base_power", {"random": 1, first_legal: 1}])
def test_threads_change_nothing(p2):
    one, three = (totals(battles=600, p1="heuristic", p2=p2, threads=threads) for threads in (1, 3))
    assert one == three
    assert one.p1_wins > one.p2_wins


@pytest.mark.parametrize("form", ["vector", "ids"])
def test_a_policy_sees_what_an_observer_of_its_text_does(form):
    seen = []

    def policy(observation):
        seen.append({key: value[0] for key, value in observation.items()})
        return observation["action_mask"].cumsum(-1).argmax(-1)

    battle = rollout_battle("gen9randombattle", 2, 0, "heuristic", Policy(policy, form))
    simulator, observer = Simulator(), Observer(player="p2")
    for line in battle.input_log(0).split("\n"):
        if line.startswith(">p2"):
            given = seen.pop(0)
            assert np.array_equal(given["observation"], observer.observation(form))
            assert np.array_equal(given["action_mask"], observer.mask)
        for message in simulator.write(line):
            observer.feed("\n".join(seen_by(SIDES[1], message.split("\n"))))
    assert not seen
    assert observer.done


def test_a_pool_draws_by_weight_once_a_battle():
    rare, common, never = Dice(), Dice(), Dice()
    rollout(battles=400, p1=Pool([rare, common, never], [1, 3, 0]))
    assert not never.rows
    assert not rare.rows & common.rows
    assert len(rare.rows) + len(common.rows) == 400
    assert 70 < len(rare.rows) < 130


def test_pools_nest_and_have_short_forms():
    lineup = lineup_of([("random", 1), ({"heuristic": 1, "max_base_power": 3}, 1)])
    assert lineup.members == (Baseline.RANDOM, Baseline.HEURISTIC, Baseline.MAX_BASE_POWER)
    assert lineup.shares == (0.5, 0.125, 0.375)


@pytest.mark.parametrize(
    ("player", "error", "words"),
    [
        ("best", ValueError, "unknown player.*heuristic"),
        (3, TypeError, "a player is a name"),
        (Dice, TypeError, "not the class Dice"),
        ([], ValueError, "weight above 0"),
        ({"random": -1}, ValueError, "from 0 up"),
        ({"random": float("nan")}, ValueError, "finite"),
        (lambda observation: 0, IllegalActionError, r"p1's seat must return integers of shape \(5,\)"),
        (lambda observation: np.zeros(5), IllegalActionError, "float64"),
        (lambda observation: np.full(5, 99), IllegalActionError, "player p1: action 99 is illegal"),
    ],
)
def test_bad_players_are_refused(player, error, words):
    with pytest.raises(error, match=words):
        rollout(battles=5, p1=player)


def test_the_command_prints_the_battles_that_it_counts():
    def run(*arguments):
        result = CliRunner().invoke(main, ["rollout", "--p1", "max_base_power", "--p2", "heuristic", *arguments])
        assert result.exit_code == 0, result.output
        return result.stdout

    counted = json.loads(run("--battles", "12", "--json"))
    assert counted["checksum"] == vecbattle.rollout(battles=12, p1="max_base_power", p2="heuristic").checksum
    logs = [run("--log", str(index)) for index in range(12)]
    assert sum("|win|Player 2" in log for log in logs) == counted["p2_wins"] > 6
    alone = rollout(battles=1, first_index=4, p1="max_base_power", p2="heuristic")
    history = rollout_battle("gen9randombattle", 4, 0, "max_base_power", "heuristic")
    assert len(store_of(history).history_data(0)) == 2 * alone.steps
    assert history.log(0) == logs[4].rstrip("\n")
