"""What Gen 4 does otherwise than Gen 5."""
