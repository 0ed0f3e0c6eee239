"""Bide."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Cond, Move
from vecbattle.dex.layout import MoveData, Target
from vecbattle.effects.common import always, log_activation, says
from vecbattle.effects.registry import on
from vecbattle.engine.field.targets import random_target
from vecbattle.engine.moves.hit import DAMAGE_LIMIT
from vecbattle.engine.moves.hit_checks import try_hit_field
from vecbattle.engine.moves.using import begin_move
from vecbattle.engine.pokemon.conditions import remove_volatile
from vecbattle.engine.state.battle import Battle, EffectState, Mon
from vecbattle.engine.state.groups import mon_of
from vecbattle.engine.state.log import log, log_failure
from vecbattle.engine.state.outcomes import FAILED, ok_if
from vecbattle.engine.state.queries import has_volatile, is_move
from vecbattle.engine.state.records import Line, titled
from vecbattle.jit import clear, compiled, inlined

always(Event.LOCK_MOVE, Move.BIDE, Cond.BIDE)
says(Event.START, Cond.BIDE, Line.START, titled(Cond.BIDE))
says(Event.END, Cond.BIDE, Line.END, titled(Cond.BIDE), silent=True)


@inlined
def stored_damage(state: EffectState) -> int:
    return state.count


@inlined
def last_attacker(battle: Battle, state: EffectState) -> Mon:
    return mon_of(battle, state.tally)


@inlined
def store_damage(state: EffectState, damage: int, attacker: Mon) -> None:
    state.count, state.tally = state.count + damage, attacker.id


@on(Event.BEFORE_MOVE_CALLBACK, Move.BIDE)
def only_wait(battle: Battle, attacker: Mon) -> int:
    return ok_if(not has_volatile(battle, attacker, Cond.BIDE))


@on(Event.DAMAGE, Cond.BIDE)
def store_energy(state: EffectState, source: Mon, cause: int, damage: int) -> None:
    if is_move(cause) and source.id:
        store_damage(state, damage, source)


@compiled
def begin_unleashing(battle: Battle, state: EffectState) -> MoveData:
    """The blow, which Showdown makes up on the spot."""
    move = begin_move(battle, Move.BIDE)
    clear(move.hears)
    move.target, move.ignored_immunities, move.hit_effect.condition = Target.NORMAL, 0, 0
    move.fixed_damage = min(DAMAGE_LIMIT, 2 * stored_damage(state))
    return move


@on(Event.BEFORE_MOVE, Cond.BIDE)
def wait_or_unleash(battle: Battle, holder: Mon, state: EffectState, this: int) -> int | None:
    if state.duration != 1:
        log_activation(battle, holder)
        return None
    log(battle, Line.END, holder, titled(this))
    if not stored_damage(state):
        log_failure(battle, holder)
        return FAILED
    target = last_attacker(battle, state)
    if not target.is_active:
        target = random_target(battle, holder, Target.NORMAL)
    # Like a move aimed at a side, it skips the checks of reach, protection and accuracy.
    try_hit_field(battle, begin_unleashing(battle, state), holder, target.id)
    remove_volatile(battle, holder, this)
    return FAILED
