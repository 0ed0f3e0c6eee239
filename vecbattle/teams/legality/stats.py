"""Checks a set's level, EVs, IVs and Hidden Power."""

from collections.abc import Iterator

from vecbattle.dex.generations import is_champions, uses_dvs
from vecbattle.dex.ids import Stat
from vecbattle.dex.names import STAT_LABELS
from vecbattle.dex.spreads import FULL_EXPERIENCE, IVS
from vecbattle.teams.generations import gender_by_dv, hidden_power_of, with_hp_dv
from vecbattle.teams.legality.members import TeamMember
from vecbattle.teams.legality.origins import could_be_from_go
from vecbattle.teams.sets import HIDDEN_POWER

_MOST_STAT_POINTS = 32
_FULL_SPREADS = (508, 510)
_SLIP = "Showdown takes that for a slip; if it is meant,"
_ADD_ONE = f"{_SLIP} add 1 EV to any stat."


def level_problems(member: TeamMember) -> Iterator[str]:
    if member.level < (lowest := member.rules.format.min_level):
        yield f"{member.name} is level {member.level}, and the lowest allowed is {lowest}."
    if member.level > (highest := member.rules.max_level):
        yield f"{member.name} is level {member.level}, and the highest allowed is {highest}."


def _suspect_spread(member: TeamMember, total: int) -> Iterator[str]:
    """Spreads that the games allow, but that Showdown refuses because they are seldom meant."""
    rules, name = member.rules, member.name
    if total == 0 and member.level > 1 and rules.ev_limit != 0:
        if not is_champions(rules.mod):
            yield f"{name} has no EVs. {_ADD_ONE}"
        elif member.given.nature in ("", "Serious"):
            yield f"{name} has no stat points. {_SLIP} pick a nature such as Hardy."
    elif total in _FULL_SPREADS and rules.ev_limit not in _FULL_SPREADS and not is_champions(rules.mod):
        yield f"{name} has {total} EVs in a format that allows more. {_ADD_ONE}"
    if member.level == 50 != rules.max_level and rules.ev_limit != 0 and total % 4 == 0:
        yield f"{name} is level 50 in a format that allows level {rules.max_level}. {_ADD_ONE}"


def _ev_problems(member: TeamMember) -> Iterator[str]:
    rules, evs = member.rules, member.given.evs
    total = sum(evs if any(evs) or rules.ev_limit is not None else FULL_EXPERIENCE)
    unit = "stat points" if is_champions(rules.mod) else "EVs"
    if rules.ev_limit is not None and total > rules.ev_limit:
        yield f"{member.name} has {total} {unit} in all, and the limit is {rules.ev_limit}."
    if is_champions(rules.mod):
        for stat, points in zip(STAT_LABELS, evs, strict=True):
            if points > _MOST_STAT_POINTS:
                yield f"{member.name} has {points} stat points in {stat}, and the limit is {_MOST_STAT_POINTS}."
    if not rules.is_debug:
        yield from _suspect_spread(member, total)


def _dv_problems(member: TeamMember) -> Iterator[str]:
    given, name = member.given, member.name
    dvs = [iv // 2 for iv in given.ivs]
    if (expected := with_hp_dv(list(given.ivs))[Stat.HP] // 2) != dvs[Stat.HP]:
        yield f"{name} has an HP DV of {dvs[Stat.HP]}, but its other DVs make that {expected}."
    if member.rules.gen == 1:
        return
    for label, values in (("DVs", given.ivs), ("EVs", given.evs)):
        if values[Stat.SPA] != values[Stat.SPD]:
            yield f"{name} must have the same {label} in SpA and SpD."
    if "gender" not in member.species and member.gender not in ("", gender_by_dv(member.species, given.ivs)):
        yield f"{name} has an Attack DV of {dvs[Stat.ATK]}, which gives it the other gender."
    if given.shiny != (dvs[Stat.DEF] == dvs[Stat.SPA] == dvs[Stat.SPE] == 10 and dvs[Stat.ATK] % 4 >= 2):
        yield f"{name} has the DVs of a Pokémon that is {'not shiny' if given.shiny else 'shiny'}."


def _is_within_training(power_type: str, ivs: tuple[int, ...]) -> bool:
    """Hyper Training raises an IV to 31 and keeps the type. Like Showdown, this looks only at Attack and Speed."""
    odd_attack, odd_speed = ivs[Stat.ATK] % 2 == 1, ivs[Stat.SPE] % 2 == 1
    if power_type in ("Fighting", "Rock", "Fire", "Psychic"):
        return not odd_speed or ivs[Stat.SPE] == IVS.highest
    if power_type in ("Poison", "Ghost", "Grass", "Dragon", "Dark"):
        return odd_speed and (odd_attack or power_type != "Dark")
    return odd_speed or odd_attack or power_type not in ("Water", "Ice")


def _hidden_power_problems(member: TeamMember) -> Iterator[str]:
    rules, wanted, ivs = member.rules, member.hidden_power, member.given.ivs
    is_strict = rules.has("obtainablemisc")
    typed = [move for move in member.given.moves if move.startswith(f"{HIDDEN_POWER} ")]
    if is_strict and typed and typed[0] != f"{HIDDEN_POWER} {wanted}":
        yield f"{member.name} has {typed[0]}, but its Hidden Power type is given as {wanted}."
    if member.can_hyper_train or (rules.gen >= 7 and not is_strict):
        if not _is_within_training(wanted, ivs):
            yield f"{member.name} cannot have Hidden Power {wanted} with those IVs, even after Hyper Training."
    elif (found := hidden_power_of(ivs, rules.mod)) != wanted:
        yield f"{member.name} has the IVs of Hidden Power {found}, not {wanted}."


def _legendary_problems(member: TeamMember) -> Iterator[str]:
    """Since Gen 6, a legendary Pokémon is met with three perfect IVs."""
    species = member.species
    is_exempt = species["id"] == "diancie" and not member.given.shiny
    if "hasPerfectIvs" not in species or is_exempt or max(member.rules.first_gen, species["gen"]) < 6:
        return
    if member.hidden_power == "Fighting":
        yield f"{member.name} starts with three perfect IVs, so it cannot have Hidden Power Fighting."
    if member.given.ivs.count(IVS.highest) < 3 and not could_be_from_go(member):
        yield f"{member.name} must have at least three IVs of {IVS.highest}, as it is legendary."


def stat_problems(member: TeamMember) -> Iterator[str]:
    rules = member.rules
    yield from _ev_problems(member)
    if is_champions(rules.mod) and min(member.given.ivs) < IVS.highest:
        yield f"{member.name} must have {IVS.highest} for every IV in Champions."
    if uses_dvs(rules.mod):
        yield from _dv_problems(member)
    if member.hidden_power:
        yield from _hidden_power_problems(member)
    if rules.has("obtainablemisc"):
        yield from _legendary_problems(member)
