"""The layouts of a player's observations."""

from vecbattle.observations.events.history import EventKind
from vecbattle.observations.layouts import Layout, observation_layout

__all__ = ["EventKind", "Layout", "observation_layout"]
