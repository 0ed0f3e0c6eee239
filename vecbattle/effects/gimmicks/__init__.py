"""The items, moves and conditions of Mega Evolution, Z-Moves and Dynamax."""
