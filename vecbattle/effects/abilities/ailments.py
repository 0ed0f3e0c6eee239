"""Abilities that prevent, cure or pass on statuses and other conditions."""

from vecbattle.dex.events import Event, Scope
from vecbattle.dex.ids import Ability, Cond, Move, Species, Type
from vecbattle.dex.layout import MoveData
from vecbattle.effects.common import is_plain_move, log_activation, log_immunity
from vecbattle.effects.moves.requirements import is_asleep
from vecbattle.effects.registry import Setting, on
from vecbattle.engine.pokemon.conditions import add_volatile, cure_status, inflict_status, remove_volatile
from vecbattle.engine.pokemon.health import hurt
from vecbattle.engine.pokemon.types import has_type
from vecbattle.engine.state.battle import Battle, Mon
from vecbattle.engine.state.gimmicks import base_max_hp
from vecbattle.engine.state.groups import adjacent_allies, allies, foes, members
from vecbattle.engine.state.log import log
from vecbattle.engine.state.outcomes import BLOCKED, FAILED
from vecbattle.engine.state.queries import aims_at_status, has_volatile, is_move, is_poison
from vecbattle.engine.state.records import Line, because, of, titled
from vecbattle.engine.state.rng import chance
from vecbattle.engine.state.suppression import in_rain, in_sun
from vecbattle.jit import compiled, inlined

_WARDED_STATUSES = {
    Ability.IMMUNITY: Cond.POISON,
    Ability.INSOMNIA: Cond.SLEEP,
    Ability.LIMBER: Cond.PARALYSIS,
    Ability.PASTEL_VEIL: Cond.POISON,
    Ability.THERMAL_EXCHANGE: Cond.BURN,
    Ability.VITAL_SPIRIT: Cond.SLEEP,
    Ability.WATER_BUBBLE: Cond.BURN,
    Ability.WATER_VEIL: Cond.BURN,
}
_GENERAL_WARDS = (Ability.LEAF_GUARD, Ability.PURIFYING_SALT, Ability.SHIELDS_DOWN)


@inlined
def _is_kind(status: int, kind: int) -> bool:
    return status == kind or (status == Cond.TOXIC and kind == Cond.POISON)


@inlined
def _is_warding(battle: Battle, holder: Mon, ability: int) -> bool:
    if ability == Ability.SHIELDS_DOWN:
        return holder.species == Species.MINIOR_METEOR and not holder.transformed
    return ability != Ability.LEAF_GUARD or in_sun(battle, holder)


@on(Event.SET_STATUS, _WARDED_STATUSES, *_GENERAL_WARDS, Ability.COMATOSE)
def ward_status(battle: Battle, holder: Mon, this: int, cause: int, status: int, only: Setting) -> int | None:
    if (not only or _is_kind(status, only)) and _is_warding(battle, holder, this):
        if aims_at_status(battle, cause):
            log_immunity(battle, holder)
        return FAILED


@on(Event.TRY_ADD_VOLATILE, Ability.INSOMNIA, Ability.VITAL_SPIRIT, *_GENERAL_WARDS)
def ward_yawn(battle: Battle, holder: Mon, this: int, condition: int) -> int | None:
    if condition == Cond.YAWN and _is_warding(battle, holder, this):
        log_immunity(battle, holder)
        return BLOCKED


@on(Event.UPDATE, _WARDED_STATUSES, {Ability.MAGMA_ARMOR: Cond.FREEZE}, when_afflicted=True)
def shake_off_status(battle: Battle, holder: Mon, kind: Setting) -> None:
    if _is_kind(holder.status, kind):
        log_activation(battle, holder)
        cure_status(battle, holder)


@on(Event.IMMUNITY, {Ability.MAGMA_ARMOR: Cond.FREEZE, Ability.OBLIVIOUS: Cond.ATTRACT})
def be_immune_to(condition: int, warded: Setting) -> int | None:
    return FAILED if condition == warded else None


@on(
    Event.TRY_ADD_VOLATILE,
    {Ability.INNER_FOCUS: Cond.FLINCH, Cond.FOCUS_PUNCH: Cond.FLINCH, Ability.OWN_TEMPO: Cond.CONFUSION},
)
def ward_quietly(condition: int, warded: Setting) -> int | None:
    return BLOCKED if condition == warded else None


@on(Event.HIT, Ability.OWN_TEMPO)
def show_tempo(battle: Battle, holder: Mon, this: int, move: MoveData) -> None:
    if move.hit_effect.condition == Cond.CONFUSION:
        log(battle, Line.IMMUNE, holder, Cond.CONFUSION, because(this))


@compiled
def _shake_off(battle: Battle, holder: Mon, condition: int) -> bool:
    present = has_volatile(battle, holder, condition)
    if present:
        log_activation(battle, holder)
        remove_volatile(battle, holder, condition)
    return present


@on(Event.UPDATE, Ability.OWN_TEMPO, when_afflicted=True)
def regain_tempo(battle: Battle, holder: Mon) -> None:
    _shake_off(battle, holder, Cond.CONFUSION)


@on(Event.UPDATE, Ability.OBLIVIOUS, when_afflicted=True)
def lose_interest(battle: Battle, holder: Mon, this: int) -> None:
    if _shake_off(battle, holder, Cond.ATTRACT):
        log(battle, Line.END, holder, titled(Move.ATTRACT), because(this))
    _shake_off(battle, holder, Cond.TAUNT)


@inlined
def log_veil(battle: Battle, holder: Mon, protected: Mon) -> None:
    log(battle, Line.BLOCK, protected, titled(battle.effect), of(holder))


MENTAL_CONDITIONS = (Cond.ATTRACT, Cond.TAUNT, Cond.ENCORE, Cond.TORMENT, Cond.DISABLE, Cond.HEAL_BLOCK)


@on(Event.TRY_ADD_VOLATILE, Ability.AROMA_VEIL, scope=Scope.ALLY)
def veil_minds(battle: Battle, holder: Mon, target: Mon, cause: int, condition: int) -> int | None:
    if condition in MENTAL_CONDITIONS:
        if is_move(cause):
            log_veil(battle, holder, target)
        return BLOCKED


@on((Event.SET_STATUS, Event.TRY_ADD_VOLATILE), Ability.SWEET_VEIL, scope=Scope.ALLY)
@on(Event.TRY_ADD_VOLATILE, Ability.FLOWER_VEIL, scope=Scope.ALLY)
def veil_from_sleep(battle: Battle, holder: Mon, this: int, target: Mon, condition: int) -> int | None:
    if condition in (Cond.SLEEP, Cond.YAWN) and (this == Ability.SWEET_VEIL or has_type(battle, target, Type.GRASS)):
        log_veil(battle, holder, target)
        return BLOCKED


@on(Event.SET_STATUS, Ability.FLOWER_VEIL, scope=Scope.ALLY)
def veil_grass(battle: Battle, holder: Mon, move: MoveData, target: Mon, source: Mon, cause: int) -> int | None:
    if source != target and cause != Cond.YAWN and has_type(battle, target, Type.GRASS):
        if is_plain_move(move):
            log_veil(battle, holder, target)
        return BLOCKED


@on(Event.SET_STATUS, Ability.PASTEL_VEIL, scope=Scope.ALLY)
def veil_from_poison(battle: Battle, holder: Mon, target: Mon, cause: int, status: int) -> int | None:
    if is_poison(status):
        if aims_at_status(battle, cause):
            log_veil(battle, holder, target)
        return FAILED


@on(Event.START, Ability.PASTEL_VEIL)
@on(Event.SWITCH_IN, Ability.PASTEL_VEIL, scope=Scope.ANY)
def cure_allies_poison(battle: Battle, holder: Mon) -> None:
    for ally in allies(battle, holder):
        if is_poison(ally.status):
            log_activation(battle, holder)
            cure_status(battle, ally)


@on(Event.RESIDUAL, Ability.HEALER)
def tend_partner(battle: Battle, holder: Mon) -> None:
    for partner in members(battle, adjacent_allies(battle, holder)):
        if partner.status and chance(battle, 3, 10):
            log_activation(battle, holder)
            cure_status(battle, partner)


@on(Event.RESIDUAL, Ability.HYDRATION, Ability.SHED_SKIN)
def recover_by_itself(battle: Battle, holder: Mon, this: int) -> None:
    if holder.status and (
        in_rain(battle, holder) if this == Ability.HYDRATION else holder.hp and chance(battle, 33, 100)
    ):
        log_activation(battle, holder)
        cure_status(battle, holder)


@on(Event.AFTER_SET_STATUS, Ability.SYNCHRONIZE)
def pass_status_back(battle: Battle, holder: Mon, source: Mon, cause: int, status: int) -> None:
    if source != holder and cause != Cond.TOXIC_SPIKES and status not in (Cond.SLEEP, Cond.FREEZE):
        log_activation(battle, holder)
        inflict_status(battle, source, status, holder, Cond.SYNCHRONIZE)


@on(Event.AFTER_SET_STATUS, Ability.POISON_PUPPETEER, scope=Scope.ANY)
def confuse_the_poisoned(battle: Battle, holder: Mon, target: Mon, source: Mon, cause: int, status: int) -> None:
    if source == holder != target and holder.base_species == Species.PECHARUNT and is_move(cause) and is_poison(status):
        add_volatile(battle, target, Cond.CONFUSION, holder)


@on(Event.RESIDUAL, Ability.BAD_DREAMS)
def haunt_sleepers(battle: Battle, holder: Mon) -> None:
    for foe in foes(battle, holder):
        if holder.hp and is_asleep(battle, foe):
            hurt(battle, foe, base_max_hp(battle, foe) // 8, holder)
