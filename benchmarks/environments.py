"""Environment steps: the learner picks among its legal actions at random, against the random opponent."""

from collections.abc import Callable, Iterator
from itertools import cycle
from typing import Any

import numpy as np

import vecbattle
from benchmarks.engine import DOUBLES, SETTLING_STEPS, SINGLES, beside_showdown
from benchmarks.timing import Figure, rates

ENVS, SCAN_LENGTH = 4096, 32


def _noise(mask: Any) -> Any:
    """`(mask * noise).argmax(-1)` is then a random legal action, cheaply enough to leave in the timing."""
    return np.random.default_rng(0).integers(1, 256, (SCAN_LENGTH, *mask.shape), dtype=np.uint8)


def _vector(format_id: str, threads: int = 1, **options: Any) -> Callable[[], int]:
    env = vecbattle.make_vec(format_id, ENVS, seed=0, threads=threads, **options)
    seen = env.reset()[0]
    noises = cycle(_noise(seen["action_mask"]))

    def step() -> int:
        nonlocal seen
        seen = env.step((seen["action_mask"] * next(noises)).argmax(-1))[0]
        return ENVS

    for _ in range(SETTLING_STEPS):
        step()
    return step


def _scan(threads: int = 1) -> Callable[[], int]:
    import jax

    env = vecbattle.make_jax(SINGLES, ENVS, threads=threads)
    carry = env.reset(jax.random.key(0))
    noises = _noise(carry[1].action_mask)

    def one_step(carry: Any, noise: Any) -> tuple[Any, Any]:
        state, timestep = env.step(carry[0], (carry[1].action_mask * noise).argmax(-1))
        return (state, timestep), timestep.reward.sum()

    scan = jax.jit(lambda carry: jax.lax.scan(one_step, carry, noises)[0], donate_argnums=0)

    def steps() -> int:
        nonlocal carry
        carry = jax.block_until_ready(scan(carry))
        return ENVS * SCAN_LENGTH

    steps()
    return steps


def _on_two_threads(name: str, two: float, one: float) -> Figure:
    return Figure(f"{name}, 2 threads", two, "steps/s", two / one, "1 thread")


def environments() -> Iterator[Figure]:
    doubles = _vector(DOUBLES, illegal="random")  # the slots are sampled apart, so a few pairs are replaced
    singles = _vector(SINGLES, observation="ids"), _vector(SINGLES, observation_dtype="float16")
    ids, halves, floats, floats_on_two, scanned, scanned_on_two, pairs = rates(
        *singles, _vector(SINGLES), _vector(SINGLES, threads=2), _scan(), _scan(threads=2), doubles
    )
    yield beside_showdown("make_vec, integer observations", ids)
    yield beside_showdown("make_vec, float observations", floats)
    yield beside_showdown("make_vec, float16 observations", halves)
    yield _on_two_threads("make_vec, float observations", floats_on_two, floats)
    yield beside_showdown("make_jax in a scan, float observations", scanned)
    yield _on_two_threads("make_jax in a scan, float observations", scanned_on_two, scanned)
    yield beside_showdown("make_vec, doubles, float observations", pairs, DOUBLES)
