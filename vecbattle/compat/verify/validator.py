"""Compares `teams.validate` with Showdown's validator: `python -m vecbattle.compat.verify.validator --help`."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random

import click

from vecbattle.compat.validation import Judge, running_validator
from vecbattle.compat.verify.changed_teams import TeamChanger
from vecbattle.dex.formats import find_format, format_ids
from vecbattle.teams import Team, pack_team, read_teams, validate
from vecbattle.teams.pools import bundled_pool

FORMATS = (*(f"gen{gen}ou" for gen in range(1, 10)), "gen9vgc2025regi", "gen9championsou", "gen9championsvgc2026regmb")
_MOST_ROUNDS = 12
_LEAST_AGREEMENT = 0.995

Verdicts = dict[Team, list[str]]


@dataclass
class ValidatorComparison:
    """The differences have the problems that the side which refuses the team finds."""

    format: str
    teams: int
    illegal: int  # by Showdown's verdict
    wrongly_refused: Verdicts = field(default_factory=dict)
    wrongly_accepted: Verdicts = field(default_factory=dict)

    @property
    def agreement(self) -> float:
        return 1 - (len(self.wrongly_refused) + len(self.wrongly_accepted)) / self.teams

    def __bool__(self) -> bool:
        return not self.wrongly_refused and self.agreement >= _LEAST_AGREEMENT

    def __str__(self) -> str:
        return (
            f"{self.format}: the same verdict on {self.agreement:.2%} of {self.teams:,} teams ({self.illegal:,} "
            f"illegal); {len(self.wrongly_refused)} legal refused, {len(self.wrongly_accepted)} illegal accepted"
        )


def judged_teams(judge: Judge, format_id: str, count: int, seed: int, given: Sequence[Team] = ()) -> Verdicts:
    """About `count` different teams, with Showdown's problems. Half are legal, and half are those with one change.

    The legal half has the given teams and the format's pool, and then mixes of all the sets found legal so far.
    """
    rng, half, pool = Random(seed), count // 2, bundled_pool(format_id)
    changer = TeamChanger(find_format(format_id, any_shape=True), rng)
    parents = unchanged = [*given, *map(pool.team, range(min(len(pool), half // 4 + 1)))]
    legal: Verdicts = {}
    changed: Verdicts = {}
    for _ in range(_MOST_ROUNDS):
        variants = [changer.changed(rng.choice(parents)) for _ in range(min(half - len(changed), half // 2 + 1))]
        asked = [team for team in dict.fromkeys(variants + unchanged) if team not in legal and team not in changed]
        are_changed = set(variants) - set(unchanged)
        for team, problems in zip(asked, judge(format_id, asked), strict=True):
            if team in are_changed:
                changed[team] = problems
            elif not problems and len(legal) < max(half, len(given)):
                legal[team] = problems
        if min(len(legal), len(changed)) >= half:
            break
        parents = list(legal) or parents
        sets = list(dict.fromkeys(each for team, found in (legal | changed).items() if not found for each in team))
        wanted = half - len(legal)
        unchanged = [
            changer.mixed(sets or list(parents[0]), len(parents[0]))
            for _ in range(wanted + wanted // 8 + 8 * (wanted > 0))
        ]
    return legal | changed


def compare_verdicts(format_id: str, verdicts: Verdicts) -> ValidatorComparison:
    result = ValidatorComparison(format_id, len(verdicts), sum(map(bool, verdicts.values())))
    for team, theirs in verdicts.items():
        if bool(ours := validate(team, format_id)) != bool(theirs):
            (result.wrongly_refused if ours else result.wrongly_accepted)[team] = ours or theirs
    return result


def _bring_your_own() -> list[str]:
    return [key for key in format_ids(any_shape=True) if not find_format(key, any_shape=True).random_teams]


@click.command()
@click.argument("formats", nargs=-1)
@click.option("--count", type=click.IntRange(2), default=10_000, show_default=True, help="Teams for each format.")
@click.option("--seed", default=0, show_default=True, help="The same seed makes the same teams.")
@click.option("--teams", type=click.Path(), help="A file or folder of teams to have among the legal half.")
@click.option("--show", default=5, show_default=True, help="How many differences of each sort to print.")
def main(formats: tuple[str, ...], count: int, seed: int, teams: str | None, show: int) -> None:
    """Compare verdicts in FORMATS: by default OU in each generation, VGC and Champions; `all` is every format.

    Exits with status 1 if a legal team is refused, or if under 99.5% of a format's verdicts are the same. It
    needs Node.js.
    """
    results = []
    with running_validator() as judge:
        for format_id in _bring_your_own() if formats == ("all",) else formats or FORMATS:
            given = read_teams(teams, gen=format_id) if teams else ()
            results.append(result := compare_verdicts(format_id, judged_teams(judge, format_id, count, seed, given)))
            click.echo(result)
            for differences in (result.wrongly_refused, result.wrongly_accepted):
                for team, problems in list(differences.items())[:show]:
                    click.echo(f"  {' '.join(problems)}\n    {pack_team(team)}")
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
