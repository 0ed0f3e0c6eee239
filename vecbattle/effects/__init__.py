"""What each move, ability, item and condition does, by Gen 9's rules."""
