"""Evaluates a policy on Ray actors that each hold a batch. The totals are the same even if actors die.

pip install 'vecbattle[ray]'
python examples/ray_evaluation.py
"""

import argparse
import importlib.util
import os
from collections import Counter
from collections.abc import Iterator
from typing import Any
from unittest import mock

import numpy as np

import vecbattle

FIRST_MOVE = 6  # the actions before it are switches


def never_switch(masks: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The policy under test: any legal move, and a switch only when it must."""
    scores = rng.random(masks.shape) + (np.arange(masks.shape[1]) >= FIRST_MOVE)
    return np.where(masks, scores, -1).argmax(1)


class Evaluator:
    """Holds rows `number * size` onwards of one large batch, so no two evaluators share a battle."""

    def __init__(self, number: int, size: int, seed: int) -> None:
        self.battles = vecbattle.Battles("gen9randombattle", size, seed, threads=1, first_index=number * size)
        self.number, self.seed, self.episode = number, seed, 0

    def play(self, episode: int) -> Counter[str]:
        """Depends on nothing that went before, so a restarted actor catches up by resetting."""
        battles, rng = self.battles, np.random.default_rng([self.seed, self.number, episode])
        for _ in range(self.episode, episode):
            battles.reset()
        self.episode = episode
        while not battles.done.all():
            actions = battles.random_actions()
            actions[:, 0] = never_switch(battles.mask[:, 0], rng)
            battles.step(actions)
        wins, losses, ties = np.bincount(battles.winner, minlength=3).tolist()
        return Counter(wins=wins, losses=losses, ties=ties, turns=int(battles.turn.sum()))

    def process_id(self) -> int:
        return os.getpid()


def start_local_cluster(processors: int) -> None:
    """A cluster that listens on loopback and contacts nothing else. Call it before anything imports Ray."""
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"  # or, on Linux too, Ray finds its address through 8.8.8.8
    import ray

    # With the dashboard and usage reports off, Ray's API server still asks the clouds' metadata addresses where it
    # runs, and no setting stops that. Actors do not need it. Looking for TPUs asks Google's.
    with mock.patch("ray._private.node.Node.start_api_server"):
        ray.init("local", num_cpus=processors, num_gpus=0, resources={"TPU": 0}, include_dashboard=False)


def start_actors(count: int, size: int, seed: int) -> list[Any]:
    import ray

    actor = ray.remote(num_cpus=1, max_restarts=3, max_task_retries=3)(Evaluator)
    return [actor.remote(number, size, seed) for number in range(count)]


def scores(actors: list[Any], episodes: int) -> Iterator[Counter[str]]:
    """Each actor's score in each episode, as they come in. Ray repeats a call whose actor has died."""
    import ray

    running = {actor.play.remote(0): (actor, 0) for actor in actors}
    while running:
        (call,), _ = ray.wait(list(running))
        actor, episode = running.pop(call)
        if episode + 1 < episodes:
            running[actor.play.remote(episode + 1)] = (actor, episode + 1)
        yield ray.get(call)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--actors", type=int, default=2, help="each takes one processor")
    parser.add_argument("--size", type=int, default=4096, help="battles in each actor's batch")
    parser.add_argument("--episodes", type=int, default=5, help="how often each actor plays its batch")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--address", help="of a running cluster; by default one is started on loopback")
    options = parser.parse_args()
    if min(options.actors, options.size, options.episodes) < 1 or options.seed < 0:
        parser.error("--actors, --size and --episodes must be positive, and --seed cannot be negative")
    if importlib.util.find_spec("ray") is None:
        parser.error("this needs the ray extra: pip install 'vecbattle[ray]'")
    if options.address:
        importlib.import_module("ray").init(options.address)
    else:
        start_local_cluster(options.actors)
    totals = sum(scores(start_actors(options.actors, options.size, options.seed), options.episodes), Counter())
    battles = options.actors * options.size * options.episodes
    print(f"{battles:,} battles of {totals['turns']:,} turns in all, against random play")
    print(f"never switching won {totals['wins']:,} ({totals['wins'] / battles:.1%}) and tied {totals['ties']:,}")


if __name__ == "__main__":
    main()
