"""Moves and conditions that last for more than one turn."""

from vecbattle.dex.events import Event, Scope
from vecbattle.dex.ids import Cond, Move
from vecbattle.dex.layout import MoveData
from vecbattle.dex.tables import DEX
from vecbattle.effects.common import always
from vecbattle.effects.moves.pursuit import strike_leaver, transform_early
from vecbattle.effects.moves.restrictions import restricted_move, set_restricted_move
from vecbattle.effects.moves.sequences import caught_hiding, repeat_move, set_rampage, stop_rampage
from vecbattle.effects.registry import on
from vecbattle.engine.pokemon.conditions import add_volatile, drop_volatile, remove_volatile
from vecbattle.engine.queue import cancel_move, queued_move
from vecbattle.engine.state.battle import Battle, EffectState, Mon
from vecbattle.engine.state.groups import side_of
from vecbattle.engine.state.log import log
from vecbattle.engine.state.outcomes import FAILED, ok_if
from vecbattle.engine.state.queries import pp_left, side_has, volatile
from vecbattle.engine.state.records import Line
from vecbattle.engine.state.rng import DrawKind, chance
from vecbattle.mods.gen2.memory import memory_of
from vecbattle.mods.gen4.conditions import draw_duration, turns

# Not even Lock-On takes these to a target that is using Fly or Dig.
_NEVER_REACH = (
    Move.ATTRACT, Move.CURSE, Move.FORESIGHT, Move.MEAN_LOOK, Move.MIMIC, Move.NIGHTMARE, Move.SPIDER_WEB,
    Move.TRANSFORM,
)  # fmt: skip


@on(Event.PREPARE_HIT, Move.DIG, Move.FLY, Move.RAZOR_WIND, Move.SKULL_BASH, Move.SKY_ATTACK, Move.SOLAR_BEAM)
def need_to_be_awake(attacker: Mon) -> int:
    return ok_if(attacker.status != Cond.SLEEP)


@on(Event.INVULNERABILITY, Cond.DIG, Cond.FLY)
def hide(battle: Battle, holder: Mon, this: int, move: MoveData, attacker: Mon) -> int | None:
    if move.id in (Move.EARTHQUAKE, Move.MAGNITUDE, Move.FISSURE):
        return None if this == Cond.DIG else FAILED
    if this == Cond.FLY and move.id in (Move.GUST, Move.TWISTER, Move.THUNDER, Move.WHIRLWIND):
        return None
    locked_on = volatile(battle, attacker, Cond.LOCK_ON).source == holder.id
    return None if locked_on and move.id not in _NEVER_REACH else FAILED


on(Event.BASE_POWER, Cond.DIG, Cond.FLY, scope=Scope.SOURCE)(caught_hiding)
always(Event.SEMI_LOCK_MOVE, Move.BIDE, Cond.BIDE)
_DURATIONS = {Cond.BIDE: turns(3, 4), Cond.LOCKED_MOVE: turns(2, 3), Cond.PARTIALLY_TRAPPED: turns(3, 5)}
on(Event.DURATION_CALLBACK, _DURATIONS)(draw_duration)


@on(Event.START, Cond.LOCKED_MOVE)
def start_rampage(state: EffectState, cause: int) -> None:
    set_rampage(state, cause, 0)  # its duration counts the turns


on(Event.LOCK_MOVE, Cond.LOCKED_MOVE)(repeat_move)
on(Event.AFTER_MOVE, Cond.LOCKED_MOVE)(stop_rampage)


@on(Event.MOVE_FAIL, Move.OUTRAGE, Move.PETAL_DANCE, Move.THRASH)
def rampage_regardless(battle: Battle, attacker: Mon) -> None:
    add_volatile(battle, attacker, Cond.LOCKED_MOVE)


@on(Event.MOVE_ABORTED, Cond.LOCKED_MOVE)
def calm_down(battle: Battle, holder: Mon, this: int) -> None:
    drop_volatile(battle, holder, this)


@on(Event.RESIDUAL, Cond.LOCKED_MOVE)
def calm_down_if_stopped(battle: Battle, holder: Mon, this: int) -> None:
    if holder.last_move == Move.STRUGGLE or holder.status == Cond.SLEEP:
        drop_volatile(battle, holder, this)


@on(Event.END, Cond.LOCKED_MOVE)
def reel_from_fatigue(battle: Battle, holder: Mon) -> None:
    drop_volatile(battle, holder, Cond.CONFUSION)
    if not side_has(battle, side_of(battle, holder), Cond.SAFEGUARD):
        add_volatile(battle, holder, Cond.CONFUSION)


@on(Event.START, Cond.ENCORE)
def call_for_encore(battle: Battle, holder: Mon, state: EffectState, this: int) -> int | None:
    move = memory_of(battle, holder).encore_move
    if DEX.moves[move].fail_encore or not pp_left(holder, move):
        return FAILED
    set_restricted_move(state, move)
    log(battle, Line.START, holder, this)
    if move == Move.PURSUIT:
        add_volatile(battle, holder, Cond.PURSUIT, holder, move)


@on(Event.BEFORE_SWITCH_OUT, Cond.PURSUIT, scope=Scope.FOE)
def pursue(battle: Battle, holder: Mon, target: Mon) -> None:
    """Destiny Bond holds against a pursuer that is the faster."""
    index = queued_move(battle, holder)
    if index < 0 or battle.queue[index].move != Move.PURSUIT or not holder.hp:
        return
    if restricted_move(volatile(battle, holder, Cond.ENCORE)) in (0, Move.PURSUIT):
        cancel_move(battle, holder)
        transform_early(battle, holder)
        if holder.speed < target.speed or (holder.speed == target.speed and chance(battle, 1, 2, DrawKind.SPEED_TIE)):
            remove_volatile(battle, target, Cond.DESTINY_BOND)
        strike_leaver(battle, holder, target, Cond.PURSUIT)
