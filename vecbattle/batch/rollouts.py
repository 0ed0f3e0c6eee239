"""Whole battles of uniform random play, each played to its end in one reused struct."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, Any

from vecbattle.batch.battles import Battles
from vecbattle.batch.checks import INDEX_LIMIT, checked_seed, fault_in, whole_number
from vecbattle.batch.dealing import Dealer, Hand, TeamPreview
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
from vecbattle.batch.threads import finish, submit, thread_count
from vecbattle.engine.state import Battle, Winner, Workspace, lend
from vecbattle.jit import I64, INTERPRETED, Array, Struct, array, compiled, inlined, kernel, local, scratch, wrap64
from vecbattle.protocol.simulator import BattleFaultError

_CHUNK = 1 if INTERPRETED else 256  # battles between looks at Ctrl-C
_STEP_LIMIT = 50_000  # far more than the turn limit allows; a kernel that never returns cannot be interrupted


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


class _Tally(Struct):
    steps: I64
    checksum: I64
    wins: Annotated[Array[I64], 3]  # by Winner
    masks: Masks  # written at every step, as a batch's are, so that timings count them


@inlined
def _decide(battle: Battle, prompt: Prompt, player: int, dice: int) -> int:
    """Both players play at random."""
    return random_decision_of(prompt, player, dice)


@compiled
def _play_out(battle: Battle, dice: int, tally: _Tally) -> None:
    prompt = scratch(Prompt)
    for _ in range(_STEP_LIMIT):
        if has_stopped(battle):
            return
        find_prompt(battle, prompt)
        write_masks(prompt, tally.masks, battle.rules.slots)
        advance(battle, prompt, _decide(battle, prompt, 0, dice), _decide(battle, prompt, 1, dice))
        dice = rolled(dice)
        tally.steps += 1
    battle.fault = True


@kernel
def _play_battles(setup: Setup, tally: _Tally, start: int, stop: int) -> int:
    """Returns the index of a battle that has faulted, or -1."""
    battle, origin = local(Battle), scratch(Origin)
    workspace = scratch(Workspace)
    lend(battle, workspace)
    for index in range(start, stop):
        dice = draw_origin(origin, setup, index, 0)
        begin(battle, setup, origin, index - start)
        _play_out(battle, dice, tally)
        if battle.fault:
            return index
        tally.wins[battle.winner] += 1
        tally.checksum = wrap64(tally.checksum + hashed(fingerprint(battle), index))
    return -1


class _Chunks:
    """Hands the battles out in order, to whichever thread is free."""

    def __init__(self, dealer: Dealer, seed: int, indexes: range) -> None:
        self._dealer, self._seed, self._left = dealer, seed, indexes
        self._lock = threading.Lock()

    def _take(self) -> tuple[range, Hand]:
        with self._lock:
            chunk, self._left = self._left[:_CHUNK], self._left[_CHUNK:]
            return chunk, self._dealer.deal(self._seed, len(chunk))

    def play(self, tally: _Tally, report: Callable[[], object]) -> None:
        """Until none are left. If it fails, the other threads stop too."""
        try:
            while True:
                chunk, hand = self._take()
                if not chunk:
                    return
                if (faulted := _play_battles(hand.setup, tally, chunk.start, chunk.stop)) >= 0:
                    raise fault_in(faulted, f"`vecbattle rollout --input-log {faulted}` shows how it got there")
                report()
        finally:
            self.stop()

    def stop(self) -> None:
        with self._lock:
            self._left = range(0)


def rollout(
    format: str = "gen9randombattle",
    battles: int = 100_000,
    seed: int = 0,
    *,
    threads: int | None = None,
    teams: Any = None,
    team_preview: TeamPreview = "choose",
    first_index: int = 0,
    progress: bool = False,
) -> RolloutResult:
    """Plays `battles` battles with uniform random actions. All but `seconds` is the same at any thread count.

    Battle k is the one that `Battles(format, 1, seed, first_index=k)` plays with its `random_actions()`.
    """
    from tqdm import tqdm

    battles, seed = whole_number("the number of battles", battles, 1, INDEX_LIMIT), checked_seed(seed)
    first_index = whole_number("first_index", first_index, 0, INDEX_LIMIT - battles)
    tallies = [array(_Tally, 1)[0] for _ in range(thread_count(threads))]  # on cache lines of their own
    chunks = _Chunks(Dealer(format, teams, team_preview), seed, range(first_index, first_index + battles))
    _play_battles(Setup(), _Tally(), 0, 0)  # builds the kernel before the clock starts
    with tqdm(total=battles, unit=" battles", disable=not progress, leave=False) as bar:
        started, helpers = time.perf_counter(), []
        try:
            for tally in tallies[1:]:
                helpers.append(submit(chunks.play, tally, lambda: None))
            chunks.play(tallies[0], lambda: bar.update(sum(sum(tally.wins) for tally in tallies) - bar.n))
        finally:
            chunks.stop()
            finish(helpers)
        seconds = time.perf_counter() - started
    for helper in helpers:
        helper.result()
    wins = [sum(tally.wins[winner] for tally in tallies) for winner in (Winner.P1, Winner.P2, Winner.TIE)]
    checksum = sum(tally.checksum for tally in tallies) % 2**64
    steps = sum(tally.steps for tally in tallies)
    return RolloutResult(battles, steps, seconds, wins[0], wins[1], wins[2], f"{checksum:016x}")


def rollout_battle(format: str, index: int, seed: int, **options: Any) -> Battles:
    """One battle of a rollout, as a finished batch of one."""
    battles = Battles(format, 1, seed, first_index=index, **options)
    with suppress(BattleFaultError):  # the log up to the fault is what is wanted
        for _ in range(_STEP_LIMIT):
            if battles.done[0]:
                break
            battles.step(battles.random_actions())
    return battles
