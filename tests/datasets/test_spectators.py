"""Rows that are rebuilt from a spectator's log."""

import json
import re

import numpy as np
import pytest

import vecbattle
from tests.datasets.accuracy import compare, meaning
from tests.datasets.playing import differences, own_logs, played, rows_of, showdowns_logs, write_logs
from vecbattle.datasets import NO_ACTION, Doubt
from vecbattle.dex.ids import FIRST_ITEM, NAMES
from vecbattle.protocol.simulator import battle_log
from vecbattle.view import observation_layout

OURS = """Snorlax @ Leftovers\nAbility: Thick Fat\n- Body Slam\n- Curse\n- Outrage\n- Baton Pass

Abomasnow\nAbility: Snow Warning\n- Pain Split\n- Blizzard"""
THEIRS = """Ambipom\nAbility: Technician\n- Fake Out\n- Growl\n- {move}

Blissey @ {item}\nAbility: Natural Cure\n- Splash\n- {move}"""
CHOICES = [  # p1's, then p2's
    ("team 1", "team 1"),
    ("move curse", "move fakeout"),
    ("move curse", "move growl"),
    ("move batonpass", "move growl"),
    ("switch 2", None),
    ("move painsplit", "switch 2"),
    ("switch 2", "move splash"),
    ("move bodyslam", "move splash"),
]


def input_log(choices, ours=OURS, theirs=THEIRS, format="gen9ou", move="Tail Whip", item="Shed Shell"):
    teams = {"p1": ours, "p2": theirs.format(move=move, item=item)}
    lines = [f">p{number} {choice}" for pair in choices for number, choice in enumerate(pair, 1) if choice]
    return "\n".join([vecbattle.Battles(format, teams=teams).input_log(0), *lines, ">forcelose p2"])


def spectated(*arguments, **options):
    return battle_log(input_log(*arguments, **options), "spectator") + "\n"


def of_player(rows, player):
    return {name: values[rows["player"] == player] for name, values in rows.items()}


@pytest.mark.parametrize(
    ("format", "count", "player"),
    [
        ("gen9randombattle", 20, "random"),
        ("gen9ou", 8, "heuristic"),
        ("gen9vgc2025regi", 25, "heuristic"),
        ("gen9randomdoublesbattle", 10, "random"),
        ("gen1ou", 6, "heuristic"),
    ],
)
def test_every_unflagged_action_is_the_one_chosen(format, count, player, tmp_path):
    battles = played(format, count, player, player)
    counts, wrong = compare(battles, write_logs(tmp_path / "logs", own_logs(battles)), tmp_path)
    assert wrong == []
    assert counts["unflagged"] > 0.8 * counts["shown"] > 100


def test_in_gen_1_sleep_ends_a_recharge(tmp_path):
    teams = {"p1": "Pidgeot\n- Hyper Beam\n\nTauros\n- Body Slam", "p2": "Exeggutor\n- Sleep Powder"}
    battles = vecbattle.Battles("gen1ou", 4, teams=teams)
    while not battles.done.all():
        battles.step((battles.mask * np.arange(battles.mask.shape[-1])).argmax(-1) * battles.to_act)
    assert "|-mustrecharge|" in battles.log(0) and "|-status|p1a: Pidgeot|slp" in battles.log(0)
    counts, wrong = compare(battles, write_logs(tmp_path / "logs", own_logs(battles)), tmp_path)
    assert wrong == [] and counts["unflagged"] >= 8


def test_so_it_is_in_the_real_showdowns_logs(needs_node, tmp_path):
    battles = played("gen9vgc2025regi", 5)
    counts, wrong = compare(battles, write_logs(tmp_path / "logs", showdowns_logs(battles)), tmp_path)
    assert wrong == [] and counts["unflagged"] > 20


def test_a_flinch_is_flagged_and_later_lines_fill_in_the_players_own_set(tmp_path):
    rows, layout = (
        of_player(rows_of([spectated(CHOICES)], tmp_path, observation="ids"), 0),
        observation_layout("gen9ou", "ids"),
    )
    named = [
        meaning(layout, seen, 0, action, False)
        for seen, action in zip(rows["observation"], rows["action"], strict=True)
    ]
    moves = [(name, 0, 0) for name in ("Curse", "Baton Pass", "Pain Split", "Body Slam")]
    assert named[:1] + named[2:] == ["Snorlax", *moves[:2], "Abomasnow", moves[2], "Snorlax", moves[3]]
    assert rows["flags"].tolist() == [0, Doubt.ACTION_NOT_SHOWN, 0, 0, 0, 0, 0, 0]
    assert rows["action"][1] == NO_ACTION and np.flatnonzero(rows["candidates"][1]).tolist() == [6, 7, 8, 9]
    first = rows["observation"][0]
    assert {"Curse", "Baton Pass", "Body Slam"} <= {NAMES[move] for move in first[layout.slices["team.0.moves"]]}
    assert rows["guessed"].min() > 0 and set(rows["result"]) == {1}


def test_a_team_sheet_gives_the_players_own_set(tmp_path):
    log = battle_log(input_log(CHOICES).replace("\n>p1 team", "\n>show-openteamsheets\n>p1 team"), "spectator")
    layout, seen = observation_layout("gen9ou", "ids"), rows_of([log], tmp_path, observation="ids")["observation"][0]
    assert [NAMES[move] for move in seen[layout.slices["team.0.moves"]]] == [
        "Body Slam",
        "Curse",
        "Outrage",
        "Baton Pass",
    ]
    assert NAMES[FIRST_ITEM + seen[layout.slices["foes.1.item"]][0]] == "Shed Shell"


@pytest.mark.parametrize("observation", ["vector", "ids"])
@pytest.mark.parametrize("make", [spectated, input_log])
def test_what_the_foe_reveals_later_or_never_changes_no_observation(make, observation, tmp_path):
    choices = [*CHOICES, ("move curse", "move 2"), ("move curse", "move 2")]
    logs = make(choices), make(choices, move="Calm Mind", item="Heavy-Duty Boots")
    first, second = (
        of_player(rows_of([log], tmp_path / str(number), observation=observation, events=True), 0)
        for number, log in enumerate(logs)
    )
    for name in ("observation", "events"):
        assert (first[name] == second[name]).all(axis=1).tolist() == [True] * 9 + [False]
    assert np.array_equal(first["action_mask"], second["action_mask"])


def test_the_order_of_a_guessed_team_does_not_tell_what_comes_next(tmp_path):
    rows = rows_of(own_logs(played("gen9randombattle", 30)), tmp_path)
    seats = list(zip(rows["battle"], rows["player"], strict=True))
    for actions in (range(1, 6), range(6, 10)):
        firsts = dict(
            reversed([(seat, action) for seat, action in zip(seats, rows["action"], strict=True) if action in actions])
        )
        assert set(firsts.values()) == set(actions)


def test_a_team_with_illusion_is_flagged(tmp_path):
    ours = "Zoroark\nAbility: Illusion\n- Nasty Plot\n\nSnorlax\nAbility: Thick Fat\n- Curse"
    rows = rows_of([spectated([("team 1", "team 1"), ("move 1", "move growl")], ours)], tmp_path)
    assert (rows["flags"] == Doubt.IDENTITY * (rows["player"] == 0)).all()


def test_a_target_is_not_trusted_after_follow_me(tmp_path):
    team = "Clefable\nAbility: Unaware\n- Follow Me\n- Pound\n\nSnorlax\nAbility: Thick Fat\n- Curse\n- Tackle"
    choices = [
        ("team 12", "team 12"),
        ("move 2 2, move 2 1", "move 2 1, move 2 2"),
        ("move 2 2, move 1", "move 1, move 1"),
    ]
    rows = of_player(rows_of([spectated(choices, team, team, "gen9doublesou")], tmp_path), 0)
    assert rows["flags"].tolist() == [0, 0, Doubt.TARGET_NOT_SHOWN]
    assert ((rows["action"][1] - 7) % 5 - 2).tolist() == [2, 1] and rows["candidates"][2].sum(axis=1).tolist() == [3, 1]


def with_what_the_site_adds(log):
    chatter = [
        "|c|☆Player 1|gl |move|p1a: Snorlax|Explosion|p2a: Ambipom",
        "|c:|1700000000|+Watcher||win|Player 2",
        "|inactive|Player 2 has 120 seconds left.",
        "|inactiveoff|Battle timer is now OFF.",
        "|j| Watcher\n|l| Watcher\n|n| Guest 7|watcher\n|t:|1700000001\n|raw|<b>|turn|99</b>\n|html|<i>hello</i>",
        "|-hint|A hint.\n|-message|Player 2 is thinking.\n|badge|p1|gold|gen9ou|3-1\nPlain text",
    ]
    lines = [f"{line}\n{chatter[number % len(chatter)]}" for number, line in enumerate(log.strip().split("\n"))]
    ending = "|player|p2|\n|player|p1|Renamed|1|\n|-message|Player 2 forfeited.\n|win|Renamed"
    return "|j|☆Player 1\n|title|Player 1 vs. Player 2\n|rated|\n" + "\n".join(lines).replace(
        "\n|win|Player 1", f"\n{ending}"
    )


def in_older_spellings(log):
    changes = [
        (r"\|upkeep\n|\|teamsize\|.*\n|\|\[from\] Baton Pass", ""),
        ("Snowscape", "Snow"),
        (r"(\|-sethp\|[^|]*\|[^|]*)\|.*\n\|-sethp", r"\1"),
        (r"\[from\] ", "[from]"),
        (r"(\|turn\|.*)", r"\1\n|split\n|choice||\n|choice|move 1|\n|choice||move 1\n|choice|move 1|move 1"),
        (r"\[Gen 9\] OU", "OU\n|seed|1,2,3,4"),
    ]
    for old, new in changes:
        log, count = re.subn(old, new, log)
        assert count, old
    return log


def as_page(log):
    return '<!DOCTYPE html>\n<script type="text/plain" class="battle-log-data">' + log.replace("/", "\\/") + "</script>"


@pytest.mark.parametrize(
    "saved",
    [
        with_what_the_site_adds,
        in_older_spellings,
        as_page,
        lambda log: json.dumps({"log": log}),
        lambda log: "\ufeff" + log.replace("\n", " \r\n"),
        lambda log: log.replace("\n|\n", "\n"),
        lambda log: log.replace(": Snorlax", ": p2a: [Zzz] 💤"),
    ],
)
def test_a_log_as_it_was_saved_reads_as_a_clean_one(saved, tmp_path):
    log = spectated(CHOICES)
    clean, other = (
        rows_of([text], tmp_path / name, observation="ids", events=True)
        for name, text in (("a", log), ("b", saved(log)))
    )
    assert differences(clean, other) == []


def test_ratings_and_ids_come_from_wherever_the_site_puts_them(tmp_path):
    log = spectated(CHOICES)
    ladder = "|raw|Player 2's rating: 1301 &rarr; <strong>1280</strong><br />(-21 for losing)\n"
    logs = [
        ">battle-gen9ou-11\n" + log.replace("|Player 1||", "|Player 1|red|1650") + ladder,
        json.dumps({"id": "gen9ou-12", "rating": 1400, "log": log}),
        as_page(log.replace("|win|Player 1", "")).replace(
            "<script", '<input name="replayid" value="gen9ou-13" /><script'
        ),
    ]
    rows = rows_of(logs, tmp_path)
    columns = [rows[name].tolist() for name in ("battle", "name", "rating", "result")]
    assert set(zip(*columns, (rows["flags"] & Doubt.RESULT.value > 0).tolist(), strict=True)) == {
        ("gen9ou-11", "Player 1", 1650, 1, False),
        ("gen9ou-11", "Player 2", 1301, -1, False),
        ("gen9ou-12", "Player 1", 1400, 1, False),
        ("gen9ou-12", "Player 2", 1400, -1, False),
        ("gen9ou-13", "Player 1", 0, 0, True),
        ("gen9ou-13", "Player 2", 0, 0, True),
    }


def test_in_gen_1_a_frozen_pokemon_goes_on_owing_its_recharge(tmp_path):
    log = """|tier|[Gen 1] OU\n|start\n|switch|p1a: A|Tauros|100/100\n|switch|p2a: B|Lapras|100/100\n|turn|1
|move|p1a: A|Hyper Beam|p2a: B\n|-damage|p2a: B|60/100\n|-mustrecharge|p1a: A
|move|p2a: B|Blizzard|p1a: A\n|-damage|p1a: A|60/100\n|-status|p1a: A|frz\n|upkeep\n|turn|2
|cant|p1a: A|frz\n|move|p2a: B|Rest|p2a: B\n|upkeep\n|turn|3\n|cant|p1a: A|frz\n|tie"""
    rows = of_player(rows_of([log], tmp_path), 0)
    assert rows["action_mask"].sum(axis=1).tolist()[1:] == [1, 1] and not rows["flags"].any()
