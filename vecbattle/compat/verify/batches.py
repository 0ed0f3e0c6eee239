"""The random battles that each check plays."""

from collections.abc import Iterator
from typing import Any

from vecbattle.batch.battles import Battles
from vecbattle.compat.verify.oracle import Oracle
from vecbattle.dex.formats import find_format


def random_batches(
    oracle: Oracle, format_id: str, count: int, seed: int, teams: Any, threads: int | None = None, size: int = 512
) -> Iterator[tuple[Battles, list[str]]]:
    """Each with a name for each of its rows. `teams` is "wild" or anything that `Battles` takes."""
    sides = find_format(format_id, any_shape=True).variant.shape.sides
    for first in range(0, count, size):
        indexes, source = range(count)[first : first + size], teams
        if isinstance(teams, str) and teams == "wild":
            source = iter(oracle.wild_teams(format_id, f"{seed}/{first}", sides * len(indexes))).__next__
        batch = Battles(format_id, len(indexes), seed, threads=threads, teams=source, first_index=first)
        yield batch, [f"{format_id}-{seed}-{index}" for index in indexes]
