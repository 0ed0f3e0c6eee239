"""Turns replays and self-play into observations and actions to learn from; docs/datasets.md is the manual."""

from vecbattle.datasets.converting import convert
from vecbattle.datasets.reading import Dataset
from vecbattle.datasets.recording import record, self_play
from vecbattle.datasets.rows import NO_ACTION, Doubt
from vecbattle.datasets.writing import Summary

__all__ = ["NO_ACTION", "Dataset", "Doubt", "Summary", "convert", "record", "self_play"]
