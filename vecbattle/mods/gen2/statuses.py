"""The lasting statuses, the toxic counter, confusion, and the other harms that follow a Pokémon's move."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Cond, Item, Move, Type
from vecbattle.dex.layout import Category, MoveData
from vecbattle.dex.tables import DEX
from vecbattle.effects.common import says
from vecbattle.effects.conditions.statuses import (
    confusion_turns,
    lose_share,
    set_confusion_turns,
    set_status_counter,
    status_counter,
)
from vecbattle.effects.moves.afflictions import leech
from vecbattle.effects.registry import idle, on
from vecbattle.engine.events.dispatch import run_event
from vecbattle.engine.moves.using import begin_move
from vecbattle.engine.pokemon.conditions import (
    add_volatile,
    cure_status,
    end_nightmare,
    inflict_status,
    put_status,
    remove_volatile,
)
from vecbattle.engine.pokemon.health import hurt, pay_hp
from vecbattle.engine.pokemon.types import can_suffer
from vecbattle.engine.state.battle import Battle, EffectState, Mon
from vecbattle.engine.state.log import log
from vecbattle.engine.state.outcomes import FAILED
from vecbattle.engine.state.queries import is_move, is_poison, volatile
from vecbattle.engine.state.records import Line, Word, because
from vecbattle.engine.state.rng import chance, draw, draw_between
from vecbattle.jit import inlined
from vecbattle.mods.gen2.damage import damage_before_roll
from vecbattle.mods.gen2.formula import self_destructs
from vecbattle.mods.gen4.damage import MADE_UP

says(Event.START, Cond.BURN, Line.STATUS)
says(Event.START, Cond.POISON, Line.STATUS)
idle(Event.START, Cond.RESIDUAL_DMG, because="a new state is blank already")


@inlined
def toxic_counter(state: EffectState) -> int:
    """It is a volatile of its own, so Baton Pass hands it on and a cure leaves it."""
    return state.count


@inlined
def raise_toxic_counter(state: EffectState) -> int:
    state.count += 1
    return state.count


@on(Event.START, Cond.TOXIC)
def start_toxic_counter(battle: Battle, holder: Mon, this: int) -> None:
    log(battle, Line.STATUS, holder, this)
    add_volatile(battle, holder, Cond.RESIDUAL_DMG)
    volatile(battle, holder, Cond.RESIDUAL_DMG).count = 0


@on((Event.AFTER_MOVE_SELF, Event.AFTER_SWITCH_IN_SELF), Cond.RESIDUAL_DMG)
def worsen(holder: Mon, state: EffectState) -> None:
    if holder.status == Cond.BURN or is_poison(holder.status):
        raise_toxic_counter(state)


@on((Event.AFTER_MOVE_SELF, Event.AFTER_SWITCH_IN_SELF), Cond.BURN, Cond.POISON)
def suffer(battle: Battle, holder: Mon, source: Mon) -> None:
    counter = volatile(battle, holder, Cond.RESIDUAL_DMG)
    hurt(battle, holder, holder.max_hp // 16 * toxic_counter(counter) if counter.effect else holder.max_hp // 8, source)


@on(Event.AFTER_MOVE_SELF, Cond.TOXIC)
def suffer_badly(battle: Battle, holder: Mon) -> None:
    hurt(battle, holder, max(1, holder.max_hp // 16) * toxic_counter(volatile(battle, holder, Cond.RESIDUAL_DMG)))


on(Event.AFTER_SWITCH_IN_SELF, {Cond.TOXIC: 16})(lose_share)
on(Event.AFTER_MOVE_SELF, Cond.LEECH_SEED)(leech)


@on(Event.SWITCH_IN, Cond.TOXIC)
def become_plain_poison(battle: Battle, holder: Mon) -> None:
    put_status(battle, holder, Cond.POISON)
    log(battle, Line.STATUS, holder, Cond.POISON, Word.SILENT)


@on(Event.AFTER_MOVE_SELF, Cond.CURSE, Cond.NIGHTMARE)
def lose_a_quarter(battle: Battle, holder: Mon, this: int, source: Mon) -> None:
    if this == Cond.CURSE or holder.status == Cond.SLEEP:
        hurt(battle, holder, holder.max_hp // 4, source)


@inlined
def is_fully_paralysed(battle: Battle, mon: Mon) -> bool:
    seized = chance(battle, 63, 256)
    if seized:
        log(battle, Line.CANT, mon, Cond.PARALYSIS)
    return seized


@on(Event.BEFORE_MOVE, Cond.PARALYSIS)
def seize_up(battle: Battle, holder: Mon) -> int | None:
    return FAILED if is_fully_paralysed(battle, holder) else None


@inlined
def begin_sleep(battle: Battle, mon: Mon, cause: int, turns: int) -> None:
    log(battle, Line.STATUS, mon, Cond.SLEEP, because(cause) if is_move(cause) else 0)
    set_status_counter(mon.status_state, turns)
    end_nightmare(battle, mon)


@on(Event.START, Cond.SLEEP)
def fall_asleep(battle: Battle, holder: Mon, cause: int) -> None:
    begin_sleep(battle, holder, cause, draw_between(battle, 2, 7))


@on(Event.BEFORE_MOVE, Cond.SLEEP)
def sleep_on(battle: Battle, holder: Mon, state: EffectState, this: int, move: MoveData) -> int | None:
    set_status_counter(state, status_counter(state) - 1)
    if status_counter(state) <= 0:
        cure_status(battle, holder)
        return None
    log(battle, Line.CANT, holder, this)
    return None if move.sleep_usable else FAILED


@on(Event.BEFORE_MOVE, Cond.FREEZE)
def stay_frozen(battle: Battle, holder: Mon, this: int, move: MoveData) -> int | None:
    if not move.defrost:
        log(battle, Line.CANT, holder, this)
        return FAILED


@on(Event.AFTER_MOVE_SECONDARY_SELF, Cond.FREEZE)
def thaw_by_own_move(battle: Battle, holder: Mon, move: MoveData) -> None:
    if move.defrost:
        cure_status(battle, holder)


@on(Event.RESIDUAL, Cond.FREEZE)
def thaw_by_luck(battle: Battle, holder: Mon) -> None:
    if chance(battle, 25, 256):
        cure_status(battle, holder)


@inlined
def _status_roll(move: MoveData) -> int:
    """Tri Attack's, kept where the move has nothing else."""
    return move.self_effect.condition


@on(Event.HIT, Move.TRI_ATTACK)
def roll_status(battle: Battle, move: MoveData) -> None:
    move.self_effect.condition = (Cond.PARALYSIS, Cond.FREEZE, Cond.BURN)[draw(battle, 3)]


@on(Event.SECONDARY_HIT, Move.TRI_ATTACK)
def give_rolled_status(battle: Battle, move: MoveData, attacker: Mon, defender: Mon) -> None:
    inflict_status(battle, defender, _status_roll(move), attacker)


@on(Event.AFTER_MOVE_SECONDARY, Cond.FREEZE)
def thaw_by_burning_move(battle: Battle, holder: Mon, move: MoveData) -> None:
    """Of a move with two secondary effects, Showdown looks at neither."""
    burns = move.secondaries[0].condition == Cond.BURN and DEX.moves[move.id].secondary_count == 1
    if burns or _status_roll(move) == Cond.BURN:
        cure_status(battle, holder)


@inlined
def begin_confusion(battle: Battle, mon: Mon, state: EffectState, cause: int, turns: int) -> None:
    log(battle, Line.START, mon, Cond.CONFUSION, Word.SILENT if cause == Cond.LOCKED_MOVE else 0)
    set_confusion_turns(state, turns)


@on(Event.START, Cond.CONFUSION)
def become_confused(battle: Battle, holder: Mon, state: EffectState, cause: int) -> None:
    begin_confusion(battle, holder, state, cause, 256 if cause == Item.BERSERK_GENE else draw_between(battle, 2, 5))


@inlined
def stays_confused(battle: Battle, mon: Mon, state: EffectState) -> bool:
    """Counts off a turn."""
    set_confusion_turns(state, confusion_turns(state) - 1)
    if confusion_turns(state):
        log(battle, Line.ACTIVATE, mon, Cond.CONFUSION)
    else:
        remove_volatile(battle, mon, Cond.CONFUSION)
    return confusion_turns(state) != 0


@on(Event.BEFORE_MOVE, Cond.CONFUSION)
def hit_oneself(battle: Battle, holder: Mon, state: EffectState, this: int, move: MoveData) -> int | None:
    """The blow is not rolled. If the chosen move was an explosion, it halves Defense all the same."""
    if not stays_confused(battle, holder, state) or chance(battle, 1, 2):
        return None
    outer, self_hit = battle.current_move, begin_move(battle, MADE_UP)
    self_hit.type, self_hit.faints_always = move.type, self_destructs(move)
    self_hit.category = Category.PHYSICAL
    power = run_event(battle, Event.BASE_POWER, holder, holder, self_hit.id, 40)
    self_hit.type = Type.UNKNOWN
    damage = damage_before_roll(battle, self_hit, holder, holder, power, False)
    battle.current_move = outer
    pay_hp(battle, holder, damage, this)
    return FAILED


@on(Event.WEATHER, Cond.SANDSTORM)
def sandblast(battle: Battle, this: int, target: Mon) -> None:
    if target.hp and can_suffer(battle, target, this):
        hurt(battle, target, target.max_hp // 8)
