"""States, and the pool that they live in."""

import itertools
import operator
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from vecbattle.batch.checks import PLAYERS, IllegalActionError, checked_actions, checked_side, illegal_action
from vecbattle.batch.play import has_stopped, must_act
from vecbattle.batch.replaying import ObservedBattle
from vecbattle.dex.formats import Rules
from vecbattle.dex.names import quoted
from vecbattle.jit import array, using
from vecbattle.observations import kernels
from vecbattle.protocol.simulator import Viewer
from vecbattle.search.canonical import position_hash
from vecbattle.search.positions import pointers_to, read_decisions
from vecbattle.search.text import Action, event_lines, option_texts, set_of
from vecbattle.teams import Team
from vecbattle.teams.builds import TEAM_SIZE

ChanceKind = Literal["other", "accuracy", "critical_hit", "damage_roll", "secondary", "speed_tie", "hit_count"]

STATE_LIMIT = 100_000
_CHUNK = 250  # positions that are allocated together


class StaleStateError(ValueError):
    """The state has been released, or never existed."""


@dataclass(frozen=True)
class Chance:
    """A draw that waits to be decided. Answer it with the place or the text of one of its `options`."""

    kind: ChanceKind
    options: tuple[str, ...]
    probabilities: tuple[float, ...]
    previews: tuple[str, ...]  # for each option, the first line that could set it apart; empty if none does


@dataclass(frozen=True)
class PendingDraw:
    decisions: tuple[int, int]
    decided: tuple[int, ...]  # the results of the draws so far
    results: tuple[int, ...]  # for each option
    chance: Chance
    events: tuple[str, ...]


@dataclass(eq=False)
class SearchContext:
    """What the states that descend from one `search_begin` share."""

    player: int
    viewer: Viewer
    rules: Rules
    manual_chance: bool
    key: int  # from the user's seed
    ids: set[int] = field(default_factory=set)
    seeds_drawn: int = 0

    def next_seed(self) -> int:
        """Kernels hash it before use."""
        self.seeds_drawn += 1
        return self.key ^ self.seeds_drawn


class State:
    """A position in the pool. Once it has been released, everything but `id` raises `StaleStateError`."""

    __slots__ = ("_address", "_id", "_pending", "_records", "_search")

    def __init__(self, number: int, search: SearchContext, address: int) -> None:
        self._id, self._search, self._address = number, search, address  # a place in `POOL.positions`
        self._records = b""
        self._pending: PendingDraw | None = None

    def __index__(self) -> int:
        return self._id

    def __repr__(self) -> str:
        if self._id not in self._search.ids:
            return f"<State {self._id}: released>"
        stage = f"at a {self.chance.kind} draw" if self.chance else "over" if self.done else "at a decision"
        return f"<State {self._id}: turn {self.turn}, {stage}>"

    @property
    def _position(self) -> ObservedBattle:
        return POOL.positions[POOL.find(self._id)._address]

    @property
    def id(self) -> int:
        """No other state ever has it."""
        return self._id

    @property
    def player(self) -> int:
        """Whose view the search began from: 0 for p1, 1 for p2."""
        return POOL.find(self._id)._search.player

    @property
    def turn(self) -> int:
        return self._position.battle.turn

    @property
    def done(self) -> bool:
        return has_stopped(self._position.battle)

    @property
    def winner(self) -> int:
        """0 for p1, 1 for p2, 2 for a tie, and -1 until the battle ends."""
        return self._position.battle.winner

    @property
    def chance(self) -> Chance | None:
        """With `manual_chance`, the draw that the step waits for. The rest then describes the position before it."""
        pending = POOL.find(self._id)._pending
        return pending.chance if pending else None

    @property
    def to_act(self) -> NDArray[np.bool_]:
        """[2]: whose actions the next step reads."""
        return np.array([must_act(self._position.legal, player) and not self._pending for player in range(2)])

    @property
    def mask(self) -> NDArray[np.bool_]:
        """Both players' legal actions: [2, 26] in singles, [2, 2, 107] in doubles, and fewer before Gen 9."""
        return np.stack([kernels.masks(self._position.battle, player) for player in range(2)])

    @property
    def options(self) -> tuple[dict[Action, str], dict[Action, str]]:
        """For p1 and p2, each legal action in words. Empty for a player who is not asked."""
        first, second = (option_texts(self._position, player) if self.to_act[player] else {} for player in range(2))
        return first, second

    @property
    def events(self) -> list[str]:
        """The protocol lines of the step that led here, as the searching player would be sent them."""
        battle = self._position.battle
        return list(self._pending.events) if self._pending else event_lines(battle, self._records, self._search.viewer)

    @property
    def hash(self) -> int:
        """Equal for positions with the same future, however they came about."""
        return position_hash(self._position.battle, True)

    def observation(self, form: Literal["vector", "ids", "full"] = "vector", side: Any = None) -> NDArray[Any]:
        """The searching player's, or another side's."""
        if form not in ("vector", "ids", "full"):
            raise ValueError(f"an observation is 'vector', 'ids' or 'full', not {quoted(form)}")
        position = self._position
        return kernels.observe(
            position.views, position.battle, self.player if side is None else checked_side(side), form
        )

    def team(self, side: Any) -> Team:
        """The sets that a side has in this state, in the order that its switch actions count by."""
        first = checked_side(side) * TEAM_SIZE
        return tuple(set_of(mon.build) for mon in list(self._position.battle.mons)[first : first + TEAM_SIZE] if mon.id)


class _Pool:
    """Hold `lock` from finding a state until its memory is no longer read."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.states: dict[int, State] = {}
        self._ids = itertools.count(1)
        self.positions: list[ObservedBattle] = []
        self._free: list[int] = []

    def find(self, state: Any) -> State:
        if isinstance(state, bool) or not hasattr(state, "__index__"):
            raise TypeError(f"a state is a State or its id, not {quoted(state)}")
        if (found := self.states.get(number := operator.index(state))) is None:
            raise StaleStateError(f"there is no state {number}: it has been released, or was never made")
        return found

    def take(self, searches: list[SearchContext]) -> list[State]:
        """A state for each, whose position the caller fills."""
        if len(self.states) + len(searches) > STATE_LIMIT:
            raise MemoryError(
                f"the pool holds {len(self.states):,} of at most {STATE_LIMIT:,} states and cannot take "
                f"{len(searches):,} more; free some with search_release or search_end"
            )
        while len(self._free) < len(searches):
            self.positions += array(ObservedBattle, _CHUNK)
            self._free += range(len(self.positions) - _CHUNK, len(self.positions))
        taken = [State(next(self._ids), search, self._free.pop()) for search in searches]
        for state in taken:
            self.states[state._id] = state
            state._search.ids.add(state._id)
            # A kernel runs the variant that its battle names, and this place may have held another.
            self.positions[state._address].battle.rules.variant = state._search.rules.variant
        return taken

    def release(self, states: list[State]) -> None:
        for state in states:
            if self.states.pop(state._id, None):
                state._search.ids.discard(state._id)
                self._free.append(state._address)


POOL = _Pool()


def positions_of(states: list[State]) -> NDArray[np.void]:
    return pointers_to(POOL.positions[state._address] for state in states)


def shared_rules(states: list[State]) -> Rules:
    """One call runs one generation's code."""
    if len({search.rules.variant for search in {state._search for state in states}}) > 1:
        raise ValueError("states of different generations cannot be played in one call")
    return states[0]._search.rules if states else Rules()


@contextmanager
def new_states(searches: list[SearchContext]) -> Iterator[list[State]]:
    """If filling them fails, none is kept."""
    with POOL.lock:
        states = POOL.take(searches)
        try:
            yield states
        except BaseException:
            POOL.release(states)
            raise


def decisions_for(parents: list[State], actions: Any) -> NDArray[np.int64]:
    """[states, 2], from unchecked actions."""
    slots = parents[0]._search.rules.slots
    for parent in parents:
        if parent._search.rules.slots != slots:
            raise ValueError("singles and doubles states cannot be stepped in one call")
        if parent._pending:
            raise ValueError(f"state {parent.id} waits for a {parent._pending.chance.kind} draw to be decided")
    given = np.array(checked_actions(actions, (len(parents), 2, 2)[: slots + 1]), np.int64, order="C")
    decisions = np.empty((len(parents), 2), np.int64)
    with using(shared_rules(parents)):
        seat = read_decisions(positions_of(parents), given, decisions, len(parents), slots)
    if seat >= 0:
        parent, player = parents[seat // 2], seat % 2
        tried = given[seat // 2, player].reshape(-1).tolist()
        error = illegal_action(parent.id, player, parent._position.legal.players[player], tried)
        fault = str(error).partition(": ")[2].replace("No battle has moved", "No state was made")
        raise IllegalActionError(
            f"state {parent.id}, player {PLAYERS[player]}: {fault}", parent.id, player, error.legal
        )
    for place in np.flatnonzero(~decisions.any(axis=1)).tolist():
        if has_stopped(parents[place]._position.battle):
            raise ValueError(f"the battle of state {parents[place].id} is over")
    return decisions


def is_many(ids: object) -> bool:
    return isinstance(ids, Iterable) and not isinstance(ids, str) and getattr(ids, "ndim", 1) > 0
