"""Conditions that keep a Pokémon from switching out."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Ability, Cond, Item, Move, Stat
from vecbattle.dex.layout import MoveData
from vecbattle.dex.stages import stages
from vecbattle.dex.variants import MECHANICS
from vecbattle.effects.common import log_activation, says
from vecbattle.effects.registry import Setting, on
from vecbattle.engine.pokemon.boosts import boost
from vecbattle.engine.pokemon.conditions import drop_volatile, hold_in_place, try_trap
from vecbattle.engine.pokemon.health import hurt
from vecbattle.engine.pokemon.types import type_shields_from
from vecbattle.engine.state.battle import Battle, EffectState, Mon
from vecbattle.engine.state.gimmicks import base_max_hp
from vecbattle.engine.state.log import log
from vecbattle.engine.state.outcomes import BLOCKED, ok_if
from vecbattle.engine.state.queries import has_volatile, source_of, volatile
from vecbattle.engine.state.records import Line, Word, of, titled
from vecbattle.engine.state.rng import draw_between
from vecbattle.engine.state.suppression import has_item
from vecbattle.jit import compiled, inlined

_LASTING_BINDS = (Move.G_MAX_CENTIFERNO, Move.G_MAX_SANDBLAST)  # they hold after their user has left

says(Event.START, Cond.TRAPPED, Line.ACTIVATE, Word.TRAPPED)
says(Event.START, Cond.INGRAIN, Line.START, titled(Cond.INGRAIN))
says(Event.START, Cond.NO_RETREAT, Line.START, titled(Cond.NO_RETREAT))
says(Event.FIELD_START, Cond.FAIRY_LOCK, Line.FIELDACTIVATE, titled(Cond.FAIRY_LOCK))


@on(Event.TRAP_POKEMON, Cond.TRAPPED, Cond.INGRAIN, Cond.NO_RETREAT, Cond.FAIRY_LOCK)
def trap(battle: Battle, target: Mon) -> None:
    try_trap(battle, target)


@on(Event.HIT, Move.BLOCK, Move.MEAN_LOOK, Move.SPIDER_WEB)
def bar_escape(battle: Battle, this: int, attacker: Mon, defender: Mon) -> int:
    return hold_in_place(battle, defender, attacker, this)


@on(Event.HIT, Move.JAW_LOCK)
def lock_jaws(battle: Battle, this: int, attacker: Mon, defender: Mon) -> None:
    hold_in_place(battle, attacker, defender, this)
    hold_in_place(battle, defender, attacker, this)


@on(Event.SECONDARY_HIT, Move.SPIRIT_SHACKLE, Move.ANCHOR_SHOT)
@on(Event.HIT, Move.THOUSAND_WAVES)
def shackle(battle: Battle, move: MoveData, attacker: Mon, defender: Mon) -> None:
    if attacker.is_active:
        hold_in_place(battle, defender, attacker, move.id)


@on(Event.TRY, Move.NO_RETREAT)
def stand_ground_once(battle: Battle, move: MoveData, attacker: Mon) -> int:
    if has_volatile(battle, attacker, Cond.TRAPPED):
        move.hit_effect.condition = 0
    return ok_if(not has_volatile(battle, attacker, Cond.NO_RETREAT))


@on(Event.DRAG_OUT, Cond.INGRAIN, Ability.SUCTION_CUPS, Ability.GUARD_DOG)
def stay_put(battle: Battle, holder: Mon) -> int:
    log_activation(battle, holder)
    return BLOCKED


@on(Event.DURATION_CALLBACK, Cond.PARTIALLY_TRAPPED)
def binding_turns(battle: Battle, source: Mon) -> int:
    return 8 if has_item(battle, source, Item.GRIP_CLAW) else draw_between(battle, 5, 6)


@inlined
def set_binding_band(state: EffectState, held: bool) -> None:
    state.count = MECHANICS.binding_band_parts if held else MECHANICS.binding_parts


@on(Event.START, Cond.PARTIALLY_TRAPPED)
def bind(battle: Battle, holder: Mon, state: EffectState, source: Mon, cause: int) -> None:
    log(battle, Line.ACTIVATE, holder, titled(cause), of(source))
    set_binding_band(state, has_item(battle, source, Item.BINDING_BAND))


@compiled
def slip_binding(battle: Battle, mon: Mon) -> None:
    binding = volatile(battle, mon, Cond.PARTIALLY_TRAPPED).cause
    if drop_volatile(battle, mon, Cond.PARTIALLY_TRAPPED):
        log(battle, Line.END, mon, binding, Word.PARTIALLYTRAPPED, Word.SILENT)


@inlined
def _is_still_held(battle: Battle, state: EffectState) -> bool:
    binder = source_of(battle, state)
    return binder.is_active and binder.hp > 0 and binder.active_turns > 0


@on(Event.RESIDUAL, {Cond.PARTIALLY_TRAPPED: True})
def squeeze(battle: Battle, holder: Mon, state: EffectState, some_last: Setting) -> None:
    if _is_still_held(battle, state) or (some_last and state.cause in _LASTING_BINDS):
        hurt(battle, holder, base_max_hp(battle, holder) // state.count)
    else:
        slip_binding(battle, holder)


@on(Event.END, Cond.PARTIALLY_TRAPPED)
def unbind(battle: Battle, holder: Mon, state: EffectState) -> None:
    log(battle, Line.END, holder, state.cause, Word.PARTIALLYTRAPPED)


@on(Event.TRAP_POKEMON, Cond.PARTIALLY_TRAPPED, Cond.OCTOLOCK)
def hold_bound(battle: Battle, holder: Mon, state: EffectState) -> None:
    if source_of(battle, state).is_active or state.cause in _LASTING_BINDS:
        try_trap(battle, holder)


@on(Event.TRY_IMMUNITY, Move.OCTOLOCK)
def need_solid_target(battle: Battle, defender: Mon) -> int:
    return ok_if(not type_shields_from(battle, defender, Cond.TRAPPED))


@on(Event.RESIDUAL, Cond.OCTOLOCK)
def wear_down(battle: Battle, holder: Mon, state: EffectState, this: int) -> None:
    if _is_still_held(battle, state):
        boost(battle, holder, stages(Stat.DEF, -1, Stat.SPD, -1), source_of(battle, state), Move.OCTOLOCK)
    else:
        drop_volatile(battle, holder, this)
        log(battle, Line.END, holder, this, Word.PARTIALLYTRAPPED, Word.SILENT)
