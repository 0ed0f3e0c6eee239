"""The views' compiled functions, as Python calls them for one battle."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from vecbattle.actions.numbering import (
    Options,
    action_count,
    find_options,
    second_options,
    write_mask,
)
from vecbattle.engine.state.battle import Battle
from vecbattle.engine.state.records import Record
from vecbattle.jit import F32, I16, Array, Flag, kernel, local, using
from vecbattle.observations.full import encode_full
from vecbattle.observations.ids import encode_ids
from vecbattle.observations.layouts import layout_for
from vecbattle.observations.vector import encode_vector
from vecbattle.tracking.own_team import note_request
from vecbattle.tracking.state import View, Views
from vecbattle.tracking.tracker import track_record


@kernel
def run_track_record(view: View, record: Record, family: int) -> None:
    track_record(view, record, family)


@kernel
def run_note_request(views: Views, battle: Battle, player: int) -> None:
    note_request(views, battle, player)


@kernel
def run_find_options(battle: Battle, player: int, options: Options) -> None:
    find_options(battle, battle.sides[player], options)


@kernel
def _encode_vector(views: Views, battle: Battle, player: int, out: Array[F32]) -> None:
    encode_vector(views, battle, player, out, 0)


@kernel
def _encode_numbers(views: Views, battle: Battle, player: int, full: bool, out: Array[I16]) -> None:
    if full:
        encode_full(battle, player, out, 0)
    else:
        encode_ids(views, battle, player, out, 0)


@kernel
def _write_masks(battle: Battle, player: int, out: Array[Flag]) -> None:
    options = local(Options)
    find_options(battle, battle.sides[player], options)
    for slot in range(battle.rules.slots):
        write_mask(options.slots[slot], out, slot * action_count(True), battle.rules.slots > 1)


@kernel
def _write_second_mask(battle: Battle, player: int, first: int, out: Array[Flag]) -> None:
    options = local(Options)
    find_options(battle, battle.sides[player], options)
    write_mask(second_options(options, first) if options.slots[1] else 0, out, 0, True)


def observe(views: Views, battle: Battle, player: int, form: str) -> NDArray[Any]:
    layout = layout_for(battle.rules.slots, form)
    out = np.empty(layout.size, layout.dtype)
    if form == "vector":
        _encode_vector(views, battle, player, out)
    else:
        _encode_numbers(views, battle, player, form == "full", out)
    return out


def masks(battle: Battle, player: int) -> NDArray[np.bool_]:
    with using(battle):
        out = np.empty((2, action_count(True)) if battle.rules.slots > 1 else action_count(False), np.bool_)
    _write_masks(battle, player, out)
    return out


def second_mask(battle: Battle, player: int, first: int) -> NDArray[np.bool_]:
    """`first` must be one of the first slot's actions."""
    with using(battle):
        out = np.empty(action_count(True), np.bool_)
    _write_second_mask(battle, player, first, out)
    return out
