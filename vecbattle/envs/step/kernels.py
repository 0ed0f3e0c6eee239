"""The kernels behind the numpy environments. `inputs` has an `Operation`'s numbers for each of `rows`."""

from vecbattle.actions.numbering import action_in
from vecbattle.batch.play import Setup
from vecbattle.batch.rows import Batch, battle_at, history_at, legal_actions_at
from vecbattle.dex.variants import SHAPE
from vecbattle.envs.step.choices import random_choice
from vecbattle.envs.step.episodes import BLOCK, action_width, illegal_player, input_width, operate, show
from vecbattle.envs.step.prefetching import prefetch_start
from vecbattle.envs.step.state import Episode, RowContext, Stage, StepOutputs, StepSettings
from vecbattle.jit import I64, Array, Pointer, Struct, inlined, kernel, scratch


class EnvData(Struct):
    episodes: Pointer[Array[Episode]]
    outputs: StepOutputs
    settings: StepSettings


@inlined
def _point_at(at: RowContext, batch: Batch, env: EnvData, row: int) -> None:
    at.batch, at.settings, at.outputs, at.row, at.place = batch, env.settings, env.outputs, row, row
    at.battle, at.history = battle_at(batch, row), history_at(batch, row)
    at.legal, at.episode = legal_actions_at(batch, row), env.episodes[row]


@inlined
def _point_ahead(at: RowContext, batch: Batch, env: EnvData, row: int) -> None:
    at.next_battle, at.next_history = battle_at(batch, row), history_at(batch, row)
    at.next_legal, at.next_episode = legal_actions_at(batch, row), env.episodes[row]


@kernel
def find_illegal(batch: Batch, env: EnvData, operation: int, rows: Array[I64], inputs: Array[I64], count: int) -> int:
    """The first player whose actions must raise an error, as its seat among those of `rows`, or -1."""
    at = scratch(RowContext)
    for place in range(count):
        _point_at(at, batch, env, rows[place])
        if (player := illegal_player(at, operation, inputs, place * input_width(at, operation))) >= 0:
            return SHAPE.sides * place + player
    return -1


@kernel
def run_episodes(
    batch: Batch, env: EnvData, setup: Setup, op: int, rows: Array[I64], inputs: Array[I64], start: int, stop: int
) -> int:
    """Does the share of the rows from `start` to `stop`. Returns how many of them wait for Python."""
    at, waiting = scratch(RowContext), 0
    at.setup = setup
    for first in range(start, stop, BLOCK):
        for place in range(first, min(first + BLOCK, stop)):
            _point_at(at, batch, env, rows[place])
            _point_ahead(at, batch, env, rows[min(place + 1, stop - 1)])
            if first == start:
                prefetch_start(at)
            operate(at, op, inputs, place * input_width(at, op), place)
        for place in range(first, min(first + BLOCK, stop)):
            _point_at(at, batch, env, rows[place])
            _point_ahead(at, batch, env, rows[min(place + BLOCK, stop - 1)])
            prefetch_start(at)
            show(at)
            waiting += int(at.episode.stage >= Stage.NEEDS_OPPONENT)
    return waiting


@kernel
def draw_actions(batch: Batch, env: EnvData, noise: Array[I64], actions: Array[I64], count: int) -> None:
    """Uniform over each learner's legal ones, from 64 random bits for each."""
    at = scratch(RowContext)
    for index in range(count * env.settings.learners):
        row, player = index // env.settings.learners, index % env.settings.learners
        _point_at(at, batch, env, row)
        choice = random_choice(at.episode.seats[player], at.legal.players[player], noise[index])
        for slot in range(action_width(at)):
            actions[index * action_width(at) + slot] = action_in(choice, slot)
