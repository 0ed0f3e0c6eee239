"""Checks against, and bridges to, the real Showdown."""
