"""The kernels behind `Battles`. Those that end in `start, stop` do that share of the work, on any thread."""

from vecbattle.actions.numbering import DEFAULT, FORFEIT, action_count, action_in, allows, second_options, write_mask
from vecbattle.batch.history import copy_history, is_full, record_reseed
from vecbattle.batch.play import (
    Setup,
    battle_key,
    copy_battle,
    fingerprint,
    has_stopped,
    hashed,
    must_act,
    random_decision_of,
    seed_battle,
)
from vecbattle.batch.rows import (
    Batch,
    battle_at,
    history_at,
    legal_actions_at,
    prefetch_rows,
    read_decision,
    start_row,
    step_row,
    write_outputs,
)
from vecbattle.engine.state.battle import Workspace, attach_workspace, detach_workspace
from vecbattle.jit import I64, Array, Flag, copy, kernel, scratch

_RESEEDING = -2  # as an episode, so that the stream is no battle's


@kernel
def start_rows(batch: Batch, setup: Setup, rows: Array[I64], start: int, stop: int) -> None:
    workspace = scratch(Workspace)
    for place in range(start, stop):
        battle = battle_at(batch, rows[place])
        attach_workspace(battle, workspace)
        start_row(batch, setup, rows[place], place)
        detach_workspace(battle)


@kernel
def find_illegal(batch: Batch, actions: Array[I64], count: int) -> int:
    """The first illegal decision, as twice its row plus its player, or -1."""
    for seat in range(2 * count):
        if read_decision(legal_actions_at(batch, seat >> 1), seat & 1, actions, seat * batch.slots, batch.slots) < 0:
            return seat
    return -1


@kernel
def step_rows(batch: Batch, actions: Array[I64], start: int, stop: int) -> None:
    """The actions are all legal."""
    workspace, slots = scratch(Workspace), batch.slots
    for row in range(start, stop):
        battle, legal = battle_at(batch, row), legal_actions_at(batch, row)
        prefetch_rows(batch, row, stop)
        if not has_stopped(battle):
            first = read_decision(legal, 0, actions, 2 * row * slots, slots)
            second = read_decision(legal, 1, actions, (2 * row + 1) * slots, slots)
            attach_workspace(battle, workspace)
            step_row(batch, row, first, second)
            detach_workspace(battle)


@kernel
def check_and_step(batch: Batch, actions: Array[I64], count: int) -> int:
    """Both in one call, for a batch that needs no threads."""
    seat = find_illegal(batch, actions, count)
    if seat < 0:
        step_rows(batch, actions, 0, count)
    return seat


@kernel
def sample_rows(batch: Batch, actions: Array[I64], count: int) -> None:
    for row in range(count):
        for player in range(2):
            decision = random_decision_of(legal_actions_at(batch, row), player, history_at(batch, row).action_seed)
            for slot in range(batch.slots):
                actions[(2 * row + player) * batch.slots + slot] = action_in(decision, slot)


@kernel
def write_second_masks(batch: Batch, firsts: Array[I64], masks: Array[Flag], count: int) -> int:
    """Returns as `find_illegal` does."""
    for seat in range(2 * count):
        legal, first = legal_actions_at(batch, seat >> 1), firsts[seat]
        options = legal.players[seat & 1]
        if not must_act(legal, seat & 1) or first == FORFEIT:
            seconds = options.slots[1]
        elif first == DEFAULT or not allows(options.slots[0], first):
            return seat
        else:
            seconds = second_options(options, first)
        write_mask(seconds, masks, seat * action_count(True), True)
    return -1


@kernel
def copy_rows(target: Batch, source: Batch, targets: Array[I64], sources: Array[I64], start: int, stop: int) -> None:
    """No row is both read and written."""
    for place in range(start, stop):
        row, original = targets[place], sources[place]
        copy_battle(battle_at(target, row), battle_at(source, original))
        copy_history(history_at(target, row), history_at(source, original))
        copy(legal_actions_at(target, row), legal_actions_at(source, original))
        write_outputs(target, row)


@kernel
def split_action_seeds(batch: Batch, count: int) -> None:
    """So that copies of one row draw different random actions."""
    for row in range(count):
        history = history_at(batch, row)
        history.action_seed = battle_key(history.action_seed, row, 0)


@kernel
def draw_seeds(batch: Batch, seed: int, rows: Array[I64], seeds: Array[I64], count: int) -> None:
    for place in range(count):
        seeds[place] = hashed(battle_key(seed, batch.first_index + rows[place], _RESEEDING), 0)


@kernel
def reseed_rows(batch: Batch, rows: Array[I64], seeds: Array[I64], count: int) -> None:
    """No row comes twice."""
    for place in range(count):
        battle, history = battle_at(batch, rows[place]), history_at(batch, rows[place])
        if not has_stopped(battle):
            seed_battle(battle, seeds[place])
            record_reseed(history, seeds[place])
            if is_full(history):
                batch.needs_attention = True


@kernel
def fingerprint_rows(batch: Batch, fingerprints: Array[I64], count: int) -> None:
    for row in range(count):
        fingerprints[row] = fingerprint(battle_at(batch, row))
