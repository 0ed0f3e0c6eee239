"""The calculator's questions and answers, as compiled code sees them."""

import copyreg
from enum import IntEnum
from typing import Annotated, Any, NamedTuple

from numpy.typing import NDArray

from vecbattle.dex.formats import Rules
from vecbattle.dex.ids import EFFECT_LIMIT
from vecbattle.dex.layout import MoveData
from vecbattle.engine.state.battle import Battle, Mon, Workspace
from vecbattle.jit import I8, I16, I32, I64, U8, Array, Flag, Pointer, Struct
from vecbattle.teams.builds import TEAM_SIZE, Build

HIT_LIMIT = 10
ROLL_LIMIT = 39
TYPED_HIDDEN_POWER = EFFECT_LIMIT  # plus a type, in place of a move's id
VOLATILE_LIMIT = 8
FIELD_LIMIT = 15


class ExtraState(Struct):
    """What a `Mon` cannot hold outside a battle. Lists end at their first 0."""

    volatiles: Annotated[Array[I16], VOLATILE_LIMIT]
    party: Annotated[Array[I16], TEAM_SIZE - 1]  # its teammates' species
    fallen: U8
    boosted_stat: U8
    highest_stat: U8  # the one that Protosynthesis or Quark Drive raises, if it starts by itself
    dynamaxed: Flag


class MonSpec(Struct):
    """A Pokémon as described. 0 leaves a field to the build."""

    build: Build
    extras: ExtraState
    stats: Annotated[Array[I32], 6]
    hp: I32
    forme: I16
    types: I16
    status: I16
    boosts: Annotated[Array[I8], 8]
    hp_percent: U8
    added_type: U8
    times_hit: U8
    actions: U8  # since it came in
    last_move_failed: Flag
    terastallized: Flag
    mega_evolved: Flag
    switching_in: Flag
    slow_start: Flag


class PreparedMon(Struct):
    """A Pokémon that is ready to be put on the field."""

    mon: Mon
    extras: ExtraState
    needs_start: Flag
    base_max_hp: I32  # without Dynamax
    modified_stats: Annotated[Array[I32], 5]  # Gen 1's


class MoveOrder(IntEnum):
    BY_SPEED, FIRST, LAST = range(3)


class FieldSetup(Struct):
    """The field, and how the attack goes. Side 0 is the attacker's."""

    conditions: Annotated[Array[I16], FIELD_LIMIT]
    sides: Annotated[Array[U8], FIELD_LIMIT]
    allies: Annotated[Array[I16], 2]  # their abilities
    count: U8
    hit_count: U8
    order: U8
    spikes: U8
    has_hazards: Flag
    doubles: Flag
    critical: Flag
    helping_hand: Flag
    single_target: Flag
    z_move: Flag


class Query(Struct):
    """Between described Pokémon these are places in `QueryInputs`. In a battle they are ids, and `setup` is the row."""

    attacker: I32
    defender: I32
    move: I32
    setup: I32


class QueryInputs(Struct):
    """Where the queries' inputs lie."""

    attackers: Pointer[Array[PreparedMon]]
    defenders: Pointer[Array[PreparedMon]]
    setups: Pointer[Array[FieldSetup]]
    battles: Pointer[Array[Battle]]  # if set, these are asked about instead, all in the first setup
    rules: Rules
    gimmicks: U8  # a bit for each `Gimmick` that the attacker in a battle uses first, if it can


class InputArrays(NamedTuple):
    """What `QueryInputs` points to. A result keeps these and no addresses, so that it can be copied and pickled."""

    attackers: NDArray[Any] | None
    defenders: NDArray[Any] | None
    setups: NDArray[Any]
    battles: NDArray[Any] | None
    rules: Rules
    gimmicks: int = 0


class DamageSummary(Struct):
    hp: I32
    max_hp: I32
    substitute: I32
    hits: U8
    endures: Flag
    knocks_out: Flag  # hazards do, or else every roll of the first hit


class HitRolls(Struct):
    rolls: Annotated[Array[I32], ROLL_LIMIT]  # from the weakest
    hp: I32  # the defender's, before it
    cost: I32  # of absorbing it
    absorbed: Flag  # by Disguise or Ice Face, if it gets past any Substitute
    endured: Flag  # it cannot take the last HP


class HitList(Struct):
    count: I32
    planned: I32  # more than `count` if the move was cut short
    each: Annotated[Array[HitRolls], HIT_LIMIT]


class CalcWorkspace(Struct):
    """One thread's working memory. `battle` is reused from query to query, so whole hits are played on copies."""

    battle: Battle
    played: Battle
    trial: Battle
    workspace: Workspace
    ally: PreparedMon
    ready_move: MoveData
    saved: MoveData
    hits: HitList
    other_hits: HitList
    attacker: I64
    defender: I64
    fell_on_entry: Flag  # hazards took all the defender's HP, and it was given one back


def _restored(struct: type[Struct], memory: bytes) -> Struct:
    return struct.from_buffer_copy(memory)


# Pokémon, fields and results hold these, and travel between processes.
for _struct in (MonSpec, PreparedMon, FieldSetup, Rules):
    copyreg.pickle(_struct, lambda value: (_restored, (type(value), bytes(value))))
