"""`verify --all`: every format, in as many processes as there are processors. It can be stopped and resumed."""

import hashlib
import json
import multiprocessing
import secrets
import signal
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tqdm import tqdm

from vecbattle.batch.checks import INDEX_LIMIT, checked_seed, whole_number
from vecbattle.batch.progress import battle_bar
from vecbattle.batch.threads import thread_count
from vecbattle.compat.verify.battles import compare_random_battles
from vecbattle.compat.verify.oracle import Oracle
from vecbattle.compat.verify.shrinking import shrunk
from vecbattle.dex.formats import find_format

PROGRESS_FILE = "verify-all.jsonl"
BATTLES_A_FORMAT = 20  # by default
_VERSION = 1
_PART_SIZE = 50


class Part(NamedTuple):
    """Some battles of one format. `vecbattle verify` plays the same ones from the same options."""

    format: str
    battles: int
    seed: int
    teams: str | None


@dataclass(frozen=True)
class Plan:
    formats: list[str]
    battles: int
    seed: int
    version: int = _VERSION

    def parts(self) -> Iterator[Part]:
        """Half have wild teams. Formats that share machine code come together, so that it is built once."""
        kinds = [(each, teams) for each in self.formats for teams in (None, "wild")]
        kinds.sort(key=lambda kind: find_format(kind[0], any_shape=True).variant.number)
        for number, (format_id, teams) in enumerate(kinds):
            share = max(1, self.battles * (number + 1) // len(kinds) - self.battles * number // len(kinds))
            for first in range(0, share, _PART_SIZE):
                digest = hashlib.sha256(f"{self.seed}/{format_id}/{teams}/{first}".encode()).digest()
                yield Part(format_id, min(_PART_SIZE, share - first), int.from_bytes(digest[:5]), teams)


@dataclass(frozen=True)
class PartResult:
    format: str
    seed: int
    compared: int
    left_out: list[str]
    files: list[str]  # one for each difference


@dataclass(frozen=True)
class Sweep:
    """True if nothing differed."""

    plan: Plan
    results: list[PartResult]

    def __bool__(self) -> bool:
        return not any(result.files for result in self.results)

    def _row(self, name: str, results: Sequence[PartResult]) -> str:
        counts = [(each.compared, len(each.files), len(each.left_out)) for each in results]
        width = max(map(len, [*self.plan.formats, "format"]))
        return name.ljust(width) + "".join(f"{sum(column):>11,}" for column in zip(*counts, strict=True))

    def __str__(self) -> str:
        heading = self._row("format", []) + "".join(f"{each:>11}" for each in ("battles", "different", "left out"))
        rows = [self._row(name, [each for each in self.results if each.format == name]) for name in self.plan.formats]
        notes = [note for each in self.results for note in (*each.left_out, *(f"see {file}" for file in each.files))]
        compared = sum(each.compared for each in self.results)
        exact = compared - sum(len(each.files) for each in self.results)
        verdict = f"{exact:,}/{compared:,} battles identical to Showdown's; seed {self.plan.seed}"
        return "\n".join([heading, *rows, self._row("all", self.results), *notes, verdict])


def _start_worker() -> None:
    """Ctrl-C reaches the whole process group, and a worker then ends at once and in silence."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    tqdm.set_lock(threading.RLock())  # tqdm's own is a semaphore, which Python would report as leaked


@cache
def _oracle() -> Oracle:
    """A worker keeps one. Node ends when its input closes."""
    return Oracle()


def _play(part: Part, folder: Path) -> PartResult:
    report = compare_random_battles(_oracle(), part.format, part.battles, part.seed, part.teams, threads=1)
    options = f"--format {part.format} --battles {part.battles} --seed {part.seed}" + " --teams wild" * bool(part.teams)
    notes = ["Replay this file with `vecbattle verify FILE`.", f"It was cut down from `vecbattle verify {options}`."]
    files = [str(shrunk(each, _oracle()).save(folder, notes)) for each in report.differences]
    return PartResult(part.format, part.seed, report.battles, report.left_out, files)


def _resumed(path: Path, formats: list[str], battles: int | None, seed: int | None) -> Sweep:
    try:
        first, *rest = path.read_text(encoding="utf-8").split("\n")[:-1]  # a line that was cut short has no end
        sweep = Sweep(Plan(**json.loads(first)), [PartResult(**json.loads(line)) for line in rest])
    except (ValueError, TypeError):
        raise ValueError(f"{path} is not the progress of a run; delete it, or pick another folder") from None
    plan = sweep.plan
    if plan != Plan(formats, battles or plan.battles, plan.seed if seed is None else seed):
        raise ValueError(
            f"{path} holds an unfinished run of {plan.battles} battles in {len(plan.formats)} formats, with the seed "
            f"{plan.seed}; resume it with the same options, delete it, or pick another folder"
        )
    return sweep


def verify_all(
    formats: list[str], battles: int | None, *, seed: int | None, threads: int | None, save: Path, progress: bool
) -> Sweep:
    """`battles` are shared among the formats. Until the run is whole, the folder `save` holds its progress."""
    battles = battles if battles is None else whole_number("the number of battles", battles, 1, INDEX_LIMIT)
    seed, path = seed if seed is None else checked_seed(seed), save / PROGRESS_FILE
    if path.exists():
        sweep = _resumed(path, formats, battles, seed)
    else:
        seed = secrets.randbelow(10**9) if seed is None else seed
        sweep = Sweep(Plan(formats, battles or BATTLES_A_FORMAT * len(formats), seed), [])
    with Oracle():  # installs Showdown, or says why it cannot
        save.mkdir(parents=True, exist_ok=True)
    rows = [asdict(sweep.plan), *map(asdict, sweep.results)]
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    _finish(sweep, path, thread_count(threads), progress)
    path.unlink()
    return sweep


def _finish(sweep: Sweep, path: Path, processes: int, progress: bool) -> None:
    parts, done = list(sweep.plan.parts()), {(each.format, each.seed) for each in sweep.results}
    left = [part for part in parts if (part.format, part.seed) not in done]
    pool = ProcessPoolExecutor(processes, multiprocessing.get_context("spawn"), _start_worker)
    try:
        with battle_bar(sum(part.battles for part in parts), progress) as bar, path.open("a", encoding="utf-8") as file:
            bar.update(sum(part.battles for part in parts if (part.format, part.seed) in done))
            running = {pool.submit(_play, part, path.parent): part for part in left}
            for future in as_completed(running):
                sweep.results.append(future.result())
                print(json.dumps(asdict(sweep.results[-1])), file=file, flush=True)
                bar.set_postfix(different=sum(len(each.files) for each in sweep.results), refresh=False)
                bar.update(running[future].battles)
    finally:
        pool.shutdown(cancel_futures=True)
