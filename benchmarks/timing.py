"""What every benchmark shares."""

import statistics
import time
from collections.abc import Callable
from typing import NamedTuple

ROUNDS = 9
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


def _one_round(work: Callable[[], int]) -> float:
    start, done = time.perf_counter(), 0
    while (elapsed := time.perf_counter() - start) < ROUND_SECONDS:
        done += work()
    return done / elapsed


def rates(*works: Callable[[], int]) -> list[float]:
    """Units a wall-clock second: the median of some rounds, which take turns. A work says how many units it did."""
    for work in works:
        work()
    rounds = [[_one_round(work) for work in works] for _ in range(ROUNDS)]
    return [statistics.median(each) for each in zip(*rounds, strict=True)]


def rate(work: Callable[[], int]) -> float:
    return rates(work)[0]
