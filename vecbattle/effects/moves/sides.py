"""Entry hazards, screens and the other conditions of a side, and the moves that clear them."""

from typing import Annotated

from vecbattle.dex.events import Event, Scope
from vecbattle.dex.ids import Ability, Cond, Item, Move, Stat, Type
from vecbattle.dex.layout import Category, MoveData
from vecbattle.dex.stages import drops_in, stages, without_drops
from vecbattle.dex.tables import DEX
from vecbattle.dex.variants import SHAPE
from vecbattle.effects.common import extended_by, is_plain_move, log_activation, multiplies, says
from vecbattle.effects.registry import Setting, idle, on
from vecbattle.engine.events.dispatch import multiply
from vecbattle.engine.events.effect_states import link, unlink
from vecbattle.engine.field.conditions import add_side_condition, clear_terrain, remove_side_condition
from vecbattle.engine.moves.hit_checks import GUARDS
from vecbattle.engine.pokemon.boosts import boost
from vecbattle.engine.pokemon.conditions import inflict_status, remove_volatile
from vecbattle.engine.pokemon.health import hurt
from vecbattle.engine.pokemon.types import effectiveness, has_type, is_grounded
from vecbattle.engine.state.battle import NOBODY, Battle, ConditionList, EffectState, Mon, Side, side_at
from vecbattle.engine.state.groups import (
    actives,
    each_side,
    foe_side,
    foe_sides,
    in_slot,
    is_ally,
    is_doubles,
    side_of,
    team_of,
)
from vecbattle.engine.state.log import log
from vecbattle.engine.state.outcomes import BLOCKED, FAILED, ok_if
from vecbattle.engine.state.queries import each_condition, has_volatile, passes_substitute, side_has, was_critical
from vecbattle.engine.state.records import Line, because, of, on_side, titled
from vecbattle.engine.state.suppression import has_item, is_snow, weather
from vecbattle.jit import Array, Struct, compiled, inlined, local

_HAZARDS = (Cond.SPIKES, Cond.TOXIC_SPIKES, Cond.STEALTH_ROCK, Cond.STICKY_WEB, Cond.G_MAX_STEELSURGE)
SCREENS = (Cond.REFLECT, Cond.LIGHT_SCREEN, Cond.AURORA_VEIL)

for _condition in (Cond.LIGHT_SCREEN, Cond.AURORA_VEIL, Cond.TAILWIND, Cond.LUCKY_CHANT):
    says(Event.SIDE_START, _condition, Line.SIDESTART, titled(_condition))
    says(Event.SIDE_END, _condition, Line.SIDEEND, titled(_condition))
for _condition in (Cond.REFLECT, Cond.MIST, Cond.SAFEGUARD, Cond.FIRE_PLEDGE, Cond.GRASS_PLEDGE, Cond.WATER_PLEDGE):
    says(Event.SIDE_START, _condition, Line.SIDESTART)
    says(Event.SIDE_END, _condition, Line.SIDEEND)
for _condition in (Cond.STEALTH_ROCK, Cond.STICKY_WEB):
    says(Event.SIDE_START, _condition, Line.SIDESTART, titled(_condition))

extended_by(Item.LIGHT_CLAY, *SCREENS)
multiplies(Event.MODIFY_SPE, 2, Cond.TAILWIND)
idle(Event.DURATION_CALLBACK, Cond.TAILWIND, Cond.SAFEGUARD, because="for a fan-made ability")


@inlined
def hazard_layers(state: EffectState) -> int:
    """Of Spikes and Toxic Spikes. Any other side condition has 0."""
    return state.count


@inlined
def set_hazard_layers(state: EffectState, layers: int) -> None:
    state.count = layers


@on((Event.SIDE_START, Event.SIDE_RESTART), {Cond.SPIKES: 3, Cond.TOXIC_SPIKES: 2})
def add_layer(battle: Battle, state: EffectState, this: int, most: Setting) -> int | None:
    if state.count == most:
        return FAILED
    state.count += 1
    log(battle, Line.SIDESTART, NOBODY, on_side(state.side), this if this == Cond.SPIKES else titled(this))


@compiled
def steps_on_hazards(battle: Battle, mon: Mon) -> bool:
    return is_grounded(battle, mon) and not has_item(battle, mon, Item.HEAVY_DUTY_BOOTS)


@on(Event.SWITCH_IN, Cond.SPIKES)
def prick(battle: Battle, holder: Mon, state: EffectState) -> None:
    if steps_on_hazards(battle, holder):
        hurt(battle, holder, holder.max_hp // (10 - 2 * state.count))


@on(Event.SWITCH_IN, Cond.STEALTH_ROCK)
def dig_in(battle: Battle, holder: Mon) -> None:
    if not has_item(battle, holder, Item.HEAVY_DUTY_BOOTS):
        steps = effectiveness(battle, holder, DEX.moves[Move.STEALTH_ROCK])
        hurt(battle, holder, holder.max_hp << 6 + steps >> 9)  # an eighth, doubled or halved for each step


@on(Event.SWITCH_IN, Cond.STICKY_WEB)
def entangle(battle: Battle, holder: Mon) -> None:
    if steps_on_hazards(battle, holder):
        log_activation(battle, holder)
        boost(battle, holder, stages(Stat.SPE, -1), in_slot(battle, foe_side(battle, holder), 0), Move.STICKY_WEB)


@on(Event.SWITCH_IN, Cond.TOXIC_SPIKES)
def poison_or_be_absorbed(battle: Battle, holder: Mon, state: EffectState, this: int) -> None:
    if has_type(battle, holder, Type.POISON) and is_grounded(battle, holder):
        log(battle, Line.SIDEEND, NOBODY, on_side(holder.side), titled(this), of(holder))
        remove_side_condition(battle, side_of(battle, holder), this)
    elif steps_on_hazards(battle, holder) and not has_type(battle, holder, Type.STEEL):
        inflict_status(
            battle, holder, Cond.TOXIC if state.count > 1 else Cond.POISON, in_slot(battle, foe_side(battle, holder), 0)
        )


@on((Event.AFTER_HIT, Event.AFTER_SUB_DAMAGE), {Move.CEASELESS_EDGE: Cond.SPIKES, Move.STONE_AXE: Cond.STEALTH_ROCK})
def leave_splinters(battle: Battle, move: MoveData, attacker: Mon, defender: Mon, hazard: Setting) -> None:
    if attacker.hp and not move.sheer_forced:
        for side in foe_sides(battle, attacker):
            add_side_condition(battle, side, hazard, defender)


@compiled
def _clear_hazards(battle: Battle, side: Side, by: Mon = NOBODY, cause: int = 0, spared: int = 0) -> bool:
    cleared = False
    for hazard in _HAZARDS:
        if hazard != spared and remove_side_condition(battle, side, hazard):
            log(
                battle,
                Line.SIDEEND,
                NOBODY,
                on_side(side.index),
                hazard,
                because(cause),
                of(by),
            )
            cleared = True
    return cleared


@compiled
def shake_loose(battle: Battle, mon: Mon, cause: int, spared: int = 0) -> None:
    if remove_volatile(battle, mon, Cond.LEECH_SEED):
        log(battle, Line.END, mon, Cond.LEECH_SEED, because(cause), of(mon))
    _clear_hazards(battle, side_of(battle, mon), mon, cause, spared)
    remove_volatile(battle, mon, Cond.PARTIALLY_TRAPPED)


@on(Event.AFTER_HIT, Move.RAPID_SPIN, Move.MORTAL_SPIN)
def spin_free(battle: Battle, this: int, move: MoveData, attacker: Mon) -> None:
    if not move.sheer_forced:
        shake_loose(battle, attacker, this)


@on(Event.AFTER_SUB_DAMAGE, Move.RAPID_SPIN, Move.MORTAL_SPIN)
def spin_free_if_standing(battle: Battle, this: int, move: MoveData, attacker: Mon) -> None:
    if attacker.hp:
        spin_free(battle, this, move, attacker)


@compiled
def clear_both_sides(battle: Battle, targeted: Side, user: Mon, cause: int, spared: int = 0) -> bool:
    """Of hazards, and the targeted one of screens and veils too. Says whether there was a hazard."""
    for condition in (Cond.REFLECT, Cond.LIGHT_SCREEN, Cond.AURORA_VEIL, Cond.SAFEGUARD, Cond.MIST):
        remove_side_condition(battle, targeted, condition)
    cleared = _clear_hazards(battle, targeted, user, cause, spared)
    cleared = _clear_hazards(battle, side_of(battle, user), user, cause, spared) or cleared
    return cleared


@inlined
def lower_evasion(battle: Battle, move: MoveData, attacker: Mon, defender: Mon) -> bool:
    exposed = passes_substitute(move) or not has_volatile(battle, defender, Cond.SUBSTITUTE)
    return exposed and boost(battle, defender, stages(Stat.EVASION, -1), attacker)


@on(Event.HIT, Move.DEFOG)
def blow_clear(battle: Battle, move: MoveData, attacker: Mon, defender: Mon) -> int:
    changed = lower_evasion(battle, move, attacker, defender)
    cleared = clear_both_sides(battle, side_of(battle, defender), attacker, move.id)
    clear_terrain(battle)
    return ok_if(cleared or changed)


@on(Event.HIT, Move.TIDY_UP)
def tidy_up(battle: Battle, attacker: Mon) -> int:
    tidied = False
    for mon in actives(battle):
        tidied = remove_volatile(battle, mon, Cond.SUBSTITUTE) or tidied
    tidied = _clear_hazards(battle, side_of(battle, attacker)) or tidied
    for side in foe_sides(battle, attacker):
        tidied = _clear_hazards(battle, side) or tidied
    if tidied:
        log_activation(battle, attacker)
    return ok_if(boost(battle, attacker, stages(Stat.ATK, 1, Stat.SPE, 1), attacker, by_self=True) or tidied)


@compiled
def _move_conditions(battle: Battle, old: ConditionList, new: ConditionList, side: int) -> None:
    for place in each_condition(battle, old):
        if battle.conditions[place].effect not in GUARDS:
            unlink(battle, old, place)
            link(battle, new, place)
            battle.conditions[place].side = side


_NEXT_COURT = (3, 2, 0, 1)  # by side, in a free-for-all


class _Lifted(Struct):
    conditions: Annotated[Array[ConditionList], 4]


@on(Event.HIT_FIELD, Move.COURT_CHANGE)
def change_courts(battle: Battle, attacker: Mon) -> int | None:
    lifted, found = local(_Lifted), False
    for side in each_side(battle):
        _move_conditions(battle, side.conditions, lifted.conditions[side.index], side.index)
        found = found or lifted.conditions[side.index].first != 0
    if not found:
        return FAILED
    for side in each_side(battle):
        heir = side_at(battle, _NEXT_COURT[side.index] if SHAPE.is_free_for_all else side.index ^ 1)
        _move_conditions(battle, lifted.conditions[side.index], heir.conditions, heir.index)
    log(battle, Line.SWAPSIDECONDITIONS)
    log_activation(battle, attacker)


@on(Event.TRY, Move.AURORA_VEIL)
def need_snow(battle: Battle) -> int:
    return ok_if(is_snow(weather(battle)))


@inlined
def screen_against(move: MoveData) -> int:
    return Cond.REFLECT if move.category == Category.PHYSICAL else Cond.LIGHT_SCREEN


@inlined
def is_screened(state: EffectState, move: MoveData, attacker: Mon, defender: Mon) -> bool:
    covered = team_of(defender.side) == team_of(state.side) and defender != attacker
    return covered and not move.infiltrates and not was_critical(move, defender)


@on(Event.MODIFY_DAMAGE, *SCREENS, scope=Scope.ANY)
def screen(battle: Battle, state: EffectState, this: int, move: MoveData, attacker: Mon, defender: Mon) -> None:
    if not is_screened(state, move, attacker, defender):
        return
    fitting = screen_against(move)
    if this == fitting or (this == Cond.AURORA_VEIL and not side_has(battle, side_of(battle, defender), fitting)):
        multiply(battle, 2732 / 4096 if is_doubles(battle) else 0.5)


@on(Event.TRY_HIT, Move.BRICK_BREAK, Move.PSYCHIC_FANGS, Move.RAGING_BULL)
def shatter_screens(battle: Battle, defender: Mon) -> None:
    for condition in SCREENS:
        remove_side_condition(battle, side_of(battle, defender), condition)


@inlined
def _is_stopped_by_veil(move: MoveData, target: Mon, source: Mon) -> bool:
    return source.id != 0 and source != target and not (move.infiltrates and not is_ally(target, source))


@on(Event.TRY_BOOST, Cond.MIST)
def keep_stats(battle: Battle, move: MoveData, target: Mon, source: Mon, changes: int) -> int | None:
    if drops_in(changes) and _is_stopped_by_veil(move, target, source):
        if not move.secondary_count:
            log_activation(battle, target)
        return without_drops(changes)


@on(Event.SET_STATUS, Cond.SAFEGUARD)
def guard_from_status(battle: Battle, move: MoveData, target: Mon, source: Mon, cause: int) -> int | None:
    if cause != Cond.YAWN and _is_stopped_by_veil(move, target, source):
        if cause in (Cond.SYNCHRONIZE, Ability.SYNCHRONIZE) or is_plain_move(move):
            log_activation(battle, target)
        return BLOCKED


@on(Event.TRY_ADD_VOLATILE, Cond.SAFEGUARD)
def guard_from_daze(battle: Battle, move: MoveData, target: Mon, source: Mon, cause: int, condition: int) -> int | None:
    return guard_from_status(battle, move, target, source, cause) if condition in (Cond.CONFUSION, Cond.YAWN) else None
