"""Records scenarios from Showdown.

python -m tests.scenarios.record             a short battle for each effect that has a handler and no scenario yet
python -m tests.scenarios.record NAME FILE   keeps a difference that `vecbattle verify` wrote to FILE
"""

import dataclasses
import random
import sys
from pathlib import Path

import numpy as np

from tests.scenarios.scenario import FOLDER, load, on_showdown, on_vecbattle, save
from vecbattle import Battles
from vecbattle.batch.battles import store_of
from vecbattle.compat.verify.input_logs import read_input_logs
from vecbattle.compat.verify.oracle import Oracle
from vecbattle.dex.files import table
from vecbattle.engine.state.battle import Battle
from vecbattle.teams import PokemonSet

STEPS, ROWS = 5, 512
SINGLES, DOUBLES = "gen9customgame", "gen9doublescustomgame"
INERT = {"ability": "Run Away", "item": "Big Nugget"}


def standard(kind):
    return {key: entry for key, entry in table(f"gen9/{kind}").items() if "nonstandard" not in entry}


def with_handlers(kind):
    conditions = table("gen9/conditions")
    return [key for key, entry in standard(kind).items() if "events" in entry or key in conditions]


def random_team(rng, size):
    def pick(kind, count=1):
        return rng.sample([key for key, entry in standard(kind).items() if "battleOnly" not in entry], count)

    return tuple(
        PokemonSet(*pick("species"), moves=tuple(pick("moves", 2)), item=pick("items")[0], ability=pick("abilities")[0])
        for _ in range(size)
    )


def natural_holder(field, key):
    """Some effects act only for one species."""
    holders = [
        species
        for species, entry in standard("species").items()
        if table(f"gen9/{field}")[key]["name"] in (*entry["abilities"].values(), *entry.get("requiredItems", ()))
    ]
    return {"species": holders[0]} if 0 < len(holders) <= 4 else {}


def batch(format_id, teams, **changes):
    changed = [(dataclasses.replace(team[0], **changes), *team[1:]) for team in teams[:8]]
    return Battles(format_id, ROWS, teams={"p1": changed, "p2": teams}, team_preview="auto", threads=1)


def positions(battles):
    store = store_of(battles)
    mons = store._battles[:, : np.dtype(Battle).itemsize].view(Battle)["mons"][:, 0]
    return np.concatenate([mons[field].reshape(ROWS, -1) for field in ("hp", "status", "species", "boosts")], axis=1)


def where_it_matters(format_id, teams, field, key, holder):
    """The earliest battle that goes otherwise without the ability or item."""
    real = batch(format_id, teams, **holder, **{field: key})
    control = batch(format_id, teams, **holder, **{field: INERT[field]})
    for _ in range(STEPS):
        for battles in (real, control):
            battles.step(battles.random_actions())
        differing = np.flatnonzero((positions(real) != positions(control)).any(axis=1))
        if len(differing):
            return real.input_log(differing[0])
    return None


def where_it_shows(format_id, teams, wanted, unwanted=None, **changes):
    battles = batch(format_id, teams, **changes)
    for _ in range(3):
        battles.step(battles.random_actions())
    for row in range(12):
        log = "\n".join(on_vecbattle(battles.input_log(row).splitlines())["log"])
        if wanted in log and not (unwanted and unwanted in log):
            return battles.input_log(row)
    return None


def attempts(kind, key, casts):
    name = table(f"gen9/{kind}")[key]["name"]
    if kind == "moves":
        for unwanted in ("|-fail|", None):
            for format_id, teams in casts.items():
                yield where_it_shows(format_id, teams, f"|{name}|", unwanted, moves=(key,))
        changes = {"moves": (key,)}
    else:
        field, holder = "ability" if kind == "abilities" else "item", natural_holder(kind, key)
        changes = holder | {field: key}
        for format_id, teams in casts.items():
            yield where_it_matters(format_id, teams, field, key, holder)
        yield where_it_shows(SINGLES, casts[SINGLES], name, **changes)
    yield where_it_shows(SINGLES, casts[SINGLES], "", **changes)


def record_effects(oracle):
    rng = random.Random(0)
    casts = {
        format_id: [random_team(rng, size) for _ in range(200)] for format_id, size in ((SINGLES, 2), (DOUBLES, 3))
    }
    for kind in ("moves", "abilities", "items"):
        known = {each["name"]: each for each in load(kind)} if (FOLDER / f"{kind}.jsonl").exists() else {}
        for key in with_handlers(kind):
            if key not in known:
                for teams in casts.values():
                    rng.shuffle(teams)
                known[key] = on_showdown(oracle, key, next(filter(None, attempts(kind, key, casts))).splitlines())
        save(kind, [known[key] for key in sorted(known)])


def record_regression(oracle, name, path):
    known = load("regressions") if (FOLDER / "regressions.jsonl").exists() else []
    logs = read_input_logs(Path(path), oracle)
    new = [on_showdown(oracle, name if len(logs) == 1 else f"{name}-{title}", lines) for title, lines in logs]
    save("regressions", known + new)


if __name__ == "__main__":
    with Oracle() as running:
        if len(sys.argv) > 1:
            record_regression(running, *sys.argv[1:])
        else:
            record_effects(running)
