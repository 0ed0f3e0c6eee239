"""Holds views against the battles that a poke-env player builds from the real Showdown's output."""

import asyncio
import logging
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from poke_env import AccountConfiguration
from poke_env.battle import AbstractBattle, Move, Pokemon
from poke_env.battle.move import MoveSet
from poke_env.player import BattleOrder, Player

from vecbattle.batch.battles import Battles
from vecbattle.compat.pokeenv.views import LOGGER
from vecbattle.compat.verify.batches import random_batches
from vecbattle.compat.verify.comparable import comparable_log
from vecbattle.compat.verify.mask_faults import mask_faults
from vecbattle.compat.verify.observations import told_to
from vecbattle.compat.verify.oracle import Oracle, ShowdownFailedError
from vecbattle.compat.verify.reports import Difference, DifferenceError, Report, counted_in
from vecbattle.protocol.simulator import SIDES

# Prose is compared apart. Which Pokémon were picked is the player's own note, and no line from the server sets it.
_NOT_FROM_EVENTS = {"_battle_tag", "logger", "_replay_data", "rules", "_selected_in_teampreview"}
_COMPOUND = (AbstractBattle, Pokemon, Move, MoveSet)


@dataclass
class ViewReport(Report):
    masks: int = 0  # compared
    mask_faults: Counter[str] = field(default_factory=Counter)  # masks that differ, by poke-env's fault

    def __str__(self) -> str:
        faults = [f"  {count:,} differ by poke-env's fault: {name}" for name, count in self.mask_faults.most_common()]
        return "\n".join([super().__str__(), f"{self.masks:,} masks compared", *faults])


class _Listener(Player):
    """Reads a battle as any player does, and says nothing."""

    def __init__(self, name: str, battle_format: str) -> None:
        account, loop = AccountConfiguration(name, None), asyncio.get_running_loop()
        super().__init__(
            account, battle_format=battle_format, start_listening=False, loop=loop, log_level=logging.ERROR
        )
        self.ps_client.send_message = self._drop  # type: ignore[method-assign]
        self.logger.handlers.clear()  # each player adds one to the logger of its name

    async def _drop(self, *_: object, **__: object) -> None:
        pass

    def choose_move(self, battle: AbstractBattle) -> BattleOrder:
        return self.choose_default_move()

    async def hear(self, text: str) -> AbstractBattle:
        tag = f"battle-{self.format}-1"
        await self._handle_battle_message([line.split("|") for line in [f">{tag}", *text.split("\n")]])
        return self.battles[tag]


def _attributes(value: object) -> set[str]:
    slots = (getattr(kind, "__slots__", ()) for kind in type(value).__mro__)
    return set(getattr(value, "__dict__", ())).union(*slots) - _NOT_FROM_EVENTS


def _differences(theirs: Any, ours: Any, path: str, seen: set[tuple[int, int]]) -> Iterator[tuple[str, object, object]]:
    """Goes through every attribute, public or not, of the battles, their Pokémon and their moves."""
    if type(theirs) is not type(ours):
        yield path, theirs, ours
    elif isinstance(theirs, _COMPOUND):
        if (pair := (id(theirs), id(ours))) not in seen:
            seen.add(pair)
            for name in _attributes(theirs):
                if (one := getattr(theirs, name, None)) is not (other := getattr(ours, name, None)):
                    yield from _differences(one, other, f"{path}.{name}", seen)
    elif theirs == ours:  # Pokémon and moves are equal only to themselves
        return
    elif isinstance(theirs, dict) and list(theirs) == list(ours):
        for key in theirs:
            yield from _differences(theirs[key], ours[key], f"{path}[{key!r}]", seen)
    elif isinstance(theirs, list) and len(theirs) == len(ours):
        for index, each in enumerate(theirs):
            yield from _differences(each, ours[index], f"{path}[{index}]", seen)
    else:
        yield path, theirs, ours


class _Comparison:
    def __init__(self, battles: Battles, oracle: Oracle, report: ViewReport, name: str) -> None:
        self._battles, self._oracle, self._report, self._name = battles, oracle, report, name
        self._listeners = [_Listener(f"Player {number}", battles.format) for number in (1, 2)]
        self._input_log: list[str] = []

    async def run(self) -> None:
        for listener in self._listeners:
            await listener.hear("|init|battle\n|title|Player 1 vs. Player 2")
        while await self._compare():
            self._battles.step(self._battles.random_actions())
            self._report.steps += 1

    async def _compare(self) -> bool:
        """Whether the battle goes on."""
        known, self._input_log = len(self._input_log), self._battles.input_log(0).split("\n")
        messages = self._oracle.messages(self._input_log[known:])
        for player, side in enumerate(SIDES):
            try:
                theirs = await self._listeners[player].hear(told_to(side, messages))
            except Exception as error:
                raise ShowdownFailedError(f"poke-env cannot read Showdown's own output: {error!r}") from error
            ours = self._battles.view(0, player)
            for path, one, other in _differences(theirs, ours, f"view of {side}", set()):
                self._fail(path, one, other)
            if theirs.finished and (one := _events(theirs)) != (other := _events(ours)):
                self._fail(f"replay of {side}", one, other)
            if self._battles.to_act[0, player] or ours.wait:
                self._compare_mask(ours, player)
        return not self._battles.done[0]

    def _compare_mask(self, view: AbstractBattle, player: int) -> None:
        if view.finished:
            return
        self._report.masks += 1
        mask = self._battles.mask[0, player]
        for fault, theirs in mask_faults(view, mask).items():
            if not fault:
                self._fail(f"mask of {SIDES[player]}", theirs, np.argwhere(np.atleast_2d(mask)).tolist())
            self._report.mask_faults[fault] += 1

    def _fail(self, subject: str, theirs: object, ours: object) -> None:
        raise DifferenceError(Difference(self._name, subject, repr(theirs), repr(ours), (), (*self._input_log,)))


def _events(battle: AbstractBattle) -> list[str]:
    return [line for line in comparable_log(map("|".join, battle._replay_data)) if line != "|"]


async def _verify(format_id: str, count: int, seed: int, teams: Any) -> ViewReport:
    report = ViewReport(seed)
    with Oracle() as oracle:
        for batch, (name,) in random_batches(oracle, format_id, count, seed, teams, size=1):
            with counted_in(report, name):
                await _Comparison(batch, oracle, report, name).run()
    return report


def verify_views(format: str = "gen9randombattle", battles: int = 100, seed: int = 0, teams: Any = None) -> ViewReport:
    """At every decision of random battles, compares both views, and poke-env's masks with ours. Needs Node.js."""
    level = LOGGER.level
    LOGGER.setLevel(logging.ERROR)
    try:
        return asyncio.run(_verify(format, battles, seed, teams))
    finally:
        LOGGER.setLevel(level)
