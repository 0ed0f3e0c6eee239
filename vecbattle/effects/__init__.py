"""What each move, ability, item and condition does."""
