"""A Pokémon's set, checked and spelled as Showdown spells it."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Any, NamedTuple

from vecbattle.dex.names import Kind, find_entry, hidden_power_type, quoted
from vecbattle.dex.spreads import EVS, IVS, MAX_LEVEL, six_values, whole_number

HIDDEN_POWER = "Hidden Power"
_NAME_UNITS = 20
_BREAKS_A_LINE = re.compile("[|\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")
_NOTHING = frozenset({"", "-", "none", "(none)", "no item", "(no item)", "noitem", "(select ability)", "undefined"})
_GENDERS = {"": "", "m": "M", "male": "M", "f": "F", "female": "F", "n": "N", "genderless": "N"}


class TeamError(ValueError):
    """A team cannot be read, or cannot be played."""


@contextmanager
def located(place: str) -> Iterator[None]:
    """Reports a bad value inside the block as a TeamError that says where it is."""
    try:
        yield
    except ValueError as error:
        raise TeamError(f"{place}: {error}") from None


@dataclass(frozen=True, slots=True)
class PokemonSet:
    """Everything that Showdown's packed form holds about one Pokémon.

    Names may be given in any usual spelling and are kept in Showdown's. An empty string means "none" or "unstated".
    `evs` and `ivs` run HP, Atk, Def, SpA, SpD, Spe. An unknown name or a number out of range raises TeamError; whether
    the parts are legal together is not checked.
    """

    species: str
    _: KW_ONLY
    name: str = ""
    item: str = ""
    ability: str = ""
    moves: tuple[str, ...] = ()
    nature: str = ""
    evs: tuple[int, ...] = (EVS.default,) * 6
    ivs: tuple[int, ...] = (IVS.default,) * 6
    gender: str = ""
    level: int = 100
    shiny: bool = False
    tera_type: str = ""
    happiness: int = 255
    pokeball: str = ""
    hidden_power_type: str = ""
    gigantamax: bool = False
    dynamax_level: int = 10

    def __post_init__(self) -> None:
        try:
            for field, check in FIELD_CHECKS.items():
                object.__setattr__(self, field, check(getattr(self, field)))
        except ValueError as error:
            raise TeamError(str(error)) from None
        if self.name == self.species:
            object.__setattr__(self, "name", "")


Team = tuple[PokemonSet, ...]


class NamedTeam(NamedTuple):
    name: str  # empty if it has none
    team: Team


def _checked_set(pokemon: object) -> PokemonSet:
    if not isinstance(pokemon, PokemonSet):
        raise TypeError(f"expected a PokemonSet, not {quoted(pokemon)}; `parse_team` reads text and JSON")
    return pokemon


def checked_team(team: Iterable[PokemonSet]) -> Team:
    return tuple(map(_checked_set, [team] if isinstance(team, str) or not isinstance(team, Iterable) else team))


def display_name(pokemon: PokemonSet) -> str:
    """The name that Showdown gives the Pokémon in battle."""
    name: str = _checked_set(pokemon).name or find_entry("species", pokemon.species)["baseSpecies"]
    return name.encode("utf-16-le")[: 2 * _NAME_UNITS].decode("utf-16-le", errors="replace")


def _text(what: str, value: object) -> str:
    if not isinstance(value, str):
        raise TeamError(f"{what} must be text, not {quoted(value)}")
    return value


def _required_name(kind: Kind, value: object) -> str:
    name: str = find_entry(kind, _text(f"the {kind}", value))["name"]
    return name


def _optional_name(kind: Kind, value: object) -> str:
    return "" if _text(f"the {kind}", value).strip().lower() in _NOTHING else _required_name(kind, value)


def _nickname(value: object) -> str:
    name = _text("a nickname", value)
    if found := _BREAKS_A_LINE.search(name):
        raise TeamError(f"the nickname {quoted(name)} holds {found[0]!r}, which Showdown's protocol cannot carry")
    return name


def _move(value: object) -> str:
    name = _text("a move", value)
    if power_type := hidden_power_type(name):
        return f"{HIDDEN_POWER} {power_type}"
    return _optional_name("move", name)


def _moves(value: object) -> tuple[str, ...]:
    if not isinstance(value, list | tuple):
        raise TeamError(f"moves must be a list of names, not {quoted(value)}")
    return tuple(filter(None, map(_move, value)))


def _gender(value: object) -> str:
    letter = _GENDERS.get(_text("the gender", value).strip().lower())
    if letter is None:
        raise TeamError(f"the gender must be M, F or N, not {quoted(value)}")
    return letter


def _flag(what: str, value: object) -> bool:
    if value not in (False, True):
        raise TeamError(f"{what} must be true or false, not {quoted(value)}")
    return bool(value)


# Each takes a field's value as given, and returns it as a set keeps it or raises ValueError.
FIELD_CHECKS: dict[str, Callable[[Any], Any]] = {
    "species": partial(_required_name, "species"),
    "name": _nickname,
    "item": partial(_optional_name, "item"),
    "ability": partial(_optional_name, "ability"),
    "moves": _moves,
    "nature": partial(_optional_name, "nature"),
    "evs": partial(six_values, EVS),
    "ivs": partial(six_values, IVS),
    "gender": _gender,
    "level": partial(whole_number, "the level", lowest=1, highest=MAX_LEVEL),
    "shiny": partial(_flag, "shiny"),
    "tera_type": partial(_optional_name, "type"),
    "happiness": partial(whole_number, "happiness", lowest=0, highest=255),
    "pokeball": partial(_optional_name, "item"),
    "hidden_power_type": partial(_optional_name, "type"),
    "gigantamax": partial(_flag, "gigantamax"),
    "dynamax_level": partial(whole_number, "the Dynamax level", lowest=0, highest=10),
}


def written_number(text: str) -> int | str:
    """The number that the text spells, or else the text, for the field's check to refuse."""
    return int(text) if re.fullmatch(r"\s*[+-]?\d{1,9}\s*", text, re.ASCII) else text
