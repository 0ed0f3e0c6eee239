"""The "vector" observation as float16."""

from typing import Annotated

from vecbattle.engine.state.battle import Battle
from vecbattle.jit import F32, U16, Array, Struct, address_of, compiled, scratch, to_float16
from vecbattle.observations.encoders import encode_vector
from vecbattle.tracking.state import Views

LONGEST_VECTOR = 1673  # that of triples
_AT_ONCE = 8  # as `to_float16` takes them


class _Floats(Struct):
    values: Annotated[Array[F32], LONGEST_VECTOR]


@compiled
def encode_half_vector(views: Views, battle: Battle, player: int, rows: Array[U16], row: int, size: int) -> None:
    """Overwrites one row of `size` numbers, which is the layout's."""
    floats = scratch(_Floats).values
    encode_vector(views, battle, player, floats, 0)
    dest, source = address_of(rows) + 2 * row * size, address_of(floats)
    for start in range(0, size - _AT_ONCE, _AT_ONCE):
        to_float16(dest + 2 * start, source + 4 * start)
    to_float16(dest + 2 * (size - _AT_ONCE), source + 4 * (size - _AT_ONCE))  # overlaps the ones before
