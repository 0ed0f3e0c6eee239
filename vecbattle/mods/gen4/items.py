"""The items that work otherwise in Gen 4."""

from vecbattle.dex.events import Event, Scope
from vecbattle.dex.ids import Ability, Cond, Item, Move, Species, Type
from vecbattle.dex.layout import MoveData
from vecbattle.dex.tables import DEX
from vecbattle.effects.abilities.move_changes import GO_FIRST, GO_LAST
from vecbattle.effects.common import add_secondary, always, log_activation, set_chosen_move
from vecbattle.effects.items.berries import weaken_hit
from vecbattle.effects.items.power import CHOICE_ITEMS, PLATES, commit_to_move
from vecbattle.effects.moves.held_items import exchange_items
from vecbattle.effects.registry import Setting, on
from vecbattle.engine.events.dispatch import multiply, run_event
from vecbattle.engine.pokemon.conditions import add_volatile, remove_volatile
from vecbattle.engine.pokemon.health import hurt
from vecbattle.engine.pokemon.items import eat_item, put_item, take_item, use_item
from vecbattle.engine.pokemon.types import type_bits
from vecbattle.engine.queue import cancel_actions, insert_in_order, queued_move
from vecbattle.engine.state.battle import Act, Action, Battle, EffectState, Mon
from vecbattle.engine.state.log import log
from vecbattle.engine.state.outcomes import FAILED, OK, ok_if, worked
from vecbattle.engine.state.queries import family_of, has_volatile, is_berry, is_move
from vecbattle.engine.state.records import Line, Word, because, of, titled
from vecbattle.engine.state.rng import chance
from vecbattle.engine.state.suppression import has_item
from vecbattle.engine.turn.loop import run_action
from vecbattle.jit import compiled, copy, replaces, scratch, unreplaced
from vecbattle.mods.gen4.move_lists import GEN_4_FLINCHERS
from vecbattle.mods.gen4.unrounded import multiply_unrounded

_take_item = unreplaced(take_item)

always(Event.TAKE_ITEM, OK, *(plate for plate in PLATES if plate != Item.PIXIE_PLATE))
always(Event.FRACTIONAL_PRIORITY, 2 * GO_LAST, Item.LAGGING_TAIL, Item.FULL_INCENSE)


@replaces(take_item)
@compiled
def take_item_unless_knocked_off(battle: Battle, mon: Mon, taker: Mon) -> int:
    return FAILED if mon.item_knocked_off or taker.item_knocked_off else _take_item(battle, mon, taker)


@on(Event.AFTER_HIT, Move.KNOCK_OFF)
def knock_off_for_good(battle: Battle, this: int, attacker: Mon, defender: Mon) -> None:
    item = defender.item
    if item and worked(run_event(battle, Event.TAKE_ITEM, defender, attacker, this, item)):
        put_item(battle, defender, 0)
        defender.item_knocked_off = True
        log(battle, Line.ENDITEM, defender, item, because(this), of(attacker))


@on(Event.HIT, Move.SWITCHEROO)
def swap_despite_knock_off(battle: Battle, attacker: Mon, defender: Mon) -> int:
    """Unlike Trick, it can hand an item to a Pokémon whose own was knocked off."""
    return exchange_items(battle, attacker, defender, True)


@on(Event.BASE_POWER, {Item.ADAMANT_ORB: Species.DIALGA, Item.LUSTROUS_ORB: Species.PALKIA})
@on(Event.BASE_POWER, {Item.GRISEOUS_ORB: Species.GIRATINA})
def favour_types_of_present_species(battle: Battle, holder: Mon, move: MoveData, owner: Setting) -> None:
    species = family_of(holder.species) if owner == Species.GIRATINA else holder.species
    if species == owner and type_bits(DEX.species[owner].types) >> move.type & 1:
        multiply(battle, 1.2)


@on(Event.BASE_POWER, {Item.LIGHT_BALL: Species.PIKACHU})
@on(Event.MODIFY_ATK, {Item.THICK_CLUB: Species.CUBONE})
@on(Event.MODIFY_SPA, {Item.DEEP_SEA_TOOTH: Species.CLAMPERL})
@on(Event.MODIFY_SPD, {Item.DEEP_SEA_SCALE: Species.CLAMPERL})
def double_for_present_species(battle: Battle, holder: Mon, owner: Setting) -> None:
    if holder.species == owner or (owner == Species.CUBONE and holder.species == Species.MAROWAK):
        multiply(battle, 2)


@on(Event.MODIFY_CRIT_RATIO, {Item.LUCKY_PUNCH: Species.CHANSEY, Item.STICK: Species.FARFETCHD})
def sharpen_for_present_species(holder: Mon, ratio: int, owner: Setting) -> int:
    return ratio + 2 if holder.species == owner else ratio


@on(Event.TRY_HEAL, Item.BIG_ROOT)
def drink_deeper(cause: int, amount: int) -> int:
    return int(amount * 1.3) if cause in (Cond.DRAIN, Cond.LEECH_SEED, Cond.INGRAIN, Cond.AQUA_RING) else amount


on(Event.AFTER_MOVE, *CHOICE_ITEMS)(commit_to_move)


@on(Event.START, Cond.CHOICE_LOCK)
def remember_last_move(holder: Mon, state: EffectState) -> int:
    set_chosen_move(state, holder.last_move)
    return ok_if(holder.last_move != 0)


@on(Event.MODIFY_DAMAGE, {Item.CHOPLE_BERRY: Type.FIGHTING}, scope=Scope.SOURCE)
def weaken_hit_but_no_crash(
    battle: Battle, holder: Mon, this: int, move: MoveData, attacker: Mon, resisted: Setting
) -> None:
    if not move.crashed:
        weaken_hit(battle, holder, this, move, attacker, resisted)


@on(Event.BEFORE_TURN, Item.CUSTAP_BERRY, Item.QUICK_CLAW)
def plan_to_jump_the_queue(battle: Battle, holder: Mon, this: int) -> None:
    """Only if someone else is to move."""
    parts = 2 if holder.ability == Ability.GLUTTONY else 4
    ready = chance(battle, 1, 5) if this == Item.QUICK_CLAW else parts * holder.hp <= holder.max_hp
    own = queued_move(battle, holder) if ready else -1
    for index in range(battle.queue_length if own >= 0 else 0):
        if battle.queue[index].kind == Act.MOVE and battle.queue[index].mon != holder.id:
            insert_in_order(battle, Act.CUSTAP, holder, battle.queue[own].priority + GO_FIRST)
            return


@on(Event.CUSTAP, Item.CUSTAP_BERRY, Item.QUICK_CLAW)
def move_at_once(battle: Battle, holder: Mon, this: int) -> None:
    index, action = queued_move(battle, holder), scratch(Action)
    if index >= 0 and (this == Item.QUICK_CLAW or eat_item(battle, holder)):
        copy(action, battle.queue[index])
        cancel_actions(battle, holder)
        log_activation(battle, holder, Word.CONSUMED if is_berry(this) else 0)
        action.cause = action.cause or (0 if is_berry(this) else this)
        run_action(battle, action)


@on(Event.TRY_HIT, Item.FOCUS_SASH)
def brace_for_every_hit(battle: Battle, holder: Mon, attacker: Mon) -> None:
    if attacker != holder and holder.hp == holder.max_hp:
        add_volatile(battle, holder, Cond.FOCUS_SASH, attacker)


@on(Event.DAMAGE, Cond.FOCUS_SASH)
def hang_on(holder: Mon, state: EffectState, cause: int, damage: int) -> int | None:
    if is_move(cause) and damage >= holder.hp:
        state.flag = True
        return holder.hp - 1


@on(Event.AFTER_MOVE_SECONDARY, Cond.FOCUS_SASH)
def spend_sash_if_needed(battle: Battle, holder: Mon, state: EffectState, this: int) -> None:
    if state.flag:
        use_item(battle, holder)
    remove_volatile(battle, holder, this)


@on(Event.BASE_POWER, Item.LIFE_ORB)
def owe_hp_unless_substitute(battle: Battle, holder: Mon, defender: Mon) -> None:
    if not has_volatile(battle, defender, Cond.SUBSTITUTE):
        add_volatile(battle, holder, Cond.LIFE_ORB, defender)


@on(Event.MODIFY_DAMAGE_PHASE2, Item.LIFE_ORB)
def strengthen_all_but_future_moves(battle: Battle, move: MoveData) -> None:
    if not move.future_move:
        multiply_unrounded(battle, 1.3)


@on(Event.AFTER_MOVE_SECONDARY_SELF, Cond.LIFE_ORB)
def pay_what_is_owed(battle: Battle, holder: Mon, this: int) -> None:
    hurt(battle, holder, holder.max_hp // 10, holder, Item.LIFE_ORB)
    remove_volatile(battle, holder, this)


@on(Event.TRY_MOVE, Cond.METRONOME)
def count_repeats_without_limit(battle: Battle, holder: Mon, state: EffectState, this: int, move: MoveData) -> None:
    if has_item(battle, holder, Item.METRONOME):
        repeated = state.move == move.id and holder.last_move_result == OK
        state.move, state.count = move.id, state.count + 1 if repeated else 0
    else:
        remove_volatile(battle, holder, this)


@on(Event.MODIFY_DAMAGE_PHASE2, Cond.METRONOME)
def add_a_tenth_for_each_repeat(battle: Battle, state: EffectState) -> None:
    multiply_unrounded(battle, 1 + state.count / 10)


@on(Event.FLUNG, Item.MENTAL_HERB)
def end_infatuation(battle: Battle, holder: Mon, this: int) -> None:
    if remove_volatile(battle, holder, Cond.ATTRACT):
        log(battle, Line.END, holder, titled(Move.ATTRACT), because(this))


@on(Event.UPDATE, Item.MENTAL_HERB)
def use_when_infatuated(battle: Battle, holder: Mon, this: int) -> None:
    if has_volatile(battle, holder, Cond.ATTRACT) and use_item(battle, holder):
        end_infatuation(battle, holder, this)


@on(Event.MODIFY_MOVE, Item.KINGS_ROCK, Item.RAZOR_FANG)
def add_flinch_to_listed_moves(move: MoveData) -> None:
    if GEN_4_FLINCHERS[move.id]:
        add_secondary(move, Cond.FLINCH, 10)
