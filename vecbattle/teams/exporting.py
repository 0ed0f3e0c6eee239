"""Writes Showdown's export text."""

from collections.abc import Iterable

from vecbattle.dex.names import STAT_LABELS, find_entry
from vecbattle.dex.spreads import EVS, IVS, SpreadKind
from vecbattle.teams.sets import HIDDEN_POWER, PokemonSet, Team, checked_team


def export_team(team: Iterable[PokemonSet]) -> str:
    """The team as the text that Showdown's teambuilder exports."""
    return "".join("".join(f"{line}  \n" for line in _lines(pokemon) if line) + "\n" for pokemon in checked_team(team))


def export_teams(teams: list[Team]) -> str:
    """One team as its export text, or several as a teambuilder backup."""
    if len(teams) == 1:
        return export_team(teams[0])
    return "".join(f"=== Team {number} ===\n\n{export_team(team)}" for number, team in enumerate(teams, 1))


def _labelled(label: str, value: object, default: object = "") -> str:
    return "" if value == default else f"{label}: {'Yes' if value is True else value}"


def _spread(kind: SpreadKind, values: tuple[int, ...]) -> str:
    parts = (f"{value} {stat}" for value, stat in zip(values, STAT_LABELS, strict=True) if value != kind.default)
    return _labelled(kind.label, " / ".join(parts))


def _move(name: str) -> str:
    power_type = name.removeprefix(f"{HIDDEN_POWER} ")
    return f"- {name}" if power_type == name else f"- {HIDDEN_POWER} [{power_type}]"


def _lines(pokemon: PokemonSet) -> list[str]:
    title = f"{pokemon.name} ({pokemon.species})" if pokemon.name else pokemon.species
    if pokemon.gender in ("M", "F"):
        title += f" ({pokemon.gender})"
    is_oddly_genderless = pokemon.gender == "N" and find_entry("species", pokemon.species).get("gender") != "N"
    return [
        f"{title} @ {pokemon.item}" if pokemon.item else title,
        _labelled("Ability", pokemon.ability),
        "Gender: N" if is_oddly_genderless else "",
        _labelled("Level", pokemon.level, 100),
        _labelled("Shiny", pokemon.shiny, False),
        # With Frustration, no line would be read as no happiness.
        _labelled("Happiness", pokemon.happiness, None if "Frustration" in pokemon.moves else 255),
        _labelled("Pokeball", pokemon.pokeball),
        _labelled(HIDDEN_POWER, pokemon.hidden_power_type),
        _labelled("Dynamax Level", pokemon.dynamax_level, 10),
        _labelled("Gigantamax", pokemon.gigantamax, False),
        _labelled("Tera Type", pokemon.tera_type),
        _spread(EVS, pokemon.evs),
        f"{pokemon.nature} Nature" if pokemon.nature else "",
        _spread(IVS, pokemon.ivs),
        *map(_move, pokemon.moves),
    ]
