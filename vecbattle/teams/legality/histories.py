"""Checks that one Pokémon can have come by all of a set: its species at its level, its ability and its moves."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from vecbattle.dex.generations import is_champions
from vecbattle.dex.rule_tables import Entry
from vecbattle.teams.legality.breeding import has_father
from vecbattle.teams.legality.facts import facts, family_line
from vecbattle.teams.legality.learning import MoveSources, move_sources
from vecbattle.teams.legality.members import TeamMember
from vecbattle.teams.legality.origins import (
    DREAM_WORLD,
    EGG,
    EVENT,
    LETS_GO,
    VIRTUAL_CONSOLE,
    SetOrigin,
    could_be_from_go,
    described,
    event_origins,
    unmet_terms,
)
from vecbattle.teams.legality.rules import team_rules

_ONLY_IN_GO = ("meltan", "melmetal", "gimmighoulroaming")
_FIRST_HIDDEN_ABILITIES = 5


def listed(names: Iterable[str], joint: str = "and") -> str:
    *others, last = names
    return f"{', '.join(others)} {joint} {last}" if others else last


def _sources(member: TeamMember, move: str) -> MoveSources:
    if is_champions(member.rules.mod) and member.rules.has("gen9championsnatdexdraft"):
        outside = replace(member, rules=team_rules("gen9nationaldexag"))
        outside.become(member.species["id"])
        if move_sources(outside, move):
            return MoveSources(move, member.rules.last_gen)
    return move_sources(member, move)


class _Lives:
    """The ways in which one Pokémon can have all of some moves.

    It can be an ordinary one from any generation up to `ordinary_until`, or have one of the `origins`.
    """

    def __init__(self, member: TeamMember, moves: list[MoveSources]) -> None:
        self.member, self.moves, mod = member, moves, member.rules.mod
        self.ordinary_until = min((move.taught_until for move in moves), default=member.rules.last_gen)
        origins = {origin for move in moves for origin in move.origins}
        if member.species["id"] == "melmetal" and member.gigantamax:  # Max Soup does not work on it
            self.ordinary_until, origins = 0, set(event_origins(mod, "melmetal")[:1])
        self.origins = sorted(each for each in origins if all(move.admits(each) for move in moves))
        stages = [facts(mod, "species", move.only_stage) for move in moves if move.only_stage]
        if stages:
            self._start_as(min(stages, key=lambda stage: len(family_line(mod, stage))))
        needs_gen_4 = {move.move for move in moves if move.taught_until <= 4 < member.rules.gen and not move.origins}
        # Each of the two is an HM in one of Gen 4's regions, and the Pokémon must leave from one.
        if sum(move.needs_forme for move in moves) > 1 or {"defog", "whirlpool"} <= needs_gen_4:
            self.ordinary_until, self.origins = 0, []

    def __bool__(self) -> bool:
        return bool(self.ordinary_until or self.origins)

    def _start_as(self, stage: Entry) -> None:
        def is_early_enough(origin: SetOrigin) -> bool:
            if origin.kind == EVENT or not origin.species:
                return origin.species in ("", stage["id"])
            return bool(facts(self.member.rules.mod, "species", origin.species).get("prevo") != stage["id"])

        self.origins = list(filter(is_early_enough, self.origins))
        if self.member.rules.gen > 2:
            self.keep_from(stage["gen"])
            self.origins = [each for each in self.origins if each != VIRTUAL_CONSOLE or stage["gen"] <= 2]

    def keep_from(self, gen: int) -> None:
        self.ordinary_until *= self.ordinary_until >= gen
        self.origins = [origin for origin in self.origins if origin.gen >= gen]

    def needing(self, origin: SetOrigin) -> list[str]:
        """The names of the moves that it has only by this origin."""
        return [self.member.move_name(move.move) for move in self.moves if move.taught_until < origin.gen]

    def objection(self, origin: SetOrigin) -> str:
        """Why the member cannot have the origin, to follow "it must", or else nothing."""
        member = self.member
        if unmet := list(unmet_terms(member, origin)):
            return listed(unmet)
        if origin.kind == DREAM_WORLD and len(self.needing(origin)) > 1:
            return "have only one such move"
        if origin.kind == EGG:
            inherited = frozenset(move.move for move in self.moves if move.needs_father)
            if member.has_hidden_ability and "maleOnlyHidden" in member.species:
                return f"have another ability than {member.ability}, which cannot be bred"
            if not has_father(member.rules.mod, member.species["id"], origin.gen, inherited):
                return "have a father who knows them all, and there is none"
        return ""

    def nearest(self, origins: list[SetOrigin]) -> tuple[SetOrigin, str]:
        """The origin that the member is nearest to fitting, and the objection to it."""
        objections = ((origin, self.objection(origin)) for origin in reversed(origins))
        return min(objections, key=lambda pair: (pair[0].gen > self.member.rules.last_gen, len(pair[1])))

    def could_start_in_go(self) -> bool:
        """One from Pokémon GO goes to Let's Go or to Gen 8, and no further back."""
        return all(move.admits(LETS_GO) for move in self.moves) and could_be_from_go(self.member)

    def could_start_in(self, origin: SetOrigin) -> bool:
        """Whether it is early enough for the moves."""
        latest = max([self.ordinary_until, *(each.gen for each in self.origins)])
        gen = 2 if origin == VIRTUAL_CONSOLE else origin.gen
        return not latest or gen <= latest or self.member.rules.gen <= 2


def _clash(member: TeamMember, moves: list[MoveSources]) -> list[str]:
    """The names of as few of the moves as still cannot go together."""
    for move in list(moves):
        if not _Lives(member, fewer := [other for other in moves if other is not move]):
            moves = fewer
    return [member.move_name(move.move) for move in moves]


def _too_young(member: TeamMember, lives: _Lives) -> Iterator[str]:
    """Only an event, or a game with other rules, gives an evolved Pokémon below the level at which it evolves."""
    line = family_line(member.rules.mod, member.species)
    place, stage = next((place, each) for place, each in enumerate(line) if member.level < each.get("evoLevel", 0))
    stages = [each["id"] for each in line[: place + 1]]
    origins = [each for each in lives.origins if each == LETS_GO or (each.kind == EVENT and each.species in stages)]
    if lives.ordinary_until or not lives.origins:
        origins += filter(
            lives.could_start_in, (each for key in stages for each in event_origins(member.rules.mod, key))
        )
    if not lives.could_start_in_go() and all(map(lives.objection, origins)):
        yield f"{member.name} must be at least level {stage['evoLevel']} to have evolved."


def _origin_problems(member: TeamMember, lives: _Lives) -> Iterator[str]:
    rules, species = member.rules, member.species
    is_strict = rules.has("obtainablemisc")
    lowest = species.get("lowestWildLevel", 0) if is_strict and rules.last_gen == 1 else 0
    if member.level < lowest:
        yield f"{member.name} cannot be found below level {lowest} in Gen 1."
    if (
        is_strict
        and not lowest
        and any(member.level < each.get("evoLevel", 0) for each in family_line(rules.mod, species))
    ):
        yield from _too_young(member, lives)
    elif lives.origins and not lives.ordinary_until:
        origin, objection = lives.nearest(lives.origins)
        if objection and not (species["id"] == "mew" and lives.could_start_in_go()):
            moves = listed(lives.needing(origin) or ["its Gigantamax Factor"])
            yield f"{member.name} gets {moves} from {described(member, origin)}, so it must {objection}."
    elif is_strict and "onlyFromEventsOf" in species and not lives.could_start_in_go():
        origins = event_origins(rules.mod, species["onlyFromEventsOf"])
        origins += [VIRTUAL_CONSOLE] * (species["gen"] <= 2 and rules.gen >= 7)
        if not (origins := list(filter(lives.could_start_in, origins))):
            yield f"{member.name} comes only from events, and none is early enough for its moves."
        elif (nearest := lives.nearest(origins))[1]:
            place = described(member, nearest[0])
            yield f"{member.name} comes only from events; to be from the nearest, {place}, it must {nearest[1]}."
    if is_strict and species["id"] in _ONLY_IN_GO and "fromGo" in species and not lives.could_start_in_go():
        yield f"{member.name} comes only from Pokémon GO, where it cannot have that level, IVs, moves or colour."


def history_problems(member: TeamMember) -> Iterator[str]:
    rules, name = member.rules, member.name
    sources = [_sources(member, move) for move in member.moves] if rules.has("obtainablemoves") else []
    for move in sources:
        if not move:
            reason = f"before level {move.lowest_level}" if move.lowest_level else f"in {rules.format.name}"
            with_ability = move_sources(
                replace(member, ability=member.species["abilities"].get("0") or member.ability), move.move
            )
            reason = f"and also have {member.ability}" if with_ability else reason
            yield f"{name} cannot learn {member.move_name(move.move)} {reason}."
    moves = list(filter(None, sources))
    if not (lives := _Lives(member, moves)):
        yield f"{name} cannot have {listed(_clash(member, moves))} together, as no one Pokémon can get them all."
        return
    if member.has_hidden_ability and sources:
        lives.keep_from(_FIRST_HIDDEN_ABILITIES)
        if not lives and rules.gen < 8:  # there was no Ability Patch
            yield f"{name} cannot have {member.ability} with moves from before Gen {_FIRST_HIDDEN_ABILITIES}."
            return
    yield from _origin_problems(member, lives)
