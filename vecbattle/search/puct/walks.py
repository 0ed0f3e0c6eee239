"""Walks down many trees, each until it needs the network.

A walk is one iteration in progress, with a battle of its own. It stops at a leaf, where the searcher's observation
gives a value and that node's priors. It also pauses at a node of the foe's that has no priors yet, which come from the
foe's observation. So a walk asks for at most one observation a call, and for none that the search does not use.
"""

from collections.abc import Iterator
from enum import IntEnum
from typing import Annotated

from vecbattle.actions.numbering import Options, action_count, action_of, option_bits, write_mask
from vecbattle.batch.play import find_legal_actions, has_stopped, must_act
from vecbattle.batch.replaying import ObservedBattle, attach_with_log
from vecbattle.dex.formats import Rules
from vecbattle.engine.state.battle import Workspace
from vecbattle.engine.state.records import Log
from vecbattle.jit import (
    F32,
    F64,
    I16,
    I64,
    Array,
    Flag,
    Pointer,
    Struct,
    compiled,
    exp,
    inlined,
    kernel,
    lowest_bit,
    popcount,
    scratch,
)
from vecbattle.observations.ids import encode_ids
from vecbattle.observations.vector import encode_vector
from vecbattle.search.mcts.tree import (
    MOST_STEPS,
    OPTION_BITS,
    ROOT_KEY,
    Node,
    Tree,
    TreePath,
    back_up,
    begin_path,
    extend_path,
    node_for,
    result_for,
)
from vecbattle.search.positions import copy_position

_LOWEST_LOGIT = -1e30
_LEAST_PRIOR = 1e-4  # so that the priors of any legal actions have a sum to divide by


class Need(IntEnum):
    NOTHING = 0
    START = 1  # the first walk of a tree, before the root has been shown to the network
    ROOT = 2
    LEAF = 3
    FOE_PRIORS = 4


class Walk(Struct):
    tree: Pointer[Tree]
    need: I64
    steps: I64
    node: Pointer[Node]  # that waits for priors
    path: TreePath
    position: ObservedBattle


class _Weights(Struct):
    of_bit: Annotated[Array[F64], OPTION_BITS]


@inlined
def _each_bit(bits: int) -> Iterator[int]:
    while bits:
        yield lowest_bit(bits)
        bits &= bits - 1


@inlined
def _viewer(walk: Walk) -> int:
    return 1 - walk.tree.player if walk.need == Need.FOE_PRIORS else walk.tree.player


@inlined
def _back_up(walk: Walk, value: float) -> None:
    """The tree holds gains over the root's value, so a visit whose value is still to come counts as no change."""
    back_up(walk.tree, walk.path, value - walk.tree.roots[0].baseline)


@inlined
def _need_here(walk: Walk, expand_after: int) -> int:
    """A node stands for many outcomes of luck, so it takes `expand_after` values before the search goes past it."""
    tree, legal = walk.tree, walk.position.legal
    if walk.steps and (must_act(legal, tree.player) or walk.steps == MOST_STEPS):
        walk.node = node_for(tree, walk.path.own_key)
        walk.node.arrivals += 1
        if walk.node.arrivals <= expand_after or not walk.node.tried[0] or walk.steps == MOST_STEPS:
            return Need.LEAF
    if must_act(legal, 1 - tree.player):
        walk.node = node_for(tree, walk.path.foe_key)
        if not walk.node.tried[0]:
            return Need.FOE_PRIORS
    return Need.NOTHING


@compiled
def _walk_on(walk: Walk, leaves: int, expand_after: int, workspace: Workspace, log: Log) -> int:
    """Returns what it needs next, which is nothing once the tree has had its leaves. Ended battles need no network."""
    tree, work, under_way = walk.tree, walk.position, walk.need == Need.FOE_PRIORS
    if walk.need == Need.START:
        copy_position(work, tree.roots[0].position)
        walk.node = node_for(tree, ROOT_KEY)
        return Need.ROOT
    while under_way or tree.iterations < leaves:
        if under_way:
            attach_with_log(work.battle, workspace, log)
            extend_path(tree, work, walk.path, log)
            find_legal_actions(work.battle, work.legal)
            walk.steps += 1
        else:
            begin_path(tree, work, walk.path, True)
            walk.steps = 0
        under_way = not has_stopped(work.battle)
        if not under_way:
            _back_up(walk, result_for(work.battle, tree.player))
        elif need := _need_here(walk, expand_after):
            return need
    return Need.NOTHING


@kernel
def gather_observations(
    rules: Rules,
    walks: Array[Walk],
    count: int,
    leaves: int,
    expand_after: int,
    vectors: Array[F32],
    ids: Array[I16],
    as_ids: bool,
    masks: Array[Flag],
) -> int:
    """Moves each walk on. Writes a row for each that needs the network, and returns how many do."""
    workspace, log, rows, doubles = scratch(Workspace), scratch(Log), 0, rules.slots > 1
    for index in range(count):
        walk = walks[index]
        walk.need = _walk_on(walk, leaves, expand_after, workspace, log)
        if walk.need == Need.NOTHING:
            continue
        work, viewer = walk.position, _viewer(walk)
        if as_ids:
            encode_ids(work.views, work.battle, viewer, ids, rows)
        else:
            encode_vector(work.views, work.battle, viewer, vectors, rows)
        for slot in range(rules.slots):
            start = (rows * rules.slots + slot) * action_count(doubles)
            write_mask(work.legal.players[viewer].slots[slot], masks, start, doubles)
        rows += 1
    return rows


@inlined
def _add_priors(node: Node, options: Options, slot: int, logits: Array[F32], start: int, smoothing: float) -> None:
    """Adds the softmax over one slot's legal actions. A node's priors are thus the mean over its positions."""
    allowed = options.slots[slot]
    highest, total, even = _LOWEST_LOGIT, 0.0, smoothing / max(1, popcount(option_bits(allowed)))
    for bit in _each_bit(option_bits(allowed)):
        highest = max(highest, logits[start + action_of(allowed, bit)])
    weights = scratch(_Weights).of_bit
    for bit in _each_bit(option_bits(allowed)):
        weights[bit] = exp(max(_LOWEST_LOGIT, logits[start + action_of(allowed, bit)]) - highest)
        total += weights[bit]
    for bit in _each_bit(option_bits(allowed)):
        arm = node.arms[slot * OPTION_BITS + bit]
        share = max(_LEAST_PRIOR, even + (1 - smoothing) * weights[bit] / total)
        if not node.tried[slot] >> bit & 1:
            arm.visits, arm.total, arm.prior = 0.0, 0.0, 0.0
        arm.prior += share
        node.priors[slot] += share
    node.tried[slot] |= option_bits(allowed)


@kernel
def take_answers(
    rules: Rules, walks: Array[Walk], count: int, logits: Array[F32], values: Array[F32], smoothing: float
) -> None:
    """The network's answers are in the order of the rows that `gather_observations` wrote."""
    row, width = 0, action_count(rules.slots > 1)
    for index in range(count):
        walk = walks[index]
        if walk.need == Need.NOTHING:
            continue
        options = walk.position.legal.players[_viewer(walk)]
        for slot in range(rules.slots):
            _add_priors(walk.node, options, slot, logits, (row * rules.slots + slot) * width, smoothing)
        if walk.need == Need.ROOT:
            walk.tree.roots[0].baseline = values[row]
        elif walk.need == Need.LEAF:
            _back_up(walk, values[row])
        row += 1
