"""Sky Drop. Its condition is on the carrier, and that condition's source is the Pokémon that is carried."""

from vecbattle.dex.events import Event, Scope
from vecbattle.dex.ids import Cond, Move, Type
from vecbattle.dex.layout import ALWAYS_HITS, MoveData
from vecbattle.effects.moves.sequences import reaches_sky
from vecbattle.effects.registry import on
from vecbattle.engine.events.dispatch import multiply
from vecbattle.engine.pokemon.conditions import add_volatile, remove_volatile
from vecbattle.engine.pokemon.stats import weight_of
from vecbattle.engine.pokemon.types import has_type
from vecbattle.engine.queue import cancel_move
from vecbattle.engine.state.battle import Battle, EffectState, Mon, Secrecy
from vecbattle.engine.state.groups import is_ally
from vecbattle.engine.state.log import log
from vecbattle.engine.state.outcomes import BLOCKED, FAILED, OK, ok_if
from vecbattle.engine.state.queries import has_volatile, source_of, volatile
from vecbattle.engine.state.records import Line, Word, titled, who
from vecbattle.jit import compiled, inlined

_TOO_HEAVY = 2000  # hectograms


@on(Event.MODIFY_MOVE, Move.SKY_DROP)
def grab_surely(battle: Battle, move: MoveData, attacker: Mon) -> None:
    if not has_volatile(battle, attacker, Cond.SKY_DROP):
        move.accuracy, move.contact = ALWAYS_HITS, False


@on(Event.TRY, Move.SKY_DROP)
def need_live_target(defender: Mon) -> int:
    return ok_if(not defender.fainted)


@compiled
def _carried(battle: Battle, carrier: Mon) -> Mon:
    return source_of(battle, volatile(battle, carrier, Cond.TWO_TURN_MOVE))


@inlined
def can_be_lifted(battle: Battle, attacker: Mon, defender: Mon) -> bool:
    return not has_volatile(battle, defender, Cond.SUBSTITUTE) and not is_ally(attacker, defender)


@inlined
def carry_off(battle: Battle, attacker: Mon, defender: Mon) -> int:
    log(battle, Line.PREPARE, attacker, Move.SKY_DROP, who(defender))
    add_volatile(battle, attacker, Cond.TWO_TURN_MOVE, defender)
    return BLOCKED


@on(Event.TRY_HIT, Move.SKY_DROP)
def lift_or_drop(battle: Battle, this: int, attacker: Mon, defender: Mon) -> int:
    if remove_volatile(battle, attacker, Cond.SKY_DROP):
        if defender != _carried(battle, attacker):
            return FAILED
        if not has_type(battle, defender, Type.FLYING):
            return OK
        log(battle, Line.IMMUNE, defender)
    elif not can_be_lifted(battle, attacker, defender):
        return FAILED
    elif weight_of(battle, defender) >= _TOO_HEAVY:
        log(battle, Line.FAIL, defender, titled(this), Word.HEAVY)
    else:
        return carry_off(battle, attacker, defender)
    return BLOCKED


@on(Event.HIT, Move.SKY_DROP)
def set_free(battle: Battle, this: int, defender: Mon) -> None:
    if defender.hp:
        log(battle, Line.END, defender, this)


@on(Event.MOVE_FAIL, Move.SKY_DROP)
def come_down_anyway(battle: Battle, attacker: Mon) -> None:
    if volatile(battle, attacker, Cond.TWO_TURN_MOVE).duration == 1:
        remove_volatile(battle, attacker, Cond.TWO_TURN_MOVE)


@on(Event.FAINT, Cond.SKY_DROP)
def let_fall(battle: Battle, holder: Mon) -> None:
    log(battle, Line.END, _carried(battle, holder), Move.SKY_DROP, Word.INTERRUPT)


@compiled
def interrupt_sky_drop(battle: Battle, mon: Mon) -> bool:
    """Says whether the Pokémon was carrying another."""
    carrying = has_volatile(battle, mon, Cond.SKY_DROP)
    if carrying:
        cancel_move(battle, mon)
        let_fall(battle, mon)
        remove_volatile(battle, mon, Cond.TWO_TURN_MOVE)
    return carrying


@inlined
def _is_aloft(carrier: Mon, state: EffectState, mon: Mon) -> bool:
    return mon == carrier or mon.id == state.source


@inlined
def _is_aloft_for(carrier: Mon, state: EffectState, mon: Mon, other: Mon) -> bool:
    """The carried Pokémon is within its carrier's reach."""
    return _is_aloft(carrier, state, mon) and not (other == carrier and mon.id == state.source)


@on(Event.DRAG_OUT, Cond.SKY_DROP, scope=Scope.ANY)
def stay_aloft(holder: Mon, state: EffectState, target: Mon) -> int | None:
    return FAILED if _is_aloft(holder, state, target) else None


@on(Event.TRAP_POKEMON, Cond.SKY_DROP, scope=Scope.FOE)
def hold_fast(state: EffectState, target: Mon) -> None:
    if target.id == state.source:
        target.trapped = Secrecy.OPENLY


@on(Event.BEFORE_MOVE, Cond.SKY_DROP, scope=Scope.FOE)
def keep_from_moving(state: EffectState, attacker: Mon) -> int | None:
    if attacker.id == state.source:
        attacker.move_actions -= 1
        return BLOCKED


@on(Event.REDIRECT_TARGET, Cond.SKY_DROP)
def aim_at_the_carried(battle: Battle, state: EffectState) -> int | None:
    return None if source_of(battle, state).fainted else state.source


@on(Event.INVULNERABILITY, Cond.SKY_DROP, scope=Scope.ANY)
def be_out_of_reach(holder: Mon, state: EffectState, move: MoveData, attacker: Mon, defender: Mon) -> int | None:
    return FAILED if _is_aloft_for(holder, state, defender, attacker) and not reaches_sky(move.id) else None


@on(Event.BASE_POWER, Cond.SKY_DROP, scope=Scope.ANY)
def catch_the_wind(
    battle: Battle, holder: Mon, state: EffectState, move: MoveData, attacker: Mon, defender: Mon
) -> None:
    """Showdown asks here whether the attacker is aloft, not the defender."""
    if move.id in (Move.GUST, Move.TWISTER) and _is_aloft_for(holder, state, attacker, defender):
        multiply(battle, 2)
