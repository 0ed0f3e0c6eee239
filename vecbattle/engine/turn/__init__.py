"""Requests, choices, switching and the loop that plays a turn."""
