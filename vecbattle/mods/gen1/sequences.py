"""Moves that take more than one turn."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Cond, Move, Stat
from vecbattle.dex.layout import Category, MoveData
from vecbattle.dex.stages import stages
from vecbattle.effects.common import always
from vecbattle.effects.registry import on
from vecbattle.engine.pokemon.boosts import MAX_STAGE, boost
from vecbattle.engine.pokemon.conditions import add_volatile, drop_volatile, remove_volatile
from vecbattle.engine.state.accessors import set_charge
from vecbattle.engine.state.battle import Battle, EffectState, Mon
from vecbattle.engine.state.log import log, still_move
from vecbattle.engine.state.outcomes import BLOCKED, ok_if
from vecbattle.engine.state.queries import volatile
from vecbattle.engine.state.records import Line
from vecbattle.engine.state.rng import draw_between
from vecbattle.jit import compiled, inlined
from vecbattle.mods.gen2.formula import self_destructs


@on(Event.TRY_MOVE, Move.DIG, Move.FLY, Move.RAZOR_WIND, Move.SKULL_BASH, Move.SKY_ATTACK, Move.SOLAR_BEAM)
def charge_first(battle: Battle, this: int, attacker: Mon, defender: Mon) -> int | None:
    """A Pokémon whose Dig or Fly was cut short by paralysis stays out of reach until it finishes one of these."""
    if remove_volatile(battle, attacker, Cond.TWO_TURN_MOVE):
        remove_volatile(battle, attacker, Cond.INVULNERABILITY)
        return None
    log(battle, Line.PREPARE, attacker, this)
    add_volatile(battle, attacker, Cond.TWO_TURN_MOVE, defender)
    if this in (Move.DIG, Move.FLY):
        add_volatile(battle, attacker, Cond.INVULNERABILITY, defender)
    return BLOCKED


@on(Event.START, Cond.TWO_TURN_MOVE)
def start_charging(battle: Battle, state: EffectState, cause: int) -> None:
    set_charge(state, cause, 0)
    still_move(battle)


@on(Event.INVULNERABILITY, Cond.INVULNERABILITY)
def hide(holder: Mon, move: MoveData, attacker: Mon) -> int:
    return ok_if(attacker == holder or move.id in (Move.SWIFT, Move.TRANSFORM))


@on(Event.AFTER_MOVE, Cond.MUST_RECHARGE)
def recharge_unless_knocked_out(battle: Battle, holder: Mon, this: int, defender: Mon) -> None:
    if defender.hp:
        log(battle, Line.MUSTRECHARGE, holder)
    else:
        drop_volatile(battle, holder, this)


@inlined
def carried_accuracy(state: EffectState) -> int:
    """Of Rage, Thrash and Petal Dance, out of 256."""
    return state.count


@inlined
def set_carried_accuracy(state: EffectState, accuracy: int) -> None:
    state.count = accuracy


@on(Event.START, Cond.LOCKED_MOVE)
def start_rampage(battle: Battle, state: EffectState, cause: int) -> None:
    state.move, state.tally = cause, draw_between(battle, 2, 3)
    set_carried_accuracy(state, 255)


@compiled
def rampage(battle: Battle, user: Mon, move: int) -> None:
    """Starts Thrash or Petal Dance, or counts a turn of it. The last turn confuses, before the move even hits."""
    state = volatile(battle, user, Cond.LOCKED_MOVE)
    if not state.effect:
        add_volatile(battle, user, Cond.LOCKED_MOVE, user, move)
        return
    state.tally -= 1
    if not state.tally:
        drop_volatile(battle, user, Cond.CONFUSION)
        add_volatile(battle, user, Cond.CONFUSION, user, Cond.LOCKED_MOVE)


@on(Event.AFTER_MOVE, Cond.LOCKED_MOVE)
def stop_rampage(battle: Battle, holder: Mon, state: EffectState, this: int) -> None:
    if state.tally <= 0:
        remove_volatile(battle, holder, this)


always(Event.LOCK_MOVE, Move.RAGE, Cond.RAGE)


@on(Event.START, Cond.RAGE)
def start_raging(state: EffectState) -> None:
    set_carried_accuracy(state, 255)


@compiled
def build_rage(battle: Battle, mon: Mon, attacker: Mon) -> None:
    if mon.boosts[Stat.ATK] < MAX_STAGE:
        boost(battle, mon, stages(Stat.ATK, 1), attacker, Cond.RAGE)


@on(Event.HIT, Cond.RAGE)
def rage_when_hit(battle: Battle, holder: Mon, move: MoveData, attacker: Mon) -> None:
    """An explosion or Disable builds it in `using.py`, even on a miss."""
    if move.category != Category.STATUS and not self_destructs(move):
        build_rage(battle, holder, attacker)
