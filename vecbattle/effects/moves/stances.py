"""Moves that leave a condition on their user, for its next move or its next hit taken."""

from vecbattle.dex.events import Event, Scope
from vecbattle.dex.ids import Cond, Move, Stat, Type
from vecbattle.dex.layout import ALWAYS_HITS, Category, MoveData
from vecbattle.dex.stages import stages
from vecbattle.effects.common import always, copies_stages, credit, log_activation, multiplies, says
from vecbattle.effects.registry import Setting, on
from vecbattle.engine.events.dispatch import multiply
from vecbattle.engine.pokemon.boosts import boost
from vecbattle.engine.pokemon.conditions import add_volatile, remove_volatile
from vecbattle.engine.pokemon.health import knock_out
from vecbattle.engine.pokemon.types import has_type
from vecbattle.engine.state.accessors import critical_stages, set_critical_stages
from vecbattle.engine.state.battle import Battle, EffectState, Mon
from vecbattle.engine.state.gimmicks import is_dynamaxed, last_drawn_on
from vecbattle.engine.state.groups import is_ally
from vecbattle.engine.state.log import log
from vecbattle.engine.state.outcomes import BLOCKED, FAILED, ok_if
from vecbattle.engine.state.queries import active_move, has_volatile, is_ability, is_move, move_slots
from vecbattle.engine.state.records import Line, Word, of, titled


@on((Event.START, Event.RESTART), Cond.CHARGE)
def charge_up(battle: Battle, holder: Mon, this: int, cause: int) -> None:
    log(battle, Line.START, holder, this, active_move(battle).id if is_ability(cause) else 0, credit(cause))


@on(Event.BASE_POWER, Cond.CHARGE)
def double_electric(battle: Battle, move: MoveData) -> None:
    if move.type == Type.ELECTRIC:
        multiply(battle, 2)


@on((Event.AFTER_MOVE, Event.MOVE_ABORTED), Cond.CHARGE)
def discharge(battle: Battle, holder: Mon, this: int, move: MoveData) -> None:
    if move.type == Type.ELECTRIC and move.id != Move.CHARGE:
        remove_volatile(battle, holder, this)


says(Event.END, Cond.CHARGE, Line.END, silent=True)


@on(Event.START, Cond.LASER_FOCUS)
def concentrate(battle: Battle, holder: Mon, this: int, cause: int) -> None:
    note = Word.SILENT if copies_stages(cause) else Word.ZEFFECT if cause == Cond.Z_POWER else 0
    log(battle, Line.START, holder, titled(this), note)


@on(Event.RESTART, Cond.LASER_FOCUS)
def keep_concentrating(battle: Battle, holder: Mon, state: EffectState, this: int) -> None:
    state.duration = 2
    log(battle, Line.START, holder, titled(this))


always(Event.MODIFY_CRIT_RATIO, 5, Cond.LASER_FOCUS)
says(Event.END, Cond.LASER_FOCUS, Line.END, titled(Cond.LASER_FOCUS), silent=True)


@on(Event.START, {Cond.FOCUS_ENERGY: Cond.DRAGON_CHEER, Cond.DRAGON_CHEER: Cond.FOCUS_ENERGY})
def get_pumped(battle: Battle, holder: Mon, state: EffectState, this: int, cause: int, rival: Setting) -> int | None:
    if has_volatile(battle, holder, rival):
        return FAILED
    concentrate(battle, holder, this, cause)
    set_critical_stages(state, 2 if this == Cond.FOCUS_ENERGY or has_type(battle, holder, Type.DRAGON) else 1)


@on(Event.MODIFY_CRIT_RATIO, Cond.FOCUS_ENERGY, Cond.DRAGON_CHEER)
def aim_for_weak_spots(state: EffectState, ratio: int) -> int:
    return ratio + critical_stages(state)


for _condition in (Cond.DESTINY_BOND, Cond.GRUDGE, Cond.RAGE):
    says(Event.START, _condition, Line.SINGLEMOVE)


@on(Event.PREPARE_HIT, Move.DESTINY_BOND)
def not_twice_running(battle: Battle, attacker: Mon) -> int:
    return ok_if(not remove_volatile(battle, attacker, Cond.DESTINY_BOND))


@on(Event.FAINT, Cond.DESTINY_BOND)
def take_down_too(battle: Battle, holder: Mon, move: MoveData, source: Mon) -> None:
    if move.id and not move.future_move and not is_ally(holder, source) and not is_dynamaxed(battle, source):
        log_activation(battle, holder)
        knock_out(battle, source)


@on(Event.FAINT, Cond.GRUDGE)
def empty_fatal_move(battle: Battle, move: MoveData, source: Mon, cause: int) -> None:
    if is_move(cause) and not move.future_move and not source.fainted:
        for slot in move_slots(source):
            if slot.move == (last_drawn_on(source) or source.last_move):
                slot.pp = 0
                log_activation(battle, source, slot.move)


@on(Event.HIT, Cond.RAGE)
def build_up_rage(battle: Battle, holder: Mon, move: MoveData, attacker: Mon) -> None:
    if attacker != holder and move.category != Category.STATUS:
        boost(battle, holder, stages(Stat.ATK, 1), attacker)


@on(Event.BEFORE_MOVE, Cond.DESTINY_BOND, Cond.GLAIVE_RUSH, Cond.GRUDGE, Cond.RAGE)
def end_on_next_move(battle: Battle, holder: Mon, this: int, move: MoveData) -> None:
    if this != Cond.DESTINY_BOND or move.id != Move.DESTINY_BOND:
        remove_volatile(battle, holder, this)


says(Event.START, Cond.GLAIVE_RUSH, Line.SINGLEMOVE, silent=True)
always(Event.ACCURACY, ALWAYS_HITS, Cond.GLAIVE_RUSH)
multiplies(Event.MODIFY_DAMAGE, 2, Cond.GLAIVE_RUSH, scope=Scope.SOURCE)
always(Event.RESTART, BLOCKED, Cond.DEFENSE_CURL, Cond.MINIMIZE)


@on(Event.ACCURACY, Cond.MINIMIZE)
def easy_to_trample(move: MoveData) -> int | None:
    return ALWAYS_HITS if move.minimize else None


@on(Event.MODIFY_DAMAGE, Cond.MINIMIZE, scope=Scope.SOURCE)
def trampled(battle: Battle, move: MoveData) -> None:
    if move.minimize:
        multiply(battle, 2)


@on(Event.TRY_HIT, Move.LOCK_ON, Move.MIND_READER)
def need_no_lock(battle: Battle, attacker: Mon) -> int:
    return ok_if(not has_volatile(battle, attacker, Cond.LOCK_ON))


@on(Event.HIT, Move.LOCK_ON, Move.MIND_READER)
def take_aim(battle: Battle, attacker: Mon, defender: Mon) -> None:
    add_volatile(battle, attacker, Cond.LOCK_ON, defender)
    log_activation(battle, attacker, of(defender))


@on(Event.ACCURACY, {Cond.LOCK_ON: ALWAYS_HITS}, scope=Scope.SOURCE)
@on(Event.INVULNERABILITY, Cond.LOCK_ON, scope=Scope.SOURCE)
def never_miss_mark(state: EffectState, defender: Mon, sure: Setting) -> int | None:
    """For Invulnerability, 0 ends the event without failing it."""
    return sure if defender.id == state.source else None
