"""The line that players paste to each other, written and read."""
