"""One process of a soak. It stops at the first thing that goes wrong, and leaves its place in a shared file."""

import mmap
import os
import sys
from pathlib import Path

import psutil

from vecbattle.batch.rollouts import STEP_LIMIT, RolloutTotals
from vecbattle.batch.soak.battles import BLOCK_SIZE, ENDLESS, FAULTED, TeamBlock, format_of, play_battle
from vecbattle.jit import I64, Flag, Struct, bound

_TROUBLES = {
    FAULTED: "a fixed buffer overflowed, effects set each other off without end, or a player had no legal choice",
    ENDLESS: f"it had not ended after {STEP_LIMIT:,} steps",
}


class Progress(Struct):
    is_playing: Flag  # not starting up or compiling
    index: I64  # the battle being played
    settled_memory: I64  # resident bytes after this process's first block
    memory: I64  # and after its latest
    totals: RolloutTotals


def progress_in(path: Path) -> Progress:
    with path.open("r+b") as file:
        return Progress.from_buffer(mmap.mmap(file.fileno(), 0))


def _play_block(progress: Progress, seed: int, stop: int, formats: list[str]) -> None:
    blocks = {format_id: TeamBlock(seed, progress.index, format_id) for format_id in formats}
    plays = {key: bound(play_battle, each.setup, progress.totals, *each.observations) for key, each in blocks.items()}
    progress.is_playing = True
    for index in range(progress.index, min(stop, (progress.index // BLOCK_SIZE + 1) * BLOCK_SIZE)):
        if outcome := plays[format_of(index, formats)](index):
            sys.exit(_TROUBLES[outcome])
        progress.index = index + 1


def main() -> None:
    """Takes the shared file, the seed, the battle to stop before and the formats."""
    progress, seed, stop, parent = progress_in(Path(sys.argv[1])), int(sys.argv[2]), int(sys.argv[3]), os.getppid()
    while progress.index < stop and os.getppid() == parent:
        _play_block(progress, seed, stop, sys.argv[4:])
        progress.memory = psutil.Process().memory_info().rss
        progress.settled_memory = progress.settled_memory or progress.memory
