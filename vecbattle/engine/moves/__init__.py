"""Using a move: `using.py`, then `hit_checks.py`, `hit_loop.py`, `hit.py` and `damage.py`."""
