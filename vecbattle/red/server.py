"""The HTTP server.

Every route runs on the event loop and calls the host without awaiting, so calls take turns with no further lock.
"""

import asyncio
import contextlib
import functools
import socket
from collections.abc import AsyncIterator, Callable
from pathlib import Path
from typing import Any, get_type_hints
from urllib.parse import urlsplit

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi_offline import FastAPIOffline
from pydantic import BaseModel, ValidationError
from pydantic_core import to_json
from starlette.requests import ClientDisconnect
from uvicorn.supervisors import ChangeReload

from vecbattle.dex.names import quoted
from vecbattle.red.emulator import start_emulator
from vecbattle.red.host import Host, Settings
from vecbattle.red.schemas import LARGEST_BODY, Refusal

_KEEP_ALIVE_SECONDS = 3600  # an agent may think for minutes between steps
_TOO_LARGE = f"the body is too large; the limit is {LARGEST_BODY:,} bytes"


async def _body(request: Request) -> bytes:
    # Any web page can make a browser post to 127.0.0.1, though it cannot read the reply.
    if (origin := request.headers.get("origin")) and urlsplit(origin).netloc != request.headers.get("host"):
        raise ValueError(f"requests from other sites' pages are refused, and this is from {quoted(origin)}")
    if int(request.headers.get("content-length", 0)) > LARGEST_BODY:
        raise ValueError(_TOO_LARGE)
    body = b""
    async for chunk in request.stream():
        if len(body := body + chunk) > LARGEST_BODY:
            raise ValueError(_TOO_LARGE)
    return body


def _parsed(model: type[BaseModel], body: bytes) -> BaseModel:
    try:
        return model.model_validate_json(body or b"{}")
    except ValidationError as error:
        first = error.errors()[0]
        raise ValueError(f"{first['loc'][0] if first['loc'] else 'the body'}: {first['msg']}") from None


def _add_route(app: FastAPI, method: str, path: str, summary: str, call: Callable[..., object]) -> None:
    """The body is read here, not by FastAPI, so that it has a limit, needs no content type and is refused with 400."""
    hints = get_type_hints(call)
    model: type[BaseModel] | None = hints.get("request")

    async def route(request: Request) -> Response:
        try:
            body = await _body(request)
            status, reply = 200, call(_parsed(model, body)) if model else call()
        except ValueError as error:
            status, reply = 400, {"detail": str(error)}
        except ClientDisconnect:
            status, reply = 400, {"detail": "the body was cut short"}
        except OSError as error:
            status, reply = 500, {"detail": f"cannot use the sessions folder: {error}"}
        return Response(to_json(reply), status, media_type="application/json")

    # The plain route answers, in a fraction of the time. FastAPI's own kind, behind it, is for the OpenAPI page.
    app.add_route(path, route, [method], include_in_schema=False)
    content = {"application/json": {"schema": model.model_json_schema()}} if model else None
    app.add_api_route(
        path,
        route,
        methods=[method],
        summary=summary,
        operation_id=path.strip("/"),
        response_model=hints["return"],
        responses={400: {"model": Refusal, "description": "Refused, with nothing pressed"}},
        openapi_extra={"requestBody": {"content": content}} if content else None,
    )


def create_app(settings: Settings) -> FastAPI:
    host = Host(settings)

    async def watch_the_time() -> None:
        while settings.time_limit is not None:
            await asyncio.sleep(min(settings.time_limit, 1))
            host.end_if_out_of_time()

    @contextlib.asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[Any]:
        watcher = asyncio.create_task(watch_the_time())
        yield None
        watcher.cancel()
        host.finish()

    app = FastAPIOffline(title="vecbattle red", summary="Pokémon Red for agents.", version="1", lifespan=lifespan)
    _add_route(app, "POST", "/action", "Press keys, wait or walk", host.act)
    _add_route(app, "POST", "/initialize", "Start or resume a session", host.initialize)
    _add_route(app, "GET", "/status", "How the session stands", host.status)
    _add_route(app, "GET", "/evaluate", "The score, and what has been seen", host.evaluate)
    _add_route(app, "GET", "/team", "The party as a Gen 1 team", host.team)
    _add_route(app, "POST", "/save_state", "Save the game in the session's folder", host.save_state)
    _add_route(app, "POST", "/stop", "End the session", host.stop)
    return app


def _listening(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise OSError(f"cannot listen on {host}, port {port}: {error.strerror}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or a reply's body waits 40 ms behind its headers
    return listener


def _run(settings: Settings, sockets: list[socket.socket] | None) -> None:
    config = uvicorn.Config(
        create_app(settings),
        log_level="warning",
        access_log=False,
        proxy_headers=False,
        ws="none",
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=5,
    )
    with contextlib.suppress(KeyboardInterrupt):
        uvicorn.Server(config).run(sockets)


def serve(settings: Settings, host: str, port: int, reload: bool, announce: Callable[[str], object]) -> None:
    """Runs until it is interrupted. `announce` gets the address once the port is open."""
    start_emulator(settings.rom.data).stop(save=False)  # so that a ROM which PyBoy refuses is told at launch
    settings.sessions.mkdir(parents=True, exist_ok=True)
    with _listening(host, port) as listener:
        announce(f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}")
        if reload:
            # This configuration only says what to watch. uvicorn watches nothing unless the app is given as a name.
            watched = uvicorn.Config(__name__, reload=True, reload_dirs=[str(Path(__file__).parent)])
            ChangeReload(watched, target=functools.partial(_run, settings), sockets=[listener]).run()
        else:
            _run(settings, [listener])
