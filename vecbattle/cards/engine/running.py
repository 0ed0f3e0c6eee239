"""Starts a game and runs it from one question to the next."""

from typing import Annotated

from vecbattle.cards.engine.board import put
from vecbattle.cards.engine.questions import take
from vecbattle.cards.engine.state import (
    DECK_SIZE,
    MAX_OPTIONS,
    NONE,
    Game,
    Journal,
    advanced,
    below,
    members,
    push,
    scramble,
)
from vecbattle.cards.engine.stats import attached, bench_max, max_hp, units
from vecbattle.cards.engine.tables import STEPS, run_step
from vecbattle.cards.enums import AreaType
from vecbattle.jit import I16, Array, Struct, address_of, clear, compiled, kernel, null, scratch


class Reply(Struct):
    count: I16
    positions: Annotated[Array[I16], MAX_OPTIONS]


class DeckList(Struct):
    ids: Annotated[Array[I16], DECK_SIZE]


@compiled
def run(game: Game) -> None:
    while not game.waiting and game.result == NONE:
        frame = game.frames[game.depth]
        if address_of(game.journal):
            game.journal.steps_run[frame.next_step] = True
        frame.next_step += 1
        run_step(game, frame, STEPS[frame.next_step - 1])


@compiled
def sort_cards(game: Game) -> None:
    for player in range(2):
        by_id = game.sides[player].by_id
        for offset in range(DECK_SIZE):
            card, index = player * DECK_SIZE + offset, offset
            while index and game.ids[by_id[index - 1]] > game.ids[card]:
                by_id[index] = by_id[index - 1]
                index -= 1
            by_id[index] = card


@compiled
def lay_out(game: Game, first: DeckList, second: DeckList, seed: int) -> None:
    """A game that has yet to run."""
    clear(game)
    game.rng = scramble(seed)
    game.result = game.first_player = game.stadium = game.now.attacker = NONE
    game.frames[0].card = game.frames[0].holder = NONE
    for player in range(2):
        push(game.sides[player].lineup, NONE)
        for offset in range(DECK_SIZE):
            game.ids[player * DECK_SIZE + offset] = second.ids[offset] if player else first.ids[offset]
            put(game, player * DECK_SIZE + offset, AreaType.DECK)
    sort_cards(game)


@compiled
def answer(game: Game, reply: Reply) -> None:
    """The reply must be legal."""
    for index in range(reply.count):
        take(game, game.frames[game.depth], game.options[reply.positions[index]])
    game.waiting = False
    run(game)


@compiled
def random_reply(game: Game, reply: Reply, rng: int) -> int:
    """Picks a length and then the options, each evenly. Returns the generator."""
    question = game.question
    rng = advanced(rng)
    reply.count = question.least + below(rng, question.most - question.least + 1)
    for index in range(question.count):
        reply.positions[index] = index
    for index in range(reply.count):
        rng = advanced(rng)
        other = index + below(rng, question.count - index)
        reply.positions[index], reply.positions[other] = reply.positions[other], reply.positions[index]
    return rng


@compiled
def open_journal(game: Game, journal: Journal) -> None:
    game.journal, journal.count = journal, 0


@compiled
def close_journal(game: Game) -> None:
    """Adds the figures that an observation needs and the struct does not hold."""
    journal = game.journal
    game.journal = null(Journal)
    for player in range(2):
        journal.bench_max[player] = bench_max(game, player)
    for slot in members(game.occupied):
        journal.max_hp[slot] = max_hp(game, slot)
        for card in attached(game, slot, AreaType.ENERGY):
            journal.units[card] = units(game, card)


@kernel
def start(game: Game, first: DeckList, second: DeckList, seed: int, journal: Journal) -> None:
    lay_out(game, first, second, seed)
    open_journal(game, journal)
    run(game)
    close_journal(game)


@kernel
def advance(game: Game, reply: Reply, journal: Journal) -> None:
    open_journal(game, journal)
    answer(game, reply)
    close_journal(game)


@kernel
def play_at_random(game: Game, decks: Array[DeckList], deck_count: int, first_game: int, games: int) -> int:
    """Plays whole games over every pair of decks in turn, and counts the questions answered."""
    reply, decisions = scratch(Reply), 0
    for number in range(first_game, first_game + games):
        lay_out(game, decks[number % deck_count], decks[number // deck_count % deck_count], number)
        run(game)
        rng = scramble(~number)
        while game.result == NONE:
            rng = random_reply(game, reply, rng)
            answer(game, reply)
            decisions += 1
    return decisions
