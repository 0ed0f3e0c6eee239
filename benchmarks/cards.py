"""The card game: compiled random play, batches, and the API's search."""

import random
import sys
import time
from collections.abc import Callable, Iterator
from itertools import count

import psutil

from benchmarks.engine import SINGLES, beside_showdown, showdown
from benchmarks.timing import Figure, rate
from vecbattle.cards import BUNDLED_DECKS, Games, RandomAgent, api, play, read_deck
from vecbattle.cards.engine.running import DeckList, play_at_random
from vecbattle.cards.engine.state import Game
from vecbattle.jit import array

GAMES_A_CALL = 256
LEAK_STEPS = 1_000_000


def _random_play(decks: list[list[int]]) -> Callable[[], int]:
    lists, game, starts = array(DeckList, len(decks)), Game(), count(0, GAMES_A_CALL)
    for deck_list, deck in zip(lists, decks, strict=True):
        deck_list.ids[:] = deck
    return lambda: play_at_random(game, lists, len(decks), next(starts), GAMES_A_CALL)


def _batch(decks: list[list[int]]) -> Callable[[], int]:
    games = Games(decks, 4096)

    def step() -> int:
        games.step(games.random_actions())
        games.reset(games.done)
        return len(games)

    for _ in range(200):  # about a game, after which the batch holds games at every stage
        step()
    return step


def _root(deck: list[int], other: list[int]) -> api.SearchState:
    """A search from the first question of a match."""
    asked = []

    def watched(agent: RandomAgent) -> Callable[[dict], list[int]]:
        return lambda obs: asked.append(obs) or agent(obs)

    play(watched(RandomAgent(deck)), watched(RandomAgent(other)))
    return api.search_begin(api.to_observation_class(asked[2]), deck, [], other, [], [], [])


def _search(decks: list[list[int]]) -> Callable[[], int]:
    """Whole games at random. The time includes picking each reply and releasing each state."""
    roots = [_root(deck, other) for deck, other in zip(decks, decks[1:] + decks[:1], strict=True)]
    chooser = random.Random(0)

    def playout() -> int:
        state = root = chooser.choice(roots)
        steps = 0
        while select := state.observation.select:
            reply = chooser.sample(range(len(select.option)), chooser.randint(select.minCount, select.maxCount))
            parent, state = state, api.search_step(state.searchId, reply)
            if parent is not root:
                api.search_release(parent.searchId)
            steps += 1
        api.search_release(state.searchId)
        return steps

    return playout


def _both_clocks(name: str, unit: str, work: Callable[[], int]) -> Iterator[Figure]:
    done = 0

    def counted() -> int:
        nonlocal done
        done += (units := work())
        return units

    work()
    start = time.process_time()
    yield beside_showdown(name, rate(counted), unit=unit)
    by_cpu = done / (time.process_time() - start)
    yield Figure(f"{name}, by CPU time", by_cpu, unit, by_cpu / showdown(SINGLES).steps_per_cpu_second, "Showdown")


def _growth(work: Callable[[], int]) -> Figure:
    before, steps = psutil.Process().memory_info().rss, 0
    while steps < LEAK_STEPS:
        steps += work()
    growth = psutil.Process().memory_info().rss - before
    return Figure(f"cards, memory growth over {LEAK_STEPS:,} search steps", growth / 2**20, "MiB")


def cards(deck_files: tuple[str, ...] = ()) -> Iterator[Figure]:
    decks = list(map(read_deck, deck_files or BUNDLED_DECKS))
    yield Figure("Showdown, singles", showdown(SINGLES).steps_per_second, "steps/s")
    yield Figure("Showdown, singles, by CPU time", showdown(SINGLES).steps_per_cpu_second, "steps/s")
    yield from _both_clocks("cards, compiled random play", "decisions/s", _random_play(decks))
    yield from _both_clocks("cards, Games of 4,096", "actions/s", _batch(decks))
    search = _search(decks)
    yield from _both_clocks("cards, search_step", "calls/s", search)
    yield _growth(search)
    api.search_end()


if __name__ == "__main__":  # python -m benchmarks.cards [DECK]...
    for figure in cards(tuple(sys.argv[1:])):
        print(figure, flush=True)
