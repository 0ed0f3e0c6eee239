"""Simultaneous-move tree search over sampled roots.

Each player chooses by its own statistics, without seeing the other's choice. The searching player's are shared by all
the roots, since it cannot tell them apart; the foe knows its own sets, so it has a tree for each root. Nodes hold no
battles: an iteration plays from a root with fresh luck, and a node stands for the player's own actions so far and for
who was then on the field.
"""

from typing import Annotated

from vecbattle.actions.numbering import PASS, action_of, option_bits, paired, second_options
from vecbattle.batch.play import copy_battle, find_legal_actions, has_stopped, hashed, must_act, seed_battle
from vecbattle.batch.replaying import ObservedBattle
from vecbattle.dex.formats import Rules
from vecbattle.engine.state.battle import MAX_SLOTS, Battle, Phase, Winner, Workspace, attach_workspace
from vecbattle.engine.state.groups import in_slot, slot_count
from vecbattle.engine.state.records import Log
from vecbattle.jit import (
    F32,
    F64,
    I16,
    I32,
    I64,
    Array,
    Flag,
    Pointer,
    Struct,
    address_of,
    clear,
    compiled,
    copy,
    inlined,
    kernel,
    lowest_bit,
    null,
    scratch,
    sqrt,
)
from vecbattle.observations.ids import encode_ids
from vecbattle.observations.vector import encode_vector
from vecbattle.search.canonical import mixed
from vecbattle.search.mcts.evaluation import SampledRoot, evaluate, find_worths, prior
from vecbattle.search.positions import advance_as
from vecbattle.search.roots.building import build_root
from vecbattle.search.roots.knowledge import Knowledge
from vecbattle.search.roots.sets import SampledTeams, SetIndex
from vecbattle.tracking.tracker import track_log

OPTION_BITS = 48
MOST_STEPS = 10
_VISITS_TO_EXPAND = 40  # after which the search goes on from a turn's start
_SCALE = 0.4  # of an evaluation, against a won battle's 1
ROOT_KEY = 1
_UNRATED_PRIOR = 0.05  # of an action that was illegal wherever a network saw the node


class Arm(Struct):
    visits: F32
    total: F32
    prior: F32


class Node(Struct):
    key: I64
    tried: Annotated[Array[I64], MAX_SLOTS]  # the options whose arms are in use
    priors: Annotated[Array[F64], MAX_SLOTS]  # the sum of theirs
    arrivals: I32
    visits: F32
    total: F32
    arms: Annotated[Array[Arm], MAX_SLOTS * OPTION_BITS]


class Tree(Struct):
    roots: Pointer[Array[SampledRoot]]
    nodes: Pointer[Array[Node]]
    table: Pointer[Array[I32]]  # nodes by key, counted from 1; at least twice as long as there can be nodes
    sample_count: I64
    node_limit: I64
    table_size: I64
    exploration: F64
    has_network: Flag  # which gives the priors
    node_count: I64
    player: I64
    seed: I64
    iterations: I64
    rules: Rules


class _NodeChoice(Struct):
    node: Pointer[Node]
    arms: Annotated[Array[I16], MAX_SLOTS]
    sign: F32


class TreePath(Struct):
    """One iteration's choices, until its value is known."""

    root: Pointer[SampledRoot]
    own_key: I64  # of the nodes that it has come to
    foe_key: I64
    count: I64
    choices: Annotated[Array[_NodeChoice], 2 * MOST_STEPS]


@inlined
def node_for(tree: Tree, key: int) -> Node:
    """Once the nodes have run out, the last serves every new key afresh."""
    place = key & tree.table_size - 1
    while number := tree.table[place]:
        if tree.nodes[number - 1].key == key:
            return tree.nodes[number - 1]
        place = place + 1 & tree.table_size - 1
    node = tree.nodes[tree.node_count]
    if tree.node_count + 1 < tree.node_limit:
        tree.node_count += 1
        tree.table[place] = tree.node_count
    node.key, node.arrivals, node.visits, node.total = key, 0, 0.0, 0.0
    clear(node.tried)
    clear(node.priors)
    return node


@inlined
def _best_bit(tree: Tree, node: Node, root: SampledRoot, battle: Battle, player: int, slot: int, allowed: int) -> int:
    options = option_bits(allowed)
    fresh = options & ~node.tried[slot]
    node.tried[slot] |= options
    while fresh:
        arm = node.arms[slot * OPTION_BITS + lowest_bit(fresh)]
        arm.visits, arm.total, arm.prior = 0.0, 0.0, _UNRATED_PRIOR
        if not tree.has_network:
            arm.prior = prior(root, battle, player, slot, action_of(allowed, lowest_bit(fresh)))
        node.priors[slot], fresh = node.priors[slot] + arm.prior, fresh & fresh - 1
    priors, rest = node.priors[slot], node.tried[slot] & ~options
    while rest:
        priors, rest = priors - node.arms[slot * OPTION_BITS + lowest_bit(rest)].prior, rest & rest - 1
    mean, reach = node.total / (node.visits + 1), tree.exploration * sqrt(node.visits + 1) / priors
    best, highest = lowest_bit(options), -1e30
    while options:
        arm = node.arms[slot * OPTION_BITS + lowest_bit(options)]
        score = (arm.total + mean + reach * arm.prior) / (arm.visits + 1)
        # Without a branch, which would be mispredicted.
        best, highest = best + int(score > highest) * (lowest_bit(options) - best), max(highest, score)
        options &= options - 1
    return best


@compiled
def _choose(tree: Tree, work: ObservedBattle, path: TreePath, player: int, key: int) -> int:
    """Visits count at once and values later, which steers the other paths of a batch elsewhere."""
    node, options, choice = node_for(tree, key), work.legal.players[player], path.choices[path.count]
    path.count += 1
    choice.node, choice.sign = node, 1.0 if player == tree.player else -1.0
    first, second = PASS, PASS
    for slot in range(slot_count(work.battle)):
        allowed = second_options(options, first) if slot else options.slots[0]
        bit = _best_bit(tree, node, path.root, work.battle, player, slot, allowed)
        choice.arms[slot] = slot * OPTION_BITS + bit
        node.arms[choice.arms[slot]].visits += 1
        first, second = first if slot else action_of(allowed, bit), action_of(allowed, bit) if slot else PASS
    node.visits += 1
    return paired(first, second)


@inlined
def _position_key(battle: Battle) -> int:
    value = battle.phase
    for index in range(2):
        side = battle.sides[index]
        value = value * 8 + side.left
        for slot in range(slot_count(battle)):
            value = value * 4099 + in_slot(battle, side, slot).build.species
    return value


@inlined
def begin_path(tree: Tree, work: ObservedBattle, path: TreePath, keeps_views: bool) -> None:
    """Starts an iteration at the next root, with fresh luck."""
    index = tree.iterations % tree.sample_count
    path.root, path.own_key, path.foe_key = tree.roots[index], ROOT_KEY, hashed(ROOT_KEY, index)
    copy_battle(work.battle, path.root.position.battle)
    copy(work.legal, path.root.position.legal)
    if keeps_views:
        copy(work.views, path.root.position.views)
    seed_battle(work.battle, hashed(tree.seed, tree.iterations))
    tree.iterations, path.count = tree.iterations + 1, 0


@inlined
def extend_path(tree: Tree, work: ObservedBattle, path: TreePath, log: Log) -> None:
    """Both players choose, and the step is played. Unless the log is null, the views are kept too."""
    player = tree.player
    own = _choose(tree, work, path, player, path.own_key) if must_act(work.legal, player) else 0
    foe = _choose(tree, work, path, 1 - player, path.foe_key) if must_act(work.legal, 1 - player) else 0
    advance_as(work, player, own, foe)
    if address_of(log):
        track_log(work.views, work.battle, log)
    position = _position_key(work.battle)
    path.own_key = mixed(mixed(path.own_key, own + 2), position)
    path.foe_key = mixed(mixed(path.foe_key, foe + 2), position)


@compiled
def _descend(tree: Tree, work: ObservedBattle, path: TreePath, workspace: Workspace, log: Log) -> SampledRoot:
    """Plays one iteration's steps."""
    battle = work.battle
    begin_path(tree, work, path, address_of(log) != 0)
    attach_workspace(battle, workspace, address_of(log))
    for _ in range(MOST_STEPS):
        extend_path(tree, work, path, log)
        if has_stopped(battle):
            break
        if battle.phase == Phase.MOVE:
            node = node_for(tree, path.own_key)
            node.arrivals += 1
            if node.arrivals <= _VISITS_TO_EXPAND:
                break
        find_legal_actions(battle, work.legal)
    return path.root


@inlined
def back_up(tree: Tree, path: TreePath, value: float) -> None:
    for index in range(path.count):
        choice = path.choices[index]
        choice.node.total += choice.sign * value
        for slot in range(tree.rules.slots):
            choice.node.arms[choice.arms[slot]].total += choice.sign * value


@inlined
def result_for(battle: Battle, player: int) -> float:
    return 1.0 if battle.winner == player else 0.0 if battle.winner in (Winner.TIE, Winner.NOT_YET) else -1.0


@kernel
def draw_roots(knowledge: Knowledge, tree: Tree, sampled: SampledTeams, set_index: SetIndex, seed: int) -> None:
    for place in range(tree.table_size):
        tree.table[place] = 0
    tree.node_count, tree.iterations, tree.player, tree.rules = 0, 0, knowledge.player, knowledge.rules
    tree.seed = hashed(seed, knowledge.public.turn)
    for index in range(tree.sample_count):
        build_root(tree.roots[index].position, knowledge, sampled, set_index, hashed(tree.seed, -1 - index))


@kernel
def evaluate_roots(tree: Tree) -> None:
    for index in range(tree.sample_count):
        root = tree.roots[index]
        find_worths(root)
        root.baseline = evaluate(root, root.position.battle, tree.player)


@kernel
def iterate(tree: Tree, iterations: int) -> None:
    work, path, workspace = scratch(ObservedBattle), scratch(TreePath), scratch(Workspace)
    for _ in range(iterations):
        root = _descend(tree, work, path, workspace, null(Log))
        value = _SCALE * (evaluate(root, work.battle, tree.player) - root.baseline)
        back_up(tree, path, value + 0.5 * result_for(work.battle, tree.player))


@kernel
def gather_leaves(
    tree: Tree, paths: Array[TreePath], vectors: Array[F32], ids: Array[I16], as_ids: bool, iterations: int
) -> int:
    """Writes the observations of the leaves that need a value, and returns how many do."""
    work, workspace, log, count = scratch(ObservedBattle), scratch(Workspace), scratch(Log), 0
    log.count, log.move_line = 0, 0
    for _ in range(iterations):
        _descend(tree, work, paths[count], workspace, log)
        if has_stopped(work.battle):
            back_up(tree, paths[count], result_for(work.battle, tree.player))
            continue
        if as_ids:
            encode_ids(work.views, work.battle, tree.player, ids, count)
        else:
            encode_vector(work.views, work.battle, tree.player, vectors, count)
        count += 1
    return count


@kernel
def back_up_all(tree: Tree, paths: Array[TreePath], values: Array[F32], count: int) -> None:
    for index in range(count):
        back_up(tree, paths[index], values[index])


@kernel
def read_root(tree: Tree, visits: Array[F32], totals: Array[F32], width: int) -> int:
    """Fills both arrays, which are blank, by slot and action. Returns the decision tried most."""
    node, position = node_for(tree, ROOT_KEY), tree.roots[0].position
    options, first, second = position.legal.players[tree.player], PASS, PASS
    for slot in range(position.battle.rules.slots):
        allowed, rest = second_options(options, first) if slot else options.slots[0], node.tried[slot]
        best, most = lowest_bit(allowed), 0.0
        while rest:
            bit, rest = lowest_bit(rest), rest & rest - 1
            arm, place = node.arms[slot * OPTION_BITS + bit], slot * width + action_of(options.slots[slot], bit)
            visits[place], totals[place] = arm.visits, arm.total
            if allowed >> bit & 1 and arm.visits > most:
                best, most = bit, arm.visits
        first, second = first if slot else action_of(allowed, best), action_of(allowed, best) if slot else PASS
    return paired(first, second)
