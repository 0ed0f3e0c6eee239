"""The file form of a pool, which loads with no work for each set.

A file is one zlib stream. It holds a line of JSON, then the distinct sets column by column, then the teams. For each
field of a set the JSON lists the values that occur, and a column holds 16-bit places in that list. So a file depends
on names alone, not on the engine's numbers or layout. Teams are 32-bit set numbers, counted from 1, stored as four
planes of bytes because those compress better.
"""

import json
import zlib
from collections.abc import Sequence
from dataclasses import astuple
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vecbattle.teams.builds import MOVE_SLOTS, TEAM_SIZE
from vecbattle.teams.convert import BUILD_DTYPE, NUMBERINGS, move_slots, named_power_type
from vecbattle.teams.sets import FIELD_CHECKS, PokemonSet, Team

_CODE = np.dtype("<u2")
_SET_NUMBER = np.dtype("<i4")


def encode_pool(teams: Sequence[Team], digest: str) -> bytes:
    # Sorted, so that like sets lie together and compress well.
    sets = sorted({pokemon for team in teams for pokemon in team}, key=astuple)
    values, columns = {}, []
    for field in FIELD_CHECKS:
        rows = [move_slots(pokemon) if field == "moves" else (getattr(pokemon, field),) for pokemon in sets]
        values[field] = sorted({value for row in rows for value in row})
        codes = {value: code for code, value in enumerate(values[field])}
        columns.append(np.array([[codes[value] for value in row] for row in rows], _CODE).T.tobytes())
    numbers = {pokemon: number for number, pokemon in enumerate(sets, 1)}
    places = [[numbers[pokemon] for pokemon in team] + [0] * (TEAM_SIZE - len(team)) for team in teams]
    planes = np.array(places, _SET_NUMBER).view(np.uint8).reshape(-1, _SET_NUMBER.itemsize).T.tobytes()
    header = json.dumps({"digest": digest, "sets": len(sets), "values": values}, separators=(",", ":"))
    return zlib.compress(b"".join([header.encode(), b"\n", *columns, planes]), level=9)


class PoolFile:
    """A decoded file. Indexing gives a distinct set by its place, counted from 0."""

    def __init__(self, compressed: bytes) -> None:
        data = zlib.decompress(compressed)
        offset = data.index(b"\n") + 1
        header = json.loads(data[:offset])
        self.digest: str = header["digest"]
        self._count: int = header["sets"]
        self._values: dict[str, list[Any]] = header["values"]
        self._codes: dict[str, NDArray[np.uint16]] = {}
        for field in self._values:
            shape = (MOVE_SLOTS, self._count) if field == "moves" else (self._count,)
            self._codes[field] = np.ndarray(shape, _CODE, data, offset).T
            offset += self._codes[field].nbytes
        planes = np.frombuffer(data, np.uint8, offset=offset).reshape(_SET_NUMBER.itemsize, -1)
        self.teams: NDArray[np.int32] = planes.T.copy().view(_SET_NUMBER).reshape(-1, TEAM_SIZE)

    def builds(self) -> NDArray[np.void]:
        """The empty Build, then one for each set."""
        builds = np.zeros(1 + self._count, BUILD_DTYPE)
        for field, number in NUMBERINGS.items():
            numbers = np.array([number(value) for value in self._values[field]], builds[field].dtype)
            builds[field][1:] = numbers[self._codes[field]]
        power_types = builds["hidden_power_type"][1:]
        for named in np.array(list(map(named_power_type, self._values["moves"])), np.uint8)[self._codes["moves"].T]:
            np.copyto(power_types, named, where=power_types == 0)
        return builds

    def __getitem__(self, place: int) -> PokemonSet:
        fields = {field: self._values[field][codes[place]] for field, codes in self._codes.items() if field != "moves"}
        return PokemonSet(**fields, moves=tuple(self._values["moves"][code] for code in self._codes["moves"][place]))
