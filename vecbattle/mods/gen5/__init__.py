"""What Gen 5 does otherwise than Gen 6."""
