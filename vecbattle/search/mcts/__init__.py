"""The player `mcts`: a simultaneous-move tree search over sampled roots."""

from vecbattle.search.mcts.player import MCTS, Statistics

__all__ = ["MCTS", "Statistics"]
