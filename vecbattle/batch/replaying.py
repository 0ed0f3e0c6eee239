"""Plays a battle again from its history. A batch keeps no text and no views, so both are made here."""

from collections.abc import Iterable, Iterator
from typing import Any, Self, cast

import numpy as np
from numpy.typing import NDArray

from vecbattle.actions.any_shape import choice_text
from vecbattle.actions.numbering import FORFEIT, paired
from vecbattle.batch.checks import ALL_PLAYERS
from vecbattle.batch.history import HistoryEntry, entries, read_entry
from vecbattle.batch.play import (
    LegalActions,
    Origin,
    Setup,
    advance,
    begin,
    find_legal_actions,
    has_stopped,
    must_act,
    seed_battle,
)
from vecbattle.batch.rows import Batch, battle_at, history_at, legal_actions_at, read_decision, update_row
from vecbattle.batch.store import Store
from vecbattle.dex.variants import SHAPE, BattleVariant
from vecbattle.engine.state.battle import (
    Battle,
    FourSidedBattle,
    Workspace,
    attach_workspace,
    detach_workspace,
    side_at,
)
from vecbattle.engine.state.records import Log
from vecbattle.jit import I64, U8, Array, Struct, address_of, bound, inlined, kernel, scratch, sized, using
from vecbattle.jit.variants import variant_of
from vecbattle.observations.events.encoding import observe_events
from vecbattle.observations.events.history import EventHistory, note_events
from vecbattle.observations.kernels import observe
from vecbattle.observations.layouts import layout_for
from vecbattle.protocol.options import to_json
from vecbattle.teams import Team, pack_team
from vecbattle.tracking.sheets import show_sheets
from vecbattle.tracking.state import Views
from vecbattle.tracking.tracker import reset_views, track_log


class ObservedBattle(Struct):
    battle: Battle
    legal: LegalActions
    views: Views


@inlined
def attach_with_log(battle: Battle, workspace: Workspace, log: Log) -> None:
    log.count, log.move_line = 0, 0
    attach_workspace(battle, workspace, address_of(log))


@kernel
def _begin(battle: Battle, legal: LegalActions, setup: Setup, origin: Origin, team_place: int, log: int) -> None:
    attach_workspace(battle, scratch(Workspace), log)
    begin(battle, setup, origin, team_place)
    detach_workspace(battle)
    find_legal_actions(battle, legal)


@kernel
def _play(battle: Battle, legal: LegalActions, entry: HistoryEntry, log: int) -> bool:
    """Trusts nothing about the entry. If it cannot happen here, returns False and changes nothing."""
    if has_stopped(battle):
        return False
    if entry.is_reseed:
        seed_battle(battle, entry.seed)
        return True
    slots = battle.rules.slots
    for index in range(SHAPE.sides * slots):
        if entry.actions[index] and not must_act(legal, index // slots):
            return False
    first = read_decision(legal, 0, entry.actions, 0, slots)
    second = read_decision(legal, 1, entry.actions, slots, slots)
    third = read_decision(legal, 2, entry.actions, 2 * slots, slots)
    fourth = read_decision(legal, 3, entry.actions, 3 * slots, slots)
    if min(first, second) < 0 or min(third, fourth) < 0:
        return False
    attach_workspace(battle, scratch(Workspace), log)
    advance(battle, legal, first, second, third, fourth)
    detach_workspace(battle)
    find_legal_actions(battle, legal)
    return True


@kernel
def replay_rows(
    batch: Batch, setup: Setup, data: Array[U8], bounds: Array[I64], played: Array[I64], start: int, stop: int
) -> None:
    """Row i's history runs from `bounds[i]` to `bounds[i + 1]`. `played[i]` is set to where it stops being legal."""
    entry = scratch(HistoryEntry)
    for row in range(start, stop):
        battle, legal = battle_at(batch, row), legal_actions_at(batch, row)
        _begin(battle, legal, setup, history_at(batch, row).origin, row, 0)
        played[row] = entry.end = bounds[row]
        while read_entry(entry, data, bounds[row + 1], SHAPE.sides * batch.slots) and _play(battle, legal, entry, 0):
            played[row] = entry.end
        update_row(batch, row)


@kernel
def _reset_views(views: Views, setup: Setup, battle: Battle, log: Log) -> None:
    reset_views(views, setup.rules, detailed=True)
    if setup.shows_sheets:
        show_sheets(views.public, battle, log)


@kernel
def _track_log(views: Views, battle: Battle, log: Log) -> None:
    track_log(views, battle, log)


@kernel
def _play_rest(
    battle: Battle, legal: LegalActions, views: Views, log: Log, entry: HistoryEntry, data: Array[U8], stop: int
) -> None:
    while read_entry(entry, data, stop, SHAPE.sides * battle.rules.slots):
        if _play(battle, legal, entry, address_of(log)):
            track_log(views, battle, log)


def _seed_numbers(seed: int) -> list[int]:
    return [seed >> shift & 0xFFFF for shift in (48, 32, 16, 0)]


def opening_lines(format_id: str, seed: int, teams: Iterable[Team]) -> Iterator[str]:
    yield ">start " + to_json({"formatid": format_id, "seed": _seed_numbers(seed)})
    for player, team in enumerate(teams):
        options = {"name": f"Player {player + 1}", "team": pack_team(team)}
        yield f">player {ALL_PLAYERS[player]} {to_json(options)}"


class Replay:
    """A battle that plays whatever is put in `entry`. If it is `tracked`, it keeps its views, in detail."""

    def __init__(
        self, setup: Setup, origin: Origin, team_place: int = 0, tracked: bool = False, events: bool = False
    ) -> None:
        self.events, self._notes_events = EventHistory(), events
        variant = cast("BattleVariant", variant_of(setup))
        self.position, self._shape = sized(ObservedBattle, variant)(), variant.shape
        self.entry, self._tracked, self._log = HistoryEntry(variant=variant.number), tracked, Log()
        self.battle, self.legal, self.views = self.position.battle, self.position.legal, self.position.views
        self.players = ALL_PLAYERS[: self._shape.sides]
        if self._shape.sides > 2:
            self.battle = FourSidedBattle().battle
        log = address_of(self._log) if tracked else 0
        self._play = bound(_play, self.battle, self.legal, self.entry, log)
        _begin(self.battle, self.legal, setup, origin, team_place, log)
        if tracked:
            _reset_views(self.views, setup, self.battle, self._log)
            self._track()

    def _track(self) -> None:
        if self._notes_events:
            note_events(self.battle.rules, self.events, self._log)
        _track_log(self.views, self.battle, self._log)

    def play(self) -> None:
        if self._play() and self._tracked:
            self._track()

    def actions(self, player: int) -> list[int]:
        """The player's part of the entry."""
        slots = self.battle.rules.slots
        return [self.entry.actions[player * slots + slot] for slot in range(slots)]

    def entry_lines(self) -> Iterator[str]:
        """The entry as input lines. Ask before playing it, since a switch is worded by the order of the party."""
        if self.entry.is_reseed:
            yield ">reseed " + ",".join(map(str, _seed_numbers(self.entry.seed)))
        elif quitters := [player for player in range(len(self.players)) if FORFEIT in self.actions(player)]:
            lines = [f">forcelose {self.players[player]}" for player in quitters]
            is_tie = len({player % 2 for player in quitters}) == 2
            yield from lines if self._shape.is_free_for_all else [">forcetie"] if is_tie else lines[:1]
        else:
            for player, name in enumerate(self.players):
                decision = paired(*self.actions(player))
                with using(self.battle):
                    text = must_act(self.legal, player) and choice_text(
                        self.battle, side_at(self.battle, player), decision
                    )
                if text:
                    yield f">{name} {text}"

    def observation(self, player: int, form: str) -> NDArray[Any]:
        if form == "events":
            return observe_events(self.battle.rules, self.events, player)
        return observe(self.views, self.battle, player, form)


class RowReplay(Replay):
    """One row's battle from its start. It takes the history as it is now, and `follow` adds the later steps."""

    def __init__(self, store: Store, row: int, tracked: bool = True, events: bool = False) -> None:
        self._sampler, self._origin = store.sampler, Origin.from_buffer_copy(store.history(row).origin)
        self._teams, self._data = [store.team_of(row, player) for player in range(store.sides)], store.history_data(row)
        sampled = store.sampler.with_pools(pool for pool, _ in self._teams)
        self._pools = list(store.history(row).pools)
        super().__init__(sampled.setup, self._origin, 0, tracked, events)

    def follow(self, store: Store, row: int) -> bool:
        """False if the row no longer holds this battle, at this point or a later one."""
        history, data = store.history(row), store.history_data(row)
        if bytes(history.origin) != bytes(self._origin) or list(history.pools) != self._pools:
            return False
        if continues := data.startswith(self._data):
            self._data = data
        return continues

    def steps(self) -> Iterator[Self]:
        """Plays the entries that are left, and yields just before each."""
        for _ in entries(self.entry, self._data, len(self.players) * self.battle.rules.slots):
            yield self
            self.play()

    def catch_up(self) -> Self:
        if self._tracked and not self._notes_events:  # the usual case, in one call
            data = np.frombuffer(self._data, np.uint8)
            _play_rest(self.battle, self.legal, self.views, self._log, self.entry, data, len(data))
        else:
            for _ in self.steps():
                pass
        return self

    def input_lines(self) -> Iterator[str]:
        """The battle as Showdown's input, from where it stands."""
        return (line for _ in self.steps() for line in self.entry_lines())

    def opening_lines(self) -> Iterator[str]:
        yield from opening_lines(self._sampler.format.id, self._origin.seed, (pool.team(i) for pool, i in self._teams))
        if self._sampler.skips_preview:
            yield from (f">{name} default" for name in self.players)


def observe_rows(store: Store, rows: Iterable[int], form: str) -> NDArray[Any]:
    """[rows, players, size]: all players' observations of checked rows, as they stand."""
    layout = layout_for(store.sampler.format.rules, form)
    replays = (RowReplay(store, row, events=form == "events").catch_up() for row in rows)
    seen = [[replay.observation(player, form) for player in range(store.sides)] for replay in replays]
    return np.array(seen, layout.dtype).reshape(-1, store.sides, layout.size)


def event_histories(store: Store) -> NDArray[np.uint8]:
    """Each row's `EventHistory` as it stands, as bytes."""
    histories = b"".join(bytes(RowReplay(store, row, events=True).catch_up().events) for row in range(store.count))
    return np.frombuffer(histories, np.uint8).reshape(store.count, -1).copy()
