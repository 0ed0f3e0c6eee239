import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from tests.protocol.record import FOLDER, input_of, recorded
from vecbattle.cli import main
from vecbattle.compat.verify.comparable import comparable
from vecbattle.dex.formats import format_ids
from vecbattle.protocol.piping import LINE_LIMIT
from vecbattle.protocol.simulator import Simulator, battle_log

PLAYERS = FOLDER / "players.txt"


def expected(path):
    return [line[2:] for line in recorded(path) if line.startswith("  ") and not line.startswith("  seed ")]


def simulate(data, *options):
    result = CliRunner().invoke(main, ["simulate-battle", *options], input=data, catch_exceptions=False)
    return result, comparable(result.stdout.split("\n\n")[:-1])


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_input_reads_the_same_however_it_was_saved(encoding, newline):
    result, output = simulate(newline.join(input_of(PLAYERS)).encode(encoding))
    assert (result.exit_code, output) == (0, expected(PLAYERS))


@pytest.mark.parametrize(("option", "viewer"), [("--replay", "omniscient"), ("--spectate", "spectator")])
def test_a_viewer_gets_only_the_log(option, viewer):
    path = FOLDER / f"{viewer}.txt"
    assert simulate(path.read_bytes(), option)[1] == expected(path)
    assert comparable([battle_log(input_of(path), viewer)]) == expected(path)


def test_debug_adds_only_the_generators_state():
    path = FOLDER / "undo.txt"
    result, output = simulate(path.read_bytes(), "--debug")
    seeds = [line.split()[1] for line in recorded(path) if line.startswith("  seed ")]
    assert output == expected(path)
    assert all(f"|debug|seed {seed}\n" in result.stdout for seed in seeds)


def test_bad_lines_are_reported_and_skipped():
    lines = [line.encode() for line in input_of(PLAYERS)]
    lines[4:4] = [b">chat caf\xe9", b"a comment in Latin-1: \xe9", b">dance", b">chat " + b"a" * 2 * LINE_LIMIT]
    result, output = simulate(b"\n".join(lines))
    assert (result.exit_code, output) == (1, expected(PLAYERS))
    first, second, third = result.stderr.splitlines()
    assert "line 5" in first and "UTF-8" in first
    assert "line 7" in second and ">dance" in second
    assert "line 8" in third and "limit" in third


def test_each_line_is_answered_before_the_next_is_sent():
    def exchange(line, until):
        process.stdin.write(line + "\n")
        process.stdin.flush()
        return next(answer for answer in process.stdout if answer.startswith(until))

    command = [sys.executable, "-m", "vecbattle", "simulate-battle"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as process:
        exchange('>start {"formatid":"gen9randombattle"}', "|gametype|")
        exchange('>player p1 {"name":"Alice"}', "|player|p1|Alice")
        request = exchange('>player p2 {"name":"Bob"}', "|request|")
        assert len(json.loads(request.removeprefix("|request|"))["side"]["pokemon"]) == 6
        assert exchange(">forcelose p1", "|win|") == "|win|Bob\n"
        process.communicate()
    assert process.returncode == 0


def test_a_players_seed_picks_its_team():
    def team(seed):
        simulator = Simulator()
        simulator.write(f">start {json.dumps({'formatid': 'gen9ou', 'p1': {'seed': seed}})}")
        return simulator.write(">requestteam p1")

    assert team([1, 2, 3, 4]) == team("1,2,3,4") != team([1, 2, 3, 5])


def test_formats_lists_every_id():
    lines = CliRunner().invoke(main, ["formats"]).stdout.splitlines()
    assert sorted(line.split()[0] for line in lines if line.startswith("gen")) == format_ids(any_shape=True)


def test_formats_are_grouped_and_filtered():
    lines = CliRunner().invoke(main, ["formats", "VGC", "2026", "Reg M-A"]).stdout.splitlines()
    assert [line[:29].strip() for line in lines] == [
        "# Champions",
        "gen9championsvgc2026regma",
        "gen9championsvgc2026regmabo3",
    ]
    assert "no format matches 'gen0'" in CliRunner().invoke(main, ["formats", "gen0"]).output
