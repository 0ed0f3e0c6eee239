"""The player `mcts`: a simultaneous-move tree search over sampled roots."""

from vecbattle.search.mcts.memory import Statistics
from vecbattle.search.mcts.player import MCTS

__all__ = ["MCTS", "Statistics"]
