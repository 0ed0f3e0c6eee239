"""Compiled steps on positions: a battle with its prompt and its views."""

from vecbattle.batch.play import advance, copy_battle, find_legal_actions, hashed, seed_battle
from vecbattle.batch.replaying import ObservedBattle, attach_with_log
from vecbattle.batch.rows import read_decision
from vecbattle.engine.state.battle import Workspace, detach_workspace
from vecbattle.engine.state.records import RECORD_LIMIT, Log, Record
from vecbattle.jit import I8, I64, Array, copy, inlined, kernel, scratch, struct_at
from vecbattle.players.kernels import play_out
from vecbattle.tracking.tracker import track_log


@inlined
def copy_position(target: ObservedBattle, source: ObservedBattle) -> None:
    copy_battle(target.battle, source.battle)
    copy(target.legal, source.legal)
    copy(target.views, source.views)


@kernel
def settle(position: ObservedBattle, log: Log, seed: int) -> None:
    """After a step. It empties the log, and gives the position luck of its own."""
    track_log(position.views, position.battle, log)
    find_legal_actions(position.battle, position.legal)
    seed_battle(position.battle, seed)
    detach_workspace(position.battle)


@kernel
def read_decisions(parents: Array[I64], actions: Array[I64], decisions: Array[I64], count: int, slots: int) -> int:
    """Returns the first illegal decision, as twice its place plus its player, or -1."""
    for seat in range(2 * count):
        decisions[seat] = read_decision(
            struct_at(ObservedBattle, parents[seat >> 1]).legal, seat & 1, actions, seat * slots, slots
        )
        if decisions[seat] < 0:
            return seat
    return -1


@kernel
def step_positions(
    parents: Array[I64],
    children: Array[I64],
    decisions: Array[I64],
    seeds: Array[I64],
    records: Array[Record],
    ends: Array[I64],
    room: int,
    count: int,
) -> int:
    """Plays until `records` may be too short for another step, and returns how many it played."""
    workspace, log, used = scratch(Workspace), scratch(Log), 0
    for index in range(count):
        if used + RECORD_LIMIT > room:
            return index
        child = struct_at(ObservedBattle, children[index])
        copy_position(child, struct_at(ObservedBattle, parents[index]))
        attach_with_log(child.battle, workspace, log)
        seed_battle(child.battle, hashed(seeds[index], 0))
        advance(child.battle, child.legal, decisions[2 * index], decisions[2 * index + 1])
        for place in range(log.count):
            copy(records[used + place], log.records[place])
        ends[index] = used = used + log.count
        settle(child, log, hashed(seeds[index], 1))
    return count


@kernel
def play_to_end(
    first_kind: int,
    second_kind: int,
    positions: Array[I64],
    winners: Array[I8],
    repeats: int,
    seed: int,
    start: int,
    stop: int,
) -> None:
    work, workspace, log = scratch(ObservedBattle), scratch(Workspace), scratch(Log)
    for index in range(start, stop):
        key = hashed(hashed(seed, index // repeats), index % repeats)
        copy_position(work, struct_at(ObservedBattle, positions[index // repeats]))
        attach_with_log(work.battle, workspace, log)
        seed_battle(work.battle, hashed(key, 0))
        play_out(work.views, work.battle, log, first_kind, second_kind, hashed(key, 1))
        winners[index] = work.battle.winner
