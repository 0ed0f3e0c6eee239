"""Where a local server is found."""

from typing import TYPE_CHECKING

from vecbattle.compat.extras import needs_poke_env

if TYPE_CHECKING:
    from poke_env import ServerConfiguration

HOST = "127.0.0.1"


class LocalServer:
    def __init__(self, port: int) -> None:
        self.port = port
        self.url = f"ws://{HOST}:{port}/showdown/websocket"

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.url}>"

    @property
    def configuration(self) -> "ServerConfiguration":
        """For a poke-env player's `server_configuration`. Its login address is local, so no password leaves."""
        with needs_poke_env():
            from poke_env import ServerConfiguration

        return ServerConfiguration(self.url, f"http://{HOST}:{self.port}/action.php?")
