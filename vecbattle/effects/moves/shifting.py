"""Moves whose type, category, accuracy or target depends on the situation."""

from vecbattle.dex.events import Event
from vecbattle.dex.ids import Cond, Move, Species, Stat, Type
from vecbattle.dex.layout import ALWAYS_HITS, TYPE_BITS, Category, MoveData, Target
from vecbattle.dex.stages import stages
from vecbattle.dex.tables import DEX
from vecbattle.effects.common import log_activation
from vecbattle.effects.conditions.terrain import terrain_type
from vecbattle.effects.registry import Setting, idle, on
from vecbattle.engine.moves.damage import raw_damage
from vecbattle.engine.pokemon.stats import staged_stat
from vecbattle.engine.pokemon.types import TYPE_MASK, is_grounded, types_of
from vecbattle.engine.state.battle import Battle, Mon
from vecbattle.engine.state.groups import is_ally
from vecbattle.engine.state.log import tag_move
from vecbattle.engine.state.queries import family_of
from vecbattle.engine.state.records import Token, Word, token
from vecbattle.engine.state.rng import chance, draw
from vecbattle.engine.state.suppression import ignoring_item, in_rain, in_sun, is_rain, is_sun, weather, weather_for
from vecbattle.jit import compiled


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


@on(Event.MODIFY_TYPE, Move.JUDGMENT)
def follow_plate(battle: Battle, move: MoveData, attacker: Mon) -> None:
    if not ignoring_item(battle, attacker) and not DEX.effects[attacker.item].is_z_crystal:
        move.type = DEX.effects[attacker.item].plate_type or move.type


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
def _weather_type(battle: Battle, mon: Mon) -> int:
    felt = weather_for(battle, mon)
    if is_sun(felt) or is_rain(felt):
        return Type.FIRE if is_sun(felt) else Type.WATER
    return Type.ROCK if felt == Cond.SANDSTORM else Type.ICE if felt == Cond.SNOW else 0


@on(Event.MODIFY_TYPE, Move.WEATHER_BALL)
def follow_weather(battle: Battle, move: MoveData, attacker: Mon) -> None:
    move.type = _weather_type(battle, attacker) or move.type


@on(Event.MODIFY_MOVE, Move.WEATHER_BALL)
def double_in_weather(battle: Battle, move: MoveData, attacker: Mon) -> None:
    if _weather_type(battle, attacker):
        move.power *= 2


@on(
    Event.MODIFY_MOVE,
    Move.BLEAKWIND_STORM,
    Move.SANDSEAR_STORM,
    Move.WILDBOLT_STORM,
    {Move.HURRICANE: 50, Move.THUNDER: 50},
)
def sure_in_rain(battle: Battle, move: MoveData, defender: Mon, accuracy_in_sun: Setting) -> None:
    if defender.id and in_rain(battle, defender):
        move.accuracy = ALWAYS_HITS
    elif accuracy_in_sun and defender.id and in_sun(battle, defender):
        move.accuracy = accuracy_in_sun


@on(Event.MODIFY_MOVE, Move.BLIZZARD)
def sure_in_snow(battle: Battle, move: MoveData) -> None:
    if weather(battle) == Cond.SNOW:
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
