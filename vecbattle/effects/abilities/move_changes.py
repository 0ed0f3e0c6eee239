"""Abilities that change the moves that their holder uses, or when it uses them."""

from vecbattle.dex.events import Event, Scope
from vecbattle.dex.ids import Ability, Cond, Item, Move, Type
from vecbattle.dex.layout import Category, MoveData, Target
from vecbattle.effects.common import (
    add_secondary,
    always,
    chosen_move,
    double_chances,
    forbid_all_but,
    log_activation,
    refuse_off_lock,
    set_chosen_move,
)
from vecbattle.effects.moves.identity import retype
from vecbattle.effects.registry import X1_2, X1_3, Setting, on
from vecbattle.engine.events.dispatch import multiply
from vecbattle.engine.pokemon.conditions import add_volatile, remove_volatile
from vecbattle.engine.pokemon.types import types_of
from vecbattle.engine.queue import will_move
from vecbattle.engine.state.battle import Battle, EffectState, Mon
from vecbattle.engine.state.gimmicks import is_dynamaxed, is_powered
from vecbattle.engine.state.log import log
from vecbattle.engine.state.outcomes import FAILED, UNSET
from vecbattle.engine.state.queries import active_move
from vecbattle.engine.state.records import Line, Word, titled
from vecbattle.engine.state.rng import chance
from vecbattle.jit import inlined

_TYPE_SKINS = {
    Ability.AERILATE: Type.FLYING,
    Ability.DRAGONIZE: Type.DRAGON,
    Ability.GALVANIZE: Type.ELECTRIC,
    Ability.NORMALIZE: Type.NORMAL,
    Ability.PIXILATE: Type.FAIRY,
    Ability.REFRIGERATE: Type.ICE,
}
_SELF_TYPED = (
    Move.HIDDEN_POWER, Move.JUDGMENT, Move.MULTI_ATTACK, Move.NATURAL_GIFT, Move.REVELATION_DANCE, Move.STRUGGLE,
    Move.TECHNO_BLAST, Move.TERRAIN_PULSE, Move.WEATHER_BALL,
)  # fmt: skip


@on(Event.MODIFY_TYPE, _TYPE_SKINS)
def change_move_type(battle: Battle, holder: Mon, this: int, move: MoveData, new: Setting) -> None:
    fixed = (move.id in _SELF_TYPED and not active_move(battle).is_max) or (
        move.is_z and move.category != Category.STATUS
    )
    fixed = fixed or (move.id == Move.TERA_BLAST and holder.terastallized != 0)
    if not fixed and (move.type == Type.NORMAL or this == Ability.NORMALIZE):
        move.type = move.type_changed = new


@on(Event.BASE_POWER, _TYPE_SKINS)
def strengthen_changed_move(battle: Battle, move: MoveData, new: Setting) -> None:
    if move.type_changed == new:
        multiply(battle, X1_2)


@on(Event.MODIFY_TYPE, Ability.LIQUID_VOICE)
def liquefy_sound(battle: Battle, holder: Mon, move: MoveData) -> None:
    if move.sound and not is_dynamaxed(battle, holder):
        move.type = Type.WATER


@on(Event.MODIFY_MOVE, Ability.MOLD_BREAKER, Ability.TERAVOLT, Ability.TURBOBLAZE, Ability.MYCELIUM_MIGHT)
def ignore_abilities(this: int, move: MoveData) -> None:
    if this != Ability.MYCELIUM_MIGHT or move.category == Category.STATUS:
        move.ignore_ability = True


@on(Event.MODIFY_MOVE, Ability.INFILTRATOR)
def infiltrate(move: MoveData) -> None:
    move.infiltrates = True


@on(Event.MODIFY_MOVE, Ability.LONG_REACH)
def keep_distance(move: MoveData) -> None:
    move.contact = False


@on(Event.MODIFY_MOVE, Ability.UNSEEN_FIST)
def slip_past_protection(move: MoveData) -> None:
    move.protect = move.protect and not move.contact


@on(Event.MODIFY_MOVE, Ability.KEEN_EYE, Ability.ILLUMINATE, Ability.MINDS_EYE, Ability.SCRAPPY)
def see_clearly(this: int, move: MoveData) -> None:
    if this != Ability.SCRAPPY:
        move.ignore_evasion = True
    if this in (Ability.MINDS_EYE, Ability.SCRAPPY):
        move.ignored_immunities |= 1 << Type.NORMAL | 1 << Type.FIGHTING


@on(Event.MODIFY_MOVE, Ability.STALWART, Ability.PROPELLER_TAIL)
def stay_on_target(move: MoveData) -> None:
    move.tracks_target = move.target != Target.SCRIPTED


@on(Event.MODIFY_MOVE, Ability.SKILL_LINK, Item.LOADED_DICE)
def land_every_hit(this: int, move: MoveData) -> None:
    move.multi_accuracy = False
    if this == Ability.SKILL_LINK:
        move.min_hits = move.max_hits


@on(Event.MODIFY_MOVE, Ability.SERENE_GRACE)
def grace(move: MoveData) -> None:
    double_chances(move, False)


@on(Event.MODIFY_MOVE, Ability.STENCH, Item.KINGS_ROCK, Item.RAZOR_FANG)
def add_flinch_chance(move: MoveData) -> None:
    for i in range(move.secondary_count):
        if move.secondaries[i].condition == Cond.FLINCH:
            return
    if move.category != Category.STATUS:
        add_secondary(move, Cond.FLINCH, 10)


@on(Event.MODIFY_MOVE, Ability.SHEER_FORCE)
def give_up_secondaries(move: MoveData) -> None:
    if move.secondary_count and not move.has_sheer_force_boost:
        move.secondary_count, move.has_self_effect, move.sheer_forced = 0, False, True
        if move.id == Move.CLANGOROUS_SOULBLAZE:
            move.stages_after = 0


@on(Event.BASE_POWER, Ability.SHEER_FORCE)
def use_sheer_force(battle: Battle, move: MoveData) -> None:
    if move.sheer_forced or move.has_sheer_force_boost:
        multiply(battle, X1_3)


@on(Event.PREPARE_HIT, Ability.PARENTAL_BOND)
def hit_twice(move: MoveData) -> None:
    unfit = move.min_hits or move.no_parental_bond or move.charge or move.future_move or move.spread
    unfit = unfit or move.is_z or move.is_max
    if move.category != Category.STATUS and not unfit:
        move.min_hits, move.max_hits, move.parental_bond = 2, 2, True


@on(Event.MODIFY_SECONDARIES, Ability.PARENTAL_BOND, scope=Scope.SOURCE)
def save_secret_for_second_hit(move: MoveData) -> int | None:
    return Cond.FLINCH if move.parental_bond and move.id == Move.SECRET_POWER and move.hit < 2 else None


@inlined
def set_type_changed(state: EffectState, changed: bool) -> None:
    state.flag = changed


@on(Event.PREPARE_HIT, Ability.PROTEAN, Ability.LIBERO)
def take_move_type(battle: Battle, holder: Mon, state: EffectState, this: int, move: MoveData) -> None:
    if state.flag or move.bounced or move.future_move or move.calls_move or move.cause == Cond.SNATCH:
        return
    if move.type not in (Type.UNKNOWN, types_of(battle, holder)):
        state.flag = retype(battle, holder, move.type, this)


@on(Event.MODIFY_PRIORITY, Ability.PRANKSTER)
def hasten_status_moves(holder: Mon, move: MoveData, priority: int) -> int | None:
    if move.category == Category.STATUS:
        holder.prankster_boosted = True
        return priority + 1


@on(Event.MODIFY_PRIORITY, Ability.GALE_WINGS)
def hasten_flying_moves(holder: Mon, move: MoveData, priority: int) -> int:
    return priority + int(move.type == Type.FLYING and holder.hp == holder.max_hp)


@on(Event.MODIFY_PRIORITY, Ability.TRIAGE)
def hasten_healing(move: MoveData, priority: int) -> int:
    return priority + 3 if move.heal else priority


# Within a priority bracket.
GO_FIRST, GO_LAST = 1, -1
always(Event.FRACTIONAL_PRIORITY, GO_LAST, Ability.STALL, Item.LAGGING_TAIL, Item.FULL_INCENSE)


@on(Event.FRACTIONAL_PRIORITY, Ability.MYCELIUM_MIGHT)
def delay_status_moves(move: MoveData) -> int | None:
    return GO_LAST if move.category == Category.STATUS else None


@on(Event.FRACTIONAL_PRIORITY, Ability.QUICK_DRAW)
def draw_first(battle: Battle, holder: Mon, move: MoveData) -> int | None:
    if move.category != Category.STATUS and chance(battle, 3, 10):
        log_activation(battle, holder)
        return GO_FIRST


@on((Event.START, Event.END), Ability.GORILLA_TACTICS)
def forget_tactic(state: EffectState) -> None:
    set_chosen_move(state, 0)


@on(Event.MODIFY_MOVE, Ability.GORILLA_TACTICS)
def settle_on_tactic(state: EffectState, move: MoveData) -> None:
    if not chosen_move(state) and move.id != Move.STRUGGLE and not is_powered(move):
        set_chosen_move(state, move.id)


@on(Event.BEFORE_MOVE, Ability.GORILLA_TACTICS)
def stick_to_tactic(battle: Battle, holder: Mon, state: EffectState, move: MoveData) -> int | None:
    if chosen_move(state) and move.id not in (chosen_move(state), Move.STRUGGLE) and not is_powered(move):
        return refuse_off_lock(battle, move, holder)


@on(Event.DISABLE_MOVE, Ability.GORILLA_TACTICS)
def allow_only_tactic(battle: Battle, holder: Mon, state: EffectState) -> None:
    if chosen_move(state) and not is_dynamaxed(battle, holder):
        forbid_all_but(holder, chosen_move(state))


@on(Event.START, Ability.TRUANT)
def begin_loafing(battle: Battle, holder: Mon) -> None:
    remove_volatile(battle, holder, Cond.TRUANT)
    if holder.active_turns and (holder.move_result != UNSET or not will_move(battle, holder)):
        add_volatile(battle, holder, Cond.TRUANT)


@on(Event.BEFORE_MOVE, Ability.TRUANT)
def loaf_every_other_turn(battle: Battle, holder: Mon, this: int) -> int | None:
    if remove_volatile(battle, holder, Cond.TRUANT):
        log(battle, Line.CANT, holder, titled(this))
        return FAILED
    add_volatile(battle, holder, Cond.TRUANT)


SLOW_START_TURNS = 5


@inlined
def set_slow_turns(state: EffectState, turns_left: int) -> None:
    state.count = turns_left


@on(Event.START, Ability.SLOW_START)
def start_slowly(battle: Battle, holder: Mon, state: EffectState, this: int) -> None:
    log(battle, Line.START, holder, titled(this))
    set_slow_turns(state, SLOW_START_TURNS)


@on(Event.RESIDUAL, Ability.SLOW_START)
def warm_up(battle: Battle, holder: Mon, state: EffectState, this: int) -> None:
    if holder.active_turns and state.count:
        state.count -= 1
        if not state.count:
            log(battle, Line.END, holder, this)


@on((Event.MODIFY_ATK, Event.MODIFY_SPE), Ability.SLOW_START)
def drag_feet(battle: Battle, state: EffectState) -> None:
    if state.count:
        multiply(battle, 0.5)


@on(Event.END, Ability.SLOW_START)
def end_slow_start(battle: Battle, holder: Mon, this: int) -> None:
    if not holder.being_called_back:
        log(battle, Line.END, holder, this, Word.SILENT)
