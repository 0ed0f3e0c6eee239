import json
import re
from pathlib import Path

import numpy as np
import pytest

from tests.view.record import FOLDER, FORMATS, WIDE_FORMATS, fixture_path, observations
from vecbattle.dex import ids
from vecbattle.engine.state.battle import Phase
from vecbattle.tracking import state
from vecbattle.view import observation_layout

EVERY_LAYOUT = [(format_id, form) for format_id in FORMATS + WIDE_FORMATS for form in ("vector", "ids", "full")]


@pytest.mark.parametrize(("format_id", "form"), EVERY_LAYOUT)
def test_a_version_keeps_its_layout_and_its_numbers(format_id, form):
    layout = observation_layout(format_id, form)
    with np.load(fixture_path(layout)) as recorded:
        assert list(layout.names) == json.loads(recorded["names"].item())
        assert (layout.low == recorded["low"]).all() and (layout.high == recorded["high"]).all()
        found = observations(format_id, form)
        assert found.dtype == layout.dtype == recorded["observations"].dtype
        np.testing.assert_allclose(found, recorded["observations"], atol=1e-6)


@pytest.mark.parametrize(("format_id", "form"), EVERY_LAYOUT)
def test_the_manual_names_every_field(format_id, form):
    manual = (Path(__file__).parents[2] / "docs" / "observations.md").read_text(encoding="utf-8")
    layout = observation_layout(format_id, form)
    parts = {part for name in layout.names for part in name.split(".") if not part.isdigit()}
    assert parts <= set(re.findall(r"\w+", " ".join(re.findall("`([^`\n]+)`", manual))))
    assert re.search(rf"`{layout.name}` \| {layout.version} \| {layout.size} \|", manual)


def test_parts_are_found_by_name():
    layout = observation_layout()
    assert layout.names[layout.slices["team.2.hp"]] == ("team.2.hp",)
    assert all(name.startswith("slots.0.moves.") for name in layout.names[layout.slices["slots.0.moves"]])
    assert [layout.names[index] for index in layout.columns("team.*.hp")] == [f"team.{i}.hp" for i in range(6)]
    assert layout.describe(np.eye(layout.size)[3]) == {layout.names[3]: 1.0}


def test_bad_names_are_refused():
    with pytest.raises(KeyError, match="nothing named 'teem'"):
        observation_layout().columns("teem")
    with pytest.raises(ValueError, match="not 'pixels'"):
        observation_layout(form="pixels")
    with pytest.raises(ValueError, match="has shape"):
        observation_layout().describe([1, 2])


@pytest.mark.parametrize("file", ["numbers-v1.json", "numbers-extended-v1.json"])
def test_the_numbers_in_version_1_keep_their_meanings(file):
    kinds = vars(state) | vars(ids) | {"Phase": Phase}
    for kind, numbers in json.loads((FOLDER / file).read_text(encoding="utf-8")).items():
        assert {name: getattr(kinds[kind], name) for name in numbers} == numbers
    assert (ids.FIGHT, ids.RECHARGE) == (1277, 1279)


@pytest.mark.parametrize("form", ["vector", "ids", "full"])
@pytest.mark.parametrize(("old", "new"), [("gen9ou", "gen9nationaldex"), ("gen9doublesou", "gen3doublesou")])
def test_an_extended_layout_starts_with_the_plain_one(old, new, form):
    plain, extended = observation_layout(old, form), observation_layout(new, form)
    assert extended.name == f"{plain.name}-extended"
    assert extended.names[: extended.slices["extra"].start] == plain.names


def test_the_dex_leaves_the_numbers_for_unknowns_free():
    unknowns = (state.UNKNOWN_MOVE, state.UNKNOWN_ABILITY, state.UNKNOWN_ITEM, state.UNKNOWN_SPECIES)
    assert not any(ids.SHOWDOWN_IDS[number] for number in unknowns)
    assert state.UNKNOWN_TYPE not in ids.TYPE_IDS.values()
