"""Moves made for double battles."""

from vecbattle.dex.events import Event, Scope
from vecbattle.dex.ids import Ability, Cond, Move, Species, Stat, Type
from vecbattle.dex.layout import MoveData
from vecbattle.dex.stages import stages
from vecbattle.dex.tables import DEX
from vecbattle.dex.variants import SHAPE
from vecbattle.effects.common import double_chances, is_yet_to_move, log_activation, multiplies, says
from vecbattle.effects.moves.protection import beat_the_odds, lengthen_odds
from vecbattle.effects.registry import on
from vecbattle.engine.events.dispatch import ONE, multiply
from vecbattle.engine.field.targets import is_valid_loc, loc_of
from vecbattle.engine.gimmicks.powering import powers_move
from vecbattle.engine.pokemon.boosts import boost
from vecbattle.engine.pokemon.conditions import add_volatile
from vecbattle.engine.pokemon.health import hurt
from vecbattle.engine.pokemon.types import can_suffer, has_type
from vecbattle.engine.queue import QUASHED_ORDER, enqueue, new_action, put_first, queued_move
from vecbattle.engine.state.battle import CENTRE, Act, Action, Battle, EffectState, Mon
from vecbattle.engine.state.gimmicks import base_max_hp, is_dynamaxed, last_was_gimmick_move
from vecbattle.engine.state.groups import in_slot, is_ally, is_doubles, mon_of, side_of, slot_count
from vecbattle.engine.state.log import log, log_failure
from vecbattle.engine.state.outcomes import BLOCKED, FAILED, HANDLED, ok_if
from vecbattle.engine.state.queries import family_of, has_volatile, is_sky_dropped, knows, pp_left, source_of, volatile
from vecbattle.engine.state.records import Line, Word, because, of, titled, who
from vecbattle.engine.state.suppression import has_ability
from vecbattle.engine.turn.switching import swap_places
from vecbattle.jit import inlined, scratch

_PLEDGES = (Move.FIRE_PLEDGE, Move.GRASS_PLEDGE, Move.WATER_PLEDGE)


@on(Event.HIT, Move.AFTER_YOU, Move.QUASH)
def reorder(battle: Battle, this: int, defender: Mon) -> int | None:
    index = queued_move(battle, defender)
    if index < 0 or not is_doubles(battle):
        return FAILED
    if this == Move.AFTER_YOU:
        put_first(battle, index)
    else:
        battle.queue[index].order = QUASHED_ORDER
    log_activation(battle, defender)


@on(Event.HIT, Move.INSTRUCT)
def instruct(battle: Battle, this: int, attacker: Mon, defender: Mon) -> int | None:
    move = DEX.moves[defender.last_move]
    busy = has_volatile(battle, defender, Cond.BEAK_BLAST) or has_volatile(battle, defender, Cond.FOCUS_PUNCH)
    busy = busy or has_volatile(battle, defender, Cond.SHELL_TRAP)
    spent = knows(defender, move.id) and not pp_left(defender, move.id)
    if not move.id or move.fail_instruct or move.charge or move.recharge or busy or spent:
        return FAILED
    if last_was_gimmick_move(defender) or is_dynamaxed(battle, defender):
        return FAILED
    log(battle, Line.SINGLETURN, defender, titled(this), of(attacker))
    action, index = scratch(Action), battle.queue_length
    new_action(action, Act.MOVE, defender)
    action.move, action.target_loc = move.id, defender.last_target_loc
    enqueue(battle, action)
    battle.queue_length = index + 1  # of a move with a prelude, such as Counter, Showdown keeps only the prelude
    put_first(battle, index)


@on(Event.PREPARE_HIT, Move.ALLY_SWITCH)
def risk_switching_again(battle: Battle, attacker: Mon) -> int:
    return add_volatile(battle, attacker, Cond.ALLY_SWITCH)


@on(Event.RESTART, Cond.ALLY_SWITCH)
def switch_again(battle: Battle, holder: Mon, state: EffectState, this: int) -> int | None:
    if beat_the_odds(battle, holder, state, this) == FAILED:
        return FAILED
    lengthen_odds(state)


@on(Event.HIT, Move.ALLY_SWITCH)
def trade_places(battle: Battle, this: int, attacker: Mon) -> int | None:
    partner = in_slot(battle, side_of(battle, attacker), 0 if attacker.position else slot_count(battle) - 1)
    if partner == attacker or (SHAPE.slots > 2 and attacker.position == CENTRE) or not partner.id or partner.fainted:
        log_failure(battle, attacker, titled(this))
        return HANDLED
    swap_places(battle, attacker, partner, because(this))


@on(Event.TRY, Move.FOLLOW_ME, Move.RAGE_POWDER)
@on(Event.TRY_HIT, Move.SPOTLIGHT)
def need_doubles(battle: Battle) -> int:
    return ok_if(is_doubles(battle))


@on(Event.START, Cond.FOLLOW_ME)
def call_attention(battle: Battle, holder: Mon, this: int, cause: int) -> None:
    log(battle, Line.SINGLETURN, holder, titled(this), Word.ZEFFECT if cause == Cond.Z_POWER else 0)


says(Event.START, Cond.RAGE_POWDER, Line.SINGLETURN, titled(Cond.RAGE_POWDER))
says(Event.START, Cond.SPOTLIGHT, Line.SINGLETURN, titled(Cond.SPOTLIGHT))


@on(Event.REDIRECT_TARGET, Cond.SPOTLIGHT, scope=Scope.FOE)
def stand_in_spotlight(battle: Battle, holder: Mon, move: MoveData, attacker: Mon) -> int | None:
    return holder.id if is_valid_loc(battle, attacker, loc_of(attacker, holder), move.target) else None


@on(Event.REDIRECT_TARGET, Cond.FOLLOW_ME, Cond.RAGE_POWDER, scope=Scope.FOE)
def draw_attention(battle: Battle, holder: Mon, this: int, move: MoveData, attacker: Mon) -> int | None:
    if not is_sky_dropped(battle, holder) and (this == Cond.FOLLOW_ME or can_suffer(battle, attacker, Cond.POWDER)):
        if is_valid_loc(battle, attacker, loc_of(attacker, holder), move.target):
            move.smart_target = False
            return holder.id


@on(Event.TRY_HIT, Move.HELPING_HAND)
def need_ally_yet_to_move(battle: Battle, defender: Mon) -> int:
    return ok_if(is_yet_to_move(battle, defender))


@inlined
def add_helping_hand(state: EffectState) -> None:
    state.count = (state.count or ONE) * 3 // 2


@on((Event.START, Event.RESTART), Cond.HELPING_HAND)
def accept_help(battle: Battle, holder: Mon, state: EffectState, this: int, source: Mon) -> None:
    add_helping_hand(state)
    log(battle, Line.SINGLETURN, holder, this, of(source))


@on(Event.BASE_POWER, Cond.HELPING_HAND)
def use_help(battle: Battle, state: EffectState) -> None:
    multiply(battle, state.count / ONE)


@on(Event.TRY, Move.ROUND)
def bring_in_next_voice(battle: Battle, this: int) -> None:
    for index in range(battle.queue_length):
        if battle.queue[index].move == this and not powers_move(battle.queue[index].gimmick):
            put_first(battle, index, this)
            return


@on(Event.BASE_POWER_CALLBACK, Move.ROUND)
def double_in_chorus(this: int, move: MoveData, power: int) -> int:
    return 2 * power if move.cause == this else power


@inlined
def _combines_with(pledge: int, other: int) -> bool:
    return other in _PLEDGES and other != pledge


@on(Event.PREPARE_HIT, *_PLEDGES)
def wait_for_partner(battle: Battle, this: int, attacker: Mon) -> int | None:
    for index in range(battle.queue_length):
        action = battle.queue[index]
        partner = mon_of(battle, action.mon)
        if (
            _combines_with(this, action.move)
            and not powers_move(action.gimmick)
            and partner.is_active
            and is_ally(partner, attacker)
        ):
            put_first(battle, index, this)
            log(battle, Line.WAITING, attacker, who(partner))
            return BLOCKED


@on(Event.MODIFY_MOVE, *_PLEDGES)
def combine_pledges(this: int, move: MoveData) -> None:
    if not _combines_with(this, move.cause):
        return
    move.force_stab = True
    if Move.GRASS_PLEDGE not in (this, move.cause):
        move.type, move.has_self_effect, move.self_effect.condition = Type.WATER, True, Cond.WATER_PLEDGE
    elif Move.FIRE_PLEDGE in (this, move.cause):
        move.type, move.hit_effect.condition = Type.FIRE, Cond.FIRE_PLEDGE
    else:
        move.type, move.hit_effect.condition = Type.GRASS, Cond.GRASS_PLEDGE


@on(Event.BASE_POWER_CALLBACK, *_PLEDGES)
def combined_power(battle: Battle, this: int, move: MoveData) -> int | None:
    if _combines_with(this, move.cause):
        log(battle, Line.COMBINE)
        return 150


@on(Event.RESIDUAL, Cond.FIRE_PLEDGE)
def sea_of_fire(battle: Battle, holder: Mon) -> None:
    if not has_type(battle, holder, Type.FIRE):
        hurt(battle, holder, base_max_hp(battle, holder) // 8)


multiplies(Event.MODIFY_SPE, 0.25, Cond.GRASS_PLEDGE)


@on(Event.MODIFY_MOVE, Cond.WATER_PLEDGE)
def rainbow(battle: Battle, move: MoveData, attacker: Mon) -> None:
    if move.secondary_count and move.id != Move.SECRET_POWER:
        double_chances(move, has_ability(battle, attacker, Ability.SERENE_GRACE))


@on(Event.AFTER_MOVE_SECONDARY_SELF, Move.ORDER_UP)
def serve_by_commander(battle: Battle, attacker: Mon) -> None:
    forme = source_of(battle, volatile(battle, attacker, Cond.COMMANDED)).base_species
    if family_of(forme) == Species.TATSUGIRI:
        stat = (
            Stat.DEF
            if forme == Species.TATSUGIRI_DROOPY
            else Stat.SPE
            if forme == Species.TATSUGIRI_STRETCHY
            else Stat.ATK
        )
        boost(battle, attacker, stages(stat, 1), attacker)
