"""What a damage question may hold in each generation."""

from functools import cache

from vecbattle.dex.files import table
from vecbattle.dex.formats import Rules, find_format
from vecbattle.dex.generations import came_later, entry_in, title_of, uses_dvs
from vecbattle.dex.ids import NAMES, SHOWDOWN_IDS
from vecbattle.dex.variants import mechanics_of, variant_for
from vecbattle.teams.sets import PokemonSet


@cache
def rules_of(mod: str) -> Rules:
    """Those of the generation's OU, in the variant that plays doubles too."""
    rules = Rules.from_buffer_copy(find_format("gen9championsou" if mod.startswith("champions") else f"{mod}ou").rules)
    rules.variant = variant_for(mod).number
    rules.level_clause_mod = True  # in Champions, stats follow a level other than 50 as they do in Random Battle
    return rules


def refuse_unless(allowed: object, what: str, mod: str) -> None:
    if not allowed:
        raise ValueError(f"{title_of(mod)} has no {what}")


def check_effect(key: str, mod: str) -> None:
    """A move or an ability, or a condition, which came with the move or ability that has its id."""
    for kind in ("moves", "abilities"):
        if entry := table(f"{mod}/{kind}").get(key):
            refuse_unless(not came_later(entry, mod), entry["name"], mod)


def check_numbered(effect: int, mod: str) -> None:
    if NAMES[effect]:
        check_effect(SHOWDOWN_IDS[effect], mod)


def check_set(pokemon: PokemonSet, mod: str) -> None:
    entry_in(mod, "species", pokemon.species)
    if pokemon.item:
        entry_in(mod, "item", pokemon.item)
    if pokemon.ability:
        entry_in(mod, "ability", pokemon.ability)
    refuse_unless(not pokemon.nature or not uses_dvs(mod) or pokemon.nature == "Serious", "natures", mod)


def has_z_moves(mod: str) -> bool:
    return mechanics_of(mod).numbered_gimmicks >= 2
