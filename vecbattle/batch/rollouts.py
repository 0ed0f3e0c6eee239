"""Whole battles, each played to its end in one reused struct."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

from vecbattle.batch.checks import fault_in
from vecbattle.batch.play import (
    LegalActions,
    Origin,
    Setup,
    advance,
    begin,
    draw_origin,
    find_legal_actions,
    fingerprint,
    has_stopped,
    hashed,
    next_action_seed,
    random_decision_of,
)
from vecbattle.batch.rows import Masks, write_masks
from vecbattle.batch.sampling import SetupWithTeams, TeamSampler
from vecbattle.batch.threads import finish, share_size, submit
from vecbattle.dex.variants import SHAPE
from vecbattle.engine.state.battle import Battle, FourSidedBattle, Winner, Workspace, attach_workspace
from vecbattle.engine.state.groups import slot_count
from vecbattle.jit import I64, INTERPRETED, Array, Struct, array, compiled, inlined, kernel, local, scratch, wrap64

_CHUNK = 1 if INTERPRETED else 256  # battles between looks at Ctrl-C
_LAST_CHUNK = 8  # they shrink to this, so that threads end together
STEP_LIMIT = 50_000  # far more than the turn limit allows; a kernel that never returns cannot be interrupted


@dataclass(frozen=True)
class RolloutResult:
    """A step is one decision point, for one player or both. `seconds` leaves out compiling and reading teams."""

    battles: int
    steps: int
    seconds: float
    p1_wins: int
    p2_wins: int
    ties: int
    checksum: str  # of every battle's last turn, winner, HP and generator state
    p3_wins: int = 0  # only in a free-for-all; a multi battle's teams count as p1 and p2
    p4_wins: int = 0

    @property
    def steps_per_second(self) -> float:
        return self.steps / self.seconds

    def __str__(self) -> str:
        others = f"p3 won {self.p3_wins:,}, p4 won {self.p4_wins:,}, " if self.p3_wins or self.p4_wins else ""
        return (
            f"{self.battles:,} battles, {self.steps:,} steps in {self.seconds:.2f} s: "
            f"{self.steps_per_second:,.0f} steps a second\n"
            f"p1 won {self.p1_wins:,}, p2 won {self.p2_wins:,}, {others}{self.ties:,} tied; checksum {self.checksum}"
        )


class RolloutTotals(Struct):
    steps: I64
    checksum: I64
    wins: Annotated[Array[I64], Winner.P4 + 1]  # by Winner
    masks: Masks  # written at every step, as a batch's are, so that timings count them


# Takes a setup, the totals and a range of battles, and returns the index of one that has faulted, or -1.
Play = Callable[[Setup, RolloutTotals, int, int], int]


@inlined
def add_to_totals(totals: RolloutTotals, battle: Battle, index: int) -> None:
    totals.wins[battle.winner] += 1
    totals.checksum = wrap64(totals.checksum + hashed(fingerprint(battle), index))


@inlined
def step_at_random(battle: Battle, legal: LegalActions, action_seed: int, totals: RolloutTotals) -> None:
    find_legal_actions(battle, legal)
    write_masks(legal, totals.masks, slot_count(battle))
    first, second = random_decision_of(legal, 0, action_seed), random_decision_of(legal, 1, action_seed)
    third = random_decision_of(legal, 2, action_seed) if SHAPE.sides > 2 else 0
    advance(battle, legal, first, second, third, random_decision_of(legal, 3, action_seed) if SHAPE.sides > 2 else 0)


@compiled
def _play_out(battle: Battle, action_seed: int, totals: RolloutTotals) -> None:
    legal = scratch(LegalActions)
    for _ in range(STEP_LIMIT):
        if has_stopped(battle):
            return
        step_at_random(battle, legal, action_seed, totals)
        action_seed = next_action_seed(action_seed)
        totals.steps += 1
    battle.fault = True


@kernel
def play_random_battles(setup: Setup, totals: RolloutTotals, start: int, stop: int) -> int:
    battle, origin = local(FourSidedBattle).battle, scratch(Origin)
    workspace = scratch(Workspace)
    attach_workspace(battle, workspace)
    for index in range(start, stop):
        action_seed = draw_origin(origin, setup, index, 0)
        begin(battle, setup, origin, index - start)
        _play_out(battle, action_seed, totals)
        if battle.fault:
            return index
        add_to_totals(totals, battle, index)
    return -1


class _Chunks:
    """Hands the battles out in order, to whichever thread is free."""

    def __init__(self, play: Play, sampler: TeamSampler, seed: int, indexes: range, threads: int) -> None:
        self._play, self._sampler, self._seed, self._left = play, sampler, seed, indexes
        self._threads, self._lock = threads, threading.Lock()

    def _take(self) -> tuple[range, SetupWithTeams]:
        with self._lock:
            size = _CHUNK
            if self._threads > 1:
                size = min(size, share_size(self._left.stop - self._left.start, self._threads, _LAST_CHUNK))
            chunk, self._left = self._left[:size], self._left[size:]
            return chunk, self._sampler.sample(self._seed, len(chunk))

    def play(self, totals: RolloutTotals, report: Callable[[], object]) -> None:
        """Until none are left. If it fails, the other threads stop too."""
        try:
            while True:
                chunk, sampled = self._take()
                if not chunk:
                    return
                if (faulted := self._play(sampled.setup, totals, chunk.start, chunk.stop)) >= 0:
                    raise fault_in(faulted, f"`vecbattle rollout --input-log {faulted}` shows how it got there")
                report()
        finally:
            self.stop()

    def stop(self) -> None:
        with self._lock:
            self._left = range(0)


def result_of(thread_totals: list[RolloutTotals], seconds: float) -> RolloutResult:
    wins = [sum(totals.wins[winner] for totals in thread_totals) for winner in range(Winner.P4 + 1)]
    checksum = sum(totals.checksum for totals in thread_totals) % 2**64
    steps = sum(totals.steps for totals in thread_totals)
    return RolloutResult(sum(wins), steps, seconds, wins[0], wins[1], wins[2], f"{checksum:016x}", wins[3], wins[4])


def play_all(
    play: Play, sampler: TeamSampler, seed: int, indexes: range, threads: int, report: Callable[[int], object]
) -> RolloutResult:
    """Takes only checked arguments. `report` is told how many battles have ended so far."""
    thread_totals = [array(RolloutTotals, 1)[0] for _ in range(threads)]  # on cache lines of their own
    chunks = _Chunks(play, sampler, seed, indexes, threads)
    play(Setup(rules=sampler.format.rules), RolloutTotals(), 0, 0)  # builds the kernel before the clock starts
    report(0)
    started, helpers = time.perf_counter(), []
    try:
        for totals in thread_totals[1:]:
            helpers.append(submit(chunks.play, totals, lambda: None))
        chunks.play(thread_totals[0], lambda: report(sum(sum(totals.wins) for totals in thread_totals)))
    finally:
        chunks.stop()
        finish(helpers)
    seconds = time.perf_counter() - started
    for helper in helpers:
        helper.result()
    return result_of(thread_totals, seconds)
