"""One process of a soak. It stops at the first thing that goes wrong, and leaves its place in a shared file."""

import mmap
import os
import sys
from pathlib import Path

import psutil

from vecbattle.batch.rollouts import STEP_LIMIT, Tally
from vecbattle.batch.soak.battles import DEAL_SIZE, ENDLESS, FAULTED, FORMATS, Deal, format_of, play_battle
from vecbattle.jit import I64, Flag, Struct, bound

_TROUBLES = {
    FAULTED: "a fixed buffer overflowed, effects set each other off without end, or a player had no legal choice",
    ENDLESS: f"it had not ended after {STEP_LIMIT:,} steps",
}


class Progress(Struct):
    is_playing: Flag  # not starting up or compiling
    index: I64  # the battle in hand
    settled_memory: I64  # resident bytes after this process's first deal
    memory: I64  # and after its latest
    tally: Tally


def progress_in(path: Path) -> Progress:
    with path.open("r+b") as file:
        return Progress.from_buffer(mmap.mmap(file.fileno(), 0))


def _play_deal(progress: Progress, seed: int, stop: int) -> None:
    deal = Deal(seed, progress.index)
    plays = {format_id: bound(play_battle, deal.setup(format_id), progress.tally) for format_id in FORMATS}
    progress.is_playing = True
    for index in range(progress.index, min(stop, (progress.index // DEAL_SIZE + 1) * DEAL_SIZE)):
        if outcome := plays[format_of(index)](index):
            sys.exit(_TROUBLES[outcome])
        progress.index = index + 1


def main() -> None:
    """Takes the shared file, the seed and the battle to stop before."""
    progress, seed, stop, parent = progress_in(Path(sys.argv[1])), int(sys.argv[2]), int(sys.argv[3]), os.getppid()
    while progress.index < stop and os.getppid() == parent:
        _play_deal(progress, seed, stop)
        progress.memory = psutil.Process().memory_info().rss
        progress.settled_memory = progress.settled_memory or progress.memory
