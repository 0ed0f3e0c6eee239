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
from vecbattle.search.canonical import mixed, position_hash

RESULT_LIMIT = 1 << 16
_TABLE_SIZE = 2 * RESULT_LIMIT


class ScriptedStep(Struct):
    """One step from one position, and the room to play it in."""

    parent: ObservedBattle
    child: ObservedBattle
    decisions: Annotated[Array[I64], 2]
    workspace: Workspace
    log: Log


class DistinctResult(Struct):
    hash: I64
    probability: F64
    draws: Annotated[Array[I16], DRAW_LIMIT]  # the first path that led here


class Leaf(Struct):
    weight: F64
    result: I64


class _Branching(Struct):
    """A draw on the present path."""

    draw: Draw
    first_leaf: I64
    branch: I32
    matters: Flag


class Enumeration(Struct):
    rolls: I64  # how many groups the damage rolls fall into
    with_hp: Flag
    play_limit: I64
    plays: I64
    leaf_count: I64
    result_count: I64
    is_whole: Flag  # nothing was left out
    depth: I64
    turning: I64  # where the present path leaves the last
    branchings: Annotated[Array[_Branching], DRAW_LIMIT]
    table: Annotated[Array[I32], _TABLE_SIZE]  # results by hash, counted from 1


@inlined
def _play(step: ScriptedStep, log_address: int) -> None:
    """The script's draws hold the results to give."""
    battle, script = step.child.battle, step.workspace.script
    copy_battle(battle, step.parent.battle)
    step.log.count, step.log.move_line = 0, 0
    attach_workspace(battle, step.workspace, log_address)
    clear(script.fixed)
    battle.rng.source, script.planned, script.count = RngSource.SCRIPT, DRAW_LIMIT, 0
    advance(battle, step.parent.legal, step.decisions[0], step.decisions[1])


@kernel
def play_logged(step: ScriptedStep) -> int:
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
def _result_of(branching: _Branching, rolls: int) -> int:
    return (
        _range_start(branching.draw, rolls, branching.branch, 0)
        + _range_start(branching.draw, rolls, branching.branch, 1)
        - 1
    ) // 2


@inlined
def _share_of(branching: _Branching, rolls: int) -> float:
    if not branching.matters:
        return 1.0
    return (
        _range_start(branching.draw, rolls, branching.branch, 1)
        - _range_start(branching.draw, rolls, branching.branch, 0)
    ) / branching.draw.sides


@compiled
def _extend(walk: Enumeration, script: Script) -> bool:
    """Takes the first branch of each draw past the path. False if the step went another way, and needs replaying."""
    while walk.depth < min(script.count, DRAW_LIMIT):
        branching, noted = walk.branchings[walk.depth], script.draws[walk.depth]
        copy(branching.draw, noted)
        branching.branch, branching.first_leaf, branching.matters = 0, walk.leaf_count, noted.kind != DrawKind.SPEED_TIE
        walk.depth += 1
        noted.result = _result_of(branching, walk.rolls)
        if noted.result != branching.draw.result:
            return False
    return True


@inlined
def _plan(walk: Enumeration, script: Script) -> None:
    for index in range(walk.depth):
        script.draws[index].result = _result_of(walk.branchings[index], walk.rolls)


@compiled
def _test_ties(walk: Enumeration, step: ScriptedStep, leaves: Array[Leaf]) -> None:
    script, usual, known = step.workspace.script, 0, False
    # Another damage roll cannot give effect to a tie that came before it.
    tested = walk.turning if walk.branchings[walk.turning].draw.kind == DrawKind.DAMAGE_ROLL and walk.leaf_count else 0
    for index in range(tested, walk.depth):
        branching = walk.branchings[index]
        for result in range(1, 0 if branching.matters else branching.draw.sides):
            if not known:
                usual, known = play_logged(step), True
            script.draws[index].result, walk.plays = result, walk.plays + 1
            branching.matters = play_logged(step) != usual
            _plan(walk, script)
            if branching.matters:
                for leaf in range(branching.first_leaf, walk.leaf_count):
                    leaves[leaf].weight /= branching.draw.sides
                break


@compiled
def _result_place(walk: Enumeration, results: Array[DistinctResult], key: int) -> int:
    """The place of the result with this hash, or -1 if there is no room for it."""
    place = key & _TABLE_SIZE - 1
    while walk.table[place] and results[walk.table[place] - 1].hash != key:
        place = place + 1 & _TABLE_SIZE - 1
    if not walk.table[place] and walk.result_count < RESULT_LIMIT:
        result = results[walk.result_count]
        walk.result_count += 1
        walk.table[place], result.hash, result.probability = walk.result_count, key, 0.0
        for index in range(DRAW_LIMIT):
            result.draws[index] = _result_of(walk.branchings[index], walk.rolls) if index < walk.depth else 0
    return walk.table[place] - 1


@compiled
def _add_leaf(walk: Enumeration, step: ScriptedStep, results: Array[DistinctResult], leaves: Array[Leaf]) -> None:
    leaf, overflowed = leaves[walk.leaf_count], step.workspace.script.count >= DRAW_LIMIT or step.child.battle.fault
    leaf.result = -1 if overflowed else _result_place(walk, results, position_hash(step.child.battle, walk.with_hp))
    walk.is_whole = walk.is_whole and leaf.result >= 0
    _test_ties(walk, step, leaves)
    leaf.weight = 1.0
    for index in range(walk.depth):
        leaf.weight *= _share_of(walk.branchings[index], walk.rolls)
    walk.leaf_count, walk.plays = walk.leaf_count + 1, walk.plays + 1


@inlined
def _next_path(walk: Enumeration) -> bool:
    while walk.depth:
        branching = walk.branchings[walk.depth - 1]
        if branching.matters and branching.branch + 1 < branch_count(branching.draw, walk.rolls):
            branching.branch, walk.turning = branching.branch + 1, walk.depth - 1
            return True
        walk.depth -= 1
    return False


@kernel
def enumerate_step(walk: Enumeration, step: ScriptedStep, results: Array[DistinctResult], leaves: Array[Leaf]) -> None:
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
