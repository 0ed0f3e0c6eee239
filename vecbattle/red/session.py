"""One session: a game, and the folder that records it as play goes.

Saving a state costs as much as many key presses, so it is done every 50 steps. Resuming loads that state and plays the
journal's later inputs again. A step writes its screenshot and any state, then its line of the journal, then its row of
the CSV, and only then is it answered. So whenever a kill comes, the journal says what the folder should hold.
"""

import base64
import contextlib
import itertools
import zlib
from datetime import datetime
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from vecbattle.red import journal, spreadsheet
from vecbattle.red.console import Console, Input
from vecbattle.red.journal import IMAGES, JournalReader, Step
from vecbattle.red.memory import State, read_state
from vecbattle.red.progress import Progress
from vecbattle.red.rom import Rom
from vecbattle.red.states import SavedState, state_bytes, unpack_state
from vecbattle.red.walking import Walk
from vecbattle.writing import write

AUTOSAVE, AUTOSAVE_STEPS = "autosave.state", 50
_NEXT_AUTOSAVE = ".autosave.partial"
_LONGEST_LABEL = 60
# Sprites, the screen, and the player's own data. Journals hold checksums of these, so they cannot change.
_CHECKED = (slice(0xC100, 0xC300), slice(0xC3A0, 0xC508), slice(0xD158, 0xD370))


class GameState(State):
    screenshot_base64: str
    step_number: int
    execution_time: float
    score: float
    session_id: str
    walk: Walk | None


def _checksum(memory: bytes) -> int:
    return zlib.crc32(b"".join([memory[region] for region in _CHECKED]))


def _new_folder(sessions: Path) -> Path:
    name = f"session_{datetime.now():%Y%m%d_%H%M%S}"
    sessions.mkdir(parents=True, exist_ok=True)
    for number in itertools.count(1):
        folder = sessions / (name if number == 1 else f"{name}_{number}")
        with contextlib.suppress(FileExistsError):
            folder.mkdir()
            break
    return folder


def _locked(folder: Path) -> FileLock:
    lock = FileLock(folder / ".lock", timeout=0, thread_local=False)
    try:
        lock.acquire()
    except Timeout:
        raise ValueError(f"another server is playing {folder.name}") from None
    return lock


def _autosave(folder: Path, rom: Rom, last_step: int) -> SavedState:
    """A state that was written for the journal's last step may not have got its name before a kill."""
    with contextlib.suppress(FileNotFoundError, ValueError):
        if unpack_state(state_bytes(folder / _NEXT_AUTOSAVE), rom).step == last_step:
            (folder / _NEXT_AUTOSAVE).replace(folder / AUTOSAVE)
    if not (folder / AUTOSAVE).is_file():
        raise ValueError(f"its {AUTOSAVE} is missing")
    saved = unpack_state(state_bytes(folder / AUTOSAVE), rom)
    (folder / _NEXT_AUTOSAVE).unlink(missing_ok=True)
    return saved


def _replayed(saved: SavedState, steps: JournalReader, rom: Rom, last: Step) -> Console:
    if saved.step is not None and saved.step <= last["step_number"]:
        console = Console(rom, saved.emulator)
        for step in itertools.islice(steps, saved.step + 1, None):
            console.play(step["inputs"])
        if _checksum(console.state_memory()) == last["checksum"]:
            return console
        console.close()
    raise ValueError(f"its {AUTOSAVE} does not lead to its last step; load_state_file can start a new session from it")


class Session:
    def __init__(self, folder: Path, console: Console, lock: FileLock) -> None:
        self.folder, self.console, self._lock = folder, console, lock
        self.steps, self.action_seconds, self.progress = -1, 0.0, Progress()
        self._images = folder / IMAGES
        self._images.mkdir(exist_ok=True)
        self._journal, self._csv = (folder / journal.NAME).open("ab"), (folder / spreadsheet.NAME).open("ab")

    @classmethod
    def create(cls, sessions: Path, console: Console) -> Self:
        """The first `record` is step 0."""
        lock = _locked(folder := _new_folder(sessions))
        (folder / journal.NAME).write_bytes(journal.header(console.rom.sha1))
        (folder / spreadsheet.NAME).write_bytes(spreadsheet.HEADER)
        return cls(folder, console, lock)

    @classmethod
    def resume(cls, folder: Path, rom: Rom) -> Self:
        steps, progress, seconds = JournalReader(folder), Progress(), 0.0
        lock = _locked(folder)
        try:
            for last in steps:
                progress.add(last["new"])
                seconds += last["execution_time"]
            console = _replayed(_autosave(folder, rom, last["step_number"]), steps, rom, last)
            spreadsheet.rebuild(folder, steps)
            with steps.path.open("r+b") as file:
                file.truncate(steps.length)
            for unanswered in (folder / IMAGES).glob(f"{last['step_number'] + 1}_*.png"):
                unanswered.unlink()
            session = cls(folder, console, lock)
        except BaseException:
            lock.release()
            raise
        session.steps, session.action_seconds, session.progress = last["step_number"], seconds, progress
        return session

    def reply(self) -> GameState:
        """The state now, without taking a step."""
        return self._reply(read_state(self.console.state_memory()), self.console.screenshot(), 0.0, None)

    def record(
        self,
        action_type: str,
        details: object,
        label: str,
        inputs: list[Input] | None = None,
        seconds: float = 0.0,
        walk: Walk | None = None,
    ) -> GameState:
        """Writes down the step that was just played. With no `inputs` it cannot be played again, so it is saved."""
        number, memory, png = self.steps + 1, self.console.state_memory(), self.console.screenshot()
        state = read_state(memory)
        new = self.progress.new_in(state)
        self.progress.add(new)
        step: Step = {
            "timestamp": datetime.now().isoformat(),
            "step_number": number,
            "action_type": action_type,
            "action_details": repr(details),
            "badges": repr(state["badges"]),
            "inventory": repr(state["inventory"]),
            "location": state["location"],
            "money": state["money"],
            "coordinates": repr(state["coordinates"]),
            "pokemons": repr(state["pokemons"]),
            "dialog": state["dialog"],
            "execution_time": seconds,
            "score": self.progress.score,
            "image": f"{number}_{label if len(label) <= _LONGEST_LABEL else label[:_LONGEST_LABEL] + '-etc'}.png",
            "inputs": inputs or [],
            "checksum": _checksum(memory),
            "new": new,
        }
        # Someone at the window may have pressed keys that the journal does not have.
        self._commit(step, png, saves=inputs is None or self.console.has_window or number % AUTOSAVE_STEPS == 0)
        self.steps, self.action_seconds = number, self.action_seconds + seconds
        return self._reply(state, png, seconds, walk)

    def _commit(self, step: Step, png: bytes, saves: bool) -> None:
        (self._images / step["image"]).write_bytes(png)
        if step["step_number"] == 0:
            (self._images / "0_initial.png").write_bytes(png)  # the original writes it under both names
        if saves:
            (self.folder / _NEXT_AUTOSAVE).write_bytes(self.console.saved(step["step_number"]))
        self._journal.write(journal.line_of(step))
        self._journal.flush()
        if saves:
            (self.folder / _NEXT_AUTOSAVE).replace(self.folder / AUTOSAVE)
        self._csv.write(spreadsheet.line_of(step))
        self._csv.flush()

    def _reply(self, state: State, png: bytes, seconds: float, walk: Walk | None) -> GameState:
        return {
            **state,
            "screenshot_base64": base64.b64encode(png).decode(),
            "step_number": self.steps,
            "execution_time": seconds,
            "score": self.progress.score,
            "session_id": self.folder.name,
            "walk": walk,
        }

    def save(self, *names: str) -> None:
        state = self.console.saved(self.steps)
        for name in names:
            write(self.folder / name, state)

    def finish(self, state_name: str) -> None:
        try:
            self.save(AUTOSAVE, state_name)
            write(self.folder / "evaluation_summary.txt", self.progress.summary(self.steps).encode())
        finally:
            self.close()

    def close(self) -> None:
        for file in (self._journal, self._csv):
            with contextlib.suppress(OSError):  # on a full disk, closing tries the failed write again
                file.close()
        self.console.close()
        self._lock.release()
