"""The tracker, the encoders and the masks, as Python calls them for one battle."""

from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from vecbattle.actions.legal import find_options
from vecbattle.actions.numbering import Options, action_count, second_options, write_mask
from vecbattle.dex.formats import Rules
from vecbattle.engine.state.battle import Battle
from vecbattle.engine.state.records import Record
from vecbattle.jit import Array, Flag, kernel, local, using
from vecbattle.observations.full import encode_full
from vecbattle.observations.ids import encode_ids
from vecbattle.observations.layouts import layout_for
from vecbattle.observations.vector import encode_vector
from vecbattle.tracking.own_team import note_request
from vecbattle.tracking.state import View, Views
from vecbattle.tracking.tracker import track_record


@kernel
def run_track_record(rules: Rules, view: View, record: Record, family: int) -> None:
    """`rules` selects the variant."""
    track_record(view, record, family)


@kernel
def run_note_request(views: Views, battle: Battle, player: int) -> None:
    note_request(views, battle, player)


@kernel
def run_find_options(battle: Battle, player: int, options: Options) -> None:
    find_options(battle, battle.sides[player], options)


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
    layout = layout_for(battle.rules, form)
    numbers: Any = np.empty(layout.size, layout.dtype)
    if form == "full":
        encode_full(battle, player, numbers, 0)
    else:
        (encode_vector if form == "vector" else encode_ids)(views, battle, player, numbers, 0)
    return cast("NDArray[Any]", numbers)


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
