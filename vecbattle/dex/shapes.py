"""The shape of a battle: who plays, and with how many Pokémon out. Each shape has machine code of its own."""

from dataclasses import dataclass, replace

SIDE_LIMIT = 4
TEAM_SIZE, MOVE_SLOTS = 6, 4
LARGE_SIZE = 24  # Pokémon in a team of Custom Game, and moves in a set
LARGE, TRIPLES, FOUR_SIDES = "large", "triples", "four sides"


@dataclass(frozen=True)
class Shape:
    game_type: str
    slots: int  # of one side
    sides: int = 2
    places: int = 2  # numbers that each side takes up when the spots on the field are counted
    id_bits: int = 4  # enough for the id of any Pokémon in the battle
    team_size: int = TEAM_SIZE
    is_wide: bool = False  # more are out than in doubles, or there are more players
    is_large: bool = False  # it has room for Custom Game's teams
    plays_singles_too: bool = False  # it reads the number of slots from the battle's rules
    is_multi: bool = False  # p1 and p3 are a team, and so are p2 and p4
    is_free_for_all: bool = False
    sizes: str = ""  # which of the structs' `Larger` marks it follows


DOUBLES = Shape("doubles", slots=2)
SINGLES_OR_DOUBLES = replace(DOUBLES, plays_singles_too=True)
SHAPES = {
    shape.game_type: shape
    for shape in (
        Shape("singles", slots=1),
        DOUBLES,
        Shape("triples", slots=3, places=3, is_wide=True, sizes=TRIPLES),
        Shape("multi", slots=1, sides=4, places=1, id_bits=5, is_wide=True, is_multi=True, sizes=FOUR_SIDES),
        Shape(
            "freeforall", slots=1, sides=4, places=1, id_bits=5, is_wide=True, is_free_for_all=True, sizes=FOUR_SIDES
        ),
    )
}
LARGE_SHAPES = {
    shape: replace(shape, id_bits=6, team_size=LARGE_SIZE, is_large=True, sizes=LARGE)
    for shape in (SINGLES_OR_DOUBLES, SHAPES["triples"])
}
