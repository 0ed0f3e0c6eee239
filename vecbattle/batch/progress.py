"""The progress bar of a long run of battles."""

from typing import Any

from tqdm import tqdm


def battle_bar(total: int, shown: bool) -> "tqdm[Any]":
    hidden: dict[str, Any] = {} if shown else {"disable": True}  # `disable=False` would override TQDM_DISABLE
    return tqdm(total=total, unit=" battles", leave=False, **hidden)
