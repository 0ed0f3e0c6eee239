"""Search from what one player knows; docs/search.md is the manual."""

from vecbattle.search.analysis import Analysis, Estimate, analyze
from vecbattle.search.branching import expand, playout, position_hashes
from vecbattle.search.manual import Chance
from vecbattle.search.mcts import MCTS, Statistics
from vecbattle.search.outcomes import Outcome, Outcomes, outcomes
from vecbattle.search.predictions import PredictionError
from vecbattle.search.states import STATE_LIMIT, StaleStateError, State
from vecbattle.search.stepping import Roots, search_begin, search_end, search_release, search_step

__all__ = [
    "MCTS",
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
