"""Moves whose type, category, accuracy or target depends on the situation."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Cond, Move, Species, Stat, Type
from vecbattle.dex.layout import ALWAYS_HITS, TYPE_BITS, Category, EffectData, MoveData, Target
from vecbattle.dex.stages import stages
from vecbattle.dex.tables import DEX
from vecbattle.effects.common import log_activation, says
from vecbattle.effects.conditions.terrain import terrain_type
from vecbattle.effects.registry import Setting, idle, on
from vecbattle.engine.moves.damage import raw_damage
from vecbattle.engine.pokemon.set_powers import hidden_power_type
from vecbattle.engine.pokemon.stats import staged_stat
from vecbattle.engine.pokemon.types import TYPE_MASK, is_grounded, types_of
from vecbattle.engine.queue import will_move
from vecbattle.engine.state.battle import Battle, Mon
from vecbattle.engine.state.groups import is_ally
from vecbattle.engine.state.log import tag_move
from vecbattle.engine.state.outcomes import ok_if
from vecbattle.engine.state.queries import family_of
from vecbattle.engine.state.records import Line, Token, Word, number, titled, token
from vecbattle.engine.state.rng import chance, draw
from vecbattle.engine.state.suppression import (
    ignoring_item,
    is_rain,
    is_snow,
    is_sun,
    weather,
    weather_in_move,
)
from vecbattle.jit import compiled, inlined


@compiled
def _hits_harder_physically(battle: Battle, mon: Mon) -> bool:
    return staged_stat(battle, mon, Stat.ATK) > staged_stat(battle, mon, Stat.SPA)


@on(Event.MODIFY_TYPE, Move.AURA_WHEEL)
def follow_mood(move: MoveData, attacker: Mon) -> None:
    move.type = Type.DARK if attacker.species == Species.MORPEKO_HANGRY else Type.ELECTRIC


@on(Event.MODIFY_TYPE, Move.IVY_CUDGEL, Move.RAGING_BULL)
def follow_forme(this: int, move: MoveData, attacker: Mon) -> None:
    """Each forme's last type, which for Paldean Tauros and masked Ogerpon is the one that sets it apart."""
    if family_of(attacker.species) == (Species.OGERPON if this == Move.IVY_CUDGEL else Species.TAUROS):
        types = DEX.species[attacker.species].types
        move.type = types >> TYPE_BITS or types


@on(Event.PREPARE_HIT, Move.IVY_CUDGEL, Move.TERA_BLAST)
def animate_in_type(battle: Battle, this: int, move: MoveData, attacker: Mon) -> None:
    shown = attacker.terastallized if this == Move.TERA_BLAST else move.type if move.type != Type.GRASS else 0
    if shown:
        tag_move(battle, token(Token.ANIMATION, this | shown << 13))


@inlined
def _type_from_item(move: int, item: EffectData) -> int:
    if move in (Move.JUDGMENT, Move.NATURAL_GIFT):
        return item.plate_type if move == Move.JUDGMENT else item.gift_type
    return item.memory_type if move == Move.MULTI_ATTACK else item.drive_type


@on(Event.MODIFY_TYPE, Move.JUDGMENT, Move.MULTI_ATTACK, Move.NATURAL_GIFT, Move.TECHNO_BLAST)
def follow_item(battle: Battle, this: int, move: MoveData, attacker: Mon) -> None:
    if not ignoring_item(battle, attacker) and not DEX.effects[attacker.item].is_z_crystal:
        move.type = _type_from_item(this, DEX.effects[attacker.item]) or move.type


@on(Event.MODIFY_TYPE, Move.HIDDEN_POWER)
def take_hidden_type(move: MoveData, attacker: Mon) -> None:
    move.type = hidden_power_type(attacker)


says(Event.START, Cond.ELECTRIFY, Line.SINGLETURN, titled(Cond.ELECTRIFY))
says(Event.FIELD_START, Cond.ION_DELUGE, Line.FIELDACTIVATE, titled(Cond.ION_DELUGE))


@on(Event.TRY_HIT, Move.ELECTRIFY)
def need_move_to_come(battle: Battle, defender: Mon) -> int:
    return ok_if(will_move(battle, defender) or not defender.active_turns)


@on(Event.MODIFY_TYPE, Cond.ELECTRIFY, Cond.ION_DELUGE)
def electrify(this: int, move: MoveData) -> None:
    if move.id != Move.STRUGGLE if this == Cond.ELECTRIFY else move.type == Type.NORMAL:
        move.type = Type.ELECTRIC


@on(Event.MODIFY_TYPE, Move.REVELATION_DANCE)
def follow_first_type(battle: Battle, move: MoveData, attacker: Mon) -> None:
    types = types_of(battle, attacker)
    skip_first = types & TYPE_MASK == Type.UNKNOWN and types > TYPE_MASK
    move.type = (types >> TYPE_BITS if skip_first else types) & TYPE_MASK


@on(Event.MODIFY_TYPE, Move.TERA_BLAST)
def follow_tera(move: MoveData, attacker: Mon) -> None:
    move.type = attacker.terastallized or move.type


@on(Event.BASE_POWER_CALLBACK, Move.TERA_BLAST)
def stellar_power(attacker: Mon, power: int) -> int:
    return 100 if attacker.terastallized == Type.STELLAR else power


@on(Event.MODIFY_MOVE, Move.TERA_BLAST)
def blast_with_best_stat(battle: Battle, move: MoveData, attacker: Mon) -> None:
    if attacker.terastallized and _hits_harder_physically(battle, attacker):
        move.category = Category.PHYSICAL
    if attacker.terastallized == Type.STELLAR:
        move.has_self_effect, move.self_effect.stages = True, stages(Stat.ATK, -1, Stat.SPA, -1)


@on(Event.MODIFY_TYPE, Move.TERA_STARSTORM)
def turn_stellar(battle: Battle, move: MoveData, attacker: Mon) -> None:
    if attacker.species == Species.TERAPAGOS_STELLAR:
        move.type = Type.STELLAR
        if attacker.terastallized and _hits_harder_physically(battle, attacker):
            move.category = Category.PHYSICAL


@on(Event.MODIFY_MOVE, Move.TERA_STARSTORM)
def rain_stars_on_all(move: MoveData, attacker: Mon) -> None:
    if attacker.species == Species.TERAPAGOS_STELLAR:
        move.target = Target.ALL_ADJACENT_FOES


@on(Event.MODIFY_MOVE, Move.PHOTON_GEYSER, Move.LIGHT_THAT_BURNS_THE_SKY)
def use_best_stat(battle: Battle, move: MoveData, attacker: Mon) -> None:
    if _hits_harder_physically(battle, attacker):
        move.category = Category.PHYSICAL


@on(Event.MODIFY_MOVE, Move.SHELL_SIDE_ARM)
def use_deadlier_side(battle: Battle, move: MoveData, attacker: Mon, defender: Mon) -> None:
    if not defender.id:
        return
    level = attacker.level
    physical = raw_damage(
        battle, level, 90, staged_stat(battle, attacker, Stat.ATK), staged_stat(battle, defender, Stat.DEF)
    )
    special = raw_damage(
        battle, level, 90, staged_stat(battle, attacker, Stat.SPA), staged_stat(battle, defender, Stat.SPD)
    )
    if physical > special or (physical == special and chance(battle, 1, 2)):
        move.category, move.contact = Category.PHYSICAL, True


@on(Event.PREPARE_HIT, Move.SHELL_SIDE_ARM)
def animate_in_category(battle: Battle, move: MoveData, attacker: Mon, defender: Mon) -> None:
    if not is_ally(attacker, defender):
        tag_move(battle, Word.PHYSICAL_SIDE_ARM if move.category == Category.PHYSICAL else Word.SPECIAL_SIDE_ARM)


idle((Event.HIT, Event.AFTER_SUB_DAMAGE), Move.SHELL_SIDE_ARM, because="hints")


@on(Event.MODIFY_TYPE, Move.TERRAIN_PULSE)
def follow_terrain(battle: Battle, move: MoveData, attacker: Mon) -> None:
    if battle.terrain and is_grounded(battle, attacker):
        move.type = terrain_type(battle.terrain)


@on(Event.MODIFY_MOVE, Move.TERRAIN_PULSE)
def double_on_terrain(battle: Battle, move: MoveData, attacker: Mon) -> None:
    if battle.terrain and is_grounded(battle, attacker):
        move.power *= 2


@compiled
def type_of_weather(felt: int) -> int:
    if is_sun(felt) or is_rain(felt):
        return Type.FIRE if is_sun(felt) else Type.WATER
    return Type.ROCK if felt == Cond.SANDSTORM else Type.ICE if is_snow(felt) else 0


@on(Event.MODIFY_TYPE, Move.WEATHER_BALL)
def follow_weather(battle: Battle, move: MoveData, attacker: Mon) -> None:
    move.type = type_of_weather(weather_in_move(battle, attacker)) or move.type


@on(Event.MODIFY_MOVE, Move.WEATHER_BALL)
def double_in_weather(battle: Battle, move: MoveData, attacker: Mon) -> None:
    if type_of_weather(weather_in_move(battle, attacker)):
        move.power *= 2


@on(
    Event.MODIFY_MOVE,
    Move.BLEAKWIND_STORM,
    Move.SANDSEAR_STORM,
    Move.WILDBOLT_STORM,
    {Move.HURRICANE: 50, Move.THUNDER: 50},
)
def sure_in_rain(battle: Battle, move: MoveData, defender: Mon, accuracy_in_sun: Setting) -> None:
    felt = weather_in_move(battle, defender) if defender.id else 0
    if is_rain(felt):
        move.accuracy = ALWAYS_HITS
    elif accuracy_in_sun and is_sun(felt):
        move.accuracy = accuracy_in_sun


@on(Event.MODIFY_MOVE, Move.BLIZZARD)
def sure_in_snow(battle: Battle, move: MoveData) -> None:
    if is_snow(weather(battle)):
        move.accuracy = ALWAYS_HITS


@on(Event.MODIFY_MOVE, Move.EXPANDING_FORCE)
def spread_on_terrain(battle: Battle, move: MoveData, attacker: Mon) -> None:
    if battle.terrain == Cond.PSYCHIC_TERRAIN and is_grounded(battle, attacker):
        move.target = Target.ALL_ADJACENT_FOES


@on(Event.MODIFY_PRIORITY, Move.GRASSY_GLIDE)
def glide_on_grass(battle: Battle, attacker: Mon, priority: int) -> int:
    return priority + int(battle.terrain == Cond.GRASSY_TERRAIN and is_grounded(battle, attacker))


@on(Event.MODIFY_MOVE, Move.PRESENT)
def unwrap(battle: Battle, move: MoveData) -> None:
    roll = draw(battle, 10)
    if roll < 2:
        move.heal_percent, move.infiltrates = 25, True
    else:
        move.power = 40 if roll < 6 else 80 if roll < 9 else 120


_MAGNITUDE_POWERS = (10, 30, 50, 70, 90, 110, 150)  # from magnitude 4


@on(Event.MODIFY_MOVE, Move.MAGNITUDE)
def draw_magnitude(battle: Battle, move: MoveData) -> None:
    roll, step = draw(battle, 100), 0
    for threshold in (5, 15, 35, 65, 85, 95):
        step += int(roll >= threshold)
    move.power = _MAGNITUDE_POWERS[step]


@on(Event.USE_MOVE_MESSAGE, Move.MAGNITUDE)
def announce_magnitude(battle: Battle, move: MoveData, attacker: Mon) -> None:
    for step, power in enumerate(_MAGNITUDE_POWERS):
        if move.power == power:
            log_activation(battle, attacker, number(4 + step))


@on(Event.MODIFY_MOVE, Move.SECRET_POWER)
def take_effect_from_terrain(battle: Battle, move: MoveData) -> None:
    hit_effect = move.secondaries[0]
    if battle.terrain in (Cond.MISTY_TERRAIN, Cond.PSYCHIC_TERRAIN):
        hit_effect.condition = 0
        hit_effect.stages = stages(Stat.SPA if battle.terrain == Cond.MISTY_TERRAIN else Stat.SPE, -1)
    elif battle.terrain:
        hit_effect.condition = Cond.SLEEP if battle.terrain == Cond.GRASSY_TERRAIN else Cond.PARALYSIS
        hit_effect.stages = 0


@on(Event.MODIFY_MOVE, Move.STRUGGLE)
def struggle(battle: Battle, move: MoveData, attacker: Mon) -> None:
    move.type = Type.UNKNOWN
    log_activation(battle, attacker)


@on(Event.EFFECTIVENESS, Move.FREEZE_DRY)
def freeze_water(battle: Battle, steps: int) -> int:
    return 1 if battle.defending_type == Type.WATER else steps


@on(Event.EFFECTIVENESS, Move.FLYING_PRESS)
def add_flying(battle: Battle, steps: int) -> int:
    return steps + DEX.matchups[Type.FLYING][battle.defending_type]
