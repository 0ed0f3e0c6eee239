"""Fills the estimates' tables: what they assume of each ability, item, species and type."""

from itertools import count

from vecbattle.dex.ids import ABILITY_IDS, ITEM_IDS, NAMES, SPECIES_IDS, Ability, Item, Stat, Type
from vecbattle.dex.layout import TYPE_COUNT
from vecbattle.dex.tables import DEX
from vecbattle.dex.variants import MECHANICS
from vecbattle.engine.pokemon.stats import at_stage
from vecbattle.jit import inlined, per_variant
from vecbattle.observations.move_traits import fill_moves
from vecbattle.observations.trait_layout import STEP_BITS, HeldTraits, Tag, Traits, bits, has_callback, named
from vecbattle.tracking.effect_ids import condition_named
from vecbattle.tracking.state import Status, Weather

_DIVISIBLE = 840  # by every stage's denominator
_STRENGTHENS = {
    Ability.TECHNICIAN: (Tag.WEAK, 1.5),
    Ability.SHEER_FORCE: (Tag.SECONDARY, 1.3),
    Ability.RECKLESS: (Tag.RECOIL, 1.2),
    Ability.SKILL_LINK: (Tag.MULTI_HIT, 1.6),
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
    Item.LOADED_DICE: (Tag.MULTI_HIT, 1.45),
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
    Item.THICK_CLUB: {Stat.ATK: 2.0},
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
_FASTER_IN = {
    Ability.CHLOROPHYLL: Weather.SUN,
    Ability.SWIFT_SWIM: Weather.RAIN,
    Ability.SAND_RUSH: Weather.SANDSTORM,
    Ability.SLUSH_RUSH: Weather.SNOW,
}
_SAFE_FROM = {
    "WATER_VEIL WATER_BUBBLE THERMAL_EXCHANGE": bits(Status.BURN),
    "LIMBER": bits(Status.PARALYSIS),
    "IMMUNITY PASTEL_VEIL": bits(Status.POISON, Status.TOXIC),
    "INSOMNIA VITAL_SPIRIT SWEET_VEIL": bits(Status.SLEEP),
    "PURIFYING_SALT COMATOSE": bits(*Status),
}


def _fill_held(table: Traits) -> None:
    rows = count(1)

    def held(effect: int) -> HeldTraits:
        table.rows[effect] = table.rows[effect] or next(rows)
        return table.held[table.rows[effect]]

    for trait in table.held:
        trait.bonus = 1.0
        for stat in range(len(trait.stats)):
            trait.stats[stat] = 1.0
    plates = {item: DEX.effects[item].plate_type for item in ITEM_IDS.values() if NAMES[item].endswith(" Plate")}
    for effect, (tags, bonus) in (_STRENGTHENS | {item: (1 << kind, 1.2) for item, kind in plates.items()}).items():
        held(effect).strengthened, held(effect).bonus = tags, bonus
    for effect, factors in _MULTIPLIES.items():
        for stat, factor in factors.items():
            held(effect).stats[stat] = factor
    for field, values in (("halved", _HALVES), ("converts_to", _CONVERTS), ("speed_weather", _FASTER_IN)):
        for effect, value in values.items():
            setattr(held(effect), field, value)
    for field, groups in (("blocked", _BLOCKS), ("safe_from", _SAFE_FROM)):
        for names, value in groups.items():
            for effect in named(Ability, names):
                setattr(held(effect), field, value)
    for ability in (Ability.LIGHTNING_ROD, Ability.STORM_DRAIN, Ability.OVERCOAT):
        held(ability).blocked *= has_callback("abilities", ability, "TryHit")
    held(Item.AIR_BALLOON).blocked, held(Item.SAFETY_GOGGLES).blocked = Tag.GROUND, Tag.POWDER
    held(Ability.SCRAPPY).pierces = held(Ability.MINDS_EYE).pierces = Tag.NORMAL | Tag.FIGHTING
    held(Ability.MAGIC_GUARD).no_hazards = held(Item.HEAVY_DUTY_BOOTS).no_hazards = True


def _fill_species_and_types(table: Traits) -> None:
    abilities = set(ABILITY_IDS.values())
    for number in SPECIES_IDS.values():
        traits, species = table.species[number], DEX.species[number]
        traits.base_stats, traits.types, traits.weight = species.base_stats, species.types, species.weight
        possible = abilities.intersection(species.abilities)
        traits.ability = possible.pop() if len(possible) == 1 else 0
    statuses = {status: condition_named(status) for status in Status if status}
    for defending, kind in enumerate(table.types):
        for attacking in range(TYPE_COUNT):
            kind.steps |= DEX.matchups[attacking][defending] + 1 << STEP_BITS * attacking
            kind.blocked |= (DEX.immune_types[attacking] >> defending & 1) << attacking
        kind.safe_from = bits(
            *(status for status, its in statuses.items() if DEX.effects[its].immune_types >> defending & 1)
        )
    table.types[Type.GRASS].blocked |= Tag.POWDER * MECHANICS.grass_resists_powder
    for stage in range(-6, 7):
        table.stages[stage + 6] = at_stage(_DIVISIBLE, stage) / _DIVISIBLE


def _make_traits() -> Traits:
    table = Traits()
    for fill in (_fill_held, fill_moves, _fill_species_and_types):
        fill(table)
    return table


TRAITS = per_variant("traits", _make_traits)


@inlined
def trait_of(effect: int) -> HeldTraits:
    return TRAITS.held[TRAITS.rows[effect]]
