"""The battles of a soak. Each depends only on the seed and its index."""

from collections.abc import Iterator, Sequence
from typing import Annotated

import numpy as np

from vecbattle.actions.numbering import action_in
from vecbattle.batch.checks import INDEX_LIMIT, checked_seed, whole_number
from vecbattle.batch.play import (
    LegalActions,
    Origin,
    Setup,
    advance,
    begin,
    draw_origin,
    find_legal_actions,
    has_stopped,
    next_action_seed,
    random_decision_of,
)
from vecbattle.batch.replaying import Replay, attach_with_log, opening_lines
from vecbattle.batch.rollouts import STEP_LIMIT, RolloutTotals, add_to_totals
from vecbattle.batch.rows import write_masks
from vecbattle.batch.sampling import point_at_teams
from vecbattle.dex.formats import find_format
from vecbattle.engine.state.battle import Battle, Workspace, attach_workspace
from vecbattle.engine.state.records import Log
from vecbattle.jit import F32, I16, Array, Struct, compiled, kernel, local, scratch, using
from vecbattle.observations.bounds import SLOTS
from vecbattle.observations.ids import encode_ids, ids_size
from vecbattle.observations.vector import encode_vector
from vecbattle.observations.vector_layout import vector_size
from vecbattle.teams.wild import team_of, wild_builds
from vecbattle.tracking.state import Views
from vecbattle.tracking.tracker import reset_views, track_log

# By default, battles take these in turn: singles and doubles alternate, and most rules occur.
FORMATS = (
    "gen9randombattle",
    "gen9randomdoublesbattle",
    "gen9ou",
    "gen9vgc2025regi",
    "gen9customgame",
    "gen9doublescustomgame",
)
BLOCK_SIZE = 1024  # battles whose teams are made at once
OBSERVE_EVERY = 19  # a prime, so that every format is observed
ENDED, FAULTED, ENDLESS = range(3)


class _Observations(Struct):
    log: Log
    views: Views
    vector: Annotated[Array[F32], vector_size(SLOTS, True)]
    ids: Annotated[Array[I16], ids_size(SLOTS, True)]


@compiled
def _observe(observations: _Observations, battle: Battle) -> None:
    track_log(observations.views, battle, observations.log)
    for player in range(2):
        encode_vector(observations.views, battle, player, observations.vector, 0)
        encode_ids(observations.views, battle, player, observations.ids, 0)


@kernel
def play_battle(setup: Setup, totals: RolloutTotals, index: int) -> int:
    """The setup comes from the block that holds `index`. Only a battle that has ended is added to the totals."""
    battle, origin, legal, observations = local(Battle), scratch(Origin), scratch(LegalActions), scratch(_Observations)
    workspace = scratch(Workspace)
    if index % OBSERVE_EVERY:
        attach_workspace(battle, workspace)
    else:
        attach_with_log(battle, workspace, observations.log)
        reset_views(observations.views, setup.rules)
    action_seed = draw_origin(origin, setup, index, 0)
    begin(battle, setup, origin, index % BLOCK_SIZE)
    for step in range(STEP_LIMIT):
        if battle.fault:
            return FAULTED
        if battle.log:
            _observe(observations, battle)
        if has_stopped(battle):
            totals.steps += step
            add_to_totals(totals, battle, index)
            return ENDED
        find_legal_actions(battle, legal)
        write_masks(legal, totals.masks, battle.rules.slots)
        advance(battle, legal, random_decision_of(legal, 0, action_seed), random_decision_of(legal, 1, action_seed))
        action_seed = next_action_seed(action_seed)
    return ENDLESS


def format_of(index: int, formats: Sequence[str]) -> str:
    return formats[index % len(formats)]


class TeamBlock:
    """The teams of `BLOCK_SIZE` battles, among them battle `index`. Keep it while a kernel uses its setup."""

    def __init__(self, seed: int, index: int, format_id: str) -> None:
        found, rng = find_format(format_id), np.random.default_rng([seed % 2**64, index // BLOCK_SIZE])
        self.builds = [wild_builds(rng, BLOCK_SIZE, found.mod, found.rules.national_dex) for _ in range(2)]
        self.setup = Setup(seed=seed, rules=found.rules)
        self._arrays = [point_at_teams(self.setup.pools[player], self.builds[player]) for player in range(2)]


def input_lines(seed: int, index: int, formats: Sequence[str] = FORMATS) -> Iterator[str]:
    """A battle's input log. Each line comes before it is played, so the log of a battle that crashes is whole."""
    seed, index = checked_seed(seed), whole_number("a battle's number", index, 0, INDEX_LIMIT)
    format_id = find_format(format_of(index, formats)).id
    with using(find_format(format_id).variant):
        yield from _lines_of(TeamBlock(seed, index, format_id), index, format_id)


def _lines_of(block: TeamBlock, index: int, format_id: str) -> Iterator[str]:
    setup, origin, place = block.setup, Origin(), index % BLOCK_SIZE
    action_seed = draw_origin(origin, setup, index, 0)
    yield from opening_lines(format_id, origin.seed, (team_of(builds[place]) for builds in block.builds))
    replay, slots = Replay(setup, origin, place), setup.rules.slots
    for _ in range(STEP_LIMIT):
        if has_stopped(replay.battle):
            return
        for player, slot in np.ndindex(2, slots):
            decision = random_decision_of(replay.legal, player, action_seed)
            replay.entry.actions[player * slots + slot] = action_in(decision, slot)
        yield from replay.entry_lines()
        replay.play()
        action_seed = next_action_seed(action_seed)
