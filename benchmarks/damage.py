"""Damage queries and verdicts a second on one thread, beside @smogon/calc on the same match-ups."""

import json
import random
import time
from collections.abc import Iterator
from typing import Any

from benchmarks.timing import Figure
from vecbattle import calc, dex
from vecbattle.compat.node import run_script
from vecbattle.compat.verify.damage_matchups import Matchup, random_matchup
from vecbattle.teams.pools import bundled_pool

_RUNS = 10


def smogon_rate(matchups: list[Matchup], work: str, seconds: float) -> float:
    """Queries for each CPU second, with its objects built beforehand: the best of ten runs of so many seconds."""
    runs = json.loads(run_script("damage-smogon.js", work, str(seconds), input=json.dumps(matchups) + "\n"))
    return max(float(queries / used) for queries, used in runs)


def _battle_side(rng: random.Random, state: dict[str, Any]) -> tuple[dict[str, Any], list[str]]:
    """A Random Battle set, in the random state that is given, and its attacks."""
    pool = bundled_pool("gen9randombattle")
    while True:
        pokemon = rng.choice(pool.team(rng.randrange(len(pool))))
        attacks = [name for name in pokemon.moves if dex.move(name).category != "Status"]
        if attacks:
            fields = ("species", "ability", "item", "level", "gender", "evs", "ivs", "tera_type")
            return state | {field: getattr(pokemon, field) for field in fields} | {"nature": "Serious"}, attacks


def battle_matchups(count: int, seed: int) -> list[Matchup]:
    """Random Battle sets and their own attacks, in singles, with the states and fields that `verify --damage` draws."""
    rng = random.Random(seed)
    matchups: list[Matchup] = []
    while len(matchups) < count:
        drawn = random_matchup(rng)
        if not drawn["field"]["doubles"]:
            (attacker, attacks), (defender, _) = (_battle_side(rng, drawn[side]) for side in ("attacker", "defender"))
            matchups.append(drawn | {"attacker": attacker, "defender": defender, "move": rng.choice(attacks)})
    return matchups


def _seconds_a_call(work: Any, seconds: float) -> float:
    """The best of ten runs, as for @smogon/calc."""
    work()
    return min(_timed(work, seconds) for _ in range(_RUNS))


def _timed(work: Any, seconds: float) -> float:
    began, calls = time.process_time(), 0
    while (used := time.process_time() - began) < seconds:
        work()
        calls += 1
    return used / calls


def damage(count: int = 2000, seconds: float = 0.4) -> Iterator[Figure]:
    """Both go over `count` distinct match-ups again and again, and work out all 16 rolls of each every time."""
    matchups = battle_matchups(count, 0)
    attackers, defenders, moves, fields = (
        [each[part] for each in matchups] for part in ("attacker", "defender", "move", "field")
    )
    prebuilt = calc.sides(attackers), calc.sides(defenders), calc.moves(moves), calc.fields(fields)
    theirs = smogon_rate(matchups, "rolls", seconds)
    yield Figure("@smogon/calc", theirs, "queries/s")
    ours = count / _seconds_a_call(lambda: calc.damage(*prebuilt).rolls, seconds)
    yield Figure("damage, prebuilt inputs", ours, "queries/s", ours / theirs, "@smogon/calc")
    ours = count / _seconds_a_call(lambda: calc.damage(*prebuilt).verdict().chance, seconds)
    for name, work in (("calculate and kochance", "verdicts"), ("kochance alone", "kochance")):
        theirs = smogon_rate(matchups, work, seconds)
        yield Figure(f"@smogon/calc, {name}", theirs, "verdicts/s")
        yield Figure(f"rolls and verdict, beside {name}", ours, "verdicts/s", ours / theirs, name)
    result = calc.damage(*prebuilt)  # as `kochance` is given one
    ours = count / _seconds_a_call(lambda: result.verdict().chance, seconds)
    yield Figure("verdict alone, beside kochance alone", ours, "verdicts/s", ours / theirs, "kochance alone")
    names = [(each["attacker"]["species"], each["defender"]["species"], each["move"]) for each in matchups]
    from_names = _seconds_a_call(lambda: [calc.damage(*each).rolls for each in names], seconds) / count
    yield Figure("damage, one query from names", from_names * 1e6, "µs")
