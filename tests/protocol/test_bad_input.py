"""Any line gets an answer or a clear error, and an error leaves the battle as it was."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vecbattle.protocol.simulator import BattleFaultError, Simulator

START = '>start {"formatid":"gen9ou","seed":[1,2,3,4]}'


def begun(format_id="gen9randombattle", seed=0):
    simulator = Simulator()
    options = {"formatid": format_id, "seed": [1, 2, 3, seed], "p1": {"seed": f"a{seed}"}, "p2": {"seed": f"b{seed}"}}
    simulator.write(f">start {json.dumps(options)}")
    return simulator


def state(simulator):
    match = simulator.match
    return bytes(simulator.battle), list(match.input_log), list(match.lines), repr(match.players)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (">dance", "unknown command '>dance'"),
        (">eval 1", "not supported"),
        (">p3 move 1", "has no p3"),
        (">start", "JSON is broken"),
        (">start [1]", "JSON object"),
        pytest.param(">start " + "[" * 100_000, "JSON is broken", id="nested"),
        (">start {}", "needs a format"),
        ('>start {"formatid":"gen9uo"}', "nearest are gen9"),
        ('>start {"formatid":"gen9ou@@@Scalemons Mod"}', "not supported"),
        ('>start {"formatid":"gen9ou","seed":[1,2,3]}', "seed '1,2,3'"),
        ('>start {"formatid":"gen9ou","seed":[1,2,3,65536]}', "0 to 65535"),
        ('>start {"formatid":"gen9ou","forceRandomChance":false}', "forceRandomChance"),
        ('>start {"formatid":"gen9ou","rated":"a\\n|win|me"}', "cannot carry"),
        ('>start {"formatid":"gen9ou","p1":{},"p2":{"team":"Mewtow||||Tackle|||||||"}}', "did you mean Mewtwo"),
        ('>start {"formatid":"gen9ou","p1":{"team":[]}}', "1 to 6"),
        ('>start {"formatid":"gen9ou","p1":{"team":[{"species":"Mew"}]}}', "1 to 4 moves"),
        ('>start {"formatid":"gen9ou","p1":{"team":"Syclant||||Tackle|||||||"}}', "fan-made"),
        ('>player p1 {"name":"new","team":"Mew||||Tackle|||||||"}', "already has a team"),
        ('>player p1 {"name":"a|b"}', "cannot carry"),
        ('>player p1 {"name":"a\\nb"}', "cannot carry"),
        ('>player p1 {"name":"\\ud800"}', "cannot carry"),
        ('>player p1 {"avatar":["a"]}', "must be text"),
        (">player p9 {}", "expected p1 or p2"),
        (">forcewin nobody", "expected p1 or p2"),
        (">forcelose", "expected p1 or p2"),
        (">reseed sodium,xyz", "seed 'sodium,xyz'"),
        (">chat a|b\rc", "cannot carry"),
        (">p1 move 1\n>p2 move 1", "one line at a time"),
    ],
)
def test_a_malformed_line_names_its_fault_and_keeps_the_battle(line, cause):
    simulator = begun()
    before = state(simulator)
    with pytest.raises(ValueError, match=cause):
        simulator.write(line)
    assert state(simulator) == before


def test_only_versions_come_before_start():
    assert Simulator().write(">version 1a2b") == Simulator().write(">version-origin 3c4d") == []
    with pytest.raises(ValueError, match="no battle has started"):
        Simulator().write(">p1 move 1")


@pytest.mark.parametrize("line", [">p1 move 1", ">forcetie", ">tiebreak", ">requestteam p1", ">show-openteamsheets"])
def test_a_missing_player_is_named(line):
    simulator = Simulator()
    simulator.write(START)
    with pytest.raises(ValueError, match="p1 has not joined"):
        simulator.write(line)


def test_a_faulty_battle_stops_but_gives_its_input():
    simulator = begun()
    simulator.battle.fault = True
    with pytest.raises(BattleFaultError):
        simulator.write(">p1 default")
    assert ">player p2" in simulator.write(">requestlog")[0]
    assert simulator.write(START)


WORDS = "move switch team pass default undo testfight terastallize mega 0 1 2 3 4 6 7 -1 -2 +1 3412 , protect".split()
words = st.lists(st.sampled_from(WORDS) | st.text(max_size=3), max_size=5).map(" ".join)
slot_choices = st.from_regex(r"move [1-4]( -?[12])?( terastallize)?|switch [1-6]|pass|default", fullmatch=True)
choices = st.just("default") | words | st.lists(slot_choices, min_size=1, max_size=2).map(", ".join)
keys = st.sampled_from("formatid seed rated p1 p2 name team avatar rating species moves level evs".split())
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5) | st.sampled_from(["gen9ou", "Mew"]),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(keys, inner, max_size=4),
    max_leaves=6,
)
objects = st.dictionaries(keys, values, max_size=4)
COMMANDS = "start player forcewin forcelose reseed chat requestteam requestlog tiebreak show-openteamsheets".split()
choice_lines = st.builds(">{} {}".format, st.sampled_from(["p1", "p2"]), choices)
other_lines = st.one_of(
    st.builds(">{} {}".format, st.sampled_from(COMMANDS), st.sampled_from(["p1", "1,2,3,4"]) | st.text(max_size=8)),
    objects.map(lambda options: f">start {json.dumps({'formatid': 'gen9ou'} | options)}"),
    objects.map(lambda options: f">player p2 {json.dumps(options)}"),
    st.text(max_size=8),
)
formats = st.sampled_from(["gen9randombattle", "gen9bssregi", "gen9randomdoublesbattle", "gen9vgc2025regi"])
fuzz = settings(max_examples=60, deadline=None, derandomize=True, database=None)


def assert_well_formed(messages):
    for message in messages:
        kind, *lines = message.encode().decode().splitlines()
        assert kind in ("update", "sideupdate", "end", "requesteddata")
        if kind == "update":
            assert all(line.startswith("|") for line in lines)
        elif kind == "sideupdate":
            assert len(lines) == 2


@fuzz
@given(formats, st.integers(0, 99), st.lists(choice_lines.filter(lambda line: "\n" not in line), min_size=20))
def test_any_choice_is_answered_in_the_protocol(format_id, seed, lines):
    simulator = begun(format_id, seed)
    for line in lines:
        assert_well_formed(simulator.write(line))


@fuzz
@given(formats, st.lists(choice_lines | other_lines, min_size=10, max_size=30))
def test_any_line_is_answered_or_refused_without_loss(format_id, lines):
    simulator = begun(format_id)
    for line in lines:
        before = state(simulator)
        try:
            messages = simulator.write(line)
        except ValueError as error:
            assert str(error) and state(simulator) == before
        else:
            assert_well_formed(messages)
