"""Compile time, start-up time and memory, each in a new process."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator

from benchmarks.timing import Figure

_FIRST_BATTLE = ["-m", "vecbattle", "rollout", "--battles", "1"]
_EVERYTHING = """
import vecbattle
vecbattle.rollout(battles=1, p1="mcts", p2="heuristic")
vecbattle.make_vec().reset()
vecbattle.damage("Garchomp", "Blissey", "Earthquake")
vecbattle.Battles().log(0)
"""
_MEMORY = """
import psutil, vecbattle
battles = vecbattle.Battles("gen9randombattle", 65_536)
while not battles.done.all():
    battles.step(battles.random_actions())
print(psutil.Process().memory_info().rss)
"""


def _python(arguments: list[str], **environment: str) -> tuple[float, str]:
    start = time.perf_counter()
    done = subprocess.run(
        [sys.executable, *arguments], env=os.environ | environment, check=True, capture_output=True, text=True
    )
    return time.perf_counter() - start, done.stdout


def startup() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as cache:
        cold = _python(_FIRST_BATTLE, VECBATTLE_CACHE=cache)[0]
        yield Figure("cold compile, to a first rollout", cold, "s")
        rest = _python(["-c", _EVERYTHING], VECBATTLE_CACHE=cache)[0]
        yield Figure("cold compile, with environments, damage and search", cold + rest, "s")
        yield Figure("warm start, to a first rollout", _python(_FIRST_BATTLE, VECBATTLE_CACHE=cache)[0], "s")
    yield Figure("resident memory, 65,536 battles played to the end", int(_python(["-c", _MEMORY])[1]) / 1e6, "MB")
