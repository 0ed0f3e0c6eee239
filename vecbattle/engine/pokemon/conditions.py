"""Statuses and volatile conditions. A `cause` of 0 is the effect whose handler is running."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Ability, Cond
from vecbattle.dex.tables import DEX
from vecbattle.engine.events.dispatch import run_event, single_event
from vecbattle.engine.events.effect_states import attach, detach, restart_condition, restart_state, start_condition
from vecbattle.engine.pokemon.types import can_suffer
from vecbattle.engine.state.battle import NOBODY, PLAIN_SWITCH, Battle, Mon, Secrecy
from vecbattle.engine.state.groups import actives
from vecbattle.engine.state.listener_masks import refresh
from vecbattle.engine.state.log import log, log_failure
from vecbattle.engine.state.outcomes import FAILED, OK, worked
from vecbattle.engine.state.queries import (
    aims_at_status,
    find_condition,
    has_volatile,
    is_poison,
    move_slots,
    slot_index,
    source_of,
    volatile,
)
from vecbattle.engine.state.records import Line, Word
from vecbattle.engine.state.suppression import has_ability
from vecbattle.jit import compiled, inlined


@compiled
def put_status(battle: Battle, mon: Mon, status: int) -> None:
    """With no event and no message."""
    mon.status = status
    restart_state(battle, mon.status_state, status)
    refresh(battle, mon)


@compiled
def replace_status(battle: Battle, mon: Mon, status: int, source: Mon, cause: int = 0) -> int:
    """Gives a status, even over another one, as Rest does."""
    cause = cause or battle.effect
    if not mon.hp:
        return FAILED
    corroding = is_poison(status) and has_ability(battle, source, Ability.CORROSION)
    if not corroding and not can_suffer(battle, mon, Cond.POISON if status == Cond.TOXIC else status):
        if aims_at_status(battle, cause):
            log(battle, Line.IMMUNE, mon)
        return FAILED
    allowed = run_event(battle, Event.SET_STATUS, mon, source, cause, status)
    if not worked(allowed):
        return allowed
    put_status(battle, mon, status)
    mon.status_state.source = source.id
    single_event(battle, status, Event.START, mon.status_state, mon, source, cause)
    run_event(battle, Event.AFTER_SET_STATUS, mon, source, cause, status)
    return OK


@compiled
def inflict_status(battle: Battle, mon: Mon, status: int, source: Mon, cause: int = 0) -> int:
    if not mon.status:
        return replace_status(battle, mon, status, source, cause)
    if mon.hp and aims_at_status(battle, cause or battle.effect):
        if mon.status == status:
            log(battle, Line.FAIL, mon, status)
        else:
            log_failure(battle, source)
    return FAILED


@inlined
def end_nightmare(battle: Battle, mon: Mon) -> None:
    """Comes with waking, and with falling asleep anew."""
    if mon.status == Cond.SLEEP and remove_volatile(battle, mon, Cond.NIGHTMARE):
        log(battle, Line.END, mon, Cond.NIGHTMARE, Word.SILENT)


@compiled
def clear_status(battle: Battle, mon: Mon) -> None:
    if mon.hp and mon.status:
        end_nightmare(battle, mon)
        put_status(battle, mon, 0)


@compiled
def cure_status(battle: Battle, mon: Mon) -> bool:
    if not mon.hp or not mon.status:
        return False
    log(battle, Line.CURESTATUS, mon, mon.status, Word.MSG)
    clear_status(battle, mon)
    return True


@compiled
def drop_volatile(battle: Battle, mon: Mon, condition: int) -> bool:
    """Removes it without letting it end."""
    dropped = detach(battle, mon.volatiles, condition)
    if dropped:
        refresh(battle, mon)
    return dropped


@compiled
def add_volatile(battle: Battle, mon: Mon, condition: int, source: Mon = NOBODY, cause: int = 0) -> int:
    """With no source, the Pokémon brought it on itself."""
    if not mon.hp and not DEX.effects[condition].affects_fainted:
        return FAILED
    source = source if source.id else mon
    cause = cause or battle.effect
    place = find_condition(battle, mon.volatiles, condition)
    if place:
        return restart_condition(battle, place, Event.RESTART, mon, source, cause)
    if not can_suffer(battle, mon, condition):
        return FAILED
    allowed = run_event(battle, Event.TRY_ADD_VOLATILE, mon, source, cause, condition)
    if not worked(allowed):
        return allowed
    state = attach(battle, mon.volatiles, condition, source, cause)
    refresh(battle, mon)
    started = start_condition(battle, state, Event.START, mon, source, cause)
    if not worked(started):
        drop_volatile(battle, mon, condition)
        return started
    return OK


@compiled
def _end_volatile(battle: Battle, mon: Mon, condition: int) -> None:
    single_event(battle, condition, Event.END, volatile(battle, mon, condition), mon)
    drop_volatile(battle, mon, condition)


@inlined
def remove_volatile(battle: Battle, mon: Mon, condition: int) -> bool:
    present = has_volatile(battle, mon, condition) and mon.hp > 0
    if present:
        _end_volatile(battle, mon, condition)
    return present


@compiled
def hold_in_place(battle: Battle, mon: Mon, trapper: Mon, cause: int) -> int:
    """Traps a Pokémon for as long as the trapper stays in, as Mean Look does."""
    if not trapper.hp:
        return FAILED
    result = add_volatile(battle, mon, Cond.TRAPPED, trapper, cause)
    if result == OK:
        add_volatile(battle, trapper, Cond.TRAPPER, mon, cause)
    return result


@compiled(cold=True)
def release_holds(battle: Battle, leaving: Mon) -> None:
    """Undoes `hold_in_place` for a Pokémon that leaves, on either end of it."""
    trapper = source_of(battle, volatile(battle, leaving, Cond.TRAPPED))
    still_trapping = False
    for other in actives(battle):
        holder = volatile(battle, other, Cond.TRAPPED).source
        if holder == leaving.id:
            remove_volatile(battle, other, Cond.TRAPPED)
        elif other != leaving and holder == trapper.id:
            still_trapping = True
    if not still_trapping:
        remove_volatile(battle, trapper, Cond.TRAPPER)


@inlined
def mark_for_switch(battle: Battle, mon: Mon, flag: int = PLAIN_SWITCH) -> None:
    mon.switch_flag, battle.switch_pending = flag, True


@inlined
def mark_for_drag(battle: Battle, mon: Mon) -> None:
    """It is dragged out when the action is over."""
    mon.force_switch, battle.drag_pending = True, True


@compiled
def try_trap(battle: Battle, mon: Mon, secrecy: int = Secrecy.OPENLY) -> None:
    if can_suffer(battle, mon, Cond.TRAPPED) and not (mon.trapped and secrecy == Secrecy.SECRETLY):
        mon.trapped = secrecy


@compiled
def disable_move(mon: Mon, move: int, secrecy: int = Secrecy.OPENLY) -> None:
    for slot in move_slots(mon):
        if slot.move == move and slot.disabled != Secrecy.OPENLY:
            slot.disabled = secrecy


@compiled
def spend_pp(mon: Mon, move: int, amount: int) -> int:
    """Gives the PP that there was to spend."""
    index = slot_index(mon, move)
    if index < 0:
        return 0
    slot = mon.moves[index]
    spent = min(amount, slot.pp)
    slot.used = True
    slot.pp -= spent
    return spent
