"""`python -m benchmarks` times vecbattle beside Showdown, poke-env and @smogon/calc. See docs/speed.md."""
