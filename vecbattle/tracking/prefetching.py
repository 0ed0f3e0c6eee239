"""Asks for the next battle's views a few cache lines at a time, since a processor drops the end of a long burst."""

from typing import Any

from vecbattle.dex.variants import SHAPE
from vecbattle.engine.state.battle import MAX_SLOTS
from vecbattle.jit import inlined, prefetch, size_of
from vecbattle.jit.structs import CACHE_LINE
from vecbattle.tracking.state import SideFacts, SlotFacts, View, Views

_PART = 3  # lines


def _offset(struct: Any, field: str) -> int:
    return int(getattr(struct, field).offset)


def _lines(start: int, stop: int) -> list[int]:
    """An offset in each line that the range touches, wherever the struct lies."""
    return [*range(start, stop - 1, CACHE_LINE), stop - 1]


def _slot_lines(slot: int) -> list[int]:
    first = _offset(Views, "public") + _offset(View, "spots") + slot * size_of(SlotFacts)
    starts = (first, first + MAX_SLOTS * size_of(SlotFacts))
    return [line for start in starts for line in _lines(start, start + size_of(SlotFacts))]


def _common_lines() -> tuple[int, ...]:
    """What singles reads, without the details, in whole parts."""
    first = _offset(Views, "public") + _offset(View, "teams")
    second, length = first + size_of(SideFacts), _offset(SideFacts, "history")
    lines = [*_slot_lines(0), *_lines(second, second + length), *_lines(0, first + length)]
    return (*lines, *lines[: -len(lines) % _PART])


_COMMON, _SECOND_SLOTS = _common_lines(), tuple(_slot_lines(1))
_PARTS = len(_COMMON) // _PART


@inlined
def prefetch_part(views: int, part: int) -> None:
    """`views` is an address. Past the last part, it asks for that one again."""
    for line in range(0 if SHAPE.is_wide else _PART):
        prefetch(views + _COMMON[min(part, _PARTS - 1) * _PART + line])


@inlined
def prefetch_rest(views: int, first_part: int, slots: int) -> None:
    for part in range(first_part, _PARTS):
        prefetch_part(views, part)
    if slots > 1 and not SHAPE.is_wide:
        for offset in _SECOND_SLOTS:
            prefetch(views + offset)
