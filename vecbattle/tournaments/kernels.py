"""Plays battles between chosen teams, and notes what each side picked at team preview."""

from typing import Annotated

from vecbattle.batch.play import (
    LegalActions,
    Origin,
    Setup,
    advance,
    draw_origin,
    find_legal_actions,
    has_stopped,
    next_action_seed,
)
from vecbattle.batch.replaying import attach_with_log
from vecbattle.batch.rollouts import RolloutTotals, add_to_totals
from vecbattle.batch.rows import Batch, battle_at
from vecbattle.engine.state.battle import Battle, Phase, Winner, Workspace
from vecbattle.engine.state.records import Log
from vecbattle.jit import I8, I32, U8, Array, Struct, inlined, kernel, local, scratch
from vecbattle.players.kernels import baseline_decision, begin_with_views, play_out
from vecbattle.teams.builds import TEAM_SIZE
from vecbattle.tracking.state import Views
from vecbattle.tracking.tracker import track_log


class Pairing(Struct):
    """One battle. `leads` and `brought` have a bit for each place in the side's team, and are 0 until it has picked."""

    teams: Annotated[Array[I32], 2]  # places in the pool
    leads: Annotated[Array[U8], 2]
    brought: Annotated[Array[U8], 2]
    winner: I8


@inlined
def _note_picks(pairing: Pairing, battle: Battle) -> None:
    for player in range(2):
        side = battle.sides[player]
        for position in range(side.size):
            bit = 1 << (side.party[position] - 1) % TEAM_SIZE
            pairing.brought[player] |= bit
            if position < battle.rules.slots:
                pairing.leads[player] |= bit


@kernel
def play_pairings(
    kind: int, pairings: Array[Pairing], first_index: int, setup: Setup, totals: RolloutTotals, start: int, stop: int
) -> int:
    """A battle that faults is left with no winner, for the caller to report."""
    battle, origin, views, log = local(Battle), scratch(Origin), scratch(Views), scratch(Log)
    workspace, legal = scratch(Workspace), scratch(LegalActions)
    attach_with_log(battle, workspace, log)
    for index in range(start, stop):
        pairing, action_seed = pairings[index - first_index], draw_origin(origin, setup, index, 0)
        origin.teams[0], origin.teams[1] = pairing.teams[0], pairing.teams[1]
        begin_with_views(views, battle, log, setup, origin, 0)
        while battle.phase == Phase.TEAM_PREVIEW and not has_stopped(battle):
            find_legal_actions(battle, legal)
            first = baseline_decision(kind, views, battle, legal, 0, action_seed)
            advance(battle, legal, first, baseline_decision(kind, views, battle, legal, 1, action_seed))
            track_log(views, battle, log)
            action_seed = next_action_seed(action_seed)
        _note_picks(pairing, battle)
        totals.steps += play_out(views, battle, log, kind, kind, action_seed)
        pairing.winner = Winner.NOT_YET if battle.fault else battle.winner
        if not battle.fault:
            add_to_totals(totals, battle, index)
    return -1


@kernel
def note_row_picks(batch: Batch, pairings: Array[Pairing], count: int) -> None:
    """Comes after each step of a batch, and notes the picks of the rows that have just left team preview."""
    for row in range(count):
        if not pairings[row].brought[0] and battle_at(batch, row).phase != Phase.TEAM_PREVIEW:
            _note_picks(pairings[row], battle_at(batch, row))
