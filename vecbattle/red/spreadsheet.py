"""A session's CSV. It is made from the journal, and never read for its content."""

import csv
import io
import itertools
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from vecbattle.red.journal import Row

NAME = "gameplay_data.csv"
_COLUMNS = tuple(Row.__annotations__)
_NOT_PLAINLY_TEXT = re.compile(r"[ -@¥]|(TRUE|FALSE)$", re.IGNORECASE)  # the range has signs, digits and the apostrophe


def _line(cells: Iterable[object]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerow(cells)
    return text.getvalue().encode()


HEADER = _line(_COLUMNS)


def _as_text(text: str | None) -> str | None:
    """An apostrophe keeps a spreadsheet from taking the game's words for a formula, a number or a date."""
    return f"'{text}" if text and _NOT_PLAINLY_TEXT.match(text) else text


def line_of(row: Row) -> bytes:
    cells: Mapping[str, object] = {**row, "dialog": _as_text(row["dialog"])}
    return _line([cells[column] for column in _COLUMNS])


def rebuild(folder: Path, rows: Iterable[Row]) -> None:
    """Adds what a kill kept from being written. A file that someone has changed is kept under another name."""
    path, draft, is_changed = folder / NAME, folder / f".{NAME}.partial", False
    path.touch()
    with path.open("rb") as old, draft.open("wb") as new:
        for line in itertools.chain([HEADER], map(line_of, rows)):
            new.write(line)
            is_changed |= not line.startswith(old.read(len(line)))
        is_changed |= bool(old.read(1))
    if is_changed:
        others = (path.with_name(f"{path.stem}_edited_{number}.csv") for number in itertools.count(1))
        path.rename(next(other for other in others if not other.exists()))
    draft.replace(path)
