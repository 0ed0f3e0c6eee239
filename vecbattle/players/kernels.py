"""Battles in which the players' views are kept, so that someone other than `random` can play."""

from vecbattle.actions.numbering import action_in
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
from vecbattle.batch.replaying import attach_with_log
from vecbattle.batch.rollouts import STEP_LIMIT, RolloutTotals, add_to_totals
from vecbattle.batch.rows import Batch, battle_at, history_at, legal_actions_at, read_decision, step_row
from vecbattle.engine.state.battle import Battle, Workspace, detach_workspace
from vecbattle.engine.state.records import Log
from vecbattle.jit import I64, Array, compiled, inlined, kernel, local, scratch, size_of, struct_at
from vecbattle.observations.events.history import EventHistory, note_events
from vecbattle.players.baselines import decide
from vecbattle.tracking.sheets import show_sheets
from vecbattle.tracking.state import Views
from vecbattle.tracking.tracker import reset_views, track_log

NOT_COMPILED = -1  # in place of a Baseline


@inlined
def baseline_decision(
    kind: int, views: Views, battle: Battle, legal: LegalActions, player: int, action_seed: int
) -> int:
    return decide(kind, views.public, battle, player, legal.players[player], hashed(action_seed, player))


@inlined
def begin_with_views(views: Views, battle: Battle, log: Log, setup: Setup, origin: Origin, team_place: int) -> None:
    reset_views(views, setup.rules)
    begin(battle, setup, origin, team_place)
    if setup.shows_sheets:
        show_sheets(views.public, battle, log)
    track_log(views, battle, log)


@compiled
def play_out(views: Views, battle: Battle, log: Log, first_kind: int, second_kind: int, action_seed: int) -> int:
    """Plays a position to its end, and returns the steps that took. The battle has `log` attached, and it is empty."""
    legal = scratch(LegalActions)
    for step in range(STEP_LIMIT):
        if has_stopped(battle):
            return step
        find_legal_actions(battle, legal)
        first = baseline_decision(first_kind, views, battle, legal, 0, action_seed)
        advance(battle, legal, first, baseline_decision(second_kind, views, battle, legal, 1, action_seed))
        track_log(views, battle, log)
        action_seed = next_action_seed(action_seed)
    battle.fault = True
    return STEP_LIMIT


@kernel
def play_battles(first_kind: int, second_kind: int, setup: Setup, totals: RolloutTotals, start: int, stop: int) -> int:
    """Returns the index of a battle that has faulted, or -1."""
    battle, origin, views, log = local(Battle), scratch(Origin), scratch(Views), scratch(Log)
    workspace = scratch(Workspace)
    attach_with_log(battle, workspace, log)
    for index in range(start, stop):
        action_seed = draw_origin(origin, setup, index, 0)
        begin_with_views(views, battle, log, setup, origin, index - start)
        totals.steps += play_out(views, battle, log, first_kind, second_kind, action_seed)
        if battle.fault:
            return index
        add_to_totals(totals, battle, index)
    return -1


@kernel
def start_views(batch: Batch, setup: Setup, views: Array[Views], start: int, stop: int) -> None:
    """Makes the views of rows that have just started, by starting each again on the side."""
    battle, log = local(Battle), scratch(Log)
    workspace = scratch(Workspace)
    attach_with_log(battle, workspace, log)
    for row in range(start, stop):
        begin_with_views(views[row], battle, log, setup, history_at(batch, row).origin, row)


@kernel
def decide_rows(
    batch: Batch, views: Array[Views], kinds: Array[I64], actions: Array[I64], start: int, stop: int
) -> None:
    """Fills in the actions of the compiled players. `kinds` has one for each seat."""
    for seat in range(2 * start, 2 * stop):
        row, player = seat >> 1, seat & 1
        legal = legal_actions_at(batch, row)
        if kinds[seat] != NOT_COMPILED and must_act(legal, player):
            action_seed = history_at(batch, row).action_seed
            decision = baseline_decision(kinds[seat], views[row], battle_at(batch, row), legal, player, action_seed)
            for slot in range(batch.slots):
                actions[seat * batch.slots + slot] = action_in(decision, slot)


@kernel
def step_with_views(
    batch: Batch, views: Array[Views], histories: int, actions: Array[I64], start: int, stop: int
) -> None:
    """The actions are all legal. `histories` is the address of each row's `EventHistory`, or 0."""
    workspace, log, slots = scratch(Workspace), scratch(Log), batch.slots
    for row in range(start, stop):
        battle, legal = battle_at(batch, row), legal_actions_at(batch, row)
        if not has_stopped(battle):
            first = read_decision(legal, 0, actions, 2 * row * slots, slots)
            second = read_decision(legal, 1, actions, (2 * row + 1) * slots, slots)
            attach_with_log(battle, workspace, log)
            step_row(batch, row, first, second)
            if histories:
                note_events(battle.rules, struct_at(EventHistory, histories + row * size_of(EventHistory)), log)
            track_log(views[row], battle, log)
            detach_workspace(battle)


@kernel
def count_rows(batch: Batch, totals: RolloutTotals, count: int) -> None:
    """All have ended."""
    for row in range(count):
        add_to_totals(totals, battle_at(batch, row), batch.first_index + row)
