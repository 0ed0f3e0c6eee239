import dataclasses
import json
import subprocess
import sys
from pathlib import Path

import pytest

from vecbattle import dex
from vecbattle.dex.files import table

RECORDED = json.loads(Path(__file__).with_name("recorded.json").read_bytes())


@pytest.mark.parametrize("kind", ["species", "move", "ability", "item"])
def test_entries_equal_showdowns(kind):
    for asked, expected in RECORDED[kind]:
        found = dataclasses.asdict(getattr(dex, kind)(asked))
        assert json.loads(json.dumps(found, default=sorted)) == expected


@pytest.mark.parametrize(
    ("look_up", "name"),
    [(dex.species, "species"), (dex.move, "moves"), (dex.ability, "abilities"), (dex.item, "items")],
)
def test_every_entry_is_found_by_its_name(look_up, name):
    for key, entry in table(f"gen9/{name}").items():
        assert look_up(entry["name"]).id == key


@pytest.mark.parametrize(
    ("spelling", "name"),
    [
        ("Flab\u00e9b\u00e9", "flabebe"),
        ("Wash Rotom", "Rotom-Wash"),
        ("Landorus (Therian Forme)", "Landorus-Therian"),
        ("Paldean Tauros (Aqua Breed)", "Tauros-Paldea-Aqua"),
        ("Indeedee♀", "Indeedee-F"),
        ("ＰＩＫＡＣＨＵ", "Pikachu"),
    ],
)
def test_spellings_that_showdown_misses(spelling, name):
    assert dex.species(spelling) == dex.species(name)


def test_unknown_names_get_suggestions():
    with pytest.raises(dex.UnknownNameError, match="unknown move 'Earthqauke'; did you mean Earthquake"):
        dex.move("Earthqauke")
    with pytest.raises(dex.UnknownNameError, match="did you mean Water"):
        dex.effectiveness("Fire", "Watter")
    with pytest.raises(dex.UnknownNameError):
        dex.item("???")  # not the Berry of Gen 2
    for name in ("", None, 25, "Leftovers"):
        with pytest.raises(dex.UnknownNameError):
            dex.species(name)


def test_effectiveness_equals_showdowns():
    for name, types, multipliers in RECORDED["effectiveness"]:
        for defender in (name, types, "/".join(types), dex.species(name)):
            assert {attack: dex.effectiveness(attack, defender) for attack in multipliers} == multipliers


def test_stats_equal_showdowns():
    for name, options, expected in RECORDED["stats"]:
        assert list(dex.stats(name, **options)) == expected


def test_spreads_by_stat_name():
    assert dex.stats("Mew", evs={"Speed": 252}, ivs={"atk": 0}) == dex.stats(
        "Mew", evs=[0, 0, 0, 0, 0, 252], ivs=[31, 0, 31, 31, 31, 31]
    )


@pytest.mark.parametrize("options", [{"level": 0}, {"evs": [4] * 5}, {"ivs": {"hp": 32}}, {"evs": {"luck": 4}}])
def test_bad_numbers_are_refused(options):
    with pytest.raises(ValueError):
        dex.stats("Mew", **options)


def test_lookups_load_no_heavy_library():
    code = "import sys, vecbattle.dex; vecbattle.dex.stats('Mew'); assert not {'numpy', 'numba'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True, cwd=Path(__file__).parents[2])


def test_each_generation_has_its_own_facts():
    assert dex.species("Magneton", gen=1).types == ("Electric",) and dex.species("Gengar", gen=2).abilities == ()
    assert dex.species("Gengar", gen="gen4ou").abilities == ("Levitate",)
    assert [dex.move("Bite", gen=gen).category for gen in (1, 3, 4)] == ["Physical", "Special", "Physical"]
    assert [dex.move("hp rock", gen=gen).category for gen in (2, 4)] == ["Physical", "Special"]
    assert [dex.effectiveness("Ghost", "Alakazam", gen=gen) for gen in (1, 2)] == [0, 2]
    assert [dex.effectiveness("Dark", "Steel", gen=gen) for gen in (5, 6)] == [0.5, 1]


@pytest.mark.parametrize(
    ("look_up", "name"), [(dex.species, "Mudkip"), (dex.move, "Scald"), (dex.ability, "Static"), (dex.item, "Life Orb")]
)
def test_what_came_later_is_refused(look_up, name):
    with pytest.raises(dex.UnknownNameError, match=f"{name} came after Gen 2"):
        look_up(name, gen=2)


@pytest.mark.parametrize("gen", [0, 10, -1, 1.0, True, None, "gen4oo"])
def test_unknown_generations_are_refused(gen):
    with pytest.raises(ValueError, match="a number from 1 to 9"):
        dex.species("Mew", gen=gen)
