"""Compares the calculator's rolls with the real Showdown's, and with @smogon/calc's."""

import json
import random
import secrets
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from tqdm import tqdm

from vecbattle.batch.checks import checked_seed, whole_number
from vecbattle.batch.threads import thread_count
from vecbattle.calc.queries import damage
from vecbattle.calc.results import Damage
from vecbattle.compat.node import run_script
from vecbattle.compat.verify.damage_matchups import Matchup, random_matchup
from vecbattle.dex.generations import Generation, mod_named

_ROUND = 10_000  # match-ups for one Node process, which takes some seconds to warm up
_MOST_MATCHUPS = 10**8


class DamageDifference(NamedTuple):
    matchup: Matchup
    showdown: list[list[int]]  # the rolls of each hit
    vecbattle: list[list[int]]


@dataclass
class DamageReport:
    """True if Showdown agreed on every match-up."""

    seed: int
    matchups: int = 0
    differences: list[DamageDifference] = field(default_factory=list)
    smogon_agreed: int | None = None  # it is asked only about Gen 9

    def __bool__(self) -> bool:
        return not self.differences

    def __str__(self) -> str:
        agreed = f"{self.matchups - len(self.differences)}/{self.matchups} match-ups"
        also = "" if self.smogon_agreed is None else f", and @smogon/calc's on {self.smogon_agreed}"
        lines = [f"seed {self.seed}: all rolls equal Showdown's on {agreed}{also}"]
        for matchup, showdown, ours in self.differences[:1]:
            lines += [f"first difference: {json.dumps(matchup)}", f"  Showdown:  {showdown}", f"  vecbattle: {ours}"]
        return "\n".join(lines)


def arguments_of(matchups: list[Matchup]) -> list[Any]:
    return [[each[part] for each in matchups] for part in ("attacker", "defender", "move", "field")]


def our_damage(matchups: list[Matchup]) -> Damage:
    return damage(*arguments_of(matchups))


def our_hits(result: Damage) -> list[list[list[int]]]:
    return [rolls[:count] for rolls, count in zip(result.hit_rolls.tolist(), result.hits.tolist(), strict=True)]


def _ask(script: str, matchups: list[Matchup]) -> Any:
    return json.loads(run_script(script, input=json.dumps(matchups) + "\n"))


def showdown_hits(matchups: list[Matchup]) -> list[list[list[int]]]:
    """For each match-up, the rolls of each hit that lands."""
    hits: list[list[list[int]]] = _ask("damage.js", matchups)
    return hits


def _compare(mod: str, seed: int, first: int, count: int) -> DamageReport:
    matchups = [random_matchup(random.Random(f"{seed} {index}"), mod) for index in range(first, first + count)]
    result = our_damage(matchups)
    compared = map(DamageDifference, matchups, showdown_hits(matchups), our_hits(result))
    differences = [each for each in compared if each.showdown != each.vecbattle]
    if mod != "gen9":
        return DamageReport(seed, count, differences)
    totals = zip(_ask("damage-smogon.js", matchups), result.rolls.tolist(), strict=True)  # None where it throws
    return DamageReport(seed, count, differences, sum(theirs == ours for theirs, ours in totals))


def verify_damage(
    count: int, *, gen: Generation = 9, seed: int | None = None, threads: int | None = None, progress: bool = False
) -> DamageReport:
    """Each thread keeps one Node process busy."""
    whole_number("the number of match-ups", count, 1, _MOST_MATCHUPS)
    report = DamageReport(secrets.randbelow(2**32) if seed is None else checked_seed(seed))
    mod, pool = mod_named(gen), ThreadPoolExecutor(thread_count(threads))
    rounds = pool.map(
        lambda first: _compare(mod, report.seed, first, min(_ROUND, count - first)), range(0, count, _ROUND)
    )
    try:
        with tqdm(total=count, unit="match-up", disable=None if progress else True, leave=False) as bar:
            for part in rounds:
                report.matchups += part.matchups
                report.differences += part.differences
                if part.smogon_agreed is not None:
                    report.smogon_agreed = (report.smogon_agreed or 0) + part.smogon_agreed
                bar.update(part.matchups)
    finally:
        pool.shutdown(cancel_futures=True)
    return report
