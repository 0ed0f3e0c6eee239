"""Runs a soak in other processes: bounds checks are chosen at import, and a crash or a hang must be survived."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from vecbattle.batch.checks import INDEX_LIMIT, checked_seed, whole_number
from vecbattle.batch.progress import battle_bar
from vecbattle.batch.rollouts import result_of
from vecbattle.batch.soak.battles import FORMATS, format_of
from vecbattle.batch.soak.worker import Progress, progress_in
from vecbattle.batch.threads import thread_count
from vecbattle.dex.formats import find_format

PROGRAM = "from vecbattle.batch.soak.worker import main; main()"
HANG_SECONDS = 30.0  # of CPU time in one battle, so that a busy machine is no hang
MEMORY_ALLOWANCE = 16 * 2**20
FINDING_LIMIT = 20


@dataclass(frozen=True)
class Finding:
    battle: int
    format: str
    trouble: str


@dataclass(frozen=True)
class SoakResult:
    battles: int  # fewer than were asked for once there are too many findings
    steps: int
    seconds: float
    seed: int
    checksum: str
    memory_growth: int  # bytes, in the process that grew most
    findings: list[Finding]
    passed: bool

    def __str__(self) -> str:
        lines = [f"battle {each.battle} ({each.format}): {each.trouble}" for each in self.findings]
        if self.findings:
            lines.append("the same command with `--input-log K` prints battle K")
        lines.append(f"{self.battles:,} battles, {self.steps:,} steps, {self.seconds:.1f} s; checksum {self.checksum}")
        growth = f"memory grew by {self.memory_growth / 2**20:.1f} MiB (the limit is {MEMORY_ALLOWANCE // 2**20})"
        verdict = "passed" if self.passed else "FAILED"
        return "\n".join([*lines, f"{verdict}: {len(self.findings)} crashed, hung or overflowed; {growth}"])


class _SoakProcess:
    """A range of battles, and the process that plays them. After a finding, a new process takes the rest."""

    def __init__(self, path: Path, seed: int, indexes: range, formats: Sequence[str]) -> None:
        self._formats = formats
        path.write_bytes(bytes(Progress(index=indexes.start)))
        self.progress, self.indexes, self.memory_growth = progress_in(path), indexes, 0
        self._command = [sys.executable, "-P", "-c", PROGRAM, str(path), str(seed), str(indexes.stop), *formats]
        self._errors = path.with_suffix(".errors")
        self._start()

    def _start(self) -> None:
        self.progress.is_playing, self.progress.settled_memory = False, 0
        self._last_seen = (-1, 0.0)
        settings = {"VECBATTLE_BOUNDSCHECK": "1", "NUMBA_DISABLE_JIT": "0", "PYTHONPATH": os.pathsep.join(sys.path)}
        with self._errors.open("wb") as errors:
            self._process = subprocess.Popen(self._command, env=os.environ | settings, stderr=errors)

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()

    @property
    def is_done(self) -> bool:
        return self._process.returncode is not None

    def _hangs(self) -> bool:
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(self._process.pid)  # in a Windows virtual environment it only launches the worker
            used = sum(sum(each.cpu_times()[:2]) for each in [process, *process.children()])
            if not self.progress.is_playing or self.progress.index != self._last_seen[0]:
                self._last_seen = (self.progress.index, used)
            return used - self._last_seen[1] > HANG_SECONDS
        return False

    def _trouble(self) -> str | None:
        status = self._process.poll()
        if status is None:
            return f"it was stuck for {HANG_SECONDS:g} s" if self._hangs() else None
        if status < 0:
            return f"the process crashed ({signal.strsignal(-status)})"
        said = self._errors.read_text(errors="replace").strip()
        return (said.rpartition("\n")[2] or f"the process ended with status {status}") if status else None

    def check(self) -> Finding | None:
        trouble, progress = None if self.is_done else self._trouble(), self.progress
        if progress.settled_memory:
            self.memory_growth = max(self.memory_growth, progress.memory - progress.settled_memory)
        if trouble is None:
            return None
        self.stop()
        if not progress.is_playing:
            raise ChildProcessError(f"the soak could not start: {trouble}")
        finding = Finding(progress.index, format_of(progress.index, self._formats), trouble)
        progress.index += 1
        if progress.index < self.indexes.stop:
            self._start()
        return finding


def soak(
    battles: int, seed: int = 0, *, formats: Sequence[str] = FORMATS, threads: int | None = None, progress: bool = False
) -> SoakResult:
    """Plays in `threads` processes. The battles and the checksum do not depend on how many."""
    battles, seed = whole_number("the number of battles", battles, 1, INDEX_LIMIT), checked_seed(seed)
    formats = [find_format(each, any_shape=True).id for each in formats]
    count, started = min(battles, thread_count(threads)), time.perf_counter()
    shifts: list[_SoakProcess] = []
    findings: list[Finding] = []
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="vecbattle-", ignore_cleanup_errors=True)))
        bar = stack.enter_context(battle_bar(battles, progress))
        for number in range(count):
            share = range(battles * number // count, battles * (number + 1) // count)
            shifts.append(_SoakProcess(folder / str(number), seed, share, formats))
            stack.callback(shifts[-1].stop)
        while len(findings) < FINDING_LIMIT and not all(shift.is_done for shift in shifts):
            time.sleep(0.1)
            findings += filter(None, (shift.check() for shift in shifts))
            bar.set_postfix_str("" if _played(shifts) else "compiling with bounds checks", refresh=False)
            bar.update(_played(shifts) - bar.n)
    totals = result_of([shift.progress.totals for shift in shifts], time.perf_counter() - started)
    growth = max(shift.memory_growth for shift in shifts)
    findings.sort(key=lambda finding: finding.battle)
    passed = not findings and growth <= MEMORY_ALLOWANCE
    return SoakResult(
        _played(shifts), totals.steps, totals.seconds, seed % 2**64, totals.checksum, growth, findings, passed
    )


def _played(shifts: list[_SoakProcess]) -> int:
    return sum(shift.progress.index - shift.indexes.start for shift in shifts)
