"""The shapes of the static tables."""

from enum import IntEnum, auto
from typing import Annotated

from vecbattle.dex.events import EVENT_WORDS, Event
from vecbattle.dex.ids import EFFECT_LIMIT, FIRST_ABILITY, NATURE_NAMES, TYPE_NAMES
from vecbattle.jit import I8, I16, I32, I64, U8, U32, Array, Flag, Struct

TYPE_COUNT = len(TYPE_NAMES)
TYPE_BITS = 5  # a Pokémon's types are packed into one integer, the first type lowest
PLACE_LIMIT = 6  # spots on the field, in triples
HOOK_LIMIT = 2**13  # a listener names its hook in 16 bits, so this can grow
ALWAYS_HITS = -1000  # as an accuracy; the same number as the outcome OK


class Category(IntEnum):
    NONE, PHYSICAL, SPECIAL, STATUS = range(4)


class Target(IntEnum):
    NONE = 0
    # The player picks the target of these five.
    NORMAL = auto()
    ANY = auto()
    ADJACENT_FOE = auto()
    ADJACENT_ALLY = auto()
    ADJACENT_ALLY_OR_SELF = auto()
    SELF = auto()
    RANDOM_NORMAL = auto()
    SCRIPTED = auto()
    ALLIES = auto()
    ALL_ADJACENT = auto()
    ALL_ADJACENT_FOES = auto()
    # These four hit a side or the field, not a Pokémon.
    ALL = auto()
    FOE_SIDE = auto()
    ALLY_SIDE = auto()
    ALLY_TEAM = auto()


class ConditionKind(IntEnum):
    """Where a condition lives."""

    NONE, STATUS, VOLATILE, SLOT, SIDE, FIELD, WEATHER, TERRAIN = range(8)


class HitEffect(Struct):
    """What a move, or one of its secondary effects, does besides damage."""

    stages: I64
    condition: I16
    chance: I16  # percent; 0 is certain
    on_self: Flag  # a secondary effect that falls on the user
    scripted: Flag


class MoveData(Struct):
    """A move as the table has it. A move in use is a copy, which effects may change."""

    hears: Annotated[Array[I64], EVENT_WORDS]
    id: I16
    power: I16
    accuracy: I16
    own_condition: I16  # the condition that bears this move's name
    type: U8
    category: U8
    target: U8
    priority: I8
    pp: U8
    max_pp: U8
    crit_ratio: U8
    min_hits: U8  # 0 unless it is a multi-hit move
    max_hits: U8
    drain_percent: U8
    recoil_parts: U8
    recoil_whole: U8
    heal_percent: U8
    attack_stat: U8  # 0 unless it overrides the usual one
    defense_stat: U8
    secondary_count: U8
    ignored_immunities: U32  # a bit for each attacking type
    fixed_damage: I32

    # Showdown's flags.
    bite: Flag
    bullet: Flag
    bypass_sub: Flag
    cant_use_twice: Flag
    charge: Flag
    contact: Flag
    dance: Flag
    defrost: Flag
    fail_copycat: Flag
    fail_encore: Flag
    fail_instruct: Flag
    fail_me_first: Flag
    fail_mimic: Flag
    future_move: Flag
    gravity: Flag
    heal: Flag
    minimize: Flag
    mirror: Flag
    must_pressure: Flag
    no_assist: Flag
    no_parental_bond: Flag
    no_sketch: Flag
    no_sleep_talk: Flag
    pledge_combo: Flag
    powder: Flag
    protect: Flag
    pulse: Flag
    punch: Flag
    recharge: Flag
    reflectable: Flag
    slicing: Flag
    snatch: Flag
    sound: Flag
    wind: Flag

    breaks_protect: Flag
    calls_move: Flag
    faints_always: Flag
    faints_if_hit: Flag
    force_switch: Flag
    has_crash_damage: Flag
    has_self_effect: Flag
    has_sheer_force_boost: Flag
    ignore_ability: Flag
    ignore_defensive: Flag
    ignore_evasion: Flag
    is_max: Flag
    is_z: Flag  # also of a status move, while Z-Power is behind it
    level_damage: Flag
    mind_blown_recoil: Flag
    multi_accuracy: Flag
    no_damage_variance: Flag
    ohko: Flag
    self_switch: Flag
    sleep_usable: Flag
    smart_target: Flag
    steals_boosts: Flag
    stalling_move: Flag
    thaws_target: Flag
    tracks_target: Flag
    uses_foe_attack: Flag
    will_crit: Flag

    # Blank in the table; filled in while the move is in use.
    bounced: Flag
    aura_broken: Flag
    crashed: Flag  # its damage is being worked out again, for its user to take
    failed_somewhere: Flag
    force_stab: Flag
    infiltrates: Flag
    is_external: Flag  # used through Dancer
    parental_bond: Flag
    prankster_boosted: Flag
    self_dropped: Flag
    sheer_forced: Flag
    spends_z_power: Flag  # unlike a move that a Z-Move calls
    spread: Flag
    stellar_boosted: Flag
    type_changed: U8  # the type that an ability such as Pixilate gave it
    rounded_off: I8  # hundredths of a point of damage, which Showdown still takes from a Substitute
    place: U8  # in the workspace
    hit: U8
    broke_protection: U8  # a bit for each place on the field where only a quarter of the damage gets through
    aura_holder: U8
    ruin_holders: Annotated[Array[U8], 5]  # by stat
    critical: Annotated[Array[Flag], PLACE_LIMIT]  # by the target's place on the field
    effectiveness: Annotated[Array[I8], PLACE_LIMIT]
    cause: I16
    base_move: I16  # what Z-Power or Dynamax made it from
    flung_item: I16
    piercing_ability: I16  # what took it through protection, if not a gimmick
    total_damage: I32
    hit_targets: I32  # a group of at most five
    party_left: I32  # a bit for each place in the party that has yet to strike in Beat Up

    hit_effect: HitEffect
    self_effect: HitEffect
    stages_after: I64  # for the user, once all hits are over
    secondaries: Annotated[Array[HitEffect], 3]


class Hook(Struct):
    """One effect's answer to one event."""

    rank: I64  # its order, priority and sub-order, placed as in a listener's sort key
    setting: I64  # lets effects that differ in one detail share a handler
    key: I16
    handler: I16  # 0 does nothing, but is sorted all the same
    demotion: I8  # what a field or slot condition's sub-order grows by once it has answered a broadcast


class EffectData(Struct):
    hears: Annotated[Array[I64], EVENT_WORDS]  # its holder's own events
    overhears: Annotated[Array[I64], EVENT_WORDS]  # events in any other scope
    first_hook: I16
    hook_count: U8

    kind: U8
    immune_types: U32  # a bit for each type that the condition cannot touch
    duration: U8
    no_copy: Flag
    affects_fainted: Flag

    breakable: Flag
    cant_suppress: Flag
    fail_role_play: Flag
    fail_skill_swap: Flag
    no_entrain: Flag
    no_receiver: Flag
    no_trace: Flag
    no_transform: Flag
    suppress_weather: Flag

    is_berry: Flag
    is_choice: Flag
    is_gem: Flag
    is_mega_stone: Flag
    is_primal_orb: Flag
    is_z_crystal: Flag
    ignore_klutz: Flag
    inedible: Flag
    plate_type: U8
    memory_type: U8
    drive_type: U8
    gift_type: U8  # with Natural Gift
    gift_power: U8
    flingable: Flag
    fling_power: U8  # Flower Sweet can be flung, with none
    fling_condition: I16
    stages: I64


class SpeciesData(Struct):
    base_stats: Annotated[Array[U8], 6]
    types: I16
    weight: I16  # hectograms
    family: I16  # the base species
    shown_as: I16  # differs for the formes that look like their base species
    battle_only: I16  # the forme that it comes from
    tera_forme: I16
    condition: I16  # the species' own handlers
    abilities: Annotated[Array[I16], 4]
    trapping_ability: I16  # one that a foe has to reckon with
    gender: U8
    fixed_hp: U8  # 0 for all but Shedinja
    not_fully_evolved: Flag
    paradox: Flag


class Nature(Struct):
    plus: U8
    minus: U8


class Dex(Struct):
    effects: Annotated[Array[EffectData], EFFECT_LIMIT]
    moves: Annotated[Array[MoveData], FIRST_ABILITY]
    species: Annotated[Array[SpeciesData], EFFECT_LIMIT]
    hooks: Annotated[Array[Hook], HOOK_LIMIT]
    # For each event, the `ConditionList.sieve` of all the conditions that hear it, and of those that overhear it.
    sieves: Annotated[Array[Annotated[Array[U32], 2]], len(Event)]
    natures: Annotated[Array[Nature], len(NATURE_NAMES)]
    matchups: Annotated[Array[Annotated[Array[I8], 32]], TYPE_COUNT]  # [attack][defence]: 1 doubles, -1 halves
    immune_types: Annotated[Array[U32], TYPE_COUNT]  # [attack]: a bit for each type that takes nothing
    chart_order: Annotated[Array[U8], TYPE_COUNT]  # the types that the generation has, which Conversion 2 draws from
    metronome_moves: Annotated[Array[I16], FIRST_ABILITY]
    metronome_count: I16


# A listener's sort key, from the lowest bits up; the smallest key goes first.
PAYLOAD_BITS = 6
AGE_SHIFT, SUB_ORDER_SHIFT, SPEED_SHIFT, PRIORITY_SHIFT, ORDER_SHIFT = PAYLOAD_BITS, 22, 28, 49, 56
