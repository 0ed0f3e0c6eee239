"""The real Showdown simulator, in one Node process that plays any number of battles."""

import contextlib
import json
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple, Self

from vecbattle.compat.node import NodeError, start_script


class ShowdownFailedError(Exception):
    """Showdown threw, so there is nothing to compare with."""


class Reply(NamedTuple):
    """What one input line brought about."""

    messages: list[str]
    error: str | None  # what Showdown threw
    seed: str | None  # the generator's state afterwards
    turn: int
    parties: list[list[int]]  # for each side's Pokémon as they stand now, its place in the team as given


class Judgement(NamedTuple):
    verdict: Literal["accepted", "unavailable", "incomplete", "invalid"]
    spelling: str  # the same for all ways of writing one choice


class Oracle:
    """Use it in a `with` block, which ends the process."""

    def __init__(self) -> None:
        self._process = start_script("oracle.js")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        with contextlib.suppress(BrokenPipeError):
            self._process.communicate()

    def write(self, lines: Iterable[str], *, replay: bool | Literal["spectator"] = False) -> list[Reply]:
        """A reply for each line. A `>start` begins a new battle, with `replay` as its stream's option."""
        return [Reply(**reply) for reply in self._ask("write", list(lines), {"replay": replay})]

    def write_scripted(self, lines: Iterable[str], numbers: Iterable[int]) -> tuple[list[Reply], int]:
        """As `write` of a whole input log, with 32-bit numbers in place of the generator's. Also counts the draws."""
        replies, drawn = self._ask("writeScripted", list(lines), list(numbers))
        return [Reply(**reply) for reply in replies], drawn

    def messages(self, lines: Iterable[str]) -> list[str]:
        """All that Showdown says to these lines."""
        replies = self.write(lines)
        if failure := next((reply.error for reply in replies if reply.error is not None), None):
            raise ShowdownFailedError(f"Showdown failed: {failure}")
        return [message for reply in replies for message in reply.messages]

    def judge(self, side_index: int, choices: Iterable[str]) -> list[Judgement]:
        """What Showdown would make of each as an answer to the pending request. The battle stays as it is.

        A choice is unavailable when only something that the request does not show stands in its way.
        """
        return [Judgement(*each) for each in self._ask("judge", f"p{side_index + 1}", list(choices))]

    def wild_teams(self, format_id: str, seed: str, count: int) -> list[str]:
        """Packed teams of any species, moves, item and ability of the generation, legal together or not."""
        teams: list[str] = self._ask("wildTeams", format_id, seed, count)
        return teams

    def _ask(self, *question: object) -> Any:
        assert self._process.stdin and self._process.stdout
        with contextlib.suppress(BrokenPipeError):
            self._process.stdin.write(json.dumps(question) + "\n")
        if answer := self._process.stdout.readline():
            return json.loads(answer)
        raise NodeError(f"Showdown stopped with status {self._process.wait()}")
