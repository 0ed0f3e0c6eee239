"""The "vector" observation: floats from -1 to 1, lined up with the actions, for a small network."""

from typing import Annotated

from vecbattle.dex.ids import Item, Stat
from vecbattle.dex.layout import TYPE_BITS
from vecbattle.engine.pokemon.types import TYPE_MASK
from vecbattle.engine.state.battle import MAX_SLOTS, Battle, Mon, Phase
from vecbattle.jit import F32, I64, Array, Struct, address_of, clear, compiled, copy, inlined, kernel, prefetch, scratch
from vecbattle.jit import struct_at as struct_at
from vecbattle.jit.structs import CACHE_LINE
from vecbattle.observations.estimated_mons import EstimatedMon, defending_types, each_bit, estimate_team
from vecbattle.observations.estimates import hazard_damage, usefulness
from vecbattle.observations.extra_vector import write_extra_vector
from vecbattle.observations.matchups import (
    EstimatedFoe,
    add_matchups,
    dealt,
    estimate_foe,
    terastallized,
    threat_from,
    write_foe_move,
    write_hit,
    write_move,
    write_offer,
)
from vecbattle.observations.trait_layout import Tag
from vecbattle.observations.traits import TRAITS
from vecbattle.observations.vector_layout import (
    BATTLE_TYPES,
    SHOWN_SIDE_CONDITIONS,
    SHOWN_VOLATILES,
    ActiveVector,
    ExtraVector,
    FieldVector,
    FoeVector,
    HitVector,
    MatchupVector,
    MemberVector,
    SideVector,
    Vector,
    fading,
    one_if,
    vector_size,
)
from vecbattle.teams.builds import MOVE_SLOTS, TEAM_SIZE
from vecbattle.tracking.own_team import active_ability, index_of, pick_order
from vecbattle.tracking.places import pending_at
from vecbattle.tracking.standing import Standing, seen_standing
from vecbattle.tracking.state import (
    UNKNOWN_ABILITY,
    UNKNOWN_ITEM,
    UNKNOWN_MOVE,
    Room,
    SideCondition,
    SideFacts,
    Status,
    View,
    Views,
    Volatile,
    has_volatiles,
    member_at,
)

_WEATHER_COLUMNS = (0, 0, 1, 2, 3, 0, 1, 3, 3)
_PER_LAYER = (1.0, 1 / 3, 0.5, 1.0)


class Fighters(Struct):
    """Everyone whom the estimates are about. A Pokémon that is absent or has fainted has no HP."""

    team: Annotated[Array[EstimatedMon], TEAM_SIZE]
    foes: Annotated[Array[EstimatedFoe], MAX_SLOTS]
    tera: EstimatedMon
    nobody: EstimatedMon
    moves: Annotated[Array[I64], MOVE_SLOTS]
    alive: I64  # a bit for each of `team`


@inlined
def write_field(out: FieldVector, view: View, player: int, phase: int) -> None:
    if phase != Phase.WAIT:
        out.phase[phase - 1] = 1.0
    out.turn, out.mid_turn = min(view.turn, 100) * 0.01, one_if(view.mid_turn)
    out.acted_first = 2 * int(view.first_side == player + 1) - int(view.first_side != 0)
    if view.weather:
        out.weather[_WEATHER_COLUMNS[view.weather]], out.weather_clock = 1.0, fading(view.weather_clock)
    if view.terrain:
        out.terrain[view.terrain - 1], out.terrain_clock = 1.0, fading(view.terrain_clock)
    out.trick_room, out.gravity = fading(view.rooms[Room.TRICK_ROOM]), fading(view.rooms[Room.GRAVITY])


@inlined
def write_side(out: SideVector, team: SideFacts, hp: float) -> None:
    for hazard in range(SideCondition.REFLECT):
        out.conditions[hazard] = team.conditions[hazard] * _PER_LAYER[hazard]
    for screen in range(SideCondition.REFLECT, SHOWN_SIDE_CONDITIONS):
        out.conditions[screen] = fading(team.conditions[screen])
    out.hp, out.left = hp * (1 / TEAM_SIZE), max(0, team.size - team.fainted) * (1 / TEAM_SIZE)
    out.used_tera = one_if(team.used_tera)


@compiled
def write_active(out: ActiveVector, view: View, estimated: EstimatedMon, ability: int) -> None:
    spot, seen, types = view.spots[estimated.place], member_at(view, estimated.place), defending_types(estimated)
    pending, volatiles = pending_at(view, estimated.place), spot.volatiles
    out.hp, out.status_turns = estimated.hp, min(1.0, seen.sleep_turns * (1 / 3) + spot.toxic_turns * 0.125)
    out.status[max(0, estimated.status - 1)] = one_if(estimated.status != 0)
    for stat in range(Stat.ATK, Stat.EVASION + 1):
        out.boosts[stat - 1] = spot.boosts[stat] * (1 / 6)
    for stat in range(Stat.SPE + 1):
        out.stats[stat] = min(1.0, TRAITS.species[estimated.species].base_stats[stat] * 0.005)
    for shift in (0, TYPE_BITS, 2 * TYPE_BITS):
        # A missing type counts as the first again, which makes this branch easy to guess.
        if 0 < (kind := types >> shift & TYPE_MASK or types & TYPE_MASK) <= BATTLE_TYPES:
            out.types[kind - 1] = 1.0
    if has_volatiles(spot):
        for volatile in range(SHOWN_VOLATILES):
            out.volatiles[volatile] = fading(volatiles[volatile])
    out.committed = volatiles[Volatile.MUST_RECHARGE] | volatiles[Volatile.TWO_TURN_MOVE] != 0
    out.perishing = (6 - spot.perish_count) * 0.2 * int(spot.perish_count > 0)
    out.terastallized, out.fresh = one_if(estimated.tera_type != 0), one_if(spot.actions == 0)
    out.protected = spot.protects > 0
    last = TRAITS.moves[spot.last_move]
    out.last_attacked, out.last_supported = last.power > 0, last.tags & Tag.STATUS != 0
    out.item = int(estimated.item != UNKNOWN_ITEM) - 2 * int(estimated.item == 0)
    out.choice_item = one_if(estimated.item in (Item.CHOICE_BAND, Item.CHOICE_SPECS, Item.CHOICE_SCARF))
    out.ability_known, out.wish = one_if(ability != UNKNOWN_ABILITY), pending.wish_clock > 0
    out.future_move = pending.future_clock * (1 / 3)


@inlined
def write_members(out: Array[MemberVector], view: View, team: Array[EstimatedMon], alive: int) -> float:
    """Returns their total HP."""
    total = 0.0
    for index in each_bit(alive):
        member, estimated = out[index], team[index]
        member.alive, member.active, member.hp = 1.0, one_if(estimated.place >= 0), estimated.hp
        member.statused = one_if(estimated.status != 0)
        member.helpless = estimated.status in (Status.SLEEP, Status.FREEZE)
        member.hazard_damage = min(1.0, hazard_damage(view, estimated))
        total += estimated.hp
    return total


@inlined
def _write_team(out: Vector, view: View, player: int, fighters: Fighters) -> None:
    write_side(out.own_side, view.teams[player], write_members(out.team, view, fighters.team, fighters.alive))
    for slot in range(view.slots):
        if fighters.foes[slot].estimated.hp:
            add_matchups(out.slots[slot].matchups, view, fighters.team, fighters.alive, fighters.foes[slot], 1.0)


@inlined
def write_seen_team(out: SideVector, members: Array[FoeVector], team: SideFacts) -> None:
    standing = scratch(Standing)
    seen_standing(team, standing)
    write_side(out, team, standing.hp)
    for index in range(TEAM_SIZE):
        seen, foe, revealed = team.members[index], members[index], index < team.count
        foe.revealed, foe.statused = one_if(revealed), one_if(seen.status != 0)
        foe.hp = seen.percent * 0.01 + (int(not revealed) & int(index < team.size))


@inlined
def _write_foes(out: Vector, view: View, side: int, fighters: Fighters) -> None:
    team = view.teams[side]
    write_seen_team(out.foe_side, out.foes, team)
    fighters.foes[0].estimated.hp, fighters.foes[1].estimated.hp = 0.0, 0.0
    for slot in range(view.slots):
        spot = view.spots[side * MAX_SLOTS + slot]
        if spot.standing and team.members[spot.member - 1].percent:
            estimate_foe(fighters.foes[slot], view, team.members[spot.member - 1], side, slot)
            write_active(out.slots[slot].foe, view, fighters.foes[slot].estimated, spot.ability)


@compiled(cold=True)
def write_mean_matchups(
    out: Array[MatchupVector], view: View, side: int, team: Array[EstimatedMon], alive: int, foe: EstimatedFoe
) -> None:
    """Each member's mean over the team of `side`. `foe` is room to work in."""
    theirs = view.teams[side]
    weight = 0.99999 / max(1, theirs.count)  # just under, so that rounded sums stay within 1
    for seen in range(theirs.count):
        estimate_foe(foe, view, theirs.members[seen], side, -1)
        if foe.estimated.hp:
            add_matchups(out, view, team, alive, foe, weight)


@compiled(cold=True)
def _write_preview(out: Vector, view: View, battle: Battle, player: int, fighters: Fighters) -> None:
    clear(out.slots[0].matchups)
    for index in range(TEAM_SIZE):
        mon = battle.mons[player * TEAM_SIZE + index]
        out.team[index].picked = pick_order(battle, battle.sides[player], mon) != 0
    write_mean_matchups(out.slots[0].matchups, view, 1 - player, fighters.team, fighters.alive, fighters.foes[0])


@inlined
def _hit_in(out: Vector, slot: int, index: int, across: bool) -> HitVector:
    return out.across[slot].hits[index] if across else out.slots[slot].moves[index].hit


@inlined
def _write_hits(
    out: Vector, view: View, fighters: Fighters, slot: int, user: EstimatedMon, tera: EstimatedMon, across: bool
) -> None:
    foe, best = fighters.foes[slot ^ int(across)], 0.0
    for index in range(MOVE_SLOTS):
        hit = _hit_in(out, slot, index, across)
        write_hit(hit, view, user, tera, foe, index, fighters.moves[index])
        best = max(best, hit.progress * out.slots[slot].moves[index].usable)
    for index in range(MOVE_SLOTS):
        hit = _hit_in(out, slot, index, across)
        hit.best = int(best > 0) & int(hit.progress * out.slots[slot].moves[index].usable == best)


@compiled
def _write_across(
    out: Vector, view: View, battle: Battle, fighters: Fighters, slot: int, mon: Mon, tera: EstimatedMon
) -> None:
    user, target, ally_id = (
        fighters.team[index_of(mon)],
        fighters.foes[slot ^ 1].estimated,
        battle.sides[mon.side].active[slot ^ 1],
    )
    if target.hp:
        copy(out.across[slot].duel, out.slots[slot ^ 1].matchups[index_of(mon)])
        _write_hits(out, view, fighters, slot, user, tera, True)
    for index in range(MOVE_SLOTS):
        move = fighters.moves[index]
        if target.hp and TRAITS.moves[move].tags & Tag.STATUS:
            out.across[slot].hits[index].futile = not usefulness(view, user, target, move, battle.rules.sleep_clause)
        if ally_id and (ally := fighters.team[(ally_id - 1) % TEAM_SIZE]).hp:
            out.across[slot].ally_damage[index] = min(1.0, dealt(view, user, ally, move))


@inlined
def _write_own_slot(out: Vector, view: View, battle: Battle, fighters: Fighters, slot: int, mon: Mon) -> None:
    own, user, offer = out.slots[slot], fighters.team[index_of(mon)], battle.sides[mon.side].request.slots[slot]
    tera = terastallized(fighters.tera, user, mon.tera_type) if offer.can_tera else user
    # With nobody opposite, moves are weighed against the other foe, or else against the user itself.
    foe = fighters.foes[slot] if fighters.foes[slot].estimated.hp else fighters.foes[slot ^ 1]
    write_active(own.own, view, user, active_ability(mon, view.spots[user.place]))
    own.can_tera, own.trapped = one_if(offer.can_tera), offer.trapped
    write_offer(own.moves, mon, offer, fighters.moves)
    for index in range(MOVE_SLOTS):
        if fighters.moves[index]:
            write_move(
                own.moves[index], view, battle, user, foe.estimated if foe.estimated.hp else user, fighters.moves[index]
            )
    if fighters.foes[slot].estimated.hp:
        copy(own.duel, own.matchups[index_of(mon)])
        own.tera_danger = min(1.0, threat_from(view, foe, tera) / user.hp) if offer.can_tera else own.duel.danger
        _write_hits(out, view, fighters, slot, user, tera, False)
    if view.slots > 1:
        _write_across(out, view, battle, fighters, slot, mon, tera)


@inlined
def _write_slot(out: Vector, view: View, battle: Battle, player: int, fighters: Fighters, slot: int) -> None:
    side, foe = battle.sides[player], fighters.foes[slot].estimated
    out.slots[slot].must_switch = one_if(side.request.slots[slot].must_switch)
    user = fighters.team[(side.active[slot] - 1) % TEAM_SIZE] if side.active[slot] else fighters.nobody
    if user.hp and user.place >= 0:
        _write_own_slot(out, view, battle, fighters, slot, battle.mons[side.active[slot] - 1])
    for index in range(MOVE_SLOTS if foe.hp else 0):
        if (move := member_at(view, foe.place).moves[index]) and move != UNKNOWN_MOVE:
            write_foe_move(out.slots[slot].foe_moves[index], view, foe, user, move)


@inlined
def _prefetch_next_row(out: Vector, size: int, third: int) -> None:
    """Most callers write it next. A third at a time, since a processor drops the end of a long burst."""
    for offset in range(third * CACHE_LINE, 4 * size, 3 * CACHE_LINE):
        prefetch(address_of(out) + 4 * size + offset)


@kernel
def encode_vector(views: Views, battle: Battle, player: int, rows: Array[F32], row: int) -> None:
    """Overwrites one row of `vector_size` numbers."""
    view, fighters = views.public, scratch(Fighters)
    size = vector_size(battle.rules.slots, battle.rules.extended_layouts)
    out, phase = struct_at(Vector, address_of(rows) + 4 * row * size), battle.sides[player].request.phase
    for index in range(row * size, (row + 1) * size):
        rows[index] = 0.0
    fighters.nobody.hp = 0.0
    write_field(out.field, view, player, phase)
    _write_foes(out, view, 1 - player, fighters)
    _prefetch_next_row(out, size, 0)
    fighters.alive = estimate_team(fighters.team, view, battle, player)
    _prefetch_next_row(out, size, 1)
    _write_team(out, view, player, fighters)
    _prefetch_next_row(out, size, 2)
    for slot in range(view.slots):
        _write_slot(out, view, battle, player, fighters, slot)
    if battle.rules.extended_layouts:
        extra = struct_at(ExtraVector, address_of(out) + 4 * vector_size(view.slots, False))
        write_extra_vector(extra, view, battle, player, fighters.team, fighters.foes)
    if phase == Phase.TEAM_PREVIEW:
        _write_preview(out, view, battle, player, fighters)
