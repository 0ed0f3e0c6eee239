"""What every benchmark shares."""

import statistics
import time
from collections.abc import Callable
from typing import NamedTuple

ROUNDS = 5
ROUND_SECONDS = 0.6


class Figure(NamedTuple):
    name: str
    value: float
    unit: str
    ratio: float | None = None
    against: str = ""

    @property
    def ratio_text(self) -> str:
        return "" if self.ratio is None else f"{self.ratio:,.{0 if self.ratio >= 10 else 2}f}×"

    def __str__(self) -> str:
        value = f"{self.value:,.0f}" if self.value >= 100 else f"{self.value:.3g}"
        return f"{self.name:<56}{value:>12} {self.unit:<14}{self.ratio_text:>7} {self.against}".rstrip()


def rate(work: Callable[[], int]) -> float:
    """Units a wall-clock second: the median of some rounds, after one that warms up. `work` says how many it did."""

    def one_round() -> float:
        start, done = time.perf_counter(), 0
        while (elapsed := time.perf_counter() - start) < ROUND_SECONDS:
            done += work()
        return done / elapsed

    work()
    return statistics.median([one_round() for _ in range(ROUNDS)])
