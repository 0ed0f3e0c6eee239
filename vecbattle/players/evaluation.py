"""`cross_evaluate`: every player against every other."""

import itertools
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from vecbattle.batch.checks import INDEX_LIMIT, checked_seed, whole_number
from vecbattle.batch.progress import battle_bar
from vecbattle.batch.sampling import TeamPreview, TeamSampler, with_sheets
from vecbattle.batch.threads import thread_count
from vecbattle.dex.names import quoted
from vecbattle.players.lineups import BASELINES, Baseline, Lineup, Policy, lineup_of
from vecbattle.players.ratings import CONFIDENCE, fit_ratings
from vecbattle.players.rollouts import Report, play_pair
from vecbattle.players.scores import Score, score_of


@dataclass(frozen=True)
class Rating:
    """A player of strength s beats one of strength t in s / (s + t) of their battles. Random's is 1."""

    strength: float
    low: float
    high: float


@dataclass(frozen=True)
class Evaluation:
    """`scores[a][b]` is how a did against b. Printing it gives the table."""

    format: str
    battles: int  # for each pair
    seed: int
    scores: dict[str, dict[str, Score]]
    ratings: dict[str, Rating]

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)

    def __str__(self) -> str:
        rows = [["", *self.scores, "strength"]]
        for name, scores in self.scores.items():
            cells = [_score_text(scores[other]) if other in scores else "-" for other in self.scores]
            rows.append([name, *cells, _rating_text(self.ratings[name])])
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ["   ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
        title = f"{self.format}, {self.battles:,} battles a pair: each row's win rate, with {CONFIDENCE:.0%} intervals"
        return "\n".join([title, *lines])


def _score_text(score: Score) -> str:
    return f"{score.win_rate:6.1%} ({100 * score.low:.1f}-{100 * score.high:.1f})"


def _rating_text(rating: Rating) -> str:
    strength, low, high = (f"{each:,.0f}" if each >= 100 else f"{each:#.3g}" for each in asdict(rating).values())
    return "1" if rating.low == rating.high else f"{strength} ({low}-{high})"


def _name_of(player: Any) -> str:
    if isinstance(player, Policy):
        player = player.function
    if isinstance(player, Mapping | list | tuple):
        return "Pool"
    names = (player, getattr(player, "username", None), getattr(player, "__name__", None), type(player).__name__)
    return next(name for name in names if isinstance(name, str))


def _lineups_by_name(players: Iterable[Any] | Mapping[str, Any]) -> dict[str, Lineup]:
    if isinstance(players, str) or not isinstance(players, Iterable):
        raise TypeError(f"the players come in a list, or in a dict by name, not as {quoted(players)}")
    if isinstance(players, Mapping):
        if strays := [name for name in players if not isinstance(name, str)]:
            raise TypeError(f"a dict of players has their names as its keys, not {quoted(strays[0])}")
        return {name: lineup_of(player) for name, player in players.items()}
    by_name: dict[str, Lineup] = {}
    for player in players:
        names = (_name_of(player) + f" {number}" * (number > 1) for number in itertools.count(1))
        by_name[next(name for name in names if name not in by_name)] = lineup_of(player)
    return by_name


def cross_evaluate(
    players: Iterable[Any] | Mapping[str, Any] = BASELINES,
    format: str = "gen9randombattle",
    battles: int = 1000,
    seed: int = 0,
    *,
    threads: int | None = None,
    teams: Any = None,
    team_preview: TeamPreview = "choose",
    open_team_sheets: bool = False,
    progress: bool = False,
) -> Evaluation:
    """Plays `battles` battles for each pair, with each player as p1 in half of them.

    Strengths are measured from `random`, which plays everyone even if it is not listed.
    """

    battles, key = whole_number("the number of battles", battles, 1, INDEX_LIMIT), checked_seed(seed)
    threads, sampler, by_name = (
        thread_count(threads),
        TeamSampler(with_sheets(format, open_team_sheets), teams, team_preview),
        _lineups_by_name(players),
    )
    names, lineups = list(by_name), list(by_name.values())
    if len(names) < 2:
        raise ValueError(f"an evaluation needs at least 2 players, not {len(names)}")
    anchor = [*(lineup.only_baseline for lineup in lineups), Baseline.RANDOM].index(Baseline.RANDOM)
    if anchor == len(lineups):
        lineups.append(lineup_of(Baseline.RANDOM))
    wins = np.zeros((len(lineups), len(lineups)), np.int64)
    halves = (range((battles + 1) // 2), range((battles + 1) // 2, battles))
    total = battles * len(lineups) * (len(lineups) - 1) // 2
    with battle_bar(total, progress) as bar:

        def reporter(earlier: int) -> Report:
            return lambda ended: bar.update(earlier + ended - bar.n)

        for number, (p1, p2) in enumerate(itertools.combinations(range(len(lineups)), 2)):
            for (first, second), half in zip(((p1, p2), (p2, p1)), halves, strict=True):
                report = reporter(number * battles + half.start)
                result = play_pair((lineups[first], lineups[second]), sampler, key, half, threads, report)
                wins[first, second] += result.p1_wins
                wins[second, first] += result.p2_wins
    ties = (battles - wins - wins.T) * (1 - np.eye(len(lineups), dtype=np.int64))
    ratings, counts = fit_ratings(wins + ties / 2, anchor).tolist(), np.dstack([wins, wins.T, ties])
    scores = {
        name: {other: score_of(*counts[row, column].tolist()) for column, other in enumerate(names) if other != name}
        for row, name in enumerate(names)
    }
    rated = {name: Rating(*ratings[row]) for row, name in enumerate(names)}
    return Evaluation(sampler.format.id, battles, key % 2**64, scores, rated)
