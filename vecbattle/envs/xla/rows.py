"""The JAX environment's state, which is a `JaxRow` for each battle, and the kernel that steps it in place."""

from enum import IntEnum
from typing import Annotated

from vecbattle.batch.history import CAPACITY, History
from vecbattle.batch.play import LegalActions, Setup, hashed
from vecbattle.batch.rows import Batch, Masks
from vecbattle.engine.state.battle import Battle
from vecbattle.envs.step.episodes import BLOCK, illegal_player, input_width, operate, show
from vecbattle.envs.step.prefetching import prefetch_start
from vecbattle.envs.step.state import Episode, Operation, RowContext, Stage, StepOutputs, StepSettings
from vecbattle.jit import (
    I16,
    I32,
    I64,
    U8,
    Array,
    Pointer,
    Struct,
    address_of,
    clear,
    inlined,
    kernel,
    local,
    scratch,
    size_of,
    wrap64,
)
from vecbattle.jit.structs import CACHE_LINE

NOT_ASKED = -1
ARCHIVE_SIZE = 2 * CAPACITY
OVERFLOWED = -1  # as a history's `archive`


class Failure(IntEnum):
    NONE, UNKNOWN_ENV, FOREIGN_STATE, ILLEGAL_ACTION, ILLEGAL_REPLY, FAULT = range(6)


FAILURE_KINDS = len(Failure)
NO_FAILURE = 2**63 - 1  # so that the least of several shares' results is the first failure
MESSAGES = {
    Failure.UNKNOWN_ENV: "the environment that this function was traced with is not made here; at battle ",
    Failure.FOREIGN_STATE: "the state did not come from this environment's reset or step, or was altered; at battle ",
    Failure.ILLEGAL_ACTION: "an action is illegal (follow action_mask, or pass illegal='default') in battle ",
    Failure.ILLEGAL_REPLY: "the opponent's action is illegal in battle ",
    Failure.FAULT: "a fixed buffer overflowed, effects ran without end, or a player had no legal choice, in battle ",
}


class JaxRow(Struct):
    battle: Battle
    episode: Episode
    legal: LegalActions
    signature: I64
    history: History  # its `archive` counts the bytes in the row's
    archive: Annotated[Array[U8], ARCHIVE_SIZE]  # the entries that came before those in the history


ROW_STRIDE = (size_of(JaxRow) // CACHE_LINE + 1) * CACHE_LINE


class _PaddedRow(Struct):
    row: JaxRow
    padding: Annotated[Array[U8], ROW_STRIDE - size_of(JaxRow)]


class JaxConfig(Struct):
    identity: I64  # a hash of the rest, which is the same in every process
    next: I64  # the address of the next in this process's list, or 0
    setup: Setup
    settings: StepSettings


class JaxCall(Struct):
    operation: I64
    inputs: Pointer[Array[I32]]  # JAX has no 64-bit integers by default, so a reset has its seed in two halves
    rows: Pointer[Array[_PaddedRow]]
    asking: Pointer[Array[I16]]  # for each row, the opponent that it waits for
    outputs: StepOutputs


class _Inputs(Struct):
    values: Annotated[Array[I64], 4]


@inlined
def signature(config: JaxConfig, row: JaxRow) -> int:
    """Samples every part of the row. A checksum would read all of it, which a step does not."""
    battle, episode, value = row.battle, row.episode, config.identity
    for word in (episode.seed, episode.index, episode.steps, episode.opponent, episode.stage, battle.rng.state):
        value = wrap64(value * 9 + word)
    for word in (battle.turn, episode.views.public.turn, row.history.length, row.history.action_seed):
        value = wrap64(value * 9 + word)
    for player in range(2):
        options, seat = row.legal.players[player], episode.seats[player]
        for word in (options.slots[0], options.slots[1], seat.decision, seat.slot):
            value = wrap64(value * 9 + word)
    return hashed(value, 0)


@inlined
def _archive_history(row: JaxRow) -> None:
    """Empties a full history. Past the archive's size, the battle plays on but can no longer be printed or stored."""
    history = row.history
    if history.archive == OVERFLOWED or history.archive + history.length > ARCHIVE_SIZE:
        history.archive = OVERFLOWED
    else:
        for place in range(history.length):
            row.archive[history.archive + place] = history.data[place]
        history.archive += history.length
    history.length = 0


@inlined
def _takes_part(at: RowContext, operation: int) -> bool:
    return operation != Operation.REPLY or at.episode.stage == Stage.NEEDS_OPPONENT


@inlined
def _point_at(at: RowContext, call: JaxCall, place: int, ahead: int) -> None:
    """Each row is played as a batch of one row."""
    row, following, batch = call.rows[place].row, call.rows[ahead].row, at.batch
    at.battle, at.history, at.legal, at.episode, at.place = row.battle, row.history, row.legal, row.episode, place
    at.next_battle, at.next_history = following.battle, following.history
    at.next_legal, at.next_episode = following.legal, following.episode
    batch.battles, batch.histories = address_of(row.battle), address_of(row.history)
    batch.legal_actions = address_of(row.legal)


@inlined
def _run_row(at: RowContext, config: JaxConfig, call: JaxCall, inputs: Array[I64]) -> int:
    row, operation, width = call.rows[at.place].row, call.operation, input_width(at, call.operation)
    if operation == Operation.RESET:
        clear(call.rows[at.place])
        inputs[0], inputs[1] = call.inputs[3 * at.place] << 32, call.inputs[3 * at.place + 2]
        inputs[0] |= call.inputs[3 * at.place + 1] & 0xFFFFFFFF
    elif row.signature != signature(config, row) or (operation == Operation.STEP and row.episode.stage != Stage.READY):
        return Failure.FOREIGN_STATE
    else:
        for index in range(width):
            inputs[index] = call.inputs[at.place * width + index]
    if illegal_player(at, operation, inputs, 0) >= 0:
        return Failure.ILLEGAL_ACTION if operation == Operation.STEP else Failure.ILLEGAL_REPLY
    if _takes_part(at, operation):
        operate(at, operation, inputs, 0)
    while row.episode.stage == Stage.NEEDS_ATTENTION:
        if row.battle.fault:
            return Failure.FAULT
        _archive_history(row)
        operate(at, Operation.REPLY, inputs, 0)
    row.signature = signature(config, row)
    call.asking[at.place] = row.episode.opponent if row.episode.stage == Stage.NEEDS_OPPONENT else NOT_ASKED
    return Failure.NONE


@kernel
def run_rows(config: JaxConfig, call: JaxCall, start: int, stop: int) -> int:
    """Does a share of the rows. Returns `NO_FAILURE`, or for the first to fail `row * FAILURE_KINDS + failure`."""
    at, batch, inputs = scratch(RowContext), local(Batch), scratch(_Inputs).values
    batch.masks = batch.to_act = batch.done = batch.winners = batch.turns = address_of(scratch(Masks))  # never read
    at.batch, at.setup, at.settings, at.outputs = batch, config.setup, config.settings, call.outputs
    batch.slots, at.row = config.setup.rules.slots, 0
    for first in range(start, stop, BLOCK):
        taking_part = 0
        for place in range(first, min(first + BLOCK, stop)):
            _point_at(at, call, place, min(place + 1, stop - 1))
            if first == start:
                prefetch_start(at)
            taking_part |= int(_takes_part(at, call.operation)) << place - first
            if failure := _run_row(at, config, call, inputs):
                return place * FAILURE_KINDS + failure
        for place in range(first, min(first + BLOCK, stop)):
            _point_at(at, call, place, min(place + BLOCK, stop - 1))
            prefetch_start(at)
            if taking_part >> place - first & 1:
                show(at)
    return NO_FAILURE
