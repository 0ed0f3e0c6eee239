"""Shares work among threads. Kernels release the GIL, so they run side by side.

The pool is not a ThreadPoolExecutor, since Ctrl-C during its `submit` can leave a thread that blocks the exit for ever.
"""

import os
import threading
from collections import deque
from collections.abc import Callable
from functools import partial
from queue import SimpleQueue
from typing import Any, Generic, TypeVar

from vecbattle.batch.checks import whole_number

R = TypeVar("R")

THREAD_LIMIT = 256
ROWS_FOR_A_THREAD = 128  # fewer are played sooner than a thread wakes
_SMALLEST_SLOW_SHARE = 16  # rows, for a thread that is awake already
_idle: "list[SimpleQueue[ThreadJob[Any]]]" = []  # the inboxes of threads that have nothing to do

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)  # a child has none of its parent's threads


class ThreadJob(Generic[R]):
    """One call, made by whichever thread comes to it first."""

    def __init__(self, work: Callable[..., R], *arguments: object) -> None:
        self._work: Callable[[], R] | None = partial(work, *arguments)
        self._lock = threading.Lock()
        self._error: BaseException | None = None

    def start(self) -> None:
        try:
            inbox = _idle.pop()
        except IndexError:
            inbox = SimpleQueue()
            threading.Thread(target=_serve, args=(inbox,), name="vecbattle", daemon=True).start()
        inbox.put(self)

    def complete(self) -> None:
        """Makes the call, or waits for the thread that is making it."""
        with self._lock:
            work, self._work = self._work, None
            try:
                if work:
                    self._value = work()
            except BaseException as error:
                self._error = error

    def result(self) -> R:
        self.complete()
        if self._error:
            raise self._error
        return self._value


def _serve(inbox: "SimpleQueue[ThreadJob[Any]]") -> None:
    while True:
        inbox.get().complete()
        _idle.append(inbox)


def thread_count(threads: int | None) -> int:
    """By default, one for each processor that this process may use."""
    if threads is not None:
        return whole_number("threads", threads, 1, THREAD_LIMIT)
    return min(THREAD_LIMIT, len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)


def share_count(count: int, threads: int) -> int:
    return max(1, min(threads, count // ROWS_FOR_A_THREAD))


def submit(work: Callable[..., R], *arguments: object) -> ThreadJob[R]:
    job = ThreadJob(work, *arguments)
    job.start()
    return job


def finish(jobs: list[ThreadJob[R]]) -> None:
    """Sees all of them through, even after Ctrl-C: their kernels write to memory that the caller may free."""
    try:
        for job in jobs:
            job.complete()
    except BaseException:  # only a signal's handler raises here, since a job keeps its own error
        finish(jobs)
        raise


def share_size(left: int, threads: int, smallest: int) -> int:
    """Shares shrink as the work runs out, so that threads end together even if one starts late or runs slowly."""
    size = max(smallest, left // (threads + 1))
    return size if left - size >= smallest else left


def in_shares(work: Callable[[int, int], R], count: int, threads: int, slow_rows: bool = False) -> list[R]:
    """Calls `work(start, stop)` on ranges that make up `range(count)`, each on whichever thread is free.

    This thread takes part. The results come in any order. With `slow_rows`, a few of them are worth a call.
    """
    threads = share_count(count, threads)
    if threads == 1:
        return [work(0, count)]
    shares: deque[tuple[int, int]] = deque()
    start, smallest = 0, min(ROWS_FOR_A_THREAD, _SMALLEST_SLOW_SHARE) if slow_rows else ROWS_FOR_A_THREAD
    while start < count:
        shares.append((start, start := start + share_size(count - start, threads, smallest)))
    jobs = [ThreadJob(_work_through, work, shares) for _ in range(threads)]
    try:
        for job in jobs[1:]:
            job.start()
        finish(jobs)
    except BaseException:  # a `finally` could itself be interrupted before it began to wait
        finish(jobs)
        raise
    return [result for job in jobs for result in job.result()]


def _work_through(work: Callable[[int, int], R], shares: deque[tuple[int, int]]) -> list[R]:
    results: list[R] = []
    while True:
        try:
            start, stop = shares.popleft()
        except IndexError:
            return results
        results.append(work(start, stop))
