import json

import pytest
from click.testing import CliRunner

from tests.replay.logs import battle, simulator_output, story, words
from vecbattle.cli import main
from vecbattle.replay import render, save


@pytest.mark.parametrize("format", ["gen9randombattle", "gen9vgc2025regi"])
def test_every_form_of_a_log_tells_the_same_battle(format):
    played = battle(format)
    whole, input_log, expected = played.log(0), played.input_log(0), words(played.log(0))
    forms = [
        input_log,
        simulator_output(input_log),
        whole.split("\n"),
        json.dumps({"log": whole}),
        json.dumps({"inputLog": input_log.split("\n")}),
        render(input_log, "showdown"),
        render(input_log, "log"),
    ]
    for form in forms:
        assert words(form) == expected
    for viewer in ("p1", "p2", "spectator"):
        told = words(">battle-gen9-1\n" + played.log(0, viewer))
        assert [each for each in told if "%" not in each] == [each for each in expected if "%" not in each]


def test_requests_show_whole_teams_and_stay_out_of_exports():
    input_log = battle().input_log(0)
    first = story(input_log)["beats"][0]["changes"]
    assert (first["0"]["count"], first["1"]["count"], len(first["1.5"]["moves"])) == (6, 6, 4)
    assert story(battle().log(0))["beats"][0]["changes"]["0"]["count"] == 1
    assert render(input_log, "log") == battle().log(0) + "\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("kind", ["log", "input_log"])
def test_files_as_people_save_them(tmp_path, encoding, kind):
    text, path = getattr(battle(), kind)(0), tmp_path / "battle.log"
    path.write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert render(path) == render(str(path)) == render(text)


@pytest.mark.parametrize(
    ("log", "error", "message"),
    [
        ("hello\nworld", ValueError, "no battle"),
        ("|start\n|start\n", ValueError, "2 battles"),
        ('{"turns": 3}', ValueError, "JSON"),
        ('\n>start {"formatid":"gen0ou"}', ValueError, "line 2 of the input log"),
        ([f"|switch|p1a: {number}|Mew|1/1" for number in range(99)], ValueError, "more than 48"),
        ("missing.log", FileNotFoundError, "missing.log"),
        (7, TypeError, "a path, a text or a list"),
    ],
)
def test_bad_logs_are_refused_and_lose_nothing(tmp_path, log, error, message):
    earlier = tmp_path / "replay.html"
    earlier.write_text("earlier")
    with pytest.raises(error, match=message):
        save(log, earlier)
    assert earlier.read_text() == "earlier"


def test_an_input_log_without_teams_warns():
    with pytest.warns(UserWarning, match="leaves out a team"):
        render(['>start {"formatid":"gen9randombattle"}', '>player p1 {"name":"A"}', '>player p2 {"name":"B"}'])


def test_the_command(tmp_path):
    text, path = battle().log(0), tmp_path / "battle.log"
    path.write_text(text, "utf-8")
    for form, name in (("page", "battle.html"), ("showdown", "battle.showdown.html"), ("log", "battle.showdown.log")):
        assert CliRunner().invoke(main, ["replay", str(path), "--form", form]).stdout == f"{tmp_path / name}\n"
        assert (tmp_path / name).read_text("utf-8") == render(text, form)
    assert CliRunner().invoke(main, ["replay", "-"], input=text).stdout == render(text)
    refused = CliRunner().invoke(main, ["replay", str(path), "-o", str(path)])
    assert refused.exit_code == 1
    assert "overwrite its own log" in refused.output
    assert path.read_text("utf-8") == text
