"""Rollout and Ice Ball."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Cond, Move
from vecbattle.dex.layout import MoveData
from vecbattle.effects.common import always
from vecbattle.effects.registry import idle, on
from vecbattle.engine.field.targets import loc_of
from vecbattle.engine.pokemon.conditions import add_volatile, drop_volatile, remove_volatile
from vecbattle.engine.state.accessors import copy_memory
from vecbattle.engine.state.battle import Battle, EffectState, Mon
from vecbattle.engine.state.queries import has_volatile, volatile
from vecbattle.jit import inlined

_MOVES = (Move.ROLLOUT, Move.ICE_BALL)
_ROLLS = 5

always(Event.LOCK_MOVE, Move.ROLLOUT, Cond.ROLLOUT)
always(Event.LOCK_MOVE, Move.ICE_BALL, Cond.ICE_BALL)
idle(Event.START, Cond.ROLLOUT, Cond.ICE_BALL, because="a new state is blank already")


@inlined
def _doublings(roll: EffectState) -> int:
    """`count` is the hits so far, and `tally` those of them that added no power, as Gen 7's Disguise makes them."""
    return roll.count - roll.tally


@inlined
def waste_roll(battle: Battle, attacker: Mon, move: MoveData) -> None:
    if move.id in _MOVES and has_volatile(battle, attacker, move.own_condition):
        volatile(battle, attacker, move.own_condition).tally += 1


@inlined
def _rolled_power(battle: Battle, mon: Mon, roll: EffectState, power: int) -> int:
    return power << _doublings(roll) + int(has_volatile(battle, mon, Cond.DEFENSE_CURL))


@on(Event.MODIFY_MOVE, *_MOVES)
def start_rolling(battle: Battle, move: MoveData, attacker: Mon, defender: Mon) -> None:
    if defender.id and attacker.status != Cond.SLEEP and not has_volatile(battle, attacker, move.own_condition):
        add_volatile(battle, attacker, move.own_condition)
        if move.cause:
            attacker.last_target_loc = loc_of(attacker, defender)


@on(Event.BASE_POWER_CALLBACK, *_MOVES)
def gain_momentum(battle: Battle, move: MoveData, attacker: Mon, power: int) -> int:
    roll = volatile(battle, attacker, move.own_condition)
    power = _rolled_power(battle, attacker, roll, power)
    if roll.effect and attacker.status != Cond.SLEEP:
        roll.count += 1
        if roll.count < _ROLLS:
            roll.duration = 2
    return power


@on(Event.RESIDUAL, Cond.ROLLOUT, Cond.ICE_BALL)
def stop_on_struggle(battle: Battle, holder: Mon, this: int) -> None:
    if holder.last_move == Move.STRUGGLE:
        drop_volatile(battle, holder, this)


@on(Event.AFTER_MOVE, *_MOVES)
def store_unspent_momentum(battle: Battle, move: MoveData, attacker: Mon) -> None:
    roll = volatile(battle, attacker, move.own_condition)
    if roll.count == _ROLLS and _doublings(roll) < _ROLLS and attacker.hp:
        add_volatile(battle, attacker, Cond.ROLLOUT_STORAGE)
        copy_memory(volatile(battle, attacker, Cond.ROLLOUT_STORAGE), roll)


@on(Event.BASE_POWER, Cond.ROLLOUT_STORAGE)
def spend_stored_momentum(battle: Battle, holder: Mon, state: EffectState, this: int, move: MoveData) -> int:
    remove_volatile(battle, holder, this)
    return _rolled_power(battle, holder, state, max(1, move.power))
