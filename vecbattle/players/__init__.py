"""Who plays: the compiled baselines, frozen policies and weighted pools; docs/players.md is the manual."""

from vecbattle.players.adapters import from_jax, from_sb3, from_torch
from vecbattle.players.league import League
from vecbattle.players.lineups import Chooser, Pool
from vecbattle.players.policies import Policy

__all__ = ["Chooser", "League", "Policy", "Pool", "from_jax", "from_sb3", "from_torch"]
