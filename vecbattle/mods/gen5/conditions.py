"""The statuses, weathers and other conditions that work otherwise in Gen 5."""

from vecbattle.dex.events import Event, Scope
from vecbattle.dex.ids import Ability, Cond, Type
from vecbattle.dex.layout import MoveData
from vecbattle.dex.tables import DEX
from vecbattle.effects.common import multiplies, says
from vecbattle.effects.conditions.statuses import sleep_on, sleep_step
from vecbattle.effects.conditions.traps import squeeze
from vecbattle.effects.conditions.weather import weather_begins
from vecbattle.effects.moves.copying import bounces_hazard
from vecbattle.effects.moves.field import dampen
from vecbattle.effects.moves.protection import absorb_hit, gets_past_protection, halt_fresh_rampage
from vecbattle.effects.moves.sides import is_screened, screen_against
from vecbattle.effects.moves.teamwork import draw_attention
from vecbattle.effects.registry import Setting, as_inherited, on
from vecbattle.engine.events.dispatch import multiply
from vecbattle.engine.state.battle import Battle, EffectState, Mon
from vecbattle.engine.state.groups import is_doubles
from vecbattle.engine.state.log import log
from vecbattle.engine.state.outcomes import BLOCKED, ok_if
from vecbattle.engine.state.queries import is_ability
from vecbattle.engine.state.records import Line, titled
from vecbattle.engine.state.rng import chance, draw

_ALL_BUT_IMPOSSIBLE = 256

as_inherited(Event.START, Cond.PARTIALLY_TRAPPED, because="see `Mechanics.binding_parts`")
on(Event.RESIDUAL, Cond.PARTIALLY_TRAPPED)(squeeze)
on(Event.TRY_PRIMARY_HIT, {Cond.SUBSTITUTE: Cond.SUBSTITUTE})(absorb_hit)
as_inherited(Event.END, Cond.FUTURE_MOVE, because="see `Mechanics.future_moves_feel_abilities`")
multiplies(Event.BASE_POWER, 1.5, Cond.GEM)
says(Event.START, Cond.MUD_SPORT, Line.START)
says(Event.START, Cond.WATER_SPORT, Line.START, titled(Cond.WATER_SPORT))
on(Event.BASE_POWER, {Cond.MUD_SPORT: Type.ELECTRIC, Cond.WATER_SPORT: Type.FIRE}, scope=Scope.ANY)(dampen)


@on(Event.BEFORE_MOVE, Cond.SLEEP)
def count_turns_slept(battle: Battle, holder: Mon, state: EffectState, this: int, move: MoveData) -> int | None:
    state.tally += sleep_step(battle, holder)
    return sleep_on(battle, holder, state, this, move)


@on(Event.SWITCH_IN, Cond.SLEEP)
def start_sleep_over(state: EffectState) -> None:
    state.count, state.tally = state.count + state.tally, 0


@on(Event.FIELD_START, Cond.RAIN, Cond.SUN, Cond.SANDSTORM, Cond.HAIL, Cond.SNOW)
def last_for_good_from_ability(battle: Battle, state: EffectState, this: int, source: Mon, cause: int) -> None:
    if is_ability(cause):
        state.duration = 0
    weather_begins(battle, this, source, cause)


@on((Event.START, Event.RESTART), {Cond.STALL: _ALL_BUT_IMPOSSIBLE})
def double_odds(state: EffectState, longest: Setting) -> None:
    state.count, state.duration = min(longest, 2 * max(1, state.count)), 2


@on(Event.STALL_MOVE, Cond.STALL)
def beat_doubling_odds(battle: Battle, state: EffectState) -> int:
    return ok_if(draw(battle, 1 << 32) == 0 if state.count >= _ALL_BUT_IMPOSSIBLE else chance(battle, 1, state.count))


@on(Event.TRY_HIT, Cond.QUICK_GUARD)
def guard_from_listed_priority(battle: Battle, this: int, move: MoveData, attacker: Mon, defender: Mon) -> int | None:
    if DEX.moves[move.id].priority > 0 and not gets_past_protection(battle, move, attacker, defender):
        log(battle, Line.ACTIVATE, defender, this)
        halt_fresh_rampage(battle, attacker)
        return BLOCKED


@on(Event.MODIFY_DAMAGE, Cond.REFLECT, Cond.LIGHT_SCREEN, scope=Scope.ANY)
def screen_a_little_more(
    battle: Battle, state: EffectState, this: int, move: MoveData, attacker: Mon, defender: Mon
) -> None:
    if this == screen_against(move) and is_screened(state, move, attacker, defender):
        multiply(battle, 2703 / 4096 if is_doubles(battle) else 0.5)


@on(Event.TRY_HIT_SIDE, Ability.MAGIC_BOUNCE, Cond.MAGIC_COAT, scope=Scope.ALLY)
def bounce_hazards_from_anywhere(
    battle: Battle, holder: Mon, move: MoveData, attacker: Mon, defender: Mon
) -> int | None:
    return BLOCKED if bounces_hazard(battle, holder, move, attacker, defender) else None


@on(Event.REDIRECT_TARGET, Cond.RAGE_POWDER, scope=Scope.FOE)
def draw_everyone(battle: Battle, holder: Mon, move: MoveData, attacker: Mon) -> int | None:
    return draw_attention(battle, holder, Cond.FOLLOW_ME, move, attacker)


@on(Event.RESTART, Cond.FURY_CUTTER)
def keep_cutting_longer(state: EffectState) -> None:
    state.count, state.duration = min(3, state.count + 1), 2


@on((Event.START, Event.RESTART), Cond.AUTOTOMIZE)
def shed_more_weight(battle: Battle, holder: Mon, state: EffectState, this: int) -> None:
    """`count` is the weight that it has shed. If the first use shed none, `flag` keeps later ones from doing so."""
    if not state.flag and DEX.species[holder.species].weight - state.count > 1:
        state.count += 1000
        log(battle, Line.START, holder, this)
    state.flag = not state.count


@on(Event.MODIFY_WEIGHT, Cond.AUTOTOMIZE)
def weigh_less(state: EffectState, weight: int) -> int:
    return max(1, weight - state.count)
