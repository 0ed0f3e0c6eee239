"""What a card's text can ask about the game. "Mine" belongs to the player whose card it is."""

from vecbattle.cards.engine.board import pile_of
from vecbattle.cards.engine.language import group, value
from vecbattle.cards.engine.state import NONE, Frame, Game, active, alone, controller, each, is_active, members, team
from vecbattle.cards.engine.stats import attached, bench_room, last_attached, units, unprotected
from vecbattle.cards.engine.tables import KINDS, MAX_CARDS, facts_at, is_of
from vecbattle.cards.enums import AreaType
from vecbattle.jit import compiled

ME, THEM = 0, 1


@group
@compiled
def pokemon_of(game: Game, frame: Frame, whose: int) -> int:
    return team(game, frame.player ^ whose)


@group
@compiled
def active_of(game: Game, frame: Frame, whose: int) -> int:
    return alone(active(game, frame.player ^ whose))


@group
@compiled
def bench_of(game: Game, frame: Frame, whose: int) -> int:
    return team(game, frame.player ^ whose) & ~alone(active(game, frame.player ^ whose))


@group
@compiled
def everyone(game: Game, frame: Frame) -> int:
    return game.occupied


@group
@compiled
def this(game: Game, frame: Frame) -> int:
    return alone(frame.holder) & game.occupied


@group
@compiled
def targets(game: Game, frame: Frame) -> int:
    return frame.targets & game.occupied


@group
@compiled
def attacker(game: Game, frame: Frame) -> int:
    return alone(game.now.attacker)


@group
@compiled
def holder_of_chosen(game: Game, frame: Frame) -> int:
    return alone(game.holders[frame.chosen.cards[0]])


@group
@compiled
def affected(game: Game, frame: Frame, pokemon: int) -> int:
    """Those that are not protected from this effect."""
    return unprotected(game, frame, pokemon)


@group
@compiled
def holding(game: Game, frame: Frame, pokemon: int, area: int) -> int:
    """Those with Energy, a Tool or an earlier stage."""
    found = 0
    for slot in members(pokemon):
        if last_attached(game, slot, area) != NONE:
            found |= 1 << slot
    return found


@group
@compiled
def damaged(game: Game, frame: Frame, pokemon: int) -> int:
    found = 0
    for slot in members(pokemon):
        if game.slots[slot].damage:
            found |= 1 << slot
    return found


@group
@compiled
def afflicted(game: Game, frame: Frame, pokemon: int, conditions: int = -1) -> int:
    found = 0
    for slot in members(pokemon):
        if is_active(game, slot) and game.sides[controller(slot)].conditions & conditions:
            found |= 1 << slot
    return found


@value
@compiled
def counters_on(game: Game, frame: Frame, pokemon: int) -> int:
    total = 0
    for slot in members(pokemon):
        total += game.slots[slot].damage // 10
    return total


@value
@compiled
def energy_of_kind(game: Game, frame: Frame, pokemon: int, kind: int) -> int:
    total = 0
    for slot in members(pokemon):
        for card in attached(game, slot, AreaType.ENERGY):
            if is_of(game, card, kind):
                total += units(game, card)
    return total


@value
@compiled
def became_active_this_turn(game: Game, frame: Frame) -> int:
    return game.slots[frame.holder].promoted == game.turn


@value
@compiled
def share_a_type(game: Game, frame: Frame, some: int, others: int) -> int:
    for slot in members(some):
        for other in members(others):
            if facts_at(game, slot).type == facts_at(game, other).type:
                return True
    return False


@value
@compiled
def size(game: Game, frame: Frame, area: int, whose: int = ME) -> int:
    """The cards in a pile. A Trainer never counts itself as in the hand."""
    player = frame.player ^ whose
    itself = area == AreaType.HAND and whose == ME and frame.card != NONE and game.areas[frame.card] == area
    return pile_of(game, player, area).count - int(itself)


@value
@compiled
def count(game: Game, frame: Frame, area: int, kind: int, whose: int = ME) -> int:
    """The cards of a kind in a pile, other than this card."""
    total = 0
    for card in each(pile_of(game, frame.player ^ whose, area)):
        if card != frame.card and is_of(game, card, kind):
            total += 1
    return total


@value
@compiled
def room_on_bench(game: Game, frame: Frame) -> int:
    return bench_room(game, frame.player)


@value
@compiled
def stadium_is(game: Game, frame: Frame, kind: int) -> int:
    return game.stadium != NONE and is_of(game, game.stadium, kind)


@value
@compiled
def played_supporter(game: Game, frame: Frame, kind: int) -> int:
    return KINDS[kind * MAX_CARDS + game.now.supporter]


@value
@compiled
def lost_a_pokemon_last_turn(game: Game, frame: Frame) -> int:
    return game.sides[frame.player].turn_after_knock_out == game.turn


@value
@compiled
def chosen_count(game: Game, frame: Frame) -> int:
    return frame.chosen.count


@value
@compiled
def chosen_id(game: Game, frame: Frame) -> int:
    return game.ids[frame.chosen.cards[0]]


@value
@compiled
def chose(game: Game, frame: Frame, kind: int) -> int:
    return frame.chosen.count > 0 and is_of(game, frame.chosen.cards[0], kind)


@value
@compiled
def number(game: Game, frame: Frame) -> int:
    return frame.number


@value
@compiled
def left(game: Game, frame: Frame) -> int:
    return frame.left


@value
@compiled
def heads(game: Game, frame: Frame) -> int:
    return frame.heads
