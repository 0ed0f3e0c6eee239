import hashlib
import json
import pickle
import warnings
import zlib
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.batch.playing import DOUBLES, IDLE, PLAIN, SINGLES, choices, examples, formats, play, seeds, state
from vecbattle import Battles
from vecbattle.batch import saving
from vecbattle.batch.battles import store_of
from vecbattle.batch.history import History, HistoryEntry, entries, record_action
from vecbattle.jit import kernel
from vecbattle.protocol.seeds import current_seed
from vecbattle.teams import PokemonSet, TeamError

FIXTURES = Path(__file__).parent / "saved"
SAVED = (FIXTURES / "v2-doubles.batch").read_bytes()
HEAD = len(saving.MAGIC) + 1
CONTENT = zlib.decompress(SAVED[HEAD + 32 :])
json_values = st.recursive(st.none() | st.integers() | st.floats() | st.text(max_size=4), st.lists, max_leaves=3)


def idle_team():
    return IDLE


def sealed(content):
    """A file with the right checksum, whatever is in it."""
    packed = zlib.compress(content)
    return SAVED[:HEAD] + hashlib.sha256(packed).digest() + packed


def loads_or_is_refused(data):
    try:
        with warnings.catch_warnings(action="ignore"):
            store = saving.restore(data, 1)
    except ValueError as error:
        assert "saved batch" in str(error)
    else:
        assert store.count == 3 and store.masks.any(axis=-1).all()


@examples(12)
@given(formats, seeds, st.integers(0, 90), st.sampled_from(["choose", "auto"]))
def test_a_saved_batch_continues_identically(format, seed, steps, team_preview):
    battles = play(Battles(format, 6, seed, first_index=steps, team_preview=team_preview), steps)
    battles.reset([1])
    twin = pickle.loads(pickle.dumps(battles))
    assert bytes(store_of(twin).battle(0)) == bytes(store_of(battles).battle(0))
    for each in (battles, twin):
        play(each, 20).reset([1, 2])
    assert state(play(twin, 20)) == state(play(battles, 20))
    assert twin.input_log(0) == battles.input_log(0)


def test_a_large_batch_loads_on_several_threads(tmp_path):
    battles = play(Battles(DOUBLES, 300), 9)
    battles.save(str(tmp_path / "saved"))
    assert state(Battles.load(str(tmp_path / "saved"), threads=2)) == state(battles)
    assert [path.name for path in tmp_path.iterdir()] == ["saved"]


@pytest.mark.parametrize("name", ["# one", "// two", "[{", "gen9ou]three", "[gen9] x", "=== four ===", "Flabébé ♀"])
def test_nicknames_survive_saving(name):
    battles = Battles(SINGLES, 1, teams=PokemonSet("Mew", name=name, moves=("Tackle",)))
    twin = pickle.loads(pickle.dumps(battles))
    assert twin.input_log(0) == battles.input_log(0) and f"|switch|p1a: {name}|" in twin.log(0)


def test_a_callable_is_pickled_but_must_be_given_again_to_load(tmp_path):
    battles = play(Battles(SINGLES, 2, teams={"p1": PLAIN, "p2": idle_team}), 4)
    battles.save(tmp_path / "saved")
    without = Battles.load(tmp_path / "saved")
    assert without.input_log(1) == battles.input_log(1)
    with pytest.raises(TeamError, match="give `load` its `teams=`"):
        without.reset()
    twins = [pickle.loads(pickle.dumps(battles)), Battles.load(tmp_path / "saved", teams={"p2": idle_team})]
    for each in (battles, *twins):
        each.reset()
    assert state(twins[0]) == state(twins[1]) == state(battles)


@pytest.mark.parametrize("name", ["v1-singles", "v1-doubles", "v2-singles", "v2-doubles"])
def test_files_of_every_version_still_load_and_go_on(name):
    """The JSON holds the input logs of the batch played on to its end, and where Showdown's generator ended."""
    battles = play(Battles.load(FIXTURES / f"{name}.batch"))
    ends = [
        {"input": battles.input_log(row), "seed": current_seed(store_of(battles).battle(row).rng)}
        for row in range(len(battles))
    ]
    assert ends == json.loads((FIXTURES / f"{name[3:]}.json").read_text())


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "not a saved batch"),
        (pickle.dumps([1]), "not a saved batch"),
        (saving.MAGIC, "cut short"),
        (SAVED[:-1], "cut short"),
        (SAVED + b"\0", "damaged"),
        (saving.MAGIC + b"\3" + SAVED[HEAD:], "format 3"),
        (sealed(CONTENT[:-4]), "wrong length"),
        (sealed(CONTENT.replace(b'"sides": 2', b'"sides": 4')), "sides and slots"),
        (sealed(CONTENT.replace(b"Snorlax", b"Snorlux")), "cannot be read"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_damaged_and_foreign_files_are_refused_with_their_name(tmp_path, data, words):
    (tmp_path / "bad.batch").write_bytes(data)
    with pytest.raises(ValueError, match=f"bad.batch: .*{words}"):
        Battles.load(tmp_path / "bad.batch")


@examples(100)
@given(st.integers(0, len(SAVED) - 1), st.integers(1, 255))
def test_any_changed_byte_is_noticed(place, change):
    with pytest.raises(ValueError, match="batch"):
        saving.restore(SAVED[:place] + bytes([SAVED[place] ^ change]) + SAVED[place + 1 :], 1)


@examples(200)
@given(st.integers(0, len(CONTENT) - 1) | st.integers(CONTENT.index(b"\n"), len(CONTENT) - 1), st.binary(max_size=4))
def test_nothing_in_a_file_with_a_good_checksum_is_trusted(place, patch):
    loads_or_is_refused(sealed(CONTENT[:place] + patch + CONTENT[place + len(patch) :]))


@examples(150)
@given(st.sampled_from(sorted(json.loads(CONTENT.partition(b"\n")[0]))), json_values)
def test_no_field_of_the_header_is_trusted(key, value):
    line, _, body = CONTENT.partition(b"\n")
    loads_or_is_refused(sealed(json.dumps(json.loads(line) | {key: value}).encode() + b"\n" + body))


@pytest.mark.parametrize("format", [SINGLES, DOUBLES])
def test_a_row_that_now_plays_differently_is_cut_short_and_keeps_its_choices(format, tmp_path):
    """A changed team in the file stands for a corrected rule: row 1 loses a move that it goes on to use."""
    battles, other = Battles(format, 3, teams=PLAIN), Battles(format, 1, teams=IDLE)
    harden, growl = (9, 6) if format == SINGLES else ([24, 24], [9, 9])
    other.step([[growl, growl]])
    other.reseed([2**64 - 5])
    before = other.input_log(0).split("\n")[3:]
    other.step([[harden, growl]])
    other.step([[np.full_like(growl, -2), growl]])
    play(battles, 3).copy_from(other, [0], [1])
    content = zlib.decompress(saving.dump(store_of(battles))[HEAD + 32 :])
    (tmp_path / "saved").write_bytes(sealed(content.replace(b', "Harden"', b"").replace(b',"Harden"', b"")))
    with pytest.warns(UserWarning, match="1 of 3 saved battles play differently .* row 1[.]") as caught:
        loaded = Battles.load(tmp_path / "saved")
    assert [each.filename for each in caught] == [__file__]
    assert state(loaded, [0, 2]) == state(battles, [0, 2]) and loaded.input_log(2) == battles.input_log(2)
    assert choices(loaded, 1) == before
    expected = {1: [[growl, growl], 2**64 - 5, [harden, growl], [np.full_like(growl, -2).tolist(), growl]]}
    assert loaded.saved_choices() == expected
    play(loaded, 2).save(tmp_path / "saved")
    with warnings.catch_warnings(action="error"):
        again = Battles.load(tmp_path / "saved")
    assert state(again) == state(loaded) and again.saved_choices() == expected
    assert again.clone([1]).saved_choices() == {0: expected[1]}
    again.reset([1])
    assert again.saved_choices() == {}


def test_a_released_file_whose_battles_end_differently_loads_with_one_warning(tmp_path):
    old = (FIXTURES / "v1-doubles.batch").read_bytes()
    content = zlib.decompress(old[HEAD + 32 :]).replace(b"Snorlax", b"Slaking")
    (tmp_path / "saved").write_bytes(old[:HEAD] + sealed(content)[HEAD:])
    with pytest.warns(UserWarning, match="play differently") as caught:
        battles = Battles.load(tmp_path / "saved")
    assert len(caught) == 1 and battles.saved_choices() and play(battles).done.all()


@kernel
def record(history: History, action: int) -> None:
    record_action(history, action)


def test_a_history_holds_any_action_of_triples():
    history, steps = History(), np.resize(np.arange(-2, 256), (44, 2 * 3)).tolist()
    for action in np.ravel(steps).tolist():
        record(history, action)
    data = bytes(history.data)[: history.length]
    assert [list(entry.actions) for entry in entries(HistoryEntry(), data, 2 * 3)] == steps


def test_a_failed_save_names_the_path(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"missing.+saved"):
        Battles(SINGLES, 1).save(tmp_path / "missing" / "saved")
