"""Numbers for everything that has a name.

Moves, abilities, items, conditions and species share one range of *effect ids*, so that any of them can be the cause
of an event. An effect id is the start of its kind plus its place in `data/ids.json`, counted from 1. That place never
changes, and the same goes for types and natures. 0 is "none" everywhere.
"""

import re
import unicodedata
from enum import IntEnum
from typing import Any

from vecbattle.dex.files import lineage, table
from vecbattle.jit import Constants

FIRST_MOVE, FIRST_ABILITY, FIRST_ITEM, FIRST_CONDITION, FIRST_SPECIES, EFFECT_LIMIT = 0, 1280, 1792, 2560, 2816, 4864

TYPE_NAMES = ("", *map(str.title, table("ids")["types"]))
NATURE_NAMES = ("", *map(str.title, table("ids")["natures"]))
STAT_IDS = ("hp", "atk", "def", "spa", "spd", "spe", "accuracy", "evasion")
GENDER_LETTERS = ("", "M", "F", "N")


class Stat(Constants):
    HP, ATK, DEF, SPA, SPD, SPE, ACCURACY, EVASION = range(8)


class Gender(IntEnum):
    UNSTATED, MALE, FEMALE, NONE = range(4)


class Type(Constants):
    """`Type.FIRE` and the rest, and `Type.UNKNOWN` for ???."""


class Move(Constants):
    pass


class Ability(Constants):
    pass


class Item(Constants):
    pass


class Species(Constants):
    pass


class Cond(Constants):
    """Statuses, volatiles, side and field conditions, and the causes that are none of the other kinds."""


# Causes that Showdown makes up on the spot, with the name that its protocol prints for each.
_IMPROVISED = {
    "confused": "confusion",
    "strugglerecoil": "recoil",
    "secondaryeffect": "",
    "synchronize": "",
    "skillswap": "",
    "charging": "",
    "repeating": "",
    "powder": "powder",
    "prankster": "prankster",
    "axekick": "axekick",
    "highjumpkick": "highjumpkick",
    "supercellslam": "supercellslam",
    "steelbeam": "steelbeam",
    "jumpkick": "jumpkick",
    "mindblown": "mindblown",
    "flameburst": "flameburst",
    "zpower": "zpower",
    "bellydrum2": "bellydrum2",
    "leppaberry": "",
    "fnt": "fnt",
}
_RUN_TOGETHER = """AXE_KICK CHOICE_LOCK DELTA_STREAM DESOLATE_LAND FUTURE_MOVE HIGH_JUMP_KICK LOCKED_MOVE MUST_RECHARGE
    PARTIALLY_TRAPPED PRIMORDIAL_SEA ROLLOUT_STORAGE SECONDARY_EFFECT SKILL_SWAP SPARKLING_ARIA STEEL_BEAM
    STRUGGLE_RECOIL SUPERCELL_SLAM TWO_TURN_MOVE JUMP_KICK MIND_BLOWN FLAME_BURST Z_POWER LEPPA_BERRY RESIDUAL_DMG
    SUBSTITUTE_BROKEN PARTIAL_TRAPPING_LOCK FAKE_PARTIALLY_TRAPPED HEAL_REPLACEMENT"""
_CONDITION_CONSTANTS = {name.replace("_", "").lower(): name for name in _RUN_TOGETHER.split()} | {
    "brn": "BURN",
    "par": "PARALYSIS",
    "slp": "SLEEP",
    "frz": "FREEZE",
    "psn": "POISON",
    "tox": "TOXIC",
    "fnt": "FAINTED",
    "raindance": "RAIN",
    "sunnyday": "SUN",
    "snowscape": "SNOW",
    "confused": "CONFUSED_HIT",
    "toxic": "TOXIC_MOVE",
}


def condition_table(mod: str) -> dict[str, dict[str, Any]]:
    return {key: {"name": name} for key, name in _IMPROVISED.items()} | table(f"{mod}/conditions")


def _all_conditions() -> dict[str, dict[str, Any]]:
    """Each under its name in the latest generation that has it."""
    return {key: entry for mod in lineage("gen1") for key, entry in condition_table(mod).items()}


SHOWDOWN_IDS = [""] * EFFECT_LIMIT
NAMES = [""] * EFFECT_LIMIT


def to_id(name: str) -> str:
    """Showdown's id for a name: its ASCII letters and digits, in lower case. Accents are dropped first."""
    return re.sub("[^a-z0-9]", "", unicodedata.normalize("NFKD", name).lower())


def _constant_name(name: str) -> str:
    return re.sub("[^A-Z0-9]+", "_", re.sub("['’.\u0301]", "", name.upper())).strip("_")


def _number(namespace: type, first: int, keys: list[str], entries: dict[str, dict[str, str]]) -> dict[str, int]:
    numbers = {key: first + place for place, key in enumerate(keys, 1) if key in entries}
    for key, number in numbers.items():
        SHOWDOWN_IDS[number], NAMES[number] = key, entries[key].get("name", "")
        special = _CONDITION_CONSTANTS.get(key) if namespace is Cond else None
        setattr(namespace, special or _constant_name(NAMES[number] or key), number)
    return numbers


MOVE_IDS = _number(Move, FIRST_MOVE, table("ids")["moves"], table("gen9/moves"))
ABILITY_IDS = _number(Ability, FIRST_ABILITY, table("ids")["abilities"], table("gen9/abilities"))
ITEM_IDS = _number(Item, FIRST_ITEM, table("ids")["items"], table("gen9/items"))
CONDITION_IDS = _number(Cond, FIRST_CONDITION, table("ids")["conditions"], _all_conditions())
SPECIES_IDS = _number(Species, FIRST_SPECIES, table("ids")["species"], table("gen9/species"))
TYPE_IDS = {name: number for number, name in enumerate(TYPE_NAMES) if name}

# The turn after Hyper Beam is offered to the player as a move, though the Pokédex has no such entry.
RECHARGE = FIRST_ABILITY - 1
SHOWDOWN_IDS[RECHARGE] = NAMES[RECHARGE] = "recharge"  # only a request gives it a capital
# Gen 1 offers this one button to a Pokémon that is asleep, frozen or bound.
FIGHT = RECHARGE - 2  # the number between them means "not revealed" in observations
SHOWDOWN_IDS[FIGHT], NAMES[FIGHT] = "fight", "Fight"

for _name, _type in TYPE_IDS.items():
    setattr(Type, _constant_name(_name) or "UNKNOWN", _type)
