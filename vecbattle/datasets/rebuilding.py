"""Writes the rows of a log's points. Where a player's request is missing, the engine makes it again.

For that, search builds a battle from what was public at the point, with the player's own sets guessed from the whole
log. The foe's sets are drawn from what was public then, so nothing that it reveals later can get in.
"""

from typing import Annotated

from vecbattle.batch.replaying import ObservedBattle
from vecbattle.datasets.lines import ParsedLog, tell
from vecbattle.datasets.own_sets import OwnTeam, guess_team
from vecbattle.datasets.points import Findings, Point, ShownChoice
from vecbattle.datasets.rows import ACTION_NOT_SHOWN, IDENTITY, MASK, RowArrays, Told
from vecbattle.datasets.shown_actions import add_preview_rows, add_shown_row, is_powered
from vecbattle.dex.ids import FIGHT, RECHARGE, Ability, Cond
from vecbattle.dex.tables import DEX
from vecbattle.dex.variants import MECHANICS
from vecbattle.engine.events.effect_states import attach
from vecbattle.engine.state.battle import MAX_SLOTS, NOBODY, Battle, Phase, Side, SlotRequest
from vecbattle.engine.state.groups import party
from vecbattle.jit import I32, Array, Flag, Pointer, Struct, clear, compiled, copy, inlined, kernel, local, scratch
from vecbattle.search.roots.building import build_root
from vecbattle.search.roots.knowledge import Knowledge, gather_public
from vecbattle.search.roots.sets import SampledTeams, SetIndex
from vecbattle.teams.builds import MOVE_SLOTS
from vecbattle.tracking.own_team import note_request
from vecbattle.tracking.places import each_place, side_at
from vecbattle.tracking.state import UNKNOWN_ABILITY, UNKNOWN_MOVE, View, Volatile
from vecbattle.tracking.tracker import reset_views

_LOCKS = (Volatile.LOCKED_MOVE, Volatile.UPROAR, Volatile.BIDE, Volatile.TWO_TURN_MOVE)


class Reading(Struct):
    """A log, and how far its players have been told it."""

    log: Pointer[ParsedLog]
    set_index: Pointer[SetIndex]
    position: I32
    knows_illusion: Flag  # some of the format's sets have it
    teams: Annotated[Array[OwnTeam], 2]
    found: Findings
    told: Told


@kernel
def begin_reading(log: ParsedLog, reading: Reading) -> None:
    """After `find_points`."""
    battle, ending = scratch(Battle), scratch(Knowledge)
    reset_views(reading.told.views, log.rules, True)
    copy(battle.rules, log.rules)
    for player in range(2):
        gather_public(ending, log.rules, reading.found.views, player)
        guess_team(reading.teams[player], battle, ending, reading.set_index, log.sheets[player])


@inlined
def _catch_up(reading: Reading, point: Point) -> None:
    tell(reading.log, reading.told, reading.position, point.position)
    reading.position = max(reading.position, point.position)


@compiled
def _add_hindsight(knowledge: Knowledge, own: OwnTeam, point: Point) -> None:
    """What the player knew of its own side, and a spectator learns only later."""
    view, team = knowledge.public, knowledge.public.teams[knowledge.player]
    for member in range(team.count):
        team.members[member].appeared |= own.playing >> member & 1 != 0
    for place in range(knowledge.player * MAX_SLOTS, knowledge.player * MAX_SLOTS + view.slots):
        choice = point.choices[place]
        if choice.family or (choice.move and not choice.was_locked):
            for lock in _LOCKS:
                view.spots[place].volatiles[lock] = 0


@compiled
def _ask_for_replacements(battle: Battle, side: Side, point: Point) -> None:
    clear(side.request)
    side.request.phase = battle.phase = Phase.SWITCH
    for slot in range(battle.rules.slots):
        choice = point.choices[side.index * MAX_SLOTS + slot]
        side.request.slots[slot].must_switch = choice.must_switch
        if choice.revives:
            attach(battle, side.slot_conditions[slot], Cond.REVIVAL_BLESSING, NOBODY, 0)


@inlined
def _lock(offer: SlotRequest, move: int) -> None:
    clear(offer)
    offer.count, offer.moves[0], offer.locked, offer.trapped = 1, move, True, True


@compiled
def _rebuild(root: ObservedBattle, reading: Reading, point: Point, player: int) -> None:
    knowledge, given, own = scratch(Knowledge), local(SampledTeams), reading.teams[player]
    gather_public(knowledge, reading.log.rules, reading.told.views, player)
    knowledge.side.request.phase = point.phase
    _add_hindsight(knowledge, own, point)
    copy(given.sides[player], own.sets)
    build_root(root, knowledge, given, reading.set_index, own.seed)
    side = root.battle.sides[player]
    if point.phase == Phase.SWITCH:
        _ask_for_replacements(root.battle, side, point)
    for slot in range(root.battle.rules.slots):
        choice = point.choices[player * MAX_SLOTS + slot]
        if choice.owes_recharge:
            _lock(side.request.slots[slot], RECHARGE)
        elif choice.was_locked and not side.request.slots[slot].locked:
            _lock(side.request.slots[slot], choice.move)


@compiled
def _may_hide_options(view: View, player: int) -> bool:
    """Whether the request depended on something about the foe, or about a hold, that no line has told."""
    for place in each_place(view):
        spot = view.spots[place]
        if MECHANICS.binding_stops_moves and spot.volatiles[Volatile.PARTIALLY_TRAPPED]:
            return True
        if side_at(view, place) == player and spot.transformed:
            return True
        if side_at(view, place) != player and spot.standing:
            may_trap = spot.ability == UNKNOWN_ABILITY and DEX.species[spot.species].trapping_ability != 0
            # In singles a hidden trap changes no request. In doubles it shows in the first slot's.
            if spot.volatiles[Volatile.IMPRISON] or (may_trap and view.slots > 1):
                return True
    return False


@compiled
def _doubts_of_slot(reading: Reading, offer: SlotRequest, place: int, choice: ShownChoice) -> int:
    view, player = reading.told.views.public, place // MAX_SLOTS
    spot, flags = view.spots[place], 0
    could_be_impostor = reading.knows_illusion and reading.teams[player].may_hide_illusion
    if could_be_impostor and (choice.family or choice.move) and not reading.found.proven[choice.stay]:
        flags |= IDENTITY
    if not spot.standing or not offer.count or choice.family:
        return flags
    # The one action that fits is then only the one action that was guessed to be legal.
    is_forced = offer.locked and (offer.moves[0] in (RECHARGE, FIGHT) or spot.volatiles[Volatile.TWO_TURN_MOVE] != 0)
    if not choice.move and not is_forced and not spot.volatiles[Volatile.COMMANDING]:
        flags |= ACTION_NOT_SHOWN
    seen = reading.found.views.public.teams[player].members[spot.member - 1]
    is_revealed = choice.move in (offer.moves[0], offer.moves[1], offer.moves[2], offer.moves[3])
    if is_powered(offer, choice.gimmick) and not is_revealed and seen.moves[MOVE_SLOTS - 1] == UNKNOWN_MOVE:
        flags |= ACTION_NOT_SHOWN
    return flags


@compiled
def _add_rows(out: RowArrays, reading: Reading, battle: Battle, point: Point, player: int) -> None:
    note_request(reading.told.views, battle, player)
    if point.phase == Phase.TEAM_PREVIEW:
        add_preview_rows(out, reading.told, battle, player, point, reading.found.views.public.teams[player])
    else:
        add_shown_row(out, reading.told, battle, player, point)


@kernel
def add_rebuilt_rows(log: ParsedLog, reading: Reading, out: RowArrays, start: int, stop: int, players: int) -> None:
    """For the points from `start` to `stop`, and the players that have a bit. `log` selects the variant."""
    root = scratch(ObservedBattle)
    for seat in range(2 * start, 2 * stop):
        point, player, first = reading.found.points[seat >> 1], seat & 1, out.count
        if not (point.asked & players) >> player & 1:
            continue
        _catch_up(reading, point)
        _rebuild(root, reading, point, player)
        _add_rows(out, reading, root.battle, point, player)
        own, offers = reading.teams[player], root.battle.sides[player].request.slots
        flags = IDENTITY if own.is_confusable else 0
        if point.phase == Phase.MOVE and _may_hide_options(reading.told.views.public, player):
            flags |= MASK
        for slot in range(log.rules.slots):
            place = player * MAX_SLOTS + slot
            flags |= _doubts_of_slot(reading, offers[slot], place, point.choices[place])
        for index in range(first, out.count):
            out.rows[index].flags, out.rows[index].guessed = out.rows[index].flags | flags, own.guessed


@inlined
def _has_impostor(battle: Battle, side: Side) -> bool:
    for mon in party(battle, side):
        if mon.base_ability == Ability.ILLUSION:
            return True
    return False


@kernel
def add_requested_rows(battle: Battle, reading: Reading, out: RowArrays, index: int, player: int) -> None:
    """`battle` holds what the player's request at this point says, so only who came in can be in doubt."""
    point, first, side = reading.found.points[index], out.count, battle.sides[player]
    _catch_up(reading, point)
    _add_rows(out, reading, battle, point, player)
    for slot in range(battle.rules.slots):
        choice = point.choices[player * MAX_SLOTS + slot]
        if choice.family and _has_impostor(battle, side):
            out.rows[first].flags |= IDENTITY
