"""The sets that a format's pool has most often, and how one Pokémon fares against all of them."""

from collections import Counter
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from vecbattle.calc.candidates import family_sets, set_at
from vecbattle.calc.field import Field
from vecbattle.calc.inputs import as_field, as_pokemon
from vecbattle.calc.pokemon import Pokemon, attacks_of, one_set, prepared_of
from vecbattle.calc.queries import damage
from vecbattle.calc.verdict.shortfalls import MOST_USES_NAMED
from vecbattle.calc.verdict.verdicts import Chances
from vecbattle.dex.formats import Format, find_format
from vecbattle.dex.generations import entry_in
from vecbattle.dex.ids import NAMES
from vecbattle.dex.tables import DEX
from vecbattle.jit import using
from vecbattle.teams.convert import NUMBERINGS
from vecbattle.teams.pools import bundled_pool, within_levels
from vecbattle.teams.sets import PokemonSet


def at_level_of(pokemon: PokemonSet, found: Format) -> PokemonSet:
    lowest, highest = found.played_levels
    return within_levels(pokemon, lowest, min(highest, found.max_level, 100))


def as_played_in(pokemon: PokemonSet, format: str, **keywords: Any) -> Pokemon:
    """At the format's level, and Mega Evolved if it can be. The keywords overrule both."""
    found = find_format(format)
    pokemon = at_level_of(pokemon, found)
    keywords["gen"] = found.mod
    plain = Pokemon(pokemon, **keywords)
    if "mega" in keywords or keywords.get("tera") or not prepared_of(plain).mon.mega_forme:
        return plain
    return Pokemon(pokemon, mega=True, **keywords)


@lru_cache(maxsize=4096)
def _commonest(species: int, format_id: str) -> PokemonSet | None:
    pool, found = bundled_pool(format_id), find_format(format_id)
    with using(found.rules):
        rows = family_sets(pool, DEX.species[species].family).rows.tolist()
        shown = {row: DEX.species[pool.builds["species"][row]].shown_as for row in rows}
        needs_a_battle = DEX.species[species].battle_only
    for row in rows:
        if species in (pool.builds["species"][row], shown[row]):
            return set_at(pool, row)
    # A forme that comes about in battle, as a Mega Evolution does, is in the pool under the name that it starts with.
    sets = (set_at(pool, row) for row in rows if needs_a_battle)
    return next((each for each in sets if prepared_of(as_played_in(each, format_id)).mon.species == species), None)


def usual_set(species: str, format: str) -> PokemonSet:
    """The species' commonest set in the format's pool. If the pool has none, the bare species at the format's level."""
    found, bare = find_format(format), PokemonSet(species)
    entry_in(found.mod, "species", bare.species)
    usual = _commonest(NUMBERINGS["species"](bare.species), found.id)
    return at_level_of(replace(usual, name="") if usual else bare, found)


class Matchup(NamedTuple):
    """An attacker's best move against a defender."""

    foe: PokemonSet
    move: str  # or "", if none deals damage
    percent: tuple[float, float]
    uses: int
    chance: float
    verdict: str


class PoolReport(NamedTuple):
    threats: list[Matchup]  # the foes' moves, from the one that knocks out soonest
    targets: list[Matchup]  # the Pokémon's own, likewise


@lru_cache(maxsize=8)
def _usual_foes(format_id: str) -> list[Pokemon]:
    """From the commonest species."""
    pool = bundled_pool(format_id)
    counts = Counter(pool.builds["species"][pool.teams[pool.teams > 0]].tolist())
    sets = dict.fromkeys(usual_set(NAMES[species], format_id) for species, _ in counts.most_common())
    return [as_played_in(each, format_id) for each in sets]


def _rank(matchup: Matchup) -> tuple[int, float, float]:
    return matchup.uses or MOST_USES_NAMED + 1, -matchup.chance, -matchup.percent[1]


def _best_moves(
    pairs: list[tuple[Pokemon, Pokemon]], foes: list[Pokemon], field: Field, chances: Chances
) -> list[Matchup]:
    asked = [(place, move) for place, (attacker, _) in enumerate(pairs) for move in attacks_of(attacker)]
    best = [Matchup(foe.set, "", (0.0, 0.0), 0, 0.0, "") for foe in foes]
    if asked:
        attackers, defenders = ([pairs[place][side] for place, _ in asked] for side in (0, 1))
        result = damage(attackers, defenders, [move for _, move in asked], field)
        verdict, percent = (
            result.verdict(**chances._asdict()),
            np.stack([result.percent.min(-1), result.percent.max(-1)], -1),
        )
        answers = zip(percent.tolist(), verdict.uses.tolist(), verdict.chance.tolist(), verdict.text, strict=True)
        for (place, move), (ends, *rest) in zip(asked, answers, strict=True):
            best[place] = min(best[place], Matchup(foes[place].set, move, tuple(ends), *rest), key=_rank)
    return sorted(best, key=_rank)


def against_pool(
    pokemon: Any,
    format: str,
    field: Any = None,
    *,
    accuracy: bool = False,
    critical_hits: bool = False,
    varying_hits: bool = False,
) -> PoolReport:
    """One Pokémon against the commonest set of every species in the format's pool, both ways and on one field.

    A bare species takes its own commonest set. With no field, a doubles format is played in doubles.
    """
    found, chances = find_format(format), Chances(accuracy, critical_hits, varying_hits)
    if isinstance(pokemon, str | PokemonSet):
        pokemon = as_played_in(set_in_format(pokemon, format), format)
    own, foes = as_pokemon(pokemon, found.mod), _usual_foes(found.id)
    setting = as_field({"doubles": found.game_type == "doubles"} if field is None else field)
    threats = _best_moves([(foe, own) for foe in foes], foes, setting, chances)
    return PoolReport(threats, _best_moves([(own, foe) for foe in foes], foes, setting, chances))


def set_in_format(given: str | PokemonSet, format: str) -> PokemonSet:
    """A set as it is, unless it is nothing but a species."""
    pokemon = one_set(given, {})
    return usual_set(pokemon.species, format) if pokemon == PokemonSet(pokemon.species) else pokemon
