"""Plays a batch at random, then holds each of its battles against Showdown, step by step."""

import contextlib
from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vecbattle.batch.battles import Battles, store_of
from vecbattle.batch.checks import ALL_PLAYERS
from vecbattle.compat.verify.comparable import comparable_log
from vecbattle.compat.verify.legality import Decision, Seat, ShowdownRequest, playable_choices
from vecbattle.compat.verify.lockstep import Lockstep
from vecbattle.compat.verify.reports import Report
from vecbattle.dex.formats import Format
from vecbattle.engine.state.battle import Winner, win_for
from vecbattle.protocol.seeds import current_seed
from vecbattle.protocol.simulator import BattleFaultError, seen_by

_LOG_INTERVAL = 10  # `log(i)` is what the simulator makes of `input_log(i)`, and those two are compared for every row


class PlayerStep(NamedTuple):
    """What the batch showed one player, and what it was answered."""

    to_act: bool
    masks: list[list[int]]  # for each slot
    decisions: NDArray[np.uint8]  # in doubles, [count, 2]: all that the masks allow together
    later_masks: list[list[int]]  # in triples, which has too many of those: each later slot's, after what was taken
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
    battles: Battles, seat: tuple[int, int], later: list[NDArray[np.bool_]], taken: NDArray[np.int64]
) -> PlayerStep:
    masks = [np.flatnonzero(mask) for mask in np.atleast_2d(battles.mask[seat])]
    decisions = np.zeros((0, 2), np.uint8)
    if len(masks) == 2:
        firsts, second = np.nonzero(later[0][seat][: len(masks[0])])
        decisions = np.stack([masks[0][firsts], second], axis=1).astype(np.uint8)
    later_masks = [np.flatnonzero(mask[seat]).tolist() for mask in later if len(masks) > 2]
    action = tuple(np.atleast_1d(taken[seat]).tolist())
    return PlayerStep(bool(battles.to_act[seat]), [mask.tolist() for mask in masks], decisions, later_masks, action)


def _later_masks(battles: Battles, actions: NDArray[np.int64]) -> list[NDArray[np.bool_]]:
    if actions.shape[2:] == (3,):
        return [battles.second_mask(actions[..., 0]), battles.third_mask(actions[..., 0], actions[..., 1])]
    return [_second_masks(battles)] if actions.ndim > 2 else []


def play_out(battles: Battles) -> list[list[RowState]]:
    """Each row's states, from its start to its end."""
    histories: list[list[RowState]] = [[] for _ in range(len(battles))]
    rows = list(range(len(battles)))
    while rows:
        actions = battles.random_actions()
        later = _later_masks(battles, actions)
        for row in rows:
            players = [_player_step(battles, (row, side), later, actions) for side in range(actions.shape[1])]
            seed = current_seed(store_of(battles, any_shape=True).battle(row).rng)
            outcome = int(battles.turn[row]), int(battles.winner[row]), bool(battles.done[row])
            histories[row].append(RowState(players, seed, *outcome))
        rows = [row for row in rows if not battles.done[row]]
        with contextlib.suppress(BattleFaultError):  # the row then counts as done, which Showdown's will not be
            battles.step(actions)
    return histories


class RowCheck:
    """Showdown is sent the choices that its own requests give for the batch's actions."""

    def __init__(self, lockstep: Lockstep, report: Report, battle_format: Format) -> None:
        self._lockstep, self._report, self._players = lockstep, report, ALL_PLAYERS[: battle_format.variant.shape.sides]
        self._seats = [Seat(battle_format.game_type, battle_format.gen, side) for side in range(len(self._players))]
        self._picks: list[list[int]] = [[] for _ in self._players]

    def run(self, battles: Battles, row: int, states: list[RowState], to_judge: Collection[tuple[int, int]]) -> None:
        """Raises at the first difference. At each (step, side) of `to_judge`, Showdown is asked about every choice."""
        lockstep, input_log = self._lockstep, battles.input_log(row).splitlines()
        # Showdown is faster when it plays a whole battle at once, but it can judge only where it stands.
        replies = None if to_judge else lockstep.oracle.write(input_log)

        def write(lines: list[str]) -> None:
            span = slice(len(lockstep.input_log), len(lockstep.input_log) + len(lines))
            lockstep.expect_lines(lines, input_log[span], "batch's input log")
            lockstep.write(lines, replies and replies[span])

        write(input_log[: 1 + len(self._players)])
        for step, state in enumerate(states):
            self._check_state(state)
            lines = [self._answer(side, player, (step, side) in to_judge) for side, player in enumerate(state.players)]
            write([line for line in lines if line])
            self._report.steps += not state.done
        lockstep.expect_lines(lockstep.input_log, input_log, "batch's input log")
        if row % _LOG_INTERVAL == 0:
            logs = seen_by("omniscient", lockstep.log), battles.log(row).splitlines()
            theirs, ours = (list(comparable_log(log)) for log in logs)
            lockstep.expect_lines(theirs, ours, "batch's log")

    def _check_state(self, state: RowState) -> None:
        lockstep, winner = self._lockstep, Winner.NOT_YET
        if lockstep.summary is not None:
            winners = {lockstep.summary[name]: win_for(side) for side, name in enumerate(self._players)}
            winner = Winner(winners.get(lockstep.summary["winner"], Winner.TIE))
        lockstep.expect("batch's RNG state", lockstep.latest.seed, state.seed)
        lockstep.expect("batch's turn", lockstep.latest.turn, state.turn)
        lockstep.expect("batch's winner", int(winner), state.winner)
        lockstep.expect("batch's done", lockstep.summary is not None, state.done)
        lockstep.expect(
            "batch's to_act", lockstep.pending[: len(self._players)], [player.to_act for player in state.players]
        )

    def _answer(self, side: int, player: PlayerStep, judge: bool) -> str | None:
        """Checks a player's masks, and gives its input line if this step has one."""
        lockstep, seat, name = self._lockstep, self._seats[side], self._players[side]
        if not player.to_act:
            lockstep.expect(f"mask of {name}", [[0]] * seat.slots, player.masks)
            return None
        request = ShowdownRequest(lockstep.requests[side], lockstep.latest.parties[side], seat, self._picks[side])
        masks = [request.mask(slot) for slot in range(seat.slots)]
        lockstep.expect(f"mask of {name}", masks, player.masks)
        for slot, action in enumerate(player.taken):
            legal = request.mask(slot, player.taken[:slot]) if slot else masks[0]
            if slot and player.later_masks:
                lockstep.expect(f"mask of {name} after {player.taken[:slot]}", legal, player.later_masks[slot - 1])
            lockstep.expect(f"legality of {name}'s random action {player.taken}", action in legal, True)
        if seat.slots == 2:
            joint = set(map(tuple, player.decisions.tolist()))
            self._expect_same(f"joint mask of {name}", set(request.decisions()), joint)
        if request.is_preview:
            self._picks[side] += [action - (seat.width > 1) for action in player.taken[: request.picks_left()]]
            order = "".join(str(place + 1) for place in self._picks[side])
            return None if request.picks_left() else f">{name} team {order}"
        if judge:
            playable = playable_choices(lockstep.oracle, seat)
            allowed = {playable.get(text, text + " (refused)") for text in request.decisions().values()}
            self._expect_same(f"set of choices open to {name}", set(playable.values()), allowed)
            self._report.judged += 1
        return f">{name} {', '.join(request.words(player.taken))}"

    def _expect_same(self, subject: str, theirs: set[Decision] | set[str], ours: set[Decision] | set[str]) -> None:
        self._lockstep.expect(subject, f"also {sorted(theirs - ours)}", f"also {sorted(ours - theirs)}")
