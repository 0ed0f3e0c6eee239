"""The progress bar of a long run of battles."""

from collections.abc import Callable
from typing import Any

from tqdm import tqdm


def battle_bar(total: int, shown: bool) -> "tqdm[Any]":
    hidden: dict[str, Any] = {} if shown else {"disable": True}  # `disable=False` would override TQDM_DISABLE
    return tqdm(total=total, unit=" battles", leave=False, **hidden)


def reporter(bar: "tqdm[Any]") -> Callable[[int], None]:
    """Takes how many battles have ended so far. The bar's clock starts at the first call, after any build."""
    has_started = False

    def report(ended: int) -> None:
        nonlocal has_started
        if not has_started:
            has_started = True
            bar.reset()
        bar.update(ended - bar.n)

    return report
