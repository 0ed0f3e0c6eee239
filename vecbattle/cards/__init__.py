"""The Pokémon Trading Card Game; docs/cards.md is the manual."""

from vecbattle.cards import api
from vecbattle.cards.agents import GreedyAgent, RandomAgent
from vecbattle.cards.decks import BUNDLED_DECKS, DeckError, read_deck
from vecbattle.cards.environment import make_vec
from vecbattle.cards.games import Games
from vecbattle.cards.matches import IllegalReplyError, MatchLog, MatchResult, play, replay

__all__ = [
    "BUNDLED_DECKS",
    "DeckError",
    "Games",
    "GreedyAgent",
    "IllegalReplyError",
    "MatchLog",
    "MatchResult",
    "RandomAgent",
    "api",
    "make_vec",
    "play",
    "read_deck",
    "replay",
]
