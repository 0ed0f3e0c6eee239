"""Takes out of a game all that the player being asked cannot know, and fills the gaps with guesses."""

from vecbattle.cards.engine.board import pile_of, put
from vecbattle.cards.engine.running import close_journal, open_journal, run, sort_cards
from vecbattle.cards.engine.state import DECK_SIZE, NONE, Game, Journal, active, each, pull, scramble
from vecbattle.cards.enums import AreaType
from vecbattle.jit import I16, Array, clear, compiled, copy, kernel

_PILES = (AreaType.DECK, AreaType.PRIZE, AreaType.HAND)


@compiled
def is_hidden(game: Game, player: int, area: int) -> bool:
    if player != game.question.player:
        return True
    return area == AreaType.PRIZE or (area == AreaType.DECK and not game.question.from_deck)


@compiled
def _forget(game: Game, card: int) -> None:
    game.ids[card], game.areas[card], game.holders[card] = 0, 0, NONE


@compiled
def _hide_setup(game: Game, player: int) -> None:
    """A search has no guess for a face-down Bench, so those cards count as in the hand, to be chosen again."""
    side = game.sides[player]
    side.passives, side.bench_chosen = 0, False
    while side.lineup.count > 1:
        slot = side.lineup.cards[1]
        _forget(game, game.slots[slot].card)
        pull(side.lineup, slot)
        clear(game.slots[slot])
        game.occupied &= ~(1 << slot)
        side.hand.count += 1
    if active(game, player) != NONE:
        _forget(game, game.slots[active(game, player)].card)
        game.slots[active(game, player)].card = NONE


@kernel
def hide(game: Game, source: Game) -> None:
    """Makes `game` a copy of `source` in which the hidden piles keep only their sizes."""
    copy(game, source)
    game.rng = 0
    for player in range(2):
        clear(game.sides[player].by_id)
        for area in _PILES:
            if is_hidden(game, player, area):
                pile = pile_of(game, player, area)
                for card in each(pile):
                    _forget(game, card)
                clear(pile.cards)
    if game.turn == 0:
        _hide_setup(game, 1 - game.question.player)
    # A card that was chosen earlier and is hidden now has been dealt with.
    for frame in game.frames:
        for index in range(frame.chosen.count - 1, -1, -1):
            if not game.ids[frame.chosen.cards[index]]:
                pull(frame.chosen, frame.chosen.cards[index])


@compiled
def _name_a_card(game: Game, player: int, card_id: int) -> int:
    card = player * DECK_SIZE
    while game.ids[card]:
        card += 1
    game.ids[card] = card_id
    return card


@kernel
def fill(game: Game, guesses: Array[I16], seed: int, manual_coin: bool, journal: Journal) -> None:
    """The guesses are each player's hidden deck, prizes and hand, and last a face-down Active."""
    game.rng, game.manual_coin = scramble(seed), manual_coin
    used = 0
    for player in range(2):
        for area in _PILES:
            if is_hidden(game, player, area):
                pile = pile_of(game, player, area)
                count, pile.count = pile.count, 0
                for index in range(count):
                    put(game, _name_a_card(game, player, guesses[used + index]), area)
                used += count
    opponent = 1 - game.question.player
    if game.turn == 0 and active(game, opponent) != NONE:
        put(game, _name_a_card(game, opponent, guesses[used]), AreaType.BENCH, active(game, opponent))
    sort_cards(game)
    game.frames[game.depth].next_step -= 1
    game.waiting = False
    open_journal(game, journal)
    run(game)
    close_journal(game)
