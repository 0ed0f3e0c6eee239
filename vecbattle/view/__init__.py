"""What one player has been told, what it may do, and the layouts of its observations."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from vecbattle.view.layouts import Layout, observation_layout

__all__ = ["Layout", "observation_layout"]


def __getattr__(name: str) -> Any:
    # Rollouts import this package for its actions, and need none of the encoders' tables.
    if name in __all__:
        return getattr(importlib.import_module("vecbattle.view.layouts"), name)
    raise AttributeError(f"module 'vecbattle.view' has no attribute {name!r}")
