"""Abilities that have to do with held items."""

from vecbattle.dex.events import Event, Scope
from vecbattle.dex.ids import Ability, Cond, Item, Move
from vecbattle.dex.layout import Category, MoveData
from vecbattle.dex.stages import times
from vecbattle.dex.tables import DEX
from vecbattle.effects.common import has_started, log_activation, says, set_started, steal_item
from vecbattle.effects.registry import on
from vecbattle.engine.events.dispatch import multiply, single_event
from vecbattle.engine.events.speed_sort import by_speed
from vecbattle.engine.pokemon.conditions import add_volatile
from vecbattle.engine.pokemon.health import heal
from vecbattle.engine.pokemon.items import feed_berry, give_item
from vecbattle.engine.state.battle import NOBODY, PLAIN_SWITCH, Battle, EffectState, Mon
from vecbattle.engine.state.gimmicks import base_max_hp
from vecbattle.engine.state.groups import actives, are_adjacent, draw_member, joined, members
from vecbattle.engine.state.listener_masks import in_mask
from vecbattle.engine.state.log import log
from vecbattle.engine.state.outcomes import FAILED, ok_if
from vecbattle.engine.state.queries import active_move, has_volatile, is_berry
from vecbattle.engine.state.records import Line, Word, because, of, titled
from vecbattle.engine.state.rng import chance
from vecbattle.engine.state.suppression import ignoring_ability, is_sun, weather
from vecbattle.jit import inlined

_UNNERVING = (Ability.UNNERVE, Ability.AS_ONE_GLASTRIER, Ability.AS_ONE_SPECTRIER)


@on(Event.START, *_UNNERVING)
def unnerve(battle: Battle, holder: Mon, state: EffectState, this: int) -> None:
    if not has_started(state):
        if this != Ability.UNNERVE:
            log(battle, Line.ABILITY, holder, Word.AS_ONE)
        log(battle, Line.ABILITY, holder, Ability.UNNERVE)
        set_started(state, True)


@on(Event.END, *_UNNERVING)
def stop_unnerving(state: EffectState) -> None:
    set_started(state, False)


@on(Event.TRY_EAT_ITEM, *_UNNERVING, scope=Scope.FOE)
def spoil_appetite(state: EffectState) -> int:
    return ok_if(not has_started(state))


@on((Event.START, Event.DAMAGE), Ability.GLUTTONY)
def get_hungry(state: EffectState) -> None:
    set_started(state, True)


@on(Event.EAT_ITEM, Ability.CHEEK_POUCH)
def savour(battle: Battle, holder: Mon, source: Mon) -> None:
    heal(battle, holder, base_max_hp(battle, holder) // 3, source)


@inlined
def set_cud(state: EffectState, berry: int, turns_left: int) -> None:
    state.count, state.tally = berry, turns_left


@on(Event.EAT_ITEM, Ability.CUD_CHEW)
def keep_cud(battle: Battle, state: EffectState, cause: int, berry: int) -> None:
    if cause not in (Move.BUG_BITE, Move.PLUCK):
        set_cud(state, berry, 2 if battle.queue_length else 1)


@on(Event.RESIDUAL, Ability.CUD_CHEW)
def chew_cud(battle: Battle, holder: Mon, state: EffectState) -> None:
    if state.count and holder.hp:
        state.tally -= 1
        if state.tally <= 0:
            log_activation(battle, holder)
            log(battle, Line.ENDITEM, holder, state.count, Word.EAT)
            feed_berry(battle, holder, state.count, NOBODY, 0)
            state.count = 0


says(Event.TRY_EAT_ITEM, Ability.RIPEN, Line.ACTIVATE, titled(Ability.RIPEN))


@on(Event.TRY_HEAL, Ability.RIPEN)
def ripen_healing(battle: Battle, holder: Mon, cause: int) -> None:
    if cause in (Item.LEFTOVERS, Item.BERRY_JUICE):
        log_activation(battle, holder)
    elif is_berry(cause):
        multiply(battle, 2)


@on(Event.CHANGE_BOOST, Ability.RIPEN)
def ripen_stages(cause: int, changes: int) -> int:
    return times(changes, 2) if is_berry(cause) else changes


@on(Event.EAT_ITEM, Ability.RIPEN)
def note_resist_berry(state: EffectState, berry: int) -> None:
    state.flag = in_mask(DEX.effects[berry].overhears, Event.MODIFY_DAMAGE)


@on(Event.MODIFY_DAMAGE, Ability.RIPEN, scope=Scope.SOURCE)
def ripen_resistance(battle: Battle, state: EffectState) -> None:
    if state.flag:
        state.flag = False
        multiply(battle, 0.5)


@on(Event.RESIDUAL, Ability.HARVEST)
def regrow_berry(battle: Battle, holder: Mon, this: int) -> None:
    if (
        (is_sun(weather(battle)) or chance(battle, 1, 2))
        and holder.hp
        and not holder.item
        and is_berry(holder.last_item)
    ):
        give_item(battle, holder, holder.last_item)
        holder.last_item = 0
        log(battle, Line.ITEM, holder, holder.item, because(this))


@on(Event.RESIDUAL, Ability.PICKUP)
def pick_up(battle: Battle, holder: Mon, this: int) -> None:
    litterers = 0
    for mon in actives(battle):
        if not holder.item and are_adjacent(mon, holder) and mon.last_item and mon.used_item_this_turn:
            litterers = joined(litterers, mon)
    if litterers:
        litterer = draw_member(battle, litterers)
        item, litterer.last_item = litterer.last_item, 0
        log(battle, Line.ITEM, holder, item, because(this))
        give_item(battle, holder, item)


@on(Event.AFTER_MOVE_SECONDARY_SELF, Ability.MAGICIAN)
def conjure_item(battle: Battle, holder: Mon, this: int, move: MoveData) -> None:
    if holder.item or holder.switch_flag == PLAIN_SWITCH or has_volatile(battle, holder, Cond.GEM):
        return
    if move.id == Move.FLING or move.category == Category.STATUS:
        return
    move.hit_targets = by_speed(battle, move.hit_targets)
    for victim in members(battle, move.hit_targets):
        if victim != holder and (item := steal_item(battle, holder, victim, picky=False)):
            log(battle, Line.ITEM, holder, item, because(this), of(victim))
            return


@on(Event.AFTER_MOVE_SECONDARY, Ability.PICKPOCKET)
def pick_pocket(battle: Battle, holder: Mon, this: int, move: MoveData, attacker: Mon) -> None:
    leaving = holder.switch_flag or holder.force_switch or attacker.switch_flag == PLAIN_SWITCH
    if move.contact and attacker != holder and not holder.item and not leaving:
        if item := steal_item(battle, holder, attacker, picky=False):
            log(battle, Line.ENDITEM, attacker, item, Word.SILENT, because(this), of(attacker))
            log(battle, Line.ITEM, holder, item, because(this), of(attacker))


@on(Event.AFTER_USE_ITEM, Ability.SYMBIOSIS, scope=Scope.ALLY)
def hand_over_item(battle: Battle, holder: Mon, this: int, target: Mon) -> None:
    if not target.switch_flag and (item := steal_item(battle, target, holder, picky=True, offered=True)):
        log(battle, Line.ACTIVATE, holder, titled(this), item, of(target))


@on(Event.TAKE_ITEM, Ability.STICKY_HOLD)
def hold_tight(battle: Battle, holder: Mon, source: Mon) -> int | None:
    if holder.hp and holder.item != Item.STICKY_BARB and (source != holder or active_move(battle).id == Move.KNOCK_OFF):
        log_activation(battle, holder)
        return FAILED


@on((Event.AFTER_USE_ITEM, Event.TAKE_ITEM), Ability.UNBURDEN)
def feel_lighter(battle: Battle, holder: Mon) -> None:
    add_volatile(battle, holder, Cond.UNBURDEN)


@on(Event.MODIFY_SPE, Cond.UNBURDEN)
def run_unburdened(battle: Battle, holder: Mon) -> None:
    if not holder.item and not ignoring_ability(battle, holder):
        multiply(battle, 2)


@on(Event.START, Ability.KLUTZ)
def fumble(battle: Battle, holder: Mon) -> None:
    single_event(battle, holder.item, Event.END, holder.item_state, holder)
