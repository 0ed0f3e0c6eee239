"""Replays of battles, as pages and logs; docs/replays.md is the manual."""

from vecbattle.replay.exports import render, save

__all__ = ["render", "save"]
