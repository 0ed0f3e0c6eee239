"""Cross-validation against the real Showdown; docs/verifying.md is the manual."""

import os
import random
import secrets
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tqdm import tqdm

from vecbattle.batch.battles import Battles
from vecbattle.batch.checks import INDEX_LIMIT, checked_seed, whole_number
from vecbattle.compat.verify.input_logs import InputLog, read_input_logs
from vecbattle.compat.verify.lockstep import DifferenceError, Lockstep, ShowdownFailedError
from vecbattle.compat.verify.oracle import Oracle
from vecbattle.compat.verify.reports import Report
from vecbattle.compat.verify.rows import Moment, RowCheck, play_out
from vecbattle.dex.formats import find_format

_BATCH_SIZE = 512


def verify(
    format: str = "gen9randombattle",
    battles: int = 100,
    *,
    seed: int | None = None,
    teams: Any = None,
    threads: int | None = None,
    judge: int = 0,
    input_log: InputLog | None = None,
    save: str | os.PathLike[str] | None = None,
    progress: bool = False,
) -> Report:
    """Plays random battles through `Battles`, and compares them with the real Showdown at every step. Needs Node.js.

    `teams` is "wild" or anything that `Battles` takes. At `judge` sampled decisions, every choice is also tried on
    Showdown and the masks are held against its answers. With an `input_log`, which is a file or its lines, those
    battles are compared instead. The first difference is written to a file in the folder `save`, if one is given.
    """
    notes = ["Replay this file with `vecbattle verify FILE`."]
    if input_log is not None:
        if teams is not None or judge or seed is not None:
            raise ValueError("an input log has its own teams, seed and choices, so it takes no teams, seed or judge")
        report = _verify_logs(input_log, progress)
    else:
        format, battles = find_format(format).id, whole_number("the number of battles", battles, 1, INDEX_LIMIT)
        judge = whole_number("the number of decisions to judge", judge, 0, INDEX_LIMIT)
        seed = secrets.randbelow(10**9) if seed is None else checked_seed(seed) % 2**64
        report = _verify_batches(format, battles, seed, teams, threads, judge, progress)
        options = f"--format {format} --battles {battles} --seed {seed} --judge {judge}"
        options += f" --teams {shlex.quote(os.fspath(teams))}" if isinstance(teams, str | os.PathLike) else ""
        notes.append(f"Masks and the batch's own state need the whole run: `vecbattle verify {options}`.")
    if save is not None and report.differences:
        report.file = report.differences[0].save(Path(save), notes)
    return report


def _progress_bar(total: int, shown: bool) -> "tqdm[Any]":
    return tqdm(total=total, desc="Verifying", unit="battle", leave=False, disable=None if shown else True)


@contextmanager
def _counted(report: Report, oracle: Oracle, name: str) -> Iterator[Lockstep]:
    """Files the outcome of one battle's comparison."""
    try:
        yield Lockstep(oracle, name)
    except ShowdownFailedError as error:
        report.left_out.append(f"{name} is left out: {error}")
        return
    except DifferenceError as error:
        report.differences.append(error.difference)
    report.battles += 1


def _verify_logs(source: InputLog, progress: bool) -> Report:
    report = Report()
    with Oracle() as oracle:
        logs = read_input_logs(source, oracle)
        with _progress_bar(len(logs), progress) as bar:
            for name, lines in logs:
                with _counted(report, oracle, name) as lockstep:
                    lockstep.write(lines)
                bar.update()
    return report


def _verify_batches(
    format_id: str, count: int, seed: int, teams: Any, threads: int | None, judge: int, progress: bool
) -> Report:
    report, sampler = Report(seed), random.Random(seed)
    with Oracle() as oracle, _progress_bar(count, progress) as bar:
        for first in range(0, count, _BATCH_SIZE):
            size, source = min(_BATCH_SIZE, count - first), teams
            if isinstance(teams, str) and teams == "wild":
                source = iter(oracle.wild_teams(format_id, f"{seed}/{first}", 2 * size)).__next__
            batch = Battles(format_id, size, seed, threads=threads, teams=source, first_index=first)
            for row, moments in enumerate(play_out(batch)):
                share = -((report.judged - judge) // (count - first - row))
                with _counted(report, oracle, f"{format_id}-{seed}-{first + row}") as lockstep:
                    RowCheck(lockstep, report).run(batch, row, moments, _sampled(moments, share, sampler))
                bar.update()
    return report


def _sampled(moments: list[Moment], count: int, sampler: random.Random) -> set[tuple[int, int]]:
    """Up to `count` of a battle's decisions after team preview, as (step, side)."""
    decisions = [
        (step, side)
        for step, moment in enumerate(moments)
        for side, seat in enumerate(moment.seats)
        if seat.to_act and moment.turn
    ]
    return set(sampler.sample(decisions, min(count, len(decisions))))
