"""The names of the game's ids, in capitals. Most come from PyBoy's tables."""

from vecbattle.red.emulator import constants

# The tables add a suffix where two of the game's constants would have one name.
_WITHOUT_SUFFIX = {
    "PSYCHIC_M": "PSYCHIC",
    "PSYCHIC_TR": "PSYCHIC",
    "RIVAL1": "RIVAL",
    "RIVAL2": "RIVAL",
    "RIVAL3": "RIVAL",
}


def _by_id(ids: dict[str, int]) -> tuple[str, ...]:
    """A name for every byte, since memory holds leftovers before a game begins."""
    known = {number: _WITHOUT_SUFFIX.get(name, name).upper().replace("_", " ") for name, number in ids.items()}
    return tuple(known.get(number, f"UNKNOWN_{number:02X}") for number in range(256))


_MACHINES = {f"HM{n:02}": 0xC3 + n for n in range(1, 6)} | {f"TM{n:02}": 0xC8 + n for n in range(1, 51)}

MAPS = _by_id(constants.MAPS)
SPECIES = _by_id({name: number for name, number in constants.POKEMON_SPECIES.items() if number})
MOVES = _by_id(constants.POKEMON_MOVES)
ITEMS = _by_id(constants.ITEMS | _MACHINES)
TRAINERS = _by_id(constants.TRAINER_CLASSES)
TYPES = _by_id({
    "NORMAL": 0, "FIGHTING": 1, "FLYING": 2, "POISON": 3, "GROUND": 4, "ROCK": 5, "BUG": 7, "GHOST": 8,
    "FIRE": 20, "WATER": 21, "GRASS": 22, "ELECTRIC": 23, "PSYCHIC": 24, "ICE": 25, "DRAGON": 26,
})  # fmt: skip
