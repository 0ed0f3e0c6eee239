"""The moves that work otherwise in Gen 5."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Cond, Move, Species, Type
from vecbattle.dex.layout import MoveData
from vecbattle.dex.tables import DEX
from vecbattle.effects.common import log_activation
from vecbattle.effects.moves.held_items import burn_item
from vecbattle.effects.moves.identity import retype
from vecbattle.effects.moves.power import ELECTRO_BALL_POWERS
from vecbattle.effects.moves.protection import risk_repeating
from vecbattle.effects.moves.sequences import foresee
from vecbattle.effects.moves.sides import lower_evasion
from vecbattle.effects.moves.sky_drop import can_be_lifted, carry_off, lift_or_drop
from vecbattle.effects.registry import as_inherited, on
from vecbattle.engine.field.conditions import remove_side_condition
from vecbattle.engine.moves.using import call_move
from vecbattle.engine.pokemon.conditions import cure_status
from vecbattle.engine.pokemon.health import heal
from vecbattle.engine.pokemon.set_powers import hidden_power_strength
from vecbattle.engine.pokemon.stats import speed_of
from vecbattle.engine.pokemon.types import has_type
from vecbattle.engine.queue import anyone_will_act
from vecbattle.engine.state.battle import NOBODY, Battle, Mon, Staleness
from vecbattle.engine.state.groups import is_ally, side_of, team_party
from vecbattle.engine.state.log import log
from vecbattle.engine.state.outcomes import BLOCKED, FAILED, ok_if
from vecbattle.engine.state.queries import find_condition, has_volatile, is_berry, slot_conditions
from vecbattle.engine.state.records import Line, because, of, on_side, who
from vecbattle.engine.state.rng import draw_bit
from vecbattle.jit import copy

_SWEPT = (Cond.REFLECT, Cond.LIGHT_SCREEN, Cond.SAFEGUARD, Cond.MIST, Cond.SPIKES, Cond.TOXIC_SPIKES, Cond.STEALTH_ROCK)

as_inherited(
    Event.BASE_POWER_CALLBACK, Move.FIRE_PLEDGE, Move.GRASS_PLEDGE, Move.WATER_PLEDGE, because="their power is data"
)


@on(Event.TRY, Move.QUICK_GUARD, Move.WIDE_GUARD)
def risk_guarding_again(battle: Battle, attacker: Mon) -> int:
    return risk_repeating(battle, attacker) if anyone_will_act(battle) else BLOCKED


@on(Event.HIT, Move.AROMATHERAPY, Move.HEAL_BELL)
def cure_whole_team(battle: Battle, attacker: Mon) -> None:
    log_activation(battle, attacker)
    for mon in team_party(battle, attacker):
        cure_status(battle, mon)


@on(Event.HIT, Move.HEAL_PULSE)
def heal_other_by_half(battle: Battle, attacker: Mon, defender: Mon) -> int:
    healed = heal(battle, defender, (defender.max_hp + 1) // 2, attacker)
    if healed and not is_ally(attacker, defender):
        defender.staleness = Staleness.EXTERNAL
    return ok_if(healed)


@on(Event.HIT, Move.CAMOUFLAGE)
def blend_in_with_ground(battle: Battle, attacker: Mon) -> int:
    return ok_if(retype(battle, attacker, Type.GROUND))


@on(Event.HIT, Move.CONVERSION)
def match_any_move(battle: Battle, attacker: Mon) -> int:
    options = 0
    for index in range(len(attacker.moves)):
        move = DEX.moves[attacker.moves[index].move]
        if move.id not in (0, Move.CONVERSION) and not has_type(battle, attacker, move.type):
            options |= 1 << index
    if not options:
        return FAILED
    return ok_if(retype(battle, attacker, DEX.moves[attacker.moves[draw_bit(battle, options)].move].type))


@on(Event.HIT, Move.SOAK)
def soak_even_water(battle: Battle, defender: Mon) -> int | None:
    if not retype(battle, defender, Type.WATER):
        log(battle, Line.FAIL, defender)
        return BLOCKED


@on(Event.MODIFY_MOVE, Move.CHATTER)
def confuse_only_as_chatot(move: MoveData, attacker: Mon) -> None:
    for index in range(move.secondary_count):
        if attacker.species != Species.CHATOT and move.secondaries[index].condition == Cond.CONFUSION:
            move.secondaries[index].chance = -1  # still drawn for; 0 would be certain


@on(Event.HIT, Move.COPYCAT)
def repeat_even_a_z_move(battle: Battle, attacker: Mon) -> int | None:
    if not battle.last_move or DEX.moves[battle.last_move].fail_copycat:
        return FAILED
    call_move(battle, battle.last_move, attacker)


@on(Event.HIT, Move.NATURE_POWER)
def call_earthquake(battle: Battle, attacker: Mon) -> None:
    call_move(battle, Move.EARTHQUAKE, attacker)


@on(Event.HIT, Move.DEFOG)
def blow_one_side_clear(battle: Battle, this: int, move: MoveData, attacker: Mon, defender: Mon) -> None:
    lower_evasion(battle, move, attacker, defender)
    for condition in _SWEPT:
        if remove_side_condition(battle, side_of(battle, defender), condition):
            log(battle, Line.SIDEEND, NOBODY, on_side(defender.side), condition, because(this), of(defender))


@on(Event.BASE_POWER_CALLBACK, Move.ELECTRO_BALL)
def outrun_even_the_still(battle: Battle, attacker: Mon, defender: Mon) -> int:
    own = speed_of(battle, attacker)
    return ELECTRO_BALL_POWERS[min(4, own // max(1, speed_of(battle, defender)))]


@on(Event.BASE_POWER_CALLBACK, Move.GYRO_BALL)
def lag_behind_even_when_still(battle: Battle, attacker: Mon, defender: Mon) -> int:
    other = speed_of(battle, defender)
    return min(150, 25 * other // max(1, speed_of(battle, attacker)) + 1)


@on(Event.BASE_POWER_CALLBACK, Move.HIDDEN_POWER)
def take_hidden_strength(attacker: Mon) -> int:
    return hidden_power_strength(attacker)


@on(Event.TRY, Move.FUTURE_SIGHT)
def foresee_with_a_timer(battle: Battle, this: int, attacker: Mon, defender: Mon) -> int:
    if foresee(battle, this, attacker, defender) == FAILED:
        return FAILED
    battle.conditions[find_condition(battle, slot_conditions(battle, defender), Cond.FUTURE_MOVE)].duration = 3
    return BLOCKED


@on(Event.HIT, Move.INCINERATE)
def burn_berry(battle: Battle, this: int, attacker: Mon, defender: Mon) -> None:
    if is_berry(defender.item):
        burn_item(battle, this, attacker, defender)


@on(Event.HIT, Move.PSYCH_UP)
def copy_only_stages(battle: Battle, this: int, attacker: Mon, defender: Mon) -> None:
    copy(attacker.boosts, defender.boosts)
    log(battle, Line.COPYBOOST, attacker, who(defender), because(this))


@on(Event.TRY_HIT, Move.SKY_DROP)
def lift_any_weight_or_drop(battle: Battle, this: int, attacker: Mon, defender: Mon) -> int:
    if not has_volatile(battle, attacker, Cond.SKY_DROP):
        return carry_off(battle, attacker, defender) if can_be_lifted(battle, attacker, defender) else FAILED
    outcome = lift_or_drop(battle, this, attacker, defender)
    if outcome == BLOCKED:
        log(battle, Line.END, defender, this)
    return outcome
