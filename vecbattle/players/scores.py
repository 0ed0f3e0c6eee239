"""Wins, losses and ties as a win rate with an interval, for players, teams and decks alike."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from vecbattle.players.ratings import CONFIDENCE, wilson_interval


@dataclass(frozen=True)
class Score:
    """A tie counts as half a win, and `low` to `high` is the 95% Wilson interval."""

    wins: int
    losses: int
    ties: int
    win_rate: float
    low: float
    high: float


def score_of(wins: int, losses: int, ties: int) -> Score:
    points, battles = wins + ties / 2, wins + losses + ties
    return Score(wins, losses, ties, points / battles, *wilson_interval(points, battles))


def score_table(headings: Sequence[str], rows: Iterable[tuple[Sequence[str], Score]]) -> str:
    """A line for each score, after its labels, which go under the headings."""
    cells = [[*headings, "win rate", f"{CONFIDENCE:.0%} interval", "won", "lost", "drawn"]]
    for labels, score in rows:
        counts = (str(count) for count in (score.wins, score.losses, score.ties))
        cells.append([*labels, f"{score.win_rate:.1%}", f"{score.low:.1%} to {score.high:.1%}", *counts])
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    aligns = [str.ljust] * len(headings) + [str.rjust] * (len(widths) - len(headings))
    return "\n".join(
        "  ".join(align(cell, width) for align, cell, width in zip(aligns, row, widths, strict=True)) for row in cells
    )
