"""The shape of the "vector" observation. The singles layout is the start of the doubles one."""

from typing import Annotated

from vecbattle.engine.state.battle import MAX_SLOTS
from vecbattle.jit import Array, Struct, inlined, size_of
from vecbattle.teams.builds import MOVE_SLOTS, TEAM_SIZE
from vecbattle.view.bounds import Signed, Unit
from vecbattle.view.state import SideCondition, Status, Volatile
from vecbattle.view.trait_layout import Purpose

SHOWN_VOLATILES = Volatile.LOCKED_MOVE + 1
SHOWN_SIDE_CONDITIONS = SideCondition.TAILWIND + 1
BATTLE_TYPES = 19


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
    status: Annotated[Array[Unit], len(Status) - 1]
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
    purposes: Annotated[Array[Unit], len(Purpose)]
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
    moves: Annotated[Array[MoveVector], MOVE_SLOTS]
    matchups: Annotated[Array[MatchupVector], TEAM_SIZE]
    foe_moves: Annotated[Array[FoeMoveVector], MOVE_SLOTS]


class CrossVector(Struct):
    """What doubles adds for one slot."""

    duel: MatchupVector
    hits: Annotated[Array[HitVector], MOVE_SLOTS]
    ally_damage: Annotated[Array[Unit], MOVE_SLOTS]


class Vector(Struct):
    field: FieldVector
    own_side: SideVector
    foe_side: SideVector
    team: Annotated[Array[MemberVector], TEAM_SIZE]
    foes: Annotated[Array[FoeVector], TEAM_SIZE]
    slots: Annotated[Array[SlotVector], MAX_SLOTS]
    across: Annotated[Array[CrossVector], MAX_SLOTS]


@inlined
def vector_size(slots: int) -> int:
    return (size_of(Vector) - (MAX_SLOTS - slots) * (size_of(SlotVector) + MAX_SLOTS * size_of(CrossVector))) // 4
