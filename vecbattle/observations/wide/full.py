"""The true state of the wide shapes, for a critic."""

from typing import Annotated

from vecbattle.dex.variants import SHAPE
from vecbattle.engine.state.battle import Battle, Side, side_at
from vecbattle.jit import I16, Array, Struct, address_of, clear, inlined, kernel, size_of, struct_at
from vecbattle.observations import full
from vecbattle.observations.extra_ids import ExtraActiveIds, ExtraFieldIds
from vecbattle.observations.full import ExtraFullSide, FullActive, FullField, FullSide
from vecbattle.observations.wide.order import OTHERS, other_side, other_slot


class WholeActive(Struct):
    active: FullActive
    extra: ExtraActiveIds


class WholeSide(Struct):
    side: FullSide
    extra: ExtraFullSide


class WideFull(Struct):
    field: FullField
    field_extra: ExtraFieldIds
    own_side: WholeSide
    others: Annotated[Array[WholeActive], OTHERS]


@inlined
def _write_active(out: WholeActive, battle: Battle, side: Side, slot: int) -> None:
    clear(out)
    if side.active[slot]:
        full.write_active(out.active, battle, side, slot)
        full.write_extra_active(out.extra, battle, side.active[slot])


@inlined
def _write_side(out: WholeSide, battle: Battle, side: Side) -> None:
    clear(out)
    full.write_side(out.side, battle, side)
    full.write_extra_side(out.extra, battle, side)


@kernel
def encode_wide_full(battle: Battle, player: int, rows: Array[I16], row: int) -> None:
    sides_offset = size_of(WideFull) + SHAPE.slots * size_of(WholeActive)
    start = address_of(rows) + row * (sides_offset + (SHAPE.sides - 1) * size_of(WholeSide))
    out, own = struct_at(WideFull, start), side_at(battle, player)
    clear(out.field)
    full.write_field(out.field, battle)
    full.write_extra_field(out.field_extra, battle)
    _write_side(out.own_side, battle, own)
    for index in range(OTHERS):
        _write_active(out.others[index], battle, side_at(battle, other_side(player, index)), other_slot(index))
    for slot in range(SHAPE.slots):
        _write_active(
            struct_at(WholeActive, start + size_of(WideFull) + slot * size_of(WholeActive)), battle, own, slot
        )
    for index in range(SHAPE.sides - 1):
        other = struct_at(WholeSide, start + sides_offset + index * size_of(WholeSide))
        _write_side(other, battle, side_at(battle, other_side(player, index)))
