"""Shares work among threads. Kernels release the GIL, so they run side by side."""

import os
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import TypeVar

from vecbattle.batch.checks import whole_number

R = TypeVar("R")

THREAD_LIMIT = 256
_SMALLEST_SHARE = 128  # rows; fewer are played sooner than a thread wakes


class _Pool:
    """One for the process. It starts threads only as they are needed."""

    executor = ThreadPoolExecutor(THREAD_LIMIT, "vecbattle")

    @classmethod
    def renew(cls) -> None:
        """A forked child has none of its parent's threads."""
        cls.executor = ThreadPoolExecutor(THREAD_LIMIT, "vecbattle")


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_Pool.renew)


def thread_count(threads: int | None) -> int:
    """By default, one for each processor that this process may use."""
    if threads is not None:
        return whole_number("threads", threads, 1, THREAD_LIMIT)
    return min(THREAD_LIMIT, len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)


def share_count(count: int, threads: int) -> int:
    return max(1, min(threads, count // _SMALLEST_SHARE))


def submit(work: Callable[..., R], *arguments: object) -> Future[R]:
    return _Pool.executor.submit(work, *arguments)


def finish(futures: list[Future[R]]) -> None:
    """Waits for all, even through Ctrl-C: their kernels are writing to memory that the caller may free."""
    try:
        wait(futures)
    except KeyboardInterrupt:
        finish(futures)
        raise


def in_shares(work: Callable[[int, int], R], count: int, threads: int) -> list[R]:
    """Calls `work(start, stop)` on ranges that make up `range(count)`, one of them on this thread."""
    shares = share_count(count, threads)
    if shares == 1:
        return [work(0, count)]
    futures = []
    try:
        for share in range(1, shares):
            futures.append(submit(work, count * share // shares, count * (share + 1) // shares))
        first = work(0, count // shares)
    finally:
        finish(futures)
    return [first, *(future.result() for future in futures)]
