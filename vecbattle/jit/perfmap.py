"""Tells Linux's `perf` the names of loaded functions."""

import os
import struct
from collections.abc import Callable, Iterator
from typing import NamedTuple

_SECTION = struct.Struct("<4xI16xQQI20x")
_SYMBOL = struct.Struct("<IBxHQQ")
_SYMBOL_TABLE, _FUNCTION = 2, 2


class _Symbol(NamedTuple):
    name: str
    section: int
    offset: int
    size: int


def _functions(elf: bytes) -> Iterator[_Symbol]:
    start, count = struct.unpack_from("<Q12xH", elf, 0x28)
    sections = [_SECTION.unpack_from(elf, start + index * _SECTION.size) for index in range(count)]
    for kind, offset, size, link in sections:
        if kind == _SYMBOL_TABLE:
            strings = sections[link][1]
            for name, info, *place in _SYMBOL.iter_unpack(elf[offset : offset + size]):
                if info & 0xF == _FUNCTION:
                    yield _Symbol(elf[strings + name : elf.index(0, strings + name)].decode(), *place)


def record_symbols(objects: list[bytes], address_of: Callable[[str], int]) -> None:
    """Appends to the file that perf reads. Private functions are placed by the exported ones beside them."""
    lines = []
    for elf in objects:
        symbols = list(_functions(elf)) if elf.startswith(b"\x7fELF") else []
        bases = {each.section: address - each.offset for each in symbols if (address := address_of(each.name))}
        lines += [f"{bases[s.section] + s.offset:x} {s.size:x} {s.name}\n" for s in symbols if s.section in bases]
    if lines:
        with open(f"/tmp/perf-{os.getpid()}.map", "a", encoding="utf-8") as file:
            file.writelines(lines)
