"""What the extended "ids" layouts add at their end: the gimmicks and the conditions that Gen 9's games lack."""

from typing import Annotated

from vecbattle.dex.ids import Move
from vecbattle.engine.pokemon.set_powers import hidden_power_type
from vecbattle.engine.state.battle import MAX_SLOTS, Battle, Gimmick, Mon, SlotRequest
from vecbattle.engine.state.queries import knows
from vecbattle.jit import Array, Struct, clear, compiled, inlined
from vecbattle.observations.bounds import (
    EXTRA_SIDE_CONDITIONS,
    EXTRA_VOLATILES,
    MEMBERS,
    MOVES,
    SIDE_CONDITIONS,
    SLOTS,
    VOLATILES,
    Bit,
    Count,
    MoveId,
    TypeId,
)
from vecbattle.teams.builds import TEAM_SIZE
from vecbattle.tracking.field import is_on_field
from vecbattle.tracking.own_team import can_use, powered_move
from vecbattle.tracking.state import SideFacts, SlotFacts, View, Weather


class ExtraFieldIds(Struct):
    hail: Bit
    mud_sport: Bit
    water_sport: Bit


class ExtraSideIds(Struct):
    conditions: Annotated[Array[Count], EXTRA_SIDE_CONDITIONS]
    used_mega: Bit
    used_z_move: Bit
    used_dynamax: Bit


class ExtraActiveIds(Struct):
    volatiles: Annotated[Array[Count], EXTRA_VOLATILES]


class ExtraOfferIds(Struct):
    can_mega: Bit
    can_z_move: Bit
    can_dynamax: Bit
    powered_moves: Annotated[Array[MoveId], MOVES]


class ExtraSlotIds(Struct):
    own: ExtraActiveIds
    foe: ExtraActiveIds
    offer: ExtraOfferIds


class ExtraIds(Struct):
    field: ExtraFieldIds
    own_side: ExtraSideIds
    foe_side: ExtraSideIds
    hidden_powers: Annotated[Array[TypeId], MEMBERS]
    slots: Annotated[Array[ExtraSlotIds], SLOTS]


@inlined
def write_gimmicks_used(out: ExtraSideIds, used: int) -> None:
    out.used_mega, out.used_z_move = used >> Gimmick.MEGA & 1, used >> Gimmick.Z_MOVE & 1
    out.used_dynamax = used >> Gimmick.DYNAMAX & 1


@inlined
def known_hidden_power(mon: Mon) -> int:
    return hidden_power_type(mon) if knows(mon, Move.HIDDEN_POWER) else 0


@inlined
def write_field(out: ExtraFieldIds, view: View) -> None:
    out.hail, out.mud_sport = int(view.weather == Weather.HAIL), int(is_on_field(view, Move.MUD_SPORT))
    out.water_sport = int(is_on_field(view, Move.WATER_SPORT))


@inlined
def write_side(out: ExtraSideIds, team: SideFacts) -> None:
    for index in range(EXTRA_SIDE_CONDITIONS):
        out.conditions[index] = team.conditions[SIDE_CONDITIONS + index]
    write_gimmicks_used(out, team.gimmicks_used)


@inlined
def write_active(out: ExtraActiveIds, spot: SlotFacts) -> None:
    for index in range(EXTRA_VOLATILES):
        out.volatiles[index] = spot.volatiles[VOLATILES + index]


@inlined
def write_offer(out: ExtraOfferIds, offer: SlotRequest) -> None:
    out.can_mega, out.can_z_move = int(can_use(offer, Gimmick.MEGA)), int(can_use(offer, Gimmick.Z_MOVE))
    out.can_dynamax = int(can_use(offer, Gimmick.DYNAMAX))
    for index in range(MOVES):
        out.powered_moves[index] = powered_move(offer, index)


@compiled
def write_extra_ids(out: ExtraIds, view: View, battle: Battle, player: int) -> None:
    side = battle.sides[player]
    write_field(out.field, view)
    write_side(out.own_side, view.teams[player])
    write_side(out.foe_side, view.teams[1 - player])
    for index in range(TEAM_SIZE):
        out.hidden_powers[index] = known_hidden_power(battle.mons[player * TEAM_SIZE + index])
    for slot in range(battle.rules.slots):
        write_active(out.slots[slot].own, view.spots[player * MAX_SLOTS + slot])
        write_active(out.slots[slot].foe, view.spots[(1 - player) * MAX_SLOTS + slot])
        clear(out.slots[slot].offer)
        if side.active[slot] and battle.mons[side.active[slot] - 1].hp:
            write_offer(out.slots[slot].offer, side.request.slots[slot])
