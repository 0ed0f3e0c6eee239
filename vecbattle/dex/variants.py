"""The variants of the engine. A *mod* is Showdown's name for one set of rules, such as `gen8` or `champions`."""

import importlib
from functools import cache
from pathlib import Path
from typing import cast

from vecbattle.dex.files import bundled, lineage
from vecbattle.dex.mechanics import Mechanics
from vecbattle.dex.shapes import DOUBLES, LARGE_SHAPES, SHAPES, SINGLES_OR_DOUBLES, Shape
from vecbattle.jit import Variant, active_variant, per_variant

BASE_MOD = "gen9"
# A mod's place goes into its variants' numbers, one of which a battle holds.
MODS = ("gen9", "gen8", "gen7", "gen6", "gen5", "gen4", "gen3", "gen2", "gen1", "champions")
_SAME_RULES = {"championsregma": "champions"}  # it differs only in what is legal
_SINGLES_ONLY = ("gen2", "gen1")
_ALL_SHAPES = (*SHAPES.values(), *LARGE_SHAPES.values(), SINGLES_OR_DOUBLES)


def package_of(mod: str) -> str:
    """Where the mod's handlers and stages are."""
    return "vecbattle.effects" if mod == BASE_MOD else f"vecbattle.mods.{mod}"


def profile_file(mod: str, shape: Shape) -> Path:
    return bundled(f"data/profiles/{mod}-{'calculator' if shape.plays_singles_too else shape.game_type}.bin")


def _profiles(mod: str, shape: Shape) -> list[Path]:
    """Singles is recorded in every mod, and two other shapes in Gen 9. Doubles stands for the wide shapes too."""
    singles = [profile_file(each, SHAPES["singles"]) for each in dict.fromkeys((mod, BASE_MOD))]
    if shape == SHAPES["singles"]:
        return singles
    return [profile_file(BASE_MOD, shape if shape == SINGLES_OR_DOUBLES else DOUBLES), *singles]


class BattleVariant(Variant):
    def __init__(self, mod: str, shape: Shape) -> None:
        number = 1 + MODS.index(mod) * len(_ALL_SHAPES) + _ALL_SHAPES.index(shape)
        name = f"{mod} {'large ' * shape.is_large}{'singles or ' * shape.plays_singles_too}{shape.game_type}"
        layers = [package_of(each) for each in lineage(mod)]
        super().__init__(number, name, layers, sizes=shape.sizes, profiles=_profiles(mod, shape))
        self.mod, self.shape = mod, shape


_VARIANTS = {(mod, shape): BattleVariant(mod, shape) for mod in MODS for shape in _ALL_SHAPES}
Variant.fallback = _VARIANTS[BASE_MOD, SINGLES_OR_DOUBLES]


def variant_for(mod: str, shape: Shape = SINGLES_OR_DOUBLES) -> BattleVariant:
    """By default the one that serves both singles and doubles, where the generation has both."""
    lacks_shape = shape == SINGLES_OR_DOUBLES and mod in _SINGLES_ONLY
    return _VARIANTS[_SAME_RULES.get(mod, mod), SHAPES["singles"] if lacks_shape else shape]


def large_variant(variant: BattleVariant) -> BattleVariant:
    """Of a variant with two sides."""
    return _VARIANTS[variant.mod, LARGE_SHAPES.get(variant.shape, LARGE_SHAPES[SINGLES_OR_DOUBLES])]


def _active() -> BattleVariant:
    return cast("BattleVariant", active_variant())


def active_mod() -> str:
    return _active().mod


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
SHAPE = per_variant("shape", lambda: _active().shape)
