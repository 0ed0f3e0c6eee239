"""How fast each route from poke-env is. Every figure is by CPU time, under uniform random play of Random Battle.

A step is one decision point of one battle, for one side or both.
"""

import asyncio
import contextlib
import logging
import random
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any, Literal, NamedTuple

import numpy as np
import psutil
from gymnasium.spaces import Box
from poke_env import ServerConfiguration
from poke_env.environment import SinglesEnv
from poke_env.player import RandomPlayer

import vecbattle
from benchmarks.engine import beside_showdown
from benchmarks.timing import Figure
from vecbattle.compat.server.address import LocalServer
from vecbattle.compat.showdown_server import showdown_server

ServerName = Literal["showdown", "vecbattle"]
WARM_UP_BATTLES = 200  # Node's compiler takes about this long to settle


class Cost(NamedTuple):
    steps: int
    client_seconds: float
    server_seconds: float  # of all the server's processes

    @property
    def steps_a_cpu_second(self) -> float:
        return self.steps / (self.client_seconds + self.server_seconds)

    @property
    def server_microseconds_a_step(self) -> float:
        return 1e6 * self.server_seconds / self.steps


class Load(NamedTuple):
    cost: Cost
    memory: list[tuple[int, float]]  # battles finished, and the server's resident MiB then


class _Running(NamedTuple):
    configuration: ServerConfiguration
    process: psutil.Process

    def _processes(self) -> list[psutil.Process]:
        return [self.process, *self.process.children(recursive=True)]

    def cpu_seconds(self) -> float:
        return sum(sum(each.cpu_times()[:2]) for each in self._processes())

    def mebibytes(self) -> float:
        return sum(each.memory_info().rss for each in self._processes()) / 2**20

    def cost_of(self, play: Callable[[], int]) -> Cost:
        client, server = time.process_time(), self.cpu_seconds()
        steps = play()
        return Cost(steps, time.process_time() - client, self.cpu_seconds() - server)


@contextlib.contextmanager
def _running(name: ServerName) -> Iterator[_Running]:
    """Each server has its own processes, so that its CPU time is its own."""
    if name == "showdown":
        with showdown_server() as server:
            yield _Running(server.configuration, psutil.Process(server.pid))
        return
    command = [sys.executable, "-m", "vecbattle", "serve", "--port", "0", "--seed", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            port = int(process.stdout.readline().rpartition(":")[2].partition("/")[0])
            yield _Running(LocalServer(port).configuration, psutil.Process(process.pid))
        finally:
            process.terminate()


class CountingPlayer(RandomPlayer):
    """Both players get a request at every step, if only one to wait, so one player's requests count the steps."""

    steps = 0

    async def _handle_battle_request(self, battle: Any, maybe_default_order: bool = False) -> None:
        self.steps += not (maybe_default_order or battle.last_request.get("update"))
        await super()._handle_battle_request(battle, maybe_default_order)


@contextlib.contextmanager
def _duel(server: _Running, at_once: int) -> Iterator[Callable[[int], int]]:
    """Gives a function that plays some battles between two random players, and returns their steps."""
    settings = {"server_configuration": server.configuration, "max_concurrent_battles": at_once}
    first, second = (CountingPlayer(log_level=logging.CRITICAL, **settings) for _ in range(2))

    def play(battles: int) -> int:
        first.steps = 0
        asyncio.run(first.battle_against(second, n_battles=battles))
        assert first.n_finished_battles == battles
        first.reset_battles(), second.reset_battles()
        return first.steps

    yield play
    for player in (first, second):
        asyncio.run(player.ps_client.stop_listening())


def server_load(name: ServerName, battles: int = 2000, at_once: int = 64, warm_up: int = WARM_UP_BATTLES) -> Load:
    """The server's own CPU a step under `battle_against`, and its memory after each tenth of the battles."""
    with _running(name) as server, _duel(server, at_once) as play:
        play(warm_up)
        memory = [(0, server.mebibytes())]

        def play_in_tenths() -> int:
            steps = 0
            for tenth in range(1, 11):
                finished = battles * tenth // 10
                steps += play(finished - memory[-1][0])
                memory.append((finished, server.mebibytes()))
            return steps

        return Load(server.cost_of(play_in_tenths), memory)


class BareEnv(SinglesEnv):
    """With no work of its own for an observation or a reward."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.observation_spaces = dict.fromkeys(self.possible_agents, Box(0, 1, (1,)))

    def embed_battle(self, battle: Any) -> Any:
        return np.zeros(1, np.float32)

    def calc_reward(self, battle: Any) -> float:
        return 0.0


def singles_env(name: ServerName, battles: int = 30, warm_up: int = WARM_UP_BATTLES) -> Cost:
    """poke-env's own `SinglesEnv`, one battle at a time. `steps_a_cpu_second` counts the client and the server."""
    with _running(name) as server:
        with _duel(server, 16) as warm:
            warm(warm_up)
        env = BareEnv(server_configuration=server.configuration, strict=False, log_level=logging.CRITICAL)

        def play() -> int:
            steps = 0
            for _ in range(battles):
                seen, _ = env.reset()
                while env.agents:
                    legal = {agent: np.flatnonzero(each["action_mask"]) for agent, each in seen.items()}
                    seen, *_ = env.step({agent: random.choice(list(each)) for agent, each in legal.items()})
                    steps += 1
            return steps

        cost = server.cost_of(play)
        env.close()
        return cost


def views(battles: int = 256, sides: tuple[str, ...] = ("p1", "p2")) -> Cost:
    """A batch whose running rows are all viewed at every step, by these sides. A `SinglesEnv` step has both."""
    vecbattle.Battles().view(0)
    start, steps = time.process_time(), 0
    batch = vecbattle.Battles(n=battles, threads=1)
    while len(rows := np.flatnonzero(~batch.done)):
        batch.step(batch.random_actions())
        for row in rows.tolist():
            for side in sides:
                batch.view(row, side)
        steps += len(rows)
    return Cost(steps, time.process_time() - start, 0.0)


def poke_env() -> Iterator[Figure]:
    unit, against = "steps/CPU s", "SinglesEnv on Showdown"
    baseline = singles_env("showdown").steps_a_cpu_second
    yield beside_showdown("poke-env's SinglesEnv on Showdown's server", baseline, unit=unit)
    for name, cost in (
        ("poke-env's SinglesEnv on vecbattle serve", singles_env("vecbattle")),
        ("Battle views, both sides", views()),
        ("Battle views, one side", views(sides=("p1",))),
    ):
        yield Figure(name, cost.steps_a_cpu_second, unit, cost.steps_a_cpu_second / baseline, against)
    theirs, (ours, memory) = (
        server_load("showdown", battles=200).cost.server_microseconds_a_step,
        server_load("vecbattle"),
    )
    yield Figure("Showdown's server, 64 battles at a time", theirs, "CPU µs/step")
    cost = ours.server_microseconds_a_step
    yield Figure("vecbattle serve, 64 battles at a time", cost, "CPU µs/step", theirs / cost, "Showdown's server")
    for battles, size in memory[::5]:
        yield Figure(f"vecbattle serve's memory after {battles:,} battles", size, "MiB")
