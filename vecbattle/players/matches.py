"""Plays a new batch to its end between players of any sort, a step at a time."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vecbattle.batch.battles import Battles, store_of
from vecbattle.batch.checks import PLAYERS, IllegalActionError, checked_actions, illegal_action
from vecbattle.batch.kernels import find_illegal
from vecbattle.batch.play import battle_key, hashed
from vecbattle.batch.rollouts import STEP_LIMIT
from vecbattle.batch.rows import Batch, battle_at
from vecbattle.batch.sampling import builds_of
from vecbattle.batch.store import Rows
from vecbattle.jit import F32, F64, I16, I64, Array, array, kernel
from vecbattle.observations.ids import encode_ids
from vecbattle.observations.layouts import layout_for
from vecbattle.observations.vector import encode_vector
from vecbattle.players import kernels
from vecbattle.players.lineups import Baseline, Chooser, Lineup, Policy
from vecbattle.protocol.simulator import BattleFaultError
from vecbattle.tracking.state import Views

_POOL_STREAM = -3  # as an episode, so that the stream is no battle's


@kernel
def _draw_uniforms(batch: Batch, seed: int, player: int, draws: Array[F64], count: int) -> None:
    for row in range(count):
        draws[row] = (hashed(battle_key(seed, batch.first_index + row, _POOL_STREAM), player) & (1 << 53) - 1) / (
            1 << 53
        )


@kernel
def _write_vectors(
    batch: Batch, views: Array[Views], player: int, rows: Array[I64], out: Array[F32], start: int, stop: int
) -> None:
    for place in range(start, stop):
        encode_vector(views[rows[place]], battle_at(batch, rows[place]), player, out, place)


@kernel
def _write_ids(
    batch: Batch, views: Array[Views], player: int, rows: Array[I64], out: Array[I16], start: int, stop: int
) -> None:
    for place in range(start, stop):
        encode_ids(views[rows[place]], battle_at(batch, rows[place]), player, out, place)


class BatchMatches:
    """Nothing else may step or reset the batch, which has not moved yet."""

    def __init__(self, battles: Battles, lineups: tuple[Lineup, Lineup]) -> None:
        self._battles, self._store, count = battles, store_of(battles), len(battles)
        store = self._store
        self._views = array(Views, count)
        self._actions = np.zeros(store.masks.shape[:-1], np.int64)
        self._kinds = np.full((count, 2), kernels.NOT_COMPILED, np.int64)
        self._python_players: list[tuple[Policy | Chooser, int, NDArray[np.bool_]]] = []  # with its side, and its rows
        for player, lineup in enumerate(lineups):
            self._assign(player, lineup)
        teams = (builds_of((store.team_of(row, player) for row in range(count)), count) for player in range(2))
        sampled = store.sampler.with_teams(teams)
        store.run(kernels.start_views, count, sampled.setup, self._views)

    def _assign(self, player: int, lineup: Lineup) -> None:
        draws = np.empty(self._store.count)
        _draw_uniforms(self._store.batch, self._store.seed, player, draws, len(draws))
        drawn = lineup.draw(draws)
        for place, member in enumerate(lineup.members):
            if isinstance(member, Baseline):
                self._kinds[drawn == place, player] = member
            else:
                self._python_players.append((member, player, drawn == place))

    def steps(self) -> Iterator[int]:
        """Plays to the end. After each step, gives the number of battles that took part in it."""
        for _ in range(STEP_LIMIT):
            if not (playing := self._store.count - int(np.count_nonzero(self._store.done))):
                return
            self._step()
            yield playing
        index = self._store.batch.first_index + int(self._store.done.argmin())
        raise BattleFaultError(f"battle {index} has not ended after {STEP_LIMIT:,} steps")

    def _step(self) -> None:
        store = self._store
        store.run(kernels.decide_rows, store.count, self._views, self._kinds, self._actions)
        for member, player, its_rows in self._python_players:
            if len(rows := np.flatnonzero(its_rows & store.to_act[:, player]).astype(np.int64)):
                self._actions[rows, player] = self._checked(self._ask(member, rows.copy(), player), len(rows), player)
        if (seat := find_illegal(store.batch, self._actions, store.count)) >= 0:
            row, player = divmod(seat, 2)
            actions = self._actions[row, player].reshape(-1).tolist()
            raise illegal_action(store.batch.first_index + row, player, store.legal(row).players[player], actions)
        store.run(kernels.step_with_views, store.count, self._views, self._actions)
        if store.batch.needs_attention:
            store.attend()

    def _ask(self, member: Policy | Chooser, rows: Rows, player: int) -> ArrayLike:
        if not isinstance(member, Policy):
            return member.choose_actions(self._battles, rows, player)
        store, form = self._store, member.observation or "vector"
        layout = layout_for(store.sampler.format.rules, form)
        observations = np.empty((len(rows), layout.size), layout.dtype)
        write = _write_vectors if form == "vector" else _write_ids
        store.run(write, len(rows), self._views, player, rows, observations)
        return member.function({"observation": observations, "action_mask": store.masks[rows, player]})

    def _checked(self, actions: ArrayLike, count: int, player: int) -> NDArray[Any]:
        shape = (count, *self._actions.shape[2:])
        try:
            return checked_actions(actions, shape)
        except IllegalActionError:
            found = (
                f"{actions.dtype} of shape {actions.shape}" if isinstance(actions, np.ndarray) else repr(actions)[:60]
            )
            raise IllegalActionError(
                f"the player in {PLAYERS[player]}'s seat must return integers of shape {shape}, not {found}"
            ) from None
