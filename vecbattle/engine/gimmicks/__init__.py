"""The changes that a player may ask for along with a move."""
