"""Follows a battle, from a batch's history or from text, to what its players know."""

from vecbattle.batch.replaying import ObservedBattle, RowReplay
from vecbattle.batch.store import Store
from vecbattle.engine.state.records import Log, Record
from vecbattle.jit import bound, copy, kernel, scratch
from vecbattle.protocol.reading import Observer
from vecbattle.search.roots.knowledge import Knowledge, gather, gather_public
from vecbattle.search.roots.traces import Traces, trace_record
from vecbattle.tracking.state import View
from vecbattle.tracking.tracker import track_log, track_records


@kernel
def _digest(traces: Traces, row: ObservedBattle, log: Log) -> None:
    one = scratch(Log)
    for index in range(log.count):
        one.count = 1
        copy(one.records[0], log.records[index])
        track_records(row.views.public, one, row.battle)
        trace_record(traces, row.views.public, log.records[index])
    log.count = 0
    track_log(row.views, row.battle, log)


@kernel
def _trace(traces: Traces, view: View, record: Record) -> None:
    trace_record(traces, view, record)


class RowFollower(RowReplay):
    """A replay that keeps traces too."""

    def __init__(self, store: Store, row: int) -> None:
        self._traces = Traces()
        super().__init__(store, row, bound(_digest, self._traces))

    def knowledge(self, player: int) -> Knowledge:
        knowledge = Knowledge()
        gather(knowledge, self.battle, self.views, self._traces, player)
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
