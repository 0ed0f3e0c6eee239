"""Plays agents against each other, and plays a match again from its log."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

from vecbattle.cards.catalogue import CARDS
from vecbattle.cards.decks import DeckError, checked_ids
from vecbattle.cards.engine.state import BOTH, NONE
from vecbattle.cards.enums import OptionType
from vecbattle.cards.narration import in_words
from vecbattle.cards.observing import CLASSES, DICTS, WORKSPACE, happenings, logs_for, search_input
from vecbattle.cards.positions import Position, as_seed
from vecbattle.cards.records import Log

Agent: TypeAlias = Callable[[dict[str, Any]], list[int]]

LOG_VERSION = 1


class IllegalReplyError(ValueError):
    """An agent's reply does not answer its question."""


class MatchLog(NamedTuple):
    """All that is needed to play a match again. It can be stored as JSON."""

    version: int
    seed: int
    decks: list[list[int]]
    replies: list[list[int]]


@dataclass(frozen=True)
class MatchResult:
    """`winner` is 0 or 1, or 2 for a draw. `reason` is 1 for prizes, 2 for an empty deck, 3 for no Pokémon left and 4
    for the turn limit."""

    winner: int
    reason: int
    turns: int
    log: MatchLog

    def __repr__(self) -> str:
        return f"MatchResult(winner={self.winner}, reason={self.reason}, turns={self.turns})"

    def in_words(self) -> str:
        """The whole game, hidden cards included."""
        return "\n".join(in_words(_story(self.log)))


def _result(position: Position, log: MatchLog) -> MatchResult:
    return MatchResult(position.game.result, position.game.reason, position.game.turn, log)


def _called(agent: Agent, player: int) -> str:
    return f"agent {player} ({getattr(agent, '__name__', type(agent).__name__)})"


def _deck_of(agent: Agent, player: int) -> list[int]:
    if not callable(agent):
        raise TypeError(f"agent {player} must be a function of an observation, not {type(agent).__name__}")
    deck = agent({"select": None, "logs": [], "current": None, "search_begin_input": None})
    try:
        return checked_ids(deck)
    except ValueError as error:
        raise DeckError(f"{_called(agent, player)} answered the opening call with an illegal deck: {error}") from None


def play(agent0: Agent, agent1: Agent, seed: int = 0) -> MatchResult:
    """Plays one game. Each agent is called first for its deck, and then with each of its questions."""
    agents = (agent0, agent1)
    log = MatchLog(LOG_VERSION, as_seed(seed), [_deck_of(agent0, 0), _deck_of(agent1, 1)], [])
    position = Position.opening(log.decks, log.seed)
    while position.game.result == NONE:
        agent = agents[position.viewer]
        reply = agent(position.observation(DICTS, search_input(position.game)))
        try:
            picks = position.checked(reply)
        except ValueError as error:
            who = _called(agent, position.viewer)
            raise IllegalReplyError(f"{who} gave an illegal reply to {position.question}: {error}") from None
        log.replies.append(picks)
        position = position.after(picks)
    return _result(position, log)


def _positions(log: MatchLog) -> Iterator[Position]:
    position = Position.opening(map(checked_ids, log.decks), log.seed)
    yield position
    for number, reply in enumerate(log.replies, 1):
        try:
            picks = position.checked(reply)
        except ValueError as error:
            raise ValueError(f"reply {number} of the log does not fit: {error}") from None
        position = position.after(picks)
        yield position


def replay(log: MatchLog | list[Any]) -> MatchResult:
    """Plays a match again from its log, or from the list that the log became in JSON."""
    if not isinstance(log, list | tuple) or not log:
        raise ValueError("a match's log is a list of its version, seed, decks and replies")
    if log[0] != LOG_VERSION:
        raise ValueError(f"this release reads match logs of version {LOG_VERSION}, not {log[0]!r}")
    if len(log) != len(MatchLog._fields) or not all(isinstance(part, list) for part in log[2:]) or len(log[2]) != 2:
        raise ValueError("a match's log is a list of its version, seed, two decks and replies")
    log = MatchLog(*log)
    (position,) = deque(_positions(log), maxlen=1)
    if position.game.result == NONE:
        raise ValueError(f"the log ends before the game does, at {position.question}")
    return _result(position, log)


def _story(log: MatchLog) -> Iterator[Log | str]:
    """Everything that happened, with sentences for the actions that the API's log has no entry for."""
    for position, reply in zip(_positions(log), [*log.replies, []], strict=True):
        game = position.game
        for what, player, told, _, first, second, third in happenings(WORKSPACE.journal):
            if told == BOTH or told == 1 << player:  # not the turning up of a Bench that was told already
                yield from logs_for(0, [(what, player, BOTH, BOTH, first, second, third)], game.ids[:], CLASSES)
        for option in (game.options[pick] for pick in reply):
            if option.type == OptionType.RETREAT:
                yield f"Player {position.viewer} retreats."
            elif option.type == OptionType.ABILITY:
                card = CARDS[game.ids[option.card]]
                ability = f"'s {card.text.name}" if card.text and card.text.name != card.name else ""
                yield f"Player {position.viewer} uses {card.name}{ability}."
