"""Pokémon leaving and entering the field."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Cond, Move
from vecbattle.dex.tables import DEX
from vecbattle.dex.variants import MECHANICS
from vecbattle.engine.events.dispatch import run_event, single_event, update_all
from vecbattle.engine.events.effect_states import link, restart_state, unlink
from vecbattle.engine.events.speed_sort import by_speed
from vecbattle.engine.field.conditions import remove_slot_condition
from vecbattle.engine.field.field_events import switch_in_event
from vecbattle.engine.pokemon.abilities import end_ability
from vecbattle.engine.pokemon.conditions import put_status
from vecbattle.engine.pokemon.formes import apparent, revert
from vecbattle.engine.queue import cancel_actions, enqueue, insert_in_order, new_action, next_kind, remove_at
from vecbattle.engine.state.battle import CENTRE, Act, Action, Battle, Mon, Side
from vecbattle.engine.state.groups import actives, bench_places, in_slot, joined, members, mon_of, side_of, slot_count
from vecbattle.engine.state.listener_masks import refresh, refresh_listeners
from vecbattle.engine.state.log import log
from vecbattle.engine.state.outcomes import worked
from vecbattle.engine.state.queries import each_condition, has_volatile, volatile
from vecbattle.engine.state.records import Line, Token, Word, because, details, health, number, token
from vecbattle.engine.state.rng import draw_bit
from vecbattle.jit import compiled, copy, inlined, scratch, stage


@compiled(cold=True)
def _pass_on(battle: Battle, giver: Mon, taker: Mon, move: int) -> None:
    """Baton Pass hands over stat stages and most volatiles; Shed Tail, only its Substitute."""
    revert(battle, taker)
    if move == Move.BATON_PASS:
        copy(taker.boosts, giver.boosts)
    for place in each_condition(battle, giver.volatiles):
        condition = battle.conditions[place].effect
        if not DEX.effects[condition].no_copy and (move == Move.BATON_PASS or condition == Cond.SUBSTITUTE):
            unlink(battle, giver.volatiles, place)
            link(battle, taker.volatiles, place)
    if has_volatile(battle, taker, Cond.TRAPPER):  # before Gen 5, Mean Look's hold passes on too
        for other in actives(battle):
            if volatile(battle, other, Cond.TRAPPED).source == giver.id:
                volatile(battle, other, Cond.TRAPPED).source = taker.id
    for place in each_condition(battle, taker.volatiles):
        single_event(battle, battle.conditions[place].effect, Event.COPY, battle.conditions[place], taker)


@inlined
def _call_back(battle: Battle, mon: Mon, successor: Mon, cause: int, dragged: bool) -> bool:
    mon.being_called_back = True
    if not mon.leaving_announced and not dragged:
        run_event(battle, Event.BEFORE_SWITCH_OUT, mon)
        if MECHANICS.updates_before_switches:
            update_all(battle)
    mon.leaving_announced = False
    run_event(battle, Event.SWITCH_OUT, mon)
    if not mon.hp:
        return False
    end_ability(battle, mon)
    single_event(battle, mon.item, Event.END, mon.item_state, mon)
    cancel_actions(battle, mon)
    if cause == Move.SHED_TAIL or (cause == Move.BATON_PASS and MECHANICS.baton_pass_works):
        _pass_on(battle, mon, successor, cause)
    if MECHANICS.switch_passes_last_move and cause and mon.last_move:
        successor.last_move = mon.last_move
    regains_ability = mon.ability != mon.base_ability
    revert(battle, mon)
    if regains_ability:
        refresh_listeners(battle, mon)
    mon.switch_flag, mon.force_switch = 0, False
    return True


@inlined
def _trade_positions(side: Side, first: Mon, second: Mon) -> None:
    first.position, second.position = second.position, first.position
    side.party[first.position], side.party[second.position] = first.id, second.id


@compiled(cold=True)
def _log_entry(battle: Battle, mon: Mon, line: int, cause: int) -> None:
    seen = apparent(battle, mon)
    level = seen.level if battle.rules.illusion_level_mod else mon.level
    looks = details(seen, seen.species if mon.illusion else mon.shown_species, level, mon.terastallized)
    origin = token(Token.FROM_NAME, cause) if cause else 0
    if cause == Move.BATON_PASS and not MECHANICS.baton_pass_works:
        origin = Word.FROM_COPYVOLATILE
    log(battle, line, mon, looks, health(mon), origin)


@stage
@compiled
def run_switch_in(battle: Battle, mon: Mon) -> None:
    """Hazards and abilities act on everyone who came in together."""
    arrivals = mon.id
    while next_kind(battle) == Act.RUN_SWITCH:
        arrivals = joined(arrivals, mon_of(battle, battle.queue[0].mon))
        remove_at(battle, 0)
    rank = 0
    for active in members(battle, by_speed(battle, battle.slotted)):
        active.entry_rank = rank
        rank += 1
    switch_in_event(battle, arrivals)


@stage
@inlined
def note_entry(battle: Battle, mon: Mon, dragged: bool) -> None:
    """Gens 1 and 2 keep some facts about the active Pokémon in its side."""


@compiled
def switch_in(battle: Battle, mon: Mon, slot: int, cause: int = 0, dragged: bool = False) -> None:
    side = side_of(battle, mon)
    # The one chosen can have come in by the other slot and fainted. Showdown then puts it in both, and breaks.
    if mon.is_active or mon.fainted or slot >= slot_count(battle):
        return
    leaving = in_slot(battle, side, slot)
    if leaving.hp and not _call_back(battle, leaving, mon, cause, dragged):
        return
    if leaving.id:
        leaving.is_active, leaving.used_item_this_turn = False, False
        leaving.stats_raised_this_turn, leaving.stats_lowered_this_turn = False, False
        if leaving.fainted:
            leaving.status = 0
        if MECHANICS.last_item_stays_in_slot:
            mon.last_item, leaving.last_item = leaving.last_item, 0
        _trade_positions(side, leaving, mon)
    side.active[slot], mon.is_active = mon.id, True
    battle.switch_pending |= mon.switch_flag != 0
    mon.active_turns, mon.move_actions = 0, 0
    for index in range(len(mon.moves)):
        mon.moves[index].used = False
    restart_state(battle, mon.ability_state, mon.ability)
    restart_state(battle, mon.item_state, mon.item)
    refresh(battle, mon)
    note_entry(battle, mon, dragged)
    run_event(battle, Event.BEFORE_SWITCH_IN, mon)
    if battle.log:
        _log_entry(battle, mon, Line.DRAG if dragged else Line.SWITCH, cause)
    if dragged and MECHANICS.drags_arrive_at_once:
        run_switch_in(battle, mon)
    else:
        insert_in_order(battle, Act.RUN_SWITCH, mon)


@compiled
def drag_out(battle: Battle, mon: Mon) -> None:
    side = side_of(battle, mon)
    places = bench_places(battle, side)
    successor = mon_of(battle, side.party[draw_bit(battle, places)] if places else 0)
    if successor.id and worked(run_event(battle, Event.DRAG_OUT, mon)):
        switch_in(battle, successor, mon.position, 0, True)


@compiled
def swap_places(battle: Battle, mon: Mon, partner: Mon, note: int) -> None:
    log(battle, Line.SWAP, mon, number(partner.position), note)
    side = side_of(battle, mon)
    _trade_positions(side, mon, partner)
    side.active[mon.position], side.active[partner.position] = mon.id, partner.id
    refresh_listeners(battle, partner)
    refresh(battle, mon)
    run_event(battle, Event.SWAP, partner, mon)
    run_event(battle, Event.SWAP, mon, partner)


@compiled(cold=True)
def move_to_centre(battle: Battle, mon: Mon, note: int) -> None:
    swap_places(battle, mon, in_slot(battle, side_of(battle, mon), CENTRE), note)


@compiled(cold=True)
def revive(battle: Battle, user: Mon, mon: Mon) -> None:
    side_of(battle, mon).left += 1
    if mon.position < slot_count(battle):
        action = scratch(Action)
        new_action(action, Act.INSTANT_SWITCH, mon)
        action.target = mon.id
        enqueue(battle, action)
    mon.fainted, mon.faint_queued, mon.hp = False, False, max(1, mon.max_hp // 2)
    put_status(battle, mon, 0)
    log(battle, Line.HEAL, mon, health(mon), because(Move.REVIVAL_BLESSING))
    remove_slot_condition(battle, user, Cond.REVIVAL_BLESSING)
