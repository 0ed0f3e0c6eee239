"""`verify --all`, and how it cuts a difference down."""

import json
from dataclasses import asdict

from tests.compat.test_verify import changed, run
from vecbattle.compat.verify.battles import compare_random_battles
from vecbattle.compat.verify.shrinking import shrunk
from vecbattle.compat.verify.sweep import PROGRESS_FILE, PartResult, Plan
from vecbattle.dex.formats import format_ids
from vecbattle.protocol import lines


def test_a_plan_shares_its_battles_among_all_the_formats():
    formats = format_ids(any_shape=True)
    parts = list(Plan(formats, 200_000, 1).parts())
    assert sum(part.battles for part in parts) == 200_000 and len({part.seed for part in parts}) == len(parts)
    assert {(part.format, part.teams) for part in parts} == {
        (each, kind) for each in formats for kind in (None, "wild")
    }


def test_a_stopped_run_goes_on_where_it_was(needs_node, tmp_path):
    plan, path = Plan(["gen9ou", "gen9triples"], 4, 7), tmp_path / PROGRESS_FILE
    done = PartResult("gen9ou", next(plan.parts()).seed, 100, [], [])
    path.write_text(f'{json.dumps(asdict(plan))}\n{json.dumps(asdict(done))}\n{{"format": "gen9o')
    arguments = "--all", "--format", "^gen9(ou|triples)$", "--threads", 1, "--save", tmp_path
    refused = run(*arguments, "--seed", 8)
    assert refused.exit_code and "unfinished run of 4 battles" in refused.output and path.exists()
    result = run(*arguments)
    rows = [line.split() for line in result.stdout.splitlines()]
    assert rows[1:4] == [["gen9ou", "101", "0", "0"], ["gen9triples", "2", "0", "0"], ["all", "103", "0", "0"]]
    assert result.exit_code == 0 and not path.exists()


def test_a_difference_is_cut_down(oracle, monkeypatch):
    changed(monkeypatch, lines, "health_text", lambda text: text.replace("0 fnt", "0"))
    (found,) = compare_random_battles(oracle, "gen9ou", 1, 0, None, 1).differences
    short = shrunk(found, oracle)
    assert "0 fnt" in short.showdown and len("".join(short.input_log)) < len("".join(found.input_log)) / 2
