"""The tracker, the encoders and the masks, as Python calls them for one battle."""

from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from vecbattle.actions.any_shape import find_options, mask_length, options_after, write_mask
from vecbattle.actions.numbering import Options, paired
from vecbattle.dex.formats import Rules
from vecbattle.engine.state.battle import Battle, side_at
from vecbattle.engine.state.records import Record
from vecbattle.jit import Array, Flag, kernel, local, using
from vecbattle.observations.encoders import encode_full, encode_ids, encode_vector
from vecbattle.observations.layouts import layout_for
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
    find_options(battle, side_at(battle, player), options)


@kernel
def _write_masks(battle: Battle, player: int, out: Array[Flag]) -> None:
    options, slots = local(Options), battle.rules.slots
    find_options(battle, side_at(battle, player), options)
    for slot in range(slots):
        write_mask(options.slots[slot], out, slot * mask_length(slots), slots)


@kernel
def _write_later_mask(battle: Battle, player: int, slot: int, decision: int, out: Array[Flag]) -> None:
    options = local(Options)
    find_options(battle, side_at(battle, player), options)
    write_mask(options_after(options, slot, decision) if options.slots[1] else 0, out, 0, battle.rules.slots)


def observe(views: Views, battle: Battle, player: int, form: str) -> NDArray[Any]:
    layout = layout_for(battle.rules, form)
    numbers: Any = np.empty(layout.size, layout.dtype)
    with using(battle):
        if form == "full":
            encode_full(battle, player, numbers, 0)
        else:
            (encode_vector if form == "vector" else encode_ids)(views, battle, player, numbers, 0)
    return cast("NDArray[Any]", numbers)


def masks(battle: Battle, player: int) -> NDArray[np.bool_]:
    slots = battle.rules.slots
    with using(battle):
        out = np.empty((slots, mask_length(slots)) if slots > 1 else mask_length(slots), np.bool_)
    _write_masks(battle, player, out)
    return out


def later_mask(battle: Battle, player: int, *earlier: int) -> NDArray[np.bool_]:
    """Of the slot after these legal actions of the first ones."""
    with using(battle):
        out = np.empty(mask_length(battle.rules.slots), np.bool_)
    _write_later_mask(battle, player, len(earlier), paired(*earlier), out)
    return out
