"""Showdown's packed form: a team on one line."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import Any

from vecbattle.dex.names import find_entry, quoted
from vecbattle.dex.spreads import EVS, IVS, SpreadKind
from vecbattle.teams.sets import NamedTeam, PokemonSet, Team, TeamError, checked_team, located, written_number

BARS_A_SET = 11
_EXTRAS = 6
_ABILITY_SLOTS = ("", "0", "1", "H", "S")
_FORMAT_PREFIX = re.compile(r"(?:\d+\[)?gen\d[\w-]*\]|\[gen\d\w*\]\s*", re.IGNORECASE)


def pack_team(team: Iterable[PokemonSet]) -> str:
    """The team in Showdown's packed form."""
    return "]".join(map(_pack_set, checked_team(team)))


def as_unpacked(pokemon: PokemonSet) -> PokemonSet:
    """The set as Showdown has it after packing, where no ability means the species' first."""
    return pokemon if pokemon.ability else replace(pokemon, ability=_ability(pokemon.species, ""))


def _squeezed(name: str) -> str:
    return re.sub("[^A-Za-z0-9]", "", name)


def _unless(default: int, value: int) -> str:
    return "" if value == default else str(value)


def _pack_spread(kind: SpreadKind, values: tuple[int, ...]) -> str:
    parts = [_unless(kind.default, value) for value in values]
    return ",".join(parts) if any(parts) else ""


@lru_cache(maxsize=4096)
def _pack_set(pokemon: PokemonSet) -> str:
    happiness = _unless(255, pokemon.happiness)
    extras = (
        pokemon.hidden_power_type,
        _squeezed(pokemon.pokeball),
        "G" if pokemon.gigantamax else "",
        _unless(10, pokemon.dynamax_level),
        pokemon.tera_type,
    )
    fields = (
        pokemon.name or pokemon.species,
        _squeezed(pokemon.species) if pokemon.name else "",
        _squeezed(pokemon.item),
        _squeezed(pokemon.ability),
        ",".join(map(_squeezed, pokemon.moves)),
        pokemon.nature,
        _pack_spread(EVS, pokemon.evs),
        pokemon.gender,
        _pack_spread(IVS, pokemon.ivs),
        "S" if pokemon.shiny else "",
        _unless(100, pokemon.level),
        ",".join((happiness, *extras)) if any(extras) else happiness,
    )
    return "|".join(fields)


def unpack_named_line(line: str) -> NamedTeam:
    """Reads a packed team, after any `format]` or `format]team name|` that Showdown's client stores before it."""
    name = ""
    if prefix := _FORMAT_PREFIX.match(line):
        line = line[prefix.end() :]
        if line.count("|") % BARS_A_SET == 1:
            name, _, line = line.partition("|")
        if not line:
            return NamedTeam(name, ())
    return NamedTeam(name, unpack_team(line))


def unpack_line(line: str) -> Team:
    return unpack_named_line(line).team


def unpack_team(line: str) -> Team:
    """Reads a packed team as the simulator does: all before the first `|` is a name."""
    name, *fields = line.split("|")
    if not fields or len(fields) % BARS_A_SET:
        raise TeamError(
            f"a packed team has {BARS_A_SET} '|' for each Pokémon, and this line has {len(fields)}; "
            "is it cut short, or does a nickname hold '|'?"
        )
    team: list[PokemonSet] = []
    for start in range(0, len(fields), BARS_A_SET):
        *middle, boundary = fields[start : start + BARS_A_SET]
        # Splitting the whole line at "]" would break a nickname that holds one.
        extras, _, next_name = boundary.partition("]")
        with located(f"Pokémon {len(team) + 1}"):
            team.append(_unpack_set(name, *middle, extras))
        name = next_name
    if name:
        raise TeamError(f"the packed team is cut short at {quoted(name)}")
    return tuple(team)


def _ability(species: str, written: str) -> str:
    if written not in _ABILITY_SLOTS:
        return written
    entry = find_entry("species", species)
    ability: str | None = entry["abilities"].get(written or "0")
    if ability is None:
        raise TeamError(f"{entry['name']} has no ability in slot {written}")
    return ability


def _number(written: str, default: int) -> int | str:
    return written_number(written) if written else default


def _unpack_spread(kind: SpreadKind, written: str) -> list[int | str]:
    return [_number(part, kind.default) for part in written.split(",")] if written else [kind.default] * 6


@lru_cache(maxsize=4096)
def _unpack_set(*fields: str) -> PokemonSet:
    name, species, item, ability, moves, nature, evs, gender, ivs, shiny, level, last = fields
    extras = last.split(",")
    if len(extras) > _EXTRAS:
        raise TeamError(f"the last field has more than {_EXTRAS} parts: {quoted(last)}")
    happiness, power_type, pokeball, gigantamax, dynamax_level, tera_type = extras + [""] * (_EXTRAS - len(extras))
    unchecked: dict[str, Any] = {
        "moves": moves.split(","),
        "evs": _unpack_spread(EVS, evs),
        "ivs": _unpack_spread(IVS, ivs),
        "level": _number(level, 100),
        "happiness": _number(happiness, 255),
        "dynamax_level": _number(dynamax_level, 10),
    }
    return PokemonSet(
        species or name,
        name=name if species else "",
        item=item,
        ability=_ability(species or name, ability),
        nature=nature,
        gender=gender,
        shiny=bool(shiny),
        tera_type=tera_type,
        pokeball=pokeball,
        hidden_power_type=power_type,
        gigantamax=bool(gigantamax),
        **unchecked,
    )
