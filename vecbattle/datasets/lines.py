"""A log's lines as records, parsed once for all the passes that compiled code makes over them."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from vecbattle.datasets.rows import Told
from vecbattle.dex.formats import Format, Rules
from vecbattle.dex.names import quoted
from vecbattle.dex.spreads import MAX_LEVEL
from vecbattle.engine.state.records import Record
from vecbattle.jit import I32, Array, Pointer, Struct, compiled, copy, inlined, kernel, size_of
from vecbattle.observations.events.history import note_event
from vecbattle.protocol.reading import LINE_LIMIT
from vecbattle.protocol.reading_lines import LINES, LineParser, ProtocolError, side_named, split_line
from vecbattle.search.roots.sets import SampledSets
from vecbattle.teams.builds import TEAM_SIZE, Build
from vecbattle.teams.convert import team_bytes
from vecbattle.teams.packed import unpack_line
from vecbattle.tracking.roster import show_sheet
from vecbattle.tracking.state import View
from vecbattle.tracking.tracker import track_record

RECORD_LIMIT = 200_000
_KINDS = {*LINES, "request", "showteam"} - {"win"}
_NAME = re.compile(r": (?:(?<=p[12][ab]: )|(?<=p[12]: ))[^|\n]*")
_ABOUT_BENCH = re.compile(r"\|(-heal|-curestatus|detailschange)\|p[12]: ")
_CACHED_LINES, _LONGEST_CACHED = 2**16, 200
_NO_VIEW = View()


class ParsedLine(Struct):
    record: Record
    family: I32  # of the benched Pokémon that it is about
    sheet: I32  # the side, counted from 1, whose team sheet it shows


class ParsedLog(Struct):
    rules: Rules
    lines: Pointer[Array[ParsedLine]]
    count: I32
    sheets: Annotated[Array[SampledSets], 2]


def _parsed(parser: LineParser, line: str, names_count: bool = False) -> bytes:
    text, parsed = split_line(line), ParsedLine()
    if not parser.parse(text, parsed.record):
        return b""
    parsed.family = parser.benched_family(text, _NO_VIEW) if names_count else 0
    return bytes(parsed)


@cache
def _cached_parser(variant: int, slots: int) -> Callable[[str], bytes | None]:
    """Without its nicknames, nearly every line has been seen before. It gives None for a line that needs them."""
    parser = LineParser(slots)

    @lru_cache(_CACHED_LINES)
    def parse(line: str) -> bytes | None:
        return None if _ABOUT_BENCH.match(line) else _parsed(parser, line)

    return parse


class LogParser:
    """Reads one battle, in as many pieces as it comes. The format's variant must be active."""

    def __init__(self, format: Format) -> None:
        self.log = ParsedLog(format.rules)
        self.requests: list[tuple[int, str]] = []  # each with the number of records before it
        self._cached = _cached_parser(format.rules.variant, format.rules.slots)
        self._parser = LineParser(format.rules.slots)
        self._entries: list[str] = []  # the lines that give nicknames, which `_parser` has not read yet
        self._lines: NDArray[Any] | None = None

    def read(self, text: str) -> None:
        """Replaces the lines of `log`."""
        parts: list[bytes] = []
        for line, nameless in zip(text.split("\n"), _NAME.sub(": ", text).split("\n"), strict=True):
            kind = line[1:].partition("|")[0]
            if kind not in _KINDS or not line.startswith("|"):
                continue
            if kind in ("switch", "drag", "replace"):
                self._entries.append(line)
            try:
                is_plain = kind not in ("request", "showteam") and len(nameless) < _LONGEST_CACHED
                if not is_plain or (part := self._cached(nameless)) is None:
                    part = self._read_rare(kind, line, len(parts))
            except ValueError as error:
                raise ProtocolError(f"cannot read the line {quoted(line)}: {error}") from None
            if part:
                parts.append(part)
                if len(parts) > RECORD_LIMIT:
                    raise ValueError(f"the log is over the limit of {RECORD_LIMIT:,} battle lines")
        self._lines = np.frombuffer(b"".join(parts) or bytes(size_of(ParsedLine)), np.dtype(ParsedLine))
        self.log.lines, self.log.count = self._lines, len(parts)

    def _read_rare(self, kind: str, line: str, position: int) -> bytes:
        if len(line) > LINE_LIMIT and not kind.endswith("message"):
            raise ProtocolError(f"it is longer than {LINE_LIMIT:,} characters")
        if kind == "request":
            self.requests.append((position, line.removeprefix("|request")[1:]))
            return b""
        if kind == "showteam":
            side, _, packed = line.removeprefix("|showteam|").partition("|")
            sheet, builds = self.log.sheets[side_named(side)], team_bytes(unpack_line(packed), MAX_LEVEL)[:TEAM_SIZE]
            sheet.count = len(builds)
            for index, build in enumerate(builds):
                copy(sheet.builds[index], Build.from_buffer_copy(build))
            return bytes(ParsedLine(sheet=side_named(side) + 1))
        for entry in self._entries:
            _parsed(self._parser, entry)
        self._entries.clear()
        return _parsed(self._parser, line, True)


@compiled
def track_line(view: View, log: ParsedLog, line: ParsedLine) -> None:
    if not line.sheet:
        track_record(view, line.record, line.family)
        return
    for index in range(log.sheets[line.sheet - 1].count):
        show_sheet(view.teams[line.sheet - 1], index, log.sheets[line.sheet - 1].builds[index])


@inlined
def tell(log: ParsedLog, told: Told, start: int, stop: int) -> None:
    for index in range(start, stop):
        note_event(log.rules, told.history, log.lines[index].record)
        track_line(told.views.public, log, log.lines[index])


@kernel
def tell_all(log: ParsedLog, told: Told) -> None:
    tell(log, told, 0, log.count)
