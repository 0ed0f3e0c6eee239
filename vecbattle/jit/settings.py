"""The environment variables that are read once, at import."""

import os


def _is_on(name: str) -> bool:
    return os.environ.get(name, "") not in ("", "0")


INTERPRETED = _is_on("NUMBA_DISABLE_JIT")
BOUNDSCHECK = _is_on("VECBATTLE_BOUNDSCHECK")
COUNTING = _is_on("VECBATTLE_COUNT")
PERF_MAP = _is_on("VECBATTLE_PERF")
