"""The clauses, and the bans on combinations, that look at a whole set or a whole team."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence

from vecbattle.dex.files import table
from vecbattle.dex.ids import to_id
from vecbattle.teams.legality.facts import facts, groups_of
from vecbattle.teams.legality.histories import listed
from vecbattle.teams.legality.members import TeamMember
from vecbattle.teams.legality.rules import Combination, TeamRules

_GROUPED_CLAUSES = (
    "accuracytrapclause",
    "batonpassclause",
    "batonpassstatclause",
    "batonpassstattrapclause",
    "batonpasstrapclause",
    "speedpassclause",
)
_RESTRICTED_LIMITS = {"limitonerestricted": 1, "limittworestricted": 2}
# A player has one of the item that fuses each.
_FUSERS = {
    "kyuremblack": "DNA Splicers",
    "kyuremwhite": "DNA Splicers",
    "necrozmaduskmane": "N-Solarizer",
    "necrozmadawnwings": "N-Lunarizer",
    "calyrexice": "Reins of Unity",
    "calyrexshadow": "Reins of Unity",
}
_TABLES = {"move": "moves", "item": "items", "ability": "abilities", "nature": "natures", "tag": "tags"}


def _things_named(things: Iterable[str]) -> str:
    pairs = (thing.split(":") for thing in things)
    return listed(table(f"gen9/{_TABLES.get(kind, 'species')}").get(key, {}).get("name", key) for kind, key in pairs)


def _names(members: Iterable[TeamMember]) -> str:
    return listed(member.name for member in members)


def _boosts_to_pass(member: TeamMember) -> list[str]:
    passes, boosts, _ = groups_of("oneboostpasserclause")
    return sorted(member.things() & boosts) if member.things() & passes else []


def _combination_problems(combination: Combination, members: Sequence[TeamMember]) -> Iterator[str]:
    things, _, limit, source = combination
    found = [(member, had) for member in members if (had := member.things().intersection(things))]
    count = sum(len(had) for _, had in found)
    if found and (count > limit if limit else set(things) == set().union(*(had for _, had in found))):
        who = f"{_names(member for member, _ in found)} {'has' if len(found) == 1 else 'have'}"
        verdict = f", and {source} allows only {limit}" if limit else f" together, which is banned by {source}"
        yield f"{who} {_things_named(things)}{verdict}."


def set_clause_problems(member: TeamMember) -> Iterator[str]:
    rules, name, things = member.rules, member.name, member.things()
    for combination in rules.combinations:
        if not combination.whole_team and not things.isdisjoint(combination.things):
            yield from _combination_problems(combination, [member])
    for rule in filter(rules.has, _GROUPED_CLAUSES):
        if all(found := [things & group for group in groups_of(rule)]):
            names = _things_named(dict.fromkeys(map(min, found)))
            yield f"{name} has {names} together, which is banned by {rules.name_of(rule)}."
    if rules.has("oneboostpasserclause") and len(boosts := _boosts_to_pass(member)) > 1:
        yield f"{name} can pass the boosts of {_things_named(boosts)}, and One Boost Passer Clause allows only one."
    if rules.has("dynamaxclause") and member.gigantamax:
        yield f"{name} has the Gigantamax Factor, which is banned by Dynamax Clause."
    namesake = table(f"{rules.mod}/species").get(to_id(member.given.name), {})
    if rules.has("nicknameclause") and namesake.get("name", "").lower() == member.given.name.lower() != "":
        if namesake["baseSpecies"] != member.species["baseSpecies"]:
            yield f"{name} is named after another species, which is banned by Nickname Clause."


def _sharing(
    members: Sequence[TeamMember], key: Callable[[TeamMember], Hashable], most: int = 1
) -> Iterator[list[TeamMember]]:
    """Each group of over `most` members that have the same key. A key that is false makes no group."""
    groups = defaultdict(list)
    for member in members:
        groups[key(member)].append(member)
    return (group for shared, group in groups.items() if shared and len(group) > most)


def _nickname(member: TeamMember) -> str:
    namesake = table(f"{member.rules.mod}/species").get(to_id(name := member.given.name), {})
    is_own = namesake.get("baseSpecies") == member.species["baseSpecies"] and namesake["name"].lower() == name.lower()
    return "" if is_own else name


def _lasting_types(member: TeamMember) -> set[str]:
    """Those that it has both before and after any Mega Evolution or Ultra Burst."""
    species, later = member.species, member.item.get("megaStone", {}).get(member.species["name"])
    if member.given.item == "Ultranecrozium Z" and species["baseSpecies"] == "Necrozma":
        later = "Necrozma-Ultra"
    return set(species["types"]) & set(facts(member.rules.mod, "species", to_id(later or species["name"]))["types"])


def _repeat_problems(rules: TeamRules, members: Sequence[TeamMember]) -> Iterator[str]:
    if rules.has("speciesclause"):
        for group in _sharing(members, lambda member: str(member.species.get("num"))):
            yield f"{_names(group)} are of one species, which is banned by Species Clause."
    if rules.has("nicknameclause"):
        for group in _sharing(members, _nickname):
            yield f"{_names(group)} have the same nickname, which is banned by Nickname Clause."
    if rules.item_limit:
        for group in _sharing(members, lambda member: member.given.item, rules.item_limit):
            yield f"{_names(group)} hold {group[0].given.item}, and Item Clause allows only {rules.item_limit}."
    if rules.has("obtainable"):
        for group in _sharing(members, lambda member: _FUSERS.get(member.species["id"])):
            yield f"{_names(group)} are each made with the {_FUSERS[group[0].species['id']]}, which can make only one."
    if rules.has("oneboostpasserclause"):
        for group in _sharing(members, lambda member: bool(_boosts_to_pass(member))):
            yield f"{_names(group)} can each pass a boost, and One Boost Passer Clause allows only one to."
    for rule, most in _RESTRICTED_LIMITS.items():
        if rules.has(rule):
            for group in _sharing(members, lambda member: rules.is_restricted(member.species), most):
                yield f"{_names(group)} are restricted, and {rules.format.name} allows only {most}."


def team_clause_problems(rules: TeamRules, members: Sequence[TeamMember]) -> Iterator[str]:
    yield from _repeat_problems(rules, members)
    for combination in rules.combinations:
        if combination.whole_team:
            yield from _combination_problems(combination, members)
    if rules.has("sametypeclause") and members and not set.intersection(*map(_lasting_types, members)):
        yield f"{_names(members)} have no type in common, which Same Type Clause asks for."
    formes = [member for member in members if member.species["baseSpecies"] == "Deoxys"]
    if rules.gen == 3 and rules.ban_on("nonexistent") and len({member.species["id"] for member in formes}) > 1:
        yield f"{_names(formes)} cannot be together, as each game of Gen 3 has one forme of Deoxys."
    if rules.has("gravitysleepclause"):  # Orbeetle's G-Max move starts Gravity
        setters = [member for member in members if member.species["id"] == "orbeetle" and member.gigantamax]
        moves = ((member, facts(rules.mod, "moves", key)) for member in members for key in member.moves)
        sleepers = [member for member, move in moves if move.get("status") == "slp" and move["accuracy"] != 100]
        if setters and sleepers:
            setter, sleeper = setters[0].name, sleepers[0].name
            yield f"{setter} starts Gravity and {sleeper} causes sleep, which is banned by Gravity Sleep Clause."
