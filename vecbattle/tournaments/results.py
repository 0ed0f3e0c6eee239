"""What `matchups` returns, as data, a table and CSV."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import asdict, astuple, dataclass, fields
from functools import cached_property
from typing import Any

from vecbattle.players.scores import Score, score_of, score_table
from vecbattle.tournaments.heat_map import heat_map

_ROWS_A_TABLE = 60  # that the teams share, though each has at least one
_MOST_PICKS_SHOWN = 6
_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
# What a spreadsheet may take for a formula, a number, a truth value or a date.
_NOT_PLAIN_TEXT = re.compile(rf"[\W\d_]|(true|false)$|({_MONTHS})[a-z]*[\s./-]*\d", re.IGNORECASE)


@dataclass(frozen=True)
class Pick:
    """A choice at team preview, by species, with the score of the battles in which the team made it."""

    leads: tuple[str, ...]
    back: tuple[str, ...]
    score: Score

    def __str__(self) -> str:
        return ", then ".join(" + ".join(group) for group in (self.leads, self.back) if group)


@dataclass(frozen=True)
class Matchups:
    """`scores[a][b]` is how team a did against b. Printing it gives the tables.

    `leads` has each team's leads at team preview, best first. Where only some of a team play, `picks` has the leads
    along with the rest of those brought.
    """

    format: str
    battles: int  # for each pair
    seed: int
    scores: dict[str, dict[str, Score]]
    leads: dict[str, list[Pick]]
    picks: dict[str, list[Pick]]

    @cached_property
    def ranking(self) -> dict[str, Score]:
        """Each team's score in all of its battles, best first."""
        totals = {
            name: score_of(*map(sum, zip(*((each.wins, each.losses, each.ties) for each in row.values()), strict=True)))
            for name, row in self.scores.items()
        }
        return dict(sorted(totals.items(), key=lambda pair: -pair[1].win_rate))

    def as_dict(self) -> dict[str, Any]:
        return asdict(self) | {"ranking": {name: asdict(score) for name, score in self.ranking.items()}}

    def _csv_rows(self) -> Iterator[tuple[str, str, str, str, Score]]:
        for name, score in self.ranking.items():
            yield "ranking", name, "", "", score
        for name in self.ranking:
            yield from (("matchup", name, other, "", score) for other, score in self.scores[name].items())
        for kind, by_team in (("leads", self.leads), ("picks", self.picks)):
            for name in self.ranking if by_team else ():
                yield from ((kind, name, "", str(pick), pick.score) for pick in by_team[name])

    def as_csv(self) -> str:
        """One row for each score. A name that a spreadsheet would not keep as text gets an apostrophe before it."""
        out = io.StringIO()
        writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
        writer.writerow(["kind", "team", "against", "pick", *(field.name for field in fields(Score))])
        for *labels, score in self._csv_rows():
            texts = ["'" * bool(_NOT_PLAIN_TEXT.match(label)) + label for label in labels]
            writer.writerow([*texts, *(round(number, 4) for number in astuple(score))])
        return out.getvalue()

    def heat_map(self) -> str:
        """An SVG image with a row for each team, best first, and a column for each opponent."""
        title = f"{self.format}: each row's win rate, over {self.battles:,} battles a pair"
        return heat_map(title, {name: self.scores[name] for name in self.ranking})

    def _tables(self) -> Iterator[str]:
        shown = max(1, _ROWS_A_TABLE // len(self.scores))
        yield f"{self.format}, {self.battles:,} battles a pair"
        rows = [((str(rank), name), score) for rank, (name, score) in enumerate(self.ranking.items(), 1)]
        yield score_table(("rank", "team"), rows)
        rows = [
            ((name, other), score)
            for name in self.ranking
            for other, score in sorted(self.scores[name].items(), key=lambda pair: pair[1].win_rate)[:shown]
        ]
        yield score_table(("team", "hardest opponents"), rows)
        for heading, by_team in (("best leads", self.leads), ("best picks", self.picks)):
            if by_team:
                count = min(shown, _MOST_PICKS_SHOWN)
                rows = [((name, str(pick)), pick.score) for name in self.ranking for pick in by_team[name][:count]]
                yield score_table(("team", heading), rows)

    def __str__(self) -> str:
        return "\n\n".join(self._tables())
