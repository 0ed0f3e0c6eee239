"""Follows a battle, from a batch's history or from text, to what its players know."""

import numpy as np

from vecbattle.batch.history import replay_event
from vecbattle.batch.observing import ObservedBattle, lend_with_log
from vecbattle.batch.play import Origin, Setup, begin, find_legal_actions
from vecbattle.batch.sampling import builds_of
from vecbattle.batch.store import Store
from vecbattle.engine.state.battle import Workspace, detach_workspace
from vecbattle.engine.state.records import Log, Record
from vecbattle.jit import U32, Array, compiled, copy, kernel, scratch
from vecbattle.protocol.reading import Observer
from vecbattle.search.knowledge import Knowledge, gather, gather_public
from vecbattle.search.traces import Traces, trace_record
from vecbattle.tracking.state import View
from vecbattle.tracking.tracker import digest_log, digest_records, reset_views


@compiled
def _digest(row: ObservedBattle, traces: Traces, log: Log) -> None:
    one = scratch(Log)
    for index in range(log.count):
        one.count = 1
        copy(one.records[0], log.records[index])
        digest_records(row.views.public, one, row.battle)
        trace_record(traces, row.views.public, log.records[index])
    log.count = 0
    digest_log(row.views, row.battle, log)
    find_legal_actions(row.battle, row.legal)


@kernel
def _begin(row: ObservedBattle, traces: Traces, setup: Setup, origin: Origin) -> None:
    workspace, log = scratch(Workspace), scratch(Log)
    lend_with_log(row.battle, workspace, log)
    reset_views(row.views, setup.rules)
    begin(row.battle, setup, origin)
    _digest(row, traces, log)
    detach_workspace(row.battle)


@kernel
def _play(row: ObservedBattle, traces: Traces, words: Array[U32], place: int, stop: int, end: int) -> int:
    workspace, log = scratch(Workspace), scratch(Log)
    lend_with_log(row.battle, workspace, log)
    while 0 <= place < stop:
        place = replay_event(row.battle, row.legal, words, place, end)
        _digest(row, traces, log)
    detach_workspace(row.battle)
    return place


@kernel
def _trace(traces: Traces, view: View, record: Record) -> None:
    trace_record(traces, view, record)


class RowFollower:
    """One row's battle from its start. It does not follow the batch's later steps."""

    def __init__(self, store: Store, row: int) -> None:
        self.position, self._traces, self._place = ObservedBattle(), Traces(), 0
        self._words = np.frombuffer(store.words(row), np.uint32)
        sampled = store.sampler.with_teams(builds_of([store.team_of(row, player)], 1) for player in range(2))
        _begin(self.position, self._traces, sampled.setup, store.history(row).origin)

    def step(self, count: int = 1) -> bool:
        """Whether there was a step left to play."""
        start, end = self._place, len(self._words)
        self._place = _play(self.position, self._traces, self._words, start, min(start + count, end), end)
        return 0 <= start < end

    def catch_up(self) -> "RowFollower":
        self.step(len(self._words))
        return self

    def knowledge(self, player: int) -> Knowledge:
        knowledge = Knowledge()
        gather(knowledge, self.position.battle, self.position.views, self._traces, player)
        return knowledge


class TextFollower(Observer):
    """An observer that keeps traces too."""

    def _start_over(self) -> None:
        super()._start_over()
        self.traces = Traces()

    def _read_event(self, line: int, fields: list[str]) -> None:
        super()._read_event(line, fields)
        _trace(self.traces, self._views.public, self._log.records[0])

    def public_knowledge(self, player: int) -> Knowledge:
        knowledge = Knowledge()
        gather_public(knowledge, self._format.rules, self._views, self.traces, player)
        knowledge.is_over = self.done
        return knowledge
