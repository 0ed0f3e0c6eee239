"""A team in the form that compiled code reads."""

from typing import Annotated

from vecbattle.dex import shapes
from vecbattle.jit import I16, U8, Array, Flag, Larger, Struct

TEAM_SIZE, MOVE_SLOTS = shapes.TEAM_SIZE, shapes.MOVE_SLOTS
LARGER_LIST = Larger(shapes.LARGE, shapes.LARGE_SIZE)  # of moves or Pokémon


class Build(Struct):
    """One Pokémon's set, in the numbers of `dex.ids`. Species 0 marks an empty place in a team."""

    species: I16
    ability: I16
    item: I16
    level: I16
    moves: Annotated[Array[I16], MOVE_SLOTS, LARGER_LIST]
    evs: Annotated[Array[U8], 6]
    ivs: Annotated[Array[U8], 6]
    nature: U8
    gender: U8
    tera_type: U8  # 0 for the species' first type
    shiny: Flag
    gigantamax: Flag
    dynamax_level: U8
    happiness: U8
    hidden_power_type: U8  # 0 for the one that its IVs give
