"""Reads the records of Pokémon, in the party and in battle."""

import struct
from functools import cache
from typing import Any, NamedTuple

from typing_extensions import TypedDict

from vecbattle.dex.files import table
from vecbattle.red import addresses, names
from vecbattle.red.text import NAME_SIZE, read_name

PARTY_SIZE = 6
# Both begin with the species, HP, status, types and moves.
_IN_PARTY = struct.Struct(">BHxB2sx4s5x10sH4sBH8x")
_IN_BATTLE = struct.Struct(">BHxB2sx4sHBH8x4s")
_STATUS_BITS = (("SLEEP", 0x07), ("POISON", 0x08), ("BURN", 0x10), ("FREEZE", 0x20), ("PARALYSIS", 0x40))
_LAST_MOVE = 165


class Record(NamedTuple):
    nickname: str
    species: int
    hp: int
    status: int
    types: bytes
    moves: bytes
    stat_experience: bytes
    dvs: int
    pp: bytes
    level: int
    max_hp: int


class Amount(TypedDict):
    current: int
    max: int


class Move(TypedDict):
    name: str
    pp: Amount


class Pokemon(TypedDict):
    nickname: str
    species: str
    level: int
    hp: Amount
    moves: list[Move]
    types: list[str]
    status: str | None


def party_records(memory: bytes) -> list[Record]:
    return [
        Record(
            read_name(memory, addresses.NICKNAMES + slot * NAME_SIZE),
            *_IN_PARTY.unpack_from(memory, addresses.PARTY + slot * _IN_PARTY.size),
        )
        for slot in range(min(memory[addresses.PARTY_COUNT], PARTY_SIZE))
    ]


def battle_record(memory: bytes, address: int, name_address: int) -> Record:
    species, hp, status, types, moves, dvs, level, max_hp, pp = _IN_BATTLE.unpack_from(memory, address)
    return Record(read_name(memory, name_address), species, hp, status, types, moves, b"", dvs, pp, level, max_hp)


@cache
def showdown_moves() -> dict[int, dict[str, Any]]:
    """By the game's id, which is Showdown's number."""
    return {move["num"]: move for move in table("gen1/moves").values() if 0 < move.get("num", 0) <= _LAST_MOVE}


@cache
def _most_pp(move: int, pp_ups: int) -> int:
    base: int = showdown_moves().get(move, {}).get("pp", 0)
    return base + pp_ups * min(base // 5, 7)


@cache
def status_name(status: int) -> str | None:
    return next((name for name, bits in _STATUS_BITS if status & bits), None)


def described(record: Record) -> Pokemon:
    first, second = record.types
    return {
        "nickname": record.nickname,
        "species": names.SPECIES[record.species],
        "level": record.level,
        "hp": {"current": record.hp, "max": record.max_hp},
        "moves": [
            {"name": names.MOVES[move], "pp": {"current": pp & 0x3F, "max": _most_pp(move, pp >> 6)}}
            for move, pp in zip(record.moves, record.pp, strict=True)
            if move
        ],
        "types": [names.TYPES[first]] if first == second else [names.TYPES[first], names.TYPES[second]],
        "status": status_name(record.status),
    }
