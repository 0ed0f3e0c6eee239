"""A row's battle played again, as text for one player. It keeps up with the batch by reading the row's history."""

from functools import cached_property

import numpy as np

from vecbattle.actions import numbering as actions
from vecbattle.batch.history import LONGEST_EVENT, RESEED, decision_in, seed_after
from vecbattle.batch.store import Store
from vecbattle.engine.state.battle import Phase, Winner
from vecbattle.engine.state.groups import members
from vecbattle.observations import kernels
from vecbattle.protocol.match import Match
from vecbattle.protocol.options import PlayerOptions
from vecbattle.protocol.reading import Observer
from vecbattle.protocol.simulator import BattleFaultError, seen_by
from vecbattle.teams.builds import TEAM_SIZE
from vecbattle.teams.sets import display_name


def _seed_text(seed: int) -> str:
    return f"gen5,{seed % 2**64:016x}"


def _identity(store: Store, row: int) -> object:
    return store.history(row).origin.seed, store.team_of(row, 0), store.team_of(row, 1)


class Seat:
    def __init__(self, store: Store, row: int, player: int) -> None:
        self.player, self._identity, self._words = player, _identity(store, row), b""
        self.match = Match(store.sampler.format, _seed_text(store.history(row).origin.seed), False, timestamps=False)
        for index in range(2):
            pool, place = store.team_of(row, index)
            self.match.set_player(index, PlayerOptions("", "", "", pool.team(place), None))
        self.battle, self.side = self.match.battle, self.match.battle.sides[player]
        self.lines: list[str] = []  # all that the player has been sent
        self._observed = 0
        self._listen()
        if store.sampler.skips_preview:
            self._step([actions.paired(actions.DEFAULT, actions.DEFAULT)] * 2)
            self._listen()

    def follows(self, store: Store, row: int, words: bytes) -> bool:
        """Whether the row still holds this battle, at this point or a later one."""
        return words.startswith(self._words) and _identity(store, row) == self._identity

    def catch_up(self, words: bytes) -> None:
        numbers, place = np.frombuffer(words, np.uint32, offset=len(self._words)).tolist(), 0
        while place < len(numbers):
            if numbers[place] == RESEED:
                self.match.reseed(_seed_text(seed_after(numbers, place)))
                place += LONGEST_EVENT
            else:
                self._step([decision_in(numbers[place], player) for player in range(2)])
                place += 1
            self._listen()
        self._words = words

    def _step(self, decisions: list[int]) -> None:
        battle = self.battle
        if quitters := [player for player, decision in enumerate(decisions) if actions.forfeits(decision)]:
            self.match.force_end(Winner.TIE if len(quitters) == 2 else 1 - quitters[0], "")
            return
        for side in [side for side in battle.sides if actions.is_asked(battle, side)]:
            if text := actions.choice_text(battle, side, decisions[side.index]):
                self.match.choose(side.index, text)
            else:
                actions.choose(battle, side, decisions[side.index])

    def _listen(self) -> None:
        if self.battle.fault:
            raise BattleFaultError("this battle passed a fixed limit of the engine, and has no view")
        news = self.match.news((self.player,))
        self.lines += [line for player, line in news.refusals if player == self.player]
        self.lines += seen_by("p2" if self.player else "p1", news.lines)
        self.lines += [line for _, line in news.requests]

    def options(self) -> actions.Options:
        options = actions.Options()
        kernels.run_find_options(self.battle, self.player, options)
        return options

    @cached_property
    def names(self) -> list[str]:
        """In the team's first order, which switch actions count by."""
        return list(map(display_name, self.match.player(self.player).team))

    def picked(self) -> list[int]:
        """The places in the team of those picked at team preview so far."""
        first = self.player * TEAM_SIZE + 1
        if self.side.request.phase == Phase.TEAM_PREVIEW:
            return [mon.id - first for mon in members(self.battle, self.side.choice.chosen_mons)]
        return [mon_id - first for mon_id in self.side.party[: self.side.size]]

    @cached_property
    def _observer(self) -> Observer:
        return Observer(self.match.format.id)

    def observer(self) -> Observer:
        self._observer.feed("\n".join(self.lines[self._observed :]))
        self._observed = len(self.lines)
        return self._observer
