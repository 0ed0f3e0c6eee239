"""Compares verdicts with playouts on the real Showdown, and lines with those of @smogon/calc."""

import json
import math
import random
import secrets
from dataclasses import dataclass, field
from typing import NamedTuple

from vecbattle.batch.checks import checked_seed, whole_number
from vecbattle.calc.describing import describe
from vecbattle.calc.queries import damage
from vecbattle.calc.verdict.verdicts import rolls_change
from vecbattle.compat.node import run_script
from vecbattle.compat.verify.damage import arguments_of
from vecbattle.compat.verify.damage_matchups import Matchup
from vecbattle.compat.verify.verdict_matchups import playout_matchup, pool_matchup

USES = 4
_MOST_MATCHUPS = 100_000
_PLAYOUTS_IN_DOUBT, _PLAYOUTS_OTHERWISE = 200, 20
_FALSE_ALARM = 0.01  # the chance that a run with nothing wrong reports a difference


class VerdictDifference(NamedTuple):
    matchup: Matchup
    knock_outs: list[int]  # on Showdown, by each number of uses
    chances: list[float]


@dataclass
class VerdictReport:
    """True if every chance lay within the sampling error."""

    seed: int
    matchups: int
    in_doubt: int
    playouts: int
    differences: list[VerdictDifference]

    def __bool__(self) -> bool:
        return not self.differences

    def __str__(self) -> str:
        lines = [
            f"seed {self.seed}: the chances for 1 to {USES} uses fit Showdown's playouts on "
            f"{self.matchups - len(self.differences)}/{self.matchups} match-ups "
            f"({self.in_doubt} with a chance between 0 and 1; {self.playouts:,} playouts)"
        ]
        for matchup, knock_outs, chances in self.differences[:1]:
            shares = [count / matchup["playouts"] for count in knock_outs]
            lines += [f"first difference: {json.dumps(matchup)}", f"  Showdown:  {shares}", f"  vecbattle: {chances}"]
        return "\n".join(lines)


def our_chances(matchup: Matchup) -> list[float]:
    verdict = damage(*(matchup[part] for part in ("attacker", "defender", "move", "field"))).verdict(
        **matchup["chances"]
    )
    return [float(verdict.within(uses)) for uses in range(1, matchup["uses"] + 1)]


def showdown_knock_outs(matchups: list[Matchup]) -> list[list[int]]:
    counts: list[list[int]] = json.loads(run_script("verdicts.js", input=json.dumps(matchups) + "\n"))
    return counts


def tail_chance(successes: int, tries: int, chance: float) -> float:
    """That of a count at least so far from the expected one, on its side."""
    counts = range(successes + 1) if successes < tries * chance else range(successes, tries + 1)
    return sum(math.comb(tries, count) * chance**count * (1 - chance) ** (tries - count) for count in counts)


def _seed_for(count: int, seed: int | None) -> int:
    whole_number("the number of match-ups", count, 1, _MOST_MATCHUPS)
    return secrets.randbelow(2**32) if seed is None else checked_seed(seed)


def verify_verdicts(
    count: int, format_id: str, seed: int | None = None, playouts: int = _PLAYOUTS_IN_DOUBT
) -> VerdictReport:
    """A chance of 0 or 1 gets fewer playouts, since a single one can refute it."""
    seed = _seed_for(count, seed)
    rngs = [random.Random(f"{seed} {index}") for index in range(count)]
    matchups = [playout_matchup(rng, format_id, USES) | {"seed": rng.getrandbits(32)} for rng in rngs]
    ours = list(map(our_chances, matchups))
    in_doubt = [any(0 < chance < 1 for chance in chances) for chances in ours]
    for matchup, is_in_doubt in zip(matchups, in_doubt, strict=True):
        matchup["playouts"] = playouts if is_in_doubt else min(playouts, _PLAYOUTS_OTHERWISE)
    least = _FALSE_ALARM / (2 * USES * count)
    differences = [
        each
        for each in map(VerdictDifference, matchups, showdown_knock_outs(matchups), ours)
        if min(map(tail_chance, each.knock_outs, [each.matchup["playouts"]] * USES, each.chances)) < least
    ]
    return VerdictReport(seed, count, sum(in_doubt), sum(each["playouts"] for each in matchups), differences)


class LineDifference(NamedTuple):
    matchup: Matchup
    smogon: str
    vecbattle: str
    rolls_change: bool  # in a later use, where @smogon/calc repeats those of the first


@dataclass
class LineReport:
    seed: int
    matchups: int = 0
    with_changing_rolls: int = 0
    differences: list[LineDifference] = field(default_factory=list)

    def __str__(self) -> str:
        steady = self.matchups - self.with_changing_rolls
        agreed, steady_agreed = (
            self.matchups - len(self.differences),
            steady - sum(not each.rolls_change for each in self.differences),
        )
        pairs = (f"@smogon/calc: {each.smogon}\nvecbattle:    {each.vecbattle}\n" for each in self.differences)
        summary = (
            f"seed {self.seed}: lines that equal @smogon/calc's\n"
            f"  where the first use has the same rolls: {agreed}/{self.matchups} ({agreed / self.matchups:.1%})\n"
            f"  where every use has the same rolls:     {steady_agreed}/{steady} ({steady_agreed / max(1, steady):.1%})"
        )
        return "\n".join([*pairs, summary])


def compare_lines(count: int, format_id: str, seed: int | None = None) -> LineReport:
    """On so many match-ups of the format's sets in which both give the same rolls."""
    report = LineReport(_seed_for(count, seed))
    rng = random.Random(report.seed)
    while missing := count - report.matchups:
        matchups = [pool_matchup(rng, format_id) for _ in range(missing + missing // 4 + 10)]
        theirs = json.loads(run_script("damage-smogon.js", "lines", input=json.dumps(matchups) + "\n"))
        arguments = arguments_of(matchups)
        result = damage(*arguments)
        ours = zip(result.rolls.tolist(), describe(*arguments), rolls_change(result.verdict()).tolist(), strict=True)
        alike = [
            LineDifference(matchup, answer[1], line, changes)
            for matchup, answer, (rolls, line, changes) in zip(matchups, theirs, ours, strict=True)
            if answer and answer[0] == rolls
        ][:missing]
        if not alike:
            raise ValueError(f"@smogon/calc gives none of our rolls in {format_id}")
        report.matchups += len(alike)
        report.with_changing_rolls += sum(each.rolls_change for each in alike)
        report.differences += [each for each in alike if each.smogon != each.vecbattle]
    return report
