"""Beginning, stepping and ending a search."""

from collections.abc import Sequence
from typing import Any, Self, SupportsIndex, overload

import numpy as np
from numpy.typing import NDArray

from vecbattle.batch.checks import checked_flag, checked_seed, whole_number
from vecbattle.batch.play import hashed
from vecbattle.engine.state.records import RECORD_LIMIT, Record
from vecbattle.jit import copy
from vecbattle.jit.structs import dtype_of
from vecbattle.protocol.simulator import Viewer
from vecbattle.search.chance.manual import answered, play_until_chance
from vecbattle.search.positions import step_positions
from vecbattle.search.roots.sampler import follow_row, sampler_for
from vecbattle.search.states import (
    POOL,
    STATE_LIMIT,
    SearchContext,
    State,
    decisions_for,
    is_many,
    new_states,
    positions_of,
    shared_rules,
)

_RECORD_ROOM = 8 * RECORD_LIMIT
_VIEWERS: tuple[Viewer, Viewer] = ("p1", "p2")


class Roots(tuple[State, ...]):
    """The states that a search begins with. A `with` block releases them and all that descend from them."""

    __slots__ = ()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with POOL.lock:
            POOL.release([POOL.find(number) for number in self[0]._search.ids])


def search_begin(
    view: Any,
    opponent_team: Any = None,
    samples: int = 1,
    manual_chance: bool = False,
    *,
    seed: int = 0,
    teams: Any = None,
    format: str | None = None,
) -> Roots:
    """Builds `samples` roots, each a whole battle that agrees with what one player has been told.

    `view` is `(battles, row, side)`, an `Observer`, a player's protocol text or a poke-env battle. The side
    "omniscient" gives copies of the true battle. `opponent_team` predicts some or all of the foe's sets; the rest are
    sampled from `teams`, by default the format's pool. `format` is for text that does not name its own.
    """
    samples, key = whole_number("samples", samples, 1, STATE_LIMIT), hashed(checked_seed(seed), 0)
    manual_chance = checked_flag("manual_chance", manual_chance)
    if isinstance(view, tuple) and view[2:] == ("omniscient",):
        if opponent_team is not None or teams is not None:
            raise ValueError("an omniscient view hides nothing, so it takes neither `opponent_team` nor `teams`")
        found, replay = follow_row(view)
        with new_states([SearchContext(0, "omniscient", found.rules, manual_chance, key)] * samples) as roots:
            for root in roots:
                copy(root._position, replay.position)
        return Roots(roots)
    sampler = sampler_for(view, opponent_team, teams, format)
    player, rules = sampler.knowledge.player, sampler.format.rules
    with new_states([SearchContext(player, _VIEWERS[player], rules, manual_chance, key)] * samples) as roots:
        for root in roots:
            sampler.build(root._position, root._search.next_seed())
    return Roots(roots)


def _step_at_random(parents: list[State], children: list[State], decisions: NDArray[np.int64]) -> None:
    seeds = np.array([child._search.next_seed() for child in children], np.int64)
    sources, targets, ends = positions_of(parents), positions_of(children), np.empty(len(parents), np.int64)
    records, done = np.empty(_RECORD_ROOM, dtype_of(Record)), 0
    while done < len(parents):
        rest = sources[done:], targets[done:], decisions[done:], seeds[done:]
        played = step_positions(shared_rules(parents), *rest, records, ends, _RECORD_ROOM, len(parents) - done)
        bounds, data = [0, *(ends[:played] * records.itemsize).tolist()], records.view(np.uint8).data
        for child, start, end in zip(children[done : done + played], bounds, bounds[1:], strict=False):
            child._records = bytes(data[start:end])
        done += played


def _step_all(parents: list[State], actions: Any) -> list[State]:
    with new_states([parent._search for parent in parents]) as children:
        if parents and not any(parent._search.manual_chance for parent in parents):
            _step_at_random(parents, children, decisions_for(parents, actions))
            return children
        if not hasattr(actions, "__len__") or len(actions) != len(parents):
            raise ValueError(f"{len(parents)} states need as many actions")
        for parent, child, action in zip(parents, children, actions, strict=True):
            if pending := parent._pending:
                play_until_chance(parent, child, pending.decisions, answered(pending, action))
            elif parent._search.manual_chance:
                play_until_chance(parent, child, decisions_for([parent], [action])[0].tolist(), [])
            else:
                _step_at_random([parent], [child], decisions_for([parent], [action]))
    return children


@overload
def search_step(id: Sequence[SupportsIndex] | NDArray[np.integer[Any]], actions: Any) -> list[State]: ...
@overload
def search_step(id: SupportsIndex, actions: Any) -> State: ...
def search_step(id: Any, actions: Any) -> State | list[State]:
    """The state after p1's and p2's actions, with fresh luck. The parent stays as it is.

    Many ids take as many actions, and give as many states. A state that waits on `chance` takes an answer to it.
    """
    with POOL.lock:
        if is_many(id):
            return _step_all([POOL.find(each) for each in id], actions)
        return _step_all([POOL.find(id)], [actions])[0]


def search_release(id: Any) -> None:
    """Frees one state or many, for the pool to reuse. Their descendants stay."""
    with POOL.lock:
        POOL.release([POOL.find(each) for each in (id if is_many(id) else [id])])


def search_end() -> None:
    """Frees every state of every search."""
    with POOL.lock:
        POOL.release(list(POOL.states.values()))
