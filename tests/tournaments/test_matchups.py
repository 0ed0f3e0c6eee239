import csv
import io
import json
from collections import Counter
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

import vecbattle
from vecbattle.cli import main
from vecbattle.players import Pool
from vecbattle.teams import TeamError, export_team, pack_team
from vecbattle.teams.pools import bundled_pool

OU, VGC = "gen9ou", "gen9vgc2025regi"
WEAK = "Magikarp\n- Splash\n"
STRONG = "Garchomp\n- Dragon Claw\n"


def pool_teams(format_id, count):
    return [bundled_pool(format_id).team(index) for index in range(count)]


def battles_in(score):
    return score.wins + score.losses + score.ties


def command(*arguments, exit_code=0):
    result = CliRunner().invoke(main, ["matchups", "--format", OU, "--battles", "6", *map(str, arguments)])
    assert result.exit_code == exit_code, result.output
    return result.stdout if not exit_code else result.output


def test_every_team_meets_every_other_at_any_thread_count():
    result = vecbattle.matchups(pool_teams(OU, 5), OU, 75, threads=1)
    assert result == vecbattle.matchups(pool_teams(OU, 5), OU, 75, threads=3)
    assert result.scores != vecbattle.matchups(pool_teams(OU, 5), OU, 75, seed=1).scores
    for name, row in result.scores.items():
        assert len(row) == 4 and battles_in(result.ranking[name]) == 300
        assert sum(battles_in(pick.score) for pick in result.leads[name]) == 300
        assert sum(pick.score.wins for pick in result.leads[name]) == result.ranking[name].wins
        assert all(score.wins == result.scores[other][name].losses for other, score in row.items())
    rates = [score.win_rate for score in result.ranking.values()]
    assert rates == sorted(rates, reverse=True) and not result.picks


def test_the_battles_are_those_of_a_rollout():
    first, second = pool_teams(OU, 2)
    sides = [{"p1": first, "p2": second}, {"p1": second, "p2": first}]
    played = [
        vecbattle.rollout(OU, 1, 7, p1="heuristic", p2="heuristic", teams=sides[index % 2], first_index=index)
        for index in range(20)
    ]
    wins = sum(each.p2_wins if index % 2 else each.p1_wins for index, each in enumerate(played))
    assert vecbattle.matchups([first, second], OU, 20, 7).scores["team 1"]["team 2"].wins == wins


@pytest.mark.parametrize("format_id", [OU, VGC])
def test_a_player_in_a_batch_plays_as_the_compiled_one_does(format_id):
    teams = pool_teams(format_id, 3)
    in_batches = vecbattle.matchups(teams, format_id, 30, player=Pool(["heuristic", "heuristic"]))
    assert in_batches == vecbattle.matchups(teams, format_id, 30)


def test_a_policy_is_scored_on_its_own_leads():
    def last_legal(seen):
        return seen["action_mask"].shape[1] - 1 - seen["action_mask"][:, ::-1].argmax(1)

    teams = pool_teams(OU, 2)
    (lead,) = vecbattle.matchups(teams, OU, 4, player=last_legal).leads["team 1"]
    assert (lead.leads, lead.back) == ((teams[0][-1].species,), ())


def test_the_best_lead_is_the_one_that_wins():
    teams = {"mine": f"{WEAK}\n{STRONG}", "theirs": "Mew\n- Splash"}
    result = vecbattle.matchups(teams, f"{OU}@@@Picked Team Size = 1", 40)
    best, worst = result.leads["mine"]
    assert (best.leads, best.score.win_rate, worst.leads) == (("Garchomp",), 1, ("Magikarp",))


def test_vgc_has_leads_and_picks():
    teams = pool_teams(VGC, 2)
    result = vecbattle.matchups(teams, VGC, 1500)
    leads, picks = result.leads["team 1"], result.picks["team 1"]
    assert (len(leads), len(picks)) == (15, 90)
    assert all(len({*pick.leads, *pick.back}) == 4 for pick in picks)
    assert [pick.score.low for pick in picks] == sorted((pick.score.low for pick in picks), reverse=True)
    assert not vecbattle.matchups(teams, VGC, 2, team_preview="auto").leads


def test_teams_against_a_field():
    result = vecbattle.matchups({"weak": WEAK, "strong": STRONG}, OU, 10, against=["Pichu\n- Tackle", "Mew\n- Pound"])
    assert [list(row) for row in result.scores.values()] == [["opponent 1", "opponent 2"]] * 2
    assert [(name, score.wins) for name, score in result.ranking.items()] == [("strong", 20), ("weak", 0)]


def test_names_come_from_headings_lines_and_files(tmp_path):
    packed = pack_team(pool_teams(OU, 1)[0])
    (tmp_path / "backup.txt").write_text(f"=== [gen9ou] Rain ===\n\n{STRONG}\n=== [gen9ou] Rain ===\n\n{WEAK}")
    (tmp_path / "lines.txt").write_text(f"gen9ou]Sun|{packed}\n{packed}\n")
    (tmp_path / "stall.txt").write_text(export_team(pool_teams(OU, 1)[0]), "utf-8")
    assert list(json.loads(command(tmp_path, "--json"))["scores"]) == ["Rain", "Rain (2)", "Sun", "lines 2", "stall"]


def test_names_stay_text():
    risky = ["=1+1", "+A1", "-2", "@SUM(A1)", "007", "TRUE", "May 2024"]
    plain = ['a,"b";=c', "Mayhem", "x<script>&", "Flabébé"]
    result = vecbattle.matchups({**dict.fromkeys(risky + plain, STRONG), "\t=two\nlines\x1b": WEAK}, OU, 2)
    rows = list(csv.DictReader(io.StringIO(result.as_csv())))
    assert {row["team"] for row in rows} == {*(f"'{name}" for name in [*risky, "=two lines"]), *plain}
    assert Counter(row["kind"] for row in rows) == {"ranking": 12, "matchup": 132, "leads": 12}
    image = ElementTree.fromstring(result.heat_map())
    assert {*risky, *plain} <= {text.text for text in image.findall("{*}text")}
    assert len(image.findall("{*}g")) == 132


def test_the_command(tmp_path):
    (tmp_path / "weak.txt").write_text(WEAK)
    (tmp_path / "strong.txt").write_text(STRONG)
    image = tmp_path / "map.svg"
    table = command(tmp_path / "weak.txt", tmp_path / "strong.txt", "--heat-map", image)
    assert table.splitlines()[3].split() == "1 strong 100.0% 61.0% to 100.0% 6 0 0".split()
    assert "strong against weak: 100.0%" in image.read_text("utf-8")
    rows = command(tmp_path / "weak.txt", "--against", tmp_path / "strong.txt", "--csv").splitlines()
    assert rows[2].startswith('"matchup","weak","strong","",0,6,0,0.0,')
    assert "must end in .svg" in command(tmp_path, "--heat-map", "map.png", exit_code=2)
    assert "at least 2 teams" in command(tmp_path / "weak.txt", exit_code=1)


def test_bad_teams_are_refused_by_name():
    with pytest.raises(TeamError, match=r"the team 'short': .*at least 2"):
        vecbattle.matchups({"whole": pool_teams(VGC, 1), "short": WEAK}, VGC)
    with pytest.raises(TeamError, match="from 1 to 1,000 teams, and there are 1,001"):
        vecbattle.matchups(pool_teams(OU, 1) * 1001, OU)
