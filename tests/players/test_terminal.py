import re

import pytest
from click.testing import CliRunner

from tests.batch.playing import PLAIN, VGC
from vecbattle.cli import main


@pytest.fixture
def play(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda arguments, typed: CliRunner().invoke(main, ["play", "--seed", "1", *arguments.split()], typed)


@pytest.mark.parametrize("arguments", ["", f"random --format {VGC} --open-team-sheets"])
def test_a_whole_battle(play, tmp_path, arguments):
    result = play(arguments, "1\n" * 400)
    assert result.exit_code == 0, result.output
    assert re.search(r"\n(Human|heuristic|random) wins\.\nThe replay is in battle-1.html\n$", result.output)
    assert "== Turn 2" in result.output and " uses " in result.output
    assert "Human vs. " in (tmp_path / "battle-1.html").read_text("utf-8")


def test_the_number_typed_is_the_choice_made_and_secrets_are_kept(play, tmp_path):
    (tmp_path / "mine.txt").write_text(PLAIN)
    (tmp_path / "theirs.txt").write_text("Chansey||eviolite|naturalcure|splash,toxic|||||||")
    arguments = "max_base_power --format gen9ou --team mine.txt --opponent-team theirs.txt"
    output = play(arguments, "3\n0\nsurf\n\n2\n").output
    assert "3. pick Vaporeon" in output and "2. move Water Gun (Water, special 40, 40/40 PP)" in output
    assert (
        "\nVaporeon uses Water Gun" in output
        and "\nFoe Chansey loses" in output
        and output.count("not one of the choices") == 3
    )
    assert "Eviolite" not in output and "Toxic" not in output
    assert "max_base_power wins" in output  # the input ended, which forfeits
    assert "Natural Cure, Eviolite; Splash, Toxic" in play(f"{arguments} --open-team-sheets", "q\n").output


def test_going_back_in_doubles(play, tmp_path):
    (tmp_path / "mine.txt").write_text(PLAIN)
    output = play("--format gen9doublesou --team mine.txt -o mine.html", "1\nb\n4\n2\nq\n").output
    assert re.findall(r"Human sends in (\w+)", output) == ["Jolteon", "Garchomp"]
    assert (tmp_path / "mine.html").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [("nobody", "unknown player"), ("-o missing/page.html", "no folder"), ("--format gen9triples", "triples format")],
)
def test_what_is_refused_before_the_battle(play, arguments, message):
    result = play(arguments, "")
    assert result.exit_code == 1 and message in result.output and "Choose" not in result.output
