"""Fills in what a set of an earlier generation leaves unsaid, as Showdown's server does before a battle."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from vecbattle.dex.files import lineage, table
from vecbattle.dex.generations import uses_dvs
from vecbattle.dex.ids import STAT_IDS, Stat, to_id
from vecbattle.dex.spreads import FULL_EXPERIENCE, IVS
from vecbattle.teams.sets import HIDDEN_POWER, PokemonSet

NO_ABILITY = "No Ability"
# In the games' order, each with the IVs that are 30 in the usual spread for it.
_HIDDEN_POWERS = {
    "Fighting": "def spa spd spe", "Flying": "hp atk def spa spd", "Poison": "def spa spd", "Ground": "spa spd",
    "Rock": "def spd spe", "Bug": "atk def spd", "Ghost": "def spd", "Steel": "spd", "Fire": "atk spa spe",
    "Water": "atk def spa", "Grass": "atk spa", "Electric": "spa", "Psychic": "atk spe", "Ice": "atk def",
    "Dragon": "atk", "Dark": "",
}  # fmt: skip


def with_hp_dv(ivs: list[int]) -> list[int]:
    """The HP DV is made of the lowest bit of each of the other four."""
    bits = (ivs[stat] >> 1 & 1 for stat in (Stat.SPA, Stat.SPE, Stat.DEF, Stat.ATK))
    return [2 * sum(bit << place for place, bit in enumerate(bits)), *ivs[1:]]


def hidden_power_of(ivs: Sequence[int], mod: str) -> str:
    """The type that these IVs give Hidden Power."""
    if uses_dvs(mod):
        return list(_HIDDEN_POWERS)[4 * (ivs[Stat.ATK] // 2 % 4) + ivs[Stat.DEF] // 2 % 4]
    stats = (Stat.HP, Stat.ATK, Stat.DEF, Stat.SPE, Stat.SPA, Stat.SPD)
    return list(_HIDDEN_POWERS)[sum((ivs[stat] & 1) << place for place, stat in enumerate(stats)) * 15 // 63]


def gender_by_dv(species: dict[str, Any], ivs: Sequence[int]) -> str:
    """In Gen 2, for a species that has both."""
    return "M" if ivs[Stat.ATK] // 2 >= 16 * species["genderRatio"]["F"] else "F"


def _implied_ivs(pokemon: PokemonSet, mod: str) -> tuple[int, ...]:
    named = (move.removeprefix(HIDDEN_POWER).strip() for move in pokemon.moves if move.startswith(HIDDEN_POWER))
    power_type = pokemon.hidden_power_type or next(named, "")
    is_hyper_trained = "gen6" not in lineage(mod) and pokemon.level >= 100
    if power_type not in _HIDDEN_POWERS or min(pokemon.ivs) < IVS.highest or is_hyper_trained:
        return pokemon.ivs
    if uses_dvs(mod):
        attack, defense = divmod(list(_HIDDEN_POWERS).index(power_type), 4)
        return tuple(with_hp_dv([0, 24 + 2 * attack, 24 + 2 * defense, 30, 30, 30]))
    return tuple(IVS.highest - (stat in _HIDDEN_POWERS[power_type].split()) for stat in STAT_IDS[:6])


def _with_dvs(pokemon: PokemonSet, mod: str) -> PokemonSet:
    evs, ivs, gender = list(pokemon.evs if any(pokemon.evs) else FULL_EXPERIENCE), list(pokemon.ivs), pokemon.gender
    species = table(f"{mod}/species")[to_id(pokemon.species)]
    if "gen1" in lineage(mod):
        evs[Stat.SPD], ivs[Stat.SPD] = evs[Stat.SPA], ivs[Stat.SPA]
    elif not gender and "gender" not in species:
        gender = gender_by_dv(species, ivs)
    if (pokemon.species, pokemon.item, pokemon.level) == ("Marowak", "Thick Club", 100):
        # Showdown keeps its Attack under 256, where one Swords Dance would make it overflow.
        if "Swords Dance" in pokemon.moves:
            ivs[Stat.ATK] &= ~1
            excess = 2 * species["baseStats"]["atk"] + ivs[Stat.ATK] + evs[Stat.ATK] // 4 + 5 - 255
            evs[Stat.ATK] -= 4 * max(0, excess)
    return replace(pokemon, evs=tuple(evs), ivs=tuple(ivs), gender=gender, ability=pokemon.ability or NO_ABILITY)


def completed(pokemon: PokemonSet, mod: str) -> PokemonSet:
    """A set with no EVs, or with all its IVs at 31, counts as not having stated them."""
    if "gen8" not in lineage(mod):
        return pokemon
    pokemon = replace(pokemon, ivs=_implied_ivs(pokemon, mod))
    if uses_dvs(mod):
        return _with_dvs(pokemon, mod)
    first = table(f"{mod}/species")[to_id(pokemon.species)]["abilities"].get("0", "")
    return replace(pokemon, ability=pokemon.ability or first)
