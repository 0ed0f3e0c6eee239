"""A damage calculator that runs the engine's own code; docs/calculator.md is the manual."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from vecbattle.calc.describing import describe
    from vecbattle.calc.field import Field
    from vecbattle.calc.goals import KnockOut, Outspeed, Survive
    from vecbattle.calc.inputs import fields, moves, sides
    from vecbattle.calc.lines.reading import read_line
    from vecbattle.calc.pokemon import Pokemon
    from vecbattle.calc.queries import batch_damage, damage
    from vecbattle.calc.ranges import Ranges, damage_ranges
    from vecbattle.calc.results import Damage
    from vecbattle.calc.solver import Spread, fewest_evs
    from vecbattle.calc.sums import together
    from vecbattle.calc.usage import against_pool, usual_set
    from vecbattle.calc.verdict.verdicts import Verdict

__all__ = [
    "Damage",
    "Field",
    "KnockOut",
    "Outspeed",
    "Pokemon",
    "Ranges",
    "Spread",
    "Survive",
    "Verdict",
    "against_pool",
    "batch_damage",
    "damage",
    "damage_ranges",
    "describe",
    "fewest_evs",
    "fields",
    "moves",
    "read_line",
    "sides",
    "together",
    "usual_set",
]

# Loaded on first use: a search needs only `candidates`, and a plain query needs no views.
_MODULES = "queries results inputs pokemon field describing sums usage goals solver lines.reading ranges".split()


def __getattr__(name: str) -> Any:
    for module in _MODULES if name in __all__ else ():
        if found := getattr(importlib.import_module(f"{__name__}.{module}"), name, None):
            globals()[name] = found
            return found
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
