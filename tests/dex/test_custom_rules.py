import pytest

import vecbattle
from vecbattle.dex.custom_formats import with_rules
from vecbattle.dex.files import table
from vecbattle.dex.formats import find_format
from vecbattle.dex.rule_tables import rule_table
from vecbattle.protocol.announcements import format_lines
from vecbattle.protocol.simulator import battle_log
from vecbattle.teams.convert import to_builds
from vecbattle.teams.pools import bundled_pool, named_pool


def test_the_rules_of_every_format_come_out_as_on_showdown():
    for key, entry in table("formats").items():
        assert with_rules(entry, rule_table(entry, entry["ruleset"])) == entry, key


def test_every_rule_can_be_announced():
    for key in ("gen4customgame", "gen9championscustomgame"):
        for rule in table(f"{find_format(key).mod}/rules").values():
            if "announces" in rule:
                custom = find_format(f"{key}@@@{rule['name']}{'=1' * ('hasValue' in rule)}")
                assert any(line.startswith(f"|rule|{rule['announces']}: ") for line in format_lines(custom, False))


def test_a_rule_that_changes_nothing_is_left_out_of_the_id():
    assert find_format("[Gen 9] OU@@@ Inverse Mod , !Sleep Clause Mod").id == "gen9ou@@@Inverse Mod"
    assert "cancelmod" in find_format("gen9ou@@@Cancel Mod,!Standard").rule_ids
    assert find_format("gen9ou@@@Team Preview").id == find_format("gen9ou@@@").id == "gen9ou"


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ("Scalemons Mod", "'Scalemons Mod' is refused: it is not supported"),
        ("Invers Mod", "did you mean Inverse Mod"),
        ("-Pikablue", "nothing is named 'Pikablue'"),
        ("-Metronome", "move:metronome or item:metronome"),
        ("-", "nothing is named ''"),
        ("!", "not supported"),
        ("Max Level", "needs a positive whole number"),
        ("Inverse Mod = 2", "takes no value"),
        ("Max Level = 50,Max Level = 60", "write '!! Max Level = 60'"),
        ("!! Max Level = 50", "has nothing to replace"),
        ("Adjust Level = 10000", "highest level is 9999"),
        ("Picked Team Size = 7", "from 1 to 6, not 7"),
        ("Force Open Team Sheets,!Team Preview", "needs Team Preview"),
        ("-Mew|win|me", "cannot carry"),
        ("-Mew," * 1000, "up to 500 custom bans"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_rule_is_refused_by_name(rules, message):
    with pytest.raises(ValueError, match=message):
        find_format(f"gen9ou@@@{rules}")


def test_bans_are_announced_as_text():
    log = battle_log('>start {"formatid":"gen9ou@@@-<Mew,+Shadow Tag,-Drizzle ++ Swift Swim","p1":{},"p2":{}}')
    assert "3 custom rules:</strong></summary> -&lt;Mew, +Shadow Tag, -Drizzle ++ Swift Swim</details>" in log


def test_bundled_teams_follow_the_rules_for_size_and_level():
    pool = bundled_pool("gen9ou@@@Max Team Size = 3,Adjust Level = 5,Max Move Count = 2")
    team = pool.team(7)
    assert [(each.level, len(each.moves)) for each in team] == [(5, 2)] * 3
    assert pool.builds[pool.teams[7]].tobytes() == to_builds(team, max_level=100).tobytes()
    assert named_pool(pool.name).digest == pool.digest != bundled_pool("gen9ou").digest
    assert bundled_pool("gen9ou@@@Inverse Mod") is bundled_pool("gen9ou")


def test_a_batch_keeps_its_rules_when_saved(tmp_path):
    name = "gen9randombattle@@@Inverse Mod,Max Team Size = 2"
    battles = vecbattle.Battles(name, 2, seed=1)
    battles.step(battles.random_actions())
    battles.save(tmp_path / "battles")
    loaded = vecbattle.Battles.load(tmp_path / "battles")
    assert loaded.format == name and loaded.input_log(0) == battles.input_log(0)
    log = battle_log(loaded.input_log(0))
    assert "|rule|Inverse Mod" in log and "|teamsize|p1|2" in log
