"""What one player has been told, and what it may do."""
