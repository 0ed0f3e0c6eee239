"""Search from what one player knows; docs/search.md is the manual."""

from vecbattle.search.analysis import Analysis, Estimate, analyze
from vecbattle.search.batches import expand, playout, position_hashes
from vecbattle.search.chance.outcomes import Outcome, Outcomes, outcomes
from vecbattle.search.mcts import MCTS, Statistics
from vecbattle.search.puct import PUCT, Targets
from vecbattle.search.roots.predictions import PredictionError
from vecbattle.search.states import STATE_LIMIT, Chance, StaleStateError, State
from vecbattle.search.stepping import Roots, search_begin, search_end, search_release, search_step

ONE_UNIT = True  # its folders are optimised together, so that calls between them can be inlined

__all__ = [
    "MCTS",
    "PUCT",
    "STATE_LIMIT",
    "Analysis",
    "Chance",
    "Estimate",
    "Outcome",
    "Outcomes",
    "PredictionError",
    "Roots",
    "StaleStateError",
    "State",
    "Statistics",
    "Targets",
    "analyze",
    "expand",
    "outcomes",
    "playout",
    "position_hashes",
    "search_begin",
    "search_end",
    "search_release",
    "search_step",
]
