"""What Gen 7 does otherwise than Gen 8."""
