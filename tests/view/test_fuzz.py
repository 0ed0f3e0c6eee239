"""Any text gives an observation within its bounds, or a ValueError."""

import contextlib
import json
import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from tests.view.record import FORMATS, showdown_text
from vecbattle import Observer
from vecbattle.dex.ids import NAMES
from vecbattle.engine.state.records import WORDS
from vecbattle.protocol.reading_lines import LINES
from vecbattle.view import observation_layout

CHECKED = os.environ.get("VECBATTLE_BOUNDSCHECK") == "1"
EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "100"))
IDENTS = ["p1a: A", "p2a: B", "p1b: A", "p2b: C", "p1: A", "p2: B"]
DETAILS = ["Zoroark, L80, M", "Mew", "Mew, L9999, tera:Stellar", "Ditto, L1", "Urshifu-*", "Zorua, F", "Eevee", "Muk"]
PLAIN = "p1 p2 0 1 -7 999999999 atk hp evasion slp tox Fire Stellar ??? Fire/Ghost/Grass/Ice".split()
HEALTHS = ["0 fnt", "100/100", "1/1048575 slp", "50/100 tox", "0/0"]
EFFECTS = [name for name in NAMES[:2816] if name]
CONDITIONS = [name for name in NAMES[2560:2816] if name]
SPECIAL = "Baton Pass,Wish,Future Sight,Skill Swap,Commander,Symbiosis,Trick,Spite,Wrap,Mimic,Sketch,Trace".split(",")
ODD_VALUES = [None, True, -1, 0, 2**70, 1.5, "", "recharge", "struggle", "0 fnt", [], [None], [True, True], {}]


def random_line(random):
    def effect():
        name = random.choice(random.choice([EFFECTS, CONDITIONS, SPECIAL]))
        return random.choice(["", "", "move: ", "ability: ", "item: "]) + name

    def field():
        tagged = f"[{random.choice(['from', 'ability', 'move'])}] {effect()}"
        others = IDENTS, PLAIN, DETAILS, HEALTHS, list(WORDS.values()), [f"[of] {each}" for each in IDENTS]
        return random.choice([effect(), effect(), tagged, *map(random.choice, others)])

    kind = random.choice([*LINES, "switch", "switch", "replace", "move", "-start", "-activate", "-activate"])
    fields = [random.choice(IDENTS)] * (random.random() < 0.85)
    if kind == "poke":
        fields = [random.choice(["p1", "p2"])]
    if kind in ("switch", "drag", "replace", "detailschange", "poke"):
        fields.append(random.choice(DETAILS))
    if kind in ("switch", "drag", "-damage", "-heal"):
        fields.append(random.choice(HEALTHS))
    return "|".join(
        ["", kind if kind not in ("win", "tie") else "upkeep", *fields, *(field() for _ in range(random.randrange(4)))]
    )


def damaged(value, random):
    if isinstance(value, dict) and value and random.random() < 0.9:
        key = random.choice([*value, "active", "forceSwitch", "teamPreview", "commanding", "reviving"])
        return value | {key: damaged(value.get(key), random)}
    if isinstance(value, list) and value and random.random() < 0.9:
        place = random.randrange(len(value))
        return value[:place] + [damaged(value[place], random)] * random.choice([0, 1, 1, 1, 2]) + value[place + 1 :]
    return random.choice(ODD_VALUES)


def look(observer, format_id, random):
    if not observer.player:
        return
    for form in ("vector", "ids"):
        layout, found = observation_layout(format_id, form), observer.observation(form)
        assert not layout.describe(np.where((layout.low <= found) & (found <= layout.high), 0, found))
    with contextlib.suppress(ValueError):
        observer.choice([random.choice(np.flatnonzero(mask).tolist()) for mask in np.atleast_2d(observer.mask)])


@pytest.mark.skipif(not CHECKED, reason="runs in a process of its own, with bounds checks on")
@settings(max_examples=EXAMPLES, deadline=None, database=None, phases=[Phase.generate])
@given(st.sampled_from(FORMATS), st.randoms(use_true_random=True), st.text())
def test_hostile_text(format_id, random, rubbish):
    observer, lines = Observer(format_id), showdown_text(format_id).split("\n")[:120]
    for line in lines:
        if line.startswith("|request|") and random.random() < 0.5:
            line = "|request|" + json.dumps(damaged(json.loads(line.removeprefix("|request|")), random))
        cut = random.randrange(len(line) + 1)
        hostile = random.choice([random_line(random), random_line(random), line[:cut] + rubbish])
        with contextlib.suppress(ValueError):
            observer.feed("\n".join([line] * (random.random() < 0.9) + [hostile]))
        if random.random() < 0.2:
            look(observer, format_id, random)


@pytest.mark.skipif(CHECKED, reason="already in that process")
def test_hostile_text_with_bounds_checks():
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", f"{__file__}::test_hostile_text"]
    run = subprocess.run(command, env=os.environ | {"VECBATTLE_BOUNDSCHECK": "1"}, capture_output=True, text=True)
    assert run.returncode == 0 and "1 passed" in run.stdout, run.stdout[-4000:]
