"""The lasting statuses, with confusion, flinching and infatuation."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Ability, Cond, Gender, Item, Move, Species, Stat, Type
from vecbattle.dex.layout import MoveData
from vecbattle.dex.variants import MECHANICS
from vecbattle.effects.common import credit, credit_holder, log_activation, says
from vecbattle.effects.registry import Setting, on
from vecbattle.engine.events.dispatch import ONE, modified, run_event
from vecbattle.engine.moves.damage import raw_damage, roll_damage
from vecbattle.engine.pokemon.conditions import clear_status, cure_status, end_nightmare, remove_volatile
from vecbattle.engine.pokemon.formes import change_forme_for_good
from vecbattle.engine.pokemon.health import hurt
from vecbattle.engine.pokemon.stats import fighting_stat
from vecbattle.engine.pokemon.types import has_type
from vecbattle.engine.state.battle import Battle, EffectState, Mon
from vecbattle.engine.state.gimmicks import base_max_hp
from vecbattle.engine.state.log import log
from vecbattle.engine.state.outcomes import FAILED, ok_if
from vecbattle.engine.state.queries import family_of, is_ability, is_move, source_of
from vecbattle.engine.state.records import Line, Word, because, of
from vecbattle.engine.state.rng import chance, draw_between
from vecbattle.engine.state.suppression import has_ability
from vecbattle.jit import compiled, inlined


@inlined
def sleep_owed(state: EffectState) -> int:
    """In Gen 3, the turns spent on Sleep Talk or Snore, which are added back on a switch."""
    return state.tally


@inlined
def status_counter(state: EffectState) -> int:
    """The turns of sleep that are left, or the stage that bad poison has reached."""
    return state.count


@inlined
def set_status_counter(state: EffectState, count: int) -> None:
    state.count = count


@inlined
def log_status(battle: Battle, mon: Mon, status: int, source: Mon, cause: int) -> None:
    named = is_ability(cause) or cause in (Item.FLAME_ORB, Item.TOXIC_ORB) or (status == Cond.SLEEP and is_move(cause))
    log(battle, Line.STATUS, mon, status, because(cause) if named else 0, credit_holder(cause, source))


@on(Event.START, Cond.BURN, Cond.PARALYSIS, Cond.SLEEP, Cond.FREEZE, Cond.POISON, Cond.TOXIC)
def begin_status(battle: Battle, holder: Mon, state: EffectState, this: int, source: Mon, cause: int) -> None:
    log_status(battle, holder, this, source, cause)
    if this == Cond.SLEEP:
        state.count = draw_between(battle, 2, 4)
        end_nightmare(battle, holder)
    elif (
        this == Cond.FREEZE
        and holder.species == Species.SHAYMIN_SKY
        and family_of(holder.base_species) == Species.SHAYMIN
    ):
        change_forme_for_good(battle, holder, Species.SHAYMIN, this)


@on(Event.RESIDUAL, {Cond.BURN: 16, Cond.POISON: 8, Cond.CURSE: 4, Cond.NIGHTMARE: 4, Item.STICKY_BARB: 8})
def lose_share(battle: Battle, holder: Mon, parts: Setting) -> None:
    hurt(battle, holder, base_max_hp(battle, holder) // parts)


@on(Event.RESIDUAL, Cond.TOXIC)
def worsen(battle: Battle, holder: Mon, state: EffectState) -> None:
    state.count = min(15, state.count + 1)
    hurt(battle, holder, max(1, base_max_hp(battle, holder) // 16) * state.count)


@on(Event.SWITCH_IN, Cond.TOXIC)
def restart_toxic(state: EffectState) -> None:
    state.count = 0


@on(Event.MODIFY_SPE, {Cond.PARALYSIS: 2})
def slow_down(battle: Battle, holder: Mon, speed: int, divisor: Setting) -> int:
    speed = modified(battle, speed, battle.modifier)  # the other modifiers round first
    battle.modifier = ONE
    return speed if has_ability(battle, holder, Ability.QUICK_FEET) else speed // divisor


@on(Event.BEFORE_MOVE, Cond.PARALYSIS)
def seize_up(battle: Battle, holder: Mon, this: int) -> int | None:
    if chance(battle, 1, MECHANICS.full_paralysis_odds):
        log(battle, Line.CANT, holder, this)
        return FAILED


@inlined
def sleep_step(battle: Battle, mon: Mon) -> int:
    return 2 if has_ability(battle, mon, Ability.EARLY_BIRD) else 1


@on(Event.BEFORE_MOVE, Cond.SLEEP)
def sleep_on(battle: Battle, holder: Mon, state: EffectState, this: int, move: MoveData) -> int | None:
    state.count -= sleep_step(battle, holder)
    if state.count <= 0:
        cure_status(battle, holder)
        return None
    log(battle, Line.CANT, holder, this)
    return None if move.sleep_usable else FAILED


@inlined
def thaws_user(battle: Battle, move: MoveData, user: Mon) -> bool:
    return move.defrost and (move.id != Move.BURN_UP or has_type(battle, user, Type.FIRE))


@on(Event.BEFORE_MOVE, Cond.FREEZE)
def stay_frozen(battle: Battle, holder: Mon, this: int, move: MoveData) -> int | None:
    if thaws_user(battle, move, holder):
        return None
    if not chance(battle, 1, 5):
        log(battle, Line.CANT, holder, this)
        return FAILED
    cure_status(battle, holder)


@on(Event.MODIFY_MOVE, Cond.FREEZE)
def thaw_by_own_move(battle: Battle, holder: Mon, this: int, move: MoveData) -> None:
    if move.defrost:
        log(battle, Line.CURESTATUS, holder, this, because(move.id))
        clear_status(battle, holder)


@on(Event.AFTER_MOVE_SECONDARY, Cond.FREEZE)
def thaw_by_steam(battle: Battle, holder: Mon, move: MoveData) -> None:
    if move.thaws_target:
        cure_status(battle, holder)


@on(Event.DAMAGING_HIT, Cond.FREEZE)
def thaw_by_fire(battle: Battle, holder: Mon, move: MoveData) -> None:
    if move.type == Type.FIRE:
        cure_status(battle, holder)


@inlined
def confusion_turns(state: EffectState) -> int:
    return state.count


@inlined
def set_confusion_turns(state: EffectState, turns: int) -> None:
    state.count = turns


@on(Event.START, Cond.CONFUSION)
def become_confused(battle: Battle, holder: Mon, state: EffectState, this: int, source: Mon, cause: int) -> None:
    reason = Word.FATIGUE if cause == Cond.LOCKED_MOVE else credit(cause)
    log(battle, Line.START, holder, this, reason, credit_holder(cause, source))
    state.count = draw_between(battle, 3 if cause == Move.AXE_KICK else 2, 5)


@inlined
def stays_confused(battle: Battle, mon: Mon, state: EffectState) -> bool:
    state.count -= 1
    if not state.count:
        remove_volatile(battle, mon, Cond.CONFUSION)
        return False
    log(battle, Line.ACTIVATE, mon, Cond.CONFUSION)
    return True


@compiled
def hurt_in_confusion(battle: Battle, mon: Mon) -> None:
    offense = fighting_stat(battle, mon, Stat.ATK, mon.boosts[Stat.ATK], mon)
    defense = fighting_stat(battle, mon, Stat.DEF, mon.boosts[Stat.DEF], mon)
    damage = (raw_damage(battle, mon.level, 40, offense, defense) + 2) & battle.rules.short_mask
    hurt(battle, mon, roll_damage(battle, damage), mon, Cond.CONFUSED_HIT)


@on(Event.BEFORE_MOVE, Cond.CONFUSION)
def hit_oneself(battle: Battle, holder: Mon, state: EffectState) -> int | None:
    if stays_confused(battle, holder, state) and chance(battle, 33, 100):
        battle.active_target = holder.id
        hurt_in_confusion(battle, holder)
        return FAILED


says(Event.END, Cond.CONFUSION, Line.END)


@on(Event.BEFORE_MOVE, Cond.FLINCH)
def flinch(battle: Battle, holder: Mon) -> int:
    log(battle, Line.CANT, holder, Word.FLINCH)
    run_event(battle, Event.FLINCH, holder)
    return FAILED


@inlined
def _can_attract(mon: Mon, other: Mon) -> bool:
    return mon.gender + other.gender == Gender.MALE + Gender.FEMALE


@on(Event.TRY_IMMUNITY, Move.ATTRACT, Move.CAPTIVATE)
def need_opposite_gender(attacker: Mon, defender: Mon) -> int:
    return ok_if(_can_attract(attacker, defender))


@on(Event.START, Cond.ATTRACT)
def fall_in_love(battle: Battle, holder: Mon, this: int, source: Mon, cause: int) -> int | None:
    if not _can_attract(holder, source):
        return FAILED
    run_event(battle, Event.ATTRACT, holder, source)
    if cause in (Ability.CUTE_CHARM, Item.DESTINY_KNOT):
        log(battle, Line.START, holder, this, because(cause), of(source))
    else:
        log(battle, Line.START, holder, this)


@on(Event.UPDATE, Cond.ATTRACT, Cond.SYRUP_BOMB)
def end_when_source_leaves(battle: Battle, holder: Mon, state: EffectState, this: int) -> None:
    if not source_of(battle, state).is_active:
        remove_volatile(battle, holder, this)


@on(Event.BEFORE_MOVE, Cond.ATTRACT)
def swoon(battle: Battle, holder: Mon, state: EffectState, this: int) -> int | None:
    log_activation(battle, holder, of(source_of(battle, state)))
    if chance(battle, 1, 2):
        log(battle, Line.CANT, holder, this)
        return FAILED


says(Event.END, Cond.ATTRACT, Line.END, silent=True)
