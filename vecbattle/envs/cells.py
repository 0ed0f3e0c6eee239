"""The JAX environment's state, in which each row is one sealed `Cell`, and the kernel that steps it in place."""

from enum import IntEnum
from typing import Annotated

from vecbattle.batch.history import History
from vecbattle.batch.play import LegalActions, Setup, hashed
from vecbattle.batch.rows import Batch, Masks
from vecbattle.engine.state import Battle, lend, take_back
from vecbattle.envs.episodes import (
    Cursor,
    accepts_from,
    action_width,
    play_on,
    refused_learner,
    restart,
    step_episode,
    take_from,
)
from vecbattle.envs.kernels import Room, empty_room
from vecbattle.envs.lookahead import Upcoming
from vecbattle.envs.state import Episode, Illegal, Outputs, Settings, Shorts, Stage
from vecbattle.jit import (
    I32,
    I64,
    Array,
    Struct,
    address_of,
    clear,
    copy,
    inlined,
    kernel,
    local,
    prefetch,
    scratch,
    size_of,
    view,
    wrap64,
)
from vecbattle.jit.structs import CACHE_LINE

INPUT_LIMIT = 4
NOT_ASKED = -1


class Operation(IntEnum):
    """Each takes a few numbers for each row."""

    RESET = 0  # the seed's high and low words, and the row's index
    STEP = 1  # the learners' actions
    REPLY = 2  # two for the opponent, where it is asked


class Problem(IntEnum):
    NONE, FOREIGN_PROGRAM, FOREIGN_STATE, ILLEGAL_ACTION, ILLEGAL_REPLY, FAULT = range(6)


MESSAGES = {
    Problem.FOREIGN_PROGRAM: "this program was compiled in another process, and must be traced again here; at battle ",
    Problem.FOREIGN_STATE: "the state did not come from this environment's reset or step, or was altered; at battle ",
    Problem.ILLEGAL_ACTION: "an action is illegal (follow action_mask, or pass illegal='default') in battle ",
    Problem.ILLEGAL_REPLY: "the opponent's action is illegal in battle ",
    Problem.FAULT: "a fixed buffer overflowed, effects ran without end, or a player had no legal choice, in battle ",
}


class Cell(Struct):
    battle: Battle
    episode: Episode
    legal: LegalActions
    seal: I64
    seed: I64
    index: I64
    history: History


CELL_STRIDE = -(-size_of(Cell) // CACHE_LINE) * CACHE_LINE


class Program(Struct):
    identity: I64  # the same wherever states mean the same
    setup: Setup
    settings: Settings


class Call(Struct):
    operation: I64
    count: I64
    failed_row: I64
    # The rest are addresses.
    inputs: I64
    cells: I64
    asking: I64  # for each row, the opponent that it waits for
    outputs: Outputs


class _PaddedCell(Struct):
    words: Annotated[Array[I64], CELL_STRIDE // 8]


class _Inputs(Struct):
    values: Annotated[Array[I32], INPUT_LIMIT]


class _Actions(Struct):
    values: Annotated[Array[I64], INPUT_LIMIT]


@inlined
def _seal(program: Program, cell: Cell) -> int:
    """Samples every part of the cell. A checksum would read all of it, which a step does not."""
    battle, episode, value = cell.battle, cell.episode, program.identity
    for word in (cell.seed, cell.index, battle.rng.state, battle.turn, episode.steps, episode.opponent, episode.stage):
        value = wrap64(value * 9 + word)
    for word in (episode.views.public.turn, cell.history.length, cell.history.action_seed, battle.rules.slots):
        value = wrap64(value * 9 + word)
    for player in range(2):
        options, seat = cell.legal.players[player], episode.seats[player]
        for word in (options.slots[0], options.slots[1], seat.decision, seat.slot):
            value = wrap64(value * 9 + word)
    return hashed(value, 0)


@inlined
def _look_to(upcoming: Upcoming, cell: Cell) -> None:
    upcoming.battle, upcoming.history = address_of(cell.battle), address_of(cell.history)
    upcoming.episode = address_of(cell.episode)
    prefetch(address_of(cell.legal))


@inlined
def _operate(operation: int, at: Cursor, program: Program, cell: Cell, inputs: Array[I64]) -> int:
    raises = program.settings.illegal == Illegal.RAISE
    if operation == Operation.RESET:
        restart(at)
    elif operation == Operation.STEP:
        if cell.episode.stage != Stage.READY:
            return Problem.FOREIGN_STATE
        if raises and refused_learner(at, inputs, 0) >= 0:
            return Problem.ILLEGAL_ACTION
        step_episode(at, inputs, 0)
    elif cell.episode.stage == Stage.ASKING:
        if raises and not accepts_from(at, 1, inputs, 0):
            return Problem.ILLEGAL_REPLY
        take_from(at, 1, inputs, 0)
        play_on(at)
    while cell.episode.stage == Stage.STUCK:
        if cell.battle.fault:
            return Problem.FAULT
        # There is nowhere to archive a full history, so this battle can no longer be printed.
        cell.history.length, cell.history.archive = 0, -1
        play_on(at)
    return Problem.NONE


@inlined
def _input_width(operation: int, program: Program) -> int:
    if operation == Operation.STEP:
        return program.settings.learners * action_width(program.settings, program.setup.rules.slots)
    return 3 if operation == Operation.RESET else 2


@kernel
def run_cells(program: Program, call: Call) -> int:
    """Each cell is played as a batch of one row. Returns a `Problem`."""
    at, batch, setup, inputs = local(Cursor), local(Batch), scratch(Setup), scratch(_Actions).values
    room, unread, width = empty_room(scratch(Room)), address_of(scratch(Masks)), _input_width(call.operation, program)
    copy(setup, program.setup)
    batch.slots = setup.rules.slots
    batch.masks = batch.to_act = batch.done = batch.winners = batch.turns = unread
    at.batch, at.setup = address_of(batch), address_of(setup)
    at.settings, at.outputs = address_of(program.settings), address_of(call.outputs)
    for place in range(call.count):
        cell, call.failed_row = view(Cell, call.cells + place * CELL_STRIDE), place
        at.episode, at.place, at.upcoming.battle = address_of(cell.episode), place, 0
        for index in range(width):
            inputs[index] = view(_Inputs, call.inputs + 4 * place * width).values[index]
        if call.operation == Operation.RESET:
            clear(view(_PaddedCell, address_of(cell)))
            cell.seed, cell.index, cell.history.episode = inputs[0] << 32 | inputs[1] & 0xFFFFFFFF, inputs[2], -1
        elif cell.seal != _seal(program, cell):
            return Problem.FOREIGN_STATE
        elif place + 1 < call.count:
            _look_to(at.upcoming, view(Cell, address_of(cell) + CELL_STRIDE))
        batch.battles, batch.histories = address_of(cell.battle), address_of(cell.history)
        batch.legal_actions, batch.first_index, setup.seed = address_of(cell.legal), cell.index, cell.seed
        lend(cell.battle, room.workspace, address_of(room.log))
        if problem := _operate(call.operation, at, program, cell, inputs):
            return problem
        take_back(cell.battle)
        cell.seal = _seal(program, cell)
        asking = cell.episode.opponent if cell.episode.stage == Stage.ASKING else NOT_ASKED
        view(Shorts, call.asking + 2 * place).values[0] = asking
    return Problem.NONE
