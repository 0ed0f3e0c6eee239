"""The kinds of number in observations. A layout is a struct of these, so that it is stated once."""

from typing import Annotated, NamedTuple

from vecbattle.dex.ids import FIRST_ABILITY, FIRST_ITEM, FIRST_SPECIES, RECHARGE
from vecbattle.jit import F32, I16
from vecbattle.view.state import (
    COUNT_LIMIT,
    UNKNOWN_ABILITY,
    UNKNOWN_ITEM,
    UNKNOWN_SPECIES,
    UNKNOWN_TYPE,
    Status,
    Terrain,
    Weather,
)

LARGEST = 32767  # only Custom Game's levels go beyond it


class Bounds(NamedTuple):
    low: int
    high: int


Unit = Annotated[F32, Bounds(0, 1)]
Signed = Annotated[F32, Bounds(-1, 1)]

Bit = Annotated[I16, Bounds(0, 1)]
Small = Annotated[I16, Bounds(0, 6)]
Stage = Annotated[I16, Bounds(-6, 6)]
Count = Annotated[I16, Bounds(0, COUNT_LIMIT)]
Percent = Annotated[I16, Bounds(0, 100)]
Amount = Annotated[I16, Bounds(0, LARGEST)]
SpeciesId = Annotated[I16, Bounds(0, UNKNOWN_SPECIES - FIRST_SPECIES)]
MoveId = Annotated[I16, Bounds(0, RECHARGE)]
AbilityId = Annotated[I16, Bounds(0, UNKNOWN_ABILITY - FIRST_ABILITY)]
ItemId = Annotated[I16, Bounds(0, UNKNOWN_ITEM - FIRST_ITEM)]
TypeId = Annotated[I16, Bounds(0, UNKNOWN_TYPE)]
StatusId = Annotated[I16, Bounds(0, len(Status) - 1)]
WeatherId = Annotated[I16, Bounds(0, len(Weather) - 1)]
TerrainId = Annotated[I16, Bounds(0, len(Terrain) - 1)]
