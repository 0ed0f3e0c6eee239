"""The kernels behind the numpy environments. They take the batch first and `start, stop` last, to be shared out."""

from vecbattle.batch.play import Setup
from vecbattle.batch.rows import Batch, battle_at, history_at, legal_actions_at
from vecbattle.engine.records import Log
from vecbattle.engine.state import Workspace, lend, take_back
from vecbattle.envs.episodes import (
    Cursor,
    accepts_from,
    action_width,
    begin_episode,
    episode_of,
    play_on,
    refused_learner,
    restart,
    step_episode,
    take_from,
)
from vecbattle.envs.results import show_learners
from vecbattle.envs.seats import random_choice
from vecbattle.envs.state import Episode, Outputs, Settings, Stage
from vecbattle.jit import I64, Array, Struct, address_of, inlined, kernel, scratch, size_of
from vecbattle.view.actions import action_in


class Env(Struct):
    episodes: I64  # the address of one for each row
    outputs: Outputs
    setup: Setup
    settings: Settings


class Room(Struct):
    """What a thread lends to each battle in turn."""

    workspace: Workspace
    log: Log


@inlined
def empty_room(room: Room) -> Room:
    room.log.count, room.log.move_line = 0, 0
    return room


@inlined
def _aim(at: Cursor, batch: Batch, env: Env, row: int) -> Cursor:
    at.batch, at.settings, at.setup = address_of(batch), address_of(env.settings), address_of(env.setup)
    at.outputs, at.episode, at.row, at.place = address_of(env.outputs), env.episodes + row * size_of(Episode), row, row
    at.upcoming.battle = 0
    return at


@inlined
def _row_width(batch: Batch, env: Env) -> int:
    return env.settings.learners * action_width(env.settings, batch.slots)


@kernel
def find_refused(batch: Batch, env: Env, actions: Array[I64], count: int) -> int:
    """The first learner whose actions are illegal, as twice its row plus its player, or -1."""
    at = scratch(Cursor)
    for row in range(count):
        if (player := refused_learner(_aim(at, batch, env, row), actions, row * _row_width(batch, env))) >= 0:
            return 2 * row + player
    return -1


@kernel
def step_episodes(batch: Batch, env: Env, actions: Array[I64], start: int, stop: int) -> int:
    """Returns how many rows wait for Python."""
    at, room, waiting = scratch(Cursor), empty_room(scratch(Room)), 0
    for row in range(start, stop):
        _aim(at, batch, env, row)
        if row + 1 < stop:
            at.upcoming.battle = address_of(battle_at(batch, row + 1))
            at.upcoming.history = address_of(history_at(batch, row + 1))
            at.upcoming.episode = at.episode + size_of(Episode)
        lend(battle_at(batch, row), room.workspace, address_of(room.log))
        step_episode(at, actions, row * _row_width(batch, env))
        take_back(battle_at(batch, row))
        waiting += int(episode_of(at).stage >= Stage.ASKING)
    return waiting


@kernel
def start_episodes(
    batch: Batch, env: Env, setup: Setup, reports: bool, rows: Array[I64], start: int, stop: int
) -> None:
    """`reports` is False where the results of the step that ended the last episode must stand."""
    at, room = scratch(Cursor), empty_room(scratch(Room))
    for place in range(start, stop):
        _aim(at, batch, env, rows[place]).setup = address_of(setup)
        lend(battle_at(batch, at.row), room.workspace, address_of(room.log))
        if reports:
            restart(at, place)
        else:
            begin_episode(at, place)
            play_on(at)
        take_back(battle_at(batch, at.row))


@kernel
def find_refused_reply(batch: Batch, env: Env, rows: Array[I64], replies: Array[I64], count: int) -> int:
    """The first place in `rows` whose opponent's actions are illegal, or -1. `replies` has two numbers for each."""
    at = scratch(Cursor)
    for place in range(count):
        is_asking = episode_of(_aim(at, batch, env, rows[place])).stage == Stage.ASKING
        if is_asking and not accepts_from(at, 1, replies, 2 * place):
            return place
    return -1


@kernel
def resume_episodes(batch: Batch, env: Env, rows: Array[I64], replies: Array[I64], start: int, stop: int) -> None:
    """Only the rows that are asking read their replies."""
    at, room = scratch(Cursor), empty_room(scratch(Room))
    for place in range(start, stop):
        _aim(at, batch, env, rows[place])
        lend(battle_at(batch, at.row), room.workspace, address_of(room.log))
        if episode_of(at).stage == Stage.ASKING:
            take_from(at, 1, replies, 2 * place)
        play_on(at)
        take_back(battle_at(batch, at.row))


@kernel
def show_episodes(batch: Batch, env: Env, start: int, stop: int) -> None:
    at = scratch(Cursor)
    for row in range(start, stop):
        episode = episode_of(_aim(at, batch, env, row))
        show_learners(env.settings, battle_at(batch, row), legal_actions_at(batch, row), episode, env.outputs, row)


@kernel
def draw_actions(batch: Batch, env: Env, noise: Array[I64], actions: Array[I64], count: int) -> None:
    """Uniform over each learner's legal ones, from 64 random bits for each."""
    at, width = scratch(Cursor), action_width(env.settings, batch.slots)
    for index in range(count * env.settings.learners):
        row, player = index // env.settings.learners, index % env.settings.learners
        seat = episode_of(_aim(at, batch, env, row)).seats[player]
        choice = random_choice(seat, legal_actions_at(batch, row).players[player], noise[index])
        for slot in range(width):
            actions[index * width + slot] = action_in(choice, slot)
