"""The compiled rules. A card is a short program of steps, so a game can stop at a question anywhere in an effect."""
