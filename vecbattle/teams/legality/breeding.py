"""Before Gen 6, all of a Pokémon's egg moves had to come from its father."""

from collections.abc import Iterator
from functools import lru_cache

from vecbattle.dex.files import table
from vecbattle.dex.rule_tables import Entry
from vecbattle.teams.legality.facts import facts, ways_to_learn
from vecbattle.teams.legality.origins import EGG

_SMEARGLES_GROUP = "Field"


def _males(mod: str, gen: int, groups: frozenset[str]) -> Iterator[Entry]:
    for key, entry in table(f"{mod}/species").items():
        if entry.get("gen", 0) <= gen and entry.get("gender", "M") == "M" and entry.get("nonstandard") != "CAP":
            if groups.intersection((father := facts(mod, "species", key)).get("eggGroups", ())):
                yield father


@lru_cache(maxsize=1024)
def has_father(mod: str, species: str, gen: int, moves: frozenset[str]) -> bool:
    """Whether a male that breeds with the species can have all of the moves. His own father is taken on trust."""
    mod, gen = "gen2" if mod == "gen1" else mod, max(gen, 2)
    groups = frozenset(facts(mod, "species", species).get("eggGroups", ()))
    if len(moves) < 2 or gen >= 6 or _SMEARGLES_GROUP in groups:
        return True
    for father in _males(mod, gen, groups):
        stages = father.get("learnsFrom", ())
        hows = [{way.how for key in stages for way in ways_to_learn(mod, key, move) if way.gen <= gen} for move in moves]
        # One who has them all as egg moves helps only if he can get them from another egg group.
        if all(hows) and (any(each != {EGG} for each in hows) or not groups.issuperset(father["eggGroups"])):
            return True
    return False
