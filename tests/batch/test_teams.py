import itertools
import json

import pytest

from tests.batch.playing import DOUBLES, IDLE, PLAIN, SINGLES, VGC, play, state
from vecbattle import Battles, rollout
from vecbattle.dex.formats import format_ids
from vecbattle.teams import TeamError, export_team, pack_team, parse_team, team_to_json

TEAM, OTHER = parse_team(PLAIN), parse_team(IDLE)


def teams_in(battles, player):
    lines = (battles.input_log(row).split("\n")[1 + player] for row in range(len(battles)))
    return [parse_team(json.loads(line.split(" ", 2)[2])["team"]) for line in lines]


class Builder:
    def yield_team(self):
        return PLAIN


@pytest.mark.parametrize("format", format_ids())
def test_every_format_plays_from_its_own_pool(format):
    assert (play(Battles(format, 4)).winner >= 0).all()


@pytest.mark.parametrize(
    "teams",
    [
        PLAIN,
        PLAIN.encode("utf-16"),
        TEAM,
        list(TEAM),
        [TEAM],
        [PLAIN],
        export_team(TEAM),
        team_to_json(TEAM),
        json.loads(team_to_json(TEAM)),
        lambda: PLAIN,
        lambda: TEAM,
        lambda: export_team(TEAM),
        Builder(),
    ],
)
def test_every_form_of_one_team_gives_the_same_battles(teams):
    battles = Battles(SINGLES, 2, teams=teams)
    assert teams_in(battles, 0) == teams_in(battles, 1) == [TEAM, TEAM]
    assert state(play(battles)) == state(play(Battles(SINGLES, 2, teams=PLAIN)))


def test_lists_files_and_folders_are_drawn_from(tmp_path):
    (tmp_path / "folder").mkdir()
    for name, text in {"both.txt": f"{PLAIN}\r\n{IDLE}", "folder/a.txt": export_team(TEAM), "folder/b": IDLE}.items():
        (tmp_path / name).write_text(text, encoding="utf-8-sig")
    drawn = teams_in(Battles(SINGLES, 16, teams=[TEAM, IDLE]), 0)
    assert set(drawn) == {TEAM, OTHER}
    for teams in (tmp_path / "both.txt", str(tmp_path / "folder"), sorted((tmp_path / "folder").iterdir())):
        assert teams_in(Battles(SINGLES, 16, teams=teams), 0) == drawn


def test_each_side_may_have_its_own_and_the_other_keeps_the_pool():
    battles = Battles(SINGLES, 2, teams={"p2": PLAIN})
    assert (teams_in(battles, 0), teams_in(battles, 1)) == (teams_in(Battles(SINGLES, 2), 0), [TEAM, TEAM])


def test_a_callable_is_asked_once_for_each_new_battle():
    battles = Battles(SINGLES, 3, teams={"p1": itertools.cycle([PLAIN, IDLE]).__next__})
    battles.reset([2])
    assert teams_in(battles, 0) == [TEAM, OTHER, OTHER]


def test_a_failing_callable_leaves_the_batch_as_it_was():
    battles = play(Battles(SINGLES, 2, teams={"p1": iter([PLAIN, PLAIN, IDLE, "Garchmop||||tackle"]).__next__}), 3)
    before = state(battles), battles.input_log(0)
    with pytest.raises(TeamError, match="the team that the callable gave"):
        battles.reset()
    assert (state(battles), battles.input_log(0)) == before


def test_rollouts_take_a_callable():
    totals = [rollout(SINGLES, 300, teams=teams, threads=2).checksum for teams in (PLAIN, Builder())]
    assert totals[0] == totals[1]


def test_formats_with_a_fixed_level_set_it():
    assert {pokemon.level for pokemon in teams_in(Battles(VGC, 1, teams=PLAIN), 0)[0]} == {50}


@pytest.mark.parametrize(
    ("format", "teams", "words"),
    [
        (SINGLES, "no-such-file.txt", "cannot read no-such-file.txt"),
        (SINGLES, "", "no team"),
        (SINGLES, [], "empty"),
        (SINGLES, 6, "expected a team"),
        (SINGLES, {"p3": PLAIN}, "'p1' and 'p2'"),
        (SINGLES, {"p2": "Garchmop\n- Tackle"}, "p2's teams.*Garchomp"),
        (SINGLES, TEAM + OTHER, "1 to 6"),
        (SINGLES, lambda: [PLAIN, IDLE], "expected one team"),
        (SINGLES, lambda: None, "expected a team"),
        (DOUBLES, pack_team(TEAM[:1]), "at least 2"),
    ],
)
def test_bad_teams_are_refused_by_name(format, teams, words):
    with pytest.raises(TeamError, match=words):
        Battles(format, 1, teams=teams)
