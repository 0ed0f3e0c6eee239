"""Moves, with the conditions that only they bring about."""
