"""The shape of the "vector" observation. The singles layout is the start of the doubles one."""

from typing import Annotated

from vecbattle.jit import Array, Struct, inlined, size_of
from vecbattle.observations.bounds import EXTRA_SIDE_CONDITIONS, EXTRA_VOLATILES, MEMBERS, MOVES, SLOTS, Signed, Unit

SHOWN_VOLATILES = 13
SHOWN_SIDE_CONDITIONS = 8
BATTLE_TYPES = 19
_ZERO_AND_ONE = (0.0, 1.0)


class FieldVector(Struct):
    phase: Annotated[Array[Unit], 3]
    turn: Unit
    acted_first: Signed
    mid_turn: Unit
    weather: Annotated[Array[Unit], 4]
    weather_clock: Unit
    terrain: Annotated[Array[Unit], 4]
    terrain_clock: Unit
    trick_room: Unit
    gravity: Unit


class SideVector(Struct):
    conditions: Annotated[Array[Unit], SHOWN_SIDE_CONDITIONS]
    hp: Unit
    left: Unit
    used_tera: Unit


class MemberVector(Struct):
    alive: Unit
    active: Unit
    hp: Unit
    statused: Unit
    helpless: Unit
    hazard_damage: Unit
    picked: Unit


class FoeVector(Struct):
    revealed: Unit
    hp: Unit
    statused: Unit


class ActiveVector(Struct):
    hp: Unit
    status: Annotated[Array[Unit], 6]
    status_turns: Unit
    boosts: Annotated[Array[Signed], 7]
    stats: Annotated[Array[Unit], 6]
    types: Annotated[Array[Unit], BATTLE_TYPES]
    volatiles: Annotated[Array[Unit], SHOWN_VOLATILES]
    committed: Unit
    perishing: Unit
    terastallized: Unit
    fresh: Unit
    protected: Unit
    last_attacked: Unit
    last_supported: Unit
    item: Signed
    choice_item: Unit
    ability_known: Unit
    wish: Unit
    future_move: Unit


class HitVector(Struct):
    """One move against one target."""

    damage: Unit
    progress: Unit
    ko: Unit
    best: Unit
    tera_progress: Unit
    tera_ko: Unit
    effectiveness: Signed
    futile: Unit


class MoveVector(Struct):
    usable: Unit
    pp: Unit
    accuracy: Unit
    priority: Signed
    goes_first: Unit
    is_status: Unit
    spread: Unit
    pivots: Unit
    drawback: Unit
    purposes: Annotated[Array[Unit], 9]
    hit: HitVector


class MatchupVector(Struct):
    """One team member against one foe."""

    damage: Unit
    progress: Unit
    ko: Unit
    threat: Unit
    danger: Unit
    doomed: Unit
    faster: Signed
    edge: Signed


class FoeMoveVector(Struct):
    revealed: Unit
    damage: Unit
    priority: Signed
    heals: Unit
    boosts: Unit


class SlotVector(Struct):
    own: ActiveVector
    foe: ActiveVector
    can_tera: Unit
    trapped: Unit
    must_switch: Unit
    tera_danger: Unit
    duel: MatchupVector
    moves: Annotated[Array[MoveVector], MOVES]
    matchups: Annotated[Array[MatchupVector], MEMBERS]
    foe_moves: Annotated[Array[FoeMoveVector], MOVES]


class CrossVector(Struct):
    """What doubles adds for one slot."""

    duel: MatchupVector
    hits: Annotated[Array[HitVector], MOVES]
    ally_damage: Annotated[Array[Unit], MOVES]


class Vector(Struct):
    field: FieldVector
    own_side: SideVector
    foe_side: SideVector
    team: Annotated[Array[MemberVector], MEMBERS]
    foes: Annotated[Array[FoeVector], MEMBERS]
    slots: Annotated[Array[SlotVector], SLOTS]
    across: Annotated[Array[CrossVector], SLOTS]


class ExtraFieldVector(Struct):
    hail: Unit
    mud_sport: Unit
    water_sport: Unit


class ExtraSideVector(Struct):
    conditions: Annotated[Array[Unit], EXTRA_SIDE_CONDITIONS]
    used_mega: Unit
    used_z_move: Unit
    used_dynamax: Unit


class ExtraActiveVector(Struct):
    volatiles: Annotated[Array[Unit], EXTRA_VOLATILES]
    is_mega: Unit


class PoweredVector(Struct):
    """A move as a Z-Move or a Max Move."""

    usable: Unit
    progress: Unit
    ko: Unit


class ExtraSlotVector(Struct):
    own: ExtraActiveVector
    foe: ExtraActiveVector
    can_mega: Unit
    can_z_move: Unit
    can_dynamax: Unit
    powered_moves: Annotated[Array[PoweredVector], MOVES]


class ExtraVector(Struct):
    """What the extended layouts add at their end."""

    field: ExtraFieldVector
    own_side: ExtraSideVector
    foe_side: ExtraSideVector
    slots: Annotated[Array[ExtraSlotVector], SLOTS]


@inlined
def vector_size(slots: int, extended: bool) -> int:
    extra = size_of(ExtraVector) - (SLOTS - slots) * size_of(ExtraSlotVector) if extended else 0
    return (size_of(Vector) - (SLOTS - slots) * (size_of(SlotVector) + SLOTS * size_of(CrossVector)) + extra) // 4


@inlined
def one_if(condition: bool) -> float:
    """For a condition that a processor cannot guess. A plain conversion compiles to a branch."""
    return _ZERO_AND_ONE[int(condition)]


@inlined
def fading(clock: int) -> float:
    """1 when an effect starts, then an eighth less each turn, down to an eighth."""
    return max(1, 9 - clock) * 0.125 * int(clock > 0)
