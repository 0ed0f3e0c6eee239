"""What a comparison with Showdown found."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count, zip_longest
from pathlib import Path

from vecbattle.compat.verify.oracle import ShowdownFailedError

_SHOWN_WIDTH = 160
_LEAD_IN = 60


@dataclass(frozen=True)
class Difference:
    """The first point at which one battle parts from Showdown's."""

    battle: str
    subject: str  # such as "log", "request", "mask" or "RNG state"
    showdown: str
    vecbattle: str
    context: tuple[str, ...]  # the log lines just before
    input_log: tuple[str, ...]  # up to the line that shows it

    def __str__(self) -> str:
        pairs = zip_longest(self.showdown, self.vecbattle)
        shared = next((place for place, (theirs, ours) in enumerate(pairs) if theirs != ours), 0)
        start = shared - _LEAD_IN if shared > _SHOWN_WIDTH - _LEAD_IN else 0
        return "\n".join(
            [
                f"{self.battle}: the {self.subject} differs after input line {len(self.input_log)}",
                *(f"             {_excerpt(line, 0)}" for line in self.context),
                f"  Showdown:  {_excerpt(self.showdown, start)}",
                f"  vecbattle: {_excerpt(self.vecbattle, start)}",
            ]
        )

    def save(self, folder: Path, notes: Sequence[str] = ()) -> Path:
        """Writes the input log under comments that describe the difference, to a file that did not exist."""
        comments = [f"# {line}" for line in "\n".join([str(self), *notes]).splitlines()]
        stem = "difference-" + re.sub(r"[^\w-]+", "-", self.battle, flags=re.ASCII)[:100]
        folder.mkdir(parents=True, exist_ok=True)
        candidates = (folder / f"{stem}{f'-{number}' if number > 1 else ''}.txt" for number in count(1))
        path = next(each for each in candidates if not each.exists())
        path.write_text("\n".join([*comments, *self.input_log, ""]), encoding="utf-8", errors="backslashreplace")
        return path


class DifferenceError(Exception):
    """Ends one battle's comparison. Its argument is the `Difference`."""


def _excerpt(text: str, start: int) -> str:
    end = start + _SHOWN_WIDTH
    return ("…" if start else "") + text[start:end] + ("…" if len(text) > end else "")


@dataclass
class Report:
    """The outcome of `verify`. It is true if something was compared and nothing differed."""

    seed: int | None = None
    battles: int = 0  # compared, whether they differ or not
    steps: int = 0
    judged: int = 0  # decisions at which Showdown was asked about every choice
    differences: list[Difference] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)  # why, for each battle on which Showdown itself failed
    file: Path | None = None  # reproduces the first difference

    def __bool__(self) -> bool:
        return self.battles > 0 and not self.differences

    def __str__(self) -> str:
        details = [f"{self.steps:,} steps"] if self.steps else []
        details += [f"every choice tried at {self.judged:,} decisions"] if self.judged else []
        details += [] if self.seed is None else [f"seed {self.seed}"]
        exact = self.battles - len(self.differences)
        return "\n".join(
            [
                *self.left_out,
                *map(str, self.differences[:1]),
                *([f"To reproduce it, see {self.file}"] if self.file else []),
                f"{exact}/{self.battles} battles identical to Showdown's" + "".join(f"; {each}" for each in details),
            ]
        )


@contextmanager
def counted_in(report: Report, name: str) -> Iterator[None]:
    """Goes around one battle's comparison, and adds its outcome to the report."""
    try:
        yield
    except ShowdownFailedError as error:
        report.left_out.append(f"{name} is left out: {error}")
        return
    except DifferenceError as error:
        report.differences += error.args
    report.battles += 1
