"""Works out which Pokémon of a species can have come by a move."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from vecbattle.dex.files import table
from vecbattle.dex.ids import to_id
from vecbattle.dex.rule_tables import Entry
from vecbattle.teams.legality.facts import Way, events_of, facts, learnset, ways_to_learn
from vecbattle.teams.legality.members import TeamMember
from vecbattle.teams.legality.origins import DREAM_WORLD, EGG, EVENT, TRANSFER, SetOrigin, event_origins

# A Pokémon must forget these to leave the generation.
_KEPT_HMS = {
    3: ("cut", "fly", "surf", "strength", "flash", "rocksmash", "waterfall", "dive"),
    4: ("cut", "fly", "surf", "strength", "rocksmash", "waterfall", "rockclimb"),
}


@dataclass
class MoveSources:
    """Any Pokémon that has been in a generation up to `taught_until` can have the move, and so can these `origins`."""

    move: str
    taught_until: int = 0
    origins: set[SetOrigin] = field(default_factory=set)
    only_stage: str = ""  # the earlier stage that must learn it, if the species itself cannot
    needs_father: bool = False  # it is an egg move from the time when only fathers passed them on
    needs_forme: bool = False  # it is learned by changing forme, so it excludes others that are
    lowest_level: int = 0  # at which a way that the Pokémon is too young for would teach it

    def __bool__(self) -> bool:
        return bool(self.taught_until or self.origins)

    def admits(self, origin: SetOrigin) -> bool:
        return origin.gen <= self.taught_until or origin in self.origins


def _can_sketch(member: TeamMember, move: Entry) -> bool:
    is_too_new = member.rules.gen == 8 and move["gen"] >= 8 and not member.rules.has("sketchpostgen7moves")
    return not (is_too_new or "nosketch" in move.get("flags", ()) or "isZ" in move or "isMax" in move)


def _travels(member: TeamMember, stage: Entry, move: str, way: Way) -> bool:
    """Whether the move and the member's ability can both come from the way's generation into the format's."""
    rules, species = member.rules, member.species
    is_earlier_stage = stage["baseSpecies"] != species["baseSpecies"]
    if any(way.gen <= gen < rules.gen and move in moves for gen, moves in _KEPT_HMS.items()):
        return stage.get("nonstandard") == "CAP"
    if species.get("evoRegion") == "Alola" and is_earlier_stage and way.gen >= 8:  # it cannot go back there to evolve
        return rules.gen >= 9 and way.how == EGG
    if member.has_hidden_ability and rules.gen < 8 and way.gen < min(rules.gen, 7):
        return "H" in table(f"gen{way.gen}/species")[species["id"]]["abilities"]
    if 3 <= rules.gen < 6 and not is_earlier_stage and rules.has("obtainableabilities"):  # evolving can change it
        return bool(facts(rules.mod, "abilities", to_id(member.ability))["gen"] <= way.gen)
    return True


def _usable_ways(member: TeamMember, stage: Entry, move: str) -> Iterator[Way]:
    rules = member.rules
    ways = ways_to_learn(rules.mod, stage["id"], move)
    if "sketch" in learnset(rules.mod, stage["id"]) and _can_sketch(member, facts(rules.mod, "moves", move)):
        ways += ways_to_learn(rules.mod, stage["id"], "sketch")
    if stage["id"] in member.species.get("eggMovesFrom", ()):
        ways = [way for way in ways if way.how == EGG and way.gen >= 9]
    # Gen 9 recalls any move from an earlier game that it could teach itself.
    first_gen = 1 if rules.gen >= 9 and any(way.gen == 9 and way.how != EVENT for way in ways) else rules.first_gen
    return (way for way in ways if first_gen <= way.gen <= rules.last_gen and _travels(member, stage, move, way))


def _early_origins(member: TeamMember, stage: Entry, gen: int) -> list[SetOrigin]:
    """Those that have a level-up move before its level."""
    rules, egg = member.rules, SetOrigin(gen, EGG, stage["id"] * ("prevo" in stage))
    if "canHatch" not in stage or gen < 2:
        return []
    if gen == 3 and rules.has("pomegglitchclause") and member.level >= 5:  # an egg can then battle, and learn
        events = zip(event_origins(rules.mod, stage["id"]), events_of(rules.mod, stage["id"]), strict=True)
        return [egg, *(origin for origin, event in events if "emeraldEventEgg" in event)]
    has_two_parents = stage.get("gender") in (None, "F") or "hasMother" in stage
    return [egg] if has_two_parents else []


def _origins(member: TeamMember, stage: Entry, way: Way) -> list[SetOrigin]:
    if way.how == "L":
        return _early_origins(member, stage, way.gen)
    if way.how == TRANSFER:
        return [SetOrigin(way.gen, TRANSFER)] if member.rules.first_gen < way.gen else []
    is_named = way.how in (EVENT, DREAM_WORLD) or "prevo" in stage
    return [SetOrigin(way.gen, way.how, stage["id"] * is_named, way.number)]


def move_sources(member: TeamMember, move: str) -> MoveSources:
    rules, species, found = member.rules, member.species, MoveSources(move)
    can_go_back = False  # to Gen 1
    for key in (*species.get("learnsFrom", ()), *species.get("eggMovesFrom", ())):
        stage = facts(rules.mod, "species", key)
        can_go_back |= stage["gen"] == 1 == facts(rules.mod, "moves", move)["gen"] and rules.gen <= 2
        if not found and stage["baseSpecies"] != species["baseSpecies"]:
            found.only_stage = key
        for way in _usable_ways(member, stage, move):
            # From Gen 8 on, one Pokémon can teach another an egg move.
            is_taught = way.how in "MR" or (way.how == "L" and member.level >= way.number)
            if is_taught or (way.how == EGG and way.gen >= 8):
                if way.gen == rules.gen and way.how != "R" and not found.only_stage:
                    return MoveSources(move, rules.last_gen)
                found.taught_until = max(found.taught_until, way.gen)
                found.needs_forme |= way.how == "R"
                continue
            origins = _origins(member, stage, way)
            found.origins.update(origins, (each._replace(gen=1) for each in origins if can_go_back))
            found.needs_father |= way.how == EGG and way.gen < 6
            if way.how == "L":
                found.lowest_level = min(way.number, found.lowest_level or way.number)
    found.needs_father &= not found.taught_until and not found.lowest_level
    return found
