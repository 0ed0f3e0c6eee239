"""What has to agree between two simulators: everything but prose, clock time and the order of JSON keys."""

import json
import re
from collections.abc import Iterable, Iterator

_PROSE = re.compile(r"\|(t:|debug|-hint|-message|message|raw|html|uhtml|uhtmlchange|bigerror)\|")
_WORDING = re.compile(r"^(\|rule\|[^:]*|\|error\|\[[^\]]*\]).*")
_RESULT_KEYS = ("winner", "turns", "score")


def comparable_log(lines: Iterable[str]) -> Iterator[str]:
    """Of a log or an update, with or without its `|split|` lines."""
    rest = iter(lines)
    for line in rest:
        group = [line, next(rest), next(rest)] if line.startswith("|split|") else [line]
        if not any(map(_PROSE.match, group)):
            yield from (_WORDING.sub(r"\1", each) for each in group if each)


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
    return _WORDING.sub(r"\1", line)


def _sorted_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, sort_keys=True, separators=(",", ":"))
