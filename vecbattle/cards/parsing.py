"""Turns an observation's dictionary into dataclasses."""

from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass
from enum import EnumType
from functools import cache
from types import UnionType
from typing import Any, get_args, get_origin

from vecbattle.cards.records import Observation


@cache
def _reader(annotation: Any) -> Callable[[Any], Any] | None:
    """What converts a value that is not None. A plain value needs nothing."""
    if get_origin(annotation) is UnionType:
        return _reader(get_args(annotation)[0])
    if get_origin(annotation) is list:
        item = _reader(get_args(annotation)[0])
        return (lambda values: [None if each is None else item(each) for each in values]) if item else list
    if isinstance(annotation, EnumType):
        return annotation
    if not is_dataclass(annotation):
        return None
    make: Any = annotation
    names = [field.name for field in fields(annotation)]
    types: list[Any] = [field.type for field in fields(annotation)]
    nested = [(index, read) for index, each in enumerate(types) if (read := _reader(each))]

    def read_record(given: Mapping[str, Any]) -> Any:
        values = list(map(given.get, names))
        for index, read in nested:
            if values[index] is not None:
                values[index] = read(values[index])
        return make(*values)

    return read_record


def to_observation_class(obs: Mapping[str, Any]) -> Observation:
    """The dataclasses for the dictionary that an agent is given. Absent keys are None, and unknown ones are ignored."""
    if not isinstance(obs, Mapping):
        raise ValueError(f"an observation is a dictionary, not {type(obs).__name__}")
    read: Any = _reader(Observation)
    observation: Observation = read(obs)
    observation.logs = observation.logs or []
    return observation
