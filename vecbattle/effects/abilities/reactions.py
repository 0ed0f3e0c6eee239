"""Abilities that answer a hit or a faint."""

from vecbattle.dex.events import Event, Scope
from vecbattle.dex.ids import Ability, Cond, Item, Move, Species, Stat, Type
from vecbattle.dex.layout import TYPE_COUNT, Category, MoveData
from vecbattle.dex.stages import pack_stages, stages
from vecbattle.dex.tables import DEX
from vecbattle.effects.abilities.entry import Once, use_once
from vecbattle.effects.common import log_activation
from vecbattle.effects.moves.identity import misaim_curse, retype
from vecbattle.effects.moves.sides import hazard_layers
from vecbattle.effects.registry import Setting, on
from vecbattle.engine.field.conditions import add_side_condition
from vecbattle.engine.moves.hit_loop import is_sheer_forced
from vecbattle.engine.pokemon.abilities import is_permanent, set_ability, swap_abilities
from vecbattle.engine.pokemon.boosts import boost
from vecbattle.engine.pokemon.conditions import add_volatile, inflict_status, mark_for_switch
from vecbattle.engine.pokemon.health import deal_damage, fell_to_half, hurt
from vecbattle.engine.pokemon.items import RESTORATIVE_BERRIES, makes_contact
from vecbattle.engine.pokemon.stats import best_stat
from vecbattle.engine.pokemon.types import can_suffer, has_type
from vecbattle.engine.state.battle import NOBODY, Battle, EffectState, Mon
from vecbattle.engine.state.gimmicks import base_max_hp, undynamaxed
from vecbattle.engine.state.groups import (
    actives,
    can_switch,
    foe_side,
    has_foes_left,
    is_ally,
    side_conditions,
    side_of,
    slotted,
)
from vecbattle.engine.state.log import log
from vecbattle.engine.state.outcomes import FAILED, OK
from vecbattle.engine.state.queries import find_condition, has_volatile, is_move, was_critical
from vecbattle.engine.state.records import Line
from vecbattle.engine.state.rng import chance, draw
from vecbattle.engine.state.suppression import has_ability, has_item


@on(Event.DAMAGING_HIT, Ability.ROUGH_SKIN, Ability.IRON_BARBS)
def hurt_on_contact(battle: Battle, holder: Mon, move: MoveData, attacker: Mon) -> None:
    if makes_contact(battle, move, attacker, holder):
        hurt(battle, attacker, base_max_hp(battle, attacker) // 8, holder)


@on(Event.DAMAGING_HIT, Ability.AFTERMATH)
def explode_on_contact(battle: Battle, holder: Mon, move: MoveData, attacker: Mon) -> None:
    if not holder.hp and makes_contact(battle, move, attacker, holder):
        hurt(battle, attacker, base_max_hp(battle, attacker) // 4, holder)


@on(Event.DAMAGING_HIT, Ability.INNARDS_OUT)
def return_last_hp(battle: Battle, holder: Mon, move: MoveData, attacker: Mon, damage: int) -> None:
    if not holder.hp and move.id == Move.BIDE:
        deal_damage(battle, attacker, 0, holder, battle.effect)  # Showdown keeps no total of Bide's damage
    elif not holder.hp:
        hurt(
            battle,
            attacker,
            undynamaxed(battle, holder, damage + (0 if move.smart_target else move.total_damage)),
            holder,
        )


@on(
    Event.DAMAGING_HIT,
    {Ability.FLAME_BODY: Cond.BURN, Ability.POISON_POINT: Cond.POISON, Ability.STATIC: Cond.PARALYSIS},
)
def afflict_on_contact(battle: Battle, holder: Mon, move: MoveData, attacker: Mon, status: Setting) -> None:
    if makes_contact(battle, move, attacker) and chance(battle, 3, 10):
        inflict_status(battle, attacker, status, holder)


@on(Event.DAMAGING_HIT, Ability.SPICY_SPRAY)
def burn_attacker(battle: Battle, holder: Mon, attacker: Mon) -> None:
    burned = inflict_status(battle, attacker, Cond.BURN, holder) == OK
    if not burned and not attacker.status and has_type(battle, attacker, Type.FIRE):
        log(battle, Line.IMMUNE, attacker)


@on(Event.DAMAGING_HIT, Ability.EFFECT_SPORE)
def release_spores(battle: Battle, holder: Mon, move: MoveData, attacker: Mon) -> None:
    if makes_contact(battle, move, attacker) and can_suffer(battle, attacker, Cond.POWDER):
        roll = draw(battle, 100)
        if roll < 30:
            inflict_status(
                battle, attacker, Cond.SLEEP if roll < 11 else Cond.PARALYSIS if roll < 21 else Cond.POISON, holder
            )


@on(Event.DAMAGING_HIT, Ability.CUTE_CHARM)
def charm_on_contact(battle: Battle, holder: Mon, move: MoveData, attacker: Mon) -> None:
    if makes_contact(battle, move, attacker) and chance(battle, 3, 10):
        add_volatile(battle, attacker, Cond.ATTRACT, holder)


@on(Event.DAMAGING_HIT, Ability.CURSED_BODY)
def disable_attacker(battle: Battle, holder: Mon, move: MoveData, attacker: Mon) -> None:
    if not has_volatile(battle, attacker, Cond.DISABLE) and not move.future_move and move.id != Move.STRUGGLE:
        if not move.is_max and chance(battle, 3, 10):
            add_volatile(battle, attacker, Cond.DISABLE, holder)


@on(Event.DAMAGING_HIT, Ability.GOOEY, Ability.TANGLING_HAIR)
def slow_on_contact(battle: Battle, holder: Mon, this: int, move: MoveData, attacker: Mon) -> None:
    if makes_contact(battle, move, attacker, holder):
        log(battle, Line.ABILITY, holder, this)
        boost(battle, attacker, stages(Stat.SPE, -1), holder, secondary=True)


@on(Event.DAMAGING_HIT, Ability.COTTON_DOWN)
def slow_everyone(battle: Battle, holder: Mon, this: int) -> None:
    if battle.on_field != holder.id:
        log(battle, Line.ABILITY, holder, this)
    for mon in actives(battle):
        if mon != holder:
            boost(battle, mon, stages(Stat.SPE, -1), holder, secondary=True)


@on(Event.DAMAGING_HIT, Ability.PERISH_BODY)
def doom_both(battle: Battle, holder: Mon, this: int, move: MoveData, attacker: Mon) -> None:
    if makes_contact(battle, move, attacker) and not has_volatile(battle, attacker, Cond.PERISH_SONG):
        log(battle, Line.ABILITY, holder, this)
        add_volatile(battle, attacker, Cond.PERISH_SONG)
        add_volatile(battle, holder, Cond.PERISH_SONG)


@on(Event.DAMAGING_HIT, Ability.MUMMY, Ability.LINGERING_AROMA)
def spread_on_contact(battle: Battle, holder: Mon, this: int, move: MoveData, attacker: Mon) -> None:
    if attacker.ability != this and not is_permanent(attacker.ability):
        if makes_contact(battle, move, attacker, NOBODY if is_ally(attacker, holder) else holder):
            set_ability(battle, attacker, this, holder)


@on(Event.DAMAGING_HIT, Ability.WANDERING_SPIRIT)
def swap_on_contact(battle: Battle, holder: Mon, move: MoveData, attacker: Mon) -> None:
    if makes_contact(battle, move, attacker):
        swap_abilities(battle, attacker, holder)


@on(Event.DAMAGING_HIT, Ability.TOXIC_DEBRIS)
def scatter_toxic_spikes(battle: Battle, holder: Mon, move: MoveData, attacker: Mon) -> None:
    side = foe_side(battle, attacker) if is_ally(attacker, holder) else side_of(battle, attacker)
    layers = hazard_layers(battle.conditions[find_condition(battle, side_conditions(battle, side), Cond.TOXIC_SPIKES)])
    if move.category == Category.PHYSICAL and layers < 2:
        log_activation(battle, holder)
        add_side_condition(battle, side, Cond.TOXIC_SPIKES, holder)


_EVERY_TYPE = (1 << TYPE_COUNT) - 1
_PROVOKED_BY = {
    Ability.JUSTIFIED: (1 << Type.DARK, stages(Stat.ATK, 1)),
    Ability.RATTLED: (1 << Type.DARK | 1 << Type.BUG | 1 << Type.GHOST, stages(Stat.SPE, 1)),
    Ability.STAMINA: (_EVERY_TYPE, stages(Stat.DEF, 1)),
    Ability.STEAM_ENGINE: (1 << Type.FIRE | 1 << Type.WATER, stages(Stat.SPE, 6)),
    Ability.THERMAL_EXCHANGE: (1 << Type.FIRE, stages(Stat.ATK, 1)),
    Ability.WATER_COMPACTION: (1 << Type.WATER, stages(Stat.DEF, 2)),
}


@on(Event.DAMAGING_HIT, {ability: kinds | gain << TYPE_COUNT for ability, (kinds, gain) in _PROVOKED_BY.items()})
def rise_when_hit(battle: Battle, holder: Mon, move: MoveData, attacker: Mon, rule: Setting) -> None:
    if rule >> move.type & 1:
        boost(battle, holder, rule >> TYPE_COUNT, attacker)


@on(Event.DAMAGING_HIT, {Ability.WEAK_ARMOR: 2})
def shed_armor(battle: Battle, holder: Mon, move: MoveData, rise: Setting) -> None:
    if move.category == Category.PHYSICAL:
        boost(battle, holder, stages(Stat.DEF, -1, Stat.SPE, rise), holder)


@on(Event.HIT, Ability.ANGER_POINT)
def rage_at_critical_hit(battle: Battle, holder: Mon, move: MoveData) -> None:
    if was_critical(move, holder):
        boost(battle, holder, stages(Stat.ATK, 12), holder)


@on(Event.FLINCH, Ability.STEADFAST)
def quicken_on_flinch(battle: Battle, holder: Mon) -> None:
    boost(battle, holder, stages(Stat.SPE, 1), holder)


@on(Event.DAMAGING_HIT, {Ability.POISON_TOUCH: Cond.POISON, Ability.TOXIC_CHAIN: Cond.TOXIC}, scope=Scope.SOURCE)
def poison_target(battle: Battle, holder: Mon, this: int, move: MoveData, defender: Mon, status: Setting) -> None:
    if has_ability(battle, defender, Ability.SHIELD_DUST) or has_item(battle, defender, Item.COVERT_CLOAK):
        return
    # It is the defender's Protective Pads that count here.
    if (this == Ability.TOXIC_CHAIN or makes_contact(battle, move, defender)) and chance(battle, 3, 10):
        inflict_status(battle, defender, status, holder)


@on(Event.DAMAGE, Ability.BERSERK, Ability.ANGER_SHELL)
def hold_off_berry(battle: Battle, state: EffectState, move: MoveData, source: Mon, cause: int) -> None:
    """The flag keeps a healing berry waiting until the ability has seen how low HP went."""
    state.flag = is_move(cause) and not move.min_hits and not is_sheer_forced(battle, move, source)


@on(Event.TRY_EAT_ITEM, Ability.BERSERK, Ability.ANGER_SHELL)
def wait_with_berry(state: EffectState, berry: int) -> int | None:
    return FAILED if state.flag and berry in RESTORATIVE_BERRIES and berry != Item.LEPPA_BERRY else None


_SHELL_CRACKS = pack_stages(atk=1, spa=1, spe=1, **{"def": -1}, spd=-1)


@on(Event.AFTER_MOVE_SECONDARY, {Ability.BERSERK: stages(Stat.SPA, 1), Ability.ANGER_SHELL: _SHELL_CRACKS})
def snap_at_half(
    battle: Battle, holder: Mon, state: EffectState, this: int, move: MoveData, attacker: Mon, changes: Setting
) -> None:
    state.flag = False
    all_hits_count = move.min_hits and not (this == Ability.BERSERK and move.smart_target)
    damage = move.total_damage if all_hits_count else holder.last_hit_damage
    if attacker != holder and holder.hp and move.total_damage and fell_to_half(holder, holder.hp + damage):
        boost(battle, holder, changes, holder)


@on(Event.AFTER_MOVE_SECONDARY, Ability.COLOR_CHANGE)
def change_color(battle: Battle, holder: Mon, this: int, move: MoveData) -> int | None:
    if (
        not holder.hp
        or move.category == Category.STATUS
        or move.type == Type.UNKNOWN
        or has_type(battle, holder, move.type)
    ):
        return None
    if not retype(battle, holder, move.type, this):
        return FAILED
    misaim_curse(battle, holder)


@on(Event.EMERGENCY_EXIT, Ability.EMERGENCY_EXIT, Ability.WIMP_OUT)
def flee(battle: Battle, holder: Mon) -> None:
    if can_switch(battle, holder) and not holder.force_switch and not holder.switch_flag:
        for mon in slotted(battle):
            mon.switch_flag = 0
        mark_for_switch(battle, holder)
        log_activation(battle, holder)


@on(
    Event.AFTER_FAINT,
    {Ability.MOXIE: Stat.ATK, Ability.CHILLING_NEIGH: Stat.ATK, Ability.GRIM_NEIGH: Stat.SPA},
    scope=Scope.SOURCE,
)
@on(Event.AFTER_FAINT, Ability.BEAST_BOOST, Ability.EELEVATE, scope=Scope.SOURCE)
def rise_on_knockout(battle: Battle, holder: Mon, cause: int, count: int, stat: Setting) -> None:
    if is_move(cause):
        boost(battle, holder, stages(stat or best_stat(battle, holder, False), count), holder)


@on(Event.AFTER_FAINT, Ability.AS_ONE_GLASTRIER, Ability.AS_ONE_SPECTRIER, scope=Scope.SOURCE)
def neigh_as_one(battle: Battle, holder: Mon, this: int, cause: int, count: int) -> None:
    if is_move(cause) and this == Ability.AS_ONE_GLASTRIER:
        boost(battle, holder, stages(Stat.ATK, count), holder, Ability.CHILLING_NEIGH)
    elif is_move(cause):
        boost(battle, holder, stages(Stat.SPA, count), holder, Ability.GRIM_NEIGH)


@on(Event.AFTER_FAINT, Ability.BATTLE_BOND, scope=Scope.SOURCE)
def strengthen_bond(battle: Battle, holder: Mon, cause: int) -> None:
    bonded = holder.species == Species.GRENINJA_BOND and not holder.transformed
    if is_move(cause) and bonded and holder.hp and has_foes_left(battle, holder.side) and use_once(holder, Once.BOND):
        boost(battle, holder, stages(Stat.ATK, 1, Stat.SPA, 1, Stat.SPE, 1), holder)
        log_activation(battle, holder)


@on(Event.MODIFY_MOVE, Ability.BATTLE_BOND)
def throw_three_stars(holder: Mon, move: MoveData) -> None:
    if move.id == Move.WATER_SHURIKEN and holder.species == Species.GRENINJA_ASH and not holder.transformed:
        move.min_hits = move.max_hits = 3


@on(Event.FAINT, Ability.SOUL_HEART, scope=Scope.ANY)
def rise_on_any_faint(battle: Battle, holder: Mon) -> None:
    boost(battle, holder, stages(Stat.SPA, 1), holder)


@on(Event.FAINT, Ability.RECEIVER, Ability.POWER_OF_ALCHEMY, scope=Scope.ALLY)
def inherit_ability(battle: Battle, holder: Mon, target: Mon) -> None:
    if not DEX.effects[target.ability].no_receiver and target.ability != Ability.NO_ABILITY:
        set_ability(battle, holder, target.ability, target)
