import hashlib
import json
import pickle
import zlib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.batch.playing import DOUBLES, IDLE, PLAIN, SINGLES, examples, formats, play, seeds, state
from vecbattle import Battles
from vecbattle.batch import saving
from vecbattle.batch.battles import store_of
from vecbattle.protocol.seeds import current_seed
from vecbattle.teams import PokemonSet, TeamError

FIXTURES = Path(__file__).parent / "saved"
SAVED = (FIXTURES / "v1-doubles.batch").read_bytes()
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


@pytest.mark.parametrize("name", ["v1-singles", "v1-doubles"])
def test_files_of_every_version_still_load_and_go_on(name):
    """The JSON holds the input logs of the batch played on to its end, and where Showdown's generator ended."""
    battles = play(Battles.load(FIXTURES / f"{name}.batch"))
    ends = [
        {"input": battles.input_log(row), "seed": current_seed(store_of(battles).battle(row).rng)}
        for row in range(len(battles))
    ]
    assert ends == json.loads((FIXTURES / f"{name}.json").read_text())


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "not a saved batch"),
        (pickle.dumps([1]), "not a saved batch"),
        (saving.MAGIC, "cut short"),
        (SAVED[:-1], "cut short"),
        (SAVED + b"\0", "damaged"),
        (saving.MAGIC + b"\2" + SAVED[HEAD:], "format 2"),
        (sealed(CONTENT[:-4]), "wrong length"),
        (sealed(CONTENT[:-4] + bytes([50] * 4)), "battle 2 plays differently"),
        (sealed(CONTENT.replace(b"Snorlax", b"Rattata")), "cannot be read"),
        (sealed(CONTENT.replace(b"Snorlax", b"Slaking")), "plays differently"),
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


def test_a_failed_save_names_the_path(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"missing.saved"):
        Battles(SINGLES, 1).save(tmp_path / "missing" / "saved")
