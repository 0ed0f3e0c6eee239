"""Batches of battles: the arrays, the threads, history and saving."""
