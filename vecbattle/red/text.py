"""Reads the game's text: names, and the words on the screen."""

import re

from vecbattle.red import addresses
from vecbattle.red.emulator import constants

NAME_SIZE = 11
_END, _FIRST_LETTER = b"\x50", 0x80
_LIGATURES = {0xE1: "PK", 0xE2: "MN", 0xF2: "."}
_CHARACTERS = [
    _LIGATURES.get(tile) or constants.POKEMON_TEXT_DECODING.get(tile, " ") if tile >= _FIRST_LETTER else " "
    for tile in range(256)
]
_FRAME_OR_LETTER = re.compile(rb"[\x79-\x7e\x80-\xff]")


def _words(tiles: bytes) -> str:
    return " ".join(tiles.decode("latin-1").translate(_CHARACTERS).split())


def read_name(memory: bytes, address: int) -> str:
    return _words(memory[address : address + NAME_SIZE].partition(_END)[0])


def read_row(memory: bytes, row: int) -> str:
    start = addresses.SCREEN + row * addresses.SCREEN_WIDTH
    tiles = memory[start : start + addresses.SCREEN_WIDTH]
    return "" if tiles.isascii() else _words(tiles)  # letters are the tiles above ASCII's range


def read_dialog(memory: bytes) -> str | None:
    """All the text on the screen, menus too, a line for each row that has any."""
    return "\n".join(filter(None, (read_row(memory, row) for row in range(addresses.SCREEN_HEIGHT)))) or None


def shows_text(memory: bytes) -> bool:
    """A box counts even before its first letter is printed."""
    return _FRAME_OR_LETTER.search(memory[addresses.SCREEN_TILES]) is not None
