"""Observations for a batch's rows. A batch keeps no views, so they are made by playing a row's history again."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vecbattle.batch.history import replay_event
from vecbattle.batch.play import LegalActions, Origin, Setup, begin, find_legal_actions
from vecbattle.batch.sampling import builds_of
from vecbattle.batch.store import Store
from vecbattle.engine.state.battle import Battle, Workspace, attach_workspace, detach_workspace
from vecbattle.engine.state.records import Log
from vecbattle.jit import U32, Array, Struct, address_of, inlined, kernel, scratch
from vecbattle.observations.kernels import observe
from vecbattle.observations.layouts import layout_for
from vecbattle.tracking.state import Views
from vecbattle.tracking.tracker import digest_log, reset_views


class ObservedBattle(Struct):
    battle: Battle
    legal: LegalActions
    views: Views


@inlined
def lend_with_log(battle: Battle, workspace: Workspace, log: Log) -> None:
    log.count, log.move_line = 0, 0
    attach_workspace(battle, workspace, address_of(log))


@kernel
def _begin(row: ObservedBattle, setup: Setup, origin: Origin) -> None:
    log = scratch(Log)
    lend_with_log(row.battle, scratch(Workspace), log)
    reset_views(row.views, setup.rules)
    begin(row.battle, setup, origin)
    digest_log(row.views, row.battle, log)
    find_legal_actions(row.battle, row.legal)
    detach_workspace(row.battle)


@kernel
def _play(row: ObservedBattle, words: Array[U32], place: int, stop: int, end: int) -> int:
    log = scratch(Log)
    lend_with_log(row.battle, scratch(Workspace), log)
    while 0 <= place < stop:
        place = replay_event(row.battle, row.legal, words, place, end)
        digest_log(row.views, row.battle, log)
        find_legal_actions(row.battle, row.legal)
    detach_workspace(row.battle)
    return place


class RowReplay:
    """One row's battle from its start, with its views. It does not follow the batch's later steps."""

    def __init__(self, store: Store, row: int) -> None:
        self._row, self._place = ObservedBattle(), 0
        self.battle, self.legal, self.views = self._row.battle, self._row.legal, self._row.views
        self.words = np.frombuffer(store.words(row), np.uint32)
        sampled = store.sampler.with_teams(builds_of([store.team_of(row, player)], 1) for player in range(2))
        _begin(self._row, sampled.setup, store.history(row).origin)

    @property
    def next_word(self) -> int | None:
        return int(self.words[self._place]) if 0 <= self._place < len(self.words) else None

    def step(self) -> None:
        self._play_to(min(self._place + 1, len(self.words)))

    def catch_up(self) -> None:
        self._play_to(len(self.words))

    def _play_to(self, stop: int) -> None:
        self._place = _play(self._row, self.words, self._place, stop, len(self.words))

    def observation(self, player: int, form: str) -> NDArray[Any]:
        return observe(self.views, self.battle, player, form)


def observe_rows(store: Store, rows: Iterable[int], form: str) -> NDArray[Any]:
    """[rows, 2, size]: both players' observations of checked rows, as they stand."""
    layout, rows = layout_for(store.sampler.format.rules.slots, form), list(rows)
    observations = np.empty((len(rows), 2, layout.size), layout.dtype)
    for place, row in enumerate(rows):
        replay = RowReplay(store, row)
        replay.catch_up()
        observations[place] = [replay.observation(player, form) for player in range(2)]
    return observations
