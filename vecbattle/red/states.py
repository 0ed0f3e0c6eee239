"""Saved states: PyBoy's own bytes, then a note and a checksum. PyBoy ignores the rest, so it loads them too."""

import json
import os
import struct
import subprocess
import sys
import zlib
from typing import NamedTuple

from vecbattle.red.rom import Rom

VERSION = 1
_MAGIC = b"vecbattle red state"
_FOOTER = struct.Struct(f"<HI{len(_MAGIC)}s")  # the note's length, and the CRC-32 of all before the footer
_LARGEST = 2**20
_TRIAL_SECONDS = 30
_TRIAL = """
import sys
from vecbattle.red.emulator import start_emulator
rom = sys.stdin.buffer.read(int(sys.argv[1]))
start_emulator(rom, sys.stdin.buffer.read()).tick(60, True, False)
"""

StateSource = bytes | str | os.PathLike[str]


class SavedState(NamedTuple):
    emulator: bytes
    step: int | None = None  # of the session that saved it
    has_checksum: bool = False


def pack_state(emulator: bytes, rom: Rom, step: int | None = None) -> bytes:
    note = json.dumps({"version": VERSION, "rom": rom.sha1, "step": step}).encode()
    return emulator + note + _FOOTER.pack(len(note), zlib.crc32(emulator + note), _MAGIC)


def unpack_state(data: bytes, rom: Rom) -> SavedState:
    """Also takes a state as PyBoy itself saves it."""
    if len(data) > _LARGEST:
        raise ValueError("the state is damaged: it is far too large")
    if len(data) < _FOOTER.size or not data.endswith(_MAGIC):
        return SavedState(data)
    body = data[: -_FOOTER.size]
    length, checksum, _ = _FOOTER.unpack(data[-_FOOTER.size :])
    try:
        note = json.loads(body[-length:])
        is_whole = zlib.crc32(body) == checksum and isinstance(note, dict)
    except ValueError:
        is_whole = False
    if not is_whole:
        raise ValueError("the state is damaged: its checksum is wrong")
    if note.get("version") != VERSION:
        raise ValueError("the state is from a later release of vecbattle")
    if note.get("rom") != rom.sha1:
        raise ValueError(f"the state is from another ROM, whose SHA-1 is {note.get('rom')}")
    return SavedState(body[:-length], note.get("step"), has_checksum=True)


def state_bytes(source: StateSource) -> bytes:
    if isinstance(source, bytes | bytearray | memoryview):
        return bytes(source)
    with open(os.fspath(source), "rb") as file:
        return file.read(_LARGEST + 1)


def try_in_another_process(emulator: bytes, rom: Rom) -> None:
    """For a state with no checksum. PyBoy trusts the numbers in a state, and wrong ones can hang or crash it."""
    command = [sys.executable, "-c", _TRIAL, str(len(rom.data))]
    try:
        subprocess.run(command, input=rom.data + emulator, capture_output=True, timeout=_TRIAL_SECONDS, check=True)
    except subprocess.SubprocessError:
        raise ValueError("the state is damaged: PyBoy cannot play on from it") from None
