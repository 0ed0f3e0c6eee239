"""The real Showdown server, for tests and benchmarks. `compat/offline.js` keeps it from contacting anything."""

import contextlib
import threading
from collections import deque
from collections.abc import Iterator

import psutil

from vecbattle.compat.node import NodeError, start_script
from vecbattle.compat.server.address import LocalServer

__all__ = ["ShowdownServer", "showdown_server"]

_READY = "port "


class ShowdownServer(LocalServer):
    def __init__(self, port: int, pid: int) -> None:
        super().__init__(port)
        self.pid = pid  # of the main process; battles and sockets run in its children


@contextlib.contextmanager
def showdown_server() -> Iterator[ShowdownServer]:
    """Runs the pinned Showdown as `start --no-security` does, on a free port of 127.0.0.1. Needs Node.js."""
    process = start_script("server.js")
    assert process.stdin and process.stdout
    draining = threading.Thread(target=deque, args=(process.stdout, 0), daemon=True)
    try:
        ready = next((line for line in process.stdout if line.startswith(_READY)), None)
        if ready is None:
            raise NodeError(f"Showdown's server stopped with status {process.wait()} before it listened")
        draining.start()
        yield ShowdownServer(int(ready.removeprefix(_READY)), process.pid)
    finally:
        _end_with_children(process.pid)
        process.wait()
        process.stdin.close()
        if draining.is_alive():
            draining.join()
        process.stdout.close()


def _end_with_children(pid: int) -> None:
    with contextlib.suppress(psutil.NoSuchProcess):
        main = psutil.Process(pid)
        for each in [main, *main.children(recursive=True)]:
            with contextlib.suppress(psutil.NoSuchProcess):
                each.kill()
