"""What Gen 8 does otherwise than Gen 9."""
