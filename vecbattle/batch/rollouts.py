"""Whole battles, each played to its end in one reused struct."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

from vecbattle.batch.checks import fault_in
from vecbattle.batch.dealing import Dealer, Hand
from vecbattle.batch.play import (
    Origin,
    Prompt,
    Setup,
    advance,
    begin,
    draw_origin,
    find_prompt,
    fingerprint,
    has_stopped,
    hashed,
    random_decision_of,
    rolled,
)
from vecbattle.batch.rows import Masks, write_masks
from vecbattle.batch.threads import finish, submit
from vecbattle.engine.state import Battle, Winner, Workspace, lend
from vecbattle.jit import I64, INTERPRETED, Array, Struct, array, compiled, inlined, kernel, local, scratch, wrap64

_CHUNK = 1 if INTERPRETED else 256  # battles between looks at Ctrl-C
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

    @property
    def steps_per_second(self) -> float:
        return self.steps / self.seconds

    def __str__(self) -> str:
        return (
            f"{self.battles:,} battles, {self.steps:,} steps in {self.seconds:.2f} s: "
            f"{self.steps_per_second:,.0f} steps a second\n"
            f"p1 won {self.p1_wins:,}, p2 won {self.p2_wins:,}, {self.ties:,} tied; checksum {self.checksum}"
        )


class Tally(Struct):
    steps: I64
    checksum: I64
    wins: Annotated[Array[I64], 3]  # by Winner
    masks: Masks  # written at every step, as a batch's are, so that timings count them


# Takes a setup, a tally and a range of battles, and returns the index of one that has faulted, or -1.
Play = Callable[[Setup, Tally, int, int], int]


@inlined
def count_in(tally: Tally, battle: Battle, index: int) -> None:
    tally.wins[battle.winner] += 1
    tally.checksum = wrap64(tally.checksum + hashed(fingerprint(battle), index))


@compiled
def _play_out(battle: Battle, dice: int, tally: Tally) -> None:
    prompt = scratch(Prompt)
    for _ in range(STEP_LIMIT):
        if has_stopped(battle):
            return
        find_prompt(battle, prompt)
        write_masks(prompt, tally.masks, battle.rules.slots)
        advance(battle, prompt, random_decision_of(prompt, 0, dice), random_decision_of(prompt, 1, dice))
        dice = rolled(dice)
        tally.steps += 1
    battle.fault = True


@kernel
def play_random_battles(setup: Setup, tally: Tally, start: int, stop: int) -> int:
    battle, origin = local(Battle), scratch(Origin)
    workspace = scratch(Workspace)
    lend(battle, workspace)
    for index in range(start, stop):
        dice = draw_origin(origin, setup, index, 0)
        begin(battle, setup, origin, index - start)
        _play_out(battle, dice, tally)
        if battle.fault:
            return index
        count_in(tally, battle, index)
    return -1


class _Chunks:
    """Hands the battles out in order, to whichever thread is free."""

    def __init__(self, play: Play, dealer: Dealer, seed: int, indexes: range) -> None:
        self._play, self._dealer, self._seed, self._left = play, dealer, seed, indexes
        self._lock = threading.Lock()

    def _take(self) -> tuple[range, Hand]:
        with self._lock:
            chunk, self._left = self._left[:_CHUNK], self._left[_CHUNK:]
            return chunk, self._dealer.deal(self._seed, len(chunk))

    def play(self, tally: Tally, report: Callable[[], object]) -> None:
        """Until none are left. If it fails, the other threads stop too."""
        try:
            while True:
                chunk, hand = self._take()
                if not chunk:
                    return
                if (faulted := self._play(hand.setup, tally, chunk.start, chunk.stop)) >= 0:
                    raise fault_in(faulted, f"`vecbattle rollout --input-log {faulted}` shows how it got there")
                report()
        finally:
            self.stop()

    def stop(self) -> None:
        with self._lock:
            self._left = range(0)


def result_of(tallies: list[Tally], seconds: float) -> RolloutResult:
    wins = [sum(tally.wins[winner] for tally in tallies) for winner in (Winner.P1, Winner.P2, Winner.TIE)]
    checksum = sum(tally.checksum for tally in tallies) % 2**64
    steps = sum(tally.steps for tally in tallies)
    return RolloutResult(sum(wins), steps, seconds, wins[0], wins[1], wins[2], f"{checksum:016x}")


def play_all(
    play: Play, dealer: Dealer, seed: int, indexes: range, threads: int, report: Callable[[int], object]
) -> RolloutResult:
    """Takes only checked arguments. `report` is told how many battles have ended so far."""
    tallies = [array(Tally, 1)[0] for _ in range(threads)]  # on cache lines of their own
    chunks = _Chunks(play, dealer, seed, indexes)
    play(Setup(), Tally(), 0, 0)  # builds the kernel before the clock starts
    report(0)
    started, helpers = time.perf_counter(), []
    try:
        for tally in tallies[1:]:
            helpers.append(submit(chunks.play, tally, lambda: None))
        chunks.play(tallies[0], lambda: report(sum(sum(tally.wins) for tally in tallies)))
    finally:
        chunks.stop()
        finish(helpers)
    seconds = time.perf_counter() - started
    for helper in helpers:
        helper.result()
    return result_of(tallies, seconds)
