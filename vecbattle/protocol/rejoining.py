"""A player who rejoins a battle is sent the whole log and only the latest request. This infers the others."""

from collections import Counter
from dataclasses import dataclass, field

from vecbattle.dex.ids import Ability
from vecbattle.dex.variants import SHAPE
from vecbattle.engine.state.battle import Battle, Mon, mon_at, side_at
from vecbattle.engine.state.queries import family_of
from vecbattle.protocol.reading_lines import ProtocolLine, parse_details, parse_health, side_named
from vecbattle.teams.builds import MOVE_SLOTS, TEAM_SIZE
from vecbattle.tracking.places import place_of
from vecbattle.tracking.state import COUNT_LIMIT, View, Views, Volatile

_NO_PP_SHOWN = (Volatile.LOCKED_MOVE, Volatile.TWO_TURN_MOVE, Volatile.MUST_RECHARGE, Volatile.UPROAR)


@dataclass(eq=False)
class _Appearance:
    """One Pokémon, from when it comes in until it leaves."""

    name: str
    max_hp: int
    unmasked: bool = False
    pp_spent: dict[int, int] = field(default_factory=dict)
    pp_shown: dict[int, int] = field(default_factory=dict)  # as it was on `turn_shown`
    turn_shown: int = 0  # the latest turn whose request had its PP


class MissedRequests:
    """Follows one side through the lines that come before a request."""

    def __init__(self, side: int) -> None:
        self._side = side
        self._preview: list[tuple[int, int, int]] = []
        self._appearances: list[_Appearance] = []
        self._active: dict[int, _Appearance] = {}
        self._swaps: list[tuple[_Appearance, _Appearance]] = []  # pairs that traded places in the party

    def note(self, line: ProtocolLine, view: View) -> None:
        """Takes a line that has been parsed, and that the view has been told."""
        if line.kind == "poke" and side_named(line.fields[0][:2]) == self._side:
            self._preview.append(parse_details(line.fields[1])[:3])
        elif (who := line.ident(0)) and who.side == self._side and who.letter in ("a", "b", "c"):
            self._note_active(line, "abc".index(who.letter) if SHAPE.sides == 2 else 0, who.name)
        for slot, each in self._active.items():
            spot = view.spots[place_of(view, self._side, slot)]
            if spot.standing and not spot.transformed and not spot.mimicked_move:
                each.pp_spent = dict(zip(spot.moves, spot.pp_spent, strict=True))
                if line.kind == "turn" and not any(spot.volatiles[volatile] for volatile in _NO_PP_SHOWN):
                    each.pp_shown, each.turn_shown = each.pp_spent, view.turn

    def _note_active(self, line: ProtocolLine, slot: int, name: str) -> None:
        active, (kind, fields) = self._active, line
        if kind in ("switch", "drag"):
            self._appearances.append(_Appearance(name, parse_health(fields[2])[1]))
            if slot in active:
                self._swaps.append((active[slot], self._appearances[-1]))
            active[slot] = self._appearances[-1]
        elif kind == "swap" and {slot, (other := line.number(1))} <= active.keys():
            self._swaps.append((active[slot], active[other]))
            active[slot], active[other] = active[other], active[slot]
        elif kind == "replace" and slot in active:
            active[slot].name, active[slot].unmasked = name, True
        elif kind == "-heal" and slot in active:  # a new forme may have more HP
            active[slot].max_hp = parse_health(fields[1])[1]

    def _party(self, battle: Battle) -> list[Mon]:
        side = side_at(battle, self._side)
        return [mon_at(battle, side.party[position]) for position in range(side.size)]

    def _positions(self, party: list[Mon], names: list[str]) -> dict[_Appearance, int]:
        """Where each is in the party now. An Illusion borrows a name, but its player is shown its true maximum HP."""
        unmasked = {each.name: each.max_hp for each in self._appearances if each.unmasked}
        max_hps = [mon.max_hp if mon.hp else unmasked.get(name) for mon, name in zip(party, names, strict=True)]

        def fit(each: _Appearance, position: int) -> tuple[bool, ...]:
            named, max_hp = names[position] == each.name, max_hps[position]
            possible = named or party[position].base_ability == Ability.ILLUSION
            return possible and max_hp == each.max_hp, possible and max_hp is None, named

        found = {each: max(range(len(party)), key=lambda at: fit(each, at)) for each in self._appearances}
        return found | {each: slot for slot, each in self._active.items() if slot < len(party)}

    def team_indexes(self, battle: Battle, names: list[str]) -> list[int]:
        """For each Pokémon of the latest request, its place in the first."""
        party = self._party(battle)
        positions, order = self._positions(party, names), list(range(len(party)))
        for swap in reversed(self._swaps):
            first, second = (order.index(positions[each]) for each in swap)
            order[first], order[second] = order[second], order[first]
        indexes = {position: index for index, position in enumerate(order)}
        free = dict(enumerate(self._preview[:TEAM_SIZE]))
        if self._appearances and len(free) >= len(party):
            for position in order:
                indexes[position] = max(free, key=lambda index: _likeness(party[position], *free[index]))
                del free[indexes[position]]
        return [indexes[position] for position in range(len(party))]

    def fill_in(self, views: Views, battle: Battle, names: list[str], last_turn_seen: int) -> None:
        """Gives the fainted their maximum HP, and each Pokémon the PP that the last missed request would have shown."""
        party, notes = self._party(battle), views.notes[self._side]
        totals = [Counter[int]() for _ in party]
        for each, position in self._positions(party, names).items():
            mon = party[position]
            if not mon.hp and mon.max_hp == 1:
                mon.max_hp = each.max_hp or 1
            if each.turn_shown > last_turn_seen:
                spent, first = totals[position] + Counter(each.pp_shown), (mon.id - 1) % TEAM_SIZE * MOVE_SLOTS
                for index, slot in enumerate(mon.moves):
                    notes.pp_spent[first + index] = min(spent[slot.move], COUNT_LIMIT)
            totals[position].update(each.pp_spent)


def _likeness(mon: Mon, species: int, level: int, gender: int) -> tuple[bool, ...]:
    same_family = family_of(species) == family_of(mon.shown_species)
    return same_family, level == mon.level, species == mon.shown_species, gender == mon.gender
