"""What converting and recording share: the folder that they add to, and the summary that they give."""

import contextlib
import os
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from vecbattle.datasets.parts import arrow, parts_in
from vecbattle.datasets.rows import Contents, Doubt
from vecbattle.dex.names import quoted

_DOUBT_WORDS = {
    Doubt.ACTION_NOT_SHOWN: "the action was not shown",
    Doubt.TARGET_NOT_SHOWN: "the target was not shown",
    Doubt.IDENTITY: "who acted or came in is in doubt",
    Doubt.MASK: "the legal actions are in doubt",
    Doubt.RESULT: "the result was not shown",
}


@dataclass(frozen=True)
class Summary:
    """What one call has added. `flagged` counts the decisions for each `Doubt`, and a decision can have several."""

    battles: int
    decisions: int
    unflagged: int
    flagged: Mapping[Doubt, int]
    already_there: int  # battles or files that the dataset had, or that came twice
    skipped: int  # bad files

    def __str__(self) -> str:
        lines = [f"{self.battles:,} battles added: {self.decisions:,} decisions, {self.unflagged:,} of them unflagged"]
        lines += [f"  {count:,} flagged: {_DOUBT_WORDS[doubt]}" for doubt, count in self.flagged.items() if count]
        lines += [f"{self.already_there:,} were in the dataset already"] * (self.already_there > 0)
        lines += [f"{self.skipped:,} skipped; skipped.txt in the dataset has the causes"] * (self.skipped > 0)
        return "\n".join(lines)


def summary_of(counts: Counter[str]) -> Summary:
    flagged = {doubt: counts[doubt.name or ""] for doubt in _DOUBT_WORDS}
    return Summary(
        counts["battles"], counts["decisions"], counts["unflagged"], flagged, counts["already_there"], counts["skipped"]
    )


def checked_contents(observation: str, events: bool) -> Contents:
    if observation not in ("vector", "ids"):
        raise ValueError(f"a dataset's observation is 'vector' or 'ids', not {quoted(observation)}")
    if events not in (False, True):
        raise TypeError(f"events is True or False, not {quoted(events)}")
    return Contents(observation, bool(events))


@contextlib.contextmanager
def adding_to(path: str | os.PathLike[str], contents: Contents) -> Iterator[tuple[Path, set[str]]]:
    """The folder, which nobody else may add to meanwhile, and the fingerprints of the sources that it has."""
    arrow()
    folder, sources = Path(path), set[str]()
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / ".lock").acquire(timeout=0)
    except Timeout:
        raise ValueError(f"another process is adding to {folder}") from None
    with lock:
        for part in parts_in(folder):
            if part.header.contents != contents:
                held = f"observation={part.header.observation!r} and events={part.header.contents.events}"
                raise ValueError(f"{folder} was made with {held}; use the same, or another folder")
            sources.update(part.sources)
        for draft in folder.glob("*/.part-*.partial"):
            draft.unlink()
        yield folder, sources
