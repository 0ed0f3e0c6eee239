"""The battles of a soak. Each depends only on the seed and its index."""

from collections.abc import Iterator
from typing import Annotated

import numpy as np

from vecbattle.batch.checks import INDEX_LIMIT, checked_seed, whole_number
from vecbattle.batch.dealing import lay_out
from vecbattle.batch.kernels import begin_replay, continue_replay
from vecbattle.batch.observing import lend_with_log
from vecbattle.batch.play import (
    Origin,
    Prompt,
    Setup,
    advance,
    begin,
    draw_origin,
    find_prompt,
    has_stopped,
    random_decision_of,
    rolled,
)
from vecbattle.batch.rollouts import STEP_LIMIT, Tally, count_in
from vecbattle.batch.rows import write_masks
from vecbattle.batch.transcripts import opening_lines, step_lines
from vecbattle.dex.formats import find_format
from vecbattle.engine.records import Log
from vecbattle.engine.state import Battle, Workspace, lend
from vecbattle.jit import F32, I16, Array, Struct, compiled, kernel, local, scratch, size_of
from vecbattle.teams.wild import team_of, wild_builds
from vecbattle.view.digest import digest_log, reset_views
from vecbattle.view.ids import Ids, encode_ids
from vecbattle.view.state import Views
from vecbattle.view.vector import encode_vector
from vecbattle.view.vector_layout import Vector

# Battles take these in turn: singles and doubles alternate, and most rules occur.
FORMATS = (
    "gen9randombattle",
    "gen9randomdoublesbattle",
    "gen9ou",
    "gen9vgc2025regi",
    "gen9customgame",
    "gen9doublescustomgame",
)
DEAL_SIZE = 1024  # battles whose teams are made at once
WATCH_EVERY = 19  # a prime, so that every format is watched
ENDED, FAULTED, ENDLESS = range(3)


class _Watch(Struct):
    log: Log
    views: Views
    vector: Annotated[Array[F32], size_of(Vector) // 4]
    ids: Annotated[Array[I16], size_of(Ids) // 2]


@compiled
def _observe(watch: _Watch, battle: Battle) -> None:
    digest_log(watch.views, battle, watch.log)
    for player in range(2):
        encode_vector(watch.views, battle, player, watch.vector, 0)
        encode_ids(watch.views, battle, player, watch.ids, 0)


@kernel
def play_battle(setup: Setup, tally: Tally, index: int) -> int:
    """The setup comes from the deal that holds `index`. Only a battle that has ended is counted in."""
    battle, origin, prompt, watch = local(Battle), scratch(Origin), scratch(Prompt), scratch(_Watch)
    workspace = scratch(Workspace)
    if index % WATCH_EVERY:
        lend(battle, workspace)
    else:
        lend_with_log(battle, workspace, watch.log)
        reset_views(watch.views, setup.rules)
    dice = draw_origin(origin, setup, index, 0)
    begin(battle, setup, origin, index % DEAL_SIZE)
    for step in range(STEP_LIMIT):
        if battle.fault:
            return FAULTED
        if battle.log:
            _observe(watch, battle)
        if has_stopped(battle):
            tally.steps += step
            count_in(tally, battle, index)
            return ENDED
        find_prompt(battle, prompt)
        write_masks(prompt, tally.masks, battle.rules.slots)
        advance(battle, prompt, random_decision_of(prompt, 0, dice), random_decision_of(prompt, 1, dice))
        dice = rolled(dice)
    return ENDLESS


def format_of(index: int) -> str:
    return FORMATS[index % len(FORMATS)]


class Deal:
    """The teams of `DEAL_SIZE` battles, among them battle `index`. Keep it while a kernel uses one of its setups."""

    def __init__(self, seed: int, index: int) -> None:
        rng = np.random.default_rng([seed % 2**64, index // DEAL_SIZE])
        self.builds = [wild_builds(rng, DEAL_SIZE) for _ in range(2)]
        self._setup = Setup(seed=seed)
        self._arrays = [lay_out(self._setup.decks[player], self.builds[player]) for player in range(2)]

    def setup(self, format_id: str) -> Setup:
        setup = Setup.from_buffer_copy(self._setup)
        setup.rules = find_format(format_id).rules
        return setup


def input_lines(seed: int, index: int) -> Iterator[str]:
    """A battle's input log. Each line comes before it is played, so the log of a battle that crashes is whole."""
    seed, index = checked_seed(seed), whole_number("a battle's number", index, 0, INDEX_LIMIT)
    deal, place = Deal(seed, index), index % DEAL_SIZE
    setup, origin, battle, prompt = deal.setup(format_of(index)), Origin(), Battle(), Prompt()
    dice = draw_origin(origin, setup, index, 0)
    yield from opening_lines(format_of(index), origin.seed, (team_of(builds[place]) for builds in deal.builds))
    begin_replay(battle, prompt, setup, origin, place)
    for _ in range(STEP_LIMIT):
        if has_stopped(battle):
            return
        word = random_decision_of(prompt, 0, dice) | random_decision_of(prompt, 1, dice) << 16
        yield from step_lines(battle, prompt, word)
        continue_replay(battle, prompt, np.array([word], np.uint32), 0, 1)
        dice = rolled(dice)
