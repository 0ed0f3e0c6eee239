"""Where a Pokémon can have come from, and what each origin fixes about it."""

from collections.abc import Iterator
from typing import NamedTuple

from vecbattle.dex.files import table
from vecbattle.dex.ids import STAT_IDS, Stat, to_id
from vecbattle.dex.names import STAT_LABELS
from vecbattle.dex.rule_tables import Entry
from vecbattle.dex.spreads import IVS
from vecbattle.teams.generations import hidden_power_of
from vecbattle.teams.legality.facts import events_of, facts
from vecbattle.teams.legality.members import TeamMember

EGG, EVENT, DREAM_WORLD, TRANSFER = "ESDV"
_TYPES_WITH_FIVE_PERFECT_IVS = ("", "Steel", "Electric", "Ice", "Dragon", "Dark")
_MOST_FROM_VITAMINS = 100


class SetOrigin(NamedTuple):
    """A start in life that gives moves which cannot be taught later."""

    gen: int  # the earliest that it can visit: 1 for a Pokémon of Gen 2 that can be traded back
    kind: str
    species: str = ""  # at that time; empty for the egg of a first stage, and for a transfer
    event: int = 0


VIRTUAL_CONSOLE, LETS_GO = SetOrigin(7, TRANSFER), SetOrigin(8, TRANSFER)


def event_origins(mod: str, species: str) -> list[SetOrigin]:
    return [SetOrigin(each["generation"], EVENT, species, place) for place, each in enumerate(events_of(mod, species))]


def described(member: TeamMember, origin: SetOrigin) -> str:
    if origin.kind == EVENT:
        return f"a Gen {events_of(member.rules.mod, origin.species)[origin.event]['generation']} event"
    places = {VIRTUAL_CONSOLE: "the Virtual Console", LETS_GO: "Let's Go"}
    return f"a Gen {max(origin.gen, 2)} egg" if origin.kind == EGG else places.get(origin, "the Dream World")


def could_be_from_go(member: TeamMember) -> bool:
    limits = member.species.get("fromGo", (None, None))[member.given.shiny]
    if not limits:
        return False
    (level, lowest_iv), ivs = limits, member.given.ivs
    # It has one IV for both attacks and one for both defenses. All but Speed arrive odd.
    pairs = ({ivs[Stat.ATK], ivs[Stat.SPA]}, {ivs[Stat.DEF], ivs[Stat.SPD]})
    are_paired = all(len(pair) == 1 or (member.can_hyper_train and IVS.highest in pair) for pair in pairs)
    return member.level >= level and are_paired and all(iv % 2 and iv >= lowest_iv for iv in ivs[: Stat.SPE])


def _terms(member: TeamMember, origin: SetOrigin) -> Entry:
    """In the form of an event. `shiny` is True if it must be, and 1 if it may be."""
    species = member.species
    if origin.kind == EVENT:
        return events_of(member.rules.mod, origin.species)[origin.event]
    if origin.kind == EGG:
        return {"generation": origin.gen, "level": 5 if origin.gen in (2, 3) else 1}
    if origin.kind == DREAM_WORLD:
        return {"generation": 5, "level": 10, "isHidden": "H" in table("gen5/species")[species["id"]]["abilities"]}
    is_mew = species["id"] == "mew"
    if origin == LETS_GO:
        return {"generation": 8, "perfectIVs": 3} if is_mew else {"generation": 8, "shiny": 1}
    sent = species["prevo" if species["gen"] > 2 and "prevo" in species else "id"]
    level, perfect = {"mew": (5, 5), "celebi": (30, 5)}.get(species["id"], (3, 3))
    is_hidden = "H" in table("gen7/species")[sent]["abilities"]
    return {"generation": 2, "level": level, "perfectIVs": perfect, "isHidden": is_hidden, "shiny": int(not is_mew)}


def _iv_needs(member: TeamMember, terms: Entry) -> Iterator[str]:
    ivs, fixed, power_type = member.given.ivs, terms.get("ivs", {}), member.hidden_power
    for stat, label, iv in zip(STAT_IDS, STAT_LABELS, ivs, strict=False):
        if fixed.get(stat, iv) != iv and not (member.can_hyper_train and iv == IVS.highest):
            yield f"have a {label} IV of {fixed[stat]}"
    if len(fixed) == len(ivs) and member.can_hyper_train and power_type:
        if (found := hidden_power_of([fixed[stat] for stat in STAT_IDS[:6]], member.rules.mod)) != power_type:
            yield f"have Hidden Power {found}"
    perfect = 0 if fixed else terms.get("perfectIVs", 0)
    if ivs.count(IVS.highest) < perfect:
        yield f"have at least {perfect} IVs of {IVS.highest}"
    if (perfect >= 3 and power_type == "Fighting") or (perfect >= 5 and power_type not in _TYPES_WITH_FIVE_PERFECT_IVS):
        yield f"start with {perfect} perfect IVs, which rules out Hidden Power {power_type}"


def _event_ability(member: TeamMember, origin: SetOrigin, terms: Entry) -> str:
    """The one that it must have before Ability Capsules, or nothing if evolving can have changed its slot."""
    mod, (given,) = member.rules.mod, terms["abilities"]
    if origin.species == member.species["id"]:
        return str(facts(mod, "abilities", to_id(given))["name"])
    second = to_id(facts(mod, "species", origin.species)["abilities"].get("1", ""))
    if not second or facts(mod, "abilities", second)["gen"] > terms["generation"]:
        return ""
    abilities = member.species["abilities"]
    return str(abilities.get("1" if to_id(given) == second else "0", abilities["0"]))


def _ability_needs(member: TeamMember, origin: SetOrigin, terms: Entry) -> Iterator[str]:
    gen, hidden = member.rules.gen, member.species["abilities"].get("H")
    if gen <= 5 and len(terms.get("abilities", ())) == 1 and not terms.get("isHidden"):
        if (ability := _event_ability(member, origin, terms)) not in ("", member.ability):
            yield f"have {ability}"
    # Gen 8's Ability Patch gives a Hidden Ability, and Gen 9's also takes one away.
    if hidden and terms.get("isHidden") and not member.has_hidden_ability and gen <= 8:
        yield f"have {hidden}"
    if member.has_hidden_ability and not terms.get("isHidden") and gen <= 7:
        yield f"have another ability than {hidden}"


def _is_from_vitamins(evs: int) -> bool:
    """Each gives 10, and 2 of the last may be left unsaid since they add nothing."""
    return evs <= _MOST_FROM_VITAMINS and (evs % 10 == 0 or evs % 20 == 8)


def unmet_terms(member: TeamMember, origin: SetOrigin) -> Iterator[str]:
    """What would have to be so, and is not, for the member to have this origin. Each follows "it must"."""
    rules, given, terms = member.rules, member.given, _terms(member, origin)
    if member.level < terms.get("level", 1):
        yield f"be at least level {terms['level']}"
    if origin.kind == EGG:
        return
    if not (rules.first_gen if rules.gen < 8 else 1) <= terms["generation"] <= rules.last_gen or "japan" in terms:
        yield "come from a game that this format leaves out"
    if rules.gen in (3, 4) and terms.get("level") == 100 and not all(map(_is_from_vitamins, given.evs)):
        yield f"have only the EVs that vitamins give, which are tens up to {_MOST_FROM_VITAMINS}"
    is_shiny = given.shiny and rules.gen > 1
    if (terms.get("shiny") is True and not is_shiny) or (is_shiny and not terms.get("shiny")):
        yield "not be shiny" if is_shiny else "be shiny"
    if member.gender and terms.get("gender", member.gender) != member.gender:
        yield f"have the gender {terms['gender']}"
    if rules.gen <= 7 and terms.get("nature") not in (None, given.nature or "Serious"):  # there were no mints
        yield f"have the nature {terms['nature']}"
    yield from _iv_needs(member, terms)
    if rules.has("obtainableabilities") and rules.gen >= 3:
        yield from _ability_needs(member, origin, terms)
