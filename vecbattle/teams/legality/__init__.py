"""Whether a format allows a team. `teams.validate` loads this package, and its data, on first use."""
