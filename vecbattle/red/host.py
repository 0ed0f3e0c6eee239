"""What each route does, with no HTTP. A `ValueError` is a refusal, after which nothing has changed."""

import contextlib
import time
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from vecbattle.dex.names import quoted
from vecbattle.dex.spreads import whole_number
from vecbattle.red import folders, schemas, terrain
from vecbattle.red.console import Console, KeyTiming, waiting
from vecbattle.red.rom import Rom
from vecbattle.red.schemas import ActionRequest, InitializeRequest, SaveStateRequest
from vecbattle.red.session import GameState, Session
from vecbattle.red.states import state_bytes, try_in_another_process, unpack_state
from vecbattle.red.team import read_team
from vecbattle.teams import export_team, pack_team

_FINAL_STATE, _TIMEOUT_STATE = "final_state.state", "timeout_state.state"


class Settings(NamedTuple):
    rom: Rom
    sessions: Path
    timing: KeyTiming
    time_limit: float | None  # seconds from each /initialize


class Host:
    """It has one session at a time, and takes one call at a time."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._session: Session | None = None
        self._deadline: float | None = None
        self._why_none = "there is no session; call /initialize first"

    def initialize(self, request: InitializeRequest) -> GameState:
        """The session in play goes on until its successor is known to be good."""
        folder, state_file = self._folder_to_resume(request), request.load_state_file
        loaded = self._console_from(state_file, folder) if state_file else None
        if folder is None:
            console = loaded or Console(self._settings.rom)
            self.finish()
            if not request.headless:
                console.open_window(request.sound)
            session = Session.create(self._settings.sessions, console)
        else:
            session = self._resumed(folder, loaded, request)
        self._session, limit = session, self._settings.time_limit
        self._deadline = None if limit is None else time.monotonic() + limit
        with self._recording(session):
            if folder is None:
                return session.record("initialize", request.model_dump(exclude_none=True), "initialize")
            return session.record("load_state", {"file": state_file}, "load_state") if loaded else session.reply()

    def act(self, request: ActionRequest) -> GameState:
        session, timing, start = self._playing(), self._settings.timing, time.perf_counter()
        details: dict[str, object]
        walk = None
        match request.action_type:
            case "press_key":
                if not 0 < len(keys := request.keys or []) <= schemas.MOST_KEYS:
                    raise ValueError(f"press_key needs 1 to {schemas.MOST_KEYS} keys, not {len(keys)}")
                session.console.play(inputs := timing.presses(keys))
                keys = [key.lower() for key in keys]
                details, label = {"keys": keys}, f"press_{'-'.join(keys)}"
            case "wait":
                session.console.play(inputs := waiting(request.frames, schemas.MOST_FRAMES))
                details, label = {"frames": inputs[0].idle}, f"wait_{inputs[0].idle}"
            case "walk_to":
                x, y = _goal(request, session.console)
                walk, inputs = session.console.walk(x, y, timing)
                details, label = {"x": x, "y": y, **walk}, f"walk_to_{x}_{y}"
            case other:
                raise ValueError(f"unknown action_type {quoted(other)}; it is press_key, wait or walk_to")
        with self._recording(session):
            return session.record(request.action_type, details, label, inputs, time.perf_counter() - start, walk)

    def status(self) -> schemas.Running | schemas.NotInitialized:
        self.end_if_out_of_time()
        if (session := self._session) is None:
            return {"status": "not_initialized"}
        seconds = None if self._deadline is None else max(self._deadline - time.monotonic(), 0.0)
        return {
            "status": "running",
            **_totals(session),
            "average_action_time": session.action_seconds / max(session.steps, 1),
            "remaining_time_seconds": seconds,
            "remaining_time_minutes": None if seconds is None else seconds / 60,
            "score": session.progress.score,
        }

    def stop(self) -> schemas.Stopped | schemas.NotInitialized:
        self.end_if_out_of_time()
        if (session := self._session) is None:
            return {"status": "not_initialized"}
        self.finish()
        seen = session.progress.seen
        return {
            "status": "stopped",
            **_totals(session),
            "final_score": session.progress.score,
            "pokemon_collected": seen["pokemon"],
            "badges_earned": seen["badges"],
            "locations_visited": seen["locations"],
            "milestones_reached": seen["milestones"],
        }

    def evaluate(self) -> schemas.Evaluation:
        progress = self._playing().progress

        def counted(kind: str) -> schemas.Counted:
            return {"count": len(progress.seen[kind]), "items": progress.seen[kind]}

        return {
            "score": progress.score,
            "pokemon": counted("pokemon"),
            "badges": counted("badges"),
            "locations": counted("locations"),
            "milestones": counted("milestones"),
        }

    def save_state(self, request: SaveStateRequest) -> schemas.Saved:
        session = self._playing()
        name = folders.state_name(request.filename or f"game_state_{datetime.now():%Y%m%d_%H%M%S}_{session.steps}")
        session.save(name)
        return {"status": "success", "state_file": str(session.folder / name)}

    def team(self) -> schemas.TeamText:
        team = read_team(self._playing().console.state_memory())
        return {"export": export_team(team), "packed": pack_team(team)}

    def end_if_out_of_time(self) -> None:
        if self._deadline is not None and time.monotonic() >= self._deadline:
            self.finish(_TIMEOUT_STATE, "reached its time limit")

    def finish(self, state_name: str = _FINAL_STATE, reason: str = "was stopped") -> None:
        if session := self._session:
            self._forget(session, reason)
            session.finish(state_name)

    def _forget(self, session: Session, reason: str) -> None:
        self._session = None
        self._why_none = f"{session.folder.name} {reason}; call /initialize, with its session_id to resume it"

    def _playing(self) -> Session:
        self.end_if_out_of_time()
        if self._session is None:
            raise ValueError(self._why_none)
        return self._session

    @contextlib.contextmanager
    def _recording(self, session: Session) -> Iterator[None]:
        """If a step cannot be written, the game is ahead of its journal, and must not be played on or saved."""
        try:
            yield
        except BaseException:
            self._forget(session, "could not be written")
            session.close()
            raise

    def _folder_to_resume(self, request: InitializeRequest) -> Path | None:
        if request.session_id:
            return folders.session_folder(self._settings.sessions, request.session_id)
        wants_last = request.load_autosave and not request.load_state_file
        return folders.last_played(self._settings.sessions) if wants_last else None

    def _console_from(self, name: str, resumed: Path | None) -> Console:
        rom, near = self._settings.rom, resumed or (self._session.folder if self._session else None)
        path = folders.state_file(self._settings.sessions, near, name)
        try:
            saved = unpack_state(state_bytes(path), rom)
            console = Console(rom, saved.emulator)
            if not saved.has_checksum:
                try_in_another_process(saved.emulator, rom)
        except (ValueError, OSError) as error:
            raise ValueError(f"cannot load {quoted(name)}: {error}") from None
        return console

    def _resumed(self, folder: Path, loaded: Console | None, request: InitializeRequest) -> Session:
        if self._session and self._session.folder.resolve() == folder.resolve():
            self.finish()
        try:
            session = Session.resume(folder, self._settings.rom)
        except ValueError as error:
            raise ValueError(f"cannot resume {folder.name}: {error}") from None
        with contextlib.ExitStack() as on_failure:
            on_failure.callback(session.close)
            self.finish()
            if loaded:
                session.console.close()
                session.console = loaded
            if not request.headless:
                session.console.open_window(request.sound)
            on_failure.pop_all()
        return session


def _goal(request: ActionRequest, console: Console) -> tuple[int, int]:
    match request.x, request.y, request.row, request.column:
        case int(x), int(y), None, None:
            return x, y
        case None, None, int(row), int(column):
            square = (
                whole_number("row", row, 0, terrain.ROWS - 1),
                whole_number("column", column, 0, terrain.COLUMNS - 1),
            )
            return terrain.Terrain(console.state_memory()).coordinates_of(square)
    raise ValueError("walk_to needs either x and y, or row and column")


def _totals(session: Session) -> schemas.Totals:
    seen = session.progress.seen
    return {
        "steps_taken": session.steps,
        "session_id": session.folder.name,
        "session_dir": str(session.folder),
        "pokemon_count": len(seen["pokemon"]),
        "badges_count": len(seen["badges"]),
        "locations_count": len(seen["locations"]),
    }
