"""`PolicyPlayer`: what was trained here, on any Showdown server."""

import asyncio
import re
from collections.abc import Awaitable
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from poke_env import AccountConfiguration
from poke_env.battle import AbstractBattle
from poke_env.player import BattleOrder, Player
from poke_env.player.battle_order import SingleBattleOrder

from vecbattle.actions.numbering import FORFEIT
from vecbattle.compat.pokeenv.deciding import Decider, decider_for
from vecbattle.compat.pokeenv.views import seat_of
from vecbattle.dex.formats import find_format
from vecbattle.dex.names import quoted
from vecbattle.players.lineups import lineup_of
from vecbattle.protocol.reading import Observer, public_room

SHEET_SECONDS = 30.0  # for the foe to answer about open team sheets; the server's timer gives team preview 90
_DEFAULT = "/choose default"
# Answers to a choice that crossed the next request or the battle's end, or that the server had already.
_TOO_LATE = re.compile(r"\|error\|\[Invalid choice\] (There's nothing to choose|Sorry, too late|Can't (undo|do any))")
_SHEETS_SETTLED = re.compile(r"\|showteam\|p2\||(\|error\||[^|]).*rejected open team sheets\.$")
_REQUEST_ID = re.compile(r'"rqid":(\d+)}$')


@dataclass
class _LiveBattle:
    tag: str
    observer: Observer
    order: asyncio.Condition = field(default_factory=asyncio.Condition)  # held while a message is dealt with
    sheet_timer: asyncio.Task[None] | None = None  # set while the foe has yet to answer about open team sheets
    request_id: str | None = None
    due: bool = False  # whether the latest request still needs an answer
    answer: str = ""  # once there is one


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
        for member in self._lineup.members:
            decider_for(member, self._random)  # refuses one that cannot play live
        self._drawn: WeakKeyDictionary[AbstractBattle, Decider] = WeakKeyDictionary()
        self._rooms: dict[str, _LiveBattle] = {}
        self.invalid_choices = 0
        Observer(battle_format).feed("|turn|1")  # compiles now, and not on the server's clock
        super().__init__(account_configuration, battle_format=battle_format, **settings)

    def observer(self, battle: AbstractBattle) -> Observer:
        """vecbattle's reading of a battle that this player has in progress."""
        if seat := seat_of(battle):
            return seat.observer()
        if (room := self._rooms.get(public_room(battle.battle_tag))) is None:
            raise ValueError(f"{self.username} is not playing {battle.battle_tag}, so it has not read its text")
        return room.observer

    def choose_move(self, battle: AbstractBattle) -> BattleOrder:
        return SingleBattleOrder(self._command(battle))

    def teampreview(self, battle: AbstractBattle) -> str:
        return self._command(battle)

    def _command(self, battle: AbstractBattle) -> str:
        observer = self.observer(battle)
        if not observer.to_act:
            return ""
        if battle not in self._drawn:
            member = self._lineup.members[self._lineup.draw(self._random.random(1))[0]]
            self._drawn[battle] = decider_for(member, self._random)
        while True:
            action = self._drawn[battle](observer)
            if FORFEIT in np.ravel(action):
                return "/forfeit"
            if text := observer.choice(action):
                return f"/choose {text}"

    async def _handle_battle_request(self, battle: AbstractBattle, maybe_default_order: bool = False) -> None:
        """poke-env asks at some wrong times, and not at all after a line that it cannot read. `_answer` does it."""

    async def _handle_battle_message(self, split_messages: list[list[str]]) -> None:
        tag, lines = split_messages[0][0][1:], ["|".join(line) for line in split_messages[1:]]
        joining = lines[:1] == ["|init|battle"]
        if joining and public_room(tag) not in self._rooms:
            self._rooms[public_room(tag)] = self._new_room(tag)
        room = self._rooms.get(public_room(tag))
        if room is None:
            if tag in self.battles or not tag.startswith("battle-"):
                await self._tell_poke_env(tag, lines)
            return
        async with room.order:
            # poke-env keeps messages in order only under one name, so those for a new name wait for the renaming.
            await room.order.wait_for(lambda: joining or room.tag == tag)
            self._rename(room, tag)
            if lines and lines[0].startswith("|noinit|rename|"):
                self._rename(room, split_messages[1][3])
                room.order.notify_all()
                await self._repeat(room)
                return
            await self._tell_poke_env(tag, [line for line in lines if self._read(room, line)])
            if room.observer.done or "|deinit" in lines:
                self._stop_waiting(room)
                self._rooms.pop(public_room(tag), None)
                if tag in self.battles:
                    self._drawn.pop(self.battles[tag], None)
            else:
                await self._answer(room)

    def _new_room(self, tag: str) -> _LiveBattle:
        room = _LiveBattle(tag, Observer(self.format))
        if self.accept_open_team_sheet and "vgc" in self.format:  # where poke-env agrees to them
            room.sheet_timer = asyncio.create_task(self._wait_for_sheets(room))
        return room

    async def _wait_for_sheets(self, room: _LiveBattle) -> None:
        await asyncio.sleep(SHEET_SECONDS)
        async with room.order:
            room.sheet_timer = None
            await self._answer(room)

    def _stop_waiting(self, room: _LiveBattle) -> None:
        if room.sheet_timer:
            room.sheet_timer.cancel()
        room.sheet_timer = None

    def _rename(self, room: _LiveBattle, tag: str) -> None:
        if room.tag != tag and room.tag in self._battles:
            self._battles[tag] = self._battles.pop(room.tag)
            self._battles[tag]._battle_tag = tag
        room.tag = tag

    async def _repeat(self, room: _LiveBattle) -> None:
        """The server drops what was on its way to the room's old name."""
        if room.sheet_timer:
            await self.ps_client.send_message("/acceptopenteamsheets", room.tag)
        await self._send_answer(room)

    def _read(self, room: _LiveBattle, line: str) -> bool:
        """Whether poke-env should read it too."""
        if _TOO_LATE.match(line):
            return False
        try:
            room.observer.feed(line)
            is_read = True
        except ValueError as error:  # a team that vecbattle does not support, or a newer server than the pinned one
            self.logger.warning("%s%s", error, "; making the default choice" if line.startswith("|request|") else "")
            is_read = False
        if line.startswith("|request|"):
            found = _REQUEST_ID.search(line)
            room.request_id = found[1] if found else None
            room.due, room.answer = room.observer.to_act or not is_read, "" if is_read else _DEFAULT
        elif line.startswith("|error|[Invalid choice]"):
            self.invalid_choices += 1
            room.due, room.answer = room.answer != _DEFAULT, _DEFAULT
        elif _SHEETS_SETTLED.match(line) or line.startswith("|start"):
            self._stop_waiting(room)
            return not line.startswith("|error|")
        return True

    async def _tell_poke_env(self, tag: str, lines: list[str]) -> None:
        """A line at a time, so that it still counts the battle's end after one that it cannot read."""
        for line in lines:
            try:
                await super()._handle_battle_message([[f">{tag}"], line.split("|")])
            except Exception as error:
                self.logger.warning("poke-env cannot read the line %s: %r", quoted(line), error)

    async def _answer(self, room: _LiveBattle) -> None:
        if not room.due or room.sheet_timer:
            return
        room.due = False
        try:
            room.answer = room.answer or await self._decide(self.battles[room.tag])
        except Exception:
            self.logger.exception("the policy failed in %s; making the default choice", room.tag)
            room.answer = _DEFAULT
        await self._send_answer(room)

    async def _decide(self, battle: AbstractBattle) -> str:
        """Through the methods that a subclass may replace."""
        order: Any = self.teampreview(battle) if battle.teampreview else self.choose_move(battle)
        order = await order if isinstance(order, Awaitable) else order
        return order if isinstance(order, str) else str(order.message)

    async def _send_answer(self, room: _LiveBattle) -> None:
        """With the request's number, so that the server never takes it for an answer to a later one."""
        if room.answer:
            number = room.request_id if room.answer.startswith(("/choose ", "/team ")) else None
            await self.ps_client.send_message(room.answer, room.tag, number)
