"""Guesses a player's own team from everything that the whole log reveals of it."""

from vecbattle.batch.play import hashed, seed_battle
from vecbattle.dex.ids import Ability, Item, Species
from vecbattle.dex.layout import Category
from vecbattle.dex.tables import DEX
from vecbattle.dex.variants import MECHANICS
from vecbattle.engine.state.battle import Battle
from vecbattle.engine.state.rng import draw, draw_bit
from vecbattle.jit import I64, U8, Flag, Struct, clear, compiled, copy, inlined, popcount, scratch
from vecbattle.search.roots.knowledge import Knowledge
from vecbattle.search.roots.sets import SampledSets, SetIndex, complete_sets
from vecbattle.teams.builds import MOVE_SLOTS, Build
from vecbattle.tracking.state import (
    UNKNOWN_ABILITY,
    UNKNOWN_ITEM,
    UNKNOWN_MOVE,
    UNKNOWN_SPECIES,
    UNKNOWN_TYPE,
    ItemClue,
    PokemonFacts,
    SideFacts,
)

_FACTS_OF_A_SET = 4 + MOVE_SLOTS  # with its species, item, ability and Tera type


class OwnTeam(Struct):
    seed: I64
    sets: SampledSets
    playing: U8  # a bit for each member that was picked at team preview
    guessed: U8  # how many facts the log does not give
    is_confusable: Flag  # it has an Illusion, or two of a species
    may_hide_illusion: Flag  # among those that never came in


@inlined
def _seed_of(team: SideFacts) -> int:
    """From the player's own team alone, so that nothing about the foe can change a guess."""
    seed = 0
    for member in range(team.count):
        seed = hashed(seed, team.members[member].family)
    return seed


@compiled
def _drop_unfit_item(build: Build, seen: PokemonFacts) -> None:
    """An item that would have forbidden what the player did."""
    is_unfit = DEX.effects[build.item].is_choice and seen.clues & ItemClue.CHANGED_MOVES != 0
    for move in build.moves:
        is_unfit |= build.item == Item.ASSAULT_VEST and move != 0 and DEX.moves[move].category == Category.STATUS
    if is_unfit and seen.first_item == UNKNOWN_ITEM:
        build.item = 0


@compiled
def _shuffle_moves(battle: Battle, build: Build) -> None:
    """In order of reveal, their places would tell which is used first."""
    for index in range(1, MOVE_SLOTS):
        if build.moves[index]:
            other = draw(battle, index + 1)
            build.moves[index], build.moves[other] = build.moves[other], build.moves[index]


@compiled
def _shuffle_bench(battle: Battle, sets: SampledSets) -> None:
    """Likewise, their places would tell who comes in next."""
    held, slots = scratch(Build), battle.rules.slots
    for index in range(slots + 1, sets.count):
        other = slots + draw(battle, index + 1 - slots)
        copy(held, sets.builds[index])
        copy(sets.builds[index], sets.builds[other])
        copy(sets.builds[other], held)
        for member in range(len(sets.roles)):
            role = sets.roles[member] - 1
            sets.roles[member] = 1 + (other if role == index else index if role == other else role)


@inlined
def _count_unknown(seen: PokemonFacts, build: Build) -> int:
    count = int(seen.species == UNKNOWN_SPECIES) + int(seen.first_item == UNKNOWN_ITEM)
    count += int(seen.ability == UNKNOWN_ABILITY) + int(seen.tera_type == UNKNOWN_TYPE)
    for index in range(MOVE_SLOTS):
        count += int(seen.moves[index] == UNKNOWN_MOVE and build.moves[index] != 0)
    return count


@inlined
def _is_confusable(team: SideFacts, member: int) -> bool:
    seen = team.members[member]
    for other in range(member):
        if team.members[other].family == seen.family:
            return True
    is_impostor = seen.ability == Ability.ILLUSION or seen.family in (Species.ZORUA, Species.ZOROARK)
    return is_impostor or seen.species == UNKNOWN_SPECIES


@compiled
def guess_team(own: OwnTeam, battle: Battle, ending: Knowledge, set_index: SetIndex, sheet: SampledSets) -> None:
    """`battle` only lends its generator. `ending` is what is public once the log is over."""
    team, sets = ending.public.teams[ending.player], own.sets
    clear(own)
    own.seed, own.is_confusable = _seed_of(team), team.unmaskings > 0
    own.may_hide_illusion = not team.previewed and team.count < team.size
    seed_battle(battle, own.seed)
    complete_sets(battle, ending, set_index, ending.player, sets)
    for member in range(sets.count):
        seen, build = team.members[member], sets.builds[member]
        if member < sheet.count and sheet.builds[member].moves[0]:
            copy(build.moves, sheet.builds[member].moves)
            build.nature = sheet.builds[member].nature if MECHANICS.sheets_show_natures else build.nature
            build.ability = sheet.builds[member].ability or build.ability
        else:
            _shuffle_moves(battle, build)
        if member < team.count:
            _drop_unfit_item(build, seen)
            own.is_confusable |= _is_confusable(team, member)
            own.playing |= int(seen.appeared) << member
        own.guessed += _count_unknown(seen, build) if member < team.count else _FACTS_OF_A_SET
    while team.previewed and popcount(own.playing) < min(team.size, team.count):
        own.playing |= 1 << draw_bit(battle, (1 << team.count) - 1 & ~own.playing)
        own.guessed += int(team.size < team.count)
    if not team.previewed:
        _shuffle_bench(battle, sets)
