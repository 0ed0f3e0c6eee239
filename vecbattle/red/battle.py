"""Reads a battle as the player sees it."""

from typing import Literal

from typing_extensions import TypedDict

from vecbattle.red import addresses, names
from vecbattle.red.party import Pokemon, Record, battle_record, described, status_name
from vecbattle.red.text import read_row

_WILD, _TRAINER = 1, 2
_SAFARI = 2
_BAR_PIXELS = 48
_FOE_ROW, _FIGHTER_ROW = 0, 7


class Foe(TypedDict):
    species: str
    level: int
    hp_percent: int
    status: str | None


class Battle(TypedDict):
    kind: Literal["wild", "trainer", "safari"]
    trainer: str | None
    player: Pokemon | None
    party_slot: int | None
    enemy: Foe | None


def is_in_battle(memory: bytes) -> bool:
    return memory[addresses.IN_BATTLE] in (_WILD, _TRAINER)


def _if_shown(memory: bytes, address: int, name_address: int, row: int) -> Record | None:
    """Until a Pokémon's name is drawn, its record is the last battle's, or tells what the player has yet to see."""
    record = battle_record(memory, address, name_address)
    return record if record.nickname and record.nickname in read_row(memory, row) else None


def _as_seen(foe: Record) -> Foe:
    pixels = min(max(_BAR_PIXELS * foe.hp // max(foe.max_hp, 1), 1), _BAR_PIXELS) if foe.hp else 0
    return {
        "species": foe.nickname,  # its species id would name a ghost before the Silph Scope does
        "level": foe.level,
        "hp_percent": round(100 * pixels / _BAR_PIXELS),
        "status": status_name(foe.status),
    }


def read_battle(memory: bytes) -> Battle | None:
    if not is_in_battle(memory):
        return None
    has_trainer = memory[addresses.IN_BATTLE] == _TRAINER
    fighter = _if_shown(memory, addresses.FIGHTER, addresses.FIGHTER_NAME, _FIGHTER_ROW)
    foe = _if_shown(memory, addresses.FOE, addresses.FOE_NAME, _FOE_ROW)
    return {
        "kind": "trainer" if has_trainer else "safari" if memory[addresses.BATTLE_TYPE] == _SAFARI else "wild",
        "trainer": names.TRAINERS[memory[addresses.TRAINER_CLASS]] if has_trainer else None,
        "player": described(fighter) if fighter else None,
        "party_slot": memory[addresses.FIGHTER_SLOT] if fighter else None,
        "enemy": _as_seen(foe) if foe else None,
    }
