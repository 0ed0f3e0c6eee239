"""Moves whose power or damage depends on the situation."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Ability, Cond, Move, Species, Stat
from vecbattle.dex.layout import MoveData
from vecbattle.dex.tables import DEX
from vecbattle.effects.common import is_yet_to_move, log_activation, rounded_damage
from vecbattle.effects.moves.requirements import is_asleep
from vecbattle.effects.registry import X1_33, Setting, idle, on
from vecbattle.engine.events.dispatch import ONE, multiply, scaled
from vecbattle.engine.field.conditions import add_field_condition
from vecbattle.engine.pokemon.conditions import add_volatile
from vecbattle.engine.pokemon.health import at_half_or_less, knock_out
from vecbattle.engine.pokemon.set_powers import happiness_power
from vecbattle.engine.pokemon.stats import speed_of, weight_of
from vecbattle.engine.pokemon.types import effectiveness, is_grounded
from vecbattle.engine.state.battle import Battle, EffectState, Mon
from vecbattle.engine.state.gimmicks import undynamaxed
from vecbattle.engine.state.groups import first_in_party, party, side_of
from vecbattle.engine.state.log import tag_move
from vecbattle.engine.state.outcomes import FAILED, ok_if
from vecbattle.engine.state.queries import field_has, find_condition, has_volatile, is_poison, slot_index, volatile
from vecbattle.engine.state.records import Word
from vecbattle.engine.state.rng import chance, draw_between
from vecbattle.engine.state.suppression import has_ability
from vecbattle.jit import compiled, popcount


@on(Event.BASE_POWER_CALLBACK, Move.ACROBATICS)
def double_when_unladen(attacker: Mon, power: int) -> int:
    return power if attacker.item else 2 * power


@on(Event.BASE_POWER_CALLBACK, Move.ASSURANCE)
def double_on_hurt_target(defender: Mon, power: int) -> int:
    return 2 * power if defender.hp_after_hurt else power


@on(Event.BASE_POWER_CALLBACK, Move.AVALANCHE, Move.REVENGE)
def double_in_revenge(attacker: Mon, defender: Mon, power: int) -> int:
    return 2 * power if attacker.hurt_by_this_turn >> defender.id & 1 else power


@on(Event.BASE_POWER_CALLBACK, Move.HEX, Move.INFERNAL_PARADE)
def double_on_status(battle: Battle, defender: Mon, power: int) -> int:
    return 2 * power if defender.status or has_ability(battle, defender, Ability.COMATOSE) else power


@on(Event.BASE_POWER_CALLBACK, Move.PAYBACK)
def double_when_second(battle: Battle, defender: Mon, power: int) -> int:
    return power if is_yet_to_move(battle, defender) else 2 * power


@on(Event.BASE_POWER_CALLBACK, Move.BOLT_BEAK, Move.FISHIOUS_REND)
def double_when_first(battle: Battle, defender: Mon, power: int) -> int:
    return 2 * power if is_yet_to_move(battle, defender) else power


@on(Event.BASE_POWER_CALLBACK, Move.SMELLING_SALTS)
def double_on_paralysis(defender: Mon, power: int) -> int:
    return 2 * power if defender.status == Cond.PARALYSIS else power


@on(Event.BASE_POWER_CALLBACK, Move.WAKE_UP_SLAP)
def double_on_sleep(battle: Battle, defender: Mon, power: int) -> int:
    return 2 * power if is_asleep(battle, defender) else power


@on(Event.BASE_POWER_CALLBACK, Move.STOMPING_TANTRUM, Move.TEMPER_FLARE)
def double_after_failure(attacker: Mon, power: int) -> int:
    return 2 * power if attacker.last_move_result == FAILED else power


@on(Event.BASE_POWER_CALLBACK, Move.RISING_VOLTAGE)
def double_on_charged_ground(battle: Battle, defender: Mon, power: int) -> int:
    return 2 * power if battle.terrain == Cond.ELECTRIC_TERRAIN and is_grounded(battle, defender) else power


@on(Event.BASE_POWER_CALLBACK, Move.ERUPTION, Move.WATER_SPOUT, Move.DRAGON_ENERGY)
def scale_with_own_hp(attacker: Mon, power: int) -> int:
    return max(1, power * attacker.hp // attacker.max_hp) if attacker.hp else 0


@on(Event.BASE_POWER_CALLBACK, {Move.CRUSH_GRIP: 120, Move.WRING_OUT: 120, Move.HARD_PRESS: 100})
def scale_with_target_hp(defender: Mon, most: Setting) -> int:
    return max(1, scaled(100 * most, defender.hp * ONE // defender.max_hp / ONE) // 100)


@on(Event.BASE_POWER_CALLBACK, Move.FLAIL, Move.REVERSAL)
def grow_desperate(attacker: Mon) -> int:
    pixels = 48 * attacker.hp // attacker.max_hp
    return (
        200
        if pixels < 2
        else 150
        if pixels < 5
        else 100
        if pixels < 10
        else 80
        if pixels < 17
        else 40
        if pixels < 33
        else 20
    )


@on(Event.BASE_POWER_CALLBACK, Move.LOW_KICK, Move.GRASS_KNOT)
def topple(battle: Battle, defender: Mon) -> int:
    weight, power = weight_of(battle, defender), 20
    for step in (100, 250, 500, 1000, 2000):
        power += 20 if weight >= step else 0
    return power


@on(Event.BASE_POWER_CALLBACK, Move.HEAVY_SLAM, Move.HEAT_CRASH)
def outweigh(battle: Battle, attacker: Mon, defender: Mon) -> int:
    lighter = weight_of(battle, defender)
    return 20 + 20 * max(1, min(5, weight_of(battle, attacker) // lighter))


@on(Event.BASE_POWER_CALLBACK, Move.WATER_SHURIKEN)
def sharpen_with_bond(battle: Battle, attacker: Mon, power: int) -> int:
    bonded = attacker.species == Species.GRENINJA_ASH and has_ability(battle, attacker, Ability.BATTLE_BOND)
    return power + 5 if bonded and not attacker.transformed else power


ELECTRO_BALL_POWERS = (40, 60, 80, 120, 150)  # by how many times the user is as fast


@on(Event.BASE_POWER_CALLBACK, Move.ELECTRO_BALL)
def outrun(battle: Battle, attacker: Mon, defender: Mon) -> int:
    own = speed_of(battle, attacker)
    other = speed_of(battle, defender)
    return ELECTRO_BALL_POWERS[min(4, own // other) if other else 0]


@on(Event.BASE_POWER_CALLBACK, Move.GYRO_BALL)
def lag_behind(battle: Battle, attacker: Mon, defender: Mon) -> int:
    other = speed_of(battle, defender)
    own = speed_of(battle, attacker)
    return min(150, 25 * other // own + 1) if own else 1


@compiled
def _raised_stages(mon: Mon) -> int:
    total = 0
    for stage in mon.boosts:
        total += max(0, stage)
    return total


@on(Event.BASE_POWER_CALLBACK, Move.STORED_POWER, Move.POWER_TRIP)
def draw_on_boosts(attacker: Mon, power: int) -> int:
    return power + 20 * _raised_stages(attacker)


@on(Event.BASE_POWER_CALLBACK, Move.PUNISHMENT)
def punish_boosts(defender: Mon) -> int:
    return min(200, 60 + 20 * _raised_stages(defender))


@on(Event.BASE_POWER_CALLBACK, Move.TRUMP_CARD)
def grow_as_pp_runs_out(move: MoveData, attacker: Mon) -> int:
    """A called Trump Card goes by the PP of the move that called it."""
    index = slot_index(attacker, move.cause or move.id)
    return (200, 80, 60, 50, 40)[min(4, attacker.moves[index].pp)] if index >= 0 else 40


@on(Event.BASE_POWER_CALLBACK, Move.RETURN, Move.FRUSTRATION, Move.PIKA_PAPOW, Move.VEEVEE_VOLLEY)
def follow_happiness(attacker: Mon, this: int) -> int:
    return happiness_power(attacker, this)


@on(Event.BASE_POWER_CALLBACK, Move.LAST_RESPECTS)
def avenge_fallen(battle: Battle, attacker: Mon) -> int:
    return 50 + 50 * side_of(battle, attacker).total_fainted


@on(Event.BASE_POWER_CALLBACK, Move.RAGE_FIST)
def build_rage(attacker: Mon) -> int:
    return min(350, 50 + 50 * attacker.times_attacked)


@on(Event.BASE_POWER_CALLBACK, Move.TRIPLE_AXEL, Move.TRIPLE_KICK)
def grow_with_each_hit(move: MoveData, power: int) -> int:
    return power * move.hit


@on(Event.MODIFY_MOVE, Move.BEAT_UP)
def gather_gang(battle: Battle, move: MoveData, attacker: Mon) -> None:
    for mon in party(battle, side_of(battle, attacker)):
        if mon == attacker or not (mon.fainted or mon.status):
            move.party_left |= 1 << mon.position
    move.min_hits = move.max_hits = popcount(move.party_left)


@on(Event.BASE_POWER_CALLBACK, Move.BEAT_UP)
def next_in_gang(battle: Battle, move: MoveData, attacker: Mon) -> int:
    striker = first_in_party(battle, side_of(battle, attacker), move.party_left)
    move.party_left = move.party_left & move.party_left - 1
    return 5 + DEX.species[striker.build.species].base_stats[Stat.ATK] // 10


@on(Event.BASE_POWER_CALLBACK, Move.FURY_CUTTER)
def cut_deeper(battle: Battle, move: MoveData, attacker: Mon, power: int) -> int:
    if move.hit == 1 or not has_volatile(battle, attacker, Cond.FURY_CUTTER):
        add_volatile(battle, attacker, Cond.FURY_CUTTER)
    return power << volatile(battle, attacker, Cond.FURY_CUTTER).count


@on(Event.RESTART, Cond.FURY_CUTTER)
def keep_cutting(state: EffectState) -> None:
    state.count, state.duration = min(2, state.count + 1), 2


@on(Event.TRY_MOVE, Move.ECHOED_VOICE)
def start_echo(battle: Battle, attacker: Mon) -> None:
    add_field_condition(battle, Cond.ECHOED_VOICE, attacker)


@on(Event.FIELD_RESTART, Cond.ECHOED_VOICE)
def keep_echoing(state: EffectState) -> None:
    if state.duration != 2:
        state.count, state.duration = min(4, state.count + 1), 2


@on(Event.BASE_POWER_CALLBACK, Move.ECHOED_VOICE)
def echo_louder(battle: Battle, power: int) -> int:
    return power * (1 + battle.conditions[find_condition(battle, battle.field_conditions, Cond.ECHOED_VOICE)].count)


idle(Event.START, Cond.FURY_CUTTER, because="a new state is blank already")
idle(Event.FIELD_START, Cond.ECHOED_VOICE, because="a new state is blank already")


@on(Event.BASE_POWER, Move.BARB_BARRAGE, Move.VENOSHOCK)
def double_on_poison(battle: Battle, defender: Mon) -> None:
    if is_poison(defender.status):
        multiply(battle, 2)


@on(Event.BASE_POWER, Move.BRINE)
def double_on_wounded(battle: Battle, defender: Mon) -> None:
    if at_half_or_less(defender):
        multiply(battle, 2)


@on(Event.BASE_POWER, Move.FACADE)
def double_when_ailing(battle: Battle, attacker: Mon) -> None:
    if attacker.status and attacker.status != Cond.SLEEP:
        multiply(battle, 2)


@on(Event.BASE_POWER, Move.LASH_OUT)
def double_when_lowered(battle: Battle, attacker: Mon) -> None:
    if attacker.stats_lowered_this_turn:
        multiply(battle, 2)


@on(Event.BASE_POWER, Move.RETALIATE)
def double_after_loss(battle: Battle, attacker: Mon) -> None:
    if side_of(battle, attacker).fainted_last_turn:
        multiply(battle, 2)


@on(Event.BASE_POWER, {Move.FUSION_BOLT: Move.FUSION_FLARE, Move.FUSION_FLARE: Move.FUSION_BOLT})
def double_after_twin(battle: Battle, twin: Setting) -> None:
    if battle.last_successful_move == twin:
        multiply(battle, 2)


@on(Event.BASE_POWER, Move.FICKLE_BEAM)
def sometimes_all_out(battle: Battle, attacker: Mon) -> None:
    if chance(battle, 3, 10):
        tag_move(battle, Word.ALL_OUT)
        log_activation(battle, attacker)
        multiply(battle, 2)


@on(Event.BASE_POWER, Move.COLLISION_COURSE, Move.ELECTRO_DRIFT)
def press_advantage(battle: Battle, move: MoveData, defender: Mon) -> None:
    if effectiveness(battle, defender, move) > 0:
        multiply(battle, X1_33)


@on(Event.BASE_POWER, Move.GRAV_APPLE)
def fall_harder(battle: Battle) -> None:
    if field_has(battle, Cond.GRAVITY):
        multiply(battle, 1.5)


@on(Event.BASE_POWER, {Move.EXPANDING_FORCE: Cond.PSYCHIC_TERRAIN, Move.MISTY_EXPLOSION: Cond.MISTY_TERRAIN})
def draw_on_terrain(battle: Battle, attacker: Mon, terrain: Setting) -> None:
    if battle.terrain == terrain and is_grounded(battle, attacker):
        multiply(battle, 1.5)


@on(Event.BASE_POWER, Move.PSYBLADE)
def draw_on_current(battle: Battle) -> None:
    if battle.terrain == Cond.ELECTRIC_TERRAIN:
        multiply(battle, 1.5)


@on(Event.DAMAGE_CALLBACK, Move.SUPER_FANG, Move.RUINATION, Move.NATURES_MADNESS)
def halve_hp(battle: Battle, defender: Mon) -> int:
    return max(1, undynamaxed(battle, defender, defender.hp) // 2)


@on(Event.TRY_IMMUNITY, Move.ENDEAVOR)
def need_less_hp(attacker: Mon, defender: Mon) -> int:
    return ok_if(attacker.hp < defender.hp)


@on(Event.DAMAGE_CALLBACK, Move.ENDEAVOR)
def level_hp(battle: Battle, attacker: Mon, defender: Mon) -> int:
    lead = undynamaxed(battle, defender, defender.hp) - attacker.hp
    return max(1, lead) if lead else 0


@on(Event.DAMAGE_CALLBACK, Move.PSYWAVE)
def waver_around_level(battle: Battle, move: MoveData, attacker: Mon) -> int:
    return rounded_damage(move, draw_between(battle, 50, 150) * attacker.level)


@on(Event.DAMAGE_CALLBACK, Move.FINAL_GAMBIT)
def stake_all_hp(battle: Battle, attacker: Mon) -> int:
    stake = attacker.hp
    knock_out(battle, attacker)
    return stake


@on(Event.DAMAGE, Move.FALSE_SWIPE, Move.HOLD_BACK)
def spare(target: Mon, damage: int) -> int:
    return min(damage, target.hp - 1)
