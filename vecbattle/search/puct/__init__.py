"""The tree search of `mcts` with a network's priors and values, over many battles at once."""

from vecbattle.search.puct.player import PUCT, Targets

__all__ = ["PUCT", "Targets"]
