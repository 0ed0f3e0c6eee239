"""Plays wild teams with bounds checks on. A package of its own, so that no other program builds or loads its kernel."""
