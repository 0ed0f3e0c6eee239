"""Records a layout version's fixture: `python tests/view/record.py`. Files that exist are never rewritten."""

import json
from pathlib import Path

import numpy as np

from vecbattle import Battles, Observer
from vecbattle.batch.battles import store_of
from vecbattle.batch.replaying import observe_rows
from vecbattle.compat.verify.observations import told_to
from vecbattle.compat.verify.oracle import Oracle
from vecbattle.view import observation_layout

FOLDER = Path(__file__).parent / "recorded"
FORMATS = ("gen9randombattle", "gen9vgc2025regi", "gen8randombattle", "gen7doublesou")
WIDE_FORMATS = ("gen9triples", "gen9multirandombattle", "gen9freeforallrandombattle")


def played(format_id, steps=None):
    battles = Battles(format_id, 1, 7)
    while not battles.done.all() and steps != 0:
        battles.step(battles.random_actions())
        steps = steps and steps - 1
    return battles


def showdown_text(format_id):
    """What the real Showdown told p1 in one battle."""
    return (FOLDER / f"{format_id}.txt").read_text(encoding="utf-8")


def observations(format_id, form):
    if form == "full":
        return np.concatenate(
            [observe_rows(store_of(played(format_id, steps), True), [0], form)[0] for steps in (3, 12)]
        )
    observer, found = Observer(format_id), []
    for line in showdown_text(format_id).split("\n"):
        observer.feed(line)
        if line.startswith("|request|"):
            found.append(observer.observation(form))
    return np.stack(found)


def fixture_path(layout):
    return FOLDER / f"{layout.name}-v{layout.version}.npz"


def main():
    for format_id in FORMATS + WIDE_FORMATS:
        if not (path := FOLDER / f"{format_id}.txt").exists():
            with Oracle() as oracle:
                messages = oracle.messages(played(format_id).input_log(0).split("\n"))
                path.write_text(told_to("p1", messages), encoding="utf-8")
        for form in ("vector", "ids", "full"):
            layout = observation_layout(format_id, form)
            if not fixture_path(layout).exists():
                facts = {"names": json.dumps(layout.names), "low": layout.low, "high": layout.high}
                np.savez_compressed(fixture_path(layout), observations=observations(format_id, form), **facts)


if __name__ == "__main__":
    main()
