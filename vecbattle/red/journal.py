"""A session's journal: a header, then a line of JSON for each step. A step has happened once its line is whole."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError
from pydantic_core import to_json
from typing_extensions import TypedDict

from vecbattle.red.console import KEYS, Input

NAME, IMAGES = "steps.jsonl", "images"
VERSION = 1


class Row(TypedDict):
    """The columns of the CSV, in order. Nested values are Python literals."""

    timestamp: str
    step_number: int
    action_type: str
    action_details: str
    badges: str
    inventory: str
    location: str
    money: int
    coordinates: str
    pokemons: str
    dialog: str | None
    execution_time: float
    score: float


class Step(Row):
    image: str
    inputs: list[Input]
    checksum: int  # of memory after the step, so that a replay can tell whether it came out the same
    new: dict[str, list[str]]  # what was seen for the first time, by kind


_STEP = TypeAdapter(Step)


def line_of(value: object) -> bytes:
    return to_json(value) + b"\n"


def header(rom_sha1: str) -> bytes:
    return line_of({"version": VERSION, "rom": rom_sha1})


class JournalReader:
    """`length` is that of the lines read so far. A last line that a kill cut short is not read."""

    def __init__(self, folder: Path) -> None:
        self.path, self.length = folder / NAME, 0
        if not self.path.is_file():
            raise ValueError(f"{folder} is not a session's folder: it has no {NAME}")

    def __iter__(self) -> Iterator[Step]:
        self.length, expected = 0, 0
        with self.path.open("rb") as file:
            for number, line in enumerate(file, 1):
                if not line.endswith(b"\n"):
                    break
                self.length += len(line)
                try:
                    if number == 1:
                        _check_header(json.loads(line))
                    elif line.strip():
                        yield _checked_step(json.loads(line), expected)
                        expected += 1
                except ValueError as error:
                    is_malformed = isinstance(error, json.JSONDecodeError | ValidationError)
                    cause = "it is damaged" if is_malformed else error
                    raise ValueError(f"{self.path}: line {number}: {cause}") from None
        if not expected:
            raise ValueError(f"{self.path} has no steps")


def _check_header(found: Any) -> None:
    if not isinstance(found, dict) or "version" not in found:
        raise ValueError("this is not a session's journal")
    if found["version"] != VERSION:
        raise ValueError("the session is from a later release of vecbattle")


def _checked_step(found: Any, expected: int) -> Step:
    step = _STEP.validate_python(found)
    if step["step_number"] != expected:
        raise ValueError(f"expected step {expected}, but found step {step['step_number']}")
    if any(key not in (*KEYS, None) or min(held, idle) < 0 for key, held, idle in step["inputs"]):
        raise ValueError("its inputs cannot be played")
    return step
