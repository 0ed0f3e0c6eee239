"""The state of Dynamax, and Max Guard."""

from vecbattle.dex.events import Event, Scope
from vecbattle.dex.ids import Cond, Move, Species
from vecbattle.dex.layout import MoveData
from vecbattle.effects.common import log_activation, says
from vecbattle.effects.moves.protection import count_stall, halt_fresh_rampage, risk_repeating
from vecbattle.effects.registry import on
from vecbattle.engine.events.dispatch import multiply
from vecbattle.engine.gimmicks.dynamax import dynamax_turns, set_dynamax_turns
from vecbattle.engine.pokemon.conditions import drop_volatile, remove_volatile
from vecbattle.engine.pokemon.formes import change_forme
from vecbattle.engine.state.battle import Battle, EffectState, Mon
from vecbattle.engine.state.gimmicks import base_max_hp, is_dynamaxed, set_base_max_hp, undynamaxed
from vecbattle.engine.state.log import log, log_failure
from vecbattle.engine.state.outcomes import BLOCKED, HANDLED
from vecbattle.engine.state.records import Line, Word, because, health, titled

_PAST_MAX_GUARD = (
    Move.ACUPRESSURE, Move.AFTER_YOU, Move.ALLY_SWITCH, Move.AROMATHERAPY, Move.AROMATIC_MIST, Move.COACHING,
    Move.CONFIDE, Move.COPYCAT, Move.CURSE, Move.DECORATE, Move.DOOM_DESIRE, Move.FEINT, Move.FUTURE_SIGHT,
    Move.G_MAX_ONE_BLOW, Move.G_MAX_RAPID_FLOW, Move.HEAL_BELL, Move.HOLD_HANDS, Move.HOWL, Move.JUNGLE_HEALING,
    Move.LIFE_DEW, Move.MEAN_LOOK, Move.PERISH_SONG, Move.PLAY_NICE, Move.POWER_TRICK, Move.ROAR, Move.ROLE_PLAY,
    Move.TEARFUL_LOOK,
)  # fmt: skip


@on(Event.START, Cond.DYNAMAX)
def grow(battle: Battle, holder: Mon, state: EffectState, this: int) -> None:
    set_base_max_hp(state, holder.max_hp)
    remove_volatile(battle, holder, Cond.MINIMIZE)
    remove_volatile(battle, holder, Cond.SUBSTITUTE)
    if drop_volatile(battle, holder, Cond.TORMENT):
        log(battle, Line.END, holder, Cond.TORMENT, Word.SILENT)
    if holder.species in (Species.CRAMORANT_GULPING, Species.CRAMORANT_GORGING) and not holder.transformed:
        change_forme(battle, holder, Species.CRAMORANT, this)
    log(battle, Line.START, holder, this, Word.GMAX if holder.build.gigantamax else Word.EMPTY)
    if holder.base_species != Species.SHEDINJA:
        ratio = 1.5 + holder.build.dynamax_level * 0.05  # Showdown's floats decide the rounding
        holder.hp, holder.max_hp = int(holder.hp * ratio), int(holder.max_hp * ratio)
        log(battle, Line.HEAL, holder, health(holder), Word.SILENT)


@on(Event.END, Cond.DYNAMAX)
def shrink(battle: Battle, holder: Mon, this: int) -> None:
    log(battle, Line.END, holder, this)
    if holder.base_species != Species.SHEDINJA:
        holder.hp, holder.max_hp = undynamaxed(battle, holder, holder.hp), base_max_hp(battle, holder)
        log(battle, Line.HEAL, holder, health(holder), Word.SILENT)


@on(Event.RESIDUAL, Cond.DYNAMAX)
def count_turn(state: EffectState) -> None:
    set_dynamax_turns(state, dynamax_turns(state) + 1)


@on(Event.BEFORE_SWITCH_OUT, Cond.DYNAMAX)
def shrink_to_leave(battle: Battle, holder: Mon, this: int) -> None:
    remove_volatile(battle, holder, this)


@on(Event.TRY_ADD_VOLATILE, Cond.DYNAMAX)
def never_flinch(condition: int) -> int | None:
    return BLOCKED if condition == Cond.FLINCH else None


@on(Event.DRAG_OUT, Cond.DYNAMAX)
def stand_firm(battle: Battle, holder: Mon, this: int) -> int:
    log(battle, Line.BLOCK, holder, this)
    return BLOCKED


@on(Event.MODIFY_DAMAGE, Cond.DYNAMAX, scope=Scope.SOURCE)
def fear_giant_slayers(battle: Battle, move: MoveData) -> None:
    if move.id in (Move.BEHEMOTH_BASH, Move.BEHEMOTH_BLADE, Move.DYNAMAX_CANNON):
        multiply(battle, 2)


@on(Event.TRY_HIT, Move.LOW_KICK, Move.GRASS_KNOT, Move.HEAVY_SLAM, Move.HEAT_CRASH)
def need_weight(battle: Battle, this: int, attacker: Mon, defender: Mon) -> int | None:
    if not is_dynamaxed(battle, defender):
        return None
    if this == Move.GRASS_KNOT:
        log_failure(battle, attacker, titled(this), because(Cond.DYNAMAX))
    else:
        log_failure(battle, attacker, Cond.DYNAMAX)
    return BLOCKED


on(Event.PREPARE_HIT, Move.MAX_GUARD)(risk_repeating)
on(Event.HIT, Move.MAX_GUARD)(count_stall)
says(Event.START, Cond.MAX_GUARD, Line.SINGLETURN)


@on(Event.TRY_HIT, Cond.MAX_GUARD)
def guard_against_all(battle: Battle, holder: Mon, move: MoveData, attacker: Mon) -> int | None:
    if move.id in _PAST_MAX_GUARD:
        return None
    if move.smart_target:
        move.smart_target = False
    else:
        log_activation(battle, holder)
    halt_fresh_rampage(battle, attacker)
    return HANDLED
