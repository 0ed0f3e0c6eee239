"""Plays from one decision to the next."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Ability, Cond, Move
from vecbattle.dex.tables import DEX
from vecbattle.dex.variants import MECHANICS, SHAPE
from vecbattle.engine.events.dispatch import each_event, move_event, run_event, single_event, update_all
from vecbattle.engine.events.effect_states import recycle_states
from vecbattle.engine.events.speed_sort import has_speed_tie
from vecbattle.engine.field.field_events import residual_event
from vecbattle.engine.field.targets import find_target
from vecbattle.engine.gimmicks.dynamax import dynamax
from vecbattle.engine.gimmicks.mega import mega_evolve
from vecbattle.engine.gimmicks.terastal import terastallize
from vecbattle.engine.moves.using import deactivate, run_move
from vecbattle.engine.pokemon.conditions import mark_for_switch
from vecbattle.engine.pokemon.fainting import announce_faints
from vecbattle.engine.pokemon.stats import update_speeds
from vecbattle.engine.queue import (
    Actions,
    append,
    append_residual,
    enqueue,
    insert_at,
    insert_in_order,
    new_action,
    next_kind,
    resort_queue,
    retime_move,
    sort_queue,
    take_next,
)
from vecbattle.engine.state.battle import (
    NOBODY,
    Act,
    Action,
    Battle,
    Mon,
    Phase,
    Side,
    is_over,
)
from vecbattle.engine.state.gimmicks import undynamaxed
from vecbattle.engine.state.groups import (
    actives,
    bench_places,
    each_side,
    is_doubles,
    members,
    mon_of,
    party,
    side_of,
    slot_count,
    slot_group,
    slotted,
)
from vecbattle.engine.state.listener_masks import in_mask, refresh
from vecbattle.engine.state.log import log
from vecbattle.engine.state.queries import is_reviving
from vecbattle.engine.state.records import Line, Token, Word, number, token
from vecbattle.engine.turn.choices import has_chosen, team_order
from vecbattle.engine.turn.next_turn import begin_turn
from vecbattle.engine.turn.requests import make_requests
from vecbattle.engine.turn.switching import drag_out, move_to_centre, revive, run_switch_in, switch_in
from vecbattle.jit import compiled, copy, inlined, scratch, stage


@compiled
def _send_out_leads(battle: Battle) -> None:
    for side in each_side(battle):
        side.left = side.size if side.left else 0
        log(battle, Line.TEAMSIZE, NOBODY, token(Token.PLAYER_ID, side.index), number(side.size))
    log(battle, Line.BATTLE_START)
    for side in each_side(battle):
        for mon in party(battle, side):
            single_event(battle, DEX.species[mon.species].condition, Event.BATTLE_START, battle.conditions[0], mon)
    for side in each_side(battle):
        for slot in range(min(side.size, slot_count(battle))):
            mon = mon_of(battle, side.party[slot])
            if side.left:
                switch_in(battle, mon, slot)
            else:  # the player forfeited a free-for-all at team preview
                side.active[slot], mon.fainted, mon.hp = mon.id, True, 0
                refresh(battle, mon)


@compiled(cold=True)
def _line_up(battle: Battle, mon: Mon, position: int) -> None:
    side = side_of(battle, mon)
    side.party[position], side.size, mon.position = mon.id, position + 1, position


@compiled(cold=True)
def _get_ready(battle: Battle, action: Action, mon: Mon) -> bool:
    move = DEX.moves[action.move]
    if action.kind == Act.PRIORITY_CHARGE:
        move_event(battle, move, Event.PRIORITY_CHARGE_CALLBACK, mon)
        return True
    target = find_target(battle, mon, move, action.target_loc)
    if target.id:
        move_event(battle, move, Event.BEFORE_TURN_CALLBACK, mon, target)
    return target.id != 0


@inlined
def _perform(battle: Battle, action: Action, kind: int, mon: Mon) -> bool:
    """Whether anything happened that the battle has to catch up with."""
    if kind == Act.MOVE:
        if not mon.is_active:
            return False
        run_move(battle, action, mon)
    elif kind == Act.BEFORE_TURN:
        each_event(battle, Event.BEFORE_TURN)
    elif kind == Act.RESIDUAL:
        log(battle, Line.BLANK)
        deactivate(battle, True)
        update_speeds(battle, battle.on_field)
        for active in actives(battle):
            active.hp_at_start = undynamaxed(battle, active, active.hp)
        residual_event(battle)
        if not is_over(battle):
            log(battle, Line.UPKEEP)
    elif kind in (Act.SWITCH, Act.INSTANT_SWITCH):
        if kind == Act.SWITCH and mon.status and slot_count(battle) > 1:
            single_event(battle, Ability.NATURAL_CURE, Event.CHECK_SHOW, battle.conditions[0], mon)
        had_hp = mon.hp != 0
        switch_in(battle, mon_of(battle, action.target), mon.position, action.cause)
        if MECHANICS.switch_outlives_pursuit and had_hp and not mon.hp:
            action.priority = -1010
            insert_at(battle, 0, action)
    elif kind == Act.RUN_SWITCH:
        mon.hp_at_start = mon.hp
        run_switch_in(battle, mon)
    elif kind == Act.TERASTALLIZE:
        terastallize(battle, mon)
    elif kind == Act.MEGA_EVOLVE:
        mega_evolve(battle, mon)
    elif MECHANICS.dynamax and kind == Act.DYNAMAX:
        dynamax(battle, mon)
    elif SHAPE.slots > 2 and kind == Act.SHIFT:
        if not mon.is_active:
            return False
        move_to_centre(battle, mon, Word.EMPTY)
    elif kind in (Act.CUSTAP, Act.WHITE_HERB):
        run_event(battle, Event.CUSTAP if kind == Act.CUSTAP else Event.WHITE_HERB, mon)
    elif kind == Act.START:
        _send_out_leads(battle)
    elif kind == Act.REVIVE:
        revive(battle, mon, mon_of(battle, action.target))
    elif kind == Act.TEAM:
        _line_up(battle, mon, -action.priority)
        return False
    else:
        return mon.is_active and _get_ready(battle, action, mon)
    return True


@compiled
def _needs_switch(battle: Battle, side: Side) -> bool:
    """For a side on which someone is marked to leave."""
    replaceable = bench_places(battle, side) != 0
    needed = replaceable
    for mon in members(battle, slot_group(side)):
        if replaceable:
            if mon.hp and mon.switch_flag and mon.switch_flag != Move.REVIVAL_BLESSING and not mon.leaving_announced:
                run_event(battle, Event.BEFORE_SWITCH_OUT, mon)
                mon.leaving_announced = True
                announce_faints(battle)
                if mon.fainted:  # to Pursuit
                    needed = False
                    for other in members(battle, slot_group(side)):
                        needed = needed or other.switch_flag != 0
        elif is_reviving(battle, mon):
            needed = True
        else:
            mon.switch_flag = 0
    return needed


@inlined
def _is_switch_needed(battle: Battle) -> bool:
    if not battle.switch_pending:
        return False
    needed, marked_sides = False, 0
    for mon in slotted(battle):
        marked_sides |= int(mon.switch_flag != 0) << mon.side
    battle.switch_pending = marked_sides != 0
    for side in each_side(battle):
        needed = (marked_sides >> side.index & 1 != 0 and _needs_switch(battle, side)) or needed
    return needed


@compiled(cold=True)
def _drag_out_marked(battle: Battle) -> None:
    battle.drag_pending = False
    for mon in slotted(battle):
        if mon.force_switch:
            if mon.hp:
                drag_out(battle, mon)
            mon.force_switch = False


@inlined
def _settle(battle: Battle) -> bool:
    """Drags and faints. Says whether the battle goes on to its usual checks."""
    if battle.drag_pending:
        _drag_out_marked(battle)
    deactivate(battle)
    announce_faints(battle)
    if is_over(battle):
        return False
    if not battle.queue_length or (
        MECHANICS.replaces_fainted_at_once and next_kind(battle) in (Act.MOVE, Act.RESIDUAL)
    ):
        for mon in slotted(battle):
            if mon.fainted:
                mon.status = Cond.FAINTED
                mark_for_switch(battle, mon)
    return next_kind(battle) != Act.INSTANT_SWITCH


@inlined
def _run(battle: Battle, action: Action, kind: int) -> None:
    mon = NOBODY if kind == Act.RESIDUAL else mon_of(battle, action.mon)
    watched = mon.id if kind == Act.RUN_SWITCH else 0
    if kind == Act.RESIDUAL and MECHANICS.updates_before_switches:
        watched = battle.on_field
    if not _perform(battle, action, kind, mon) or not _settle(battle):
        return
    if MECHANICS.updates_before_switches and kind != Act.START:
        update_all(battle)
    if MECHANICS.mega_retimes_move and kind == Act.MEGA_EVOLVE:
        retime_move(battle, mon)
        return
    if in_mask(battle.heard, Event.EMERGENCY_EXIT):
        for hurt_mon in members(battle, watched):
            if (
                0
                < 2 * undynamaxed(battle, hurt_mon, hurt_mon.hp)
                <= undynamaxed(battle, hurt_mon, hurt_mon.max_hp)
                < 2 * hurt_mon.hp_at_start
            ):
                run_event(battle, Event.EMERGENCY_EXIT, hurt_mon)
    if _is_switch_needed(battle):
        deactivate(battle)  # Pursuit may just have struck
        if not is_over(battle):
            make_requests(battle, Phase.SWITCH)
    elif not is_over(battle) and not MECHANICS.updates_before_switches:
        update_all(battle)
    elif MECHANICS.resorts_queue and next_kind(battle) in (Act.MOVE, Act.DYNAMAX):
        resort_queue(battle)


@compiled
def run_action(battle: Battle, action: Action) -> None:
    _run(battle, action, action.kind)


@inlined
def _run_next(battle: Battle, action: Action) -> None:
    """The commonest kinds each get a copy of the code, in which the processor can predict the branches."""
    kind = next_kind(battle)
    take_next(battle, action)
    if kind == Act.MOVE:
        _run(battle, action, Act.MOVE)
    elif kind == Act.RESIDUAL:
        _run(battle, action, Act.RESIDUAL)
    elif kind == Act.RUN_SWITCH:
        _run(battle, action, Act.RUN_SWITCH)
    elif kind == Act.SWITCH:
        _run(battle, action, Act.SWITCH)
    else:
        run_action(battle, action)


@inlined
def _starts_quietly(battle: Battle) -> bool:
    """Whether the action that opens a turn, and the sort after it, would change nothing and draw nothing."""
    if is_doubles(battle) or battle.updating or in_mask(battle.heard, Event.BEFORE_TURN):
        return False
    return not has_speed_tie(battle, battle.on_field)


@compiled
def play_on(battle: Battle, settled: bool = False) -> None:
    log(battle, Line.BLANK)
    log(battle, Line.TIME)
    battle.phase = Phase.WAIT
    action = scratch(Action)
    if not battle.mid_turn:
        battle.mid_turn = True
        if not (settled and _starts_quietly(battle)):
            insert_in_order(battle, Act.BEFORE_TURN, NOBODY)
        append_residual(battle)
    while battle.queue_length:
        _run_next(battle, action)
        battle.active_move, battle.current_move, battle.moves_in_use = 0, 0, 0
        recycle_states(battle)
        if battle.phase != Phase.WAIT or is_over(battle):
            return
    begin_turn(battle)
    battle.mid_turn = False


@inlined
def all_have_chosen(battle: Battle) -> bool:
    for side in each_side(battle):
        if not has_chosen(battle, side):
            return False
    return True


@compiled(cold=True)
def _enqueue_team(battle: Battle, side: Side) -> None:
    action, position = scratch(Action), 0
    for mon in team_order(battle, side):
        new_action(action, Act.TEAM, mon)
        action.priority = -position
        enqueue(battle, action)
        position += 1


@stage
@inlined
def enqueue_choice(battle: Battle, side: Side, action: Action, settled: bool) -> None:
    enqueue(battle, action, settled)


@compiled
def commit_choices(battle: Battle) -> None:
    """Once all have chosen: plays until the next request or the end."""
    # A Custap Berry eaten in choosing can set off Unburden.
    settled = update_speeds(battle, battle.on_field) and not in_mask(battle.heard, Event.FRACTIONAL_PRIORITY)
    interrupted = scratch(Actions)
    interrupted.count = battle.queue_length
    for i in range(interrupted.count):
        copy(interrupted.items[i], battle.queue[i])
    battle.queue_length = 0
    for side in each_side(battle):
        if battle.phase == Phase.TEAM_PREVIEW:
            _enqueue_team(battle, side)
        for i in range(side.choice.count):
            if side.choice.actions[i].kind != Act.PASS:
                enqueue_choice(battle, side, side.choice.actions[i], settled)
    sort_queue(battle)
    for i in range(interrupted.count):
        append(battle, interrupted.items[i])
    play_on(battle, settled)
