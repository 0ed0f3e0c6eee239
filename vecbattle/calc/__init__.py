"""A damage calculator that runs the engine's own code; docs/calculator.md is the manual."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from vecbattle.calc.describing import describe
    from vecbattle.calc.field import Field
    from vecbattle.calc.inputs import fields, moves, sides
    from vecbattle.calc.pokemon import Pokemon
    from vecbattle.calc.queries import batch_damage, damage
    from vecbattle.calc.ranges import Ranges, damage_ranges
    from vecbattle.calc.results import Damage

__all__ = [
    "Damage",
    "Field",
    "Pokemon",
    "Ranges",
    "batch_damage",
    "damage",
    "damage_ranges",
    "describe",
    "fields",
    "moves",
    "sides",
]

# Loaded on first use: a search needs only `candidates`, and a plain query needs no views.
_MODULES = ("queries", "results", "inputs", "pokemon", "field", "describing", "ranges")


def __getattr__(name: str) -> Any:
    for module in _MODULES if name in __all__ else ():
        if found := getattr(importlib.import_module(f"{__name__}.{module}"), name, None):
            globals()[name] = found
            return found
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
