"""Conditions that many moves, abilities and items bring about."""
