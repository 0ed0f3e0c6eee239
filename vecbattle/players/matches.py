"""Plays a new batch to its end between players of any sort, a step at a time."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from vecbattle.batch.battles import Battles, store_of
from vecbattle.batch.checks import PLAYERS, illegal_action
from vecbattle.batch.kernels import find_illegal
from vecbattle.batch.play import battle_key, hashed
from vecbattle.batch.replaying import event_histories
from vecbattle.batch.rollouts import STEP_LIMIT
from vecbattle.batch.rows import Batch
from vecbattle.batch.sampling import builds_of
from vecbattle.jit import F64, Array, array, as_numpy, kernel
from vecbattle.players import kernels
from vecbattle.players.asking import Asker
from vecbattle.players.lineups import Baseline, Chooser, Lineup, Policy
from vecbattle.players.policies import SeatedPolicy
from vecbattle.protocol.simulator import BattleFaultError
from vecbattle.tracking.state import Views

_POOL_STREAM = -3  # as an episode, so that the stream is no battle's
_NAMES = [f"the player in {player}'s seat" for player in PLAYERS]


@kernel
def _draw_uniforms(batch: Batch, seed: int, player: int, draws: Array[F64], count: int) -> None:
    for row in range(count):
        draws[row] = (hashed(battle_key(seed, batch.first_index + row, _POOL_STREAM), player) & (1 << 53) - 1) / (
            1 << 53
        )


class BatchMatches:
    """Nothing else may step or reset the batch, which has not moved yet."""

    def __init__(self, battles: Battles, lineups: tuple[Lineup, Lineup]) -> None:
        self._store, count = store_of(battles), len(battles)
        store = self._store
        self._views = array(Views, count)
        has_events = any(isinstance(each, Policy) and each.events for lineup in lineups for each in lineup.members)
        self._histories = event_histories(store) if has_events else None
        self._asker = Asker(battles, as_numpy(self._views), self._histories)
        self._actions = np.zeros(store.masks.shape[:-1], np.int64)
        self._kinds = np.full((count, 2), kernels.NOT_COMPILED, np.int64)
        self._python_players: list[tuple[SeatedPolicy | Chooser, int, NDArray[np.bool_]]] = []  # with side and rows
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
                seated = SeatedPolicy(member, len(draws), _NAMES[player]) if isinstance(member, Policy) else member
                self._python_players.append((seated, player, drawn == place))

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
                self._actions[rows, player] = self._asker.ask(member, rows, player, _NAMES[player])
        if (seat := find_illegal(store.batch, self._actions, store.count)) >= 0:
            row, player = divmod(seat, 2)
            actions = self._actions[row, player].reshape(-1).tolist()
            raise illegal_action(store.batch.first_index + row, player, store.legal(row).players[player], actions)
        histories = 0 if self._histories is None else self._histories.ctypes.data
        store.run(kernels.step_with_views, store.count, self._views, histories, self._actions)
        if store.batch.needs_attention:
            store.attend()
