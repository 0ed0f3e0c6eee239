"""Abilities that act as their holder comes in or goes out."""

from enum import IntEnum

from vecbattle.dex.events import Event, Scope
from vecbattle.dex.ids import Ability, Cond, Item, Move, Stat, Type
from vecbattle.dex.layout import Category, MoveData
from vecbattle.dex.stages import stages
from vecbattle.dex.tables import DEX
from vecbattle.dex.variants import MECHANICS
from vecbattle.effects.common import has_started, has_typed_name, log_activation, says, set_started, slot_name
from vecbattle.effects.moves.identity import is_shielded
from vecbattle.effects.moves.sides import SCREENS
from vecbattle.effects.moves.stats import copy_stages
from vecbattle.effects.registry import Setting, on
from vecbattle.engine.events.speed_sort import by_speed
from vecbattle.engine.field.conditions import remove_side_condition
from vecbattle.engine.pokemon.abilities import break_illusion, end_ability, is_permanent, set_ability, start_ability
from vecbattle.engine.pokemon.boosts import boost
from vecbattle.engine.pokemon.conditions import clear_status, try_trap
from vecbattle.engine.pokemon.health import heal, restore_hp
from vecbattle.engine.pokemon.set_powers import hidden_power_type
from vecbattle.engine.pokemon.stats import staged_stat
from vecbattle.engine.pokemon.types import each_type, grounding, has_type, type_bits, types_of
from vecbattle.engine.queue import will_switch
from vecbattle.engine.state.accessors import is_ending, set_ending
from vecbattle.engine.state.battle import Battle, EffectState, Mon, Secrecy, Side
from vecbattle.engine.state.gimmicks import base_max_hp
from vecbattle.engine.state.groups import (
    actives,
    adjacent_allies,
    adjacent_foes,
    are_adjacent,
    draw_member,
    foe_group,
    foe_sides,
    foes,
    joined,
    members,
    partner_of,
    side_of,
    slot_group,
)
from vecbattle.engine.state.log import log
from vecbattle.engine.state.outcomes import OK
from vecbattle.engine.state.queries import has_volatile, move_slots, side_has
from vecbattle.engine.state.records import Line, Word, because, health, of, titled
from vecbattle.engine.state.rng import draw
from vecbattle.engine.state.suppression import has_ability, has_item, mold_is_broken
from vecbattle.jit import clear, compiled, inlined


class Once(IntEnum):
    """Bits of `Mon.once_used`."""

    SWORD, SHIELD, SYRUP, BOND = 1, 2, 4, 8


@inlined
def use_once(mon: Mon, which: int) -> bool:
    unused = not mon.once_used & which
    mon.once_used |= which
    return unused


for _ability in (
    Ability.AURA_BREAK,
    Ability.COMATOSE,
    Ability.MOLD_BREAKER,
    Ability.PRESSURE,
    Ability.TERAVOLT,
    Ability.TURBOBLAZE,
):
    says(Event.START, _ability, Line.ABILITY)


@on(Event.START, Ability.BEADS_OF_RUIN, Ability.SWORD_OF_RUIN, Ability.TABLETS_OF_RUIN, Ability.VESSEL_OF_RUIN)
@on(Event.START, Ability.DARK_AURA, Ability.FAIRY_AURA)
def announce_unless_ignored(battle: Battle, holder: Mon, this: int) -> None:
    if not mold_is_broken(battle, holder):
        log(battle, Line.ABILITY, holder, this)


@compiled
def lower_foes(battle: Battle, holder: Mon, group: int, stat: int) -> None:
    for foe in members(battle, group):
        if has_volatile(battle, foe, Cond.SUBSTITUTE):
            log(battle, Line.IMMUNE, foe)
        else:
            boost(battle, foe, stages(stat, -1), holder, secondary=True)


@on(Event.START, Ability.INTIMIDATE)
def intimidate(battle: Battle, holder: Mon, this: int) -> None:
    if adjacent_foes(battle, holder):
        log(battle, Line.ABILITY, holder, this, Word.BOOST)
        lower_foes(battle, holder, adjacent_foes(battle, holder), Stat.ATK)


@on(Event.START, Ability.SUPERSWEET_SYRUP)
def spread_syrup(battle: Battle, holder: Mon, this: int) -> None:
    if use_once(holder, Once.SYRUP):
        log(battle, Line.ABILITY, holder, this)
        lower_foes(battle, holder, adjacent_foes(battle, holder), Stat.EVASION)


@on(Event.START, {Ability.INTREPID_SWORD: Stat.ATK, Ability.DAUNTLESS_SHIELD: Stat.DEF})
def rise_once(battle: Battle, holder: Mon, stat: Setting) -> None:
    if use_once(holder, Once.SWORD if stat == Stat.ATK else Once.SHIELD):
        boost(battle, holder, stages(stat, 1), holder)


@on(Event.START, Ability.DOWNLOAD)
def target_weaker_defense(battle: Battle, holder: Mon) -> None:
    raise_better_attack(battle, holder, foe_group(battle, holder))


@compiled
def raise_better_attack(battle: Battle, holder: Mon, against: int) -> None:
    defense, special_defense = 0, 0
    for foe in members(battle, against):
        defense += staged_stat(battle, foe, Stat.DEF)
        special_defense += staged_stat(battle, foe, Stat.SPD)
    if defense or special_defense:
        boost(battle, holder, stages(Stat.SPA if defense >= special_defense else Stat.ATK, 1), holder)


@compiled
def is_threat(battle: Battle, mon: Mon, move: MoveData, attacking: int) -> bool:
    types, steps = types_of(battle, mon), 0
    for defending in each_type(types):
        steps += DEX.matchups[attacking][defending]
    return move.category != Category.STATUS and (
        move.ohko or (steps > 0 and not type_bits(types) & DEX.immune_types[attacking])
    )


@on(Event.START, Ability.ANTICIPATION)
def shudder(battle: Battle, holder: Mon, this: int) -> None:
    for foe in foes(battle, holder):
        for slot in move_slots(foe):
            move = DEX.moves[slot.move]
            if is_threat(battle, holder, move, hidden_power_type(foe) if move.id == Move.HIDDEN_POWER else move.type):
                log(battle, Line.ABILITY, holder, this)
                return


@inlined
def _feared_power(foe: Mon, move: MoveData, knockout_power: int) -> int:
    if MECHANICS.hidden_power_varies and has_typed_name(foe, move.id):
        return 70
    if move.ohko or move.id in (Move.COUNTER, Move.METAL_BURST, Move.MIRROR_COAT):
        return knockout_power if move.ohko else 120
    return 80 if move.power <= 1 and move.category in (Category.PHYSICAL, Category.SPECIAL) else move.power


@compiled
def warn_of_strongest_move(battle: Battle, holder: Mon, knockout_power: int, names_foe: bool) -> None:
    strongest, count = 1, 0
    for foe in foes(battle, holder):
        for slot in move_slots(foe):
            if (power := _feared_power(foe, DEX.moves[slot.move], knockout_power)) >= strongest:
                strongest, count = power, count + 1 if power == strongest else 1
    left = draw(battle, count) + 1 if count else 0
    for foe in foes(battle, holder):
        for slot in move_slots(foe):
            left -= int(_feared_power(foe, DEX.moves[slot.move], knockout_power) == strongest)
            if count and not left:
                named = of(foe) if names_foe else 0
                log(battle, Line.ACTIVATE, holder, titled(Ability.FOREWARN), slot_name(foe, slot.move), named)
                return


@on(Event.START, Ability.FOREWARN)
def forewarn(battle: Battle, holder: Mon) -> None:
    warn_of_strongest_move(battle, holder, 150, True)


@on(Event.START, Ability.FRISK)
def frisk(battle: Battle, holder: Mon, this: int) -> None:
    for foe in foes(battle, holder):
        if foe.item:
            log(battle, Line.ITEM, foe, foe.item, because(this), of(holder))


@compiled
def _clean_screen(battle: Battle, holder: Mon, side: Side, screen: int, announced: bool) -> bool:
    if not announced and side_has(battle, side, screen):
        log_activation(battle, holder)
    return remove_side_condition(battle, side, screen) or announced


@on(Event.START, Ability.SCREEN_CLEANER)
def clean_screens(battle: Battle, holder: Mon) -> None:
    announced = False
    for condition in SCREENS:
        announced = _clean_screen(battle, holder, side_of(battle, holder), condition, announced)
        for side in foe_sides(battle, holder):
            announced = _clean_screen(battle, holder, side, condition, announced)


@on(Event.START, Ability.COSTAR)
def copy_partner(battle: Battle, holder: Mon, this: int) -> None:
    partner = partner_of(battle, holder)
    if partner.id:
        copy_stages(battle, this, holder, partner)


@on(Event.START, Ability.CURIOUS_MEDICINE)
def reset_partner(battle: Battle, holder: Mon, this: int) -> None:
    for partner in members(battle, adjacent_allies(battle, holder)):
        clear(partner.boosts)
        log(battle, Line.CLEARBOOST, partner, because(this), of(holder))


@on(Event.START, Ability.HOSPITALITY)
def welcome_partner(battle: Battle, holder: Mon) -> None:
    for partner in members(battle, adjacent_allies(battle, holder)):
        heal(battle, partner, base_max_hp(battle, partner) // 4, holder)


@inlined
def begin_seeking(battle: Battle, holder: Mon, state: EffectState) -> None:
    set_started(state, not is_shielded(battle, holder))
    for foe in members(battle, adjacent_foes(battle, holder)):
        if foe.ability == Ability.NO_ABILITY:
            set_started(state, False)


@on(Event.START, Ability.TRACE)
def start_tracing(battle: Battle, holder: Mon, state: EffectState) -> None:
    begin_seeking(battle, holder, state)
    trace(battle, holder, state)


@on(Event.UPDATE, Ability.TRACE)
def trace(battle: Battle, holder: Mon, state: EffectState) -> None:
    models = 0
    for foe in members(battle, adjacent_foes(battle, holder)):
        if has_started(state) and not DEX.effects[foe.ability].no_trace and foe.ability != Ability.NO_ABILITY:
            models = joined(models, foe)
    if models:
        model = draw_member(battle, models)
        set_ability(battle, holder, model.ability, model)


@on(Event.SWITCH_IN, Ability.NEUTRALIZING_GAS)
def release_gas(battle: Battle, holder: Mon, this: int) -> None:
    log(battle, Line.ABILITY, holder, this)
    for mon in actives(battle):
        if not is_shielded(battle, mon) and not has_volatile(battle, mon, Cond.COMMANDING):
            break_illusion(battle, mon)
            if mon.ability in (Ability.DESOLATE_LAND, Ability.PRIMORDIAL_SEA, Ability.DELTA_STREAM):
                end_ability(battle, mon)


@on(Event.END, Ability.NEUTRALIZING_GAS)
def clear_the_air(battle: Battle, holder: Mon, state: EffectState, this: int) -> None:
    if holder.transformed:
        return
    for mon in actives(battle):
        if mon != holder and has_ability(battle, mon, this):
            return
    log(battle, Line.END, holder, titled(this))
    if is_ending(holder.ability_state):
        return
    set_ending(state, True)
    for mon in members(battle, by_speed(battle, battle.on_field)):
        if mon != holder and not is_permanent(mon.ability) and not has_item(battle, mon, Item.ABILITY_SHIELD):
            start_ability(battle, mon)
            if mon.ability == Ability.GLUTTONY:
                set_started(mon.ability_state, False)


@on(Event.SWITCH_OUT, Ability.REGENERATOR)
def regenerate(battle: Battle, holder: Mon, this: int) -> None:
    if restore_hp(holder, base_max_hp(battle, holder) // 3) and MECHANICS.shows_regenerator:
        log(battle, Line.HEAL, holder, health(holder), because(this), Word.SILENT)


@on(Event.SWITCH_OUT, Ability.NATURAL_CURE)
def cure_on_leaving(battle: Battle, holder: Mon, this: int) -> None:
    if holder.status:
        if holder.cure_shown >= 0:
            log(battle, Line.CURESTATUS, holder, holder.status, because(this), Word.SILENT)
        holder.cure_shown = 1 if holder.cure_shown >= 0 else 0
        clear_status(battle, holder)


@compiled
def _might_cure_naturally(mon: Mon) -> bool:
    """Whether a foe who knows only the species is left in doubt."""
    slots = DEX.species[mon.species].abilities
    return Ability.NATURAL_CURE in (slots[0], slots[1], slots[2], slots[3]) and (slots[1] != 0 or slots[2] != 0)


@on(Event.CHECK_SHOW, Ability.NATURAL_CURE)
def hide_which_was_cured(battle: Battle, holder: Mon, this: int) -> None:
    """If two leave and only one of them is cured, the foe must not learn which."""
    cured, uncured = 0, 0
    for mon in members(battle, 0 if holder.cure_shown else slot_group(side_of(battle, holder))):
        if (
            mon.status
            and mon.cure_shown <= 0
            and _might_cure_naturally(mon)
            and (mon == holder or will_switch(battle, mon))
        ):
            if has_ability(battle, mon, this):
                cured = joined(cured, mon)
            else:
                uncured += 1
    for mon in members(battle, cured):
        mon.cure_shown = -1 if uncured else 1


@inlined
def _is_held_by(battle: Battle, mon: Mon, ability: int, type_known: bool) -> bool:
    if ability == Ability.ARENA_TRAP:
        return grounding(battle, mon, not type_known) == OK
    if ability == Ability.MAGNET_PULL:
        return not type_known or has_type(battle, mon, Type.STEEL)
    return not has_ability(battle, mon, Ability.SHADOW_TAG)


@on(Event.TRAP_POKEMON, Ability.ARENA_TRAP, Ability.MAGNET_PULL, Ability.SHADOW_TAG, scope=Scope.FOE)
def hold_foe(battle: Battle, holder: Mon, this: int, target: Mon) -> None:
    if are_adjacent(holder, target) and _is_held_by(battle, target, this, True):
        try_trap(battle, target, Secrecy.SECRETLY)


@on(Event.MAYBE_TRAP_POKEMON, Ability.ARENA_TRAP, Ability.MAGNET_PULL, Ability.SHADOW_TAG, scope=Scope.FOE)
def seem_to_hold_foe(battle: Battle, holder: Mon, this: int, target: Mon, source: Mon) -> None:
    if are_adjacent(source if source.id else holder, target) and _is_held_by(battle, target, this, target.known_type):
        target.maybe_trapped = True
