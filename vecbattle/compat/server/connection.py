"""One websocket. The `websockets` library does the protocol; without its tasks and queues a message costs far less."""

import asyncio
import logging
import time
from http import HTTPStatus
from typing import cast

from websockets.frames import CloseCode, Frame, Opcode
from websockets.http11 import Request
from websockets.protocol import State
from websockets.server import ServerProtocol

from vecbattle.compat.server import limits
from vecbattle.compat.server.address import HOST
from vecbattle.compat.server.lobby import LOGGER, Lobby

_PROTOCOL_LOGGER = logging.Logger("vecbattle.server.websockets", logging.CRITICAL)  # a client's rubbish is no news
_READ_BYTES = 16_384  # at a time, so that a client's flood waits its turn
_BUSY_BATTLES, _PAUSE_A_BATTLE, _LONGEST_PAUSE = 8, 0.0002, 0.02  # pauses are in seconds


class Connection(asyncio.BufferedProtocol):
    """Sending never waits, so a client that does not read holds nobody up."""

    def __init__(self, lobby: Lobby) -> None:
        self._lobby, self._fragments = lobby, bytearray()
        self._buffer = memoryview(bytearray(_READ_BYTES))
        self.opened_at = time.monotonic()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast("asyncio.Transport", transport)
        self._transport.set_write_buffer_limits(limits.UNREAD_BYTES)
        self._protocol = ServerProtocol(max_size=limits.MESSAGE_BYTES, logger=_PROTOCOL_LOGGER)
        self._lobby.connections.add(self)

    def connection_lost(self, exc: Exception | None) -> None:
        self._lobby.connections.discard(self)
        self._lobby.leave(self)
        self._lobby.flush()

    def pause_writing(self) -> None:
        LOGGER.warning("dropped a client that left %d bytes unread", limits.UNREAD_BYTES)
        self._transport.abort()

    def get_buffer(self, sizehint: int) -> memoryview:
        return self._buffer

    def buffer_updated(self, nbytes: int) -> None:
        self._protocol.receive_data(bytes(self._buffer[:nbytes]))
        for event in self._protocol.events_received():
            if isinstance(event, Request):
                self._shake_hands(event)
            elif isinstance(event, Frame) and not self._transport.is_closing():
                self._read(event)
        self._lobby.unflushed.add(self)
        self._lobby.flush()
        if nbytes < _READ_BYTES:
            self._gather()

    def _gather(self) -> None:
        """Lets a busy client's messages pile up, since waking for each costs more than answering it.

        The client loses no time: it has longer work to do on its other battles.
        """
        if (battles := self._lobby.battles_of(self)) >= _BUSY_BATTLES:
            self._transport.pause_reading()
            pause = min(battles * _PAUSE_A_BATTLE, _LONGEST_PAUSE)
            asyncio.get_running_loop().call_later(pause, self._transport.resume_reading)

    def _shake_hands(self, request: Request) -> None:
        port = self._transport.get_extra_info("sockname")[1]
        # Browsers always say which page opens a socket. Some libraries name the server itself.
        if set(request.headers.get_all("Origin")) - {f"http://{host}:{port}" for host in (HOST, "localhost")}:
            response = self._protocol.reject(HTTPStatus.FORBIDDEN, "Web pages may not connect to this server.\n")
        elif len(self._lobby.connections) > limits.CONNECTIONS:
            response = self._protocol.reject(HTTPStatus.SERVICE_UNAVAILABLE, "The server has its limit of clients.\n")
        else:
            response = self._protocol.accept(request)
        self._protocol.send_response(response)
        if self._protocol.state is State.OPEN:
            self._lobby.enter(self)

    def _read(self, frame: Frame) -> None:
        if frame.opcode is Opcode.BINARY:
            self.close(CloseCode.UNSUPPORTED_DATA, "messages must be text")
        elif frame.opcode is Opcode.TEXT or frame.opcode is Opcode.CONT:
            self._fragments += frame.data
            if frame.fin:
                message, self._fragments = self._fragments, bytearray()
                try:
                    text = message.decode()
                except UnicodeDecodeError:
                    self.close(CloseCode.INVALID_DATA, "messages must be UTF-8")
                else:
                    self._lobby.receive(self, text)

    def send(self, *messages: str) -> None:
        """They leave at the lobby's next `flush`, in one write."""
        if self._protocol.state is State.OPEN:
            for message in messages:
                self._protocol.send_text(message.encode(errors="replace"))
            self._lobby.unflushed.add(self)

    def close(self, code: int, reason: str) -> None:
        """Says why, if the client can still be told, and does not wait for its answer."""
        if self._protocol.state is State.OPEN:
            self._protocol.send_close(code, reason)
            self.flush()
        self._transport.abort()

    def flush(self) -> None:
        if (pieces := self._protocol.data_to_send()) and not self._transport.is_closing():
            self._transport.write(b"".join(pieces))
            if not pieces[-1]:  # the library's sign to end the stream
                self._transport.abort()
