"""Moves that work in their own way in Gen 1."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Cond, Move
from vecbattle.dex.layout import Category, MoveData
from vecbattle.dex.tables import DEX
from vecbattle.effects.common import log_activation, says, slot_name
from vecbattle.effects.conditions.statuses import set_status_counter
from vecbattle.effects.moves.bide import begin_unleashing, store_damage, stored_damage
from vecbattle.effects.registry import on
from vecbattle.engine.events.dispatch import run_event
from vecbattle.engine.moves.using import call_move
from vecbattle.engine.pokemon.conditions import clear_status, drop_volatile, put_status, remove_volatile, replace_status
from vecbattle.engine.pokemon.formes import borrow_move, max_pp_in_slot
from vecbattle.engine.pokemon.health import heal
from vecbattle.engine.pokemon.stats import update_speeds
from vecbattle.engine.pokemon.types import main_types, set_types
from vecbattle.engine.state.battle import NOBODY, Battle, EffectState, Mon, Secrecy
from vecbattle.engine.state.groups import actives
from vecbattle.engine.state.log import log
from vecbattle.engine.state.outcomes import FAILED, OK, ok_if, worked
from vecbattle.engine.state.queries import has_volatile, move_slots
from vecbattle.engine.state.records import Line, Token, Word, because, number, of, titled, token, typing
from vecbattle.engine.state.rng import draw, draw_between, draw_bit
from vecbattle.jit import compiled, inlined
from vecbattle.mods.gen1.hit import hit_target
from vecbattle.mods.gen1.selection import (
    CANNOT_MOVE,
    is_immobile,
    reselect_move,
    select_move,
    selected_slot,
    spend_selected_pp,
)
from vecbattle.mods.gen1.stats import clear_boosts
from vecbattle.mods.gen1.using import can_be_mirrored
from vecbattle.mods.gen2.memory import active_foe, memory_of
from vecbattle.mods.gen2.moves import psywave
from vecbattle.mods.gen2.protection import keep_stats


@on(Event.START, Cond.BIDE)
def start_biding(battle: Battle, holder: Mon, state: EffectState, this: int) -> None:
    state.duration = draw_between(battle, 2, 3)  # counted down by its holder's moves, not at the end of the turn
    log(battle, Line.START, holder, this)


@on(Event.BEFORE_MOVE, Cond.BIDE)
def store_or_unleash(battle: Battle, holder: Mon, state: EffectState, this: int) -> int:
    """It adds the last damage that anyone took, again each turn. The blow cannot miss, even a target out of reach."""
    foe = active_foe(battle, holder)
    store_damage(state, battle.early.last_damage, foe)
    state.duration -= 1
    if state.duration:
        log(battle, Line.ACTIVATE, holder, this)
        return FAILED
    log(battle, Line.END, holder, this)
    if stored_damage(state):
        hit_target(battle, begin_unleashing(battle, state), holder, foe)
    else:
        log(battle, Line.FAIL, holder)
    remove_volatile(battle, holder, this)
    return FAILED


@on(Event.DAMAGE_CALLBACK, Move.COUNTER)
def double_last_damage(battle: Battle, attacker: Mon, defender: Mon) -> int:
    """Whoever dealt that damage, and however long ago. Under Desync Clause, the user's game decides."""
    memory = memory_of(battle, defender)
    if memory.counterable and not memory.shows_counter and battle.early.last_damage:
        return 2 * battle.early.last_damage
    log(battle, Line.FAIL, attacker)
    return FAILED


@on(Event.DAMAGE_CALLBACK, Move.PSYWAVE)
def psywave_unless_stuck(battle: Battle, attacker: Mon) -> int:
    """At levels 1 and 171 the cartridge never finds a number, and the move does nothing."""
    return psywave(battle, attacker) if (attacker.level * 3 // 2) & 255 > 1 else FAILED


@compiled
def _slots_with_pp(mon: Mon) -> int:
    slots = 0
    for index in range(len(mon.moves)):
        slots |= int(mon.moves[index].pp > 0) << index
    return slots


@on(Event.TRY_HIT, Move.DISABLE)
def need_usable_move(defender: Mon) -> int:
    return ok_if(_slots_with_pp(defender) != 0)


@on(Event.START, Cond.DISABLE)
def disable_at_random(battle: Battle, holder: Mon, state: EffectState, this: int) -> None:
    state.tally = draw_bit(battle, _slots_with_pp(holder))
    state.move, state.count = holder.moves[state.tally].move, draw_between(battle, 1, 8)
    log(battle, Line.START, holder, this, slot_name(holder, state.move))


@on(Event.BEFORE_MOVE, Cond.DISABLE)
def count_down_or_stop(battle: Battle, holder: Mon, state: EffectState, this: int, move: MoveData) -> int | None:
    state.count -= 1
    if not state.count:
        remove_volatile(battle, holder, this)
    elif state.move == (Move.BIDE if has_volatile(battle, holder, Cond.BIDE) else move.id):
        log(battle, Line.CANT, holder, this, state.move)
        remove_volatile(battle, holder, Cond.TWO_TURN_MOVE)
        return FAILED


@on(Event.DISABLE_MOVE, Cond.DISABLE)
def keep_slot_disabled(holder: Mon, state: EffectState) -> None:
    holder.moves[state.tally].disabled = Secrecy.OPENLY


@inlined
def _blow_away(battle: Battle, mon: Mon, condition: int, label: int) -> None:
    if mon.hp and drop_volatile(battle, mon, condition):
        log(battle, Line.END, mon, label, Word.SILENT)


@inlined
def _reset_status(battle: Battle, mon: Mon, user: Mon) -> None:
    """The foe is cured, and loses its move if it could not have chosen one. The user's bad poison becomes plain."""
    if mon != user:
        if is_immobile(mon):
            reselect_move(battle, mon, CANNOT_MOVE)
        if mon.hp and mon.status:
            log(battle, Line.CURESTATUS, mon, mon.status, Word.SILENT)
            clear_status(battle, mon)
    elif mon.status == Cond.TOXIC and worked(run_event(battle, Event.SET_STATUS, mon, user, Move.HAZE, Cond.POISON)):
        put_status(battle, mon, Cond.POISON)
        log(battle, Line.STATUS, mon, Cond.POISON)


@on(Event.HIT, Move.HAZE)
def reset_everything(battle: Battle, attacker: Mon) -> None:
    log_activation(battle, attacker)
    log(battle, Line.CLEARALLBOOST, NOBODY, Word.SILENT)
    for mon in actives(battle):
        clear_boosts(battle, mon)
        _reset_status(battle, mon, attacker)
        update_speeds(battle, mon.id)
        for condition in (Cond.DISABLE, Cond.CONFUSION, Cond.MIST):
            _blow_away(battle, mon, condition, condition)
        for condition in (Cond.FOCUS_ENERGY, Cond.LEECH_SEED):
            _blow_away(battle, mon, condition, titled(condition))
        for condition in (Cond.LIGHT_SCREEN, Cond.REFLECT):
            _blow_away(battle, mon, condition, condition)
        _blow_away(battle, mon, Cond.RESIDUAL_DMG, Word.TOXIC_COUNTER)


@on(Event.HIT, Move.CLEAR_SMOG)
def reset_target(battle: Battle, defender: Mon) -> None:
    clear_boosts(battle, defender)
    log(battle, Line.CLEARBOOST, defender)


@on(Event.HIT, Move.FREEZY_FROST)
def reset_everyone(battle: Battle) -> None:
    log(battle, Line.CLEARALLBOOST)
    for mon in actives(battle):
        clear_boosts(battle, mon)


@inlined
def _take_selected_pp(battle: Battle, mon: Mon, amount: int, cause: int, name: int) -> bool:
    """The line names the last move, but it is the selected slot that pays, and in full."""
    if not mon.last_move or not selected_slot(battle, mon).move:
        return False
    spend_selected_pp(battle, mon, amount)
    log(battle, Line.ACTIVATE, mon, titled(cause), name, number(amount))
    return True


@on(Event.HIT, Move.SPITE)
def drain_two_to_five_pp(battle: Battle, this: int, defender: Mon) -> int:
    amount = draw_between(battle, 2, 5)
    return ok_if(_take_selected_pp(battle, defender, amount, this, token(Token.ID, defender.last_move)))


@on(Event.SECONDARY_HIT, Move.EERIE_SPELL)
def drain_three_pp(battle: Battle, defender: Mon) -> None:
    _take_selected_pp(battle, defender, 3, Move.EERIE_SPELL, defender.last_move)


says(Event.START, Cond.REFLECT, Line.START)
says(Event.START, Cond.LIGHT_SCREEN, Line.START)


@on(Event.TRY_HIT, Move.REFLECT, Move.LIGHT_SCREEN)
def need_no_screen(battle: Battle, move: MoveData, attacker: Mon) -> int:
    return ok_if(not has_volatile(battle, attacker, move.own_condition))


@on(Event.TRY_BOOST, Cond.MIST)
def keep_stats_from_status_moves(battle: Battle, holder: Mon, move: MoveData, source: Mon, changes: int) -> int | None:
    return None if move.id and move.category != Category.STATUS else keep_stats(battle, holder, move, source, changes)


@on(Event.HIT, Move.CONVERSION)
def copy_types(battle: Battle, this: int, attacker: Mon, defender: Mon) -> None:
    set_types(attacker, main_types(battle, defender))
    log(battle, Line.START, attacker, Word.TYPECHANGE, typing(attacker.types), because(this), of(defender))


@inlined
def _call_selected(battle: Battle, move: int, user: Mon) -> None:
    select_move(battle, user, move)
    call_move(battle, move, user)


@on(Event.HIT, Move.METRONOME)
def wag_finger(battle: Battle, attacker: Mon) -> None:
    _call_selected(battle, DEX.metronome_moves[draw(battle, DEX.metronome_count)], attacker)


@on(Event.HIT, Move.MIRROR_MOVE)
def mirror_last_move(battle: Battle, attacker: Mon) -> int | None:
    foe = active_foe(battle, attacker)
    if not can_be_mirrored(foe):
        return FAILED
    _call_selected(battle, foe.last_move, attacker)


@on(Event.HIT, Move.MIMIC)
def copy_random_move(battle: Battle, this: int, attacker: Mon, defender: Mon) -> None:
    """It goes into the selected slot, and keeps that slot's PP."""
    count = 0
    for _ in move_slots(defender):
        count += 1
    move, index = defender.moves[draw(battle, count)].move, memory_of(battle, attacker).selected_slot
    borrow_move(attacker, index, move, attacker.moves[index].pp)
    attacker.moves[index].max_pp = max_pp_in_slot(attacker, index, move)
    log(battle, Line.START, attacker, this, move)


@inlined
def _looks_unhurt(mon: Mon) -> bool:
    """The cartridge's comparison also fails when 255 or 511 HP are missing."""
    missing = mon.max_hp - mon.hp
    return not missing or (missing in (255, 511) and mon.hp % 256 != 0)


@on(Event.HIT, Move.RECOVER, Move.SOFT_BOILED)
def recover(battle: Battle, attacker: Mon) -> int | None:
    if _looks_unhurt(attacker):
        return FAILED
    heal(battle, attacker, attacker.max_hp // 2, attacker)


@on(Event.HIT, Move.REST)
def rest(battle: Battle, attacker: Mon) -> int | None:
    """It leaves the toxic counter, and what paralysis or a burn did to a stat."""
    if _looks_unhurt(attacker) or replace_status(battle, attacker, Cond.SLEEP, attacker) != OK:
        return FAILED
    set_status_counter(attacker.status_state, 2)
    heal(battle, attacker, attacker.max_hp, attacker)
