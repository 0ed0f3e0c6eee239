"""One battle's rows, with what is known of the battle as a whole."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vecbattle.datasets.rows import RESULT
from vecbattle.dex.formats import Format
from vecbattle.engine.state.battle import Winner

_HIGHEST_RATING = 32767


class ConvertedBattle(NamedTuple):
    format: Format
    id: str
    names: list[str]
    columns: dict[str, NDArray[Any]]


def _storable(text: str) -> str:
    """File names and logs can hold bytes that are no text."""
    return text.encode("utf-8", "replace").decode()


def converted(
    format: Format, id: str, columns: dict[str, NDArray[Any]], winner: int, names: list[str], ratings: list[int]
) -> ConvertedBattle:
    players = columns["player"]
    results = np.array([(winner == player) - (winner == 1 - player) for player in range(2)], np.int8)
    known = np.array([rating if 0 <= rating <= _HIGHEST_RATING else 0 for rating in ratings], np.int16)
    flags = columns["flags"] | np.uint8(RESULT * (winner == Winner.NOT_YET))
    whole = columns | {"flags": flags, "result": results[players], "rating": known[players]}
    return ConvertedBattle(format, _storable(id), list(map(_storable, names)), whole)
