"""Plays a batch at random, then holds each of its battles against Showdown, step by step."""

import contextlib
from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vecbattle.batch.battles import Battles, store_of
from vecbattle.compat.verify.comparable import comparable_log
from vecbattle.compat.verify.legality import Decision, Question, playable_choices
from vecbattle.compat.verify.lockstep import Lockstep
from vecbattle.compat.verify.reports import Report
from vecbattle.engine.state.battle import Winner
from vecbattle.protocol.seeds import current_seed
from vecbattle.protocol.simulator import SIDES, BattleFaultError, seen_by

_OPENING_LINES = 3  # `>start` and the two players


class Seat(NamedTuple):
    """What the batch showed one player, and what it was answered."""

    to_act: bool
    masks: list[list[int]]  # for each slot
    decisions: NDArray[np.uint8]  # [count, slots]: all that the masks allow together
    taken: Decision


class Moment(NamedTuple):
    """One row between two steps."""

    seats: list[Seat]
    seed: str
    turn: int
    winner: int
    done: bool


def _second_masks(battles: Battles) -> NDArray[np.bool_]:
    """[n, 2, k, 107]: the second slot's mask after each player's k-th legal first action, or after its last."""
    counts = battles.mask[:, :, 0].cumsum(-1)
    legal = counts[..., -1:]
    firsts = [(counts < np.minimum(k + 1, legal)).sum(-1) for k in range(legal.max())]
    return np.stack([battles.second_mask(each) for each in firsts], axis=2)


def _seat(battles: Battles, row: int, side: int, seconds: NDArray[np.bool_] | None, taken: NDArray[np.int64]) -> Seat:
    masks = [np.flatnonzero(mask) for mask in np.atleast_2d(battles.mask[row, side])]
    decisions = masks[0][:, None]
    if seconds is not None:
        firsts, second = np.nonzero(seconds[row, side, : len(masks[0])])
        decisions = np.stack([masks[0][firsts], second], axis=1)
    action = tuple(np.atleast_1d(taken[row, side]).tolist())
    return Seat(bool(battles.to_act[row, side]), [mask.tolist() for mask in masks], decisions.astype(np.uint8), action)


def play_out(battles: Battles) -> list[list[Moment]]:
    """Each row's moments, from its start to its end."""
    histories: list[list[Moment]] = [[] for _ in range(len(battles))]
    rows = list(range(len(battles)))
    while rows:
        actions = battles.random_actions()
        seconds = _second_masks(battles) if actions.ndim > 2 else None
        for row in rows:
            seats = [_seat(battles, row, side, seconds, actions) for side in range(2)]
            seed = current_seed(store_of(battles).battle(row).rng)
            outcome = int(battles.turn[row]), int(battles.winner[row]), bool(battles.done[row])
            histories[row].append(Moment(seats, seed, *outcome))
        rows = [row for row in rows if not battles.done[row]]
        with contextlib.suppress(BattleFaultError):  # the row then counts as done, which Showdown's will not be
            battles.step(actions)
    return histories


class RowCheck:
    """Showdown is sent the choices that its own requests give for the batch's actions."""

    def __init__(self, lockstep: Lockstep, report: Report) -> None:
        self._lockstep, self._report = lockstep, report
        self._picks: list[list[int]] = [[], []]

    def run(self, battles: Battles, row: int, moments: list[Moment], to_judge: Collection[tuple[int, int]]) -> None:
        """Raises at the first difference. At each (step, side) of `to_judge`, Showdown is asked about every choice."""
        lockstep, input_log = self._lockstep, battles.input_log(row).splitlines()
        lockstep.write(input_log[:_OPENING_LINES])
        for step, moment in enumerate(moments):
            self._check_state(moment)
            lines = [self._answer(side, seat, (step, side) in to_judge) for side, seat in enumerate(moment.seats)]
            lockstep.write([line for line in lines if line])
            self._report.steps += not moment.done
        lockstep.expect_lines(lockstep.input_log, input_log, "batch's input log")
        logs = seen_by("omniscient", lockstep.log), battles.log(row).splitlines()
        theirs, ours = (list(comparable_log(log)) for log in logs)
        lockstep.expect_lines(theirs, ours, "batch's log")

    def _check_state(self, moment: Moment) -> None:
        lockstep, winner = self._lockstep, Winner.NOT_YET
        if lockstep.summary is not None:
            winner = Winner(([lockstep.summary[side] for side in SIDES] + [""]).index(lockstep.summary["winner"]))
        lockstep.expect("batch's RNG state", lockstep.latest.seed, moment.seed)
        lockstep.expect("batch's turn", lockstep.latest.turn, moment.turn)
        lockstep.expect("batch's winner", int(winner), moment.winner)
        lockstep.expect("batch's done", lockstep.summary is not None, moment.done)
        lockstep.expect("batch's to_act", lockstep.pending, [seat.to_act for seat in moment.seats])

    def _answer(self, side: int, seat: Seat, judge: bool) -> str | None:
        """Checks a player's masks, and gives its input line if this step has one."""
        lockstep, slots, name = self._lockstep, len(seat.masks), SIDES[side]
        if not seat.to_act:
            lockstep.expect(f"mask of {name}", [[0]] * slots, seat.masks)
            return None
        question = Question(lockstep.requests[side], lockstep.latest.parties[side], slots, self._picks[side])
        texts = question.decisions()
        lockstep.expect(f"mask of {name}", [sorted(set(actions)) for actions in zip(*texts, strict=True)], seat.masks)
        self._expect_same(f"joint mask of {name}", set(texts), set(map(tuple, seat.decisions.tolist())))
        lockstep.expect(f"legality of {name}'s random action {seat.taken}", seat.taken in texts, True)
        if question.is_preview:
            self._picks[side] += [action - slots + 1 for action in seat.taken[: question.picks_left()]]
            order = "".join(str(place + 1) for place in self._picks[side])
            return None if question.picks_left() else f">{name} team {order}"
        if judge:
            playable = playable_choices(lockstep.oracle, side, slots)
            allowed = {playable.get(text, text + " (refused)") for text in texts.values()}
            self._expect_same(f"set of choices open to {name}", set(playable.values()), allowed)
            self._report.judged += 1
        return f">{name} {texts[seat.taken]}"

    def _expect_same(self, subject: str, theirs: set[Decision] | set[str], ours: set[Decision] | set[str]) -> None:
        self._lockstep.expect(subject, f"also {sorted(theirs - ours)}", f"also {sorted(ours - theirs)}")
