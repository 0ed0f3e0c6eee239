"""States, and the pool that they live in."""

import itertools
import operator
import threading
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray

from vecbattle.batch.play import has_stopped, must_act
from vecbattle.batch.replaying import ObservedBattle
from vecbattle.dex.names import quoted
from vecbattle.jit import Array, address_of, array, size_of
from vecbattle.observations import kernels
from vecbattle.protocol.simulator import Viewer
from vecbattle.search.essence import position_hash
from vecbattle.search.situations import side_index
from vecbattle.search.wording import Action, event_lines, option_texts, set_of
from vecbattle.teams import Team
from vecbattle.teams.builds import TEAM_SIZE

if TYPE_CHECKING:
    from vecbattle.search.manual import Chance, Pause

STATE_LIMIT = 100_000
_CHUNK = 250  # positions that are allocated together


class StaleStateError(ValueError):
    """The state has been released, or never existed."""


@dataclass(eq=False)
class Search:
    """What the states that descend from one `search_begin` share."""

    player: int
    viewer: Viewer
    slots: int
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

    __slots__ = ("_address", "_id", "_pause", "_records", "_search")

    def __init__(self, number: int, search: Search, address: int) -> None:
        self._id, self._search, self._address = number, search, address
        self._records = b""
        self._pause: Pause | None = None

    def __index__(self) -> int:
        return self._id

    def __repr__(self) -> str:
        if self._id not in self._search.ids:
            return f"<State {self._id}: released>"
        stage = f"at a {self.chance.kind} draw" if self.chance else "over" if self.done else "at a decision"
        return f"<State {self._id}: turn {self.turn}, {stage}>"

    @property
    def _position(self) -> ObservedBattle:
        return ObservedBattle.from_address(POOL.find(self._id)._address)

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
    def chance(self) -> "Chance | None":
        """With `manual_chance`, the draw that the step waits for. The rest then describes the position before it."""
        pause = POOL.find(self._id)._pause
        return pause.chance if pause else None

    @property
    def to_act(self) -> NDArray[np.bool_]:
        """[2]: whose actions the next step reads."""
        return np.array([must_act(self._position.legal, player) and not self._pause for player in range(2)])

    @property
    def mask(self) -> NDArray[np.bool_]:
        """Both players' legal actions: [2, 26] in singles, [2, 2, 107] in doubles."""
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
        return list(self._pause.events) if self._pause else event_lines(battle, self._records, self._search.viewer)

    @property
    def hash(self) -> int:
        """Equal for positions with the same future, however they came about."""
        return position_hash(self._position.battle, True)

    def observation(self, form: Literal["vector", "ids", "full"] = "vector", side: Any = None) -> NDArray[Any]:
        """The searching player's, or another side's."""
        if form not in ("vector", "ids", "full"):
            raise ValueError(f"an observation is 'vector', 'ids' or 'full', not {quoted(form)}")
        position = self._position
        return kernels.observe(position.views, position.battle, self.player if side is None else side_index(side), form)

    def team(self, side: Any) -> Team:
        """The sets that a side has in this state, in the order that its switch actions count by."""
        first = side_index(side) * TEAM_SIZE
        return tuple(set_of(mon.build) for mon in list(self._position.battle.mons)[first : first + TEAM_SIZE] if mon.id)


class _Pool:
    """Hold `lock` from finding a state until its memory is no longer read."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.states: dict[int, State] = {}
        self._ids = itertools.count(1)
        self._chunks: list[Array[ObservedBattle]] = []
        self._free: list[int] = []

    def find(self, state: Any) -> State:
        if isinstance(state, bool) or not hasattr(state, "__index__"):
            raise TypeError(f"a state is a State or its id, not {quoted(state)}")
        if (found := self.states.get(number := operator.index(state))) is None:
            raise StaleStateError(f"there is no state {number}: it has been released, or was never made")
        return found

    def take(self, searches: list[Search]) -> list[State]:
        """A state for each, whose position the caller fills."""
        if len(self.states) + len(searches) > STATE_LIMIT:
            raise MemoryError(
                f"the pool holds {len(self.states):,} of at most {STATE_LIMIT:,} states and cannot take "
                f"{len(searches):,} more; free some with search_release or search_end"
            )
        while len(self._free) < len(searches):
            self._chunks.append(chunk := array(ObservedBattle, _CHUNK))
            self._free += range(address_of(chunk), address_of(chunk) + size_of(chunk), size_of(ObservedBattle))
        taken = [State(next(self._ids), search, self._free.pop()) for search in searches]
        for state in taken:
            self.states[state._id] = state
            state._search.ids.add(state._id)
        return taken

    def release(self, states: list[State]) -> None:
        for state in states:
            if self.states.pop(state._id, None):
                state._search.ids.discard(state._id)
                self._free.append(state._address)


POOL = _Pool()


def addresses(states: list[State]) -> NDArray[np.int64]:
    return np.fromiter((state._address for state in states), np.int64, len(states))
