"""Reads a battle in any of the forms that people keep one in."""

import json
import os
import re
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from vecbattle.dex.names import quoted
from vecbattle.protocol.piping import checked_line, text_stream
from vecbattle.protocol.simulator import Simulator

LogSource = str | os.PathLike[str] | Iterable[str]

SIZE_LIMIT = 64 * 2**20  # characters
_SAVED_REPLAY = re.compile(r'class="battle-log-data">(.*?)</script', re.DOTALL)
_REPLAY_ID = re.compile(r'name="replayid" value="([^"]*)"')
_PRIVATE = ("|request|", "|error|", "|debug|", "|sentchoice|")
_SURROGATES = re.compile("[\ud800-\udfff]")


class BattleLog(NamedTuple):
    lines: list[str]  # with each `|split|` resolved, and nothing that was sent to one player alone
    requests: list[str]


class SavedBattle(NamedTuple):
    text: str  # a protocol log or an input log
    id: str = ""  # these two are as a page or a JSON file has them
    rating: int = 0


def read_stream(stream: BinaryIO) -> str:
    text = text_stream(stream).read(SIZE_LIMIT + 1)
    if len(text) > SIZE_LIMIT:
        raise ValueError(f"the log is over the limit of {SIZE_LIMIT:,} characters")
    return text


def _text_of(log: LogSource) -> str:
    if isinstance(log, os.PathLike) or (isinstance(log, str) and "\n" not in log and log[:1] not in "|>{"):
        with Path(log).open("rb") as file:
            return read_stream(file)
    if isinstance(log, str):
        return log
    lines: list[Any] = list(log) if isinstance(log, Iterable) else [None]
    if not all(isinstance(line, str) for line in lines):
        raise TypeError(f"a log is a path, a text or a list of lines, not {quoted(log)}")
    return "\n".join(line.removesuffix("\n") for line in lines)


def _unwrapped(text: str) -> SavedBattle:
    """Takes the log out of a replay that Showdown or poke-env has saved, as a page or as JSON."""
    if text.lstrip().startswith("<") and (found := _SAVED_REPLAY.search(text)):
        named = _REPLAY_ID.search(text, 0, found.start())
        return SavedBattle(found[1].replace("\\/", "/").strip(), named[1] if named else "")
    if not text.lstrip().startswith("{"):
        return SavedBattle(text)
    try:
        fields = json.loads(text)
        log = fields.get("log") or fields["inputLog"]
        name, rating = fields.get("id"), fields.get("rating")
        facts = name if isinstance(name, str) else "", rating if isinstance(rating, int) else 0
        return SavedBattle(log if isinstance(log, str) else "\n".join(log), *facts)
    except (ValueError, RecursionError, KeyError, TypeError):
        raise ValueError('a replay in JSON is one object with a "log" or an "inputLog"') from None


def saved_battle(log: LogSource) -> SavedBattle:
    return _unwrapped(_text_of(log).removeprefix("\ufeff"))


def _played(lines: list[str]) -> Iterator[str]:
    simulator = Simulator()
    for number, line in enumerate(lines, 1):
        try:
            messages = simulator.write(checked_line(line))
        except ValueError as error:
            raise ValueError(f"line {number} of the input log: {error}") from None
        for message in messages:
            yield from message.split("\n")
    if sum(line.count('"team"') for line in lines) < 2:
        warnings.warn(
            "the input log leaves out a team, so it is drawn from vecbattle's pool and is not the one Showdown draws",
            stacklevel=1,
        )


def _resolved(lines: Iterable[str]) -> Iterator[str]:
    """The secret half of each `|split|`, which has exact HP."""
    rest = iter(lines)
    for line in rest:
        if line.startswith("|split|"):
            secret, shared = next(rest, ""), next(rest, "")
            line = secret or shared
        if line.startswith("|"):
            yield line


def protocol_lines(log: LogSource) -> list[str]:
    """All of them, secret or not. An input log is played first."""
    given = [line.removesuffix("\r") for line in saved_battle(log).text.split("\n")]
    return list(_played(given)) if any(line.startswith(">start ") for line in given) else given


def read_log(log: LogSource) -> BattleLog:
    lines = [_SURROGATES.sub("\ufffd", line) for line in _resolved(protocol_lines(log))]
    if (battles := sum(line.rstrip("|") == "|start" for line in lines)) > 1:
        raise ValueError(f"the log holds {battles} battles, and a replay shows one")
    if not any(line.startswith(("|switch|", "|poke|")) for line in lines):
        raise ValueError("there is no battle in the log: it has no `|switch|` or `|poke|` line, and plays out to none")
    requests = [line.removeprefix("|request|") for line in lines if line.startswith("|request|")]
    return BattleLog([line for line in lines if not line.startswith(_PRIVATE)], requests)
