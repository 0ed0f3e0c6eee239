"""The shape of a battle: who plays, and with how many Pokémon out. Each shape has machine code of its own."""

from dataclasses import dataclass

SIDE_LIMIT = 4


@dataclass(frozen=True)
class Shape:
    game_type: str
    slots: int  # of one side
    sides: int = 2
    places: int = 2  # numbers that each side takes up when the spots on the field are counted
    id_bits: int = 4  # enough for the id of any Pokémon in the battle
    is_multi: bool = False  # p1 and p3 are a team, and so are p2 and p4
    is_free_for_all: bool = False


# The doubles code reads the number of slots from the battle's rules, so it can also play singles.
DOUBLES = Shape("doubles", slots=2)
SHAPES = {
    shape.game_type: shape
    for shape in (
        Shape("singles", slots=1),
        DOUBLES,
        Shape("triples", slots=3, places=3),
        Shape("multi", slots=1, sides=4, places=1, id_bits=5, is_multi=True),
        Shape("freeforall", slots=1, sides=4, places=1, id_bits=5, is_free_for_all=True),
    )
}
