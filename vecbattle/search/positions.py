"""Compiled steps on positions: a battle with its legal actions and its views. `rules` picks a kernel's variant."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from vecbattle.batch.play import advance, copy_battle, find_legal_actions, hashed, seed_battle
from vecbattle.batch.replaying import ObservedBattle, attach_with_log
from vecbattle.batch.rows import read_decision
from vecbattle.dex.formats import Rules
from vecbattle.engine.state.battle import Workspace, detach_workspace
from vecbattle.engine.state.records import RECORD_LIMIT, Log, Record
from vecbattle.jit import I8, I64, Array, Pointer, Struct, address_of, copy, inlined, kernel, scratch
from vecbattle.jit.structs import dtype_of
from vecbattle.players.kernels import play_out
from vecbattle.tracking.tracker import track_log


class PositionPointer(Struct):
    to: Pointer[ObservedBattle]


Positions = Array[PositionPointer]


def pointers_to(positions: Iterable[ObservedBattle]) -> NDArray[np.void]:
    return np.fromiter(map(address_of, positions), np.int64).view(dtype_of(PositionPointer))


@inlined
def copy_position(target: ObservedBattle, source: ObservedBattle) -> None:
    copy_battle(target.battle, source.battle)
    copy(target.legal, source.legal)
    copy(target.views, source.views)


@inlined
def advance_as(position: ObservedBattle, player: int, own: int, foe: int) -> None:
    advance(position.battle, position.legal, foe if player else own, own if player else foe)


@kernel
def finish_step(position: ObservedBattle, log: Log, seed: int) -> None:
    """After a step. It empties the log, and gives the position luck of its own."""
    track_log(position.views, position.battle, log)
    find_legal_actions(position.battle, position.legal)
    seed_battle(position.battle, seed)
    detach_workspace(position.battle)


@kernel
def read_decisions(parents: Positions, actions: Array[I64], decisions: Array[I64], count: int, slots: int) -> int:
    """Returns the first illegal decision, as twice its place plus its player, or -1."""
    for seat in range(2 * count):
        decisions[seat] = read_decision(parents[seat >> 1].to.legal, seat & 1, actions, seat * slots, slots)
        if decisions[seat] < 0:
            return seat
    return -1


@kernel
def step_positions(
    rules: Rules,
    parents: Positions,
    children: Positions,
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
        child = children[index].to
        copy_position(child, parents[index].to)
        attach_with_log(child.battle, workspace, log)
        seed_battle(child.battle, hashed(seeds[index], 0))
        advance(child.battle, child.legal, decisions[2 * index], decisions[2 * index + 1])
        for place in range(log.count):
            copy(records[used + place], log.records[place])
        ends[index] = used = used + log.count
        finish_step(child, log, hashed(seeds[index], 1))
    return count


@kernel
def play_to_end(
    rules: Rules,
    first_kind: int,
    second_kind: int,
    positions: Positions,
    winners: Array[I8],
    repeats: int,
    seed: int,
    start: int,
    stop: int,
) -> None:
    work, workspace, log = scratch(ObservedBattle), scratch(Workspace), scratch(Log)
    for index in range(start, stop):
        key = hashed(hashed(seed, index // repeats), index % repeats)
        copy_position(work, positions[index // repeats].to)
        attach_with_log(work.battle, workspace, log)
        seed_battle(work.battle, hashed(key, 0))
        play_out(work.views, work.battle, log, first_kind, second_kind, hashed(key, 1))
        winners[index] = work.battle.winner
