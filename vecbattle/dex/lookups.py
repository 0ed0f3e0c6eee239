"""The Pokédex as people ask for it: by name, with plain values."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from vecbattle.dex.files import lineage, table
from vecbattle.dex.generations import Generation, entry_in, is_champions, mod_named, title_of, uses_dvs
from vecbattle.dex.names import (
    Kind,
    UnknownNameError,
    find_entry,
    find_id,
    hidden_power_type,
    is_in_gen9,
    plain_spelling,
    quoted,
    suggestion,
)
from vecbattle.dex.spreads import EVS, FULL_EXPERIENCE, IVS, MAX_LEVEL, Spread, six_values, whole_number

_STAT_KEYS = ("hp", "atk", "def", "spa", "spd", "spe")


class Stats(NamedTuple):
    hp: int
    attack: int
    defense: int
    special_attack: int
    special_defense: int
    speed: int


@dataclass(frozen=True, kw_only=True)
class _Info:
    id: str
    name: str
    in_gen9: bool


@dataclass(frozen=True, kw_only=True)
class SpeciesInfo(_Info):
    number: int
    base_species: str
    types: tuple[str, ...]
    base_stats: Stats
    abilities: tuple[str, ...]
    weight_kg: float


@dataclass(frozen=True, kw_only=True)
class MoveInfo(_Info):
    type: str
    category: str
    base_power: int
    accuracy: int | None  # None for a move that cannot miss
    pp: int
    priority: int
    target: str
    flags: frozenset[str]


@dataclass(frozen=True, kw_only=True)
class AbilityInfo(_Info):
    pass


@dataclass(frozen=True, kw_only=True)
class ItemInfo(_Info):
    is_berry: bool
    fling_power: int


def _identity(kind: Kind, name: str) -> dict[str, Any]:
    entry = find_entry(kind, name)
    return {"id": plain_spelling(entry["name"]), "name": entry["name"], "in_gen9": is_in_gen9(entry)}


def species(name: str, *, gen: Generation = 9) -> SpeciesInfo:
    """A species or forme, by any usual spelling."""
    entry = entry_in(mod := mod_named(gen), "species", name)
    return SpeciesInfo(
        **_identity("species", name),
        number=entry.get("num", 0),
        base_species=entry["baseSpecies"],
        types=tuple(entry["types"]),
        base_stats=Stats(*(entry["baseStats"][key] for key in _STAT_KEYS)),
        abilities=() if uses_dvs(mod) else tuple(filter(None, entry["abilities"].values())),
        weight_kg=entry.get("weighthg", 0) / 10,
    )


def _typed_hidden_power(power_type: str, mod: str) -> MoveInfo:
    """Where its power varies, this is the most. Before Gen 4 the type decides the category, as for any attack."""
    plain = move("Hidden Power", gen=mod)
    typed = replace(plain, name=f"{plain.name} {power_type}", type=power_type, base_power=plain.base_power or 70)
    if "gen3" in lineage(mod):
        attacks = (
            each for each in table(f"{mod}/moves").values() if each["type"] == power_type and "basePower" in each
        )
        typed = replace(typed, category=next(attacks, {"category": plain.category})["category"])
    return replace(typed, flags=plain.flags - {"metronome"})


def move(name: str, *, gen: Generation = 9) -> MoveInfo:
    """A move, by any usual spelling."""
    if power_type := hidden_power_type(str(name)):
        return _typed_hidden_power(power_type, mod_named(gen))
    entry = entry_in(mod_named(gen), "move", name)
    return MoveInfo(
        **_identity("move", name),
        type=entry["type"],
        category=entry["category"],
        base_power=entry.get("basePower", 0),
        accuracy=None if entry["accuracy"] is True else entry["accuracy"],
        pp=entry["pp"],
        priority=entry.get("priority", 0),
        target=entry["target"],
        flags=frozenset(entry.get("flags", ())),
    )


def ability(name: str, *, gen: Generation = 9) -> AbilityInfo:
    """An ability, by any usual spelling."""
    entry_in(mod_named(gen), "ability", name)
    return AbilityInfo(**_identity("ability", name))


def item(name: str, *, gen: Generation = 9) -> ItemInfo:
    """An item, by any usual spelling."""
    entry = entry_in(mod_named(gen), "item", name)
    return ItemInfo(**_identity("item", name), is_berry="isBerry" in entry, fling_power=entry.get("flingPower", 0))


def _defending_types(defender: str | SpeciesInfo | Iterable[str], mod: str) -> Iterable[str]:
    if isinstance(defender, SpeciesInfo):
        return defender.types
    if not isinstance(defender, str):
        return defender
    if all(find_id("type", part) for part in defender.split("/")):
        return defender.split("/")
    if find_id("species", defender):
        return species(defender, gen=mod).types
    names = (entry["name"] for kind in ("types", "species") for entry in table(f"gen9/{kind}").values())
    raise UnknownNameError(f"unknown type or species {quoted(defender)}{suggestion(defender, names)}")


def effectiveness(attack_type: str, defender: str | SpeciesInfo | Iterable[str], *, gen: Generation = 9) -> float:
    """The type chart's multiplier against a species, a type or several types. Abilities and items play no part."""
    attack = entry_in(mod := mod_named(gen), "type", attack_type)["name"]
    multiplier = 1.0
    for key in {entry_in(mod, "type", name)["name"].lower() for name in _defending_types(defender, mod)}:
        multiplier *= table(f"{mod}/types")[key]["takes"][attack]
    return multiplier


def stats(
    species: str | SpeciesInfo,
    *,
    level: int = 100,
    nature: str | None = None,
    evs: Spread | None = None,
    ivs: Spread | None = None,
    gen: Generation = 9,
) -> Stats:
    """A Pokémon's stats. `evs` and `ivs` are six numbers, or numbers by stat name with 0 and 31 for the rest.

    In Gens 1 and 2, `evs` are full unless they are given. In Champions they are stat points, and the level is 50.
    """
    entry = entry_in(mod := mod_named(gen), "species", species.name if isinstance(species, SpeciesInfo) else species)
    if nature and uses_dvs(mod):
        raise ValueError(f"natures came after {title_of(mod)}")
    level = whole_number("the level", level, 1, MAX_LEVEL)
    leaning = find_entry("nature", nature) if nature else {}
    percents = {leaning.get("plus"): 110, leaning.get("minus"): 90}
    efforts, genes = six_values(EVS, {} if evs is None else evs), six_values(IVS, {} if ivs is None else ivs)
    if uses_dvs(mod):
        efforts, genes = FULL_EXPERIENCE if evs is None else efforts, tuple(gene & ~1 for gene in genes)
    elif is_champions(mod):
        level, efforts, genes = 50, tuple(8 * points for points in efforts), (IVS.highest,) * 6
    values = []
    for key, effort, gene in zip(_STAT_KEYS, efforts, genes, strict=True):
        grown = (2 * entry["baseStats"][key] + gene + effort // 4) * level // 100
        if key == "hp":
            values.append(entry.get("maxHP", grown + level + 10))
        elif key in percents:
            scaled = (grown + 5) * percents[key]
            # The games keep this in 16 bits. Custom Game, the only place for a level over 100, does not.
            values.append((scaled % 2**16 if level <= 100 else scaled) // 100)
        else:
            values.append(grown + 5)
    return Stats(*values)
