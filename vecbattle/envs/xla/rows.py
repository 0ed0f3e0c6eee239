"""The JAX environment's state, which is a `JaxRow` for each battle, and the kernel that steps it in place."""

from enum import IntEnum
from typing import Annotated

from vecbattle.batch.history import CAPACITY, History
from vecbattle.batch.play import LegalActions, Setup, hashed
from vecbattle.batch.rows import Batch, Masks
from vecbattle.engine.state.battle import Battle, attach_workspace, detach_workspace
from vecbattle.envs.step.episodes import (
    RowContext,
    accepts_from,
    action_width,
    play_on,
    refused_learner,
    restart,
    resume,
    step_episode,
    take_from,
)
from vecbattle.envs.step.kernels import ThreadScratch, emptied
from vecbattle.envs.step.prefetching import NextRow
from vecbattle.envs.step.state import Episode, OnIllegal, Shorts, Stage, StepOutputs, StepSettings
from vecbattle.jit import (
    I32,
    I64,
    U8,
    Array,
    Struct,
    address_of,
    clear,
    inlined,
    kernel,
    local,
    prefetch,
    scratch,
    size_of,
    struct_at,
    wrap64,
)
from vecbattle.jit.structs import CACHE_LINE

INPUT_LIMIT = 4
NOT_ASKED = -1
ARCHIVE_SIZE = 2 * CAPACITY
OVERFLOWED = -1  # as a history's `archive`


class Operation(IntEnum):
    """Each takes a few numbers for each row."""

    RESET = 0  # the seed's high and low words, and the row's index
    STEP = 1  # the learners' actions
    REPLY = 2  # two for the opponent, where it is asked
    RESUME = 3  # two that are not read


class Failure(IntEnum):
    NONE, UNKNOWN_ENV, FOREIGN_STATE, ILLEGAL_ACTION, ILLEGAL_REPLY, FAULT = range(6)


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


ROW_STRIDE = -(-size_of(JaxRow) // CACHE_LINE) * CACHE_LINE


class JaxConfig(Struct):
    identity: I64  # a hash of the rest, which is the same in every process
    next: I64  # the address of the next in this process's list, or 0
    setup: Setup
    settings: StepSettings


class JaxCall(Struct):
    operation: I64
    count: I64
    failed_row: I64
    # The rest are addresses.
    inputs: I64
    rows: I64
    asking: I64  # for each row, the opponent that it waits for
    outputs: StepOutputs


class _PaddedRow(Struct):
    words: Annotated[Array[I64], ROW_STRIDE // 8]


class _Inputs(Struct):
    values: Annotated[Array[I32], INPUT_LIMIT]


class _Actions(Struct):
    values: Annotated[Array[I64], INPUT_LIMIT]


@inlined
def signature(config: JaxConfig, row: JaxRow) -> int:
    """Samples every part of the row. A checksum would read all of it, which a step does not."""
    battle, episode, value = row.battle, row.episode, config.identity
    for word in (
        episode.seed,
        episode.index,
        battle.rng.state,
        battle.turn,
        episode.steps,
        episode.opponent,
        episode.stage,
    ):
        value = wrap64(value * 9 + word)
    for word in (episode.views.public.turn, row.history.length, row.history.action_seed, battle.rules.slots):
        value = wrap64(value * 9 + word)
    for player in range(2):
        options, seat = row.legal.players[player], episode.seats[player]
        for word in (options.slots[0], options.slots[1], seat.decision, seat.slot):
            value = wrap64(value * 9 + word)
    return hashed(value, 0)


@inlined
def _point_ahead(next_row: NextRow, row: JaxRow) -> None:
    next_row.battle, next_row.history = address_of(row.battle), address_of(row.history)
    next_row.episode = address_of(row.episode)
    prefetch(address_of(row.legal))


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
def _operate(operation: int, at: RowContext, config: JaxConfig, row: JaxRow, inputs: Array[I64]) -> int:
    raises = config.settings.illegal == OnIllegal.RAISE
    if operation == Operation.RESET:
        restart(at)
    elif operation == Operation.STEP:
        if row.episode.stage != Stage.READY:
            return Failure.FOREIGN_STATE
        if raises and refused_learner(at, inputs, 0) >= 0:
            return Failure.ILLEGAL_ACTION
        step_episode(at, inputs, 0)
    elif operation == Operation.RESUME:
        resume(at)
    elif row.episode.stage == Stage.NEEDS_OPPONENT:
        if raises and not accepts_from(at, 1, inputs, 0):
            return Failure.ILLEGAL_REPLY
        take_from(at, 1, inputs, 0)
        play_on(at)
    while row.episode.stage == Stage.NEEDS_ATTENTION:
        if row.battle.fault:
            return Failure.FAULT
        _archive_history(row)
        play_on(at)
    return Failure.NONE


@inlined
def _input_width(operation: int, config: JaxConfig) -> int:
    if operation == Operation.STEP:
        return config.settings.learners * action_width(config.settings, config.setup.rules.slots)
    return 3 if operation == Operation.RESET else 2


@kernel
def run_rows(config: JaxConfig, call: JaxCall) -> int:
    """Each row is played as a batch of one row. Returns a `Failure`."""
    at, batch, inputs = local(RowContext), local(Batch), scratch(_Actions).values
    spare, unread = emptied(scratch(ThreadScratch)), address_of(scratch(Masks))
    batch.slots, width = config.setup.rules.slots, _input_width(call.operation, config)
    batch.masks = batch.to_act = batch.done = batch.winners = batch.turns = unread
    at.batch, at.setup = address_of(batch), address_of(config.setup)
    at.settings, at.outputs = address_of(config.settings), address_of(call.outputs)
    for place in range(call.count):
        row, call.failed_row = struct_at(JaxRow, call.rows + place * ROW_STRIDE), place
        at.episode, at.place, at.next_row.battle = address_of(row.episode), place, 0
        for index in range(width):
            inputs[index] = struct_at(_Inputs, call.inputs + 4 * place * width).values[index]
        if call.operation == Operation.RESET:
            clear(struct_at(_PaddedRow, address_of(row)))
            row.episode.seed, row.episode.index = inputs[0] << 32 | inputs[1] & 0xFFFFFFFF, inputs[2]
            row.history.episode = -1
        elif row.signature != signature(config, row):
            return Failure.FOREIGN_STATE
        elif place + 1 < call.count:
            _point_ahead(at.next_row, struct_at(JaxRow, address_of(row) + ROW_STRIDE))
        batch.battles, batch.histories = address_of(row.battle), address_of(row.history)
        batch.legal_actions = address_of(row.legal)
        attach_workspace(row.battle, spare.workspace, address_of(spare.log))
        if failure := _operate(call.operation, at, config, row, inputs):
            return failure
        detach_workspace(row.battle)
        row.signature = signature(config, row)
        asking = row.episode.opponent if row.episode.stage == Stage.NEEDS_OPPONENT else NOT_ASKED
        struct_at(Shorts, call.asking + 2 * place).values[0] = asking
    return Failure.NONE
