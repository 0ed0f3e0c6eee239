"""The compiled players. Each reads only the public view and its own request, and never the battle's generator."""

from vecbattle.actions.numbering import Options, random_decision
from vecbattle.dex.variants import SHAPE
from vecbattle.engine.state.battle import Battle, Phase
from vecbattle.jit import compiled
from vecbattle.players.heuristic import heuristic_decision
from vecbattle.players.lineups import Baseline
from vecbattle.players.max_base_power import max_base_power_decision
from vecbattle.players.wide import wide_decision
from vecbattle.tracking.state import View


@compiled
def decide(kind: int, view: View, battle: Battle, player: int, options: Options, noise: int) -> int:
    """A legal decision, or 0 for a player who is not asked. `Baseline.RANDOM` does not read the view.

    `view` is `Views.public`, `options` come from `find_options`, and `noise` is 64 random bits of the player's own: in
    a batch, `hashed(history.action_seed, player)`.
    """
    if SHAPE.is_wide:
        return wide_decision(kind, battle, player, options, noise)
    side = battle.sides[player]
    if kind == Baseline.RANDOM or not options.slots[0] or side.request.phase == Phase.TEAM_PREVIEW:
        return random_decision(options, noise)
    if kind == Baseline.MAX_BASE_POWER:
        return max_base_power_decision(view, battle, side, options, noise)
    return heuristic_decision(view, battle, side, options, noise)
