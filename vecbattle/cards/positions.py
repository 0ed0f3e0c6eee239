"""A game at a question, with what each player has yet to hear. Matches and searches both step these."""

import operator
import reprlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from vecbattle.cards.engine import running
from vecbattle.cards.engine.running import DeckList, Reply
from vecbattle.cards.engine.state import NONE, Game
from vecbattle.cards.enums import SelectContext
from vecbattle.cards.observing import WORKSPACE, Form, Happening, View, happenings
from vecbattle.jit import wrap64


def integers(values: Any, what: str) -> list[int]:
    if not isinstance(values, str | bytes | dict):
        try:
            given = list(values)
            if bool not in map(type, given):
                return list(map(operator.index, given))
        except TypeError:
            pass
    raise ValueError(f"{what} must be a list of integers, not {reprlib.repr(values)}")


def as_seed(seed: int) -> int:
    try:
        return wrap64(operator.index(seed))
    except TypeError:
        raise ValueError(f"the seed must be an integer, not {reprlib.repr(seed)}") from None


def deck_list(deck: Sequence[int]) -> DeckList:
    return DeckList(tuple(deck))


@dataclass(frozen=True, slots=True)
class Position:
    game: Game
    viewer: int
    heard: Sequence[Happening]  # by the viewer, since their last question
    unheard: Sequence[Happening]  # by the other player

    @classmethod
    def opening(cls, decks: Iterable[Sequence[int]], seed: int) -> "Position":
        game, (first, second) = Game(), map(deck_list, decks)
        running.start(game, first, second, as_seed(seed), WORKSPACE.journal)
        events = happenings(WORKSPACE.journal)
        return cls(game, game.question.player, events, events)

    def checked(self, reply: Any) -> list[int]:
        if self.game.result != NONE:
            raise ValueError("the game is over, so there is no question to answer")
        question, picks = self.game.question, integers(reply, "a reply")
        if not question.least <= len(picks) <= question.most:
            wanted = question.least if question.least == question.most else f"{question.least} to {question.most}"
            raise ValueError(f"the reply must have {wanted} of the options, not {len(picks)}")
        for pick in picks:
            if not 0 <= pick < question.count:
                raise ValueError(f"there is no option {pick}: they run from 0 to {question.count - 1}")
        if len(set(picks)) < len(picks):
            raise ValueError(f"the reply {picks} repeats an option")
        return picks

    def after(self, picks: list[int]) -> "Position":
        """The next position, for a reply that was checked. This one is unchanged."""
        game = Game.from_buffer_copy(self.game)
        running.advance(game, Reply(len(picks), tuple(picks)), WORKSPACE.journal)
        events = happenings(WORKSPACE.journal)
        backlog = [*self.unheard, *events]
        if game.result != NONE or game.question.player == self.viewer:
            return Position(game, self.viewer, events, backlog)
        return Position(game, game.question.player, backlog, events)

    def observation(self, form: Form, search_begin_input: str | None = None) -> Any:
        """Only for the position that this thread made last, since it reads that call's journal."""
        return View(self.game, WORKSPACE.journal, self.viewer, form).observation(self.heard, search_begin_input)

    @property
    def question(self) -> str:
        return f"{SelectContext(self.game.question.context).name} in turn {self.game.turn}"
