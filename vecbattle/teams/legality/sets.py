"""Checks one set on its own."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache

from vecbattle.dex.generations import is_champions, uses_dvs
from vecbattle.dex.ids import to_id
from vecbattle.dex.rule_tables import Entry
from vecbattle.teams.generations import NO_ABILITY
from vecbattle.teams.legality.clauses import set_clause_problems
from vecbattle.teams.legality.facts import facts
from vecbattle.teams.legality.formes import settle_forme
from vecbattle.teams.legality.histories import history_problems, listed
from vecbattle.teams.legality.members import TeamMember, team_member
from vecbattle.teams.legality.rules import TeamRules
from vecbattle.teams.legality.stats import level_problems, stat_problems
from vecbattle.teams.sets import PokemonSet

_LONGEST_NICKNAME = 18  # in UTF-16 units
_NO_HIDDEN_POWER = ("Normal", "Fairy", "Stellar")
# What these rules say of a species, move or item that they refuse.
_REFUSALS = {
    "littlecup": "must be the first stage of a line that evolves",
    "notfullyevolved": "must be able to evolve",
    "natdexmod": "is not in the National Dex",
    "gen9championsnatdexdraft": "is not in the National Dex",
}
# These give way to a rule that allows the thing by name.
_WAIVABLE = ("gemsclause", "hackmonsformelegality", "natdexmod", "gen9championsnatdexdraft")


def _objection(
    rules: TeamRules, names: Iterable[str], entry: Entry, whole_kind: str, refused: Entry | None = None
) -> str:
    names = list(names)
    for needed in (refused or entry).get("refusedBy", ()):
        rule = needed.partition("+")[0]
        if rules.in_force.issuperset(needed.split("+")) and not (rule in _WAIVABLE and rules.allows(names[0])):
            return _REFUSALS.get(rule) or f"is banned by {rules.name_of(rule)}"
    return rules.objection(names, entry, whole_kind)


def _species_problems(member: TeamMember) -> Iterator[str]:
    rules, species, final = member.rules, member.species, member.final_forme
    # The crowned formes stand alone, so that allowing Zamazenta does not allow its crowned forme.
    names = [f"pokemon:{each['id']}" for each in ((final,) if final.get("forme") == "Crowned" else (species, final))]
    if final is not species and ("isMega" in final or "isPrimal" in final) and rules.ban_on("tag:mega"):
        names.append("tag:mega")
    if member.gigantamax:
        names += filter(rules.ban_on, (f"pokemon:{final['id']}gmax", "tag:gigantamax"))
    base = facts(rules.mod, "species", to_id(species["baseSpecies"]))
    # Allowing a species does not bring in a forme that the generation lacks.
    if rules.ban_on(family := f"basepokemon:{base['id']}") or base.get("nonstandard") == species.get("nonstandard"):
        names.append(family)
    if objection := _objection(rules, names, final, "allpokemon", species):
        is_same = member.given.species == final["name"]
        yield (
            f"{member.name} {objection}." if is_same else f"{member.name} counts as {final['name']}, which {objection}."
        )
    is_unreleased = "gmaxUnreleased" in final and rules.ban_on("tag:unobtainable")
    if member.gigantamax and ("canGigantamax" not in final or is_unreleased):
        yield f"{member.name} cannot have the Gigantamax Factor."


def _item_problems(member: TeamMember) -> Iterator[str]:
    rules, item = member.rules, member.item
    if not item:
        if objection := rules.ban_on("item:noitem"):
            yield f"{member.name} holds no item, which {objection}."
    elif objection := _objection(rules, [f"item:{item['id']}"], item, "allitems"):
        yield f"{member.name} holds {item['name']}, which {objection}."
    elif (rules.gen, item["id"]) == (4, "griseousorb") and rules.has("obtainablemisc"):
        if member.species["baseSpecies"] != "Giratina":
            yield f"{member.name} cannot hold the Griseous Orb, as only Giratina can in Gen 4."


def _hidden_ability_problems(member: TeamMember) -> Iterator[str]:
    rules, species, ability = member.rules, member.species, member.ability
    # "Past" marks one that only an earlier generation gave out.
    unreleased = species.get("unreleasedHidden")
    is_missing = (
        unreleased and rules.ban_on("unreleased") and not (unreleased == "Past" and rules.first_gen < rules.gen)
    )
    needs_virtual_console = rules.gen == 7 and species["id"] in ("raikou", "entei", "suicune")
    is_late_flower = rules.gen == 6 and ability == "Symbiosis" and species.get("forme") in ("Orange", "White")
    if is_missing or is_late_flower or (needs_virtual_console and rules.first_gen > 1):
        yield f"{member.name} cannot be obtained with {ability} in {rules.format.name}."
    is_male_only = "maleOnlyHidden" in species
    if rules.gen == 5 and member.level < 10 and (is_male_only or member.gender == "N"):
        yield f"{member.name} must be at least level 10 to have {ability}."
    if is_male_only and member.gender not in ("", "M"):
        yield f"{member.name} must be male to have {ability}."


def _ability_problems(member: TeamMember) -> Iterator[str]:
    rules, own = member.rules, [name for name in member.species["abilities"].values() if name] or [NO_ABILITY]
    if rules.has("obtainableabilities") and not uses_dvs(rules.mod):
        if member.ability not in own and member.ability == member.final_forme["abilities"].get("0"):
            member.ability = own[0]  # a Mega may be given with the ability that it will have
        elif member.ability not in own or member.ability == NO_ABILITY:
            yield f"{member.name} cannot have {member.ability}; it can have {listed(own, 'or')}."
        elif member.has_hidden_ability:
            yield from _hidden_ability_problems(member)
    key = to_id(member.ability)
    if objection := rules.objection([f"ability:{key}"], facts(rules.mod, "abilities", key), "allabilities"):
        yield f"{member.name} has {member.ability}, which {objection}."


def _move_problems(member: TeamMember) -> Iterator[str]:
    rules, name = member.rules, member.name
    if not 1 <= len(member.moves) <= (most := rules.format.max_move_count):
        yield f"{name} has {len(member.moves)} moves, and must have from 1 to {most}."
    for key, count in Counter(member.moves).items():
        move = facts(rules.mod, "moves", key)
        if objection := _objection(rules, [f"move:{key}"], move, "allmoves"):
            yield f"{name} knows {move['name']}, which {objection}."
        if count > 1 and rules.has("obtainablemisc"):
            yield f"{name} has {move['name']} more than once."


def _detail_problems(member: TeamMember) -> Iterator[str]:
    rules, given, name = member.rules, member.given, member.name
    if len(given.name.encode("utf-16-le")) > 2 * _LONGEST_NICKNAME:
        yield f"{name} has a nickname of over {_LONGEST_NICKNAME} characters."
    if member.hidden_power in _NO_HIDDEN_POWER:
        yield f"{name} cannot have Hidden Power {member.hidden_power}, as there is no such thing."
    nature = given.nature or "Serious"
    if not uses_dvs(rules.mod) and (objection := rules.ban_on(f"nature:{to_id(nature)}")):
        yield f"{name} has the nature {nature}, which {objection}."
    terastallizes = rules.gen == 9 and not is_champions(rules.mod) and not rules.has("terastalclause")
    required = member.species.get("requiredTeraType")
    if terastallizes and required and given.tera_type not in ("", required) and rules.has("obtainablemisc"):
        yield f"{name} must have the Tera type {required}."


@lru_cache(maxsize=4096)
def checked_member(rules: TeamRules, given: PokemonSet) -> tuple[TeamMember, tuple[str, ...]]:
    """The set as the validator sees it, and its problems."""
    member = team_member(rules, given)
    problems = [*level_problems(member), *settle_forme(member)]
    for check in (_species_problems, _item_problems, _ability_problems, _move_problems, _detail_problems):
        problems += check(member)
    if rules.ban_on("nonexistent"):
        problems += stat_problems(member)
    is_absent = "nonexistent" in member.species.get("banTags", ()) and problems
    if len(member.moves) <= rules.format.max_move_count and not is_absent:
        problems += history_problems(member)
    return member, (*problems, *set_clause_problems(member))
