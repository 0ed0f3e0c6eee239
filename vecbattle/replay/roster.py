"""Who is on each team, and who stands where."""

import json
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from vecbattle.dex.files import table
from vecbattle.dex.ids import to_id
from vecbattle.replay.events import Details, Health, Name, details_in, health_in, known_name, name_in
from vecbattle.teams import TeamError
from vecbattle.teams.builds import TEAM_SIZE
from vecbattle.teams.packed import unpack_line


def _entry(species: str) -> dict[str, Any]:
    entry: dict[str, Any] = table("gen9/species").get(to_id(species), {})
    return entry


def family(species: str) -> str:
    name: str = _entry(species).get("baseSpecies") or _entry(species).get("name") or species.partition("-")[0]
    return name


def types_of(species: str) -> tuple[str, ...]:
    return tuple((_entry(species) or _entry(family(species))).get("types", ()))


@dataclass(eq=False)
class Member:
    """Its fields are replaced, never changed in place, so a shallow copy is a snapshot."""

    species: str
    name: str = ""  # empty while it has only been previewed
    level: int = 100
    gender: str = ""
    hp: int = 100
    max_hp: int = 100
    status: str = ""
    tera: str = ""
    item: str = ""
    item_gone: bool = False
    ability: str = ""
    moves: tuple[str, ...] = ()
    appeared: bool = False
    imagined: bool = False  # it turned out to be an Illusion, and nothing else
    # These last while it stays on the field.
    slot: int | None = None
    forme: str = ""
    transformed: bool = False
    changed_types: tuple[str, ...] = ()
    boosts: dict[str, int] = field(default_factory=dict)
    effects: tuple[str, ...] = ()

    @property
    def share(self) -> float:
        return min(1.0, self.hp / self.max_hp)

    @property
    def types(self) -> tuple[str, ...]:
        return self.changed_types or types_of(self.forme or self.species)

    def take_details(self, details: Details) -> None:
        self.species, self.level, self.gender = details.species, details.level, details.gender
        self.tera, self.forme = details.tera or self.tera, ""

    def take_health(self, health: Health | None) -> None:
        if health:
            self.hp, self.max_hp, self.status = health.hp, health.max_hp or self.max_hp, health.status

    def forget_stay(self) -> None:
        self.forme, self.transformed, self.changed_types, self.boosts, self.effects = "", False, (), {}, ()


class Team:
    def __init__(self, side: int) -> None:
        self.player, self.size = f"Player {side + 1}", TEAM_SIZE
        self.members: list[Member] = []
        self.conditions: dict[str, int] = {}  # with their layers
        self._is_listed = False
        self._before: dict[Member, Member] = {}  # each as it was known until it came in, in case it is an Illusion

    @property
    def share(self) -> float:
        """Of the team's HP. Those not seen yet count as whole."""
        return max(0.0, 1 - sum(1 - member.share for member in self.members if not member.imagined) / self.size)

    def in_slot(self, slot: int | None) -> Member | None:
        return next((member for member in self.members if slot is not None and member.slot == slot), None)

    def find(self, name: Name, fainted: bool = False) -> Member | None:
        benched = [member for member in self.members if member.name == name.text and member.slot is None]
        benched.sort(key=lambda member: (not member.hp) != fainted)
        named = [*benched, *(member for member in self.members if member.name == name.text)]
        return self.in_slot(name.slot) or next(iter(named), None)

    def preview(self, details: Details) -> None:
        if not self._is_listed:
            self.members.append(Member(details.species, level=details.level, gender=details.gender))

    def list_members(self, entries: list[dict[str, Any]]) -> None:
        """From the side's first request."""
        if self._is_listed:
            return
        members = []
        for entry in entries:
            members.append(member := Member("", entry["ident"][4:], item=known_name("items", entry["item"])))
            member.take_details(details_in(entry["details"]))
            member.take_health(health_in(entry["condition"]))
            member.ability = known_name("abilities", entry["baseAbility"])
            member.moves = tuple(known_name("moves", move) for move in entry["moves"])
        self.members, self._is_listed = members, True

    def show_sheet(self, packed: str) -> None:
        with suppress(TeamError):
            for member, shown in zip(self.members, unpack_line(packed), strict=False):
                member.item, member.ability, member.moves = shown.item, shown.ability, shown.moves

    def _identify(self, name: str, species: str) -> Member:
        """Nicknames may repeat, and so may species."""
        fitting = [
            member
            for member in self.members
            if member.slot is None and member.name in (name, "") and family(member.species) == family(species)
        ]
        if not fitting:
            self.members.append(Member(species, imagined=True))
            return self.members[-1]
        return min(fitting, key=lambda each: (each.imagined, not each.hp, each.species != species, not each.name))

    def _place(self, name: Name, details: Details) -> Member:
        member = self._identify(name.text, details.species)
        self._before[member] = replace(member)
        member.name, member.slot, member.appeared, member.imagined = name.text, name.slot, True, False
        member.take_details(details)
        return member

    def send_in(self, name: Name, details: Details, health: Health | None) -> Member:
        leaving = self.in_slot(name.slot)
        member = self._place(name, details)
        if leaving:
            leaving.slot = None
            leaving.forget_stay()
        member.take_health(health)
        return member

    def unmask(self, name: Name, details: Details) -> None:
        """What was put down to the Pokémon that an Illusion imitated belongs to another."""
        if not (disguise := self.in_slot(name.slot)):
            return
        stay, before = replace(disguise), self._before[disguise]
        member = self._place(name, details)
        vars(disguise).update(vars(before))
        member.hp, member.max_hp, member.status, member.tera = stay.hp, stay.max_hp, stay.status, stay.tera
        member.boosts, member.effects, member.ability = stay.boosts, stay.effects, "Illusion"
        member.moves = tuple(dict.fromkeys((*member.moves, *stay.moves[len(before.moves) :])))


def list_teams(teams: list[Team], requests: list[str]) -> None:
    """A log with requests shows those players' whole teams from the start."""
    for text in requests:
        with suppress(ValueError, KeyError, TypeError, AttributeError, RecursionError):  # they are only a help
            side = json.loads(text)["side"]
            if name := name_in(side["id"]):
                teams[name.side].list_members(side["pokemon"])
