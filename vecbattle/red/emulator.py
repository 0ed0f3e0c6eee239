"""The one place that imports PyBoy, and starts it."""

import io
import warnings

from vecbattle.red.extra import require_extra

require_extra()
with warnings.catch_warnings():
    warnings.filterwarnings("ignore", "Using SDL2 binaries")
    from pyboy import PyBoy
    from pyboy.plugins import game_wrapper_pokemon_gen1_constants as constants
    from pyboy.utils import PyBoyException

__all__ = ["PyBoy", "constants", "start_emulator"]

_WINDOW_SPEED = 5  # times real time


def _is_in_colour(state: bytes) -> bool:
    """PyBoy loads a state only in the mode that saved it. The flag moved by a byte in version 16 of its format."""
    return state[5 if state[0] >= 16 else 4] != 0 if len(state) > 5 and state[0] >= 8 else False


def start_emulator(rom: bytes, state: bytes | None = None, *, window: bool = False, sound: bool = False) -> PyBoy:
    """A new emulator, just switched on or in a saved state. Given bytes, PyBoy touches no file beside the ROM."""
    try:
        pyboy = PyBoy(
            io.BytesIO(rom),
            window="SDL2" if window else "null",
            sound_emulated=window and sound,
            cgb=state is None or _is_in_colour(state),
            log_level="CRITICAL",
        )
    except (PyBoyException, LookupError) as error:
        raise ValueError(f"PyBoy cannot {'open a window' if window else 'run the ROM'}: {error}") from None
    pyboy.set_emulation_speed(_WINDOW_SPEED if window else 0)
    if state is not None:
        stream = io.BytesIO(state)
        try:
            pyboy.load_state(stream)
            if stream.read(1):
                raise ValueError("it goes on past its end")
        except Exception as error:  # what junk makes PyBoy raise depends on the junk
            pyboy.stop(save=False)
            raise ValueError(f"the state is damaged, or is not PyBoy's for this game ({error})") from None
    return pyboy
