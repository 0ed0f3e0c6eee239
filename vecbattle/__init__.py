"""Thousands of Pokémon battles a call, identical to Showdown's."""
