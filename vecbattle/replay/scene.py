"""Feeds a log to the tracker. The tracker runs as plain Python here, so a replay compiles nothing."""

import json
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from vecbattle.dex.ids import Ability
from vecbattle.dex.variants import SHAPE
from vecbattle.engine.state.queries import family_of
from vecbattle.engine.state.records import Line, Record
from vecbattle.protocol.reading_lines import ProtocolError, ProtocolLine, side_named
from vecbattle.replay.names import OpenParser
from vecbattle.teams import TeamError
from vecbattle.teams.builds import MOVE_SLOTS, TEAM_SIZE
from vecbattle.teams.packed import unpack_line
from vecbattle.tracking.fields import place_in
from vecbattle.tracking.illusions import see_through, tell_lookalikes_apart
from vecbattle.tracking.places import larger_view, side_at, team_at
from vecbattle.tracking.roster import add_member, details_of, members_on_field, set_health, species_in
from vecbattle.tracking.state import PokemonFacts, member_at
from vecbattle.tracking.tracker import track_record

_SLOT_LIMIT, _MEMBER_LIMIT = 3, 48  # a side's; Custom Game allows 24 Pokémon


class Scene:
    """A log with requests shows those players' whole teams from the start."""

    def __init__(self, requests: Iterable[str] = ()) -> None:
        self.view, self.parser = larger_view(SHAPE.sides, _SLOT_LIMIT, _MEMBER_LIMIT + 1), OpenParser(_SLOT_LIMIT)
        self.view.slots, self.view.exact_hp, self.view.detailed = 1, True, True
        self.title, self.players = "", [f"Player {side + 1}" for side in range(SHAPE.sides)]
        self._record, self._listed = Record(), set[int]()
        for team in self.view.teams:
            team.size = TEAM_SIZE
        for text in requests:
            with suppress(ValueError, KeyError, TypeError, AttributeError, RecursionError):  # they are only a help
                self._list_team(json.loads(text)["side"])

    def _list_team(self, side: dict[str, Any]) -> None:
        if (index := side_named(side["id"])) in self._listed:
            return
        self._listed.add(index)
        team = self.view.teams[index]
        for entry in side["pokemon"]:
            self.parser.parse(
                ProtocolLine("switch", [entry["ident"], entry["details"], entry["condition"]]), self._record
            )
            seen = team.members[add_member(team, self._record.tokens[1])]
            set_health(self.view, seen, self._record.tokens[2])
            self._show_set(seen, entry["item"], entry["baseAbility"], entry["moves"])
        team.previewed, team.size = True, team.count or TEAM_SIZE

    def _show_set(self, seen: PokemonFacts, item: str, ability: str, moves: Iterable[str]) -> None:
        seen.item = seen.first_item = self.parser.id_of("item", item)
        seen.ability = self.parser.id_of("ability", ability)
        for slot, move in zip(range(MOVE_SLOTS), moves, strict=False):
            seen.moves[slot] = self.parser.id_of("move", move)

    def apply(self, line: ProtocolLine) -> bool:
        """False for a line that cannot be read."""
        try:
            if line.kind == "tier" and line.fields:
                self.title = line.fields[0]
            elif line.kind == "player" and any(line.fields[1:2]):
                self.players[side_named(line.fields[0])] = line.fields[1]
            elif line.kind == "showteam":
                team = self.view.teams[side_named(line.field(0))]
                for seen, shown in zip(
                    team.members[: team.count], unpack_line("|".join(line.fields[1:])), strict=False
                ):
                    self._show_set(seen, shown.item, shown.ability, shown.moves)
            elif line.kind != "poke" or side_named(line.field(0)) not in self._listed:
                self._track(line)
        except (ProtocolError, TeamError):
            return False
        for side, team in enumerate(self.view.teams):
            if team.count > _MEMBER_LIMIT:
                raise ValueError(f"the log gives p{side + 1} more than {_MEMBER_LIMIT} Pokémon")
        return True

    def _track(self, line: ProtocolLine) -> None:
        view, record = self.view, self._record
        if not self.parser.parse(line, record):
            return
        place = place_in(view, record.tokens[0] & 0xFFFF) if record.line in (Line.SWITCH, Line.DRAG) else -1
        if place >= 0:
            view.slots = max(view.slots, place % _SLOT_LIMIT + 1)
            self._match_foreign_forme(place, species_in(record.tokens[1]))
        track_record(view, record, self.parser.benched_family(line, view))
        if place >= 0:
            self._find_illusion(place)

    def _match_foreign_forme(self, place: int, species: int) -> None:
        """The dex does not know the families of the species that it cannot play, and team preview hides some formes."""
        team, base = team_at(self.view, place), self.parser.names[species].partition("-")[0]
        for seen in team.members[: 0 if family_of(species) else team.count]:
            if not seen.appeared and not family_of(seen.species) and self.parser.names[seen.species] == base:
                seen.family = species

    def _find_illusion(self, place: int) -> None:
        """An Illusion's player is shown its true maximum HP."""
        view, side, max_hp = self.view, side_at(self.view, place), member_at(self.view, place).max_hp
        if side in self._listed and view.spots[place].before.max_hp != max_hp:
            for index, seen in enumerate(view.teams[side].members[: view.teams[side].count]):
                is_benched = seen.percent and not members_on_field(view, side) >> index & 1
                if is_benched and (seen.ability, seen.max_hp) == (Ability.ILLUSION, max_hp):
                    see_through(view, place, details_of(seen))
                    return
        tell_lookalikes_apart(view)
