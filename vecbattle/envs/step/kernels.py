"""The kernels behind the numpy environments. They take the batch first and `start, stop` last, to be shared out."""

from vecbattle.actions.numbering import action_in
from vecbattle.batch.play import Setup
from vecbattle.batch.rows import Batch, battle_at, history_at, legal_actions_at
from vecbattle.engine.state.battle import Workspace, attach_workspace, detach_workspace
from vecbattle.engine.state.records import Log
from vecbattle.envs.step.choices import random_choice
from vecbattle.envs.step.episodes import (
    RowContext,
    accepts_from,
    action_width,
    begin_episode,
    episode_of,
    play_on,
    refused_learner,
    restart,
    resume,
    step_episode,
    take_from,
)
from vecbattle.envs.step.state import Episode, Stage, StepOutputs, StepSettings
from vecbattle.jit import I64, Array, Struct, address_of, inlined, kernel, scratch, size_of


class EnvData(Struct):
    episodes: I64  # the address of one for each row
    outputs: StepOutputs
    setup: Setup
    settings: StepSettings


class ThreadScratch(Struct):
    """The workspace and the log that a thread attaches to each battle in turn."""

    workspace: Workspace
    log: Log


@inlined
def emptied(spare: ThreadScratch) -> ThreadScratch:
    spare.log.count, spare.log.move_line = 0, 0
    return spare


@inlined
def _point_at(at: RowContext, batch: Batch, env: EnvData, row: int) -> RowContext:
    at.batch, at.settings, at.setup = address_of(batch), address_of(env.settings), address_of(env.setup)
    at.outputs, at.episode, at.row, at.place = address_of(env.outputs), env.episodes + row * size_of(Episode), row, row
    at.next_row.battle = 0
    return at


@inlined
def _row_width(batch: Batch, env: EnvData) -> int:
    return env.settings.learners * action_width(env.settings, batch.slots)


@kernel
def find_refused(batch: Batch, env: EnvData, actions: Array[I64], count: int) -> int:
    """The first learner whose actions are illegal, as twice its row plus its player, or -1."""
    at = scratch(RowContext)
    for row in range(count):
        if (player := refused_learner(_point_at(at, batch, env, row), actions, row * _row_width(batch, env))) >= 0:
            return 2 * row + player
    return -1


@kernel
def step_episodes(batch: Batch, env: EnvData, actions: Array[I64], start: int, stop: int) -> int:
    """Returns how many rows wait for Python."""
    at, spare, waiting = scratch(RowContext), emptied(scratch(ThreadScratch)), 0
    for row in range(start, stop):
        _point_at(at, batch, env, row)
        if row + 1 < stop:
            at.next_row.battle = address_of(battle_at(batch, row + 1))
            at.next_row.history = address_of(history_at(batch, row + 1))
            at.next_row.episode = at.episode + size_of(Episode)
        attach_workspace(battle_at(batch, row), spare.workspace, address_of(spare.log))
        step_episode(at, actions, row * _row_width(batch, env))
        detach_workspace(battle_at(batch, row))
        waiting += int(episode_of(at).stage >= Stage.NEEDS_OPPONENT)
    return waiting


@kernel
def start_episodes(
    batch: Batch, env: EnvData, setup: Setup, reports: bool, rows: Array[I64], seeds: Array[I64], start: int, stop: int
) -> None:
    """`reports` is False where the results of the step that ended the last episode must stand.

    `seeds` has a seed and an index for each of `rows`. Where the index is -1, the row plays its next episode.
    """
    at, spare = scratch(RowContext), emptied(scratch(ThreadScratch))
    for place in range(start, stop):
        _point_at(at, batch, env, rows[place]).setup = address_of(setup)
        if seeds[2 * place + 1] >= 0:
            episode_of(at).seed, episode_of(at).index = seeds[2 * place], seeds[2 * place + 1]
            history_at(batch, at.row).episode = -1
        attach_workspace(battle_at(batch, at.row), spare.workspace, address_of(spare.log))
        if reports:
            restart(at, place)
        else:
            begin_episode(at, place)
            play_on(at)
        detach_workspace(battle_at(batch, at.row))


@kernel
def find_refused_reply(batch: Batch, env: EnvData, rows: Array[I64], replies: Array[I64], count: int) -> int:
    """The first place in `rows` whose opponent's actions are illegal, or -1. `replies` has two numbers for each."""
    at = scratch(RowContext)
    for place in range(count):
        is_asking = episode_of(_point_at(at, batch, env, rows[place])).stage == Stage.NEEDS_OPPONENT
        if is_asking and not accepts_from(at, 1, replies, 2 * place):
            return place
    return -1


@kernel
def take_replies(batch: Batch, env: EnvData, rows: Array[I64], replies: Array[I64], start: int, stop: int) -> None:
    """Plays these rows on. Only those that wait for their opponent read their replies."""
    at, spare = scratch(RowContext), emptied(scratch(ThreadScratch))
    for place in range(start, stop):
        _point_at(at, batch, env, rows[place])
        attach_workspace(battle_at(batch, at.row), spare.workspace, address_of(spare.log))
        if episode_of(at).stage == Stage.NEEDS_OPPONENT:
            take_from(at, 1, replies, 2 * place)
        play_on(at)
        detach_workspace(battle_at(batch, at.row))


@kernel
def resume_episodes(batch: Batch, env: EnvData, start: int, stop: int) -> None:
    at, spare = scratch(RowContext), emptied(scratch(ThreadScratch))
    for row in range(start, stop):
        attach_workspace(battle_at(batch, row), spare.workspace, address_of(spare.log))
        resume(_point_at(at, batch, env, row))
        detach_workspace(battle_at(batch, row))


@kernel
def draw_actions(batch: Batch, env: EnvData, noise: Array[I64], actions: Array[I64], count: int) -> None:
    """Uniform over each learner's legal ones, from 64 random bits for each."""
    at, width = scratch(RowContext), action_width(env.settings, batch.slots)
    for index in range(count * env.settings.learners):
        row, player = index // env.settings.learners, index % env.settings.learners
        seat = episode_of(_point_at(at, batch, env, row)).seats[player]
        choice = random_choice(seat, legal_actions_at(batch, row).players[player], noise[index])
        for slot in range(width):
            actions[index * width + slot] = action_in(choice, slot)
