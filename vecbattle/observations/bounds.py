"""The sizes and bounds of the layouts. Trained policies depend on them, so they are all literals.

A layout is a struct of the kinds of number below, so that it is stated once.
"""

from typing import Annotated, NamedTuple

from vecbattle.jit import F32, I16

# How many of each the layouts have room for, whatever the engine and the tracker hold.
SLOTS, MEMBERS, MOVES = 2, 6, 4
ROOMS, SIDE_CONDITIONS, VOLATILES = 5, 13, 48
EXTRA_SIDE_CONDITIONS, EXTRA_VOLATILES = 6, 16  # the next ones, which the extended layouts add
LARGEST = 32767  # only Custom Game's levels go beyond it


class Bounds(NamedTuple):
    low: int
    high: int


Unit = Annotated[F32, Bounds(0, 1)]
Signed = Annotated[F32, Bounds(-1, 1)]

Bit = Annotated[I16, Bounds(0, 1)]
Small = Annotated[I16, Bounds(0, 6)]
Stage = Annotated[I16, Bounds(-6, 6)]
Count = Annotated[I16, Bounds(0, 99)]
Percent = Annotated[I16, Bounds(0, 100)]
Amount = Annotated[I16, Bounds(0, LARGEST)]
SpeciesId = Annotated[I16, Bounds(0, 2047)]
MoveId = Annotated[I16, Bounds(0, 1279)]
AbilityId = Annotated[I16, Bounds(0, 511)]
ItemId = Annotated[I16, Bounds(0, 767)]
TypeId = Annotated[I16, Bounds(0, 21)]
StatusId = Annotated[I16, Bounds(0, 6)]
WeatherId = Annotated[I16, Bounds(0, 7)]
TerrainId = Annotated[I16, Bounds(0, 4)]
