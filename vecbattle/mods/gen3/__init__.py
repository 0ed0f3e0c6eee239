"""What Gen 3 does otherwise than Gen 4."""
