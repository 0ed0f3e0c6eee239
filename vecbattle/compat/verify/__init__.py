"""Checks against the real Showdown; docs/verifying.md is the manual."""
