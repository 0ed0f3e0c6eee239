"""The main loop of a worker: pickled jobs in, pickled results out."""

import contextlib
import gc
import os
import pickle
import sys
import traceback
from typing import Any

from vecbattle.jit.backend.optimiser import optimise
from vecbattle.jit.definitions import Job, LowerJob
from vecbattle.jit.errors import CompileError, SourceError


def serve() -> None:
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # a stray print would corrupt the replies
    gc.disable()  # one collection for each job is much quicker than many during it
    with contextlib.suppress(EOFError, BrokenPipeError, pickle.UnpicklingError), replies:  # the parent is gone
        while True:
            pickle.dump(_run(pickle.load(sys.stdin.buffer)), replies)
            replies.flush()
            gc.collect(0)


def _run(job: Job) -> Any:
    try:
        if isinstance(job, LowerJob):
            return {symbol: _lower(symbol, job) for symbol in job.symbols}
        return optimise(job)
    except Exception:
        return CompileError(f"the compiler failed:\n{traceback.format_exc()}")


def _lower(symbol: str, job: LowerJob) -> bytes | SourceError:
    from vecbattle.jit.backend.lowering import lower  # a worker that only optimises need not import numba

    try:
        return lower(symbol, job)
    except SourceError as error:
        return error
    except Exception:
        return SourceError(f"the compiler failed:\n{traceback.format_exc()}")
