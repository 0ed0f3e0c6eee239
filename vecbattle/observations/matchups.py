"""The parts of the "vector" observation that weigh one Pokémon against another."""

from typing import Annotated

from vecbattle.dex.ids import Ability, Item, Stat
from vecbattle.dex.layout import Target
from vecbattle.engine.events.dispatch import ONE
from vecbattle.engine.moves.damage import SPREAD
from vecbattle.engine.state.battle import Battle, Mon, SlotRequest
from vecbattle.jit import F64, I64, Array, Struct, compiled, copy, inlined, scratch
from vecbattle.observations.estimated_mons import EstimatedMon, each_bit, estimate_seen, take_types
from vecbattle.observations.estimates import (
    NEUTRAL,
    damage,
    irregular_damage,
    is_blocked,
    is_irregular,
    regular_damage,
    stab_damage,
    steps_against,
    type_of,
    usefulness,
)
from vecbattle.observations.trait_layout import Purpose, Tag
from vecbattle.observations.traits import TRAITS
from vecbattle.observations.vector_layout import FoeMoveVector, HitVector, MatchupVector, MoveVector, one_if
from vecbattle.teams.builds import MOVE_SLOTS, TEAM_SIZE
from vecbattle.tracking.effect_ids import ABSENT
from vecbattle.tracking.own_team import forced_slot, index_of, is_offered, move_in_slot, pp_shown, shows_pp
from vecbattle.tracking.places import is_singles
from vecbattle.tracking.state import UNKNOWN_MOVE, PokemonFacts, Room, View, Volatile

_GUESSED_POWER = 85.0
_SPREAD_TARGETS = (Target.ALL_ADJACENT, Target.ALL_ADJACENT_FOES)


class EstimatedFoe(Struct):
    estimated: EstimatedMon
    moves: Annotated[Array[I64], MOVE_SLOTS]  # its revealed attacks come first
    attacks: I64
    unrevealed: I64
    # From each move of each member that is alive, as `add_matchups` found it.
    taken: Annotated[Array[F64], TEAM_SIZE * MOVE_SLOTS]


class _Threats(Struct):
    to: Annotated[Array[F64], TEAM_SIZE]


@inlined
def estimate_foe(foe: EstimatedFoe, view: View, seen: PokemonFacts, side: int, slot: int) -> None:
    estimate_seen(foe.estimated, view, seen, side, slot)
    foe.attacks, foe.unrevealed = 0, int(seen.moves[MOVE_SLOTS - 1] == UNKNOWN_MOVE)
    for index in range(MOVE_SLOTS):
        foe.moves[foe.attacks] = seen.moves[index]
        foe.attacks += int(TRAITS.moves[seen.moves[index]].power > 0)


@inlined
def _find_threats(threats: Array[F64], view: View, foe: EstimatedFoe, team: Array[EstimatedMon], alive: int) -> None:
    for member in each_bit(alive):
        threats[member] = stab_damage(view, foe.estimated, team[member], _GUESSED_POWER * foe.unrevealed)
    for index in range(foe.attacks):
        move = foe.moves[index]
        if is_irregular(foe.estimated, move):
            for member in each_bit(alive):
                threats[member] = max(threats[member], irregular_damage(view, foe.estimated, team[member], move))
        else:
            for member in each_bit(alive):
                threats[member] = max(threats[member], regular_damage(view, foe.estimated, team[member], move))


@inlined
def threat_from(view: View, foe: EstimatedFoe, target: EstimatedMon) -> float:
    worst = stab_damage(view, foe.estimated, target, _GUESSED_POWER * foe.unrevealed)
    for index in range(foe.attacks):
        worst = max(worst, damage(view, foe.estimated, target, foe.moves[index]))
    return worst


@inlined
def _find_taken(view: View, foe: EstimatedFoe, team: Array[EstimatedMon], alive: int) -> None:
    """The few irregular moves are put right afterwards, which spares the others a branch."""
    irregular = 0
    for member in each_bit(alive):
        user = team[member]
        for index in range(MOVE_SLOTS):
            move, place = user.own.moves[index].move, member * MOVE_SLOTS + index
            foe.taken[place] = regular_damage(view, user, foe.estimated, move)
            irregular |= int(is_irregular(user, move)) << place
    for place in each_bit(irregular):
        user = team[place // MOVE_SLOTS]
        foe.taken[place] = irregular_damage(view, user, foe.estimated, user.own.moves[place % MOVE_SLOTS].move)


@inlined
def ko_chance(share: float, target: EstimatedMon) -> float:
    """From the share of its remaining HP that the mean roll takes."""
    holds_on = (int(target.ability == Ability.STURDY) | int(target.item == Item.FOCUS_SASH)) & int(target.hp == 1.0)
    return 0.0 if holds_on else max(0.0, min(1.0, (share - 0.92) * 6.0))


@inlined
def speed_edge(view: View, own: EstimatedMon, foe: EstimatedMon) -> float:
    edge = float(int(own.stats[Stat.SPE] > foe.stats[Stat.SPE]) - int(own.stats[Stat.SPE] < foe.stats[Stat.SPE]))
    return 0.0 - edge if view.rooms[Room.TRICK_ROOM] else edge


@inlined
def _add_matchup(
    out: MatchupVector, view: View, own: EstimatedMon, foe: EstimatedMon, best: float, threat: float, weight: float
) -> None:
    progress, danger, faster = best / foe.hp, threat / own.hp, speed_edge(view, own, foe)
    out.damage += weight * min(1.0, best)
    out.progress += weight * min(1.0, progress)
    out.ko += weight * ko_chance(progress, foe)
    out.threat += weight * min(1.0, threat)
    out.danger += weight * min(1.0, danger)
    out.doomed += weight * ko_chance(danger, own)
    out.faster += weight * faster
    # Who wins if both keep attacking. Going first is worth about half a hit.
    mine, theirs = min(1.0, progress), min(1.0, danger)
    lead = mine - theirs + 0.5 * faster * mine * theirs
    out.edge += weight * max(-1.0, min(1.0, lead))


@compiled
def add_matchups(
    out: Array[MatchupVector], view: View, team: Array[EstimatedMon], alive: int, foe: EstimatedFoe, weight: float
) -> None:
    """Of each member that has a bit in `alive`."""
    threats = scratch(_Threats).to
    _find_taken(view, foe, team, alive)
    _find_threats(threats, view, foe, team, alive)
    for member in each_bit(alive):
        best = 0.0
        for index in range(MOVE_SLOTS):
            best = max(best, foe.taken[member * MOVE_SLOTS + index])
        _add_matchup(out[member], view, team[member], foe.estimated, best, threats[member], weight)


@inlined
def _spread_factor(view: View, move: int) -> float:
    return SPREAD / ONE if not is_singles(view) and TRAITS.moves[move].target in _SPREAD_TARGETS else 1.0


@compiled
def dealt(view: View, user: EstimatedMon, target: EstimatedMon, move: int) -> float:
    return damage(view, user, target, move) * _spread_factor(view, move)


@inlined
def write_hit(
    out: HitVector, view: View, user: EstimatedMon, tera_user: EstimatedMon, foe: EstimatedFoe, index: int, move: int
) -> None:
    """All but `best`, and `futile` for a status move. It comes after `add_matchups` with this foe.

    `move` is what the user's move action of that index stands for.
    """
    traits, target = TRAITS.moves[move], foe.estimated
    if not traits.power:
        return
    share = foe.taken[index_of(user.own) * MOVE_SLOTS + index] * _spread_factor(view, move)
    if move != user.own.moves[index].move:
        share = dealt(view, user, target, move)
    per_hp = 1.0 / target.hp
    tera_progress = (dealt(view, tera_user, target, move) if tera_user != user else share) * per_hp
    shielded = (
        target.place >= 0 and view.spots[target.place].volatiles[Volatile.SUBSTITUTE] and not traits.tags & Tag.SOUND
    )
    chance = 0.0 if shielded else traits.accuracy
    out.damage, out.progress, out.futile = min(1.0, share), min(1.0, share * per_hp) * traits.accuracy, share == 0.0
    out.ko, out.tera_ko = ko_chance(share * per_hp, target) * chance, ko_chance(tera_progress, target) * chance
    out.tera_progress = min(1.0, tera_progress) * traits.accuracy
    kind = type_of(view, user, move) if is_irregular(user, move) else traits.type
    immune = is_blocked(user, target, 1 << kind)
    out.effectiveness = -1.0 if immune else max(-2, steps_against(target, kind) - NEUTRAL) * (1 / 3)


@inlined
def _priority(user: EstimatedMon, move: int) -> int:
    traits = TRAITS.moves[move]
    return traits.priority + int(user.ability == Ability.PRANKSTER and traits.tags & Tag.STATUS != 0)


@inlined
def write_move(out: MoveVector, view: View, battle: Battle, user: EstimatedMon, foe: EstimatedMon, move: int) -> None:
    """All but what the request says, and the hit."""
    traits, priority = TRAITS.moves[move], _priority(user, move)
    out.accuracy, out.priority = traits.accuracy, max(-2, min(2, priority)) * 0.5
    out.goes_first = float(priority > 0) if priority else 0.5 + 0.5 * speed_edge(view, user, foe)
    out.is_status = one_if(traits.tags & Tag.STATUS != 0)
    out.spread = not is_singles(view) and traits.target in _SPREAD_TARGETS
    out.pivots, out.drawback = one_if(traits.pivots), traits.drawback * 0.01
    if traits.purpose != ABSENT:
        useful = usefulness(view, user, foe, move, battle.rules.sleep_clause)
        out.purposes[traits.purpose] = useful * traits.chance * 0.01
        if not traits.power:
            out.hit.futile = useful == 0.0


@inlined
def write_offer(moves: Array[MoveVector], mon: Mon, offer: SlotRequest, chosen: Array[I64]) -> None:
    """Also lists the move that each move action stands for."""
    forced = forced_slot(mon, offer)
    for index in range(MOVE_SLOTS):
        chosen[index] = move_in_slot(mon, offer, index, forced)
        moves[index].usable = is_offered(offer, index, forced)
        moves[index].pp = min(pp_shown(mon.moves[index]), 8) * 0.125 if shows_pp(offer) else 0.0


@inlined
def write_foe_move(out: FoeMoveVector, view: View, foe: EstimatedMon, target: EstimatedMon, move: int) -> None:
    traits = TRAITS.moves[move]
    out.revealed, out.priority = 1.0, max(-2, min(2, _priority(foe, move))) * 0.5
    out.heals, out.boosts = one_if(traits.purpose == Purpose.HEAL), one_if(traits.purpose == Purpose.BOOST)
    if target.hp:
        out.damage = min(1.0, damage(view, foe, target, move))


@inlined
def terastallized(tera: EstimatedMon, estimated: EstimatedMon, tera_type: int) -> EstimatedMon:
    copy(tera, estimated)
    tera.tera_type = tera_type
    take_types(tera)
    return tera
