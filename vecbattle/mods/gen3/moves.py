"""The moves and conditions that work otherwise in Gen 3."""

from vecbattle.dex.events import Event, Scope
from vecbattle.dex.ids import Cond, Move, Type
from vecbattle.dex.layout import Category, MoveData
from vecbattle.dex.tables import DEX
from vecbattle.effects.common import says
from vecbattle.effects.conditions.statuses import set_status_counter, sleep_on, status_counter, thaw_by_fire
from vecbattle.effects.moves.power import grow_desperate
from vecbattle.effects.moves.requirements import note_blow
from vecbattle.effects.moves.shifting import type_of_weather
from vecbattle.effects.moves.stats import reset_everyone
from vecbattle.effects.moves.teamwork import stand_in_spotlight
from vecbattle.effects.registry import Setting, as_inherited, on
from vecbattle.engine.field.conditions import remove_side_condition
from vecbattle.engine.field.targets import loc_of
from vecbattle.engine.moves.using import call_move
from vecbattle.engine.pokemon.conditions import add_volatile, spend_pp
from vecbattle.engine.pokemon.set_powers import hidden_power_type
from vecbattle.engine.pokemon.types import category_of, is_affected_by_type
from vecbattle.engine.state.attackers import last_attack
from vecbattle.engine.state.battle import Battle, EffectState, Mon
from vecbattle.engine.state.groups import at_place, foe_side
from vecbattle.engine.state.log import log
from vecbattle.engine.state.outcomes import FAILED
from vecbattle.engine.state.queries import has_volatile, source_of, volatile
from vecbattle.engine.state.records import Line, Token, Word, number, titled, token
from vecbattle.engine.state.rng import draw_between, draw_bit
from vecbattle.engine.state.suppression import weather
from vecbattle.jit import inlined
from vecbattle.mods.gen4.conditions import draw_duration, turns
from vecbattle.mods.gen4.copying import call_or_fail, call_set_move
from vecbattle.mods.gen4.damage import take_crash_damage
from vecbattle.mods.gen4.move_lists import GEN_3_UNMIRRORED
from vecbattle.mods.gen4.moves import (
    gather_typeless_gang,
    match_any_move,
    meet_base_defense,
    resist_last_move_of,
    strike_with_base_attack,
)
from vecbattle.mods.gen4.switching import pursue_if_able

as_inherited(Event.START, Cond.SLEEP, because="it also clears a count that a new state has blank")
as_inherited(Event.BEFORE_MOVE, Cond.BIDE, because="the blow is a stage, which this mod replaces")
as_inherited(Event.TRY, Move.DOOM_DESIRE, because="the category comes from the move's data")
on(Event.DURATION_CALLBACK, {Cond.DISABLE: turns(2, 5), Cond.ENCORE: turns(3, 6), Cond.UPROAR: turns(2, 5)})(
    draw_duration
)
says(Event.END, Cond.TAUNT, Line.END, titled(Cond.TAUNT), silent=True)
on(Event.BASE_POWER_CALLBACK, Move.FLAIL, Move.REVERSAL)(grow_desperate)
on(Event.HIT_FIELD, Move.HAZE)(reset_everyone)
on(Event.HIT, {Move.NATURE_POWER: Move.SWIFT})(call_set_move)
on(Event.HIT, Move.CONVERSION)(match_any_move)
on(Event.MODIFY_MOVE, {Move.BEAT_UP: Category.SPECIAL})(gather_typeless_gang)
on(Event.MODIFY_SPA, Cond.BEAT_UP)(strike_with_base_attack)
on(Event.MODIFY_SPD, Cond.BEAT_UP, scope=Scope.FOE)(meet_base_defense)
says(Event.START, Cond.FOLLOW_ME, Line.SINGLETURN, titled(Cond.FOLLOW_ME))
on(Event.REDIRECT_TARGET, Cond.FOLLOW_ME, scope=Scope.FOE)(stand_in_spotlight)


@on(Event.BEFORE_MOVE, Cond.SLEEP)
def sleep_and_count_talking(battle: Battle, holder: Mon, state: EffectState, this: int, move: MoveData) -> int | None:
    """`tally` is the turns in a row spent on Sleep Talk or Snore."""
    state.tally = state.tally + 1 if move.sleep_usable else 0
    return sleep_on(battle, holder, state, this, move)


@on(Event.SWITCH_IN, Cond.SLEEP)
def sleep_again_for_talking(state: EffectState) -> None:
    set_status_counter(state, status_counter(state) + state.tally)
    state.tally = 0


@on(Event.DAMAGING_HIT, Cond.FREEZE)
def thaw_by_listed_type(battle: Battle, holder: Mon, move: MoveData) -> None:
    thaw_by_fire(battle, holder, DEX.moves[move.id])


@on(Event.MODIFY_MOVE, Move.HIDDEN_POWER)
def take_hidden_type_and_category(move: MoveData, attacker: Mon) -> None:
    move.type = hidden_power_type(attacker)
    move.category = category_of(move.type)


@on(Event.MODIFY_MOVE, Move.WEATHER_BALL)
def follow_weather_in_full(battle: Battle, move: MoveData) -> None:
    felt = weather(battle)
    if felt in (Cond.SUN, Cond.RAIN, Cond.SANDSTORM, Cond.HAIL):
        move.type = type_of_weather(felt)
        move.category = category_of(move.type)
    if felt:
        move.power *= 2


@on(Event.DAMAGE, {Cond.COUNTER: Category.PHYSICAL, Cond.MIRROR_COAT: Category.SPECIAL})
def note_damage_taken(holder: Mon, state: EffectState, move: MoveData, source: Mon, damage: int, kind: Setting) -> None:
    """Hidden Power counts as physical, whatever its type."""
    note_blow(holder, state, DEX.moves[move.id] if move.id == Move.HIDDEN_POWER else move, source, damage, kind)


@on(Event.REDIRECT_TARGET, Cond.COUNTER, Cond.MIRROR_COAT)
def aim_any_move_back(battle: Battle, state: EffectState) -> int | None:
    return at_place(battle, state.tally).id if state.flag else None


@on(Event.TRY_HIT, Move.BRICK_BREAK)
def shatter_foes_screens(battle: Battle, attacker: Mon) -> None:
    remove_side_condition(battle, foe_side(battle, attacker), Cond.REFLECT)
    remove_side_condition(battle, foe_side(battle, attacker), Cond.LIGHT_SCREEN)


@on(Event.HIT, Move.CONVERSION_2)
def resist_even_with_own_type(battle: Battle, attacker: Mon, defender: Mon) -> int:
    return resist_last_move_of(battle, attacker, defender, 0)


@on(Event.HIT, Move.FURY_CUTTER)
def cut_deeper_next_time(battle: Battle, attacker: Mon) -> None:
    add_volatile(battle, attacker, Cond.FURY_CUTTER)


@on(Event.MOVE_FAIL, Move.HIGH_JUMP_KICK, Move.JUMP_KICK)
def crash_unless_immune(battle: Battle, move: MoveData, attacker: Mon, defender: Mon) -> None:
    if is_affected_by_type(battle, defender, Type.FIGHTING):
        take_crash_damage(battle, move, attacker, defender)


@on(Event.HIT, Move.MIRROR_MOVE)
def mirror_last_attack(battle: Battle, attacker: Mon) -> int:
    move = last_attack(battle, attacker)
    return call_or_fail(battle, 0 if GEN_3_UNMIRRORED[move] else move, attacker)


@on(Event.BEFORE_TURN_CALLBACK, Move.PURSUIT)
def watch_one_foe(battle: Battle, attacker: Mon, defender: Mon) -> None:
    add_volatile(battle, attacker, Cond.PURSUIT)
    if has_volatile(battle, attacker, Cond.PURSUIT):
        volatile(battle, attacker, Cond.PURSUIT).tally = loc_of(attacker, defender)


@on(Event.BEFORE_SWITCH_OUT, Cond.PURSUIT, scope=Scope.FOE)
def pursue_watched_foe(battle: Battle, state: EffectState, target: Mon) -> None:
    if state.tally == loc_of(source_of(battle, state), target):
        pursue_if_able(battle, state, target)


@inlined
def sleep_talk_slots(mon: Mon) -> int:
    """A bit for each. Z-Moves and Max Moves are not left out yet."""
    options = 0
    for index in range(len(mon.moves)):
        move = DEX.moves[mon.moves[index].move]
        options |= int(move.id != 0 and not move.no_sleep_talk and not move.charge) << index
    return options


@on(Event.HIT, Move.SLEEP_TALK)
def mumble_a_move_with_pp(battle: Battle, attacker: Mon) -> int | None:
    options = sleep_talk_slots(attacker)
    if not options:
        return FAILED
    slot = attacker.moves[draw_bit(battle, options)]
    if slot.pp:
        call_move(battle, slot.move, attacker)
    else:
        log(battle, Line.CANT, attacker, Word.NOPP, token(Token.ID, slot.move))


@on(Event.HIT, Move.SPITE)
def drain_two_to_five_pp(battle: Battle, defender: Mon) -> int | None:
    amount = draw_between(battle, 2, 5)
    if not spend_pp(defender, defender.last_move, amount):
        return FAILED
    log(battle, Line.ACTIVATE, defender, titled(Move.SPITE), token(Token.ID, defender.last_move), number(amount))


@on((Event.START, Event.RESTART), Cond.STOCKPILE)
def stock_up_without_boosts(battle: Battle, holder: Mon, state: EffectState) -> None:
    state.tally += 1
    log(battle, Line.START, holder, Word.STOCKPILE_0 + state.tally)


says(Event.END, Cond.STOCKPILE, Line.END)
