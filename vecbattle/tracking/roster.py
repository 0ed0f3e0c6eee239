"""Who is who. Pokémon are told apart by how they look, and by name only where the reader numbers the names."""

from vecbattle.dex.ids import Ability, Move, Species
from vecbattle.dex.tables import DEX
from vecbattle.dex.variants import MECHANICS
from vecbattle.engine.state.queries import family_of
from vecbattle.jit import I16, U8, Array, clear, compiled, copy, inlined, lowest_bit, popcount, scratch
from vecbattle.teams.builds import MOVE_SLOTS, Build
from vecbattle.tracking.effect_ids import MEANINGS
from vecbattle.tracking.places import each_ally, each_place, place_of, team_at
from vecbattle.tracking.state import (
    UNKNOWN_ABILITY,
    UNKNOWN_ITEM,
    UNKNOWN_MOVE,
    UNKNOWN_SPECIES,
    UNKNOWN_TYPE,
    PokemonFacts,
    SideFacts,
    SlotFacts,
    Status,
    View,
    Volatile,
    counted,
    member_at,
)

NOT_FOUND = -1
NICKNAME_SHIFT = 40  # in details, above all that the engine writes


@inlined
def species_in(details: int) -> int:
    return details & 0x1FFF


@inlined
def _tera_in(details: int) -> int:
    return details >> 30 & (1 << NICKNAME_SHIFT - 30) - 1


@inlined
def _nickname_in(details: int) -> int:
    return details >> NICKNAME_SHIFT & 0xFFFF


@inlined
def family_in(details: int) -> int:
    """A species that the dex lacks is a family of its own."""
    return family_of(species_in(details)) or species_in(details)


@inlined
def percent_of(hp: int, max_hp: int) -> int:
    """As Showdown shows it: rounded up, and 100 only at full health."""
    return min((100 * hp + max_hp - 1) // max_hp, 100 if hp == max_hp else 99) if hp else 0


@inlined
def unseen_ability() -> int:
    return UNKNOWN_ABILITY if MECHANICS.has_abilities else 0


@inlined
def _percent_in(health: int) -> int:
    return percent_of(health & 0xFFFFF, health >> 20 & 0xFFFFF)


@inlined
def set_status(seen: PokemonFacts, status: int) -> None:
    if status != seen.status:
        seen.status, seen.sleep_turns, seen.rested = status, 0, False


@compiled
def set_health(view: View, seen: PokemonFacts, health: int) -> None:
    seen.hp = seen.percent = _percent_in(health)
    if view.exact_hp and seen.percent:
        seen.hp, seen.max_hp = health & 0xFFFFF, health >> 20 & 0xFFFFF
    set_status(seen, MEANINGS.of[health >> 40 & 0x1FFF].status if seen.percent else Status.NONE)


@inlined
def set_details(seen: PokemonFacts, details: int) -> None:
    seen.species, seen.family = species_in(details), family_in(details)
    seen.level, seen.gender, seen.shiny = details >> 13 & 0x3FFF, details >> 27 & 3, details >> 29 & 1 != 0
    seen.terastallized, seen.blamed = _tera_in(details) != 0, False
    seen.tera_type, seen.nickname = _tera_in(details) or seen.tera_type, _nickname_in(details) or seen.nickname


@inlined
def details_of(seen: PokemonFacts) -> int:
    return seen.species | seen.level << 13 | seen.gender << 27 | int(seen.shiny) << 29 | seen.nickname << NICKNAME_SHIFT


@compiled
def add_member(team: SideFacts, details: int) -> int:
    """In a full list, it takes the place of one that was never identified, or else of the last."""
    index = min(team.count, len(team.members) - 1)
    for other in range(team.count if team.count >= (team.size or len(team.members)) else 0):
        if team.members[other].species == UNKNOWN_SPECIES and team.members[other].percent:
            index = other
    team.count = max(team.count, index + 1)
    seen = team.members[index]
    clear(seen)
    seen.hp, seen.max_hp, seen.percent, seen.tera_type = 100, 100, 100, UNKNOWN_TYPE if MECHANICS.terastal else 0
    seen.item = seen.first_item = UNKNOWN_ITEM if MECHANICS.has_items else 0
    seen.ability = unseen_ability()
    for slot in range(MOVE_SLOTS):
        seen.moves[slot] = UNKNOWN_MOVE
    set_details(seen, details)
    return index


@inlined
def note_move(moves: Array[I16], pp_spent: Array[U8], move: int, pp: int, blank: int) -> None:
    """In the first slot that has the move or is blank, if there is one."""
    fitting = 0
    for slot in range(MOVE_SLOTS):
        fitting |= (int(moves[slot] == move) | int(moves[slot] == blank)) << slot
    if fitting:
        slot = lowest_bit(fitting)
        moves[slot], pp_spent[slot] = move, counted(pp_spent[slot], pp)


@compiled
def learn_move(seen: PokemonFacts, move: int, pp: int) -> None:
    note_move(seen.moves, seen.pp_spent, move, pp, UNKNOWN_MOVE)


@inlined
def _is_other_forme(first: int, second: int) -> bool:
    """Whether they are formes that no battle turns into each other."""
    return first != second and not DEX.species[first].battle_only and not DEX.species[second].battle_only


@compiled
def _likeness(seen: PokemonFacts, details: int, health: int) -> int:
    score = 1 + 16 * int(seen.species == species_in(details)) + 8 * int(seen.gender == details >> 27 & 3)
    score += 4 * int(seen.level == details >> 13 & 0x3FFF) + 64 * int(seen.percent > 0)
    score += 2 * int(seen.terastallized == (_tera_in(details) != 0))
    score += int(not seen.appeared or seen.shiny == (details >> 29 & 1 != 0))
    return 2 * score + int(
        seen.percent == _percent_in(health) and seen.status == MEANINGS.of[health >> 40 & 0x1FFF].status
    )


@compiled
def find_member(team: SideFacts, details: int, health: int, on_field: int) -> int:
    """The member that looks most like this. Those with a bit in `on_field` are the last resort."""
    best, best_score, family, relatives = NOT_FOUND, 0, family_in(details), 0
    for index in range(len(team.members)):
        relatives |= int(team.members[index].family == family) << index
    for index in range(team.count if _nickname_in(details) else 0):
        relatives &= ~(int(team.members[index].nickname not in (0, _nickname_in(details))) << index)
    if popcount(relatives) == 1 and team.members[lowest_bit(relatives)].species == species_in(details):
        return lowest_bit(relatives)
    while relatives:
        index = lowest_bit(relatives)
        seen, relatives = team.members[index], relatives & relatives - 1
        if not team.previewed and team.count < team.size and _is_other_forme(seen.species, species_in(details)):
            continue
        score = _likeness(seen, details, health) + 64 * int(not on_field >> index & 1)
        if score > best_score:
            best, best_score = index, score
    return best


@compiled(cold=True)
def _impostor(team: SideFacts, on_field: int) -> int:
    """The member to blame when one Pokémon seems to be in two states at once."""
    best, best_score = NOT_FOUND, 0
    for index in range(team.count):
        seen = team.members[index]
        deceives = seen.ability == Ability.ILLUSION or seen.family in (Species.ZORUA, Species.ZOROARK)
        score = 2 if deceives or seen.species == UNKNOWN_SPECIES else int(team.previewed and not seen.appeared)
        if seen.percent and not on_field >> index & 1 and score > best_score:
            best, best_score = index, score
    if best == NOT_FOUND and not team.previewed and team.count < team.size:
        return add_member(team, UNKNOWN_SPECIES)
    return best


@inlined
def _bit_of(spot: SlotFacts) -> int:
    return 1 << spot.member >> 1 if spot.standing else 0


@inlined
def members_on_field(view: View, side: int) -> int:
    """A bit for each."""
    found = 0
    for slot in range(view.slots):
        found |= _bit_of(view.spots[place_of(view, side, slot)])
    return found


@compiled(cold=True)
def _release(view: View, place: int) -> None:
    """Ends the holds of a Pokémon that leaves."""
    for other in each_place(view):
        spot = view.spots[other]
        if spot.trapper == place + 1:
            spot.trapper, spot.volatiles[Volatile.TRAPPED] = 0, 0
        if spot.binder == place + 1:
            spot.binder, spot.binding_move, spot.volatiles[Volatile.PARTIALLY_TRAPPED] = 0, 0, 0
    for ally in each_ally(view, place):
        view.spots[ally].volatiles[Volatile.COMMANDING] = 0


@inlined
def _vacate(view: View, place: int) -> None:
    spot = view.spots[place]
    if view.detailed and spot.member:
        seen = member_at(view, place)
        seen.parting_ability = spot.ability * int(spot.changed_ability)
        seen.parting_model, seen.parting_model_side = spot.model, spot.model_side
    if not MECHANICS.hits_outlast_switch and spot.member:
        member_at(view, place).times_hit = 0
    holds = spot.volatiles[Volatile.COMMANDED]
    for other in each_place(view):
        holds |= view.spots[other].trapper | view.spots[other].binder
    if holds:
        _release(view, place)
    clear(spot)


@compiled(cold=True)
def _pass_on(view: View, place: int, move: int) -> None:
    giver, spot = scratch(SlotFacts), view.spots[place]
    copy(giver, spot)
    _vacate(view, place)
    spot.volatiles[Volatile.SUBSTITUTE] = giver.volatiles[Volatile.SUBSTITUTE]
    spot.substitute_maker, spot.substitute_hit = giver.substitute_maker, giver.substitute_hit
    if move == Move.BATON_PASS:
        copy(spot.extra_turns, giver.extra_turns)
        copy(spot.boosts, giver.boosts)
        for volatile in range(len(giver.volatiles)):
            spot.volatiles[volatile] = giver.volatiles[volatile] if MEANINGS.passed_on[volatile] else 0
        spot.perish_count, spot.seeder = giver.perish_count, giver.seeder
        spot.binder, spot.binding_move = giver.binder, giver.binding_move


@compiled
def switch_in(view: View, place: int, details: int, health: int, cause: int) -> None:
    team, spot, allies = team_at(view, place), view.spots[place], 0
    for ally in each_ally(view, place):
        allies |= _bit_of(view.spots[ally])
    index = find_member(team, details, health, allies | _bit_of(spot))
    identified = True
    if index == NOT_FOUND:
        index = add_member(team, details)
    elif allies >> index & 1 or not team.members[index].percent:
        impostor = _impostor(team, allies | 1 << index)
        if impostor != NOT_FOUND and allies >> index & 1:
            index, identified = impostor, False
        elif impostor != NOT_FOUND:  # the one that fainted in this shape was never unmasked
            team.members[impostor].appeared, team.members[impostor].blamed = True, True
            set_health(view, team.members[impostor], 0)
    if cause in (Move.BATON_PASS, Move.SHED_TAIL):
        _pass_on(view, place, cause)
    else:
        _vacate(view, place)
    seen = team.members[index]
    copy(spot.before, seen)
    if identified:
        set_details(seen, details)
    else:
        spot.disguise = species_in(details)
    seen.appeared, seen.level = True, seen.level or details >> 13 & 0x3FFF
    set_health(view, seen, health)
    spot.member, spot.standing, spot.species, spot.ability = index + 1, True, species_in(details), seen.ability


@compiled
def faint(view: View, place: int) -> None:
    team, spot, seen = team_at(view, place), view.spots[place], member_at(view, place)
    member, species, order = spot.member, spot.species, spot.order
    _vacate(view, place)
    spot.member, spot.species, spot.order, spot.ability = member, species, order, seen.ability
    set_health(view, seen, 0)
    seen.terastallized = False
    team.fainted, team.total_fainted = min(team.fainted + 1, len(team.members)), counted(team.total_fainted)


@compiled(cold=True)
def find_benched(view: View, side: int, family: int, fainted: bool, status: int) -> int:
    """The member that a line about someone off the field means, counted from 1, or 0."""
    team, best, best_score = view.teams[side], 0, 0
    on_field = members_on_field(view, side)
    for index in range(team.count):
        seen = team.members[index]
        score = 2 * int(seen.family == family) + int(seen.blamed or seen.species == UNKNOWN_SPECIES)
        if not on_field >> index & 1 and (not seen.percent) == fainted and seen.status == status and score > best_score:
            best, best_score = index + 1, score
    return best


@compiled(cold=True)
def cure_team(team: SideFacts) -> None:
    for seen in team.members:
        set_status(seen, Status.NONE)


@compiled(cold=True)
def show_sheet(team: SideFacts, index: int, build: Build) -> None:
    """An open team sheet lists a team in the order of its preview."""
    if index >= team.count or team.members[index].family != family_of(build.species):
        return
    seen = team.members[index]
    seen.species = DEX.species[build.species].shown_as
    seen.tera_type = build.tera_type if build.tera_type and MECHANICS.terastal else seen.tera_type
    seen.item, seen.first_item, seen.ability = build.item, build.item, build.ability
    copy(seen.moves, build.moves)
