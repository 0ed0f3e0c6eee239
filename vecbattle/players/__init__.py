"""Who plays: the compiled baselines, frozen policies and weighted pools; docs/players.md is the manual."""

from vecbattle.players.lineups import Chooser, Policy, Pool

__all__ = ["Chooser", "Policy", "Pool"]
