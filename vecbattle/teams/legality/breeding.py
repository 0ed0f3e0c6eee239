"""Before Gen 6, all of a Pokémon's egg moves had to come from its father."""

from functools import cache, lru_cache

from vecbattle.dex.files import table
from vecbattle.dex.rule_tables import Entry
from vecbattle.teams.legality.facts import facts, ways_to_learn
from vecbattle.teams.legality.origins import EGG

_SMEARGLES_GROUP = "Field"


@cache
def _males(mod: str, gen: int, groups: frozenset[str]) -> list[Entry]:
    known = (key for key, entry in table(f"{mod}/species").items() if entry.get("gen", 0) <= gen)
    return [
        each
        for each in (facts(mod, "species", key) for key in known)
        if each.get("gender", "M") == "M" and each.get("nonstandard") != "CAP" and groups & {*each.get("eggGroups", ())}
    ]


def _hows(mod: str, species: Entry, gen: int, move: str) -> set[str]:
    ways = (way for stage in species.get("learnsFrom", ()) for way in ways_to_learn(mod, stage, move))
    return {way.how for way in ways if way.gen <= gen}


@lru_cache(maxsize=4096)
def has_father(mod: str, species: str, gen: int, moves: frozenset[str], generations: int = 2) -> bool:
    """Whether a male that breeds with the species can have all of the moves.

    Those that are egg moves for him too must come from his own father. Like Showdown, this looks no further back.
    """
    mod, gen = "gen2" if mod == "gen1" else mod, max(gen, 2)
    groups = frozenset(facts(mod, "species", species).get("eggGroups", ()))
    if len(moves) < 2 or gen >= 6 or _SMEARGLES_GROUP in groups:
        return True
    for father in _males(mod, gen, groups) if generations else ():
        hows = {move: _hows(mod, father, gen, move) for move in moves}
        inherited = frozenset(move for move in moves if hows[move] == {EGG})
        if all(hows.values()) and has_father(mod, father["id"], gen, inherited, generations - 1):
            return True
    return False
