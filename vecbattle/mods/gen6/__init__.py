"""What Gen 6 does otherwise than Gen 7."""
