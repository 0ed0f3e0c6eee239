"""Partial trapping: Wrap, Bind, Clamp and Fire Spin keep their target from moving, though not from switching.

The user has `PARTIAL_TRAPPING_LOCK`, whose source is its victim, and the victim has `PARTIALLY_TRAPPED`. Neither player
is told when it ends, so for one more turn both have `FAKE_PARTIALLY_TRAPPED`, and their requests look the same.
"""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Cond, Move
from vecbattle.dex.layout import ALWAYS_HITS, MoveData
from vecbattle.dex.variants import MECHANICS
from vecbattle.effects.moves.sequences import repeat_move
from vecbattle.effects.registry import on
from vecbattle.engine.pokemon.conditions import add_volatile, drop_volatile, remove_volatile
from vecbattle.engine.state.battle import Battle, EffectState, Mon, Secrecy
from vecbattle.engine.state.log import log
from vecbattle.engine.state.outcomes import FAILED
from vecbattle.engine.state.queries import has_volatile, source_of, volatile
from vecbattle.engine.state.records import Line
from vecbattle.engine.state.rng import draw
from vecbattle.jit import compiled, inlined
from vecbattle.mods.gen2.memory import active_foe

_LONGEST = 5


@inlined
def is_trapping_move(move: MoveData) -> bool:
    return move.self_effect.condition == Cond.PARTIAL_TRAPPING_LOCK


@inlined
def trapping_damage(state: EffectState) -> int:
    """That of the first hit, which every later one repeats."""
    return state.count


@inlined
def _turns_gone(state: EffectState) -> int:
    return state.tally - state.duration


@on(Event.TRY_MOVE, Move.BIND, Move.CLAMP, Move.FIRE_SPIN, Move.WRAP)
def cancel_recharge(battle: Battle, defender: Mon) -> None:
    """Even if the move then misses, in which case the target uses Hyper Beam again."""
    remove_volatile(battle, defender, Cond.MUST_RECHARGE)


@on(Event.DURATION_CALLBACK, Cond.PARTIAL_TRAPPING_LOCK)
def trapping_turns(battle: Battle) -> int:
    return MECHANICS.hit_counts[draw(battle, len(MECHANICS.hit_counts))]


@on(Event.START, Cond.PARTIAL_TRAPPING_LOCK)
def take_hold(battle: Battle, holder: Mon, state: EffectState, cause: int) -> int | None:
    victim = active_foe(battle, holder)
    if not victim.hp:
        return FAILED
    state.move, state.tally, state.count, state.source = cause, state.duration, battle.early.last_damage, victim.id
    add_volatile(battle, victim, Cond.PARTIALLY_TRAPPED, holder, cause)


on(Event.SEMI_LOCK_MOVE, Cond.PARTIAL_TRAPPING_LOCK)(repeat_move)


@on(Event.BEFORE_MOVE, Cond.PARTIAL_TRAPPING_LOCK)
def start_again_on_newcomer(battle: Battle, holder: Mon, state: EffectState, this: int, defender: Mon) -> None:
    if defender.id != state.source:
        remove_volatile(battle, holder, this)


@inlined
def _keep_guessing(battle: Battle, mon: Mon, other: Mon) -> None:
    add_volatile(battle, mon, Cond.FAKE_PARTIALLY_TRAPPED)
    if mon.hp:
        volatile(battle, mon, Cond.FAKE_PARTIALLY_TRAPPED).source = other.id


@on(Event.AFTER_MOVE, Cond.PARTIAL_TRAPPING_LOCK)
def keep_hold(battle: Battle, holder: Mon, state: EffectState, this: int, move: MoveData, defender: Mon) -> None:
    if not defender.hp:
        drop_volatile(battle, holder, this)
    elif state.duration > 1:
        add_volatile(battle, defender, Cond.PARTIALLY_TRAPPED, holder, move.id)
        bound = volatile(battle, defender, Cond.PARTIALLY_TRAPPED)
        if bound.effect and _turns_gone(state):
            bound.flag = True  # from now on it may have ended
    elif state.tally < _LONGEST:
        _keep_guessing(battle, holder, defender)
        _keep_guessing(battle, defender, holder)


@on(Event.DISABLE_MOVE, Cond.PARTIAL_TRAPPING_LOCK, Cond.PARTIALLY_TRAPPED, Cond.FAKE_PARTIALLY_TRAPPED)
def hide_whether_it_ended(holder: Mon, state: EffectState, this: int) -> None:
    if _turns_gone(state) > 1 if this == Cond.PARTIAL_TRAPPING_LOCK else state.flag or this != Cond.PARTIALLY_TRAPPED:
        holder.maybe_locked = True


@on(Event.BEFORE_MOVE, Cond.PARTIALLY_TRAPPED)
def stay_bound(battle: Battle, holder: Mon, this: int) -> int:
    log(battle, Line.CANT, holder, this)
    return FAILED


@on(Event.RESTART, Cond.PARTIALLY_TRAPPED)
def bind_again(state: EffectState) -> None:
    state.duration = 2


@on(Event.ACCURACY, Cond.PARTIALLY_TRAPPED)
def never_slip(state: EffectState, attacker: Mon) -> int | None:
    return ALWAYS_HITS if attacker.id == state.source else None


@inlined
def _drop_if_alone(battle: Battle, mon: Mon, condition: int, counterpart: int) -> None:
    state = volatile(battle, mon, condition)
    if state.effect and not (
        source_of(battle, state).hp and has_volatile(battle, source_of(battle, state), counterpart)
    ):
        drop_volatile(battle, mon, condition)


@compiled
def drop_broken_traps(battle: Battle, mon: Mon) -> None:
    """Between turns, a trap that has ended for one of the two ends for the other."""
    _drop_if_alone(battle, mon, Cond.PARTIAL_TRAPPING_LOCK, Cond.PARTIALLY_TRAPPED)
    _drop_if_alone(battle, mon, Cond.PARTIALLY_TRAPPED, Cond.PARTIAL_TRAPPING_LOCK)
    _drop_if_alone(battle, mon, Cond.FAKE_PARTIALLY_TRAPPED, Cond.FAKE_PARTIALLY_TRAPPED)


@on(Event.TRAP_POKEMON, Cond.TRAPPED)
def trap_even_ghosts(battle: Battle, holder: Mon, state: EffectState, this: int) -> None:
    if source_of(battle, state).is_active:
        holder.trapped = Secrecy.OPENLY
    else:
        drop_volatile(battle, holder, this)
