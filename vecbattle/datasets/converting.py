"""Converts folders of logs, a share of files at a time in each of several processes."""

import os
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any, Literal, NamedTuple, TextIO

from vecbattle.batch.checks import whole_number
from vecbattle.batch.progress import battle_bar
from vecbattle.batch.threads import thread_count
from vecbattle.datasets.battles import ConvertedBattle
from vecbattle.datasets.input_logs import convert_input_log
from vecbattle.datasets.parts import PartWriter, fingerprint
from vecbattle.datasets.protocol_logs import convert_log
from vecbattle.datasets.rows import Contents
from vecbattle.datasets.writing import Summary, adding_to, checked_contents, summary_of
from vecbattle.dex.formats import find_format
from vecbattle.protocol.logs import SIZE_LIMIT, saved_battle
from vecbattle.search.roots.predictions import pool_of

Place = str | os.PathLike[str]

SHARE = 256  # files
_MOST_WORKERS = 61  # the most that Windows waits for
_REPLAY_NAME = re.compile(r"(?:battle-)?([a-z0-9-]*gen\d[a-z0-9]+-\d+)(?:-[a-z0-9]+pw)?")


class _Job(NamedTuple):
    folder: Path
    contents: Contents
    format: str | None
    teams: Any


class _Source(NamedTuple):
    path: Path
    name: str  # the battle's id, unless the log has one
    fingerprint: str


class _Done(NamedTuple):
    counts: Counter[str]
    failures: list[tuple[Path, str]]


class _Tally:
    def __init__(self, listing: TextIO, bar: Any) -> None:
        self._listing, self._bar, self.counts = listing, bar, Counter[str]()

    def add(self, done: _Done) -> None:
        self.counts.update(done.counts, skipped=len(done.failures))
        for path, cause in done.failures:
            print(f"{path}: {cause}", file=self._listing, flush=True)
        self._bar.update(done.counts["battles"] + done.counts["already_there"] + len(done.failures))


def _files(places: list[Path], dataset: Path) -> Iterator[tuple[Path, str]]:
    """Each with its path within the folder that was given."""
    for place in places:
        if not place.is_dir():
            yield place, place.name
        for parent, folders, names in os.walk(place):
            folders[:] = sorted(each for each in folders if each[0] != "." and not Path(parent, each).samefile(dataset))
            prefix = Path(parent).relative_to(place)
            yield from ((Path(parent, name), (prefix / name).as_posix()) for name in sorted(names) if name[0] != ".")


def _source(path: Path, relative: str) -> _Source:
    if not path.is_file():
        raise ValueError("it is not a plain file")
    if path.stat().st_size > SIZE_LIMIT:
        raise ValueError(f"it is over the limit of {SIZE_LIMIT:,} bytes")
    named = _REPLAY_NAME.fullmatch(path.name.partition(".")[0])
    return _Source(path, named[1] if named else relative.removesuffix(path.suffix), fingerprint(path.read_bytes()))


def _cause(error: Exception) -> str:
    return error.strerror or str(error) if isinstance(error, OSError) else str(error)


def _new_sources(files: Iterator[tuple[Path, str]], done: set[str], tally: _Tally) -> Iterator[_Source]:
    for path, relative in files:
        try:
            source = _source(path, relative)
        except (ValueError, OSError) as error:
            tally.add(_Done(Counter(), [(path, _cause(error))]))
            continue
        if source.fingerprint in done:
            tally.add(_Done(Counter(already_there=1), []))
        else:
            done.add(source.fingerprint)
            yield source


def _convert_file(source: _Source, job: _Job, pool: Any) -> ConvertedBattle:
    saved = saved_battle(source.path)
    saved = saved._replace(text="\n".join(line.rstrip("\r \t") for line in saved.text.split("\n")))
    if saved.text.startswith(">start ") or "\n>start " in saved.text:
        return convert_input_log(saved, source.name, job.contents)
    return convert_log(saved, source.name, job.contents, find_format(job.format) if job.format else None, pool)


def _convert_share(job: _Job, sources: list[_Source]) -> _Done:
    writer, failures = PartWriter(job.folder, job.contents), []
    pool = cache(lambda format_id: None if job.teams is None else pool_of(format_id, job.teams))
    for source in sources:
        try:
            battle = _convert_file(source, job, pool)
        except (ValueError, OSError) as error:
            failures.append((source.path, _cause(error)))
        else:
            writer.add(battle, source.fingerprint)
    writer.flush()
    return _Done(writer.counts, failures)


def _results(job: _Job, shares: Iterator[list[_Source]], workers: int) -> Iterator[_Done]:
    """Only a few shares wait at a time, so that memory stays flat."""
    if workers == 1:
        yield from (_convert_share(job, share) for share in shares)
        return
    executor, waiting = ProcessPoolExecutor(workers), deque[Future[_Done]]()
    try:
        for share in shares:
            waiting.append(executor.submit(_convert_share, job, share))
            if len(waiting) > 2 * workers:
                yield waiting.popleft().result()
        yield from (each.result() for each in waiting)
    finally:
        executor.shutdown(cancel_futures=True)


def convert(
    logs: Place | Iterable[Place],
    out: Place,
    *,
    observation: Literal["vector", "ids"] = "vector",
    events: bool = False,
    format: str | None = None,
    teams: Any = None,
    workers: int | None = None,
    progress: bool = False,
) -> Summary:
    """Adds the decisions in files and folders of logs to the dataset in the folder `out`, unless it has them already.

    `format` replaces the one that each protocol log names, and `teams` the format's pool as the source of guesses.
    A bad file is skipped, and `skipped.txt` in `out` says why.
    """
    places = [Path(each) for each in ([logs] if isinstance(logs, str | os.PathLike) else logs)]
    contents = checked_contents(observation, events)
    workers = min(thread_count(None) if workers is None else whole_number("workers", workers, 1, 4096), _MOST_WORKERS)
    for place in places:
        place.stat()
        if place.resolve() == Path(out).resolve():
            raise ValueError(f"the dataset needs a folder of its own, not that of the logs, {place}")
    format = format and find_format(format).id
    if teams is not None:
        if format is None:
            raise ValueError("teams belong to one format, so name that too")
        pool_of(format, teams)
    with adding_to(out, contents) as (folder, done):
        total = sum(1 for _ in _files(places, folder))
        listing = (folder / "skipped.txt").open("w", encoding="utf-8", errors="replace")
        with listing, battle_bar(total, progress) as bar:
            tally = _Tally(listing, bar)
            sources = _new_sources(_files(places, folder), done, tally)
            shares = iter(lambda: list(islice(sources, SHARE)), [])
            for result in _results(_Job(folder, contents, format, teams), shares, min(workers, total // SHARE + 1)):
                tally.add(result)
    return summary_of(tally.counts)
