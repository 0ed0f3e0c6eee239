"""Moves that limit which moves their target can use."""

from vecbattle.dex.events import Event, Scope
from vecbattle.dex.ids import Cond, Item, Move
from vecbattle.dex.layout import MoveData
from vecbattle.dex.tables import DEX
from vecbattle.effects.common import counts_as_attack, credit, credit_holder, says
from vecbattle.effects.registry import Setting, on
from vecbattle.engine.gimmicks.dynamax import disable_through_dynamax
from vecbattle.engine.pokemon.conditions import add_volatile, disable_move, remove_volatile, spend_pp
from vecbattle.engine.queue import will_move
from vecbattle.engine.state.battle import Battle, EffectState, Mon, Secrecy
from vecbattle.engine.state.gimmicks import is_dynamaxed, is_powered, last_drawn_on
from vecbattle.engine.state.log import log, still_move
from vecbattle.engine.state.outcomes import BLOCKED, FAILED, OK, ok_if
from vecbattle.engine.state.queries import active_move, knows, move_slots, pp_left
from vecbattle.engine.state.records import Line, number, titled
from vecbattle.jit import compiled, inlined


@inlined
def _is_barred(restriction: int, move: MoveData) -> bool:
    if restriction in (Cond.TAUNT, Item.ASSAULT_VEST):
        return not counts_as_attack(move)
    return (
        move.heal if restriction == Cond.HEAL_BLOCK else move.sound if restriction == Cond.THROAT_CHOP else move.gravity
    )


@on(Event.DISABLE_MOVE, Cond.TAUNT, Cond.HEAL_BLOCK, Cond.THROAT_CHOP, Cond.GRAVITY, Item.ASSAULT_VEST)
def disable_barred_moves(this: int, target: Mon) -> None:
    for slot in move_slots(target):
        if _is_barred(this, DEX.moves[slot.move]):
            slot.disabled = Secrecy.OPENLY


@inlined
def _is_exempt(restriction: int, move: MoveData) -> bool:
    if restriction in (Cond.TAUNT, Cond.THROAT_CHOP):
        return is_powered(move) and not move.is_max
    return move.is_z


@on(Event.BEFORE_MOVE, Cond.TAUNT)
@on((Event.BEFORE_MOVE, Event.MODIFY_MOVE), Cond.HEAL_BLOCK, Cond.THROAT_CHOP, Cond.GRAVITY)
def stop_barred_move(battle: Battle, this: int, move: MoveData, attacker: Mon) -> int | None:
    if _is_barred(this, move) and not _is_exempt(this, move):
        log(battle, Line.CANT, attacker, titled(this), 0 if this == Cond.THROAT_CHOP else move.id)
        return FAILED


@on(Event.START, Cond.TAUNT)
def taunt(battle: Battle, holder: Mon, state: EffectState, this: int) -> None:
    if holder.active_turns and not will_move(battle, holder):
        state.duration += 1
    log(battle, Line.START, holder, titled(this))


says(Event.END, Cond.TAUNT, Line.END, titled(Cond.TAUNT))
says(Event.START, Cond.THROAT_CHOP, Line.START, silent=True)
says(Event.END, Cond.THROAT_CHOP, Line.END, silent=True)


@on(Event.SECONDARY_HIT, Move.THROAT_CHOP)
def chop_throat(battle: Battle, attacker: Mon, defender: Mon) -> None:
    add_volatile(battle, defender, Cond.THROAT_CHOP, attacker)


@on(Event.DURATION_CALLBACK, Cond.HEAL_BLOCK)
def shorten_for_noise(cause: int) -> int | None:
    return 2 if cause == Move.PSYCHIC_NOISE else None


@on(Event.RESTART, Cond.HEAL_BLOCK)
def block_healing_again(battle: Battle, holder: Mon, this: int, source: Mon, cause: int) -> None:
    if cause != Move.PSYCHIC_NOISE:
        log(battle, Line.FAIL, holder, titled(this))
        source.move_result = OK if source.move_result == OK else FAILED


says(Event.END, Cond.HEAL_BLOCK, Line.END, titled(Cond.HEAL_BLOCK))


@on(Event.START, Cond.HEAL_BLOCK)
def block_healing(battle: Battle, holder: Mon, this: int, source: Mon) -> None:
    log(battle, Line.START, holder, titled(this))
    source.move_result = OK


@on(Event.TRY_HEAL, Cond.HEAL_BLOCK)
def stop_heal(battle: Battle, holder: Mon, this: int, move: MoveData, source: Mon, cause: int) -> int | None:
    if cause == Cond.Z_POWER or move.is_z:
        return None
    if cause != Move.POLLEN_PUFF or holder.hp == holder.max_hp:
        return FAILED
    still_move(battle)
    log(battle, Line.CANT, source, titled(this), cause)
    return BLOCKED


@on(Event.TRY_HIT, Move.DISABLE)
def need_last_move(defender: Mon) -> int:
    powered = defender.last_base_move != 0 or DEX.moves[defender.last_move].is_max
    return ok_if(defender.last_move not in (0, Move.STRUGGLE) and not powered)


@inlined
def restricted_move(state: EffectState) -> int:
    """The move that Disable forbids, or that Encore repeats."""
    return state.move


@inlined
def set_restricted_move(state: EffectState, move: int) -> None:
    state.move = move


@on(Event.START, Cond.DISABLE)
def disable(battle: Battle, holder: Mon, state: EffectState, this: int, source: Mon, cause: int) -> int | None:
    moving = holder.id == battle.active_user and battle.active_move != 0 and not active_move(battle).is_external
    if moving or will_move(battle, holder):
        state.duration -= 1
    state.move = holder.last_move
    if not state.move or (knows(holder, state.move) and not pp_left(holder, state.move)):
        return FAILED
    log(battle, Line.START, holder, this, state.move, credit(cause), credit_holder(cause, source))


@on(Event.BEFORE_MOVE, Cond.DISABLE)
def stop_disabled_move(battle: Battle, holder: Mon, state: EffectState, this: int, move: MoveData) -> int | None:
    if move.id == state.move and not (move.is_z and is_powered(move)):
        log(battle, Line.CANT, holder, this, move.id)
        return FAILED


@on(Event.DISABLE_MOVE, Cond.DISABLE)
def keep_disabled(battle: Battle, holder: Mon, state: EffectState) -> None:
    disable_through_dynamax(battle, holder, state.move)


says(Event.END, Cond.DISABLE, Line.END)


@on(Event.START, Cond.ENCORE)
def call_for_encore(battle: Battle, holder: Mon, state: EffectState, this: int) -> int:
    state.move = last_drawn_on(holder)
    move = DEX.moves[state.move]
    if move.fail_encore or move.is_z or move.is_max or not pp_left(holder, move.id) or is_dynamaxed(battle, holder):
        return FAILED
    log(battle, Line.START, holder, this)
    if not will_move(battle, holder):
        state.duration += 1
    return OK


@on(Event.OVERRIDE_ACTION, Cond.ENCORE)
def repeat_performance(state: EffectState, move: MoveData) -> int | None:
    return state.move if move.id != state.move else None


@on(Event.DISABLE_MOVE, Cond.ENCORE)
def allow_only_encore(battle: Battle, holder: Mon, state: EffectState) -> None:
    if knows(holder, state.move):
        for slot in move_slots(holder):
            if slot.move != state.move:
                disable_through_dynamax(battle, holder, slot.move)


@on(Event.RESIDUAL, Cond.ENCORE)
def end_when_spent(battle: Battle, holder: Mon, state: EffectState, this: int) -> None:
    if not pp_left(holder, state.move):
        remove_volatile(battle, holder, this)


says(Event.END, Cond.ENCORE, Line.END)
says(Event.END, Cond.TORMENT, Line.END)


@on(Event.START, Cond.TORMENT)
def torment(battle: Battle, holder: Mon, state: EffectState, this: int, cause: int) -> int | None:
    if is_dynamaxed(battle, holder):
        return FAILED
    if cause == Move.G_MAX_MELTDOWN:
        state.duration = 3
    log(battle, Line.START, holder, this)


@on(Event.DISABLE_MOVE, Cond.TORMENT)
def forbid_repeats(holder: Mon) -> None:
    if holder.last_move != Move.STRUGGLE:
        disable_move(holder, holder.last_move)


says(Event.START, Cond.IMPRISON, Line.START, titled(Cond.IMPRISON))


@on(Event.DISABLE_MOVE, Cond.IMPRISON, scope=Scope.FOE)
def seal_shared_moves(holder: Mon, target: Mon) -> None:
    for slot in move_slots(holder):
        if slot.move != Move.STRUGGLE:
            disable_move(target, slot.move, Secrecy.SECRETLY)
    target.maybe_disabled = True


@on(Event.BEFORE_MOVE, Cond.IMPRISON, scope=Scope.FOE)
def stop_sealed_move(battle: Battle, holder: Mon, this: int, move: MoveData, attacker: Mon) -> int | None:
    if move.id != Move.STRUGGLE and knows(holder, move.id) and not is_powered(move):
        log(battle, Line.CANT, attacker, titled(this), move.id)
        return FAILED


@compiled
def take_pp(battle: Battle, mon: Mon, amount: int, cause: int) -> bool:
    """From the move that it last used."""
    drained = spend_pp(mon, last_drawn_on(mon), amount) if mon.hp else 0
    if drained:
        log(battle, Line.ACTIVATE, mon, titled(cause), last_drawn_on(mon), number(drained))
    return drained > 0


@on(Event.HIT, {Move.SPITE: 4})
@on(Event.SECONDARY_HIT, {Move.EERIE_SPELL: 3})
def drain_pp(battle: Battle, move: MoveData, defender: Mon, amount: Setting) -> int:
    return ok_if(take_pp(battle, defender, amount, move.id))
