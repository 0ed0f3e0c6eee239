"""One battle on both simulators at once."""

import json
from collections import deque
from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

from vecbattle.compat.verify.comparable import comparable, without_equal_requests
from vecbattle.compat.verify.oracle import Oracle, Reply, ShowdownFailedError
from vecbattle.compat.verify.reports import Difference, DifferenceError
from vecbattle.protocol.seeds import current_seed
from vecbattle.protocol.simulator import Simulator

_CONTEXT_LINES = 6
_NOTHING = "(nothing)"


class Lockstep:
    """Sends lines to Showdown and to our simulator, and raises at the first answer that differs.

    Its attributes are what Showdown has said.
    """

    def __init__(self, oracle: Oracle, name: str) -> None:
        self.oracle, self.name = oracle, name
        self.requests: list[dict[str, Any]] = [{}, {}, {}, {}]
        self.pending = [False] * 4  # whether each side has a request that it has yet to answer
        self.latest = Reply([], None, None, 0, [])
        self.summary: dict[str, Any] | None = None  # the `end` message
        self.log: list[str] = []
        self.input_log: list[str] = []
        self._simulator = Simulator()
        self._context: deque[str] = deque(maxlen=_CONTEXT_LINES)

    def write(self, lines: Sequence[str], replies: Sequence[Reply] | None = None) -> list[str]:
        """Showdown's messages. `replies` are for lines that the oracle has been sent already."""
        replies = self.oracle.write(lines) if replies is None else replies
        for line, reply in zip(lines, replies, strict=True):
            self.input_log.append(line)
            if reply.error is not None:
                raise ShowdownFailedError(f"Showdown failed at input line {len(self.input_log)}: {reply.error}")
            try:
                ours = self._simulator.write(line)
            except ValueError as error:
                ours = [f"Error: {error}"]
            theirs, ours = without_equal_requests(reply.messages, ours)
            self.expect_lines(comparable(theirs), comparable(ours))
            self.latest = reply
            self.expect("RNG state", reply.seed, current_seed(self._simulator.battle.rng))
            self._note(line, reply.messages)
        return [message for reply in replies for message in reply.messages]

    def _note(self, line: str, messages: list[str]) -> None:
        if line.startswith((">p1 ", ">p2 ", ">p3 ", ">p4 ")):
            self.pending[int(line[2]) - 1] = False
        for message in messages:
            kind, first, *rest = message.split("\n")
            if kind == "update":
                self.log += [first, *rest]
            elif kind == "end":
                self.summary, self.pending = json.loads(first), [False] * 4
            elif kind == "sideupdate" and rest[0].startswith(("|request|", "|error|")):
                side = int(first[1]) - 1
                if rest[0].startswith("|request|"):
                    self.requests[side] = json.loads(rest[0].removeprefix("|request|"))
                self.pending[side] = not self.requests[side].get("wait")

    def expect(self, subject: str, theirs: object, ours: object) -> None:
        if theirs != ours:
            context, lines = tuple(self._context), tuple(self.input_log)
            raise DifferenceError(Difference(self.name, subject, str(theirs), str(ours), context, lines))

    def expect_lines(self, theirs: Sequence[str], ours: Sequence[str], subject: str = "log") -> None:
        for their_line, our_line in zip_longest(theirs, ours, fillvalue=_NOTHING):
            is_request = their_line.startswith(" |request|", 2)
            if their_line != our_line:
                self.expect("request" if is_request else subject, their_line, our_line)
            if not is_request:
                self._context.append(their_line)
