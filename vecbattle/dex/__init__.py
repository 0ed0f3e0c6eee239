"""Looks up species, moves, abilities, items and type match-ups by any usual spelling, and computes stats."""

from vecbattle.dex.lookups import (
    AbilityInfo,
    ItemInfo,
    MoveInfo,
    SpeciesInfo,
    Stats,
    ability,
    effectiveness,
    item,
    move,
    species,
    stats,
)
from vecbattle.dex.names import UnknownNameError

__all__ = [
    "AbilityInfo",
    "ItemInfo",
    "MoveInfo",
    "SpeciesInfo",
    "Stats",
    "UnknownNameError",
    "ability",
    "effectiveness",
    "item",
    "move",
    "species",
    "stats",
]
