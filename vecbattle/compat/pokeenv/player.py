"""`PolicyPlayer`: what was trained here, on any Showdown server."""

from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from poke_env import AccountConfiguration
from poke_env.battle import AbstractBattle
from poke_env.player import BattleOrder, Player
from poke_env.player.battle_order import SingleBattleOrder

from vecbattle.compat.pokeenv.deciding import Decider, decider_for
from vecbattle.compat.pokeenv.views import seat_of
from vecbattle.dex.formats import find_format
from vecbattle.players.lineups import lineup_of
from vecbattle.protocol.reading import Observer
from vecbattle.view.actions import FORFEIT


@dataclass
class _Room:
    observer: Observer
    refused: bool = False  # the server found the latest choice invalid, and would find it so again


class PolicyPlayer(Player):
    """Plays a policy, or any other player of vecbattle's, from the observations and masks that it had in training.

    The other arguments are those of poke-env's `Player`. `seed` is for the compiled players' luck and a pool's draws.
    """

    def __init__(
        self,
        policy: Any,
        account_configuration: AccountConfiguration | None = None,
        *,
        battle_format: str = "gen9randombattle",
        seed: int | None = None,
        **settings: Any,
    ) -> None:
        battle_format = find_format(battle_format).id
        self._lineup, self._random = lineup_of(policy), np.random.default_rng(seed)
        self._deciders = [decider_for(member, self._random) for member in self._lineup.members]
        self._drawn: WeakKeyDictionary[AbstractBattle, Decider] = WeakKeyDictionary()
        self._rooms: dict[str, _Room] = {}
        self.invalid_choices = 0
        Observer(battle_format).feed("|turn|1")  # compiles now, and not on the server's clock
        super().__init__(account_configuration, battle_format=battle_format, **settings)

    def observer(self, battle: AbstractBattle) -> Observer:
        """vecbattle's reading of a battle that this player has in progress."""
        if seat := seat_of(battle):
            return seat.observer()
        if battle.battle_tag not in self._rooms:
            raise ValueError(f"{self.username} is not playing {battle.battle_tag}, so it has not read its text")
        return self._rooms[battle.battle_tag].observer

    def choose_move(self, battle: AbstractBattle) -> BattleOrder:
        return SingleBattleOrder(self._command(battle))

    def teampreview(self, battle: AbstractBattle) -> str:
        return self._command(battle)

    def _command(self, battle: AbstractBattle) -> str:
        observer, room = self.observer(battle), self._rooms.get(battle.battle_tag)
        if not observer.to_act:  # poke-env asks again after any error, also one about a choice that came too late
            return ""
        if room is not None and room.refused:
            return "/choose default"
        if battle not in self._drawn:
            self._drawn[battle] = self._deciders[self._lineup.draw(self._random.random(1))[0]]
        while True:
            action = self._drawn[battle](observer)
            if FORFEIT in np.ravel(action):
                return "/forfeit"
            if text := observer.choice(action):
                return f"/choose {text}"

    async def _handle_battle_message(self, split_messages: list[list[str]]) -> None:
        tag, kinds = split_messages[0][0][1:], {line[1] for line in split_messages[1:] if len(line) > 1}
        if "init" in kinds and tag.startswith("battle-"):
            self._rooms[tag] = _Room(Observer(self.format))
        if room := self._rooms.get(tag):
            self._read(room, split_messages[1:])
        try:
            await super()._handle_battle_message(split_messages)
        finally:
            if kinds & {"win", "tie", "deinit"}:
                self._rooms.pop(tag, None)

    def _read(self, room: _Room, split_lines: list[list[str]]) -> None:
        lines = ["|".join(line) for line in split_lines]
        for line in lines:
            if line.startswith("|error|[Invalid choice]"):
                self.invalid_choices += 1
                room.refused = True
            elif line.startswith("|request|"):
                room.refused = False
        try:
            room.observer.feed("\n".join(lines))
        except ValueError as error:  # a newer server may say things that the pinned version did not
            self.logger.warning("%s", error)
