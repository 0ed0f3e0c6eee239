"""Substitute, Mist, and the odds of protecting again."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Cond, Move
from vecbattle.dex.layout import Category, MoveData
from vecbattle.dex.stages import drops_in, without_drops
from vecbattle.dex.tables import DEX
from vecbattle.effects.common import log_activation, says
from vecbattle.effects.moves.protection import set_substitute_hp, substitute_hp
from vecbattle.effects.registry import on
from vecbattle.engine.events.dispatch import run_event
from vecbattle.engine.moves.damage import move_damage
from vecbattle.engine.pokemon.conditions import remove_volatile
from vecbattle.engine.pokemon.health import hurt
from vecbattle.engine.state.battle import Battle, EffectState, Mon
from vecbattle.engine.state.log import log
from vecbattle.engine.state.outcomes import BLOCKED, OK, ok_if
from vecbattle.engine.state.queries import main_status, volatile
from vecbattle.engine.state.records import Line, Token, Word, token
from vecbattle.engine.state.rng import chance
from vecbattle.jit import inlined

_BLOCKED_MOVES = (Move.LEECH_SEED, Move.LOCK_ON, Move.MIND_READER, Move.NIGHTMARE, Move.PAIN_SPLIT, Move.SKETCH)
_FIRST_ODDS = 127


@on((Event.START, Event.RESTART), Cond.STALL)
def count_use(state: EffectState) -> None:
    state.count, state.duration = min(8, state.count + 1), 2


@on(Event.STALL_MOVE, Cond.STALL)
def beat_the_odds(battle: Battle, state: EffectState) -> int:
    """They halve with each use, and once they reach 0 they are as good as at first."""
    return ok_if(chance(battle, _FIRST_ODDS >> state.count - 1 or _FIRST_ODDS, 255))


@inlined
def _stop_status_move(battle: Battle, move: MoveData, holder: Mon) -> int:
    part = move.hit_effect
    if move.id == Move.SWAGGER:  # it still raises Attack
        part.condition = 0
    elif main_status(move) or part.stages or part.condition == Cond.CONFUSION or move.id in _BLOCKED_MOVES:
        log(battle, Line.ACTIVATE, holder, Cond.SUBSTITUTE, token(Token.BLOCK_TAG, move.id))
        return BLOCKED
    return OK


@inlined
def wear_down_substitute(battle: Battle, mon: Mon, damage: int) -> bool:
    """Says whether it still stands."""
    state = volatile(battle, mon, Cond.SUBSTITUTE)
    left = int(substitute_hp(state)) - damage
    if left > 0:
        set_substitute_hp(state, left)
        log(battle, Line.ACTIVATE, mon, Cond.SUBSTITUTE, Word.DAMAGE)
    else:
        remove_volatile(battle, mon, Cond.SUBSTITUTE)
    return left > 0


@on(Event.TRY_PRIMARY_HIT, Cond.SUBSTITUTE)
def absorb_hit(battle: Battle, holder: Mon, move: MoveData, attacker: Mon) -> int | None:
    """Its holder cannot use Protect, a draining move misses it, and recoil from hitting it is 1 HP."""
    if move.stalling_move:
        log(battle, Line.FAIL, attacker)
        return BLOCKED
    if attacker == holder:
        return None
    if move.id == Move.TWINEEDLE:  # it loses King's Rock's chance
        move.secondary_count = DEX.moves[move.id].secondary_count
    if move.drain_percent:
        log(battle, Line.MISS, attacker)
        return BLOCKED
    if move.category == Category.STATUS:
        return _stop_status_move(battle, move, holder)
    damage = move_damage(battle, move, attacker, holder)
    if damage <= 0:
        return BLOCKED
    wear_down_substitute(battle, holder, damage)
    if move.recoil_parts:
        hurt(battle, attacker, 1, holder, Cond.RECOIL)
    run_event(battle, Event.AFTER_SUB_DAMAGE, holder, attacker, move.id)
    return 0


says(Event.START, Cond.MIST, Line.START)


@on(Event.TRY_BOOST, Cond.MIST)
def keep_stats(battle: Battle, holder: Mon, move: MoveData, source: Mon, changes: int) -> int | None:
    if drops_in(changes) and source.id and source != holder:
        if not move.secondary_count:
            log_activation(battle, holder)
        return without_drops(changes)
