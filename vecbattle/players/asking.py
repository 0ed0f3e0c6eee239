"""Asks a player that is written in Python for its actions in some rows of a batch."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vecbattle.actions.numbering import action_count, second_options, write_mask
from vecbattle.batch.battles import Battles, store_of
from vecbattle.batch.replaying import observe_rows
from vecbattle.batch.rows import Batch, battle_at, legal_actions_at
from vecbattle.batch.store import Rows
from vecbattle.dex.formats import Rules
from vecbattle.jit import F32, I16, I64, Array, Flag, kernel, size_of, struct_at
from vecbattle.observations.events.encoding import EVENTS_SIZE, encode_events
from vecbattle.observations.events.history import EventHistory
from vecbattle.observations.ids import encode_ids
from vecbattle.observations.layouts import layout_for
from vecbattle.observations.vector import encode_vector
from vecbattle.players.lineups import Chooser
from vecbattle.players.policies import SeatedPolicy, actions_from
from vecbattle.tracking.state import Views


@kernel
def _write_vectors(
    batch: Batch, views: Array[I64], player: int, rows: Array[I64], out: Array[F32], start: int, stop: int
) -> None:
    for place in range(start, stop):
        encode_vector(struct_at(Views, views[place]), battle_at(batch, rows[place]), player, out, place)


@kernel
def _write_ids(
    batch: Batch, views: Array[I64], player: int, rows: Array[I64], out: Array[I16], start: int, stop: int
) -> None:
    for place in range(start, stop):
        encode_ids(struct_at(Views, views[place]), battle_at(batch, rows[place]), player, out, place)


@kernel
def _write_events(rules: Rules, histories: int, player: int, rows: Array[I64], out: Array[I16], count: int) -> None:
    for place in range(count):
        history = struct_at(EventHistory, histories + rows[place] * size_of(EventHistory))
        encode_events(rules, history, player, out, place)


@kernel
def _write_second_masks(
    batch: Batch, player: int, rows: Array[I64], firsts: Array[I64], out: Array[Flag], count: int
) -> None:
    for place in range(count):
        options = legal_actions_at(batch, rows[place]).players[player]
        write_mask(second_options(options, firsts[place]), out, place * action_count(True), True)


class Asker:
    """`views` is an array of each row's `Views`, which its owner keeps up to date.

    So it does `histories`, the bytes of each row's `EventHistory`. Without them, events come from replaying the rows.
    """

    def __init__(self, battles: Battles, views: NDArray[Any], histories: NDArray[np.uint8] | None = None) -> None:
        self._histories = histories
        self._battles, self._store, self._views = battles, store_of(battles), views

    def ask(self, member: SeatedPolicy | Chooser, rows: Rows, player: int, name: str) -> NDArray[Any]:
        """Integers of the right shape, which may be illegal."""
        store = self._store
        if not isinstance(member, SeatedPolicy):
            shape = (len(rows), *store.masks.shape[2:-1])
            return actions_from(name, member.choose_actions(self._battles, rows.copy(), player), shape)
        form = member.policy.observation or "vector"
        layout, views = layout_for(store.sampler.format.rules, form), self._views
        observations = np.empty((len(rows), layout.size), layout.dtype)
        write = _write_vectors if form == "vector" else _write_ids
        store.run(write, len(rows), views.ctypes.data + rows * views.strides[0], player, rows, observations)
        seen = {"observation": observations, "action_mask": store.masks[rows, player]}
        seen |= {"events": self._events(rows, player)} if member.policy.events else {}
        return member.choose(rows, seen, partial(self._second_masks, player))

    def _events(self, rows: Rows, player: int) -> NDArray[Any]:
        if self._histories is None:
            return observe_rows(self._store, rows.tolist(), "events")[:, player]
        events = np.empty((len(rows), EVENTS_SIZE), np.int16)
        _write_events(self._store.sampler.format.rules, self._histories.ctypes.data, player, rows, events, len(rows))
        return events

    def _second_masks(self, player: int, rows: Rows, firsts: Rows) -> NDArray[np.bool_]:
        masks = np.empty((len(rows), self._store.masks.shape[-1]), np.bool_)
        _write_second_masks(self._store.batch, player, rows, firsts, masks, len(rows))
        return masks
