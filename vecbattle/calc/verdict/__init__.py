"""Knock-out chances that count what happens between hits and between turns. The engine plays all of it."""
