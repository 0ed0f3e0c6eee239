"""Items, other than berries, that are used up."""

from vecbattle.dex.events import Event, Scope
from vecbattle.dex.ids import Ability, Cond, Item, Move, Stat, Type
from vecbattle.dex.layout import Category, MoveData
from vecbattle.dex.stages import drops_in, stages
from vecbattle.dex.tables import DEX
from vecbattle.effects.abilities.ailments import MENTAL_CONDITIONS
from vecbattle.effects.abilities.climate import powers_paradox
from vecbattle.effects.abilities.defense import is_one_hit_knockout
from vecbattle.effects.abilities.stages import LULLS
from vecbattle.effects.common import has_started, set_started
from vecbattle.effects.moves.protection import can_hand_over
from vecbattle.effects.moves.sequences import log_instant_release
from vecbattle.effects.registry import Setting, on
from vecbattle.engine.events.dispatch import run_event
from vecbattle.engine.pokemon.boosts import MAX_STAGE, boost
from vecbattle.engine.pokemon.conditions import add_volatile, mark_for_drag, mark_for_switch, remove_volatile
from vecbattle.engine.pokemon.health import at_half_or_less, heal
from vecbattle.engine.pokemon.items import put_item, use_item
from vecbattle.engine.state.battle import NOBODY, PLAIN_SWITCH, Battle, EffectState, Mon
from vecbattle.engine.state.groups import actives, can_switch
from vecbattle.engine.state.log import log
from vecbattle.engine.state.outcomes import FAILED, OK, ok_if, worked
from vecbattle.engine.state.queries import (
    active_move,
    effectiveness_on,
    field_has,
    has_volatile,
    is_sky_dropped,
    source_of,
)
from vecbattle.engine.state.records import Line, Word, because, titled
from vecbattle.engine.state.suppression import ignoring_ability, ignoring_item
from vecbattle.jit import compiled

_HIT_ITEMS = {
    Item.ABSORB_BULB: Type.WATER,
    Item.CELL_BATTERY: Type.ELECTRIC,
    Item.LUMINOUS_MOSS: Type.WATER,
    Item.SNOWBALL: Type.ICE,
}
_SEEDS = {
    Item.ELECTRIC_SEED: Cond.ELECTRIC_TERRAIN,
    Item.GRASSY_SEED: Cond.GRASSY_TERRAIN,
    Item.MISTY_SEED: Cond.MISTY_TERRAIN,
    Item.PSYCHIC_SEED: Cond.PSYCHIC_TERRAIN,
}


@on(Event.DAMAGING_HIT, _HIT_ITEMS)
def use_when_hit_by_type(battle: Battle, holder: Mon, move: MoveData, trigger: Setting) -> None:
    if move.type == trigger:
        use_item(battle, holder)


@on(Event.DAMAGING_HIT, Item.WEAKNESS_POLICY)
def use_on_weakness(battle: Battle, holder: Mon, move: MoveData) -> None:
    if effectiveness_on(move, holder) > 0:
        use_item(battle, holder)


@on((Event.START, Event.TERRAIN_CHANGE), _SEEDS)
def use_on_terrain(battle: Battle, holder: Mon, terrain: Setting) -> None:
    if battle.terrain == terrain and not ignoring_item(battle, holder):
        use_item(battle, holder)


@on(Event.START, Item.ROOM_SERVICE)
@on(Event.PSEUDO_WEATHER_CHANGE, Item.ROOM_SERVICE, scope=Scope.ANY)
def use_in_trick_room(battle: Battle, holder: Mon) -> None:
    if field_has(battle, Cond.TRICK_ROOM) and not ignoring_item(battle, holder):
        use_item(battle, holder)


@on(Event.AFTER_MOVE_SECONDARY_SELF, Item.THROAT_SPRAY)
def use_after_sound(battle: Battle, holder: Mon, move: MoveData) -> None:
    if move.sound:
        use_item(battle, holder)


@on(Event.AFTER_BOOST, Item.ADRENALINE_ORB)
def use_when_intimidated(battle: Battle, holder: Mon, cause: int, changes: int) -> None:
    already_at_limit = changes == stages(Stat.ATK, 0)
    if cause == Ability.INTIMIDATE and holder.boosts[Stat.SPE] != MAX_STAGE and not already_at_limit:
        use_item(battle, holder)


@on(Event.DAMAGE, Item.FOCUS_SASH)
def hang_on_once(battle: Battle, holder: Mon, cause: int, damage: int) -> int | None:
    if is_one_hit_knockout(holder, cause, damage) and use_item(battle, holder):
        return holder.hp - 1


_JUICE_HP = 20


@on(Event.UPDATE, Item.BERRY_JUICE)
def drink_at_half(battle: Battle, holder: Mon, this: int) -> None:
    if at_half_or_less(holder) and worked(run_event(battle, Event.TRY_HEAL, holder, NOBODY, this, _JUICE_HP)):
        if use_item(battle, holder):
            heal(battle, holder, _JUICE_HP)


@on(Event.UPDATE, Item.BERSERK_GENE)
def go_berserk(battle: Battle, holder: Mon) -> None:
    if use_item(battle, holder):
        add_volatile(battle, holder, Cond.CONFUSION)


@on(Event.CHARGE_MOVE, Item.POWER_HERB)
def skip_charging(battle: Battle, holder: Mon, move: MoveData, defender: Mon) -> int | None:
    if use_item(battle, holder):
        log_instant_release(battle, move, holder, defender)
        return FAILED


@on(Event.START, Item.AIR_BALLOON)
def float_in(battle: Battle, holder: Mon, this: int) -> None:
    if not ignoring_item(battle, holder) and not field_has(battle, Cond.GRAVITY):
        log(battle, Line.ITEM, holder, this)


@on((Event.DAMAGING_HIT, Event.AFTER_SUB_DAMAGE), Item.AIR_BALLOON)
def pop(battle: Battle, holder: Mon, this: int) -> None:
    log(battle, Line.ENDITEM, holder, this)
    put_item(battle, holder, 0)
    run_event(battle, Event.AFTER_USE_ITEM, holder)


@on(Event.START, Item.BOOSTER_ENERGY)
def arm_booster(battle: Battle, holder: Mon, state: EffectState) -> None:
    set_started(state, True)
    boost_paradox(battle, holder, state)


@on(Event.UPDATE, Item.BOOSTER_ENERGY)
def boost_paradox(battle: Battle, holder: Mon, state: EffectState) -> None:
    if (
        holder.ability in (Ability.PROTOSYNTHESIS, Ability.QUARK_DRIVE)
        and has_started(state)
        and not ignoring_ability(battle, holder)
    ):
        condition = Cond.PROTOSYNTHESIS if holder.ability == Ability.PROTOSYNTHESIS else Cond.QUARK_DRIVE
        if not holder.transformed and not powers_paradox(battle, condition) and use_item(battle, holder):
            add_volatile(battle, holder, condition)


@on(Event.TAKE_ITEM, Item.BOOSTER_ENERGY)
def stay_with_paradox(target: Mon) -> int | None:
    return FAILED if DEX.species[target.base_species].paradox else None


@compiled
def _first_mental_condition(battle: Battle, mon: Mon) -> int:
    for condition in MENTAL_CONDITIONS:
        if has_volatile(battle, mon, condition):
            return condition
    return 0


@on(Event.FLUNG, Item.MENTAL_HERB)
def clear_mind(battle: Battle, holder: Mon, this: int) -> None:
    for condition in MENTAL_CONDITIONS:
        present = has_volatile(battle, holder, condition)
        remove_volatile(battle, holder, condition)
        if present and condition == Cond.ATTRACT:
            log(battle, Line.END, holder, titled(Move.ATTRACT), because(this))


@on(Event.UPDATE, Item.MENTAL_HERB)
def use_to_clear_mind(battle: Battle, holder: Mon, this: int) -> None:
    if _first_mental_condition(battle, holder) and use_item(battle, holder):
        clear_mind(battle, holder, this)


@compiled
def _has_lowered_stat(mon: Mon) -> bool:
    for stage in mon.boosts:
        if stage < 0:
            return True
    return False


@on((Event.START, Event.RESIDUAL), Item.WHITE_HERB)
@on(LULLS, Item.WHITE_HERB, scope=Scope.ANY)
def use_when_lowered(battle: Battle, holder: Mon) -> None:
    if _has_lowered_stat(holder):
        use_item(battle, holder)


@on((Event.USE, Event.FLUNG), Item.WHITE_HERB)
def restore_stats(battle: Battle, holder: Mon) -> None:
    if _has_lowered_stat(holder):
        for stat in range(Stat.ATK, Stat.EVASION + 1):
            holder.boosts[stat] = max(0, holder.boosts[stat])
        log(battle, Line.CLEARNEGATIVEBOOST, holder, Word.SILENT)


@on(Event.RESIDUAL, Item.MIRROR_HERB, Item.EJECT_PACK)
@on(LULLS, Item.MIRROR_HERB, Item.EJECT_PACK, scope=Scope.ANY)
@on(Event.AFTER_TERASTALLIZATION, Item.MIRROR_HERB, scope=Scope.ANY)
def use_when_ready(battle: Battle, holder: Mon, state: EffectState, target: Mon) -> None:
    if state.count:
        state.source = target.id
        use_item(battle, holder)
        state.source = 0


@on(Event.USE, Item.MIRROR_HERB)
def mirror_gains(battle: Battle, holder: Mon, state: EffectState) -> None:
    """Showdown credits whoever just acted, so Mist and Flower Veil can stop what Contrary turns into drops."""
    boost(battle, holder, state.count, source_of(battle, state))


@on(Event.AFTER_BOOST, Item.EJECT_PACK)
def arm_eject_pack(battle: Battle, state: EffectState, changes: int) -> None:
    if drops_in(changes) and active_move(battle).id != Move.PARTING_SHOT:
        state.count = 1


@on(Event.USE_ITEM, Item.EJECT_PACK)
def can_eject(battle: Battle, holder: Mon) -> int:
    for mon in actives(battle):
        if mon.switch_flag == PLAIN_SWITCH:
            return FAILED
    return ok_if(can_hand_over(battle, holder) and not has_volatile(battle, holder, Cond.COMMANDING))


@on(Event.USE, Item.EJECT_PACK)
def eject(battle: Battle, holder: Mon) -> None:
    mark_for_switch(battle, holder)


@on(Event.AFTER_MOVE_SECONDARY, Item.EJECT_BUTTON)
def eject_when_hit(battle: Battle, holder: Mon, move: MoveData, attacker: Mon) -> None:
    if attacker == holder or not holder.hp or move.category == Category.STATUS or move.future_move:
        return
    held_up = holder.force_switch or holder.being_called_back or is_sky_dropped(battle, holder)
    if not held_up and can_eject(battle, holder) == OK:
        mark_for_switch(battle, holder)
        unflagged = attacker if use_item(battle, holder) else holder
        unflagged.switch_flag = 0


@on(Event.AFTER_MOVE_SECONDARY, Item.RED_CARD)
def send_off(battle: Battle, holder: Mon, move: MoveData, attacker: Mon) -> None:
    if attacker == holder or not attacker.hp or not attacker.is_active or move.category == Category.STATUS:
        return
    if can_switch(battle, attacker) and not attacker.force_switch and not holder.force_switch:
        if use_item(battle, holder, attacker) and worked(run_event(battle, Event.DRAG_OUT, attacker, holder, move.id)):
            mark_for_drag(battle, attacker)
