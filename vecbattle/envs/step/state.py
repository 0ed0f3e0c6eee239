"""What the environments' compiled code reads and writes besides the batch."""

from enum import IntEnum
from typing import Annotated

from vecbattle.jit import F32, F64, I8, I16, I32, I64, U8, Array, Flag, Struct
from vecbattle.observations.full import full_size
from vecbattle.observations.ids import ids_size
from vecbattle.observations.vector_layout import vector_size
from vecbattle.tracking.state import Views

OPPONENT_LIMIT = 1024
PYTHON_PLAYER = -1  # as an opponent's kind: Python chooses for it
CHOSEN = 2  # as a seat's slot


class OnIllegal(IntEnum):
    RAISE, DEFAULT, RANDOM = range(3)


class Autoreset(IntEnum):
    SAME_STEP, NEXT_STEP, DISABLED = range(3)


class Stage(IntEnum):
    READY = 0  # for the learners' actions
    OVER = 1
    # A row in one of these has stopped in the middle of a step, for Python to help.
    NEEDS_OPPONENT = 2
    NEEDS_TEAMS = 3
    NEEDS_ATTENTION = 4  # for `Store.attend`


class OpponentEntry(Struct):
    threshold: F64  # the sum of the shares up to this one
    kind: I32
    by_slot: Flag


class StepSettings(Struct):
    fainted_value: F64
    hp_value: F64
    status_value: F64
    victory_value: F64
    step_limit: I64
    learners: U8  # 1: p1 plays an opponent; 2: both players are the user's
    illegal: U8
    autoreset: U8
    by_slot: Flag
    has_team_maker: Flag  # Python makes some side's teams
    opponents: Annotated[Array[OpponentEntry], OPPONENT_LIMIT]


class EpisodePlayer(Struct):
    """One player's part in an episode. The code calls a player in one row a *seat*."""

    value: F64  # of its position when it was last rewarded
    decision: I32  # so far
    slot: U8  # the one that it chooses for next
    by_slot: Flag


class Episode(Struct):
    seats: Annotated[Array[EpisodePlayer], 2]
    steps: I64
    opponent: I16
    stage: U8
    views: Views
    # With its count of episodes, these decide the battles that the row plays.
    seed: I64
    index: I64


class ObservationOutputs(Struct):
    """The addresses of arrays with an element for each seat. One that is 0 is not written."""

    vector: I64
    ids: I64
    full_state: I64
    action_mask: I64
    slot_mask: I64  # these two stand in for `action_mask` where a seat goes slot by slot
    first_action: I64


class StepOutputs(Struct):
    """The addresses of a step's results."""

    now: ObservationOutputs
    final: ObservationOutputs  # written only where one episode ends and the next starts in the same step
    asked: ObservationOutputs  # the opponent's, written only in rows that stop to ask it
    reward: I64
    illegal: I64
    to_act: I64
    terminated: I64
    truncated: I64
    winner: I64
    opponent: I64


# These give a type to an address.
class Floats(Struct):
    values: Annotated[Array[F32], vector_size(2)]


class Shorts(Struct):
    values: Annotated[Array[I16], max(ids_size(2), full_size(2))]


class Bytes(Struct):
    values: Annotated[Array[I8], 1]
