"""The "vector" observation of the wide shapes."""

from typing import Annotated

from vecbattle.dex.variants import SHAPE
from vecbattle.engine.state.battle import Battle, Gimmick, Mon, Phase, mon_at, side_at
from vecbattle.engine.state.groups import team_of
from vecbattle.jit import F32, I64, Array, Struct, address_of, clear, compiled, copy, inlined, kernel, local, size_of
from vecbattle.jit import struct_at as struct_at
from vecbattle.observations import extra_vector, vector
from vecbattle.observations.bounds import MEMBERS, MOVES, Unit
from vecbattle.observations.estimated_mons import EstimatedMon, each_bit, estimate_team
from vecbattle.observations.matchups import (
    EstimatedFoe,
    add_matchups,
    estimate_foe,
    terastallized,
    write_foe_move,
    write_hit,
    write_move,
    write_offer,
)
from vecbattle.observations.vector_layout import (
    ActiveVector,
    ExtraActiveVector,
    ExtraFieldVector,
    ExtraSideVector,
    FieldVector,
    FoeMoveVector,
    FoeVector,
    HitVector,
    MatchupVector,
    MemberVector,
    MoveVector,
    PoweredVector,
    SideVector,
)
from vecbattle.observations.wide.order import OTHERS, other_side, other_slot
from vecbattle.teams.builds import TEAM_SIZE
from vecbattle.tracking.own_team import active_ability, can_use, index_of, pick_order
from vecbattle.tracking.places import place_of
from vecbattle.tracking.state import UNKNOWN_MOVE, View, Views, member_at


class OtherVector(Struct):
    active: ActiveVector
    extra: ExtraActiveVector
    matchups: Annotated[Array[MatchupVector], MEMBERS]


class WideVector(Struct):
    field: FieldVector
    field_extra: ExtraFieldVector
    seat: Unit
    own_side: SideVector
    own_side_extra: ExtraSideVector
    team: Annotated[Array[MemberVector], MEMBERS]
    others: Annotated[Array[OtherVector], OTHERS]


class AgainstVector(Struct):
    """One of the player's active Pokémon against one of the others."""

    adjacent: Unit
    duel: MatchupVector
    hits: Annotated[Array[HitVector], MOVES]
    foe_moves: Annotated[Array[FoeMoveVector], MOVES]


class OwnSlotVector(Struct):
    own: ActiveVector
    own_extra: ExtraActiveVector
    can_tera: Unit
    can_mega: Unit
    can_z_move: Unit
    can_dynamax: Unit
    trapped: Unit
    must_switch: Unit
    moves: Annotated[Array[MoveVector], MOVES]
    powered_moves: Annotated[Array[PoweredVector], MOVES]
    against: Annotated[Array[AgainstVector], OTHERS]


class OtherSideVector(Struct):
    side: SideVector
    extra: ExtraSideVector
    team: Annotated[Array[FoeVector], MEMBERS]


class _Estimates(Struct):
    """A Pokémon that is absent or has fainted has no HP."""

    team: Annotated[Array[EstimatedMon], TEAM_SIZE]
    others: Annotated[Array[EstimatedFoe], OTHERS]
    tera: EstimatedMon
    moves: Annotated[Array[I64], MOVES]
    alive: I64  # a bit for each of `team`


@compiled
def _write_others(out: WideVector, view: View, player: int, estimates: _Estimates) -> None:
    for index in range(OTHERS):
        side, slot, other = other_side(player, index), other_slot(index), estimates.others[index]
        spot = view.spots[place_of(view, side, slot)]
        if spot.standing and view.teams[side].members[spot.member - 1].percent:
            estimate_foe(other, view, view.teams[side].members[spot.member - 1], side, slot)
            vector.write_active(out.others[index].active, view, other.estimated, spot.ability)
            extra_vector.write_active(out.others[index].extra, view, other.estimated)


@compiled
def _write_team(out: WideVector, view: View, battle: Battle, player: int, estimates: _Estimates) -> None:
    alive = estimates.alive = estimate_team(estimates.team, view, battle, player)
    for index in each_bit(alive):
        out.team[index].picked = pick_order(battle, side_at(battle, player), estimates.team[index].own) != 0
    for other in range(OTHERS):
        if estimates.others[other].estimated.hp:
            add_matchups(out.others[other].matchups, view, estimates.team, alive, estimates.others[other], 1.0)
    vector.write_side(out.own_side, view.teams[player], vector.write_members(out.team, view, estimates.team, alive))
    extra_vector.write_side(out.own_side_extra, view.teams[player])


@inlined
def _is_adjacent(slot: int, index: int) -> bool:
    """In triples the foes' slots count from the other end."""
    return SHAPE.sides > 2 or abs(slot + index - 2) <= 1


@inlined
def _main_foe(estimates: _Estimates, player: int, slot: int) -> int:
    """Of the standing foes within reach: the one straight across in triples, and else the first. Or -1."""
    for step in range(OTHERS):
        index = step if SHAPE.sides > 2 else (2 - slot + step) % OTHERS
        is_foe = team_of(other_side(player, index)) != team_of(player)
        if is_foe and _is_adjacent(slot, index) and estimates.others[index].estimated.hp:
            return index
    return -1


@compiled
def _write_against(
    out: OwnSlotVector, view: View, estimates: _Estimates, user: EstimatedMon, tera: EstimatedMon, index: int
) -> None:
    against, target, best = out.against[index], estimates.others[index].estimated, 0.0
    for move in range(MOVES):
        write_hit(against.hits[move], view, user, tera, estimates.others[index], move, estimates.moves[move])
        best = max(best, against.hits[move].progress * out.moves[move].usable)
        if (seen := member_at(view, target.place).moves[move]) and seen != UNKNOWN_MOVE:
            write_foe_move(against.foe_moves[move], view, target, user, seen)
    for move in range(MOVES):
        against.hits[move].best = best > 0 and against.hits[move].progress * out.moves[move].usable == best


@compiled
def _write_slot(
    out: OwnSlotVector, head: WideVector, view: View, battle: Battle, estimates: _Estimates, mon: Mon, slot: int
) -> None:
    user, offer = estimates.team[index_of(mon)], side_at(battle, mon.side).request.slots[slot]
    tera = terastallized(estimates.tera, user, mon.tera_type) if offer.can_tera else user
    main = _main_foe(estimates, mon.side, slot)
    vector.write_active(out.own, view, user, active_ability(mon, view.spots[user.place]))
    extra_vector.write_active(out.own_extra, view, user)
    out.can_tera, out.can_mega, out.trapped = offer.can_tera, can_use(offer, Gimmick.MEGA), offer.trapped
    out.can_z_move, out.can_dynamax = can_use(offer, Gimmick.Z_MOVE), can_use(offer, Gimmick.DYNAMAX)
    write_offer(out.moves, mon, offer, estimates.moves)
    for index in range(OTHERS):
        if estimates.others[index].estimated.hp:
            out.against[index].adjacent = _is_adjacent(slot, index)
            copy(out.against[index].duel, head.others[index].matchups[index_of(mon)])
            _write_against(out, view, estimates, user, tera, index)
    foe = estimates.others[main].estimated if main >= 0 else user
    extra_vector.write_powered_moves(out.powered_moves, view, mon, offer, user, foe)
    for move in range(MOVES):
        if main >= 0:
            copy(out.moves[move].hit, out.against[main].hits[move])
        if estimates.moves[move]:
            write_move(out.moves[move], view, battle, user, foe, estimates.moves[move])


@kernel
def encode_wide_vector(views: Views, battle: Battle, player: int, rows: Array[F32], row: int) -> None:
    sides_offset = size_of(WideVector) + SHAPE.slots * size_of(OwnSlotVector)
    start = address_of(rows) + row * (sides_offset + (SHAPE.sides - 1) * size_of(OtherSideVector))
    view, side, out, estimates = views.public, side_at(battle, player), struct_at(WideVector, start), local(_Estimates)
    clear(out)
    vector.write_field(out.field, view, player, side.request.phase)
    extra_vector.write_field(out.field_extra, view)
    out.seat = player >> 1
    _write_others(out, view, player, estimates)
    _write_team(out, view, battle, player, estimates)
    for slot in range(SHAPE.slots):
        own = struct_at(OwnSlotVector, start + size_of(WideVector) + slot * size_of(OwnSlotVector))
        clear(own)
        own.must_switch = side.request.slots[slot].must_switch
        if side.active[slot]:
            mon = mon_at(battle, side.active[slot])
            if estimates.team[index_of(mon)].hp and estimates.team[index_of(mon)].place >= 0:
                _write_slot(own, out, view, battle, estimates, mon, slot)
    for index in range(SHAPE.sides - 1):
        other = struct_at(OtherSideVector, start + sides_offset + index * size_of(OtherSideVector))
        theirs = other_side(player, index)
        clear(other)
        vector.write_seen_team(other.side, other.team, view.teams[theirs])
        extra_vector.write_side(other.extra, view.teams[theirs])
        if side.request.phase == Phase.TEAM_PREVIEW:
            matchups = out.others[index].matchups
            vector.write_mean_matchups(matchups, view, theirs, estimates.team, estimates.alive, estimates.others[0])
