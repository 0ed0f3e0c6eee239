"""A card game agent that searches through the public API alone, and its match against the greedy agent.

For each answer to a question, it lets the greedy agent finish the turn in a private copy of the game, and keeps the
answer that leaves the best table.

    python examples/cards_search.py --games 400
"""

import argparse
import random
from collections import Counter

from tqdm import trange

from vecbattle import cards
from vecbattle.cards import api

DATA = {card.cardId: card for card in api.all_card_data()}
WIN = 1e6
MARGIN = 15  # by which an answer must beat the greedy one, since one guess at the hidden cards proves little


def in_play(side: api.PlayerState) -> list[api.Pokemon]:
    return [pokemon for pokemon in side.active + side.bench if pokemon]


def worth(side: api.PlayerState) -> float:
    total = -300 * len(side.prize) + 3 * min(side.handCount, 8) - 40 * max(0, 6 - side.deckCount)
    for pokemon in in_play(side):
        total += 25 + 50 * len(pokemon.preEvolution) + 25 * min(len(pokemon.energies), 3)
        total -= 100 * (1 + DATA[pokemon.id].ex) * (1 - pokemon.hp / pokemon.maxHp)
    return total - (0 if side.bench else 150)


def visible_ids(obs: api.Observation, player: int) -> Counter[int]:
    side = obs.current.players[player]
    seen = [*side.discard, *(side.hand or []), *obs.current.stadium, *(obs.current.looking or []), obs.select.effect]
    ids = {card.serial: card.id for card in seen if card and card.playerIndex == player}
    for pokemon in in_play(side):
        ids |= {card.serial: card.id for card in (pokemon, *pokemon.energyCards, *pokemon.tools, *pokemon.preEvolution)}
    return Counter(ids.values())


def different_options(obs: api.Observation) -> list[int]:
    """One position for each option, counting copies of a card in the hand or the deck as one."""
    hand, found = obs.current.players[obs.current.yourIndex].hand, {}
    for position, option in enumerate(obs.select.option):
        pile = {api.AreaType.HAND: hand, api.AreaType.DECK: obs.select.deck}.get(option.area)
        pile = hand if option.type == api.OptionType.PLAY else pile
        key = (option.type, pile[option.index].id, option.inPlayArea, option.inPlayIndex) if pile else position
        found.setdefault(key, position)
    return list(found.values())


class SearchAgent:
    def __init__(self, deck, seed: int = 0) -> None:
        self.greedy = cards.GreedyAgent(deck)
        self.deck = self.greedy({"select": None})
        self.random = random.Random(seed)

    def __call__(self, obs: dict) -> list[int]:
        seen = api.to_observation_class(obs)
        best = self.greedy(seen)
        if seen.select is None or seen.current.turn == 0 or seen.select.maxCount != 1:
            return best
        others = [[position] for position in different_options(seen) if [position] != best]
        if not others or (seen.select.option[0].area == api.AreaType.PRIZE):
            return best
        root = self.begin(seen)
        best_score = self.score(root, best) + MARGIN
        for reply in others:
            if (score := self.score(root, reply)) > best_score:
                best, best_score = reply, score
        api.search_end()
        return best

    def unseen(self, obs: api.Observation, player: int, known: list[int]) -> list[int]:
        """Takes the opponent's deck list to be our own. The padding covers a list that turns out to differ."""
        ids = list((Counter(self.deck) - visible_ids(obs, player) - Counter(known)).elements())
        self.random.shuffle(ids)
        return ids + self.deck

    def begin(self, obs: api.Observation) -> api.SearchState:
        me = obs.current.yourIndex
        mine, theirs = obs.current.players[me], obs.current.players[1 - me]
        my_cards = iter(self.unseen(obs, me, [card.id for card in obs.select.deck or []]))
        their_cards = iter(self.unseen(obs, 1 - me, []))
        return api.search_begin(
            obs,
            your_prize=[next(my_cards) for _ in mine.prize],
            your_deck=[next(my_cards) for _ in range(mine.deckCount)],
            opponent_deck=[next(their_cards) for _ in range(theirs.deckCount)],
            opponent_prize=[next(their_cards) for _ in theirs.prize],
            opponent_hand=[next(their_cards) for _ in range(theirs.handCount)],
            opponent_active=[],
            seed=self.random.getrandbits(32),
        )

    def score(self, root: api.SearchState, reply: list[int]) -> float:
        me, turn = root.observation.current.yourIndex, root.observation.current.turn
        state = api.search_step(root.searchId, reply)
        while state.observation.select and state.observation.current.turn == turn:
            state = api.search_step(state.searchId, self.greedy(state.observation))
        table = state.observation.current
        if table.result >= 0:
            return {me: WIN, 1 - me: -WIN}.get(table.result, 0)
        return worth(table.players[me]) - worth(table.players[1 - me])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("decks", nargs="*", default=cards.BUNDLED_DECKS, help="each plays itself, in turn")
    parser.add_argument("--games", type=int, default=40)
    args = parser.parse_args()
    decks, wins = [cards.read_deck(deck) for deck in args.decks], 0
    for game in trange(args.games, leave=False):
        deck, seat = decks[game % len(decks)], game // len(decks) % 2
        agents = [SearchAgent(deck, game), cards.GreedyAgent(deck)]
        wins += cards.play(agents[seat], agents[1 - seat], seed=game).winner == seat
    print(f"The search won {wins} of {args.games} games against the greedy agent: {wins / args.games:.1%}")


if __name__ == "__main__":
    main()
