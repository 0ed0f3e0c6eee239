"""One protocol line, taken apart. Any text gives an event, so that a strange line costs only itself."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from vecbattle.dex.files import table
from vecbattle.dex.ids import to_id

_TAG = re.compile(r"\[([a-z]+)\] ?(.*)", re.DOTALL)
_NAME = re.compile(r"p([12])([a-c]?)(?:: (.*))?", re.DOTALL)
_HEALTH = re.compile(r"([0-9]{1,9})(?:/([0-9]{1,9})[a-z]?)?(?: ([a-z]+))?")
_NUMBER = re.compile(r"-?[0-9]{1,9}")
_UNTAGGED = ("player", "win", "tier", "showteam")  # a name may start with a bracket


class Name(NamedTuple):
    """A Pokémon or a side, as in `p1a: Sparky`."""

    side: int
    slot: int | None  # None off the field
    text: str


class Health(NamedTuple):
    hp: int
    max_hp: int  # 0 where the line leaves it out
    status: str


class Details(NamedTuple):
    species: str
    level: int
    gender: str
    tera: str


@dataclass(frozen=True)
class Event:
    kind: str
    fields: tuple[str, ...]
    tags: dict[str, str]

    def field(self, index: int) -> str:
        return self.fields[index] if index < len(self.fields) else ""

    def number(self, index: int) -> int:
        return int(self.field(index)) if _NUMBER.fullmatch(self.field(index)) else 0

    def effect(self, index: int) -> str:
        return effect_name(self.field(index))

    @property
    def cause(self) -> str:
        return effect_name(self.tags.get("from", ""))


def event_in(line: str) -> Event:
    kind, *fields = line[1:].split("|")
    tags = {}
    while fields and kind not in _UNTAGGED and (tag := _TAG.fullmatch(fields[-1])):
        tags[tag[1]] = tag[2]
        fields.pop()
    return Event(kind, tuple(fields), tags)


def name_in(text: str) -> Name | None:
    found = _NAME.fullmatch(text)
    return found and Name(int(found[1]) - 1, "abc".index(found[2]) if found[2] else None, found[3] or "")


def health_in(text: str) -> Health | None:
    found = _HEALTH.fullmatch(text)
    return found and Health(int(found[1]), int(found[2] or 0), found[3] if found[3] not in (None, "fnt") else "")


def details_in(text: str) -> Details:
    species, *rest = text.split(", ")
    levels = [int(part[1:]) for part in rest if part[:1] == "L" and _NUMBER.fullmatch(part[1:])]
    teras = [part.removeprefix("tera:") for part in rest if part.startswith("tera:")]
    gender = "".join(part for part in rest if part in ("M", "F"))
    return Details(species.removesuffix("-*"), [*levels, 100][0], gender, [*teras, ""][0])


def effect_name(text: str) -> str:
    return re.sub("^(move|ability|item|pokemon): ", "", text)


def known_name(kind: str, key: str) -> str:
    """The name of one of the `moves`, `items` or `abilities` that a request gives by id."""
    name: str = table(f"gen9/{kind}").get(to_id(key), {}).get("name", key)
    return name
