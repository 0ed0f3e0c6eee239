"""The "ids" observation of the wide shapes."""

from typing import Annotated

from vecbattle.dex.variants import SHAPE
from vecbattle.engine.state.battle import Battle, mon_at, side_at
from vecbattle.jit import I16, Array, Struct, address_of, clear, inlined, kernel, size_of, struct_at
from vecbattle.observations import extra_ids, ids
from vecbattle.observations.bounds import MEMBERS, Bit, TypeId
from vecbattle.observations.extra_ids import ExtraActiveIds, ExtraFieldIds, ExtraOfferIds, ExtraSideIds
from vecbattle.observations.ids import ActiveIds, FieldIds, FoeIds, OfferIds, OwnIds, SideIds
from vecbattle.observations.wide.order import OTHERS, other_side, other_slot
from vecbattle.teams.builds import TEAM_SIZE
from vecbattle.tracking.places import place_of
from vecbattle.tracking.state import View, Views


class OtherIds(Struct):
    active: ActiveIds
    extra: ExtraActiveIds


class WideIds(Struct):
    field: FieldIds
    field_extra: ExtraFieldIds
    seat: Bit
    own_side: SideIds
    own_side_extra: ExtraSideIds
    team: Annotated[Array[OwnIds], MEMBERS]
    hidden_powers: Annotated[Array[TypeId], MEMBERS]
    others: Annotated[Array[OtherIds], OTHERS]


class OwnSlotIds(Struct):
    own: ActiveIds
    own_extra: ExtraActiveIds
    offer: OfferIds
    offer_extra: ExtraOfferIds


class OtherSideIds(Struct):
    side: SideIds
    extra: ExtraSideIds
    team: Annotated[Array[FoeIds], MEMBERS]


@inlined
def _write_slot(out: OwnSlotIds, view: View, battle: Battle, player: int, slot: int) -> None:
    side, place = side_at(battle, player), place_of(view, player, slot)
    clear(out)
    ids.write_own_slot(out.own, out.offer, view, battle, player, slot)
    extra_ids.write_active(out.own_extra, view.spots[place])
    if side.active[slot] and mon_at(battle, side.active[slot]).hp:
        extra_ids.write_offer(out.offer_extra, side.request.slots[slot])


@kernel
def encode_wide_ids(views: Views, battle: Battle, player: int, rows: Array[I16], row: int) -> None:
    sides_offset = size_of(WideIds) + SHAPE.slots * size_of(OwnSlotIds)
    start = address_of(rows) + row * (sides_offset + (SHAPE.sides - 1) * size_of(OtherSideIds))
    view, out = views.public, struct_at(WideIds, start)
    clear(out)
    ids.write_field(out.field, view, player, side_at(battle, player).request.phase)
    extra_ids.write_field(out.field_extra, view)
    out.seat = player >> 1
    ids.write_side(out.own_side, view.teams[player])
    extra_ids.write_side(out.own_side_extra, view.teams[player])
    ids.write_team(out.team, views, battle, player)
    for index in range(TEAM_SIZE):
        out.hidden_powers[index] = extra_ids.known_hidden_power(mon_at(battle, player * TEAM_SIZE + index + 1))
    for index in range(OTHERS):
        place = place_of(view, other_side(player, index), other_slot(index))
        ids.write_seen_active(out.others[index].active, view, place)
        extra_ids.write_active(out.others[index].extra, view.spots[place])
    for slot in range(SHAPE.slots):
        own = struct_at(OwnSlotIds, start + size_of(WideIds) + slot * size_of(OwnSlotIds))
        _write_slot(own, view, battle, player, slot)
    for index in range(SHAPE.sides - 1):
        other = struct_at(OtherSideIds, start + sides_offset + index * size_of(OtherSideIds))
        team = view.teams[other_side(player, index)]
        clear(other)
        ids.write_side(other.side, team)
        extra_ids.write_side(other.extra, team)
        ids.write_seen_team(other.team, team)
        if view.first_side == other_side(player, index) + 1:
            out.field.first_to_act = index + 2
