"""The "events" observation: the latest things that happened, as integer tokens."""
