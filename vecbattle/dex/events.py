"""The moments of a battle that an effect can answer. The names are Showdown's."""

from enum import IntEnum, auto


class Scope(IntEnum):
    """Whose event an effect answers, seen from its holder."""

    SELF = 0
    ALLY = 1  # an ally's, or its own
    FOE = 2
    SOURCE = 3  # one that it caused
    ANY = 4


class Event(IntEnum):
    # Broadcast: every effect in play may answer. These fire on most turns, so they share the first word of a mask.
    UPDATE = 0
    BEFORE_TURN = auto()
    RESIDUAL = auto()
    SWITCH_IN = auto()
    SWITCH_OUT = auto()
    BEFORE_SWITCH_IN = auto()
    MODIFY_ATK = auto()  # these five are in the order of `Stat`
    MODIFY_DEF = auto()
    MODIFY_SPA = auto()
    MODIFY_SPD = auto()
    MODIFY_SPE = auto()
    MODIFY_BOOST = auto()
    MODIFY_PRIORITY = auto()
    FRACTIONAL_PRIORITY = auto()
    TYPE = auto()
    DISABLE_MOVE = auto()
    LOCK_MOVE = auto()
    TRAP_POKEMON = auto()
    MAYBE_TRAP_POKEMON = auto()
    OVERRIDE_ACTION = auto()
    BEFORE_MOVE = auto()
    MODIFY_TYPE = auto()
    MODIFY_MOVE = auto()
    DEDUCT_PP = auto()
    TRY_MOVE = auto()
    PREPARE_HIT = auto()
    INVULNERABILITY = auto()
    TRY_HIT = auto()
    NEGATE_IMMUNITY = auto()
    MODIFY_ACCURACY = auto()
    ACCURACY = auto()
    TRY_PRIMARY_HIT = auto()
    MODIFY_CRIT_RATIO = auto()
    CRITICAL_HIT = auto()
    BASE_POWER = auto()
    WEATHER_MODIFY_DAMAGE = auto()
    MODIFY_STAB = auto()
    EFFECTIVENESS = auto()
    MODIFY_DAMAGE = auto()
    DAMAGE = auto()
    HIT = auto()
    MODIFY_SECONDARIES = auto()
    DAMAGING_HIT = auto()
    AFTER_MOVE_SECONDARY = auto()
    AFTER_MOVE_SECONDARY_SELF = auto()
    AFTER_MOVE = auto()
    CHANGE_BOOST = auto()
    TRY_BOOST = auto()
    AFTER_EACH_BOOST = auto()
    AFTER_BOOST = auto()
    TRY_HEAL = auto()
    IMMUNITY = auto()
    SET_STATUS = auto()
    TRY_ADD_VOLATILE = auto()
    FAINT = auto()
    AFTER_FAINT = auto()
    # Broadcast, and rarer.
    AFTER_MEGA = auto()
    AFTER_MOVE_SELF = auto()
    AFTER_SET_STATUS = auto()
    AFTER_SUB_DAMAGE = auto()
    AFTER_SWITCH_IN_SELF = auto()
    AFTER_TERASTALLIZATION = auto()
    AFTER_USE_ITEM = auto()
    ATTRACT = auto()
    BEFORE_SWITCH_OUT = auto()
    CHARGE_MOVE = auto()
    CUSTAP = auto()
    DRAG_OUT = auto()
    EAT_ITEM = auto()
    EMERGENCY_EXIT = auto()
    ENTRY_HAZARD = auto()
    FIELD_RESIDUAL = auto()
    FLINCH = auto()
    HIT_PROTECT = auto()
    MODIFY_DAMAGE_PHASE1 = auto()
    MODIFY_DAMAGE_PHASE2 = auto()
    MODIFY_WEIGHT = auto()
    MOVE_ABORTED = auto()
    PSEUDO_WEATHER_CHANGE = auto()
    REDIRECT_TARGET = auto()
    SEMI_LOCK_MOVE = auto()
    SET_ABILITY = auto()
    SET_WEATHER = auto()
    SIDE_CONDITION_START = auto()
    SIDE_RESIDUAL = auto()
    STALL_MOVE = auto()
    SWAP = auto()
    TAKE_ITEM = auto()
    TERRAIN_CHANGE = auto()
    TRY_EAT_ITEM = auto()
    TRY_HIT_SIDE = auto()
    USE_ITEM = auto()
    WEATHER = auto()
    WEATHER_CHANGE = auto()
    # Single: only the effect concerned is asked.
    AFTER_HIT = auto()
    BASE_POWER_CALLBACK = auto()
    BATTLE_START = auto()
    BEFORE_MOVE_CALLBACK = auto()
    BEFORE_TURN_CALLBACK = auto()
    CHECK_SHOW = auto()
    COPY = auto()
    DAMAGE_CALLBACK = auto()
    DURATION_CALLBACK = auto()
    EAT = auto()
    END = auto()
    FIELD_END = auto()
    FIELD_RESTART = auto()
    FIELD_START = auto()
    FLUNG = auto()
    HIT_FIELD = auto()
    HIT_SIDE = auto()
    MODIFY_TARGET = auto()
    MOVE_FAIL = auto()
    PRIORITY_CHARGE_CALLBACK = auto()
    RESTART = auto()
    SECONDARY_HIT = auto()
    SELF_HIT = auto()
    SIDE_END = auto()
    SIDE_RESTART = auto()
    SIDE_START = auto()
    START = auto()
    TRY = auto()
    TRY_IMMUNITY = auto()
    USE = auto()
    USE_MOVE_MESSAGE = auto()
    WHITE_HERB = auto()


# A set of events is a few 64-bit words.
EVENTS_PER_WORD = 64
# Two further bits go with `UPDATE`. A listener lacks the first if it waits for its holder to be at half HP or less, and
# the second if it waits for a status or a volatile.
UPDATE_AT_ANY_HP, UPDATE_UNAFFLICTED = len(Event), len(Event) + 1
EVENT_WORDS = UPDATE_UNAFFLICTED // EVENTS_PER_WORD + 1
SCOPES = 8  # a hook's key is `event * SCOPES + scope`

_BY_SHOWDOWN_NAME = {
    prefix + event.name.replace("_", ""): (event, scope)
    for scope in Scope
    for prefix in ["" if scope == Scope.SELF else scope.name]
    for event in Event
}


def parse_event(name: str) -> tuple[Event, Scope]:
    """Reads a name from the exported data, such as `AllyBasePower`."""
    return _BY_SHOWDOWN_NAME[name.upper()]
