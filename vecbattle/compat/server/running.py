"""`serve`: the server on a thread of its own."""

import asyncio
import contextlib
import math
import os
import socket
import threading
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from vecbattle.batch.checks import checked_seed, whole_number
from vecbattle.compat.extras import needs_poke_env
from vecbattle.compat.server import limits
from vecbattle.compat.server.address import HOST, LocalServer
from vecbattle.compat.server.warming import warm_up

with needs_poke_env():
    from vecbattle.compat.server.connection import Connection
    from vecbattle.compat.server.lobby import Lobby

_TICK_SECONDS = 0.5


class Server(LocalServer):
    """A running stand-in for Showdown's server."""

    def __init__(self, port: int, lobby: Lobby) -> None:
        super().__init__(port)
        self._lobby = lobby

    @property
    def open_battles(self) -> int:
        return len(self._lobby.rooms)

    @property
    def finished_battles(self) -> int:
        return self._lobby.finished


@contextlib.contextmanager
def serve(
    port: int = 8000,
    *,
    seed: int | None = None,
    log_folder: str | os.PathLike[str] | None = None,
    idle_seconds: float = limits.IDLE_SECONDS,
    validate_teams: bool = False,
) -> Iterator[Server]:
    """Stands in for `pokemon-showdown start --no-security` on 127.0.0.1, until the block ends. Port 0 is a free one.

    With a `seed`, the n-th battle always has the same teams and luck. `log_folder` gets each battle's input log.
    A player who takes more than `idle_seconds` over a choice loses. With `validate_teams`, illegal teams are refused.
    """
    port, seed = whole_number("the port", port, 0, 65_535), None if seed is None else checked_seed(seed)
    if math.isnan(idle_seconds) or idle_seconds <= 0:
        raise ValueError(f"idle_seconds must be above 0, not {idle_seconds}")
    folder = None if log_folder is None else Path(log_folder).absolute()
    if folder is not None:
        folder.mkdir(parents=True, exist_ok=True)
        if not os.access(folder, os.W_OK):
            raise PermissionError(f"cannot write input logs to {folder}")
    warm_up("gen9randombattle")
    lobby, stopping = Lobby(seed, folder, idle_seconds, validate_teams), threading.Event()
    with _listen(port) as listener:
        server = Server(listener.getsockname()[1], lobby)
        thread = threading.Thread(target=lambda: asyncio.run(_run(listener, lobby, stopping)), daemon=True)
        thread.start()
        try:
            yield server
        finally:
            stopping.set()
            thread.join()


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        reason = os.strerror(error.errno or 0)
        raise OSError(f"cannot listen on {HOST}:{port} ({reason}); stop what uses it, or pick another port") from None


async def _run(listener: socket.socket, lobby: Lobby, stopping: threading.Event) -> None:
    loop = asyncio.get_running_loop()
    server = await loop.create_server(partial(Connection, lobby), sock=listener, backlog=limits.CONNECTIONS)
    while not await asyncio.to_thread(stopping.wait, _TICK_SECONDS):
        lobby.check_clocks()
    server.close()
    lobby.close()
    await asyncio.sleep(0)  # lets the connections close their sockets
