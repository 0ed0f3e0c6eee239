"""Long checks of the card game, over every ordered pair of some decks. The tests run short ones.

python -m tests.cards.soak games|hidden|greedy [--games N] [DECK]...

Without decks it makes some at random, which between them hold every card.
"""

import argparse
import dataclasses
import random
from collections import Counter
from itertools import cycle, islice, product

from tqdm import tqdm

from vecbattle import cards
from vecbattle.cards import api
from vecbattle.cards.catalogue import ATTACKS, CARDS
from vecbattle.cards.engine import tables
from vecbattle.cards.engine.running import DeckList, Reply, answer, lay_out, random_reply, run
from vecbattle.cards.engine.state import NONE, Game, Journal, Pile, each, owner
from vecbattle.cards.engine.stats import bench_room
from vecbattle.cards.observing import CLASSES, DICTS, search_input
from vecbattle.cards.positions import Position, deck_list
from vecbattle.jit import compiled, kernel, scratch

Area = api.AreaType
FAULTS = {-1: "does not end", -2: "has a side without its 60 cards", -3: "has a question with no answer"}
FAULTS[-4] = "has a turn go on with a Bench too large, or with a card left out"


def mixed_decks(count, seed=0):
    """Legal decks of whole evolution lines, which go through every card in turn."""
    rng, lines = random.Random(seed), {}
    by_name = {card.name: card for card in CARDS.values()}
    for card in (card for card in CARDS.values() if card.hp):
        basic = card
        while basic.evolves_from:
            basic = by_name[basic.evolves_from]
        lines.setdefault(basic.name, []).append(card)
    others = [card for card in CARDS.values() if not card.hp and card.id > 8]
    next_line, next_other = cycle(rng.sample(list(lines.values()), len(lines))), cycle(rng.sample(others, len(others)))
    for _ in range(count):
        deck = []
        while len(deck) < 18:
            deck += next(next_line) * 2
        needed = [int(each) for card in deck for attack in card.attacks for each in attack.cost if each] or [1]
        for card in islice(next_other, 13):
            if "ace_spec" not in card.tags:
                deck += [card] * 2
            elif not any("ace_spec" in other.tags for other in deck):
                deck.append(card)
        yield [card.id for card in deck] + rng.choices(needed, k=60 - len(deck))


@compiled
def _bits(game: Game, pile: Pile, player: int, area: int) -> int:
    """A bit for each of the player's cards. Adding them makes a card that is there twice show."""
    total = 0
    for card in each(pile):
        if owner(card) == player and area in (0, game.areas[card]):
            total += 1 << card % 60
    return total


@compiled
def _is_whole(game: Game, player: int) -> bool:
    side, frame = game.sides[player], game.frames[game.depth]
    total = _bits(game, side.hand, player, Area.HAND) + _bits(game, side.deck, player, Area.DECK)
    total += _bits(game, side.discard, player, Area.DISCARD) + _bits(game, side.prizes, player, Area.PRIZE)
    total += _bits(game, game.looking, player, Area.LOOKING)
    for slot in each(side.lineup):
        if slot != NONE:
            total += (1 << game.slots[slot].card % 60) + _bits(game, game.slots[slot].attached, player, 0)
    if game.stadium != NONE and owner(game.stadium) == player:
        total += 1 << game.stadium % 60
    if frame.card != NONE and owner(frame.card) == player and game.areas[frame.card] == Area.PLAYER:
        total += 1 << frame.card % 60
    return total == (1 << 60) - 1


@kernel
def _checked_game(game: Game, first: DeckList, second: DeckList, seed: int, journal: Journal) -> int:
    """The number of questions, or a fault."""
    reply, rng, question = scratch(Reply), ~seed, game.question
    lay_out(game, first, second, seed)
    game.journal = journal
    run(game)
    for questions in range(100_000):
        journal.count = 0
        if not _is_whole(game, 0) or not _is_whole(game, 1):
            return -2
        if game.result != NONE:
            return questions
        if not question.least <= question.most <= question.count or not question.most:
            return -3
        if question.context == 0 and (min(bench_room(game, 0), bench_room(game, 1)) < 0 or game.looking.count):
            return -4
        rng = random_reply(game, reply, rng)
        answer(game, reply)
    return -1


def unused_texts(journal, ids):
    """The texts of these cards that have a step which never ran, or a rule which never applied."""

    def ran(effect, start):
        return all(journal.steps_run[start : start + len(effect.steps) + 1])

    for card_id in sorted(ids):
        card, facts = CARDS[card_id], tables.FACTS[card_id]
        if card.text and card.text.timing and not ran(card.text.effect, facts.program):
            yield card.name
        if not all(journal.rules_applied[facts.first_rule : facts.end_rule]):
            yield card.name
        for attack in range(facts.first_attack, facts.end_attack):
            if not ran(ATTACKS[attack].effect, tables.ATTACKS[attack].program):
                yield f"{card.name}'s {ATTACKS[attack].name}"


def _pairs(decks, games):
    return enumerate(tqdm(islice(cycle(product(decks, repeat=2)), games), total=games, leave=False))


def random_games(decks, games):
    game, journal, endings, questions = Game(), Journal(), Counter(), 0
    for seed, (first, second) in _pairs(list(map(deck_list, decks)), games):
        outcome = _checked_game(game, first, second, seed, journal)
        assert outcome >= 0, f"game {seed} {FAULTS[outcome]}"
        endings[game.reason] += 1
        questions += outcome
    ids = {card_id for deck in decks for card_id in deck}
    return {
        "questions": questions,
        "by reason": dict(endings),
        "cards": len(ids),
        "unused": [*unused_texts(journal, ids)],
    }


def true_cards(position):
    """The arguments of `search_begin` that guess right."""
    game = position.game
    mine, theirs = game.sides[position.viewer], game.sides[1 - position.viewer]

    def ids(pile):
        return [game.ids[card] for card in pile.cards[: pile.count]]

    face_down = [game.ids[game.slots[slot].card] for slot in each(theirs.lineup) if slot != NONE and not game.turn]
    hand = ids(theirs.hand) + face_down[1:]
    return ids(mine.deck), ids(mine.prizes), ids(theirs.deck), ids(theirs.prizes), hand, face_down[:1]


def reshuffled(position, rng):
    """The same position to the player being asked, with another generator and all hidden cards dealt again."""
    game = Game.from_buffer_copy(position.game)
    game.rng = rng.getrandbits(63)
    for player, side in enumerate(game.sides):
        is_viewer = player == position.viewer
        piles = {Area.PRIZE: side.prizes}
        piles |= {} if is_viewer and game.question.from_deck else {Area.DECK: side.deck}
        piles |= {} if is_viewer else {Area.HAND: side.hand}
        slots = [] if is_viewer or game.turn else [slot for slot in each(side.lineup) if slot != NONE]
        hidden = [card for pile in piles.values() for card in pile.cards[: pile.count]]
        hidden += [game.slots[slot].card for slot in slots]
        rng.shuffle(hidden)
        for slot in slots:
            card = next(card for card in hidden if CARDS[game.ids[card]].stage == 0)
            hidden.remove(card)
            game.slots[slot].card, game.areas[card], game.holders[card] = card, Area.BENCH, slot
        for area, pile in piles.items():
            for index in range(pile.count):
                pile.cards[index] = card = hidden.pop()
                game.areas[card], game.holders[card] = area, NONE
    return dataclasses.replace(position, game=game)


def _ids_only(select):
    """A search gives its own serials to the cards that were hidden."""
    deck, effect = select.deck and [card.id for card in select.deck], select.effect and select.effect.id
    return dataclasses.replace(select, deck=deck, effect=effect, contextCard=None)


def hidden_cards(decks, games):
    counts = Counter()
    for seed, pair in _pairs(decks, games):
        rng, position = random.Random(seed), Position.opening(pair, seed)
        agent = cards.RandomAgent(pair[0], seed)
        while position.game.result == NONE:
            shown = position.observation(DICTS, search_input(position.game))
            other = reshuffled(position, rng)
            assert other.observation(DICTS, search_input(other.game)) == shown, (seed, position.question)
            seen = api.to_observation_class(shown)
            assert seen == position.observation(CLASSES, seen.search_begin_input)
            guesses, picks = true_cards(position), agent(shown)
            root = api.search_begin(seen, *guesses)
            assert root.observation == dataclasses.replace(seen, search_begin_input=None), (seed, position.question)
            step, before, position = api.search_step(root.searchId, picks), position, position.after(picks)
            counts["questions"] += 1
            counts["in the middle of an effect"] += seen.select.effect is not None
            # Where no chance came between, the next question must be the same too.
            if position.game.rng == before.game.rng and before.game.turn and position.game.result == NONE:
                assert _ids_only(step.observation.select) == _ids_only(position.observation(CLASSES).select), seed
                counts["next questions"] += 1
        api.search_end()
    return dict(counts)


def greedy_against_random(decks, games):
    wins = 0
    for seed in tqdm(range(games), leave=False):
        deck, seat = decks[seed % len(decks)], seed // len(decks) % 2
        agents = [cards.GreedyAgent(deck), cards.RandomAgent(deck, seed)]
        wins += cards.play(agents[seat], agents[1 - seat], seed).winner == seat
    return {"greedy's wins": wins}


if __name__ == "__main__":
    checks = {"games": random_games, "hidden": hidden_cards, "greedy": greedy_against_random}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("check", choices=checks)
    parser.add_argument("decks", nargs="*")
    parser.add_argument("--games", type=int, default=1000)
    args = parser.parse_intermixed_args()
    chosen = list(map(cards.read_deck, args.decks)) or list(mixed_decks(100))
    print(f"{args.games} games:", checks[args.check](chosen, args.games))
