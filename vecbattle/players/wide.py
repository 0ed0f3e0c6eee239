"""`random` and `max_base_power` in triples, multi battles and free-for-alls.

Of the battle, they read their own request and who stands on the field. In a rollout of four players, p1's also
plays p3, and p2's plays p4.
"""

from vecbattle.actions import triples
from vecbattle.actions.any_shape import random_decision
from vecbattle.actions.numbering import PASS, Options, action_in, move_action
from vecbattle.batch.play import (
    LegalActions,
    Origin,
    Setup,
    advance,
    begin,
    draw_origin,
    find_legal_actions,
    has_stopped,
    hashed,
    must_act,
    next_action_seed,
)
from vecbattle.batch.rollouts import STEP_LIMIT, RolloutTotals, add_to_totals
from vecbattle.batch.rows import Batch, battle_at, history_at, legal_actions_at
from vecbattle.dex.variants import SHAPE
from vecbattle.engine.field.targets import at_loc
from vecbattle.engine.state.battle import (
    Battle,
    FourSidedBattle,
    Mon,
    Phase,
    Side,
    Workspace,
    attach_workspace,
    side_at,
)
from vecbattle.engine.state.groups import adjacent_foes, in_slot, is_ally, size_of
from vecbattle.jit import I64, Array, compiled, inlined, kernel, local, scratch
from vecbattle.players.lineups import Baseline
from vecbattle.players.max_base_power import strongest_move
from vecbattle.tracking.own_team import forced_slot


@inlined
def _aim_worth(battle: Battle, mon: Mon, loc: int) -> int:
    """A standing foe is best, then no target, then an empty place, and an ally is worst."""
    target = at_loc(battle, mon, loc)
    return 3 if not loc else 2 if not target.hp else 1 if is_ally(mon, target) else 4


@compiled
def _strongest(battle: Battle, side: Side, slot: int, options: int, noise: int) -> int:
    mon, request = in_slot(battle, side, slot), side.request.slots[slot]
    if not mon.hp or options == 1 << PASS:
        return PASS
    index = strongest_move(side, request, size_of(adjacent_foes(battle, mon)) > 1)
    move_slot, width = max(0, index, forced_slot(mon, request)), max(2, SHAPE.slots)
    best, best_worth = PASS, 0
    for loc in range(-width, width + 1):
        action = triples.move_action(move_slot, loc) if SHAPE.slots > 2 else move_action(battle, move_slot, loc)
        worth = _aim_worth(battle, mon, loc) << 32 | hashed(noise, loc) & 0xFFFFFFFF
        if options >> action & 1 and worth > best_worth:
            best, best_worth = action, worth
    return best


@compiled
def wide_decision(kind: int, battle: Battle, player: int, options: Options, noise: int) -> int:
    """As `baselines.decide`."""
    side, decision = side_at(battle, player), 0
    if kind == Baseline.RANDOM or not options.slots[0] or side.request.phase != Phase.MOVE:
        return random_decision(options, noise)
    for slot in range(SHAPE.slots):
        decision |= _strongest(battle, side, slot, options.slots[slot], hashed(noise, slot)) << 8 * slot
    return decision


@compiled
def _decision(kinds: int, battle: Battle, legal: LegalActions, player: int, action_seed: int) -> int:
    """`kinds` has p1's `Baseline` in its low byte, and p2's in the next."""
    if player >= SHAPE.sides or not must_act(legal, player):
        return 0
    kind, noise = kinds >> 8 * (player & 1) & 255, hashed(action_seed, player)
    return wide_decision(kind, battle, player, legal.players[player], noise)


@kernel
def play_wide_battles(kinds: int, setup: Setup, totals: RolloutTotals, start: int, stop: int) -> int:
    """Returns the index of a battle that has faulted, or -1."""
    battle, origin, legal = local(FourSidedBattle).battle, scratch(Origin), scratch(LegalActions)
    workspace = scratch(Workspace)
    attach_workspace(battle, workspace)
    for index in range(start, stop):
        seed, last_step = draw_origin(origin, setup, index, 0), totals.steps + STEP_LIMIT
        begin(battle, setup, origin, index - start)
        while not has_stopped(battle) and totals.steps < last_step:
            find_legal_actions(battle, legal)
            first, second = _decision(kinds, battle, legal, 0, seed), _decision(kinds, battle, legal, 1, seed)
            third, fourth = _decision(kinds, battle, legal, 2, seed), _decision(kinds, battle, legal, 3, seed)
            advance(battle, legal, first, second, third, fourth)
            seed, totals.steps = next_action_seed(seed), totals.steps + 1
        if battle.fault or not has_stopped(battle):
            return index
        add_to_totals(totals, battle, index)
    return -1


@kernel
def decide_wide_row(batch: Batch, kinds: int, row: int, actions: Array[I64]) -> None:
    battle, legal, seed = battle_at(batch, row), legal_actions_at(batch, row), history_at(batch, row).action_seed
    for player in range(SHAPE.sides):
        decision = _decision(kinds, battle, legal, player, seed)
        for slot in range(SHAPE.slots):
            actions[player * SHAPE.slots + slot] = action_in(decision, slot)
