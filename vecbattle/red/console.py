"""A running emulator: its buttons, memory, screen and state. `Game` and a session are both built on it."""

import io
from collections.abc import Iterable
from typing import NamedTuple

from vecbattle.dex.names import quoted
from vecbattle.dex.spreads import whole_number
from vecbattle.red import addresses, walking
from vecbattle.red.emulator import start_emulator
from vecbattle.red.rom import Rom
from vecbattle.red.screenshots import Camera
from vecbattle.red.states import pack_state
from vecbattle.red.terrain import is_covered, walkable_list

KEYS = ("a", "b", "start", "select", "up", "down", "left", "right")
BOOT_FRAMES = 3600
_MOST_FRAMES = 2**31 - 1
_STEP_STARTS_WITHIN, _STEP_ENDS_WITHIN = 16, 48  # frames; the second allows for the jump over a ledge


class Input(NamedTuple):
    """A key, or none, held for some frames and followed by idle ones."""

    key: str | None
    held: int
    idle: int


def waiting(frames: object, most: int = _MOST_FRAMES) -> list[Input]:
    return [Input(None, 0, whole_number("frames", frames, 1, most))]


class KeyTiming:
    def __init__(self, hold_frames: int, release_frames: int) -> None:
        self.hold = whole_number("hold_frames", hold_frames, 1, _MOST_FRAMES)
        self.release = whole_number("release_frames", release_frames, 1, _MOST_FRAMES)

    def presses(self, keys: Iterable[object]) -> list[Input]:
        inputs = []
        for key in keys:
            if not isinstance(key, str) or key.lower() not in KEYS:
                raise ValueError(f"unknown key {quoted(key)}; the keys are {', '.join(KEYS)}")
            inputs.append(Input(key.lower(), self.hold, self.release))
        return inputs


class Console:
    """It starts with no window, in PyBoy's `state` or else a minute after it is switched on.

    Loading a state makes a new one, so that nothing is left of earlier play, and a damaged state spoils nothing.
    """

    def __init__(self, rom: Rom, state: bytes | None = None) -> None:
        self.rom, self.pyboy = rom, start_emulator(rom.data, state)
        self.has_window = self.has_sound = False
        self._camera, self._copied = Camera(), bytearray(addresses.SIZE)
        self._copied[addresses.FIRST_BANK] = rom.data[addresses.FIRST_BANK]
        if state is None:
            self.play(waiting(BOOT_FRAMES))

    def open_window(self, sound: bool) -> None:
        """Close any other window first, since PyBoy shuts SDL down with it."""
        shown = start_emulator(self.rom.data, self._emulator_state(), window=True, sound=sound)
        self.close()
        self.pyboy, self.has_window, self.has_sound = shown, True, sound

    def close(self) -> None:
        self.pyboy.stop(save=False)

    def play(self, inputs: list[Input]) -> None:
        for number, (key, held, idle) in enumerate(inputs, 1):
            if key:
                self.pyboy.button_press(key)
                self._tick(held, draw=False)
                self.pyboy.button_release(key)
            self._tick(idle, draw=number == len(inputs))

    def walk(self, x: object, y: object, timing: KeyTiming) -> tuple[walking.Walk, list[Input]]:
        """How the walk went, and the inputs that would play it again."""
        goal = whole_number("x", x, -999, 999), whole_number("y", y, -999, 999)
        inputs: list[Input] = []

        def step(key: str) -> bytes:
            inputs.append(self._step(key, max(timing.release, _STEP_ENDS_WITHIN)))
            return self.state_memory()

        return walking.walk(self.state_memory(), goal, step), inputs

    def memory(self) -> bytes:
        self._copy(addresses.WORK_RAM)
        self._copy_background()
        return bytes(self._copied)

    def state_memory(self) -> bytes:
        """Like `memory`, but up to date only where `read_state` looks."""
        for region in addresses.READ_EACH_STEP:
            self._copy(region)
        memory = bytes(self._copied)
        if walkable_list(memory).stop > addresses.FIRST_BANK.stop:  # only in a changed game
            return self.memory()
        if not is_covered(memory):
            return memory
        self._copy_background()
        return bytes(self._copied)

    def screenshot(self) -> bytes:
        return self._camera.png(self.pyboy.screen.ndarray)

    def saved(self, step: int | None = None) -> bytes:
        return pack_state(self._emulator_state(), self.rom, step)

    def _emulator_state(self) -> bytes:
        stream = io.BytesIO()
        self.pyboy.save_state(stream)
        return stream.getvalue()

    def _tick(self, frames: int, draw: bool) -> None:
        if self.has_window:
            for _ in range(frames):
                self.pyboy.tick(1, True, self.has_sound)
        else:
            self.pyboy.tick(frames, draw, False)  # it draws only the last frame

    def _step(self, key: str, idle: int) -> Input:
        """Lets go as soon as the player moves, since a bicycle goes two squares while an ordinary press lasts."""
        memory, held = self.pyboy.memory, 0
        place = memory[addresses.Y : addresses.X + 1]
        self.pyboy.button_press(key)
        while held < _STEP_STARTS_WITHIN:
            self._tick(1, draw=False)
            held += 1
            if memory[addresses.WALK_COUNTER] or memory[addresses.Y : addresses.X + 1] != place:
                break
        self.pyboy.button_release(key)
        self._tick(idle, draw=True)
        return Input(key, held, idle)

    def _copy(self, region: slice) -> None:
        self._copied[region] = self.pyboy.memory[region]

    def _copy_background(self) -> None:
        self._copied[addresses.BACKGROUND] = self.pyboy.memory[0, addresses.BACKGROUND]
        scroll, _ = self.pyboy.screen.get_tilemap_position()
        self._copied[addresses.SCROLL_X], self._copied[addresses.SCROLL_Y] = scroll
