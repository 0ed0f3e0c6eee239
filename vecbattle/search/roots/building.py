"""Builds a whole battle from one player's knowledge, drawing whatever is hidden."""

from vecbattle.batch.play import find_legal_actions, hashed, seed_battle
from vecbattle.batch.replaying import ObservedBattle
from vecbattle.dex.ids import Cond, Move, Species
from vecbattle.dex.tables import DEX
from vecbattle.dex.variants import MECHANICS
from vecbattle.engine.events.effect_states import attach, recycle_states
from vecbattle.engine.gimmicks.dynamax import set_dynamax_turns
from vecbattle.engine.pokemon.conditions import mark_for_switch
from vecbattle.engine.pokemon.fainting import interrupt_turn
from vecbattle.engine.pokemon.stats import update_speeds
from vecbattle.engine.queue import append_residual, enqueue, new_action, sort_queue
from vecbattle.engine.state.battle import (
    MAX_SLOTS,
    PLAIN_SWITCH,
    Act,
    Action,
    Battle,
    Mon,
    Phase,
    Secrecy,
    Side,
    Workspace,
    attach_workspace,
    detach_workspace,
)
from vecbattle.engine.state.gimmicks import is_dynamaxed
from vecbattle.engine.state.groups import at_place, bench_places, can_switch, mon_of, party
from vecbattle.engine.state.listener_masks import refresh, refresh_field, refresh_listeners
from vecbattle.engine.state.queries import volatile
from vecbattle.engine.state.rng import draw_bit
from vecbattle.engine.turn.next_turn import begin_turn
from vecbattle.engine.turn.requests import make_requests
from vecbattle.engine.turn.setup import add_mon, new_battle, start_battle
from vecbattle.jit import compiled, copy, inlined, kernel, local, lowest_bit, popcount, scratch
from vecbattle.search.roots.conditions import restore_field, restore_volatiles
from vecbattle.search.roots.earlier import restore_early_state, resume_hold
from vecbattle.search.roots.knowledge import Knowledge
from vecbattle.search.roots.pokemon import restore_active, restore_own, restore_seen, settle_member, take_lasting_forme
from vecbattle.search.roots.sets import SampledSets, SampledTeams, SetIndex, complete_sets
from vecbattle.teams.builds import TEAM_SIZE
from vecbattle.tracking.details import is_yet_to_move
from vecbattle.tracking.own_team import note_request, shows_pp
from vecbattle.tracking.state import PLACES, PokemonFacts, Volatile

_LAST_TURN, _LONGEST_HOLD = 1000, 5


@inlined
def _is_told(knowledge: Knowledge, side: int) -> bool:
    return knowledge.has_request and side == knowledge.player


@compiled
def _draw_party(battle: Battle, knowledge: Knowledge, sets: SampledSets, side: Side) -> None:
    """The active Pokémon, then the others that play, in team order."""
    team, left, playing = knowledge.public.teams[side.index], (1 << sets.count) - 1, 0
    size = max(battle.rules.slots, min(sets.count, team.size))
    for slot in range(battle.rules.slots):
        index = max(1, sets.roles[knowledge.public.spots[side.index * MAX_SLOTS + slot].member - 1]) - 1
        index = index if left >> index & 1 else lowest_bit(left)
        side.party[slot], left = side.index * TEAM_SIZE + index + 1, left & ~(1 << index)
    for member in range(team.count):
        playing |= int(team.members[member].appeared) << sets.roles[member] >> 1 & left
    while popcount(playing) < size - battle.rules.slots:
        playing |= 1 << draw_bit(battle, left & ~playing)
    for position in range(battle.rules.slots, size):
        side.party[position], playing = side.index * TEAM_SIZE + lowest_bit(playing) + 1, playing & playing - 1
    side.size = size


@compiled
def _restore_team(battle: Battle, knowledge: Knowledge, sampled: SampledTeams, side: Side) -> None:
    sets = sampled.sides[side.index]
    team, told, unseen = knowledge.public.teams[side.index], _is_told(knowledge, side.index), local(PokemonFacts)
    if told:
        side.size = knowledge.side.size
        copy(side.party, knowledge.side.party)
    else:
        _draw_party(battle, knowledge, sets, side)
    side.left, side.total_fainted, side.gimmicks_spent = 0, team.total_fainted, team.gimmicks_used
    for position in range(side.size):
        mon, seen = mon_of(battle, side.party[position]), unseen
        known = knowledge.team[(mon.id - 1) % TEAM_SIZE]
        for member in range(team.count):
            if sets.roles[member] == (mon.id - 1) % TEAM_SIZE + 1:
                seen = team.members[member]
        mon.position = position
        looks = Species.MORPEKO_HANGRY if seen.terastallized and seen.stays_hangry else seen.species  # no line says so
        take_lasting_forme(battle, mon, known.shown_species if told else looks)
        if seen.species:
            restore_seen(battle, sampled, mon, seen)
        if told:
            restore_own(mon, known, knowledge)
        settle_member(battle, mon, seen, team.used_tera)
        side.left += int(not mon.fainted)
    for slot in range(battle.rules.slots):
        side.active[slot] = side.party[slot]
    if not side.left:  # an Illusion has fainted under the name of the last one standing
        last = mon_of(battle, side.party[side.size - 1])
        last.hp, last.fainted, last.faint_queued, side.left = last.max_hp, False, False, 1


@compiled
def _restore_actives(battle: Battle, knowledge: Knowledge, sampled: SampledTeams) -> None:
    for place in range(PLACES):
        if at_place(battle, place).hp:
            restore_active(battle, knowledge, sampled, at_place(battle, place), place)
    for place in range(PLACES):
        mon, spot = at_place(battle, place), knowledge.public.spots[place]
        if mon.hp:
            has_offer = _is_told(knowledge, mon.side) and knowledge.side.request.phase == Phase.MOVE
            restore_volatiles(battle, sampled, mon, spot, has_offer)
            if MECHANICS.ivs_are_dvs:
                restore_early_state(battle, mon, spot.toxic_stage)
    for index in range(2):
        for mon in party(battle, battle.sides[index]):
            refresh_listeners(battle, mon)
    refresh_field(battle)
    for place in range(PLACES if MECHANICS.binding_stops_moves else 0):
        spot, victim = knowledge.public.spots[place], at_place(battle, place)
        if spot.volatiles[Volatile.PARTIALLY_TRAPPED] and spot.binder and victim.hp:
            hits = (knowledge.public.spots[spot.binder - 1].streak - 1) % _LONGEST_HOLD + 1
            resume_hold(battle, at_place(battle, spot.binder - 1), victim, spot.binding_move, hits)
    update_speeds(battle, battle.on_field)


@compiled
def _restore_turn(battle: Battle, knowledge: Knowledge) -> None:
    """After `begin_turn`, which has worked out what each Pokémon may do and has forgotten the rest."""
    view = knowledge.public
    battle.turn, battle.last_move = min(view.turn, _LAST_TURN), view.last_move
    for index in range(2):
        side, team = battle.sides[index], view.teams[index]
        side.fainted_this_turn, side.fainted_last_turn = team.fainted_this_turn, team.fainted_last_turn
    for place in range(PLACES):
        mon, spot = at_place(battle, place), view.spots[place]
        if mon.hp:
            mon.active_turns, mon.newly_switched, mon.move_actions = spot.turns, not spot.turns, int(spot.has_tried)
            mon.move_result, mon.last_move_result = spot.result, spot.last_result
            mon.stats_raised_this_turn, mon.stats_lowered_this_turn = spot.was_raised, spot.was_lowered
            mon.hp_after_hurt = mon.hp * int(spot.was_hurt)
            if is_dynamaxed(battle, mon):
                set_dynamax_turns(volatile(battle, mon, Cond.DYNAMAX), spot.volatiles[Volatile.DYNAMAX] - 1)


@compiled
def _draw_pending_move(battle: Battle, mon: Mon) -> None:
    offer, usable, action = battle.sides[mon.side].request.slots[mon.position], 0, scratch(Action)
    for index in range(offer.count):
        usable |= int(not offer.disabled[index]) << index
    new_action(action, Act.MOVE, mon)
    action.move = offer.moves[draw_bit(battle, usable or 1)] or Move.STRUGGLE
    enqueue(battle, action)


@compiled
def _mark_leaving(battle: Battle, knowledge: Knowledge, place: int) -> None:
    mon, view = at_place(battle, place), knowledge.public
    move = view.last_move if view.mover == place + 1 else view.spots[place].last_move  # it may have bounced one
    has_moved = view.spots[place].has_moved or view.mover == place + 1
    by_move = has_moved and battle.queue_length > 0 and DEX.moves[move].self_switch
    mark_for_switch(battle, mon, move if by_move and mon.hp else PLAIN_SWITCH)
    mon.leaving_announced = mon.hp > 0
    if mon.switch_flag == Move.REVIVAL_BLESSING:
        attach(battle, battle.sides[mon.side].slot_conditions[mon.position], Cond.REVIVAL_BLESSING, mon, move)
        mon.leaving_announced = False
        refresh(battle, mon)


@compiled
def _guess_who_leaves(battle: Battle, knowledge: Knowledge, side: Side) -> int:
    """For a side whose request is hidden, when it must be the one that is asked: the latest to move, if it can."""
    mover = knowledge.public.mover - 1
    own = mover >= 0 and mover // MAX_SLOTS == side.index and at_place(battle, mover).hp > 0
    return (
        mover
        if own
        else side.index * MAX_SLOTS + int(not at_place(battle, side.index * MAX_SLOTS).hp) % battle.rules.slots
    )


@compiled
def _interrupt_turn(battle: Battle, knowledge: Knowledge) -> None:
    """Someone has to be replaced before the battle goes on."""
    view, leaving = knowledge.public, 0
    replaces_fainted = MECHANICS.replaces_fainted_at_once or not view.turn_is_open
    for place in range(PLACES):
        mon, side = at_place(battle, place), battle.sides[place // MAX_SLOTS]
        if _is_told(knowledge, side.index):
            leaving |= int(mon.id != 0 and knowledge.side.request.slots[place % MAX_SLOTS].must_switch) << place
        else:
            leaving |= int(mon.fainted and replaces_fainted and bench_places(battle, side) != 0) << place
    if not leaving:
        leaving = 1 << _guess_who_leaves(battle, knowledge, battle.sides[1 - knowledge.player])
    if view.turn_is_open:
        for place in range(PLACES):
            if at_place(battle, place).hp and is_yet_to_move(view, view.spots[place]):
                _draw_pending_move(battle, at_place(battle, place))
        append_residual(battle)
        sort_queue(battle)
        if view.teams[0].fainted_this_turn or view.teams[1].fainted_this_turn:
            interrupt_turn(battle)
    for place in range(PLACES):
        if leaving >> place & 1:
            _mark_leaving(battle, knowledge, place)
    battle.mid_turn = True
    make_requests(battle, Phase.SWITCH)


@compiled
def _follow_request(battle: Battle, knowledge: Knowledge) -> None:
    """The player's options are those that it was offered, whatever the sampled foes would allow."""
    side, known = battle.sides[knowledge.player], knowledge.side
    copy(side.request, known.request)
    side.choice.count, side.choice.chosen_mons = known.choice.count, known.choice.chosen_mons
    side.choice.gimmicks = known.choice.gimmicks
    copy(side.choice.actions, known.choice.actions)
    for slot in range(battle.rules.slots if known.request.phase == Phase.MOVE else 0):
        mon, offer = mon_of(battle, side.active[slot]), known.request.slots[slot]
        if offer.trapped:
            mon.trapped = mon.trapped or Secrecy.OPENLY
        elif can_switch(battle, mon) and (not offer.maybe_trapped or mon.trapped == Secrecy.OPENLY):
            mon.trapped = Secrecy.NO
        mon.can_tera = mon.can_tera or offer.can_tera
        for index in range(offer.count if shows_pp(offer) else 0):
            move = mon.moves[index]
            if offer.disabled[index] and move.pp:
                move.disabled = move.disabled or Secrecy.OPENLY
            elif move.pp and (move.disabled == Secrecy.OPENLY or not offer.maybe_disabled):
                move.disabled = Secrecy.NO


@compiled
def _resume(battle: Battle, knowledge: Knowledge, sampled: SampledTeams) -> None:
    asks_for_moves = knowledge.side.request.phase == Phase.MOVE or not knowledge.has_request
    battle.turn, battle.mid_turn = min(knowledge.public.turn, _LAST_TURN), knowledge.public.turn_is_open
    battle.next_age += knowledge.public.entries
    for index in range(2):
        _restore_team(battle, knowledge, sampled, battle.sides[index])
    restore_field(battle, knowledge, sampled)
    _restore_actives(battle, knowledge, sampled)
    battle.turn, battle.mid_turn = battle.turn - 1, False
    begin_turn(battle)
    recycle_states(battle)
    _restore_turn(battle, knowledge)
    if not asks_for_moves:
        _interrupt_turn(battle, knowledge)


@kernel
def build_root(root: ObservedBattle, knowledge: Knowledge, given: SampledTeams, set_index: SetIndex, seed: int) -> None:
    """`given` holds the sets that are known or predicted, matched to the view."""
    battle, sampled, workspace = root.battle, scratch(SampledTeams), scratch(Workspace)
    attach_workspace(battle, workspace)
    new_battle(battle, knowledge.rules)
    seed_battle(battle, hashed(seed, 0))
    copy(sampled, given)
    for index in range(2):
        sets = sampled.sides[index]
        if not _is_told(knowledge, index):
            complete_sets(battle, knowledge, set_index, index, sets)
        for place in range(sets.count):
            add_mon(battle, battle.sides[index], sets.builds[place])
    if knowledge.side.request.phase == Phase.TEAM_PREVIEW:
        start_battle(battle)
    else:
        _resume(battle, knowledge, sampled)
    if knowledge.has_request:
        _follow_request(battle, knowledge)
    seed_battle(battle, hashed(seed, 1))
    detach_workspace(battle)
    find_legal_actions(battle, root.legal)
    copy(root.views, knowledge.views)
    root.views.public.detailed = False
    note_request(root.views, battle, 1 - knowledge.player)
