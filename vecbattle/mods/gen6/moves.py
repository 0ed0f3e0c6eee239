"""The moves and conditions that work otherwise in Gen 6."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Cond, Move, Stat
from vecbattle.dex.layout import Category, MoveData
from vecbattle.dex.stages import stages
from vecbattle.effects.conditions.statuses import hurt_in_confusion, lose_share, slow_down, stays_confused
from vecbattle.effects.moves.protection import guards
from vecbattle.effects.moves.stats import exult
from vecbattle.effects.registry import as_inherited, on
from vecbattle.engine.pokemon.boosts import boost
from vecbattle.engine.pokemon.conditions import remove_volatile
from vecbattle.engine.state.battle import Battle, EffectState, Mon
from vecbattle.engine.state.log import log
from vecbattle.engine.state.outcomes import BLOCKED, FAILED
from vecbattle.engine.state.records import Line
from vecbattle.engine.state.rng import chance

on(Event.RESIDUAL, {Cond.BURN: 8})(lose_share)
on(Event.MODIFY_SPE, {Cond.PARALYSIS: 4})(slow_down)
on(Event.AFTER_MOVE_SECONDARY_SELF, {Move.FELL_STINGER: 2})(exult)


@on(Event.BEFORE_MOVE, Cond.CONFUSION)
def hit_oneself_half_the_time(battle: Battle, holder: Mon, state: EffectState) -> int | None:
    if stays_confused(battle, holder, state) and not chance(battle, 1, 2):
        hurt_in_confusion(battle, holder)
        return FAILED


@on(Event.PREPARE_HIT, Move.DESTINY_BOND)
def renew_bond(battle: Battle, attacker: Mon) -> None:
    remove_volatile(battle, attacker, Cond.DESTINY_BOND)


@on(Event.HIT, Move.PARTING_SHOT)
def sting_and_leave(battle: Battle, attacker: Mon, defender: Mon) -> None:
    boost(battle, defender, stages(Stat.ATK, -1, Stat.SPA, -1), attacker)


@on(Event.END, Cond.STOCKPILE)
def lose_a_stage_a_layer(battle: Battle, holder: Mon, state: EffectState, this: int) -> None:
    """Even the stages that it could not raise."""
    boost(battle, holder, stages(Stat.DEF, -state.tally, Stat.SPD, -state.tally), holder)
    log(battle, Line.END, holder, this)


as_inherited((Event.START, Event.RESTART), Cond.STOCKPILE, because="it does not note which stages rose")


@on(Event.TRY_HIT, Cond.WIDE_GUARD)
def guard_from_wide_attacks(battle: Battle, this: int, move: MoveData, attacker: Mon, defender: Mon) -> int | None:
    if move.category != Category.STATUS and guards(battle, this, move, attacker, defender):
        return BLOCKED
