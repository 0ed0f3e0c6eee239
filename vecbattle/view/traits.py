"""What the estimates assume of each move, ability, item and species, in tables small enough to stay in cache.

A move has *tags*: the bit of its type, and a bit for each family that it belongs to. Whatever strengthens, weakens or
stops a kind of move is then a mask.
"""

from enum import IntEnum
from typing import Annotated

from vecbattle.dex.ids import (
    ABILITY_IDS,
    EFFECT_LIMIT,
    FIRST_ABILITY,
    FIRST_CONDITION,
    ITEM_IDS,
    MOVE_IDS,
    SPECIES_IDS,
    Ability,
    Cond,
    Item,
    Move,
    Stat,
    Type,
)
from vecbattle.dex.layout import TYPE_COUNT, Category, Home, MoveData, Target
from vecbattle.dex.stages import amount_of, each_change, stat_of
from vecbattle.dex.tables import DEX
from vecbattle.jit import F32, F64, I8, I16, I64, U8, Array, Constants, Flag, Struct, inlined, shared
from vecbattle.view.naming import ABSENT, MEANINGS
from vecbattle.view.state import Status, Weather

STEP_BITS = 3
ALL_TYPES = (1 << TYPE_COUNT) - 2


class Tag(Constants):
    """`Tag.FIRE` for each type, and `Tag.SOUND` and so on for the families."""


_FLAGS = ("bite", "bullet", "contact", "powder", "pulse", "punch", "slicing", "sound", "wind")
_FAMILIES = (*map(str.upper, _FLAGS), "WEAK", "SECONDARY", "RECOIL", "VOLLEY", "PRIORITY", "STATUS", "IRREGULAR")
for _bit, _name in enumerate(_FAMILIES, TYPE_COUNT):
    setattr(Tag, _name, 1 << _bit)
for _name, _bit in vars(Type).items():
    if _name.isupper():
        setattr(Tag, _name, 1 << _bit)


class Purpose(IntEnum):
    """What a move does besides damage. Observations hold a number for each."""

    HEAL, BOOST, AFFLICT, HAZARD, CLEAR, SUPPORT, HINDER, PROTECT, RESET = range(9)


class MoveTraits(Struct):
    tags: I64
    power: F32  # over all its hits; 0 for a status move
    accuracy: F32
    condition: I16  # what it starts
    type: U8
    attack_stat: U8
    defense_stat: U8
    priority: I8
    target: U8
    purpose: I8  # or ABSENT
    chance: U8  # percent, of fulfilling its purpose
    raised_stat: U8
    stages: U8  # that it raises, net
    drawback: U8  # percent
    pivots: Flag


class Trait(Struct):
    """Of an ability or an item."""

    favoured: I64
    halved: I64
    blocked: I64
    pierces: I64  # types whose immunities it ignores
    bonus: F32  # for favoured moves
    stats: Annotated[Array[F32], 6]
    converts_to: U8  # the type that Normal moves become
    racing_weather: U8
    safe_from: U8  # a bit for each status
    no_hazards: Flag


class SpeciesTraits(Struct):
    base_stats: Annotated[Array[U8], 6]
    types: I16
    weight: I16
    ability: I16  # if it has only one


class TypeTraits(Struct):
    steps: I64  # for each attacking type, in STEP_BITS bits: 0 resisted, 1 neutral, 2 super effective
    blocked: I64
    safe_from: I64


class Traits(Struct):
    moves: Annotated[Array[MoveTraits], FIRST_ABILITY]
    species: Annotated[Array[SpeciesTraits], EFFECT_LIMIT]
    types: Annotated[Array[TypeTraits], 32]
    rows: Annotated[Array[U8], FIRST_CONDITION]
    held: Annotated[Array[Trait], 160]
    stages: Annotated[Array[F64], 13]


TRAITS = shared("traits", Traits())


@inlined
def trait_of(effect: int) -> Trait:
    return TRAITS.held[TRAITS.rows[effect]]


def _named(namespace: type, names: str) -> list[int]:
    return [getattr(namespace, name) for name in names.split()]


def _bits(*numbers: int) -> int:
    return sum(1 << number for number in numbers)


_FAVOURS = {
    Ability.TECHNICIAN: (Tag.WEAK, 1.5),
    Ability.SHEER_FORCE: (Tag.SECONDARY, 1.3),
    Ability.RECKLESS: (Tag.RECOIL, 1.2),
    Ability.SKILL_LINK: (Tag.VOLLEY, 1.6),
    Ability.IRON_FIST: (Tag.PUNCH, 1.2),
    Ability.SHARPNESS: (Tag.SLICING, 1.5),
    Ability.STRONG_JAW: (Tag.BITE, 1.5),
    Ability.TOUGH_CLAWS: (Tag.CONTACT, 1.3),
    Ability.MEGA_LAUNCHER: (Tag.PULSE, 1.5),
    Ability.PUNK_ROCK: (Tag.SOUND, 1.3),
    Ability.TRANSISTOR: (Tag.ELECTRIC, 1.3),
    Ability.DRAGONS_MAW: (Tag.DRAGON, 1.5),
    Ability.ROCKY_PAYLOAD: (Tag.ROCK, 1.5),
    Ability.STEELY_SPIRIT: (Tag.STEEL, 1.5),
    Ability.WATER_BUBBLE: (Tag.WATER, 2.0),
    Item.LOADED_DICE: (Tag.VOLLEY, 1.45),
}
_HALVES = {
    Ability.THICK_FAT: Tag.FIRE | Tag.ICE,
    Ability.HEATPROOF: Tag.FIRE,
    Ability.WATER_BUBBLE: Tag.FIRE,
    Ability.PURIFYING_SALT: Tag.GHOST,
    Ability.FLUFFY: Tag.CONTACT,
    Ability.PUNK_ROCK: Tag.SOUND,
}
_BLOCKS = {
    "LEVITATE EARTH_EATER": Tag.GROUND,
    "FLASH_FIRE WELL_BAKED_BODY": Tag.FIRE,
    "WATER_ABSORB STORM_DRAIN DRY_SKIN": Tag.WATER,
    "VOLT_ABSORB LIGHTNING_ROD MOTOR_DRIVE": Tag.ELECTRIC,
    "SAP_SIPPER": Tag.GRASS,
    "BULLETPROOF": Tag.BULLET,
    "SOUNDPROOF": Tag.SOUND,
    "WIND_RIDER": Tag.WIND,
    "OVERCOAT": Tag.POWDER,
    "DAZZLING QUEENLY_MAJESTY ARMOR_TAIL": Tag.PRIORITY,
    "GOOD_AS_GOLD MAGIC_BOUNCE": Tag.STATUS,
}
_MULTIPLIES = {
    Ability.HUGE_POWER: {Stat.ATK: 2.0},
    Ability.PURE_POWER: {Stat.ATK: 2.0},
    Ability.HUSTLE: {Stat.ATK: 1.5},
    Ability.FUR_COAT: {Stat.DEF: 2.0},
    Ability.ICE_SCALES: {Stat.SPD: 2.0},
    Ability.SWORD_OF_RUIN: {Stat.ATK: 1.33},
    Ability.BEADS_OF_RUIN: {Stat.SPA: 1.33},
    Ability.TABLETS_OF_RUIN: {Stat.DEF: 1.33},
    Ability.VESSEL_OF_RUIN: {Stat.SPD: 1.33},
    Ability.ORICHALCUM_PULSE: {Stat.ATK: 1.33},
    Ability.HADRON_ENGINE: {Stat.SPA: 1.33},
    Item.CHOICE_BAND: {Stat.ATK: 1.5},
    Item.CHOICE_SPECS: {Stat.SPA: 1.5},
    Item.CHOICE_SCARF: {Stat.SPE: 1.5},
    Item.LIFE_ORB: {Stat.ATK: 1.3, Stat.SPA: 1.3},
    Item.LIGHT_BALL: {Stat.ATK: 2.0, Stat.SPA: 2.0},
    Item.ASSAULT_VEST: {Stat.SPD: 1.5},
    Item.EVIOLITE: {Stat.DEF: 1.5, Stat.SPD: 1.5},
    Item.IRON_BALL: {Stat.SPE: 0.5},
}
_CONVERTS = {
    Ability.PIXILATE: Type.FAIRY,
    Ability.GALVANIZE: Type.ELECTRIC,
    Ability.REFRIGERATE: Type.ICE,
    Ability.AERILATE: Type.FLYING,
}
_RACES_IN = {
    Ability.CHLOROPHYLL: Weather.SUN,
    Ability.SWIFT_SWIM: Weather.RAIN,
    Ability.SAND_RUSH: Weather.SANDSTORM,
    Ability.SLUSH_RUSH: Weather.SNOW,
}
_SAFE_FROM = {
    "WATER_VEIL WATER_BUBBLE THERMAL_EXCHANGE": _bits(Status.BURN),
    "LIMBER": _bits(Status.PARALYSIS),
    "IMMUNITY PASTEL_VEIL": _bits(Status.POISON, Status.TOXIC),
    "INSOMNIA VITAL_SPIRIT SWEET_VEIL": _bits(Status.SLEEP),
    "PURIFYING_SALT COMATOSE": _bits(*Status),
}
_IRREGULAR = _named(
    Move,
    """SEISMIC_TOSS NIGHT_SHADE SUPER_FANG RUINATION ENDEAVOR FINAL_GAMBIT LOW_KICK GRASS_KNOT HEAVY_SLAM HEAT_CRASH
    ERUPTION WATER_SPOUT DRAGON_ENERGY FACADE HEX INFERNAL_PARADE ACROBATICS STORED_POWER POWER_TRIP RAGE_FIST
    LAST_RESPECTS TERA_BLAST TERA_STARSTORM WEATHER_BALL JUDGMENT REVELATION_DANCE IVY_CUDGEL RAGING_BULL AURA_WHEEL
    FREEZE_DRY FOUL_PLAY FAKE_OUT FIRST_IMPRESSION PHOTON_GEYSER KNOCK_OFF POLTERGEIST DOUBLE_SHOCK DREAM_EATER""",
)
_USUAL_POWER = {Move.TRIPLE_AXEL: 110, Move.TRIPLE_KICK: 55, Move.POPULATION_BOMB: 160, Move.STRUGGLE: 50}
_UNLISTED_POWER = 60
_PURPOSES = {
    Purpose.HEAL: "MOONLIGHT MORNING_SUN SYNTHESIS SHORE_UP REST WISH STRENGTH_SAP PAIN_SPLIT JUNGLE_HEALING LUNAR_BLESSING",
    Purpose.BOOST: "BELLY_DRUM CURSE TIDY_UP TAKE_HEART STOCKPILE",
    Purpose.HAZARD: "STONE_AXE CEASELESS_EDGE",
    Purpose.CLEAR: "RAPID_SPIN MORTAL_SPIN DEFOG COURT_CHANGE",
    Purpose.RESET: "HAZE CLEAR_SMOG TOPSY_TURVY",
    Purpose.AFFLICT: "YAWN",
    Purpose.PROTECT: "PROTECT DETECT SPIKY_SHIELD BANEFUL_BUNKER BURNING_BULWARK SILK_TRAP ENDURE WIDE_GUARD QUICK_GUARD",
}
_SCRIPTED_CONDITIONS = {Move.STONE_AXE: Cond.STEALTH_ROCK, Move.CEASELESS_EDGE: Cond.SPIKES, Move.YAWN: Cond.SLEEP}
_SCRIPTED_STAGES = {Move.BELLY_DRUM: 6}
_HAZARDS = (Cond.STEALTH_ROCK, Cond.SPIKES, Cond.TOXIC_SPIKES, Cond.STICKY_WEB)


def _held(effect: int) -> Trait:
    if not TRAITS.rows[effect]:
        TRAITS.rows[effect] = max(TRAITS.rows) + 1
    return trait_of(effect)


def _fill_held() -> None:
    for trait in TRAITS.held:
        trait.bonus = 1.0
        for stat in range(len(trait.stats)):
            trait.stats[stat] = 1.0
    plates = {item: DEX.effects[item].plate_type for item in ITEM_IDS.values() if DEX.effects[item].plate_type}
    for effect, (tags, bonus) in (_FAVOURS | {item: (1 << kind, 1.2) for item, kind in plates.items()}).items():
        _held(effect).favoured, _held(effect).bonus = tags, bonus
    for effect, factors in _MULTIPLIES.items():
        for stat, factor in factors.items():
            _held(effect).stats[stat] = factor
    for field, values in (("halved", _HALVES), ("converts_to", _CONVERTS), ("racing_weather", _RACES_IN)):
        for effect, value in values.items():
            setattr(_held(effect), field, value)
    for field, groups in (("blocked", _BLOCKS), ("safe_from", _SAFE_FROM)):
        for names, value in groups.items():
            for effect in _named(Ability, names):
                setattr(_held(effect), field, value)
    _held(Item.AIR_BALLOON).blocked, _held(Item.SAFETY_GOGGLES).blocked = Tag.GROUND, Tag.POWDER
    _held(Ability.SCRAPPY).pierces = _held(Ability.MINDS_EYE).pierces = Tag.NORMAL | Tag.FIGHTING
    _held(Ability.MAGIC_GUARD).no_hazards = _held(Item.HEAVY_DUTY_BOOTS).no_hazards = True


def _tags(move: MoveData) -> int:
    holds = {
        **{getattr(Tag, flag.upper()): getattr(move, flag) for flag in _FLAGS},
        Tag.WEAK: move.power <= 60,
        Tag.SECONDARY: move.secondary_count,
        Tag.RECOIL: move.recoil_parts or move.has_crash_damage,
        Tag.VOLLEY: move.max_hits > move.min_hits,
        Tag.PRIORITY: move.priority > 0,
        Tag.STATUS: move.category == Category.STATUS,
        Tag.IRREGULAR: move.id in _IRREGULAR,
    }
    return sum(tag for tag, held in holds.items() if held)


def _fill_purpose(traits: MoveTraits, move: MoveData) -> int:
    """Gives the net stages that the user gains."""
    is_status, on_self = move.category == Category.STATUS, move.target in (Target.SELF, Target.ALLIES)
    side_effect = move.secondaries[0]
    own = [move.impact.stages * on_self, move.self_impact.stages, move.stages_after]
    own.append(side_effect.stages * (side_effect.on_self and side_effect.chance in (0, 100)))
    changes = [change for stages in own if stages for change in each_change(stages)]
    net = sum(map(amount_of, changes))
    traits.condition = _SCRIPTED_CONDITIONS.get(move.id) or move.impact.condition or side_effect.condition
    home, traits.chance = DEX.effects[traits.condition].home, 100
    if home == Home.STATUS:
        traits.purpose, traits.chance = Purpose.AFFLICT, side_effect.chance or 100
    elif traits.condition in _HAZARDS:
        traits.purpose = Purpose.HAZARD
    elif (move.heal_percent and on_self) or move.drain_percent:
        traits.purpose, traits.chance = Purpose.HEAL, 100 if is_status else 40
    elif net > 0:
        traits.purpose, traits.stages, traits.raised_stat = Purpose.BOOST, net, stat_of(max(changes, key=amount_of))
    elif move.force_switch:
        traits.purpose = Purpose.RESET
    elif is_status:
        traits.purpose = Purpose.HINDER if move.target <= Target.ADJACENT_FOE else Purpose.SUPPORT
        if move.target == Target.ALL_ADJACENT_FOES:
            traits.purpose = Purpose.HINDER
    else:
        traits.purpose = ABSENT
    return net


def _fill_move(traits: MoveTraits, move: MoveData) -> None:
    is_status, physical = move.category == Category.STATUS, move.category == Category.PHYSICAL
    hits = 3.1 if move.max_hits > move.min_hits else max(1, move.max_hits)
    power = _USUAL_POWER.get(move.id) or (move.power or _UNLISTED_POWER) * hits * (1.5 if move.will_crit else 1)
    traits.power, traits.accuracy = 0 if is_status else power, move.accuracy / 100 if move.accuracy > 0 else 1
    traits.type = Type.UNKNOWN if move.id == Move.STRUGGLE else move.type
    traits.tags = _tags(move) | (0 if move.ignored_immunities else 1 << traits.type)
    traits.attack_stat = move.attack_stat or (Stat.ATK if physical else Stat.SPA)
    traits.defense_stat = move.defense_stat or (Stat.DEF if physical else Stat.SPD)
    traits.priority, traits.target, traits.pivots = move.priority, move.target, move.self_switch
    lost = max(0, -_fill_purpose(traits, move))
    slow = move.recharge or move.charge or move.future_move
    hurts = move.recoil_parts or move.has_crash_damage or move.self_impact.condition == Cond.LOCKED_MOVE
    traits.drawback = 100 if move.faints_always or move.faints_if_hit else 60 if slow else 30 if hurts else 15 * lost


def _fill_moves() -> None:
    for traits in TRAITS.moves:
        traits.purpose, traits.attack_stat, traits.defense_stat = ABSENT, Stat.ATK, Stat.DEF
    for number in MOVE_IDS.values():
        if DEX.moves[number].id:
            _fill_move(TRAITS.moves[number], DEX.moves[number])
    for purpose, names in _PURPOSES.items():
        for number in _named(Move, names):
            traits = TRAITS.moves[number]
            traits.purpose, traits.chance = purpose, 100
            if purpose == Purpose.BOOST:
                traits.stages, traits.raised_stat = _SCRIPTED_STAGES.get(number, 2), Stat.ATK


def _fill_species_and_types() -> None:
    abilities = set(ABILITY_IDS.values())
    for number in SPECIES_IDS.values():
        traits, species = TRAITS.species[number], DEX.species[number]
        traits.base_stats, traits.types, traits.weight = species.base_stats, species.types, species.weight
        possible = abilities.intersection(species.abilities)
        traits.ability = possible.pop() if len(possible) == 1 else 0
    statuses = {status: MEANINGS.of[getattr(Cond, status.name)].effect for status in Status if status}
    for defending, kind in enumerate(TRAITS.types):
        for attacking in range(TYPE_COUNT):
            kind.steps |= DEX.matchups[attacking][defending] + 1 << STEP_BITS * attacking
            kind.blocked |= (DEX.immune_types[attacking] >> defending & 1) << attacking
        kind.safe_from = _bits(
            *(status for status, its in statuses.items() if DEX.effects[its].immune_types >> defending & 1)
        )
    TRAITS.types[Type.GRASS].blocked |= Tag.POWDER
    for stage in range(-6, 7):
        TRAITS.stages[stage + 6] = (2 + stage) / 2 if stage >= 0 else 2 / (2 - stage)


_fill_held()
_fill_moves()
_fill_species_and_types()
