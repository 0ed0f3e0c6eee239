"""The battles of a soak. Each depends only on the seed and its index."""

from collections.abc import Iterator, Sequence

import numpy as np

from vecbattle.actions.numbering import action_in
from vecbattle.batch.checks import INDEX_LIMIT, checked_seed, whole_number
from vecbattle.batch.play import (
    LegalActions,
    Origin,
    Setup,
    begin,
    draw_origin,
    has_stopped,
    next_action_seed,
    random_decision_of,
)
from vecbattle.batch.replaying import Replay, attach_with_log, opening_lines
from vecbattle.batch.rollouts import STEP_LIMIT, RolloutTotals, add_to_totals, step_at_random
from vecbattle.batch.sampling import point_at_teams
from vecbattle.dex.formats import find_format
from vecbattle.dex.variants import SHAPE
from vecbattle.engine.state.battle import Battle, FourSidedBattle, Workspace, attach_workspace
from vecbattle.engine.state.records import Log
from vecbattle.jit import F32, I16, Array, compiled, kernel, local, scratch, using
from vecbattle.observations.encoders import encode_ids, encode_vector
from vecbattle.observations.layouts import layout_for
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


@compiled
def _observe(views: Views, battle: Battle, log: Log, vector: Array[F32], ids: Array[I16]) -> None:
    track_log(views, battle, log)
    for player in range(SHAPE.sides):
        encode_vector(views, battle, player, vector, 0)
        encode_ids(views, battle, player, ids, 0)


@kernel
def play_battle(setup: Setup, totals: RolloutTotals, vector: Array[F32], ids: Array[I16], index: int) -> int:
    """The setup comes from the block that holds `index`. Only a battle that has ended is added to the totals."""
    battle, origin, legal = local(FourSidedBattle).battle, scratch(Origin), scratch(LegalActions)
    workspace, log, views = scratch(Workspace), scratch(Log), scratch(Views)
    if index % OBSERVE_EVERY:
        attach_workspace(battle, workspace)
    else:
        attach_with_log(battle, workspace, log)
        reset_views(views, setup.rules)
    action_seed = draw_origin(origin, setup, index, 0)
    begin(battle, setup, origin, index % BLOCK_SIZE)
    for step in range(STEP_LIMIT):
        if battle.fault:
            return FAULTED
        if battle.log:
            _observe(views, battle, log, vector, ids)
        if has_stopped(battle):
            totals.steps += step
            add_to_totals(totals, battle, index)
            return ENDED
        step_at_random(battle, legal, action_seed, totals)
        action_seed = next_action_seed(action_seed)
    return ENDLESS


def format_of(index: int, formats: Sequence[str]) -> str:
    return formats[index % len(formats)]


class TeamBlock:
    """The teams of `BLOCK_SIZE` battles, among them battle `index`. Keep it while a kernel uses its setup."""

    def __init__(self, seed: int, index: int, format_id: str) -> None:
        found, rng = find_format(format_id, any_shape=True), np.random.default_rng([seed % 2**64, index // BLOCK_SIZE])
        sides = found.variant.shape.sides
        self.builds = [wild_builds(rng, BLOCK_SIZE, found.mod, found.rules.national_dex) for _ in range(sides)]
        self.setup = Setup(seed=seed, rules=found.rules)
        self._arrays = [point_at_teams(self.setup.pools[player], builds) for player, builds in enumerate(self.builds)]
        layouts = (layout_for(found.rules, form) for form in ("vector", "ids"))
        self.observations = [np.empty(layout.size, layout.dtype) for layout in layouts]


def input_lines(seed: int, index: int, formats: Sequence[str] = FORMATS) -> Iterator[str]:
    """A battle's input log. Each line comes before it is played, so the log of a battle that crashes is whole."""
    seed, index = checked_seed(seed), whole_number("a battle's number", index, 0, INDEX_LIMIT)
    found = find_format(format_of(index, formats), any_shape=True)
    with using(found.variant):
        yield from _lines_of(TeamBlock(seed, index, found.id), index, found.id)


def _lines_of(block: TeamBlock, index: int, format_id: str) -> Iterator[str]:
    setup, origin, place = block.setup, Origin(), index % BLOCK_SIZE
    action_seed = draw_origin(origin, setup, index, 0)
    yield from opening_lines(format_id, origin.seed, (team_of(builds[place]) for builds in block.builds))
    replay, slots = Replay(setup, origin, place), setup.rules.slots
    for _ in range(STEP_LIMIT):
        if has_stopped(replay.battle):
            return
        for player, slot in np.ndindex(len(block.builds), slots):
            decision = random_decision_of(replay.legal, player, action_seed)
            replay.entry.actions[player * slots + slot] = action_in(decision, slot)
        yield from replay.entry_lines()
        replay.play()
        action_seed = next_action_seed(action_seed)
