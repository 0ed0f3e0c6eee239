"""Gives back what was put down to the Pokémon that an Illusion imitated."""

from vecbattle.dex.ids import Ability
from vecbattle.jit import compiled, copy, scratch
from vecbattle.teams.builds import MOVE_SLOTS
from vecbattle.tracking.places import each_ally, each_place, side_at, team_at
from vecbattle.tracking.roster import (
    NOT_FOUND,
    add_member,
    find_member,
    learn_move,
    members_on_field,
    set_details,
    species_in,
)
from vecbattle.tracking.state import UNKNOWN_ITEM, UNKNOWN_SPECIES, PokemonFacts, View, counted, member_at


@compiled(cold=True)
def _take_back(view: View, place: int, stay: PokemonFacts) -> None:
    """Moves what this stay has taught about a member into `stay`."""
    copy(stay, member_at(view, place))
    copy(member_at(view, place), view.spots[place].before)


@compiled(cold=True)
def _credit(view: View, place: int, index: int, stay: PokemonFacts) -> None:
    spot, seen = view.spots[place], team_at(view, place).members[index]
    before = scratch(PokemonFacts)
    copy(before, spot.before)
    copy(spot.before, seen)
    spot.member, seen.appeared = index + 1, True
    seen.hp, seen.max_hp, seen.percent = stay.hp, stay.max_hp, stay.percent
    seen.status, seen.sleep_turns, seen.rested = stay.status, stay.sleep_turns, stay.rested
    seen.level, seen.slept_by_ally = seen.level or stay.level, stay.slept_by_ally
    seen.clues |= stay.clues & ~before.clues
    seen.stellar_spent |= stay.stellar_spent
    seen.times_hit = counted(seen.times_hit, stay.times_hit - before.times_hit)
    if stay.terastallized:
        seen.terastallized, seen.tera_type = True, stay.tera_type
    if stay.item != before.item:
        seen.item, seen.last_item, seen.ate_berry = stay.item, stay.last_item, stay.ate_berry
        if seen.first_item == UNKNOWN_ITEM and before.first_item == UNKNOWN_ITEM:
            seen.first_item = stay.first_item
    for slot in range(MOVE_SLOTS):
        if spot.moves[slot] and spot.moves[slot] != spot.mimicked_move:
            learn_move(seen, spot.moves[slot], spot.pp_spent[slot])


@compiled(cold=True)
def unmask(view: View, place: int, details: int) -> None:
    """An Illusion ends: what was put down to the Pokémon that it imitated belongs to another."""
    team, spot = team_at(view, place), view.spots[place]
    stay, disguise = scratch(PokemonFacts), spot.member - 1
    if not spot.standing:
        return
    _take_back(view, place, stay)
    index = find_member(team, details, 0, members_on_field(view, side_at(view, place)))
    for ally in each_ally(view, place):
        partner = view.spots[ally]
        if partner.standing and partner.species == spot.species != member_at(view, ally).species:
            # Of two that looked alike, the other was taken for the impostor.
            other, blamed = scratch(PokemonFacts), partner.member - 1
            _take_back(view, ally, other)
            _credit(view, ally, disguise, other)
            team.members[disguise].nickname, partner.disguise = stay.nickname, 0
            index = blamed if index == NOT_FOUND else index
    if index == NOT_FOUND:
        index = disguise if stay.species == UNKNOWN_SPECIES else add_member(team, details)
    set_details(team.members[index], details)
    _credit(view, place, index, stay)
    spot.species, spot.disguise = species_in(details), 0
    if not spot.changed_ability:
        spot.ability = team.members[index].ability = Ability.ILLUSION


@compiled(cold=True)
def see_through(view: View, place: int, details: int) -> None:
    """The viewer has worked out who this is, while the Illusion goes on."""
    looks = view.spots[place].disguise or view.spots[place].species
    unmask(view, place, details)
    view.spots[place].disguise = looks


@compiled(cold=True)
def tell_lookalikes_apart(view: View) -> None:
    """Of two that look alike, observations take the newcomer for the Illusion, and version 1 keeps that guess.

    It is the other. An Illusion copies someone behind it in the party, who is on the bench unless the bench is empty.
    """
    first, second = scratch(PokemonFacts), scratch(PokemonFacts)
    for place in each_place(view):
        spot, team = view.spots[place], team_at(view, place)
        for ally in each_ally(view, place):
            other, is_sure = view.spots[ally], ally < place or team.size - team.fainted > view.slots
            if is_sure and other.standing and spot.disguise == other.species and other.entry < spot.entry:
                impostor, model = spot.member - 1, other.member - 1
                _take_back(view, ally, first)
                _take_back(view, place, second)
                _credit(view, ally, impostor, first)
                _credit(view, place, model, second)
                team.members[model].nickname, spot.disguise, other.disguise = first.nickname, 0, spot.disguise
                spot.ability, other.ability = team.members[model].ability, team.members[impostor].ability
