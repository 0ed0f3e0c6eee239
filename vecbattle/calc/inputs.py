"""Turns names, sets and nested lists of them into arrays that can be asked about again and again."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial
from typing import Any, Literal, Self, cast

import numpy as np
from numpy.typing import NDArray

from vecbattle.calc.field import Field, setup_of
from vecbattle.calc.generations import rules_of
from vecbattle.calc.kernels import prepare_all, run
from vecbattle.calc.layout import TYPED_HIDDEN_POWER, FieldSetup, PreparedMon
from vecbattle.calc.pokemon import Pokemon, mod_of, pasted_sets, prepared_of
from vecbattle.dex.generations import Generation, mod_named, title_of
from vecbattle.dex.names import find_entry, quoted
from vecbattle.jit.structs import dtype_of
from vecbattle.teams.convert import NUMBERINGS, named_power_type
from vecbattle.teams.sets import FIELD_CHECKS, PokemonSet

InputKind = Literal["sides", "moves", "fields"]
PREPARED_DTYPE, SETUP_DTYPE = dtype_of(PreparedMon), dtype_of(FieldSetup)
_NO_RECORDS = np.empty(0)
_DEPTH_LIMIT = 16
_CLEAR_FIELD = Field()


class Prebuilt:
    """An array of checked sides, moves or fields. Indexing and reshaping work as in numpy, and copy no Pokémon."""

    def __init__(self, kind: InputKind, records: NDArray[Any], places: NDArray[np.int32], mod: str = "") -> None:
        self._kind, self._records, self._places, self._mod = kind, records, places, mod  # only sides have a mod

    @property
    def shape(self) -> tuple[int, ...]:
        return self._places.shape

    def __len__(self) -> int:
        return len(self._places)

    def __getitem__(self, key: Any) -> Self:
        return type(self)(self._kind, self._records, np.asarray(self._places[key]), self._mod)

    def reshape(self, *shape: Any) -> Self:
        return type(self)(self._kind, self._records, self._places.reshape(*shape), self._mod)

    def __repr__(self) -> str:
        return f"<Prebuilt {self._kind} of shape {self.shape}>"


def parts_of(prebuilt: Prebuilt) -> tuple[NDArray[Any], NDArray[np.int32]]:
    """Its records, and for each element a place among them. A move's place is its id."""
    return prebuilt._records, prebuilt._places


def each_nested(given: Any, number: Callable[[Any], Any], depth: int = 0) -> Any:
    if isinstance(given, np.ndarray):
        given = given.tolist()
    if isinstance(given, str | bytes) or not isinstance(given, Sequence):
        return number(given)
    if depth == _DEPTH_LIMIT:
        raise ValueError(f"lists are nested more than {_DEPTH_LIMIT} deep")
    return [each_nested(each, number, depth + 1) for each in given]


def _places(kind: InputKind, given: Any, number: Callable[[Any], Any]) -> NDArray[np.int32]:
    numbers = each_nested(given, number)
    try:
        return np.array(numbers, np.int32)
    except ValueError:
        raise ValueError(f"the lists of {kind} are not all of one length") from None


def _as_is(kind: InputKind, given: Prebuilt) -> Prebuilt:
    if given._kind != kind:
        raise TypeError(f"expected {kind}, not prebuilt {given._kind}")
    return given


def _recorded(
    kind: InputKind, given: Any, dtype: np.dtype[Any], structs_of: Callable[[Any], Any], mod: str = ""
) -> Prebuilt:
    """`structs_of` gives a struct, or a list of them for an element that stands for several."""
    if isinstance(given, Prebuilt):
        return _as_is(kind, given)
    places: dict[bytes, int] = {}

    def place_of(struct: Any) -> int:
        return places.setdefault(bytes(struct), len(places))

    numbers = _places(kind, given, lambda each: each_nested(structs_of(each), place_of))
    return Prebuilt(kind, np.frombuffer(bytearray().join(places), dtype), numbers, mod)


@lru_cache(maxsize=4096)
def _fresh(pokemon: PokemonSet, mod: str) -> Pokemon:
    return Pokemon(pokemon, gen=mod)


def _stated_mod(side: Any) -> str:
    """That of the first Pokémon in it, or "" if that one states none."""
    for _ in range(_DEPTH_LIMIT):
        if not isinstance(side, list | tuple) or not side:
            break
        side = side[0]
    if isinstance(side, Pokemon | Prebuilt):
        return side._mod
    return mod_named(side["gen"]) if isinstance(side, dict) and "gen" in side else ""


def mod_for(gen: Generation | None, *given_sides: Any) -> str:
    return next(filter(None, map(_stated_mod, given_sides)), "gen9") if gen is None else mod_named(gen)


def _check_same(own: str, mod: str) -> None:
    if own != mod:
        raise ValueError(f"a Pokémon of {title_of(own)} is in a question of {title_of(mod)}; give both the same `gen`")


def as_pokemon(given: object, mod: str) -> Pokemon:
    if isinstance(given, Mapping):
        given = Pokemon(**{"gen": mod, **given})
    if isinstance(given, Pokemon):
        _check_same(mod_of(given), mod)
        return given
    return _fresh(given, mod) if isinstance(given, PokemonSet) else Pokemon(cast("str", given), gen=mod)


def _prepared_mons(mod: str, given: object) -> PreparedMon | list[PreparedMon]:
    if not isinstance(given, str):
        return prepared_of(as_pokemon(given, mod))
    team = [prepared_of(_fresh(each, mod)) for each in pasted_sets(given)]
    return team if len(team) > 1 else team[0]


def as_field(given: object) -> Field:
    if isinstance(given, Mapping):
        return Field(**given)
    if not isinstance(given, Field | None):
        raise TypeError(f"a field is a Field or a dict of its keywords, not {quoted(given)}")
    return given or _CLEAR_FIELD


@lru_cache(maxsize=4096)
def _move_by_name(name: str) -> int:
    name = next(iter(FIELD_CHECKS["moves"]([name])), "")
    if power_type := named_power_type(name):
        return TYPED_HIDDEN_POWER + power_type
    entry = find_entry("move", name) if name else {}
    if "isMax" in entry or ("isZ" in entry and entry.get("basePower") == 1):
        keyword = "dynamax" if "isMax" in entry else "z_move"
        raise ValueError(f"{name} takes its power from another move; name that one, and set `{keyword}`")
    return cast("int", NUMBERINGS["moves"](name))


def move_id(name: object) -> int:
    if not isinstance(name, str):
        raise TypeError(f"a move is given by its name, not as {quoted(name)}")
    return _move_by_name(name)


def sides(given: Any, *, gen: Generation | None = None) -> Prebuilt:
    """From a Pokemon, a name, a pasted set or team, a PokemonSet, a dict of keywords, or nested lists of these."""
    return sides_in(mod_for(gen, given), given)


def sides_in(mod: str, given: Any) -> Prebuilt:
    prebuilt = _recorded("sides", given, PREPARED_DTYPE, partial(_prepared_mons, mod), mod)
    _check_same(prebuilt._mod, mod)
    return prebuilt


def sides_from_specs(mod: str, specs: NDArray[np.void]) -> Prebuilt:
    """From a flat array of `MonSpec`, which nothing checks."""
    prepared_mons = np.zeros(len(specs), PREPARED_DTYPE)
    run(prepare_all, rules_of(mod), specs, prepared_mons, len(specs))
    return Prebuilt("sides", prepared_mons, np.arange(len(specs), dtype=np.int32), mod)


def moves(given: Any) -> Prebuilt:
    """From a name or nested lists of names. An empty name deals nothing."""
    if isinstance(given, Prebuilt):
        return _as_is("moves", given)
    return Prebuilt("moves", _NO_RECORDS, _places("moves", given, move_id))


def fields(given: Any) -> Prebuilt:
    """From a Field, a dict of its keywords, None, or nested lists of these."""
    return _recorded("fields", given, SETUP_DTYPE, lambda each: setup_of(as_field(each)))
