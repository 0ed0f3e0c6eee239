"""Builds roots: whole battles that agree with what one player knows."""
