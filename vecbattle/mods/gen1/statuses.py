"""The lasting statuses, with confusion, flinching and Leech Seed."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Cond, Stat
from vecbattle.effects.common import says
from vecbattle.effects.conditions.statuses import lose_share, set_status_counter, status_counter
from vecbattle.effects.registry import as_inherited, on
from vecbattle.engine.events.dispatch import run_event
from vecbattle.engine.moves.damage import raw_damage
from vecbattle.engine.pokemon.conditions import cure_status, remove_volatile
from vecbattle.engine.pokemon.health import heal, hurt
from vecbattle.engine.state.battle import Battle, EffectState, Mon
from vecbattle.engine.state.groups import at_place
from vecbattle.engine.state.log import log
from vecbattle.engine.state.outcomes import FAILED
from vecbattle.engine.state.queries import volatile
from vecbattle.engine.state.records import Line, Word
from vecbattle.engine.state.rng import chance, draw_between
from vecbattle.jit import inlined
from vecbattle.mods.gen1.stats import modified_stat
from vecbattle.mods.gen1.substitute import hurt_oneself
from vecbattle.mods.gen2.statuses import (
    begin_confusion,
    begin_sleep,
    is_fully_paralysed,
    raise_toxic_counter,
    stays_confused,
    toxic_counter,
)

says(Event.START, Cond.PARALYSIS, Line.STATUS)
says(Event.START, Cond.FREEZE, Line.STATUS)


@inlined
def _sixteenth(mon: Mon) -> int:
    return max(1, mon.max_hp // 16)


@on(Event.AFTER_MOVE_SELF, Cond.BURN, Cond.POISON)
def suffer_after_move(battle: Battle, holder: Mon, source: Mon) -> None:
    """The toxic counter outlasts Rest, and then multiplies this damage too."""
    counter = volatile(battle, holder, Cond.RESIDUAL_DMG)
    hurt(battle, holder, _sixteenth(holder) * (toxic_counter(counter) if counter.effect else 1), source)


on(Event.AFTER_SWITCH_IN_SELF, {Cond.BURN: 16, Cond.POISON: 16})(lose_share)


@on(Event.AFTER_MOVE_SELF, Cond.LEECH_SEED)
def leech(battle: Battle, holder: Mon, state: EffectState) -> None:
    """It raises and uses the toxic counter, and heals in full however little HP was left to take."""
    receiver, counter = at_place(battle, state.source_place), volatile(battle, holder, Cond.RESIDUAL_DMG)
    if receiver.hp:
        amount = _sixteenth(holder) * (raise_toxic_counter(counter) if counter.effect else 1)
        hurt(battle, holder, amount, receiver)
        heal(battle, receiver, amount, holder)


@inlined
def _interrupt(battle: Battle, mon: Mon) -> None:
    for condition in (Cond.BIDE, Cond.TWO_TURN_MOVE, Cond.PARTIAL_TRAPPING_LOCK, Cond.LOCKED_MOVE):
        remove_volatile(battle, mon, condition)


@on(Event.BEFORE_MOVE, Cond.PARALYSIS)
def seize_up_and_stop(battle: Battle, holder: Mon, this: int) -> int | None:
    if is_fully_paralysed(battle, holder):
        _interrupt(battle, holder)
        return FAILED


@on(Event.START, Cond.SLEEP)
def fall_asleep(battle: Battle, holder: Mon, cause: int) -> None:
    begin_sleep(battle, holder, cause, draw_between(battle, 1, 7))


@on(Event.BEFORE_MOVE, Cond.SLEEP)
def sleep_on(battle: Battle, holder: Mon, state: EffectState, this: int) -> int:
    """Waking takes the whole turn."""
    set_status_counter(state, status_counter(state) - 1)
    if status_counter(state) > 0:
        log(battle, Line.CANT, holder, this)
    holder.last_move = 0
    return FAILED


@on(Event.AFTER_MOVE_SELF, Cond.SLEEP)
def wake_up(battle: Battle, holder: Mon, state: EffectState) -> None:
    if status_counter(state) <= 0:
        cure_status(battle, holder)


@on(Event.BEFORE_MOVE, Cond.FREEZE)
def stay_frozen(battle: Battle, holder: Mon, this: int) -> int:
    log(battle, Line.CANT, holder, this)
    holder.last_move = 0
    return FAILED


as_inherited(
    Event.AFTER_MOVE_SECONDARY, Cond.FREEZE, because="it only leaves out Tri Attack, which rolls no status here"
)


@on(Event.DISABLE_MOVE, Cond.SLEEP, Cond.FREEZE, Cond.BIDE)
def offer_no_menu(holder: Mon) -> None:
    holder.maybe_locked = False


@on(Event.START, Cond.CONFUSION)
def become_confused(battle: Battle, holder: Mon, state: EffectState, cause: int) -> None:
    begin_confusion(battle, holder, state, cause, draw_between(battle, 2, 5))


@on(Event.BEFORE_MOVE, Cond.CONFUSION)
def hit_oneself(battle: Battle, holder: Mon, state: EffectState, this: int) -> int | None:
    if not stays_confused(battle, holder, state) or chance(battle, 128, 256):
        return None
    attack, defense = modified_stat(battle, holder, Stat.ATK), modified_stat(battle, holder, Stat.DEF)
    hurt_oneself(battle, holder, raw_damage(battle, holder.level, 40, attack, defense) + 2, this)
    _interrupt(battle, holder)
    remove_volatile(battle, holder, Cond.INVULNERABILITY)
    return FAILED


@on(Event.START, Cond.FLINCH)
def flinch_instead_of_recharging(battle: Battle, holder: Mon) -> None:
    remove_volatile(battle, holder, Cond.MUST_RECHARGE)


@on(Event.BEFORE_MOVE, Cond.FLINCH)
def flinch(battle: Battle, holder: Mon) -> int:
    run_event(battle, Event.FLINCH, holder)
    log(battle, Line.CANT, holder, Word.FLINCH)
    return FAILED
