"""Reads the user's ROM, and checks that it is the game."""

import hashlib
import os
import warnings
from typing import NamedTuple

ENGLISH_RED = "ea9bcae617fdf159b045185467ae58b2e4a48b9a"
_TITLES = ("POKEMON RED", "POKEMON BLUE")  # Blue keeps everything at Red's addresses
_BANK, _LARGEST = 0x4000, 8 * 2**20


class Rom(NamedTuple):
    data: bytes
    sha1: str


def _fault(data: bytes) -> str | None:
    if data.startswith(b"PK\3\4"):
        return "is a zip archive; unpack it first"
    if not 2 * _BANK <= len(data) <= _LARGEST or len(data) % _BANK:
        return "is not a Game Boy ROM: it has the wrong size"
    if (sum(data[0x134:0x14E]) + 25) % 256:
        return "is not a Game Boy ROM: its header's checksum is wrong"
    title = data[0x134:0x143].partition(b"\0")[0].decode("ascii", "replace")
    return None if title in _TITLES else f"is {title!r}, not Pokémon Red"


def read_rom(path: str | os.PathLike[str]) -> Rom:
    try:
        with open(path, "rb") as file:
            data = file.read(_LARGEST + 1)
    except FileNotFoundError:
        raise FileNotFoundError(f"there is no ROM at {path}; give the path of your own copy of Pokémon Red") from None
    if fault := _fault(data):
        raise ValueError(f"{path} {fault}")
    rom = Rom(data, hashlib.sha1(data).hexdigest())
    if rom.sha1 != ENGLISH_RED:
        warnings.warn(f"{path} is not the English Pokémon Red, so its memory may be misread", stacklevel=3)
    return rom
