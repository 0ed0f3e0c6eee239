"""The game without HTTP."""

import os
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from vecbattle.red.console import Console, KeyTiming, waiting
from vecbattle.red.emulator import PyBoy
from vecbattle.red.memory import State, read_state
from vecbattle.red.rom import read_rom
from vecbattle.red.states import StateSource, state_bytes, unpack_state
from vecbattle.red.team import read_team
from vecbattle.red.walking import Walk
from vecbattle.teams import Team
from vecbattle.writing import write


class Game:
    """Pokémon Red from your own ROM, in a saved `state` or else a minute after it is switched on.

    A key is held for `hold_frames`, and then `release_frames` pass with no key down. Bad input raises `ValueError`
    and leaves the game as it was.
    """

    def __init__(
        self,
        rom: str | os.PathLike[str],
        state: StateSource | None = None,
        *,
        headless: bool = True,
        sound: bool = False,
        hold_frames: int = 10,
        release_frames: int = 120,
    ) -> None:
        self._timing, self._rom = KeyTiming(hold_frames, release_frames), read_rom(rom)
        self._console = Console(self._rom) if state is None else self._console_in(state)
        if not headless:
            self._console.open_window(sound)

    @property
    def pyboy(self) -> PyBoy:
        """The emulator. `load` replaces it."""
        return self._console.pyboy

    def press(self, *keys: str) -> None:
        """Presses the keys one after another."""
        self._console.play(self._timing.presses(keys))

    def wait(self, frames: int) -> None:
        """Sixty frames make a second."""
        self._console.play(waiting(frames))

    def walk_to(self, x: int, y: int) -> Walk:
        """Walks to a square that is on the screen. It stops early at a battle, a dialog or a new map."""
        return self._console.walk(x, y, self._timing)[0]

    def state(self) -> State:
        """What a player could know."""
        return read_state(self._console.state_memory())

    def team(self) -> Team:
        """The party as a Gen 1 team."""
        return read_team(self._console.state_memory())

    def memory(self) -> bytes:
        """65,536 bytes by address: the ROM's first bank, the background layer and its scroll, and work RAM."""
        return self._console.memory()

    def screen(self) -> NDArray[np.uint8]:
        """RGB, [144, 160, 3]."""
        pixels: NDArray[np.uint8] = self.pyboy.screen.ndarray[..., :3].copy()
        return pixels

    def screenshot(self) -> bytes:
        """A PNG of 320 by 288 pixels."""
        return self._console.screenshot()

    def save(self, path: str | os.PathLike[str] | None = None) -> bytes:
        """The state, which is also written to `path` if one is given."""
        state = self._console.saved()
        if path is not None:
            write(Path(path), state)
        return state

    def load(self, state: StateSource) -> None:
        """Takes what `save` or PyBoy saved, as bytes or a path."""
        old, self._console = self._console, self._console_in(state)
        old.close()
        if old.has_window:
            self._console.open_window(old.has_sound)

    def close(self) -> None:
        self._console.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _console_in(self, state: StateSource) -> Console:
        return Console(self._rom, unpack_state(state_bytes(state), self._rom).emulator)
