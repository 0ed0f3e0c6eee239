"""The Pokémon Red server: a key press through HTTP beside its frames in bare PyBoy, and memory over a long session."""

import itertools
import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import psutil

from benchmarks.timing import ROUNDS, Figure
from tests.red.serving import Server, prepare
from tests.red.toy import toy_game
from vecbattle.red import KEYS

MEMORY_STEPS = 5000


def _key_press(name: str, folder: Path, presses: int) -> Iterator[Figure]:
    """CPU time. Each round has a whole number of autosaves, and the rounds of the two take turns."""
    with toy_game(folder / "toy.gb", folder / "sessions/scene.state") as game, Server(folder) as server:
        pyboy, process, rounds = game.pyboy, psutil.Process(server.process.pid), []
        keys = list(itertools.islice(itertools.cycle(KEYS), presses))
        server.start()
        for _ in range(ROUNDS):
            start = time.process_time()
            for key in keys:
                pyboy.button_press(key)
                pyboy.tick(10, False, False)
                pyboy.button_release(key)
                pyboy.tick(120, True, False)
            middle, server_start = time.process_time(), sum(process.cpu_times()[:2])
            for key in keys:
                server.press(key)
            served = sum(process.cpu_times()[:2]) - server_start
            rounds.append((middle - start, served, served + time.process_time() - middle))
    bare, served, with_client = (1000 * statistics.median(each) / presses for each in zip(*rounds, strict=True))
    yield Figure(f"red, {name}, a key in bare PyBoy", bare, "CPU ms")
    yield Figure(f"red, {name}, a key in the server", served, "CPU ms", served / bare, "bare PyBoy")
    yield Figure(f"red, {name}, the server and its client", with_client, "CPU ms", with_client / bare, "bare PyBoy")


def _memory(folder: Path) -> Iterator[Figure]:
    with Server(folder) as server:
        process = psutil.Process(server.process.pid)
        server.start()
        for step in range(1, 100 + MEMORY_STEPS + 1):
            server.press(KEYS[step % len(KEYS)])
            if step % (MEMORY_STEPS // 2) == 100:
                yield Figure(f"red, the server's memory at step {step:,}", process.memory_info().rss / 2**10, "KiB")


def red() -> Iterator[Figure]:
    for name, busy, presses in (("a ROM that never sleeps", True, 50), ("a ROM that sleeps", False, 200)):
        with tempfile.TemporaryDirectory() as folder:
            yield from _key_press(name, prepare(Path(folder), busy), presses)
            if not busy:
                yield from _memory(Path(folder))
