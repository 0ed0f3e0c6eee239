"""The variants of the engine. A *mod* is Showdown's name for one set of rules, such as `gen8` or `champions`."""

import importlib
from functools import cache
from typing import cast

from vecbattle.dex.files import lineage
from vecbattle.dex.mechanics import Mechanics
from vecbattle.jit import Variant, active_variant, per_variant

BASE_MOD = "gen9"
# A mod's place gives its variant's number, which a battle holds.
MODS = ("gen9", "gen8", "gen7", "gen6", "gen5", "gen4", "gen3", "gen2", "gen1", "champions")
_SAME_RULES = {"championsregma": "champions"}  # it differs only in what is legal


def package_of(mod: str) -> str:
    """Where the mod's handlers and stages are."""
    return "vecbattle.effects" if mod == BASE_MOD else f"vecbattle.mods.{mod}"


class BattleVariant(Variant):
    def __init__(self, mod: str) -> None:
        super().__init__(MODS.index(mod) + 1, mod, [package_of(each) for each in lineage(mod)])
        self.mod = mod


_VARIANTS = {mod: BattleVariant(mod) for mod in MODS}
Variant.fallback = _VARIANTS[BASE_MOD]


def variant_for(mod: str) -> BattleVariant:
    return _VARIANTS[_SAME_RULES.get(mod, mod)]


def active_mod() -> str:
    return cast("BattleVariant", active_variant()).mod


@cache
def mechanics_of(mod: str) -> Mechanics:
    if mod == BASE_MOD:
        return Mechanics()
    inherited = mechanics_of(lineage(mod)[1])
    if mod in _SAME_RULES:
        return inherited
    mechanics: Mechanics = importlib.import_module(f"{package_of(mod)}.mechanics").mechanics(inherited)
    return mechanics


MECHANICS = per_variant("mechanics", lambda: mechanics_of(active_mod()))
