"""The layouts of a player's observations."""

from vecbattle.observations.layouts import Layout, observation_layout

__all__ = ["Layout", "observation_layout"]
