"""A row's battle played again, as text for one player. It keeps up with the batch by reading the row's history."""

from collections.abc import Iterable
from functools import cached_property

from vecbattle.actions import numbering as actions
from vecbattle.batch.replaying import RowReplay
from vecbattle.batch.store import Store
from vecbattle.engine.state.battle import Phase
from vecbattle.engine.state.groups import members
from vecbattle.jit import using
from vecbattle.protocol.reading import Observer
from vecbattle.protocol.simulator import Simulator, seen_by
from vecbattle.teams.builds import TEAM_SIZE
from vecbattle.teams.sets import display_name


class Seat:
    def __init__(self, store: Store, row: int, player: int) -> None:
        self.player, self.replay, self._simulator = player, RowReplay(store, row, tracked=False), Simulator()
        self.battle, self.side = self.replay.battle, self.replay.battle.sides[player]
        self.lines: list[str] = []  # all that the player has been sent
        self._observed = 0
        self._play(self.replay.opening_lines())
        self.match = self._simulator.match

    def catch_up(self) -> None:
        self._play(self.replay.input_lines())

    def _play(self, input_lines: Iterable[str]) -> None:
        for input_line in input_lines:
            self._simulator.apply(input_line)
            with using(self.battle):
                news = self._simulator.match.news((self.player,))
            self.lines += [line for player, line in news.refusals if player == self.player]
            self.lines += seen_by("p2" if self.player else "p1", news.lines)
            self.lines += [line for _, line in news.requests]

    def options(self) -> actions.Options:
        return self.replay.legal.players[self.player]

    @cached_property
    def names(self) -> list[str]:
        """In the team's first order, which switch actions count by."""
        return list(map(display_name, self.match.player(self.player).team))

    def picked(self) -> list[int]:
        """The places in the team of those picked at team preview so far."""
        first = self.player * TEAM_SIZE + 1
        if self.side.request.phase == Phase.TEAM_PREVIEW:
            with using(self.battle):
                return [mon.id - first for mon in members(self.battle, self.side.choice.chosen_mons)]
        return [mon_id - first for mon_id in self.side.party[: self.side.size]]

    @cached_property
    def _observer(self) -> Observer:
        return Observer(self.match.format.id)

    def observer(self) -> Observer:
        self._observer.feed("\n".join(self.lines[self._observed :]))
        self._observed = len(self.lines)
        return self._observer
