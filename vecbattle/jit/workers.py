"""Runs jobs in fresh interpreters.

Not multiprocessing: that would import the user's script again, or fork, and daemonic processes may not use it.
"""

import contextlib
import os
import pickle
import queue
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any, Self

from vecbattle.jit.definitions import Job, Task
from vecbattle.jit.errors import CompileError

_MOST_WORKERS = 8
# A bare `vecbattle` package, so that a worker runs none of the library outside this folder.
_BOOTSTRAP = """
import sys, types
package = sys.modules["vecbattle"] = types.ModuleType("vecbattle")
package.__path__, sys.path[:] = sys.argv[1:2], sys.argv[2:]
from vecbattle.jit.backend.worker import serve
serve()
"""


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _Worker:
    def __init__(self) -> None:
        environment = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}
        # The script's folder and the current one go last, so that no stray file shadows a library.
        unsafe = ("", os.getcwd(), *([] if sys.flags.safe_path else sys.path[:1]))
        path = sorted(map(str, sys.path), key=lambda folder: folder in unsafe)
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _BOOTSTRAP, str(Path(__file__).parents[1]), *path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment | {"OPENBLAS_NUM_THREADS": "1"},
            start_new_session=True,  # Ctrl-C is for the parent, which then stops its workers
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),  # the same on Windows
        )

    def run(self, job: Job) -> Any:
        requests, replies = self._process.stdin, self._process.stdout
        assert requests is not None and replies is not None
        try:
            pickle.dump(job, requests)
            requests.flush()
            return pickle.load(replies)
        except Exception as error:  # on a feeding thread, where raising would leave the build waiting for ever
            self._process.kill()
            return CompileError(f"a compiler process ended with status {self._process.wait()}: {error!r}")

    def stop(self) -> None:
        with contextlib.suppress(OSError), self._process:
            self._process.kill()


class Workers:
    """Processes that start when there is work for them, and stop with the `with` block."""

    def __init__(self) -> None:
        self._workers: list[_Worker] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for worker in self._workers:
            worker.stop()

    def run(self, tasks: list[Task]) -> None:
        """Starts the jobs in order. Their results are handled on the calling thread."""
        while len(self._workers) < min(len(tasks), _usable_cores(), _MOST_WORKERS):
            self._workers.append(_Worker())
        waiting: queue.SimpleQueue[Task] = queue.SimpleQueue()
        finished: queue.SimpleQueue[tuple[Task, Any]] = queue.SimpleQueue()
        for task in tasks:
            waiting.put(task)

        def feed(worker: _Worker) -> None:
            with contextlib.suppress(queue.Empty):
                while task := waiting.get_nowait():
                    finished.put((task, worker.run(task[0])))

        for worker in self._workers:
            threading.Thread(target=feed, args=(worker,), daemon=True).start()
        for _ in tasks:
            (_, handle), result = finished.get()
            if isinstance(result, CompileError):
                raise result
            handle(result)
