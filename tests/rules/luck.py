"""Plays the engine with each draw decided by what it is for, and notes the draws so that Showdown can have the same."""

import ctypes
from dataclasses import dataclass

from vecbattle.engine.moves.damage import ROLLS
from vecbattle.engine.state.battle import DRAW_LIMIT, Battle, Workspace, attach_workspace, detach_workspace
from vecbattle.engine.state.records import Log
from vecbattle.engine.state.rng import DrawKind, RngSource
from vecbattle.engine.turn.loop import commit_choices
from vecbattle.engine.turn.setup import start_battle
from vecbattle.jit import address_of, kernel


@dataclass(frozen=True)
class Luck:
    """How a turn's draws go. What is certain still happens, such as a hit at 100% accuracy."""

    hits: bool = True
    critical: bool = False
    top_roll: bool = True  # or else the weakest
    secondary: bool = False
    tie_swaps: bool = False  # the first speed tie, which orders the turn's actions, goes to the later player
    # The other draws give their lowest result, not their highest. So a chance, such as that of full paralysis, comes
    # about, and a count, such as that of hits or of turns asleep, is the least.
    others_low: bool = False

    def results(self, draws):
        first_tie = next((draw for draw in draws if draw.kind == DrawKind.SPEED_TIE), None)
        return [self._result(draw, draw is first_tie) for draw in draws]

    def _result(self, draw, is_first_tie):
        is_low = {
            DrawKind.ACCURACY: self.hits,
            DrawKind.CRITICAL_HIT: self.critical,
            DrawKind.DAMAGE_ROLL: self.top_roll == (draw.sides == ROLLS),  # Gens 1 and 2 count their rolls upward
            DrawKind.SECONDARY: self.secondary,
            DrawKind.SPEED_TIE: not (self.tie_swaps and is_first_tie),
        }.get(draw.kind, self.others_low)
        return 0 if is_low else draw.sides - 1


@kernel
def _play(battle: Battle, log: Log, workspace: Workspace, is_start: bool) -> None:
    attach_workspace(battle, workspace, address_of(log))
    if is_start:
        start_battle(battle)
    else:
        commit_choices(battle)
    detach_workspace(battle)


def play_with(luck, battle, size, log, is_start):
    """Plays to the next decision. Returns, for each draw, a 32-bit number from which Showdown gets the same result.

    A script lists results in order, and what a draw is for is known only once it is made. So the step is played again
    until every result is the one wanted. Each try settles at least one more.
    """
    workspace, before = Workspace(), ctypes.string_at(address_of(battle), size)
    script = workspace.script
    while True:
        ctypes.memmove(address_of(battle), before, size)
        battle.rng.source, script.planned, script.count, log.count, log.move_line = (
            RngSource.SCRIPT,
            DRAW_LIMIT,
            0,
            0,
            0,
        )
        _play(battle, log, workspace, is_start)
        assert script.count <= DRAW_LIMIT, "the step makes more draws than a script holds"
        draws = [script.draws[index] for index in range(script.count)]
        wanted = luck.results(draws)
        if [draw.result for draw in draws] == wanted:
            battle.rng.source = RngSource.LCG
            return [(2 * draw.result + 1 << 31) // draw.sides for draw in draws]
        for draw, result in zip(draws, wanted, strict=True):
            draw.result = result
