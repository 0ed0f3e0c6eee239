"""Plays a step with its chance decided, and walks all the ways that it can go.

The walk is depth first over the step's draws, playing the step again from its start for each path.

Equal speeds draw at every sort, and nearly always to no effect. So a tie is first taken one way, and each path below it
is played again with the tie turned round. Only if that ever changes a line, a later draw or the result is it a branch.
"""

from typing import Annotated

from vecbattle.batch.play import advance, copy_battle
from vecbattle.batch.replaying import ObservedBattle
from vecbattle.engine.state.battle import DRAW_LIMIT, Draw, Script, Workspace, attach_workspace
from vecbattle.engine.state.records import Log
from vecbattle.engine.state.rng import DrawKind, RngSource
from vecbattle.jit import F64, I16, I32, I64, Array, Flag, Struct, address_of, clear, compiled, copy, inlined, kernel
from vecbattle.search.essence import mixed, position_hash

RESULT_LIMIT = 1 << 16
_TABLE_SIZE = 2 * RESULT_LIMIT


class Step(Struct):
    """One step from one position, and the room to play it in."""

    parent: ObservedBattle
    child: ObservedBattle
    decisions: Annotated[Array[I64], 2]
    workspace: Workspace
    log: Log


class Result(Struct):
    hash: I64
    probability: F64
    draws: Annotated[Array[I16], DRAW_LIMIT]  # the first path that led here


class Leaf(Struct):
    weight: F64
    result: I64


class _Fork(Struct):
    """A draw on the present path."""

    draw: Draw
    first_leaf: I64
    branch: I32
    matters: Flag


class Walk(Struct):
    rolls: I64  # how many groups the damage rolls fall into
    with_hp: Flag
    play_limit: I64
    plays: I64
    leaf_count: I64
    result_count: I64
    is_whole: Flag  # nothing was left out
    depth: I64
    turning: I64  # where the present path leaves the last
    forks: Annotated[Array[_Fork], DRAW_LIMIT]
    table: Annotated[Array[I32], _TABLE_SIZE]  # results by hash, counted from 1


@inlined
def _play(step: Step, log_address: int) -> None:
    """The script's draws hold the results to give."""
    battle, script = step.child.battle, step.workspace.script
    copy_battle(battle, step.parent.battle)
    step.log.count, step.log.move_line = 0, 0
    attach_workspace(battle, step.workspace, log_address)
    clear(script.fixed)
    battle.rng.source, script.planned, script.count = RngSource.SCRIPT, DRAW_LIMIT, 0
    advance(battle, step.parent.legal, step.decisions[0], step.decisions[1])


@kernel
def play_logged(step: Step) -> int:
    """Returns a hash of all that happened: the lines, the draws asked for and the position reached."""
    _play(step, address_of(step.log))
    value, script = position_hash(step.child.battle, True), step.workspace.script
    for index in range(step.log.count):
        record = step.log.records[index]
        value = mixed(value, record.line)
        for place in range(record.count):
            value = mixed(value, record.tokens[place])
    for index in range(min(script.count, DRAW_LIMIT)):
        value = mixed(value, script.draws[index].kind | script.draws[index].sides << 16)
    return value


@inlined
def branch_count(draw: Draw, rolls: int) -> int:
    if draw.threshold:
        return 1 if draw.threshold >= draw.sides else 2
    return min(rolls, draw.sides) if draw.kind == DrawKind.DAMAGE_ROLL else draw.sides


@inlined
def _range_start(draw: Draw, rolls: int, branch: int, past: int) -> int:
    """A branch stands for a range of results: its first with `past` 0, and the one after its last with 1.

    The likeliest branch, or the middle damage roll, comes first.
    """
    if draw.threshold:
        part = (branch if 2 * draw.threshold >= draw.sides else 1 - branch) + past
        return 0 if part == 0 else min(draw.threshold, draw.sides) if part == 1 else draw.sides
    count = branch_count(draw, rolls)
    return ((branch + count // 2 * int(draw.kind == DrawKind.DAMAGE_ROLL)) % count + past) * draw.sides // count


@inlined
def _result_of(fork: _Fork, rolls: int) -> int:
    return (_range_start(fork.draw, rolls, fork.branch, 0) + _range_start(fork.draw, rolls, fork.branch, 1) - 1) // 2


@inlined
def _share_of(fork: _Fork, rolls: int) -> float:
    if not fork.matters:
        return 1.0
    return (
        _range_start(fork.draw, rolls, fork.branch, 1) - _range_start(fork.draw, rolls, fork.branch, 0)
    ) / fork.draw.sides


@compiled
def _extend(walk: Walk, script: Script) -> bool:
    """Takes the first branch of each draw past the path. False if the step went another way, and needs replaying."""
    while walk.depth < min(script.count, DRAW_LIMIT):
        fork, noted = walk.forks[walk.depth], script.draws[walk.depth]
        copy(fork.draw, noted)
        fork.branch, fork.first_leaf, fork.matters = 0, walk.leaf_count, noted.kind != DrawKind.SPEED_TIE
        walk.depth += 1
        noted.result = _result_of(fork, walk.rolls)
        if noted.result != fork.draw.result:
            return False
    return True


@inlined
def _plan(walk: Walk, script: Script) -> None:
    for index in range(walk.depth):
        script.draws[index].result = _result_of(walk.forks[index], walk.rolls)


@compiled
def _test_ties(walk: Walk, step: Step, leaves: Array[Leaf]) -> None:
    script, usual, known = step.workspace.script, 0, False
    # Another damage roll cannot give effect to a tie that came before it.
    tested = walk.turning if walk.forks[walk.turning].draw.kind == DrawKind.DAMAGE_ROLL and walk.leaf_count else 0
    for index in range(tested, walk.depth):
        fork = walk.forks[index]
        for result in range(1, 0 if fork.matters else fork.draw.sides):
            if not known:
                usual, known = play_logged(step), True
            script.draws[index].result, walk.plays = result, walk.plays + 1
            fork.matters = play_logged(step) != usual
            _plan(walk, script)
            if fork.matters:
                for leaf in range(fork.first_leaf, walk.leaf_count):
                    leaves[leaf].weight /= fork.draw.sides
                break


@compiled
def _file(walk: Walk, results: Array[Result], key: int) -> int:
    """The place of the result with this hash, or -1 if there is no room for it."""
    place = key & _TABLE_SIZE - 1
    while walk.table[place] and results[walk.table[place] - 1].hash != key:
        place = place + 1 & _TABLE_SIZE - 1
    if not walk.table[place] and walk.result_count < RESULT_LIMIT:
        result = results[walk.result_count]
        walk.result_count += 1
        walk.table[place], result.hash, result.probability = walk.result_count, key, 0.0
        for index in range(DRAW_LIMIT):
            result.draws[index] = _result_of(walk.forks[index], walk.rolls) if index < walk.depth else 0
    return walk.table[place] - 1


@compiled
def _add_leaf(walk: Walk, step: Step, results: Array[Result], leaves: Array[Leaf]) -> None:
    leaf, overflowed = leaves[walk.leaf_count], step.workspace.script.count >= DRAW_LIMIT or step.child.battle.fault
    leaf.result = -1 if overflowed else _file(walk, results, position_hash(step.child.battle, walk.with_hp))
    walk.is_whole = walk.is_whole and leaf.result >= 0
    _test_ties(walk, step, leaves)
    leaf.weight = 1.0
    for index in range(walk.depth):
        leaf.weight *= _share_of(walk.forks[index], walk.rolls)
    walk.leaf_count, walk.plays = walk.leaf_count + 1, walk.plays + 1


@inlined
def _next_path(walk: Walk) -> bool:
    while walk.depth:
        fork = walk.forks[walk.depth - 1]
        if fork.matters and fork.branch + 1 < branch_count(fork.draw, walk.rolls):
            fork.branch, walk.turning = fork.branch + 1, walk.depth - 1
            return True
        walk.depth -= 1
    return False


@kernel
def walk_step(walk: Walk, step: Step, results: Array[Result], leaves: Array[Leaf]) -> None:
    """`walk` is blank but for its first three fields. `leaves` has room for `play_limit`."""
    script, walk.is_whole, more = step.workspace.script, True, True
    while more and walk.plays < walk.play_limit:
        _plan(walk, script)  # the draws past the path keep the last path's results, which are usually right again
        _play(step, 0)
        if _extend(walk, script):
            _add_leaf(walk, step, results, leaves)
            more = _next_path(walk)
    walk.is_whole = walk.is_whole and not more
    for index in range(walk.leaf_count):
        if leaves[index].result >= 0:
            results[leaves[index].result].probability += leaves[index].weight
