"""The API's search: private copies of a game, with the hidden cards guessed."""

import copy
import itertools
import reprlib
import zlib
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from vecbattle.cards.catalogue import CARDS
from vecbattle.cards.engine.hiding import fill
from vecbattle.cards.engine.state import NONE, Game
from vecbattle.cards.enums import CardType
from vecbattle.cards.observing import CLASSES, WORKSPACE, game_from_search_input
from vecbattle.cards.parsing import to_observation_class
from vecbattle.cards.positions import Position, as_seed, integers
from vecbattle.cards.records import Observation, SearchState

_positions: dict[int, Position] = {}
_search_ids = itertools.count()
_roots = itertools.count()  # since the last `search_end`


def _keep(position: Position) -> SearchState:
    search_id = next(_search_ids)
    _positions[search_id] = position
    return SearchState(position.observation(CLASSES), search_id)


def _find(search_id: int) -> Position:
    try:
        return _positions[search_id]
    except (KeyError, TypeError):
        raise ValueError(f"no search state has the id {reprlib.repr(search_id)}; was it released?") from None


def _guess(given: Any, name: str, length: int) -> list[int]:
    ids = integers(given, name)
    if len(ids) != length:
        raise ValueError(f"{name} must have {length} cards, not {len(ids)}")
    for card_id in ids:
        if card_id not in CARDS:
            raise ValueError(f"{name} has the unknown card id {card_id}")
    return ids


def _needs_a_basic(ids: list[int], name: str) -> None:
    if not any(CARDS[card_id].stage == 0 for card_id in ids):
        raise ValueError(f"during setup, {name} must include a Basic Pokémon")


def _guesses(game: Game, your_deck: Any, your_prize: Any, deck: Any, prize: Any, hand: Any, active: Any) -> list[int]:
    """In the order that `fill` takes them."""
    you = game.question.player
    mine, theirs = game.sides[you], game.sides[1 - you]
    my_deck = [] if game.question.from_deck else _guess(your_deck, "your_deck", mine.deck.count)
    my_cards = my_deck + _guess(your_prize, "your_prize", mine.prizes.count)
    their_deck = _guess(deck, "opponent_deck", theirs.deck.count)
    their_cards = their_deck + _guess(prize, "opponent_prize", theirs.prizes.count)
    their_cards += _guess(hand, "opponent_hand", theirs.hand.count)
    face_down = []
    if game.turn == 0:
        _needs_a_basic(their_deck, "opponent_deck")
        if game.first_player == NONE:
            _needs_a_basic(my_deck, "your_deck")
        if theirs.lineup.cards[0] != NONE:
            face_down = _guess(active, "opponent_active", 1)
            if CARDS[face_down[0]].card_type != CardType.POKEMON:
                raise ValueError(f"opponent_active must be a Pokémon, not {CARDS[face_down[0]].name}")
    return (their_cards + my_cards if you else my_cards + their_cards) + face_down


def search_begin(
    agent_observation: Observation,
    your_deck: Sequence[int],
    your_prize: Sequence[int],
    opponent_deck: Sequence[int],
    opponent_prize: Sequence[int],
    opponent_hand: Sequence[int],
    opponent_active: Sequence[int],
    manual_coin: bool = False,
    *,
    seed: int | None = None,
) -> SearchState:
    """Copies the game that an agent is being asked about, with guesses for the hidden cards, as card ids.

    Each list is as long as its pile, and its last card is the top. `your_deck` is ignored while `select.deck` shows the
    deck, and `opponent_active` unless that Pokémon is face down. With `manual_coin`, each flip is a COIN_HEAD question.
    `seed` decides the flips and shuffles. Without it each root has its own, which repeats from run to run.
    """
    if isinstance(agent_observation, Mapping):
        agent_observation = to_observation_class(agent_observation)
    stored = getattr(agent_observation, "search_begin_input", None)
    game = game_from_search_input(stored)
    guesses = _guesses(game, your_deck, your_prize, opponent_deck, opponent_prize, opponent_hand, opponent_active)
    seed = next(_roots) << 32 | zlib.crc32(str(stored).encode()) if seed is None else seed
    fill(game, np.array(guesses, np.int16), as_seed(seed), bool(manual_coin), WORKSPACE.journal)
    root = _keep(Position(game, game.question.player, (), ()))
    root.observation.logs = list(map(copy.copy, agent_observation.logs))
    return root


def search_step(search_id: int, select: Sequence[int]) -> SearchState:
    """Answers a state's question and gives the next state, under a new id. The first state stays as it was."""
    position = _find(search_id)
    return _keep(position.after(position.checked(select)))


def search_release(search_id: int) -> None:
    """Frees one state. Those that were reached from it stay."""
    _find(search_id)
    del _positions[search_id]


def search_end() -> None:
    """Frees every state."""
    global _roots
    _positions.clear()
    _roots = itertools.count()
