"""Losing and regaining HP. A `cause` of 0 is the effect whose handler is running."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Cond, Move
from vecbattle.dex.layout import MoveData
from vecbattle.dex.variants import MECHANICS
from vecbattle.engine.events.dispatch import run_event, run_event_with_move
from vecbattle.engine.state.battle import NOBODY, Battle, Mon
from vecbattle.engine.state.gimmicks import base_max_hp
from vecbattle.engine.state.listener_masks import is_heard
from vecbattle.engine.state.log import log
from vecbattle.engine.state.outcomes import FAILED
from vecbattle.engine.state.queries import is_ability, is_move, volatile
from vecbattle.engine.state.records import Line, Token, Word, because, health, of, token
from vecbattle.jit import compiled, inlined, stage


@compiled
def knock_out(battle: Battle, mon: Mon, source: Mon = NOBODY, cause: int = 0) -> None:
    """The faint is announced later, by `announce_faints`."""
    if mon.fainted or mon.faint_queued:
        return
    mon.hp, mon.switch_flag, mon.faint_queued = 0, 0, True
    faint = battle.faints[battle.faint_count]
    faint.mon, faint.source, faint.cause = mon.id, source.id, cause
    battle.faint_count += 1


@inlined
def _lose_hp(battle: Battle, mon: Mon, amount: int, source: Mon, cause: int) -> int:
    lost = min(amount, mon.hp)
    mon.hp -= lost
    if not mon.hp:
        knock_out(battle, mon, source, cause)
    return lost


@compiled(cold=True)
def _log_damage(battle: Battle, mon: Mon, source: Mon, cause: int) -> None:
    if cause == Cond.PARTIALLY_TRAPPED:
        log(battle, Line.DAMAGE, mon, health(mon), because(volatile(battle, mon, cause).cause), Word.PARTIALLYTRAPPED)
    elif cause == Cond.POWDER:
        log(battle, Line.DAMAGE, mon, health(mon), Word.SILENT)
    elif is_move(cause):
        log(battle, Line.DAMAGE, mon, health(mon), because(cause) if cause == Cond.CONFUSED_HIT else 0)
    else:
        culprit = of(source) if source != mon or is_ability(cause) else 0
        log(battle, Line.DAMAGE, mon, health(mon), because(Cond.POISON if cause == Cond.TOXIC else cause), culprit)


@stage
@inlined
def note_damage(battle: Battle, amount: int, cause: int) -> None:
    """Gen 1 remembers the last damage that anyone took."""


@compiled
def deal_damage(battle: Battle, mon: Mon, amount: int, source: Mon, cause: int) -> int:
    """Gives the HP lost, or the failure that prevented it."""
    if not mon.hp:
        return 0
    if not mon.is_active:
        return FAILED
    amount = run_event_with_move(battle, Event.DAMAGE, mon, source, cause, amount)
    if amount < 0:
        return amount
    note_damage(battle, amount, cause)
    lost = _lose_hp(battle, mon, amount, source, cause)
    if lost:
        mon.hp_after_hurt = mon.hp
    if battle.log:
        _log_damage(battle, mon, source, cause)
    return lost


@inlined
def hurt(battle: Battle, mon: Mon, amount: int, source: Mon = NOBODY, cause: int = 0) -> int:
    """Takes at least 1 HP, unless something prevents it. Gives the HP lost."""
    return max(0, deal_damage(battle, mon, max(1, amount), source, cause or battle.effect))


@compiled
def pay_hp(battle: Battle, mon: Mon, amount: int, cause: int = 0) -> None:
    """A cost that nothing can prevent."""
    if mon.hp:
        _lose_hp(battle, mon, max(1, amount), mon, cause or battle.effect)
        log(battle, Line.DAMAGE, mon, health(mon), because(cause))


@inlined
def restore_hp(mon: Mon, amount: int) -> int:
    """With no event and no message."""
    gained = min(amount, mon.max_hp - mon.hp) if mon.hp else 0
    mon.hp += gained
    return gained


@compiled(cold=True)
def _log_heal(battle: Battle, mon: Mon, source: Mon, cause: int) -> None:
    if cause in (Cond.LEECH_SEED, Move.REST):
        log(battle, Line.HEAL, mon, health(mon), Word.SILENT)
    elif cause == Cond.DRAIN:
        log(battle, Line.HEAL, mon, health(mon), token(Token.FROM_ID, cause), of(source))
    elif is_move(cause) or cause == Cond.Z_POWER:
        log(battle, Line.HEAL, mon, health(mon), Word.ZEFFECT if cause == Cond.Z_POWER else 0)
    elif cause != Cond.WISH:
        log(battle, Line.HEAL, mon, health(mon), because(cause), of(source) if source != mon else 0)


@compiled
def try_heal(battle: Battle, mon: Mon, amount: int, source: Mon, cause: int) -> int:
    """Gives the HP gained, or the failure that prevented it."""
    amount = run_event(battle, Event.TRY_HEAL, mon, source, cause, max(1, amount))
    if amount <= 0:
        return amount
    if not mon.hp or not mon.is_active or mon.hp == mon.max_hp:
        return FAILED
    gained = restore_hp(mon, amount)
    if battle.log:
        _log_heal(battle, mon, source, cause)
    return gained


@inlined
def heal(battle: Battle, mon: Mon, amount: int, source: Mon = NOBODY, cause: int = 0) -> bool:
    return try_heal(battle, mon, amount, source, cause or battle.effect) > 0


@inlined
def at_half_or_less(mon: Mon) -> bool:
    return 2 * mon.hp <= mon.max_hp


@inlined
def fell_to_half(mon: Mon, hp_before: int) -> bool:
    return 2 * mon.hp <= mon.max_hp < 2 * hp_before


@inlined
def offer_emergency_exit(battle: Battle, mon: Mon, hp_before: int) -> None:
    if is_heard(battle, mon, Event.EMERGENCY_EXIT) and fell_to_half(mon, hp_before):
        run_event(battle, Event.EMERGENCY_EXIT, mon)


@compiled
def take_recoil(battle: Battle, move: MoveData, user: Mon, dealt: int, out_of: int = 1) -> None:
    """The damage dealt is `dealt / out_of`."""
    before = user.hp
    if move.recoil_parts:
        whole = move.recoil_whole * out_of
        half = 0 if MECHANICS.recoil_rounds_down else whole
        hurt(battle, user, (2 * dealt * move.recoil_parts + half) // (2 * whole), user, Cond.RECOIL)
    elif move.id == Move.STRUGGLE:
        pay_hp(
            battle,
            user,
            (base_max_hp(battle, user) + (0 if MECHANICS.recoil_rounds_down else 2)) // 4,
            Cond.STRUGGLE_RECOIL,
        )
    elif move.mind_blown_recoil or move.id == Move.CHLOROBLAST:
        hurt(battle, user, (user.max_hp + 1) // 2, user, move.own_condition or Cond.RECOIL)
    if MECHANICS.recoil_prompts_exit:
        offer_emergency_exit(battle, user, before)
