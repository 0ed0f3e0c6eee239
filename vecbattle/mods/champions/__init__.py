"""What Champions does otherwise than Gen 9."""
