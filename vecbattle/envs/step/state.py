"""What the environments' compiled code reads and writes besides the batch."""

from enum import IntEnum
from typing import Annotated

from vecbattle.batch.history import History
from vecbattle.batch.play import LegalActions, Setup
from vecbattle.batch.rows import Batch
from vecbattle.dex.shapes import FOUR_SIDES
from vecbattle.engine.state.battle import Battle, Workspace
from vecbattle.engine.state.records import Log
from vecbattle.jit import F32, F64, I8, I16, I32, I64, U8, U16, Array, Flag, Larger, Pointer, Struct
from vecbattle.observations.events.history import EventHistory
from vecbattle.tracking.state import Views

OPPONENT_LIMIT = 1024
PYTHON_PLAYER = -1  # as an opponent's kind: Python chooses for it
BASELINE_REPLY = -(2**30)  # plus a `Baseline`, as an opponent's action: that player chooses for it


class OnIllegal(IntEnum):
    RAISE, DEFAULT, RANDOM = range(3)


class Autoreset(IntEnum):
    SAME_STEP, NEXT_STEP, DISABLED = range(3)


class Operation(IntEnum):
    """What a kernel does to each row. The comments give the numbers that it reads for the row."""

    STEP = 0  # the learners' actions
    RESET = 1  # a seed and an index, or two -1s for the row's next episode
    NEXT_EPISODE = 2  # as RESET, but the results of the step that ended the last episode stand
    REPLY = 3  # the opponent's actions, two or in triples three, where it is asked
    RESUME = 4  # two that are ignored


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
    observation_size: I64  # the numbers in a learner's
    learners: U8  # 1: p1, and an opponent plays the rest; otherwise all the players are the user's
    illegal: U8
    autoreset: U8
    by_slot: Flag
    has_team_maker: Flag  # Python makes some side's teams
    opponents: Annotated[Array[OpponentEntry], OPPONENT_LIMIT]


class EpisodePlayer(Struct):
    """One player's part in an episode. The code calls a player in one row a *seat*."""

    value: F64  # of its position when it was last rewarded
    decision: I32  # so far
    slot: U8  # the one that it chooses for next; see `has_chosen`
    by_slot: Flag


class Episode(Struct):
    seats: Annotated[Array[EpisodePlayer], 2, Larger(FOUR_SIDES, 4)]
    steps: I64
    opponent: I16
    stage: U8
    asked: U8  # the player that Python is to choose for
    views: Views
    # With its count of episodes, these decide the battles that the row plays.
    seed: I64
    index: I64


class ObservationOutputs(Struct):
    """Arrays with an element for each seat. One that is null is not written."""

    vector: Pointer[Array[F32]]
    half_vector: Pointer[Array[U16]]  # the same as float16
    ids: Pointer[Array[I16]]
    full_state: Pointer[Array[I16]]
    events: Pointer[Array[I16]]
    action_mask: Pointer[Array[Flag]]
    slot_mask: Pointer[Array[Flag]]  # these two stand in for `action_mask` where a seat goes slot by slot
    first_action: Pointer[Array[Flag]]


class StepOutputs(Struct):
    now: ObservationOutputs
    final: ObservationOutputs  # written only where one episode ends and the next starts in the same step
    asked: ObservationOutputs  # the opponent's, written only in rows that stop to ask it
    reward: Pointer[Array[F32]]
    illegal: Pointer[Array[Flag]]
    to_act: Pointer[Array[Flag]]
    terminated: Pointer[Array[Flag]]
    truncated: Pointer[Array[Flag]]
    winner: Pointer[Array[I8]]
    opponent: Pointer[Array[I16]]
    teams: Pointer[Array[I32]]  # null unless asked for
    event_histories: Pointer[Array[EventHistory]]  # kept from step to step, and only if some player reads events


class RowContext(Struct):
    """The row that is being stepped, and what the whole call shares. The code calls it `at`."""

    batch: Pointer[Batch]
    settings: Pointer[StepSettings]
    setup: Pointer[Setup]
    outputs: Pointer[StepOutputs]
    battle: Pointer[Battle]
    legal: Pointer[LegalActions]
    history: Pointer[History]
    episode: Pointer[Episode]
    row: I64  # in the batch
    place: I64  # in the outputs
    # A later row's parts, to prefetch. After the last row, they are this row's.
    next_battle: Pointer[Battle]
    next_legal: Pointer[LegalActions]
    next_history: Pointer[History]
    next_episode: Pointer[Episode]
    workspace: Workspace
    log: Log
