"""What the players have been told.

Both players read the same log, apart from their own exact HP, which their requests repeat. So one `View` serves both:
it holds what a spectator knows. A player's own team comes from its request (see `own_team.py`), and from its `Notes`.

A *place* is a spot on the field: `side * MAX_SLOTS + slot`, or `side * 3 + slot` in triples.
A *clock* is 0 while its effect is absent, 1 once it has started, and one more after each end of turn.

The fields under "Details" are for search and the replay page. They are whole only in a view that is `detailed`, so that
environments do not pay for them.
"""

from enum import IntEnum
from typing import Annotated

from vecbattle.dex.ids import FIRST_ABILITY, FIRST_ITEM, FIRST_SPECIES
from vecbattle.dex.shapes import FOUR_SIDES, TRIPLES
from vecbattle.engine.state.battle import MAX_SLOTS
from vecbattle.jit import (
    I8,
    I16,
    I32,
    U8,
    U16,
    U32,
    Array,
    Flag,
    Larger,
    Raw,
    Struct,
    address_of,
    inlined,
)
from vecbattle.jit import struct_at as struct_at
from vecbattle.teams.builds import MOVE_SLOTS, TEAM_SIZE

# These stand for "not revealed", and 0 for "none". Observations hold them, so the dex must leave them free.
UNKNOWN_MOVE, UNKNOWN_ABILITY, UNKNOWN_ITEM = 1278, FIRST_ABILITY + 511, FIRST_ITEM + 767
UNKNOWN_SPECIES, UNKNOWN_TYPE = FIRST_SPECIES + 2047, 21
PLACES = 2 * MAX_SLOTS
COUNT_LIMIT = 99  # clocks and counters stop here


# Observations hold these numbers, so none may change. A new member goes last, where the layouts do not read.
class Status(IntEnum):
    NONE, BURN, FREEZE, PARALYSIS, POISON, TOXIC, SLEEP = range(7)


class Weather(IntEnum):
    NONE, SUN, RAIN, SANDSTORM, SNOW, DESOLATE_LAND, PRIMORDIAL_SEA, DELTA_STREAM, HAIL = range(9)


class Terrain(IntEnum):
    NONE, ELECTRIC_TERRAIN, GRASSY_TERRAIN, MISTY_TERRAIN, PSYCHIC_TERRAIN = range(5)


class Room(IntEnum):
    TRICK_ROOM, MAGIC_ROOM, WONDER_ROOM, GRAVITY, FAIRY_LOCK = range(5)


class SideCondition(IntEnum):
    STEALTH_ROCK, SPIKES, TOXIC_SPIKES, STICKY_WEB = range(4)  # counted in layers; the rest are clocks
    REFLECT, LIGHT_SCREEN, AURORA_VEIL, TAILWIND, SAFEGUARD, MIST = range(4, 10)
    FIRE_PLEDGE, GRASS_PLEDGE, WATER_PLEDGE = range(10, 13)
    LUCKY_CHANT, G_MAX_STEELSURGE = range(13, 15)
    G_MAX_CANNONADE, G_MAX_VINE_LASH, G_MAX_VOLCALITH, G_MAX_WILDFIRE = range(15, 19)


MOST_LAYERS = (1, 3, 2, 1)


class Volatile(IntEnum):
    SUBSTITUTE, CONFUSION, LEECH_SEED, TAUNT, ENCORE = range(0, 5)
    DISABLE, YAWN, CURSE, SALT_CURE, HEAL_BLOCK = range(5, 10)
    PARTIALLY_TRAPPED, TRAPPED, LOCKED_MOVE, TORMENT, THROAT_CHOP = range(10, 15)
    SYRUP_BOMB, NO_RETREAT, ATTRACT, AQUA_RING, INGRAIN = range(15, 20)
    MAGNET_RISE, SMACK_DOWN, TAR_SHOT, FOCUS_ENERGY, DRAGON_CHEER = range(20, 25)
    CHARGE, FLASH_FIRE, SLOW_START, PROTOSYNTHESIS, QUARK_DRIVE = range(25, 30)
    IMPRISON, GASTRO_ACID, POWER_TRICK, UPROAR, LOCK_ON = range(30, 35)
    MINIMIZE, DEFENSE_CURL, COMMANDING, COMMANDED = range(35, 39)
    DESTINY_BOND, GLAIVE_RUSH, MUST_RECHARGE, TWO_TURN_MOVE = range(39, 43)  # until the Pokémon next acts
    PROTECT, ENDURE, ROOST, HELPING_HAND, FOLLOW_ME = range(43, 48)  # until the end of the turn
    DYNAMAX, REFLECT, LIGHT_SCREEN, MIST, BIDE = range(48, 53)
    NIGHTMARE, FORESIGHT, MIRACLE_EYE, EMBARGO, TELEKINESIS = range(53, 58)
    OCTOLOCK, LASER_FOCUS, MUD_SPORT, WATER_SPORT = range(58, 62)
    RAGE, GRUDGE = range(62, 64)  # until the Pokémon next acts


class ItemClue(IntEnum):
    """Bits for what a Pokémon has done that speaks against some items."""

    CHANGED_MOVES, DEALT_DAMAGE, ENDED_TURN_HURT, ENDED_TURN_HEALTHY, HIT_HAZARDS = 1, 2, 4, 8, 16


class PokemonFacts(Struct):
    """What is known of one Pokémon, and stays known when it leaves the field."""

    hp: I32  # out of `max_hp`, which is 100 unless the format shows exact HP
    max_hp: I32
    species: I16  # as in its details
    family: I16
    level: I16
    item: I16
    ability: I16  # its own, whatever it has on the field
    first_item: I16  # the one that it was brought with
    last_item: I16  # the latest that it used up
    moves: Annotated[Array[I16], MOVE_SLOTS]  # in order of reveal
    pp_spent: Annotated[Array[U8], MOVE_SLOTS]
    percent: U8  # of its HP, or of its bar where that has 48 pixels; 0 once it has fainted
    status: U8
    sleep_turns: U8  # times that it has failed to wake, or in Champions to thaw
    gender: U8
    tera_type: U8
    times_hit: U8
    terastallized: Flag
    shiny: Flag
    appeared: Flag  # not just previewed, or imitated by Illusion
    blamed: Flag  # it is only presumed to have fainted, behind an Illusion
    rested: Flag  # its sleep is its own doing
    ate_berry: Flag
    once_used: U8  # a bit for each of `ONCE_A_BATTLE` that it has shown
    # Details.
    clues: U8  # bits of `ItemClue`
    nickname: U16  # a number that the reader gave to its name, or 0
    parting_ability: I16  # one that was not its own when it last left the field
    stellar_spent: U32  # a bit for each type
    parting_model: U8  # `SlotFacts.model`, when it last left the field
    parting_model_side: U8
    stays_hangry: Flag  # it terastallized as Morpeko-Hangry
    slept_by_ally: Flag
    robbed_when_fainted: Flag
    left_by_fainting: Flag


class SlotFacts(Struct):
    """What is known of whoever stands in one place, and is forgotten when it leaves."""

    volatiles: Annotated[Array[U8], len(Volatile)]  # clocks
    boosts: Annotated[Array[I8], 8]
    member: U8  # its place in `Team.members`, counted from 1; 0 while nobody has come in
    standing: Flag
    transformed: Flag
    changed_forme: Flag  # by Transform too
    changed_ability: Flag
    changed_type_itself: Flag  # Protean and Libero work once a stay
    lost_item: Flag  # for Unburden
    move_failed: Flag
    dancing: Flag  # its next move line is Dancer's, even one that names no cause since a Choice item refuses it
    species: I16  # as it looks now
    types: I16  # 0 unless they were changed
    ability: I16
    last_move: I16
    encored_move: I16
    disabled_move: I16
    binding_move: I16
    mimicked_move: I16
    moves: Annotated[Array[I16], MOVE_SLOTS]  # used during this stay, borrowed ones too; since Transform, if later
    pp_spent: Annotated[Array[U8], MOVE_SLOTS]
    added_type: U8
    turns: U8  # turns begun on the field
    actions: U8  # times that it has moved or tried to
    streak: U8  # uses in a row of its last move
    order: U8  # 1 if it was the first to act in the latest turn, and so on; 0 if it did not act
    protects: U8  # in a row
    toxic_turns: U8
    confused_turns: U8  # times that it has tried to move while confused
    perish_count: U8  # the number last shown, plus 1
    stockpile: U8
    fallen: U8  # as Supreme Overlord announced
    boosted_stat: U8  # by Protosynthesis or Quark Drive
    boosted_by_item: Flag
    # Places, counted from 1.
    last_target: U8
    trapper: U8
    binder: U8
    seeder: U8
    charmer: U8
    model: U8  # the member of `model_side` that it has transformed into
    model_side: U8
    before: PokemonFacts  # the member as it was known until now, in case this is an Illusion
    # Details.
    entry: I16  # how many had come in before it
    disguise: I16  # the species that it looks like, once it is known or presumed to be an Illusion
    true_types: I16  # like `types`, without those that a line tells of but that it does not take on
    first_move: I16  # with its present item
    result: I16  # of this turn's move, as an outcome
    last_result: I16
    cud: I16  # the berry that Cud Chew would bring up
    others: Annotated[Array[I16], 4]  # effects that have started on it and are not a `Volatile`
    extra_turns: Annotated[Array[I8], Volatile.DISABLE + 1]  # of Taunt, Encore and Disable, by when they began
    cud_turns: U8
    toxic_stage: I8
    syruper: U8  # a place, counted from 1
    substitute_maker: U8  # a member, counted from 1
    substitute_hit: Flag
    has_tried: Flag  # to move
    hides_type: Flag  # from Transform until it is attacked
    will_loaf: Flag  # if it has Truant
    # Details of this turn.
    has_moved: Flag
    was_hurt: Flag
    face_takes_hit: Flag
    was_raised: Flag
    was_lowered: Flag


class Pending(Struct):
    """What is on its way to one place."""

    future_move: I16
    healing_move: I16  # Healing Wish or Lunar Dance
    future_clock: U8
    future_user: U8  # a member of `future_side`, counted from 1
    future_side: U8
    wish_clock: U8
    wisher: U8


class Setter(Struct):
    """Who began something that an item makes last longer."""

    item: I16  # as known at the time
    member: U8
    side: U8


class ConditionHistory(Struct):
    started: Annotated[Array[I16], len(SideCondition)]  # effects, oldest first
    setters: Annotated[Array[Setter], len(SideCondition)]


class SideFacts(Struct):
    conditions: Annotated[Array[U8], len(SideCondition)]
    size: U8  # how many play
    count: U8  # how many members are listed; more than `size` where players pick some
    fainted: U8
    total_fainted: U8  # revived ones too
    used_tera: Flag
    gimmicks_used: U8  # a bit for each other `Gimmick`
    previewed: Flag
    pending: Annotated[Array[Pending], MAX_SLOTS, Larger(TRIPLES, 3)]
    members: Annotated[Array[PokemonFacts], TEAM_SIZE]  # in order of preview, or else of reveal
    # Details.
    history: ConditionHistory
    unmaskings: I16  # of Illusions
    fainted_this_turn: Flag
    fainted_last_turn: Flag


class View(Struct):
    turn: I16
    last_move: I16
    slots: U8
    exact_hp: Flag
    hp_shown: U8  # an `HpShown`
    detailed: Flag
    mid_turn: Flag  # someone has acted, and the end of the turn has not come
    weather: U8
    weather_clock: U8
    terrain: U8
    terrain_clock: U8
    rooms: Annotated[Array[U8], len(Room)]  # clocks
    mover: U8  # the place, counted from 1, whose move is the latest
    acted: U8  # how many have acted this turn
    first_side: U8  # which acted first in the latest turn, counted from 1
    teams: Annotated[Array[SideFacts], 2, Larger(FOUR_SIDES, 4)]
    spots: Annotated[Array[SlotFacts], PLACES, Larger(TRIPLES, 6), Larger(FOUR_SIDES, 2 * PLACES)]
    # Details.
    weather_setter: Setter
    terrain_setter: Setter
    weather_effect: I16  # even one that is not a `Weather`
    others: Annotated[Array[I16], 4]  # effects on the field that are neither a `Terrain` nor a `Room`
    entries: I16  # how many have come in
    actor: U8  # the place, counted from 1, whose move is under way
    turn_is_open: Flag  # it has begun, and its end has not come


class Notes(Struct):
    """What one player keeps from its earlier requests."""

    pp_spent: Annotated[Array[U8], TEAM_SIZE * MOVE_SLOTS]  # in team order


class Views(Struct):
    """All that a battle needs beside it to be observed. Player `p` may read `public` and `notes[p]`."""

    notes: Annotated[Array[Notes], 2, Larger(FOUR_SIDES, 4)]
    public: View


@inlined
def member_at(view: View, place: int) -> PokemonFacts:
    """Someone must have come in there."""
    return view.teams[place // (len(view.spots) // len(view.teams))].members[view.spots[place].member - 1]


class _Words(Struct):
    values: Annotated[Array[Raw], (len(Volatile) + 7) // 8]


@inlined
def has_volatiles(spot: SlotFacts) -> bool:
    """Most have none, and this reads eight clocks at a time."""
    found = 0
    for word in struct_at(_Words, address_of(spot.volatiles)).values:
        found |= word
    return found != 0


@inlined
def hail_as_snow(weather: int) -> int:
    """Observations and abilities take hail for snow."""
    return Weather.SNOW if weather == Weather.HAIL else weather


@inlined
def counted(count: int, more: int = 1) -> int:
    return max(0, min(count + more, COUNT_LIMIT))


@inlined
def ticked(clock: int) -> int:
    return clock + int(0 < clock < COUNT_LIMIT)
