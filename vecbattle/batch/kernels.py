"""The kernels behind `Battles`. Those that end in `start, stop` do that share of the work, on any thread."""

from vecbattle.actions import triples
from vecbattle.actions.numbering import (
    DEFAULT,
    FORFEIT,
    action_count,
    action_in,
    allows,
    forfeits,
    second_options,
    write_mask,
)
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
from vecbattle.dex.variants import SHAPE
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
    """The first illegal decision, as its *seat*, or -1. Seats count all the rows' players, row by row."""
    for row in range(count):
        for player in range(SHAPE.sides):
            seat = SHAPE.sides * row + player
            if read_decision(legal_actions_at(batch, row), player, actions, seat * batch.slots, batch.slots) < 0:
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
            place = SHAPE.sides * row * slots
            first = read_decision(legal, 0, actions, place, slots)
            second = read_decision(legal, 1, actions, place + slots, slots)
            third = read_decision(legal, 2, actions, place + 2 * slots, slots)
            fourth = read_decision(legal, 3, actions, place + 3 * slots, slots)
            attach_workspace(battle, workspace)
            step_row(batch, row, first, second, third, fourth)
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
        for player in range(SHAPE.sides):
            decision = random_decision_of(legal_actions_at(batch, row), player, history_at(batch, row).action_seed)
            for slot in range(batch.slots):
                actions[(SHAPE.sides * row + player) * batch.slots + slot] = action_in(decision, slot)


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
def write_triples_masks(batch: Batch, actions: Array[I64], slot: int, masks: Array[Flag], count: int) -> int:
    """For one slot. `actions` has the default from that slot on. Returns as `find_illegal` does."""
    for seat in range(2 * count):
        legal, start = legal_actions_at(batch, seat >> 1), seat * triples.SLOTS
        options, decision = legal.players[seat & 1], read_decision(legal, seat & 1, actions, start, triples.SLOTS)
        left = options.slots[slot]
        if left and not forfeits(decision):
            if decision < 0 or actions[start + slot - 1] == DEFAULT:
                return seat
            left = triples.options_after(options, slot, decision)
        triples.write_mask(left, masks, seat * triples.action_count())
    return -1


@kernel
def copy_rows(target: Batch, source: Batch, targets: Array[I64], sources: Array[I64], start: int, stop: int) -> None:
    """No row is both read and written."""
    for place in range(start, stop):
        row, original = targets[place], sources[place]
        copy_battle(battle_at(target, row), battle_at(source, original))
        copy_history(history_at(target, row), history_at(source, original))
        for player in range(SHAPE.sides):
            copy(legal_actions_at(target, row).players[player], legal_actions_at(source, original).players[player])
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
