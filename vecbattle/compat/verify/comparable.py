"""What has to agree between two simulators: everything but prose, clock time and the order of JSON keys."""

import json
import re
from collections.abc import Iterable, Iterator

_PROSE = re.compile(r"\|(t:|debug|-hint|-message|message|raw|html|uhtml|uhtmlchange|bigerror)\|")
_BEFORE_WORDING = re.compile(r"\|rule\|[^:]*|\|error\|\[[^\]]*\]")
_RESULT_KEYS = ("winner", "turns", "score")


def comparable_log(lines: Iterable[str]) -> Iterator[str]:
    """Of a log or an update, with or without its `|split|` lines."""
    rest = iter(lines)
    for line in rest:
        if line.startswith("|split|"):
            if not any(map(_PROSE.match, group := [line, next(rest), next(rest)])):
                yield from map(_without_wording, filter(None, group))
        elif line and not _PROSE.match(line):
            yield _without_wording(line)


def _without_wording(line: str) -> str:
    return found[0] if (found := _BEFORE_WORDING.match(line)) else line


def without_equal_requests(theirs: list[str], ours: list[str]) -> tuple[list[str], list[str]]:
    """Requests come last. Most are spelled alike, and to sort their keys would cost more than playing the turn."""
    while theirs and theirs[-1:] == ours[-1:] and theirs[-1].startswith("|request|", len("sideupdate\np1\n")):
        theirs, ours = theirs[:-1], ours[:-1]
    return theirs, ours


def comparable(messages: Iterable[str]) -> list[str]:
    """A simulator's messages as the lines that must agree."""
    return [line for message in messages for line in _comparable_message(*message.split("\n"))]


def _comparable_message(kind: str, *lines: str) -> Iterable[str]:
    if kind == "sideupdate":
        return [f"{lines[0]} {_comparable_answer(line)}" for line in lines[1:]]
    if kind == "end":
        summary = json.loads(lines[0])
        return [f"end {_sorted_json({key: summary[key] for key in _RESULT_KEYS})}"]
    return comparable_log(lines if kind == "update" else (kind, *lines))


def _comparable_answer(line: str) -> str:
    if line.startswith("|request|"):
        return f"|request|{_sorted_json(json.loads(line.removeprefix('|request|')))}"
    return _without_wording(line)


def _sorted_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, sort_keys=True, separators=(",", ":"))
