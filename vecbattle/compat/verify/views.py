"""Holds views against the battles that a poke-env player builds from the real Showdown's output."""

import asyncio
import logging
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray
from poke_env import AccountConfiguration
from poke_env.battle import AbstractBattle, Battle, DoubleBattle, Move, Pokemon
from poke_env.battle.move import MoveSet
from poke_env.environment import DoublesEnv, SinglesEnv
from poke_env.player import BattleOrder, Player

from vecbattle.actions import numbering as actions
from vecbattle.batch.battles import Battles
from vecbattle.compat.pokeenv.seat import Seat
from vecbattle.compat.pokeenv.views import LOGGER, seat_of
from vecbattle.compat.verify.batches import random_batches
from vecbattle.compat.verify.comparable import comparable_log
from vecbattle.compat.verify.lockstep import Lockstep
from vecbattle.compat.verify.observations import told_to
from vecbattle.compat.verify.oracle import Oracle, ShowdownFailedError
from vecbattle.compat.verify.reports import Report, counted_in
from vecbattle.dex.formats import find_format
from vecbattle.engine.state.battle import Phase
from vecbattle.jit import using
from vecbattle.protocol.simulator import SIDES
from vecbattle.teams.builds import TEAM_SIZE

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
        tag = f"battle-{find_format(self.format).base_id}-1"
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


def _faults(view: AbstractBattle, seat: Seat, slot: int, action: int) -> Iterator[str]:
    """Those of poke-env's that would explain why its mask differs here. docs/poke-env.md describes each."""
    battle, request = seat.battle, seat.side.request
    offer, is_doubles = request.slots[slot], battle.rules.slots > 1
    idents = [f"p{seat.player + 1}: {name}" for name in seat.names]
    if request.phase == Phase.TEAM_PREVIEW:
        if not is_doubles or not battle.rules.picked_size:
            yield "team preview"
    elif actions.is_move(battle, action):
        known = view.team[idents[(seat.side.active[slot] - 1) % TEAM_SIZE]].moves
        if offer.locked and is_doubles:
            yield "targets of a locked move"
        if list(known) != view.last_request["side"]["pokemon"][slot]["moves"]:
            yield "order of moves"
    else:
        if list(view.team) != idents:
            yield "order of the team"
        if is_doubles and view.reviving:
            yield "Revival Blessing"


def _compare_masks(lockstep: Lockstep, view: AbstractBattle, mask: NDArray[np.bool_], report: ViewReport) -> None:
    seat, ours = seat_of(view), np.atleast_2d(mask)
    assert seat and isinstance(view, Battle | DoubleBattle)
    numbers = SinglesEnv.get_action_mask(view) if isinstance(view, Battle) else DoublesEnv.get_action_mask(view)
    theirs = np.array(numbers, np.bool_).reshape(ours.shape)
    with using(seat.battle):
        faults = {next(_faults(view, seat, slot, action), "") for slot, action in np.argwhere(theirs != ours).tolist()}
    if "" in faults:
        lockstep.expect(f"mask of {SIDES[seat.player]}", np.argwhere(theirs).tolist(), np.argwhere(ours).tolist())
    report.masks += 1
    report.mask_faults.update(faults)


async def _compare(lockstep: Lockstep, battles: Battles, report: ViewReport) -> None:
    listeners = [_Listener(f"Player {number}", battles.format) for number in (1, 2)]
    for listener in listeners:
        await listener.hear("|init|battle\n|title|Player 1 vs. Player 2")
    while True:
        messages = lockstep.write(battles.input_log(0).split("\n")[len(lockstep.input_log) :])
        for player, side in enumerate(SIDES):
            try:
                theirs = await listeners[player].hear(told_to(side, messages))
            except Exception as error:
                raise ShowdownFailedError(f"poke-env cannot read Showdown's own output: {error!r}") from error
            ours = battles.view(0, player)
            for path, one, other in _differences(theirs, ours, f"view of {side}", set()):
                lockstep.expect(path, (type(one), one), (type(other), other))
            if theirs.finished:
                lockstep.expect(f"replay of {side}", _events(theirs), _events(ours))
            elif battles.to_act[0, player] or ours.wait:
                _compare_masks(lockstep, ours, battles.mask[0, player], report)
        if battles.done[0]:
            return
        battles.step(battles.random_actions())
        report.steps += 1


def _events(battle: AbstractBattle) -> list[str]:
    return [line for line in comparable_log(map("|".join, battle._replay_data)) if line != "|"]


def verify_views(format: str = "gen9randombattle", battles: int = 100, seed: int = 0, teams: Any = None) -> ViewReport:
    """At every decision of random battles, compares both views, and poke-env's masks with ours. Needs Node.js."""
    report, level = ViewReport(seed), LOGGER.level
    LOGGER.setLevel(logging.ERROR)
    try:
        with Oracle() as oracle:
            for batch, (name,) in random_batches(oracle, format, battles, seed, teams, size=1):
                with counted_in(report, name):
                    asyncio.run(_compare(Lockstep(oracle, name), batch, report))
        return report
    finally:
        LOGGER.setLevel(level)
