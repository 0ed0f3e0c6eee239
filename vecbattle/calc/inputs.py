"""Turns names, sets and nested lists of them into arrays that can be asked about again and again."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any, Literal, Self, cast

import numpy as np
from numpy.typing import NDArray

from vecbattle.calc.field import Field, setup_of
from vecbattle.calc.layout import FieldSetup, PreparedMon
from vecbattle.calc.pokemon import Pokemon, pasted_sets, prepared_of
from vecbattle.dex.names import quoted
from vecbattle.jit.structs import dtype_of
from vecbattle.teams.convert import NUMBERINGS
from vecbattle.teams.sets import FIELD_CHECKS, PokemonSet

InputKind = Literal["sides", "moves", "fields"]
PREPARED_DTYPE, SETUP_DTYPE = dtype_of(PreparedMon), dtype_of(FieldSetup)
_NO_RECORDS = np.empty(0)
_DEPTH_LIMIT = 16
_CLEAR_FIELD = Field()


class Prebuilt:
    """An array of checked sides, moves or fields. Indexing and reshaping work as in numpy, and copy no Pokémon."""

    def __init__(self, kind: InputKind, records: NDArray[Any], places: NDArray[np.int32]) -> None:
        self._kind, self._records, self._places = kind, records, places

    @property
    def shape(self) -> tuple[int, ...]:
        return self._places.shape

    def __len__(self) -> int:
        return len(self._places)

    def __getitem__(self, key: Any) -> Self:
        return type(self)(self._kind, self._records, np.asarray(self._places[key]))

    def reshape(self, *shape: Any) -> Self:
        return type(self)(self._kind, self._records, self._places.reshape(*shape))

    def __repr__(self) -> str:
        return f"<Prebuilt {self._kind} of shape {self.shape}>"


def parts_of(prebuilt: Prebuilt) -> tuple[NDArray[Any], NDArray[np.int32]]:
    """Its records, and for each element a place among them. A move's place is its id."""
    return prebuilt._records, prebuilt._places


def _numbered(given: Any, number: Callable[[Any], Any], depth: int = 0) -> Any:
    if isinstance(given, np.ndarray):
        given = given.tolist()
    if isinstance(given, str | bytes) or not isinstance(given, Sequence):
        return number(given)
    if depth == _DEPTH_LIMIT:
        raise ValueError(f"lists are nested more than {_DEPTH_LIMIT} deep")
    return [_numbered(each, number, depth + 1) for each in given]


def _places(kind: InputKind, given: Any, number: Callable[[Any], Any]) -> NDArray[np.int32]:
    numbers = _numbered(given, number)
    try:
        return np.array(numbers, np.int32)
    except ValueError:
        raise ValueError(f"the lists of {kind} are not all of one length") from None


def _as_is(kind: InputKind, given: Prebuilt) -> Prebuilt:
    if given._kind != kind:
        raise TypeError(f"expected {kind}, not prebuilt {given._kind}")
    return given


def _recorded(kind: InputKind, given: Any, dtype: np.dtype[Any], structs_of: Callable[[Any], Any]) -> Prebuilt:
    """`structs_of` gives a struct, or a list of them for an element that stands for several."""
    if isinstance(given, Prebuilt):
        return _as_is(kind, given)
    places: dict[bytes, int] = {}

    def place_of(struct: Any) -> int:
        return places.setdefault(bytes(struct), len(places))

    numbers = _places(kind, given, lambda each: _numbered(structs_of(each), place_of))
    return Prebuilt(kind, np.frombuffer(bytearray().join(places), dtype), numbers)


@lru_cache(maxsize=4096)
def _fresh(pokemon: PokemonSet) -> Pokemon:
    return Pokemon(pokemon)


def as_pokemon(given: object) -> Pokemon:
    if isinstance(given, Pokemon):
        return given
    if isinstance(given, Mapping):
        return Pokemon(**given)
    return _fresh(given) if isinstance(given, PokemonSet) else Pokemon(cast("str", given))


def _prepared_mons(given: object) -> PreparedMon | list[PreparedMon]:
    if not isinstance(given, str):
        return prepared_of(as_pokemon(given))
    team = [prepared_of(_fresh(each)) for each in pasted_sets(given)]
    return team if len(team) > 1 else team[0]


def as_field(given: object) -> Field:
    if isinstance(given, Mapping):
        return Field(**given)
    if not isinstance(given, Field | None):
        raise TypeError(f"a field is a Field or a dict of its keywords, not {quoted(given)}")
    return given or _CLEAR_FIELD


@lru_cache(maxsize=4096)
def _move_by_name(name: str) -> int:
    return cast("int", NUMBERINGS["moves"](next(iter(FIELD_CHECKS["moves"]([name])), "")))


def move_id(name: object) -> int:
    if not isinstance(name, str):
        raise TypeError(f"a move is given by its name, not as {quoted(name)}")
    return _move_by_name(name)


def sides(given: Any) -> Prebuilt:
    """From a Pokemon, a name, a pasted set or team, a PokemonSet, a dict of keywords, or nested lists of these."""
    return _recorded("sides", given, PREPARED_DTYPE, _prepared_mons)


def moves(given: Any) -> Prebuilt:
    """From a name or nested lists of names. An empty name deals nothing."""
    if isinstance(given, Prebuilt):
        return _as_is("moves", given)
    return Prebuilt("moves", _NO_RECORDS, _places("moves", given, move_id))


def fields(given: Any) -> Prebuilt:
    """From a Field, a dict of its keywords, None, or nested lists of these."""
    return _recorded("fields", given, SETUP_DTYPE, lambda each: setup_of(as_field(each)))
