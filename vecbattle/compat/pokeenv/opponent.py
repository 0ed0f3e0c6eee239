"""Any poke-env `Player` in a seat of a batch, with no socket."""

import asyncio
import inspect
import logging
from collections.abc import Awaitable
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike, NDArray
from poke_env.battle import AbstractBattle
from poke_env.player import BattleOrder, Player

from vecbattle.actions.numbering import DEFAULT, FORFEIT, PASS
from vecbattle.batch.battles import Battles
from vecbattle.batch.checks import checked_rows, checked_side
from vecbattle.compat.pokeenv.orders import Action, as_action, order_to_action
from vecbattle.compat.pokeenv.seat import Seat
from vecbattle.compat.pokeenv.views import seat_of
from vecbattle.dex.names import quoted

TRIES = 20  # as a server would, it asks again after an illegal order; after this many it takes the default choice


class Opponent:
    def __init__(self, player: Player) -> None:
        if not isinstance(player, Player):
            raise TypeError(f"expected a poke-env Player, not {quoted(player)}")
        self.player = player
        self.invalid_orders = 0
        # A preview may take several steps here, and the player answers it once.
        self._previews: WeakKeyDictionary[AbstractBattle, str] = WeakKeyDictionary()

    def __repr__(self) -> str:
        return self.player.username

    def choose_actions(self, battles: Battles, rows: ArrayLike, side: int | str) -> NDArray[np.int64]:
        """[rows] in singles and [rows, 2] in doubles, with 0 where the player is not asked."""
        picked, player = checked_rows(rows, len(battles)), checked_side(side)
        chosen = np.zeros((len(picked), *battles.mask.shape[2:-1]), np.int64)
        asked = np.flatnonzero(battles.to_act[picked, player]).tolist()
        waiting = {place: battles.view(picked[place], player) for place in asked}
        for _ in range(TRIES):
            answers = self._answers(list(waiting.values()))
            for (place, view), answer in zip(list(waiting.items()), answers, strict=True):
                try:
                    chosen[place] = self._action(view, answer)
                except ValueError as error:
                    self._refuse(view, error)
                else:
                    del waiting[place]
        chosen[list(waiting)] = DEFAULT
        return chosen

    def _refuse(self, view: AbstractBattle, error: ValueError) -> None:
        self._previews.pop(view, None)
        self.invalid_orders += 1
        self.player.logger.log(logging.WARNING if self.invalid_orders == 1 else logging.INFO, "%s", error)

    def _answers(self, views: list[AbstractBattle]) -> list[Any]:
        """Those that are awaitable run together, on the player's own loop."""
        player = self.player
        answers: list[Any] = [
            (self._previews.get(view) or player.teampreview(view)) if view.teampreview else player.choose_move(view)
            for view in views
        ]
        if any(map(inspect.isawaitable, answers)):
            return asyncio.run_coroutine_threadsafe(_awaited(answers), player.ps_client.loop).result()
        return answers

    def _action(self, view: AbstractBattle, answer: object) -> Action:
        if view.teampreview and isinstance(answer, str) and (seat := seat_of(view)):
            self._previews[view] = answer
            return as_action(seat, _next_picks(seat, answer))
        if view.teampreview or not isinstance(answer, BattleOrder):
            method, wanted = ("teampreview", "text") if view.teampreview else ("choose_move", "a BattleOrder")
            raise TypeError(f"{type(self.player).__name__}.{method} must give {wanted}, not {quoted(answer)}")
        return order_to_action(answer, view)


async def _awaited(answers: list[Any]) -> list[Any]:
    async def settled(answer: object) -> object:
        return await answer if isinstance(answer, Awaitable) else answer

    return await asyncio.gather(*map(settled, answers))


def _next_picks(seat: Seat, answer: str) -> list[int]:
    """From `/team 3, 4, 6, 1` or `/team 3461`."""
    slots, text = seat.battle.rules.slots, answer.removeprefix("/choose ").removeprefix("/")
    if text in ("default", "forfeit"):
        return [DEFAULT if text == "default" else FORFEIT] * slots
    places = ["123456".find(digit) for digit in text.removeprefix("team ") if digit not in ", "]
    team = range(len(seat.names))
    if not text.startswith("team ") or not set(places) <= set(team) or len(set(places)) < len(places):
        raise ValueError(f"the team preview order {quoted(answer)} is not legal")
    picked, options = seat.picked(), seat.options()
    rest = (place + slots - 1 for place in dict.fromkeys([*places, *team]) if place not in picked)
    return [PASS if slot and options.slots[slot] == 1 << PASS else next(rest) for slot in range(slots)]


def as_opponent(player: Player) -> Opponent:
    """The player as an object with `choose_actions(battles, rows, side)`. Make it with `start_listening=False`."""
    return Opponent(player)
