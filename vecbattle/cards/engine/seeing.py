"""A game as a fixed number of integers, for the player who is to act. docs/cards.md has the layout."""

from typing import Annotated

from vecbattle.cards.engine.state import DECK_SIZE, NONE, SLOTS, Choice, Game, Pile, controller, each, position
from vecbattle.cards.engine.stats import attached, bench_max, last_attached, max_hp, units
from vecbattle.cards.engine.tables import facts
from vecbattle.cards.enums import AreaType, EnergyType
from vecbattle.jit import I16, Array, Struct, compiled

PAGE = 126  # options on show at once


class SeenPokemon(Struct):
    id: I16
    hp: I16
    max_hp: I16
    is_new: I16
    tool: I16
    energy: Annotated[Array[I16], EnergyType.RAINBOW + 1]


class SeenSide(Struct):
    deck_count: I16
    hand_count: I16
    prize_count: I16
    bench_max: I16
    conditions: I16
    pokemon: Annotated[Array[SeenPokemon], SLOTS]
    discard: Annotated[Array[I16], DECK_SIZE]


class SeenOption(Struct):
    type: I16
    area: I16
    card: I16
    pokemon: I16
    number: I16


class Seen(Struct):
    turn: I16
    is_my_turn: I16
    supporter_played: I16
    stadium_played: I16
    energy_attached: I16
    retreated: I16
    stadium: I16
    context: I16
    effect: I16
    min_count: I16
    max_count: I16
    picked: I16
    remaining: I16
    sides: Annotated[Array[SeenSide], 2]
    hand: Annotated[Array[I16], DECK_SIZE]
    looking: Annotated[Array[I16], DECK_SIZE]
    options: Annotated[Array[SeenOption], PAGE]


@compiled
def _id(game: Game, card: int) -> int:
    return 0 if card == NONE else game.ids[card]


@compiled
def _list(game: Game, pile: Pile, ids: Array[I16]) -> None:
    for index, card in enumerate(each(pile)):
        ids[index] = game.ids[card]


@compiled
def _see_pokemon(game: Game, slot: int, seen: SeenPokemon) -> None:
    pokemon = game.slots[slot]
    seen.id, seen.max_hp, seen.is_new = game.ids[pokemon.card], max_hp(game, slot), pokemon.entered == game.turn
    seen.hp, seen.tool = max(0, seen.max_hp - pokemon.damage), _id(game, last_attached(game, slot, AreaType.TOOL))
    for card in attached(game, slot, AreaType.ENERGY):
        seen.energy[facts(game, card).type] += units(game, card)


@compiled
def _see_side(game: Game, player: int, face_down: bool, seen: SeenSide) -> None:
    side = game.sides[player]
    seen.deck_count, seen.hand_count, seen.prize_count = side.deck.count, side.hand.count, side.prizes.count
    seen.bench_max, seen.conditions = bench_max(game, player), side.conditions
    _list(game, side.discard, seen.discard)
    if face_down:
        seen.hand_count += side.lineup.count - 1
        return
    for place, slot in enumerate(each(side.lineup)):
        if slot != NONE:
            _see_pokemon(game, slot, seen.pokemon[place])


@compiled
def see_table(game: Game, viewer: int, seen: Seen) -> None:
    """`seen` must be zeroed."""
    now = game.now
    seen.turn, seen.is_my_turn = game.turn, game.first_player != NONE and game.player == viewer
    seen.supporter_played, seen.stadium_played = now.supporter != 0, now.stadium_played
    seen.energy_attached, seen.retreated, seen.stadium = now.energy_attached, now.retreated, _id(game, game.stadium)
    _see_side(game, viewer, False, seen.sides[0])
    _see_side(game, 1 - viewer, game.turn == 0, seen.sides[1])
    _list(game, game.sides[viewer].hand, seen.hand)
    _list(game, game.looking, seen.looking)
    if game.result == NONE:
        question, frame = game.question, game.frames[game.depth]
        seen.context, seen.min_count, seen.max_count = question.context, question.least, question.most
        seen.effect, seen.remaining = _id(game, frame.card), frame.left


@compiled
def see_option(game: Game, choice: Choice, seen: SeenOption) -> None:
    seen.type, seen.area, seen.number = choice.type, choice.area, choice.number
    seen.card = 0 if choice.area == AreaType.PRIZE else _id(game, choice.card)
    if choice.slot != NONE:
        player = controller(choice.slot)
        seen.pokemon = 1 + position(game.sides[player].lineup, choice.slot) + SLOTS * (player ^ game.question.player)
