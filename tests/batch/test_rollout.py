import dataclasses
import json

import pytest
from click.testing import CliRunner

from tests.batch.playing import DOUBLES, FORMATS, PLAIN, SINGLES
from vecbattle import Battles, rollout
from vecbattle.cli import main


def totals(result):
    return dataclasses.replace(result, seconds=0)


def run(*arguments):
    return CliRunner().invoke(main, ["rollout", *arguments])


@pytest.mark.parametrize("format", FORMATS)
def test_a_rollout_plays_the_battles_that_a_batch_does(format):
    result, battles, steps = rollout(format, 40, 3), Battles(format, 40, 3), 0
    while not battles.done.all():
        steps += (~battles.done).sum()
        battles.step(battles.random_actions())
    wins = [(battles.winner == winner).sum() for winner in range(3)]
    assert [result.battles, result.steps, result.p1_wins, result.p2_wins, result.ties] == [40, steps, *wins]


@pytest.mark.parametrize("format", [SINGLES, DOUBLES])
def test_totals_do_not_depend_on_threads_and_do_on_the_seed(format):
    first, second, other = rollout(format, 700, threads=1), rollout(format, 700, threads=3), rollout(format, 700, 1)
    assert totals(first) == totals(second) and first.checksum != other.checksum


def test_parts_add_up_to_the_whole():
    whole, parts = rollout(SINGLES, 30), [rollout(SINGLES, 10), rollout(SINGLES, 20, first_index=10)]
    assert sum(int(part.checksum, 16) for part in parts) % 2**64 == int(whole.checksum, 16)


def test_a_failure_on_another_thread_stops_the_rollout():
    teams = iter([PLAIN] * 1200)
    with pytest.raises(StopIteration):
        rollout(SINGLES, 10**9, teams=teams.__next__, threads=2)


def test_the_command_prints_the_totals():
    printed = json.loads(run("--battles", "20", "--seed", "4", "--threads", "1", "--json").stdout)
    assert printed["seconds"] > 0
    assert printed | {"seconds": 0, "p3_wins": 0, "p4_wins": 0} == dataclasses.asdict(totals(rollout(SINGLES, 20, 4)))
    assert printed["checksum"] in run("--battles", "20", "--seed", "4").stdout


def test_the_command_prints_any_one_battle():
    result = rollout(DOUBLES, 1, 4, first_index=99_999)
    log, input_log = (
        run("--format", DOUBLES, "--seed", "4", each, "99999").stdout for each in ("--log", "--input-log")
    )
    assert log.endswith(f"|win|Player {1 if result.p1_wins else 2}\n")
    replayed = CliRunner().invoke(main, ["simulate-battle", "--replay"], input=input_log).stdout
    assert [line for line in replayed.split("\n") if line.startswith("|move")] == [
        line for line in log.split("\n") if line.startswith("|move")
    ]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--battles", "0"], "number of battles"),
        (["--format", "gen9uo"], "nearest"),
        (["--threads", "-1"], "threads"),
        (["--teams", "nowhere.txt"], "cannot read nowhere.txt"),
        (["--json", "--log", "1"], "do not go together"),
    ],
)
def test_the_command_names_bad_options(arguments, words):
    result = run(*arguments)
    assert result.exit_code and words in result.stderr
