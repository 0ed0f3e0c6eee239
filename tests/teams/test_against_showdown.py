"""What is committed equals what the pinned Showdown gives now."""

import os
import shutil

import pytest
from click.testing import CliRunner

from vecbattle.cli.teams import validate_team
from vecbattle.compat.export import export_dex, generate_teams
from vecbattle.compat.node import NodeError, node_available, run_script, start_script
from vecbattle.compat.validation import team_problems
from vecbattle.dex.files import bundled
from vecbattle.teams import export_team, parse_team
from vecbattle.teams.pools import bundled_pool, named_pool

pytestmark = pytest.mark.skipif(not node_available() and not os.environ.get("CI"), reason="needs Node.js")


def test_the_dex_exports_to_the_committed_bytes(tmp_path):
    shutil.copyfile(bundled("data/ids.json"), tmp_path / "ids.json")
    export_dex(tmp_path)
    files = [path.relative_to(tmp_path) for path in tmp_path.rglob("*.json")]
    assert len(files) > 1
    assert [file for file in files if (tmp_path / file).read_bytes() != (bundled("data") / file).read_bytes()] == []


@pytest.mark.parametrize("name", ["gen9randombattle-v1", "gen9ou-v1", "gen9vgc2025regi-v1"])
def test_a_pool_starts_with_the_generators_teams(name):
    assert list(map(parse_team, generate_teams(name, 10))) == list(map(named_pool(name).team, range(10)))


def test_a_borrowed_pool_is_legal():
    assert not any(team_problems("gen9anythinggoes", map(bundled_pool("gen9anythinggoes").team, range(20))))


def test_validate_team_command():
    legal = CliRunner().invoke(
        validate_team, ["--showdown", "gen9ou"], input=export_team(bundled_pool("gen9ou").team(0))
    )
    assert (legal.exit_code, legal.output) == (0, "")
    banned = CliRunner().invoke(validate_team, ["--showdown", "gen9ou"], input="Koraidon\n- Flare Blitz")
    assert banned.exit_code == 1
    assert "Koraidon" in banned.output


def test_an_unknown_format_is_refused():
    with pytest.raises(ValueError, match=r"did you mean .*gen9ou"):
        team_problems("gen9ouu", [parse_team("Mew")])


def test_a_started_script_has_text_pipes():
    with start_script("validate-teams.js", "gen9customgame") as process:
        assert process.communicate("Flabe\u0301be\u0301||||Tackle|||||||\n")[0] == "[[]]\n"


def test_a_failing_script_raises():
    with pytest.raises(NodeError, match="generate-teams"):
        run_script("generate-teams.js", "nothing", "1")
