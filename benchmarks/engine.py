"""The engine: rollouts beside Showdown on the same battles, batch sizes and threads."""

import hashlib
import json
from collections.abc import Callable, Iterator
from functools import cache
from itertools import count
from typing import NamedTuple

import vecbattle
from benchmarks.timing import Figure, rate, rates
from vecbattle.batch.battles import store_of
from vecbattle.compat.node import run_script
from vecbattle.protocol.seeds import current_seed

SINGLES, DOUBLES = "gen9randombattle", "gen9randomdoublesbattle"
OTHER_FORMATS = (
    *(f"gen{number}randombattle" for number in range(1, 9)),
    *("gen9championsrandombattle", "gen9triples", "gen9multirandombattle", "gen9freeforallrandombattle"),
)
BATCH_SIZES = (1, 16, 256, 4096, 65_536, 262_144)
SHOWDOWN_BATTLES = 300
SETTLING_STEPS = 70  # about one battle, after which a batch holds battles at every stage


class Baseline(NamedTuple):
    steps_per_second: float
    steps_per_cpu_second: float
    checksum: str


def _checksum(endings: list[str]) -> str:
    return hashlib.sha256("\n".join(endings).encode()).hexdigest()[:12]


@cache
def showdown(format_id: str) -> Baseline:
    """Showdown plays the rollout's first battles: the same seeds, teams and choices. They must end the same."""
    battles, steps = vecbattle.Battles(format_id, SHOWDOWN_BATTLES), 0
    while not battles.done.all():
        steps += int((~battles.done).sum())
        battles.step(battles.random_actions())
    rows = range(SHOWDOWN_BATTLES)
    result = json.loads(run_script("speed.js", input=json.dumps([battles.input_log(i).splitlines() for i in rows])))
    store = store_of(battles, any_shape=True)
    ours = _checksum([f"{battles.turn[i]} {current_seed(store.battle(i).rng)}" for i in rows])
    if ours != _checksum(result["endings"]):
        raise RuntimeError(f"in {format_id}, Showdown's battles end otherwise than ours; run `vecbattle verify`")
    return Baseline(steps / result["seconds"], steps / result["cpuSeconds"], ours)


def beside_showdown(name: str, value: float, format_id: str = SINGLES, unit: str = "steps/s") -> Figure:
    return Figure(name, value, unit, value / showdown(format_id).steps_per_second, "Showdown")


def _rollout(format_id: str, threads: int) -> Callable[[], int]:
    starts = count(0, 8192)
    return lambda: vecbattle.rollout(format_id, 8192, threads=threads, first_index=next(starts)).steps


def rollouts() -> Iterator[Figure]:
    for kind, format_id in (("singles", SINGLES), ("doubles", DOUBLES)):
        baseline = showdown(format_id)
        yield Figure(f"Showdown, {kind} (checksum {baseline.checksum} on both)", baseline.steps_per_second, "steps/s")
        one, two = rates(_rollout(format_id, 1), _rollout(format_id, 2))
        yield beside_showdown(f"rollout, {kind}", one, format_id)
        yield Figure(f"rollout, {kind}, 2 threads", two, "steps/s", two / one, "1 thread")


def generations() -> Iterator[Figure]:
    for format_id in OTHER_FORMATS:
        showdown(format_id)
        yield beside_showdown(f"rollout, {format_id}", rate(_rollout(format_id, 1)), format_id)


def _batch(format_id: str, size: int, threads: int = 1) -> Callable[[], int]:
    battles = vecbattle.Battles(format_id, size, threads=threads)

    def step() -> int:
        battles.step(battles.random_actions())
        if battles.done.any():
            battles.reset(battles.done)
        return size

    for _ in range(SETTLING_STEPS):
        step()
    return step


def batches() -> Iterator[Figure]:
    *singles, two = rates(*(_batch(SINGLES, size) for size in BATCH_SIZES), _batch(SINGLES, 4096, threads=2))
    by_size = dict(zip(BATCH_SIZES, singles, strict=True))
    for size, value in by_size.items():
        yield beside_showdown(f"Battles, singles, {size:,}", value)
    yield Figure("Battles, 65,536 against 4,096", by_size[65_536], "steps/s", by_size[65_536] / by_size[4096], "4,096")
    yield Figure("Battles, singles, 4,096, 2 threads", two, "steps/s", two / by_size[4096], "1 thread")
    yield beside_showdown("Battles, doubles, 4,096", rate(_batch(DOUBLES, 4096)), DOUBLES)
    yield Figure("Battles.step alone, batch of 1", _lone_step_microseconds(), "µs")


def _lone_step_microseconds() -> float:
    """Replays one battle's actions, so that sampling is not in the time. Its one reset is."""
    battles, actions = vecbattle.Battles(SINGLES, 1), []
    start = battles.clone()
    while not battles.done[0]:
        actions.append(battles.random_actions())
        battles.step(actions[-1])

    def replay() -> int:
        battles.copy_from(start)
        for each in actions:
            battles.step(each)
        return len(actions)

    return 1e6 / rate(replay)
