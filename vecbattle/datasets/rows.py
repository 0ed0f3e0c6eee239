"""A row is one player's decision. Compiled code appends a battle's rows to arrays that Python lends it."""

from enum import IntFlag
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vecbattle.actions.legal import find_options
from vecbattle.actions.numbering import DEFAULT, Options, action_count, action_in, write_mask
from vecbattle.dex.formats import Format
from vecbattle.engine.state.battle import MAX_SLOTS, Battle
from vecbattle.jit import (
    F32,
    I16,
    I64,
    U8,
    Array,
    Flag,
    Pointer,
    Struct,
    address_of,
    clear,
    compiled,
    inlined,
    kernel,
    local,
)
from vecbattle.observations.events.encoding import EVENTS_SIZE, encode_events
from vecbattle.observations.events.history import EventHistory
from vecbattle.observations.ids import encode_ids
from vecbattle.observations.layouts import layout_for
from vecbattle.observations.vector import encode_vector
from vecbattle.tracking.state import Views

NO_ACTION = -3
DECISION_LIMIT = 20_000  # in a battle, for both players; Showdown ends one after 1,000 turns

# Datasets hold these numbers, so none may change.
ACTION_NOT_SHOWN, TARGET_NOT_SHOWN, IDENTITY, MASK, RESULT = 1, 2, 4, 8, 16


class Doubt(IntFlag):
    """Why a decision is flagged."""

    NONE = 0
    ACTION_NOT_SHOWN = ACTION_NOT_SHOWN
    TARGET_NOT_SHOWN = TARGET_NOT_SHOWN
    IDENTITY = IDENTITY
    MASK = MASK
    RESULT = RESULT
    ANY = 31


class Row(Struct):
    action: Annotated[Array[I16], MAX_SLOTS]
    turn: I16
    player: U8
    flags: U8
    guessed: U8


class RowArrays(Struct):
    """The observations' pointers are null where they are not wanted."""

    rows: Pointer[Array[Row]]
    vector: Pointer[Array[F32]]
    ids: Pointer[Array[I16]]
    events: Pointer[Array[I16]]
    action_mask: Pointer[Array[Flag]]
    candidates: Pointer[Array[Flag]]
    count: I64


class Told(Struct):
    """What the players have been told so far."""

    views: Views
    history: EventHistory


class Contents(NamedTuple):
    """What a dataset's rows hold."""

    observation: str
    events: bool


class BattleRows:
    """Room for so many rows of one battle."""

    def __init__(self, format: Format, contents: Contents, room: int) -> None:
        if room > DECISION_LIMIT:
            raise ValueError(f"the battle is over the limit of {DECISION_LIMIT:,} decisions")
        layout, width = layout_for(format.rules, contents.observation), format.rules.slots * format.action_count
        self.format, self.rows = format, np.empty(room, np.dtype(Row))
        self._arrays: dict[str, NDArray[Any]] = {
            "observation": np.empty((room, layout.size), layout.dtype),
            **({"events": np.empty((room, EVENTS_SIZE), np.int16)} if contents.events else {}),
            "action_mask": np.empty((room, width), np.bool_),
            "candidates": np.zeros((room, width), np.bool_),
        }
        self.out = RowArrays(self.rows)
        for name, values in self._arrays.items():
            setattr(self.out, contents.observation if name == "observation" else name, values)

    def columns(self, kept: Any = slice(None)) -> dict[str, NDArray[Any]]:
        rows, slots = self.rows[: self.out.count][kept], self.format.rules.slots
        return {
            "player": rows["player"],
            "turn": rows["turn"],
            **{name: values[: self.out.count][kept] for name, values in self._arrays.items()},
            "action": rows["action"][:, :slots] if slots > 1 else rows["action"][:, 0],
            "flags": rows["flags"],
            "guessed": rows["guessed"],
        }


@inlined
def mask_start(out: RowArrays, battle: Battle, slot: int) -> int:
    """Of the latest row."""
    return ((out.count - 1) * battle.rules.slots + slot) * action_count(battle.rules.slots > 1)


@compiled
def add_row(out: RowArrays, views: Views, history: EventHistory, battle: Battle, player: int, options: Options) -> Row:
    """Writes what the player sees and fills `options`. The action is left to the caller."""
    row = out.rows[out.count]
    clear(row)
    row.player, row.turn = player, views.public.turn
    if address_of(out.vector):
        encode_vector(views, battle, player, out.vector, out.count)
    else:
        encode_ids(views, battle, player, out.ids, out.count)
    if address_of(out.events):
        encode_events(battle.rules, history, player, out.events, out.count)
    out.count += 1
    find_options(battle, battle.sides[player], options)
    for slot in range(battle.rules.slots):
        write_mask(options.slots[slot], out.action_mask, mask_start(out, battle, slot), battle.rules.slots > 1)
    return row


@kernel
def add_known_row(
    battle: Battle, out: RowArrays, views: Views, history: EventHistory, player: int, decision: int
) -> None:
    """The decision is legal, and not a forfeit. The default choice has no number in the mask."""
    options = local(Options)
    row = add_row(out, views, history, battle, player, options)
    for slot in range(battle.rules.slots):
        action, start = action_in(decision, slot), mask_start(out, battle, slot)
        row.action[slot] = NO_ACTION if action == DEFAULT else action
        if action == DEFAULT:
            row.flags = ACTION_NOT_SHOWN
            write_mask(options.slots[slot], out.candidates, start, battle.rules.slots > 1)
        else:
            out.candidates[start + action] = True
