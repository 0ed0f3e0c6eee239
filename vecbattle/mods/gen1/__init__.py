"""What Gen 1 does otherwise than Gen 2."""
