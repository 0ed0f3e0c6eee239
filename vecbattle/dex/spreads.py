"""Checks the numbers that a person gives for a Pokémon: its level, EVs and IVs."""

import numbers
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from vecbattle.dex.names import STAT_LABELS, STAT_PLACES, plain_spelling, quoted

MAX_LEVEL = 9999
Spread = Sequence[int] | Mapping[str, int]


class SpreadKind(NamedTuple):
    label: str
    default: int
    highest: int


EVS = SpreadKind("EVs", default=0, highest=255)
IVS = SpreadKind("IVs", default=31, highest=31)
FULL_EXPERIENCE = (252,) * 6  # the most stat experience of Gens 1 and 2, as EVs
SPECIAL = ("spc", "special", "spcl")  # their one name for Special Attack and Special Defense


def whole_number(what: str, value: object, lowest: int, highest: int) -> int:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, int | numbers.Integral) and not isinstance(value, bool) and lowest <= int(value) <= highest:
        return int(value)
    raise ValueError(f"{what} must be a whole number from {lowest} to {highest}, not {quoted(value)}")


def with_special_split(pairs: Iterable[tuple[Any, Any]]) -> Iterator[tuple[Any, Any]]:
    for name, value in pairs:
        yield from (("SpA", value), ("SpD", value)) if plain_spelling(str(name)) in SPECIAL else ((name, value),)


def by_stat_name(kind: SpreadKind, pairs: Iterable[tuple[object, object]]) -> list[object]:
    """Six values in stat order from (stat name, value) pairs, with the default for a stat that is left out."""
    given: dict[int, object] = {}
    for name, value in with_special_split(pairs):
        place = STAT_PLACES.get(plain_spelling(str(name)))
        if place is None:
            raise ValueError(f"unknown stat {quoted(name)} in the {kind.label}; the stats are {', '.join(STAT_LABELS)}")
        if place in given:
            raise ValueError(f"the {kind.label} give {STAT_LABELS[place]} twice")
        given[place] = value
    return [given.get(place, kind.default) for place in range(len(STAT_LABELS))]


def six_values(kind: SpreadKind, spread: object) -> tuple[int, ...]:
    """A spread given as six numbers or by stat name, checked, in the order HP, Atk, Def, SpA, SpD, Spe."""
    if isinstance(spread, Mapping):
        spread = by_stat_name(kind, spread.items())
    values = list(spread) if isinstance(spread, Iterable) and not isinstance(spread, str) else []
    if len(values) != len(STAT_LABELS):
        raise ValueError(f"{kind.label} must be six numbers, or numbers by stat name, not {quoted(spread)}")
    if all(type(value) is int and 0 <= value <= kind.highest for value in values):
        return tuple(values)  # the usual case, at a tenth of the cost
    return tuple(
        whole_number(f"{stat} {kind.label}", value, 0, kind.highest)
        for stat, value in zip(STAT_LABELS, values, strict=True)
    )
