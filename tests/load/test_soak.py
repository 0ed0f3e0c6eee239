import json

import numpy as np
import pytest
from click.testing import CliRunner

from vecbattle.batch.rollouts import RolloutTotals, add_to_totals, result_of
from vecbattle.batch.soak import running
from vecbattle.batch.soak.battles import BLOCK_SIZE, FORMATS, OBSERVE_EVERY
from vecbattle.cli import main
from vecbattle.dex import ids
from vecbattle.jit import using
from vecbattle.protocol.simulator import Simulator
from vecbattle.teams.convert import to_builds
from vecbattle.teams.wild import team_of, wild_builds

# Real troubles, each in one battle of a worker that is otherwise the real one.
SABOTAGE = """
import ctypes
from vecbattle.batch.soak import worker
from vecbattle.jit import bound
from vecbattle.teams.builds import Build

def sabotaged(kernel, setup, *others):
    real = bound(kernel, setup, *others)

    def play(index):
        if index == 1:
            ctypes.string_at(0)
        if index == 2:
            Build.from_address(setup.pools[0].builds + (1 + 6 * index) * ctypes.sizeof(Build)).species = 30_000
        while index == 3:
            pass
        if index == 4:
            return worker.FAULTED
        if index == worker.BLOCK_SIZE:
            worker.leak = b"x" * 2**25
        return real(index)
    return play

worker.bound = sabotaged
worker.main()
"""


def test_wild_teams_use_all_of_gen_9_and_read_back_as_the_same_builds():
    builds = wild_builds(np.random.default_rng(0), 4000)
    drawn = {
        field: {ids.NAMES[number] for number in np.unique(builds[field])} for field in ("moves", "ability", "item")
    }
    assert {"Revival Blessing", "Sketch"} < drawn["moves"] and not {"Struggle", "Pursuit", ""} & drawn["moves"]
    assert len(drawn["moves"]) > 650 and len(drawn["ability"]) > 300 and len(drawn["item"]) > 240
    assert len(np.unique(builds["species"])) > 800 and len(np.unique(builds["tera_type"])) == 19
    assert (np.diff(np.sort(builds["moves"])) > 0).all()
    assert all(to_builds(team_of(team), max_level=100).tobytes() == team.tobytes() for team in builds[:20])


def test_the_command_plays_the_same_battles_in_any_number_of_processes():
    arguments = ["soak", "--battles", str(BLOCK_SIZE + 50), "--seed", "3", "--json", "--threads"]
    one, two = (CliRunner().invoke(main, [*arguments, threads]) for threads in "12")
    assert one.exit_code == two.exit_code == 0
    first, second = (json.loads(each.stdout) | {"seconds": 0, "memory_growth": 0} for each in (one, two))
    assert first == second and first["passed"] and first["battles"] == BLOCK_SIZE + 50


@pytest.mark.parametrize("formats", [FORMATS, ["gen9freeforall"]], ids=["default", "four sides"])
def test_input_logs_are_the_battles_that_were_played(formats):
    arguments = ["soak", "--seed", "5", *(f"--format={each}" for each in formats), "--input-log"]
    count, totals = OBSERVE_EVERY + 1, RolloutTotals()
    for index in range(count):
        simulator = Simulator()
        for line in CliRunner().invoke(main, [*arguments, str(index)]).stdout.splitlines():
            simulator.write(line)
        with using(simulator.battle):
            add_to_totals(totals, simulator.battle, index)
    assert running.soak(count, 5, formats=formats, threads=1).checksum == result_of([totals], 1).checksum


def test_each_kind_of_trouble_is_reported_with_its_battle_and_the_soak_goes_on(monkeypatch):
    monkeypatch.setattr(running, "PROGRAM", SABOTAGE)
    monkeypatch.setattr(running, "HANG_SECONDS", 1)
    result = running.soak(BLOCK_SIZE + 1, threads=1)
    assert [(each.battle, each.format) for each in result.findings] == list(enumerate(FORMATS))[1:5]
    for finding, words in zip(result.findings, ["crashed", "outside an array", "stuck", "overflowed"], strict=True):
        assert words in finding.trouble
    assert result.battles == BLOCK_SIZE + 1 and result.memory_growth > running.MEMORY_ALLOWANCE
    assert not result.passed and "FAILED" in str(result) and "--input-log" in str(result)


def test_a_worker_that_cannot_start_is_an_error(monkeypatch):
    monkeypatch.setattr(running, "PROGRAM", "import no_such_module")
    result = CliRunner().invoke(main, ["soak"])
    assert result.exit_code == 1 and "could not start: ModuleNotFoundError" in result.output


@pytest.mark.parametrize(
    ("mod", "with_past", "wanted", "unwanted"),
    [
        ("gen1", False, "Wrap", "Crunch"),
        ("gen7", False, "Pikanium Z", "Eject Pack"),
        ("gen9", True, "Pursuit", "Max Flare"),
    ],
)
def test_wild_teams_have_what_their_generation_has(mod, with_past, wanted, unwanted):
    builds = wild_builds(np.random.default_rng(0), 1000, mod, with_past)
    drawn = {ids.NAMES[number] for field in ("moves", "item") for number in np.unique(builds[field])}
    assert wanted in drawn and unwanted not in drawn
    assert all(to_builds(team_of(team), max_level=100).tobytes() == team.tobytes() for team in builds[:20])
