"""Profiles: how often each function was entered, and each branch went each way, in a recorded run.

A *site* is a function or a branch, known by a 32-bit hash of its source text. A branch in an `@inlined` function is a
site for each chain of calls that leads to it. So after an edit, only the sites that changed lack counts.
"""

import ctypes
import math
import struct
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

# For each site, how often its condition was false and true. Entering a function counts as true.
Counts = dict[int, tuple[int, int]]

TOTAL = 10**9  # every profile is scaled to this, so that they can be mixed
_ROW = struct.Struct("<3I")
_counters: list[int] = []


@cache
def stored_profile(path: Path) -> bytes:
    return path.read_bytes()


def merged_counts(profiles: Sequence[bytes]) -> Counts:
    """Each site has its counts from the first profile that holds it."""
    return {site: (false, true) for profile in reversed(profiles) for site, false, true in _ROW.iter_unpack(profile)}


def add_counters(address: int) -> None:
    """A counting unit's table: for each site its hash and two counts, then a zero."""
    _counters.append(address)


def take_counts() -> Counts:
    """What the counting code of this process has counted since the last call."""
    counts: Counts = {}
    for address in _counters:
        while (row := (ctypes.c_int64 * 3).from_address(address))[0]:
            if row[1] or row[2]:
                false, true = counts.get(row[0], (0, 0))
                counts[row[0]] = false + row[1], true + row[2]
                row[1] = row[2] = 0
            address += ctypes.sizeof(row)
    return counts


def profile_of(runs: Iterable[tuple[float, Counts]]) -> bytes:
    """Mixes runs, each with its share of the whole."""
    mixed: dict[int, tuple[float, float]] = {}
    for share, counts in runs:
        scale = share * TOTAL / sum(map(sum, counts.values()))
        for site, (false, true) in counts.items():
            before = mixed.get(site, (0, 0))
            mixed[site] = before[0] + false * scale, before[1] + true * scale
    return b"".join(_ROW.pack(site, *map(math.ceil, pair)) for site, pair in sorted(mixed.items()))
