"""What Gen 2 does otherwise than Gen 3."""
