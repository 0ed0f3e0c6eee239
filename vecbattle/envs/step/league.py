"""A league as the opponent of a numpy environment. To the compiled step it is one player that Python chooses for."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vecbattle.batch.store import Rows, Store
from vecbattle.envs.step.state import BASELINE_REPLY
from vecbattle.players.asking import Asker
from vecbattle.players.league import NOBODY, League, players_of, roster_of, seat_members
from vecbattle.players.lineups import Baseline, Chooser
from vecbattle.players.policies import Policy, SeatedPolicy

_NAME = "the opponent"


class LeagueOpponent:
    """`resolved` gives a policy whatever it takes from the environment. `steps` has each row's, so far."""

    def __init__(
        self, league: League, store: Store, asker: Asker, resolved: Callable[[Policy], Policy], steps: NDArray[Any]
    ) -> None:
        self._league, self._store, self._asker, self._resolved, self._steps = league, store, asker, resolved, steps
        self._numbers, self._episodes = np.full(store.count, NOBODY, np.int32), np.full(store.count, -1, np.int64)
        self._is_whole = np.zeros(store.count, np.bool_)  # the member has played the battle from its start
        self._seated: dict[int, Baseline | SeatedPolicy | Chooser] = {}

    def _seat(self, number: int, player: Any) -> None:
        is_policy = isinstance(player, Policy)
        self._seated[number] = SeatedPolicy(self._resolved(player), self._store.count, _NAME) if is_policy else player

    def _policies(self) -> dict[int, SeatedPolicy]:
        return {number: each for number, each in self._seated.items() if isinstance(each, SeatedPolicy)}

    def forget(self, rows: Rows) -> None:
        self._episodes[rows] = -1
        for policy in self._policies().values():
            policy.forget(rows)

    def draw(self, rows: Rows) -> None:
        """Gives a member to each of these rows that has none."""
        histories, players, roster = self._store.histories, players_of(self._league), roster_of(self._league)
        numbers = np.where(self._episodes[rows] == histories["episode"][rows], self._numbers[rows], NOBODY)
        places, is_drawn = seat_members(roster, numbers, histories["origin"]["seed"][rows].astype(np.uint32), np)
        for number in players.keys() - self._seated.keys():
            self._seat(number, players[number])
        self._is_whole[rows[is_drawn]] = self._steps[rows[is_drawn]] == 0
        self._numbers[rows], self._episodes[rows] = roster.numbers[places], histories["episode"][rows]
        for number in self._seated.keys() - players.keys():
            if number not in self._numbers:
                del self._seated[number]

    def replies(self, rows: Rows) -> NDArray[np.int64]:
        replies, episodes = np.zeros((len(rows), 2), np.int64), self._store.histories["episode"]
        if len(undrawn := rows[self._episodes[rows] != episodes[rows]]):  # only after Ctrl-C
            self.draw(undrawn)
        for number in np.unique(numbers := self._numbers[rows]).tolist():
            member, own = self._seated[number], rows[numbers == number]
            if isinstance(member, Baseline):
                replies[numbers == number] = BASELINE_REPLY + member
                continue
            if isinstance(member, SeatedPolicy):
                member.follow(own, episodes[own])
            actions = self._asker.ask(member, own, 1, _NAME).reshape(len(own), -1)
            replies[numbers == number, : actions.shape[1]] = actions
        return replies

    def reported(self) -> NDArray[np.int32]:
        return np.where(self._is_whole, self._numbers, NOBODY)

    def under_way(self) -> NDArray[np.int32]:
        return np.where(self._episodes == self._store.histories["episode"], self.reported(), NOBODY)

    def record(self, rows: NDArray[np.bool_], winners: NDArray[np.int8]) -> None:
        self._league.record(self.reported()[rows], winners[rows])

    def kept(self) -> tuple[Any, ...]:
        """What a pickle needs, as plain data."""
        states = {number: (each.states, each.episodes) for number, each in self._policies().items()}
        return self._numbers, self._episodes, self._is_whole, states

    def restore(self, kept: tuple[Any, ...]) -> None:
        self._numbers, self._episodes, self._is_whole, states = kept
        for number, player in players_of(self._league).items():
            self._seat(number, player)
        for number, policy in self._policies().items():
            policy.states, policy.episodes = states.get(number, (policy.states, policy.episodes))
