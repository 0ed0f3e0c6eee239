"""A battle that a person plays in the terminal."""
