"""Writes what the extended "vector" layouts add at their end."""

from vecbattle.dex.gimmicks import GIMMICKS
from vecbattle.dex.ids import Move
from vecbattle.engine.state.battle import Battle, Gimmick, Mon, SlotRequest
from vecbattle.jit import Array, compiled, inlined
from vecbattle.observations.bounds import EXTRA_SIDE_CONDITIONS, EXTRA_VOLATILES, MOVES, SIDE_CONDITIONS, VOLATILES
from vecbattle.observations.estimated_mons import EstimatedMon
from vecbattle.observations.estimates import powered_damage
from vecbattle.observations.matchups import EstimatedFoe, ko_chance
from vecbattle.observations.vector_layout import (
    ExtraActiveVector,
    ExtraFieldVector,
    ExtraSideVector,
    ExtraSlotVector,
    ExtraVector,
    PoweredVector,
    fading,
)
from vecbattle.tracking.field import is_on_field
from vecbattle.tracking.own_team import can_use, index_of, powered_move
from vecbattle.tracking.state import SideFacts, View, Weather


@inlined
def write_field(out: ExtraFieldVector, view: View) -> None:
    out.hail, out.mud_sport = view.weather == Weather.HAIL, is_on_field(view, Move.MUD_SPORT)
    out.water_sport = is_on_field(view, Move.WATER_SPORT)


@inlined
def write_side(out: ExtraSideVector, team: SideFacts) -> None:
    for index in range(EXTRA_SIDE_CONDITIONS):
        out.conditions[index] = fading(team.conditions[SIDE_CONDITIONS + index])
    used = team.gimmicks_used
    out.used_mega, out.used_z_move = used >> Gimmick.MEGA & 1, used >> Gimmick.Z_MOVE & 1
    out.used_dynamax = used >> Gimmick.DYNAMAX & 1


@inlined
def write_active(out: ExtraActiveVector, view: View, estimated: EstimatedMon) -> None:
    for index in range(EXTRA_VOLATILES):
        out.volatiles[index] = fading(view.spots[estimated.place].volatiles[VOLATILES + index])
    out.is_mega = GIMMICKS.species[estimated.species].is_transcended


@inlined
def _write_offer(
    out: ExtraSlotVector, view: View, mon: Mon, offer: SlotRequest, user: EstimatedMon, foe: EstimatedMon
) -> None:
    out.can_mega, out.can_z_move = can_use(offer, Gimmick.MEGA), can_use(offer, Gimmick.Z_MOVE)
    out.can_dynamax = can_use(offer, Gimmick.DYNAMAX)
    write_powered_moves(out.powered_moves, view, mon, offer, user, foe)


@inlined
def write_powered_moves(
    out: Array[PoweredVector], view: View, mon: Mon, offer: SlotRequest, user: EstimatedMon, foe: EstimatedMon
) -> None:
    for index in range(MOVES):
        move, powered = out[index], powered_move(offer, index)
        move.usable = powered != 0
        if powered and foe.hp:
            share = powered_damage(view, user, foe, mon.moves[index].move, powered) / foe.hp
            move.progress, move.ko = min(1.0, share), ko_chance(share, foe)


@compiled
def write_extra_vector(
    out: ExtraVector, view: View, battle: Battle, player: int, team: Array[EstimatedMon], foes: Array[EstimatedFoe]
) -> None:
    """`out` is all zeros."""
    side = battle.sides[player]
    write_field(out.field, view)
    write_side(out.own_side, view.teams[player])
    write_side(out.foe_side, view.teams[1 - player])
    for slot in range(view.slots):
        foe = foes[slot].estimated
        if foe.hp:
            write_active(out.slots[slot].foe, view, foe)
        if side.active[slot]:
            mon = battle.mons[side.active[slot] - 1]
            user, target = team[index_of(mon)], foe if foe.hp else foes[slot ^ 1].estimated
            if user.hp and user.place >= 0:
                write_active(out.slots[slot].own, view, user)
                _write_offer(out.slots[slot], view, mon, side.request.slots[slot], user, target)
