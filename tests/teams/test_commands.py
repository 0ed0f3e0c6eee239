from pathlib import Path

from click.testing import CliRunner

from vecbattle.cli.teams import export_team, generate_team, pack_team
from vecbattle.teams import parse_team

BACKUP = Path(__file__).with_name("cases") / "backup-several-teams.txt"
PACKED = BACKUP.with_suffix(".expected").read_text(encoding="utf-8").strip() + "\n"


def run(command, *args, input=None):
    result = CliRunner().invoke(command, args, input=input, catch_exceptions=False)
    assert result.exit_code == 0
    return result.output


def test_pack_team_reads_a_file_or_standard_input():
    assert run(pack_team, str(BACKUP)) == PACKED
    assert run(pack_team, input=BACKUP.read_text(encoding="utf-8").encode("utf-16")) == PACKED


def test_export_team_keeps_teams_apart():
    assert run(pack_team, input=run(export_team, input=PACKED)) == PACKED


def test_generate_team_follows_its_seed():
    assert len(parse_team(run(generate_team))) == 6
    assert run(generate_team, "gen9ou", "1,2,3,4") == run(generate_team, "[Gen 9] OU", "1,2,3,4")
    assert run(generate_team, "gen9ou", "1") != run(generate_team, "gen9ou", "2")
