"""Plays a batch at random, then holds each of its battles against Showdown, step by step."""

import contextlib
from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vecbattle.batch.battles import Battles, store_of
from vecbattle.compat.verify.comparable import comparable_log
from vecbattle.compat.verify.legality import Decision, ShowdownRequest, playable_choices
from vecbattle.compat.verify.lockstep import Lockstep
from vecbattle.compat.verify.reports import Report
from vecbattle.engine.state.battle import Winner
from vecbattle.protocol.match import OPENING_LINES
from vecbattle.protocol.seeds import current_seed
from vecbattle.protocol.simulator import SIDES, BattleFaultError, seen_by


class PlayerStep(NamedTuple):
    """What the batch showed one player, and what it was answered."""

    to_act: bool
    masks: list[list[int]]  # for each slot
    decisions: NDArray[np.uint8]  # [count, slots]: all that the masks allow together
    taken: Decision


class RowState(NamedTuple):
    """One row between two steps."""

    players: list[PlayerStep]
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


def _player_step(
    battles: Battles, row: int, side: int, seconds: NDArray[np.bool_] | None, taken: NDArray[np.int64]
) -> PlayerStep:
    masks = [np.flatnonzero(mask) for mask in np.atleast_2d(battles.mask[row, side])]
    decisions = masks[0][:, None]
    if seconds is not None:
        firsts, second = np.nonzero(seconds[row, side, : len(masks[0])])
        decisions = np.stack([masks[0][firsts], second], axis=1)
    action = tuple(np.atleast_1d(taken[row, side]).tolist())
    return PlayerStep(
        bool(battles.to_act[row, side]), [mask.tolist() for mask in masks], decisions.astype(np.uint8), action
    )


def play_out(battles: Battles) -> list[list[RowState]]:
    """Each row's states, from its start to its end."""
    histories: list[list[RowState]] = [[] for _ in range(len(battles))]
    rows = list(range(len(battles)))
    while rows:
        actions = battles.random_actions()
        seconds = _second_masks(battles) if actions.ndim > 2 else None
        for row in rows:
            players = [_player_step(battles, row, side, seconds, actions) for side in range(2)]
            seed = current_seed(store_of(battles).battle(row).rng)
            outcome = int(battles.turn[row]), int(battles.winner[row]), bool(battles.done[row])
            histories[row].append(RowState(players, seed, *outcome))
        rows = [row for row in rows if not battles.done[row]]
        with contextlib.suppress(BattleFaultError):  # the row then counts as done, which Showdown's will not be
            battles.step(actions)
    return histories


class RowCheck:
    """Showdown is sent the choices that its own requests give for the batch's actions."""

    def __init__(self, lockstep: Lockstep, report: Report, gen: int) -> None:
        self._lockstep, self._report, self._gen = lockstep, report, gen
        self._picks: list[list[int]] = [[], []]

    def run(self, battles: Battles, row: int, states: list[RowState], to_judge: Collection[tuple[int, int]]) -> None:
        """Raises at the first difference. At each (step, side) of `to_judge`, Showdown is asked about every choice."""
        lockstep, input_log = self._lockstep, battles.input_log(row).splitlines()
        lockstep.write(input_log[:OPENING_LINES])
        for step, state in enumerate(states):
            self._check_state(state)
            lines = [self._answer(side, player, (step, side) in to_judge) for side, player in enumerate(state.players)]
            lockstep.write([line for line in lines if line])
            self._report.steps += not state.done
        lockstep.expect_lines(lockstep.input_log, input_log, "batch's input log")
        logs = seen_by("omniscient", lockstep.log), battles.log(row).splitlines()
        theirs, ours = (list(comparable_log(log)) for log in logs)
        lockstep.expect_lines(theirs, ours, "batch's log")

    def _check_state(self, state: RowState) -> None:
        lockstep, winner = self._lockstep, Winner.NOT_YET
        if lockstep.summary is not None:
            winner = Winner(([lockstep.summary[side] for side in SIDES] + [""]).index(lockstep.summary["winner"]))
        lockstep.expect("batch's RNG state", lockstep.latest.seed, state.seed)
        lockstep.expect("batch's turn", lockstep.latest.turn, state.turn)
        lockstep.expect("batch's winner", int(winner), state.winner)
        lockstep.expect("batch's done", lockstep.summary is not None, state.done)
        lockstep.expect("batch's to_act", lockstep.pending[:2], [player.to_act for player in state.players])

    def _answer(self, side: int, player: PlayerStep, judge: bool) -> str | None:
        """Checks a player's masks, and gives its input line if this step has one."""
        lockstep, slots, name = self._lockstep, len(player.masks), SIDES[side]
        if not player.to_act:
            lockstep.expect(f"mask of {name}", [[0]] * slots, player.masks)
            return None
        request = ShowdownRequest(
            lockstep.requests[side], lockstep.latest.parties[side], slots, self._picks[side], self._gen
        )
        texts = request.decisions()
        lockstep.expect(f"mask of {name}", [sorted(set(actions)) for actions in zip(*texts, strict=True)], player.masks)
        self._expect_same(f"joint mask of {name}", set(texts), set(map(tuple, player.decisions.tolist())))
        lockstep.expect(f"legality of {name}'s random action {player.taken}", player.taken in texts, True)
        if request.is_preview:
            self._picks[side] += [action - slots + 1 for action in player.taken[: request.picks_left()]]
            order = "".join(str(place + 1) for place in self._picks[side])
            return None if request.picks_left() else f">{name} team {order}"
        if judge:
            playable = playable_choices(lockstep.oracle, side, slots, self._gen)
            allowed = {playable.get(text, text + " (refused)") for text in texts.values()}
            self._expect_same(f"set of choices open to {name}", set(playable.values()), allowed)
            self._report.judged += 1
        return f">{name} {texts[player.taken]}"

    def _expect_same(self, subject: str, theirs: set[Decision] | set[str], ours: set[Decision] | set[str]) -> None:
        self._lockstep.expect(subject, f"also {sorted(theirs - ours)}", f"also {sorted(ours - theirs)}")
