"""Walks to a square on the screen, a key at a time."""

from collections.abc import Callable
from typing import Literal

from typing_extensions import TypedDict

from vecbattle.red import addresses
from vecbattle.red.battle import is_in_battle
from vecbattle.red.terrain import COLUMNS, PLAYER, ROWS, Terrain, is_on_screen, shows_player
from vecbattle.red.text import shows_text

Outcome = Literal["arrived", "battle", "dialog", "new_map", "cutscene", "blocked"]
Coordinates = tuple[int, int]
_MOST_SURPRISES = 3
_REFUSALS = {
    "battle": "cannot walk during a battle",
    "dialog": "cannot walk while a dialog or a menu is open",
    "cutscene": "cannot walk while the game has control, or the player is not on the screen",
}


class Walk(TypedDict):
    outcome: Outcome
    keys: list[str]


def _place(memory: bytes) -> Coordinates:
    return memory[addresses.X], memory[addresses.Y]


def _interruption(memory: bytes) -> Outcome | None:
    if is_in_battle(memory) or memory[addresses.OPPONENT]:
        return "battle"
    if shows_text(memory):
        return "dialog"
    return "cutscene" if memory[addresses.IGNORED_KEYS] >> 4 or not shows_player(memory) else None  # the d-pad's bits


def _route(terrain: Terrain, goal: Coordinates) -> list[tuple[str, Coordinates]] | None:
    path = terrain.path(terrain.square_at(*goal))
    return None if path is None else [(key, terrain.coordinates_of(square)) for key, square in path]


def _first_route(memory: bytes, goal: Coordinates) -> list[tuple[str, Coordinates]]:
    if interruption := _interruption(memory):
        raise ValueError(_REFUSALS[interruption])
    terrain = Terrain(memory)
    square = terrain.square_at(*goal)
    if not is_on_screen(square):
        first, last = terrain.coordinates_of((0, 0)), terrain.coordinates_of((ROWS - 1, COLUMNS - 1))
        raise ValueError(f"{list(goal)} is not on the screen, which shows {list(first)} to {list(last)}")
    if square in terrain.people and square != PLAYER:
        raise ValueError(f"a person or an object is at {list(goal)}; walk to a square beside it")
    if (route := _route(terrain, goal)) is None:
        raise ValueError(f"no path on the screen leads to {list(goal)}")
    return route


def walk(memory: bytes, goal: Coordinates, step: Callable[[str], bytes]) -> Walk:
    """`step` moves one square and gives the memory after it. A goal that is out of reach raises before any step."""
    route, first_map, surprises = _first_route(memory, goal), memory[addresses.MAP], 0
    keys: list[str] = []
    while route:
        key, expected = route.pop(0)
        keys.append(key)
        memory = step(key)
        if outcome := "new_map" if memory[addresses.MAP] != first_map else _interruption(memory):
            return {"outcome": outcome, "keys": keys}
        if _place(memory) != expected:  # someone stepped in the way, or the floor moved the player
            surprises += 1
            route = (_route(Terrain(memory), goal) or []) if surprises < _MOST_SURPRISES else []
    return {"outcome": "arrived" if _place(memory) == goal else "blocked", "keys": keys}
