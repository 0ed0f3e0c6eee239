"""Input logs, players' logs and batches give the rows that an environment gives."""

import numpy as np
import pytest

import vecbattle
from tests.datasets.accuracy import accepted, by_seat
from tests.datasets.playing import all_rows, differences, messages_of, players_log, rows_of, write_logs
from vecbattle import datasets
from vecbattle.datasets import Doubt

FORMATS = ["gen9randombattle", "gen9vgc2025regi"]


def in_an_environment(format, count, observation):
    """Random battles, and each player's decisions in order, as `all_rows` lists them."""
    env = vecbattle.make_vec(format, count, None, 3, observation=observation, autoreset_mode="disabled")
    (seen, _), steps = env.reset(), []
    while not env.battles.done.all():
        actions = env.battles.random_actions()
        steps.append(seen | {"action": actions, "asked": env.battles.to_act.copy()})
        seen, *_ = env.step(actions)
    stacked = {name: np.stack([step[name] for step in steps], axis=2) for name in steps[0]}
    asked = stacked.pop("asked")
    return env.battles.clone(), {name: values[asked] for name, values in stacked.items()}


@pytest.mark.parametrize("observation", ["vector", "ids"])
@pytest.mark.parametrize("format", FORMATS)
def test_input_logs_and_batches_give_the_environments_rows(format, observation, tmp_path):
    battles, expected = in_an_environment(format, 4, observation)
    logs = [battles.input_log(row) for row in range(len(battles))]
    rows = rows_of(logs, tmp_path, observation=observation, events=True)
    assert differences(expected, rows) == [] and not rows["flags"].any() and not rows["guessed"].any()
    assert (rows["result"] == 1 - 2 * (battles.winner[rows["battle"].astype(int)] != rows["player"])).all()
    datasets.record(battles, tmp_path / "recorded", observation=observation, events=True)
    assert differences(rows, all_rows(tmp_path / "recorded")) == ["battle"]


@pytest.mark.parametrize("format", FORMATS)
def test_showdowns_own_input_log_names_its_moves(format, tmp_path):
    battles, expected = in_an_environment(format, 3, "ids")
    logs = [messages_of(battles.input_log(row) + "\n>requestlog")[-1][1:] for row in range(len(battles))]
    assert differences(expected, rows_of(map("\n".join, logs), tmp_path, observation="ids")) == []


def test_a_choice_that_is_taken_back_or_refused_has_no_row(tmp_path):
    start = vecbattle.Battles("gen9randombattle").input_log(0)
    choices = "p1 move 9", "p1 move 1", "p1 undo", "p1 move 2", "p1 switch 3", "p2 move 1", "forcetie"
    rows = rows_of(["\n>".join([start, *choices])], tmp_path)
    assert rows["action"].tolist() == [2, 6] and not rows["flags"].any()


@pytest.mark.parametrize("early_requests", [False, True])
@pytest.mark.parametrize("format", FORMATS)
def test_a_players_log_gives_that_players_true_observations(format, early_requests, tmp_path):
    battles, _ = in_an_environment(format, 3, "ids")
    inputs = [battles.input_log(row) for row in range(len(battles))]
    for name, logs in (("true", inputs), ("told", [players_log(each, "p2", early_requests) for each in inputs])):
        datasets.convert(write_logs(tmp_path / f"{name} logs", logs), tmp_path / name, observation="ids", events=True)
    true, told = (datasets.Dataset(tmp_path / name) for name in ("true", "told"))
    episodes = by_seat(told)
    for (battle, player), whole in by_seat(true).items():
        expected, rows = accepted(true.layout, whole), episodes[battle, player]
        assert np.array_equal(expected["events"], rows["events"]) and rows["guessed"].any() == (player == 0)
        if player == 1:
            assert {"observation", "action_mask"}.isdisjoint(differences(expected, rows))
            assert np.array_equal(*(each["action"][rows["flags"] == 0] for each in (expected, rows)))
            assert np.take_along_axis(rows["candidates"], expected["action"][..., None], -1).all()
            assert not (rows["flags"] & Doubt.MASK.value).any()
