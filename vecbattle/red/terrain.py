"""The squares on the screen: which are open, where a key leads, and paths between them."""

from collections import deque

from vecbattle.red import addresses
from vecbattle.red.battle import is_in_battle

Square = tuple[int, int]  # a row and a column of the screen
ROWS, COLUMNS = 9, 10
PLAYER: Square = (4, 4)
DIRECTIONS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}

_ARROWS = {0: "↓", 4: "↑", 8: "←", 12: "→"}
_EDGE = f"+{'-' * COLUMNS}+"
_LEGEND = "Legend:\n█ - blocked\n· - open\nS - a person or an object\n↑ ↓ ← → - the player, facing that way"
_OFF_SCREEN = 0xFF
_FIRST_TEXT_TILE = 0x60
_MAP_TILES = bytes(range(_FIRST_TEXT_TILE))
_MOST_WALKABLE = 64
_SURFING = 2
_WATER = b"\x14\x32\x48"
_OVERWORLD, _FOREST, _CAVERN = 0, 3, 17
# By tileset, a tile and those that cannot be stepped to or from it. That is how the game has two heights of floor.
_CLIFFS_ON_LAND = {_CAVERN: (0x05, b"\x20\x21\x2a\x41"), _FOREST: (0x2E, b"\x20\x30\x52\x55\x56\x5e\x5f")}
_CLIFFS_ON_WATER = {_CAVERN: (0x05, b"\x14"), _FOREST: (0x2E, b"\x14\x48")}
# The tile to stand on, and the ledge to jump.
_LEDGES = {
    "up": (),
    "down": ((0x2C, 0x37), (0x39, 0x36), (0x39, 0x37)),
    "left": ((0x2C, 0x27), (0x39, 0x27)),
    "right": ((0x2C, 0x0D), (0x2C, 0x1D), (0x39, 0x0D)),
}


def is_on_screen(square: Square) -> bool:
    return 0 <= square[0] < ROWS and 0 <= square[1] < COLUMNS


def walkable_list(memory: bytes) -> slice:
    start = int.from_bytes(memory[addresses.WALKABLE_POINTER : addresses.WALKABLE_POINTER + 2], "little")
    return slice(start, min(start + _MOST_WALKABLE, addresses.SIZE))


def _row_of_tiles(memory: bytes, row: int) -> bytes:
    """The game judges a square by its lower left tile. Under a text box, that is still in the background layer."""
    start = addresses.SCREEN + (2 * row + 1) * addresses.SCREEN_WIDTH
    tiles = memory[start : start + addresses.SCREEN_WIDTH : 2]
    if not tiles.translate(None, _MAP_TILES):
        return tiles
    start = addresses.BACKGROUND.start + 32 * ((memory[addresses.SCROLL_Y] // 8 + 2 * row + 1) % 32)
    behind = (2 * memory[start : start + 32])[memory[addresses.SCROLL_X] // 8 :: 2]
    return bytes(tile if tile < _FIRST_TEXT_TILE else under for tile, under in zip(tiles, behind, strict=False))


def is_covered(memory: bytes) -> bool:
    """Whether reading the terrain needs the background layer."""
    return shows_player(memory) and bool(memory[addresses.SCREEN_TILES].translate(None, _MAP_TILES))


def _is_shown(memory: bytes, slot: int) -> bool:
    looks = addresses.SPRITE_LOOKS + slot * addresses.SPRITE_SIZE
    return memory[looks] != 0 and memory[looks + 2] != _OFF_SCREEN


def shows_player(memory: bytes) -> bool:
    """A menu that fills the screen covers the player's square."""
    tile = memory[addresses.SCREEN + (2 * PLAYER[0] + 1) * addresses.SCREEN_WIDTH + 2 * PLAYER[1]]
    return not is_in_battle(memory) and _is_shown(memory, 0) and tile < _FIRST_TEXT_TILE


class Terrain:
    def __init__(self, memory: bytes) -> None:
        self._memory = memory
        self._x, self._y = memory[addresses.X], memory[addresses.Y]
        self._tiles = [_row_of_tiles(memory, row) for row in range(ROWS)]
        self._tileset = memory[addresses.TILESET]
        is_surfing = memory[addresses.TRAVEL_MODE] == _SURFING
        self._open = memory[walkable_list(memory)].partition(b"\xff")[0] + (_WATER if is_surfing else b"")
        self._cliff = (_CLIFFS_ON_WATER if is_surfing else _CLIFFS_ON_LAND).get(self._tileset, (0, b""))
        places = (
            addresses.SPRITE_PLACES + slot * addresses.SPRITE_SIZE
            for slot in range(1, addresses.SPRITE_COUNT)
            if _is_shown(memory, slot)
        )
        self.people = {self.square_at(memory[place + 5] - 4, memory[place + 4] - 4) for place in places}
        warps = range(addresses.WARPS, addresses.WARPS + 4 * min(memory[addresses.WARP_COUNT], addresses.MOST_WARPS), 4)
        self._warps = {self.square_at(memory[warp + 1], memory[warp]) for warp in warps}

    def square_at(self, x: int, y: int) -> Square:
        return y - self._y + PLAYER[0], x - self._x + PLAYER[1]

    def coordinates_of(self, square: Square) -> tuple[int, int]:
        return square[1] - PLAYER[1] + self._x, square[0] - PLAYER[0] + self._y

    def _is_on_map(self, square: Square) -> bool:
        x, y = self.coordinates_of(square)
        return 0 <= x < 2 * self._memory[addresses.MAP_WIDTH] and 0 <= y < 2 * self._memory[addresses.MAP_HEIGHT]

    def after(self, square: Square, key: str) -> Square | None:
        """Where a direction leads from a square, or None if the way is shut or leaves the screen."""
        down, right = DIRECTIONS[key]
        ahead = square[0] + down, square[1] + right
        if not is_on_screen(ahead) or ahead in self.people:
            return None
        here, there = self._tiles[square[0]][square[1]], self._tiles[ahead[0]][ahead[1]]
        if self._tileset == _OVERWORLD and (here, there) in _LEDGES[key]:
            landing = ahead[0] + down, ahead[1] + right
            return landing if is_on_screen(landing) else None
        if square in self._warps and not self._is_on_map(ahead):  # from a doormat, the way out is into the wall
            return ahead
        floor, others = self._cliff
        is_cliff = (here == floor and there in others) or (there == floor and here in others)
        return ahead if there in self._open and not is_cliff else None

    def valid_moves(self) -> list[str]:
        return [key for key in DIRECTIONS if self.after(PLAYER, key)]

    def path(self, goal: Square) -> list[tuple[str, Square]] | None:
        """The fewest keys, each with the square it leads to. It crosses doors and stairs only if it must."""
        return self._search(goal, self._warps - {goal}) or self._search(goal, set())

    def _search(self, goal: Square, avoided: set[Square]) -> list[tuple[str, Square]] | None:
        paths: dict[Square, list[tuple[str, Square]]] = {PLAYER: []}
        queue = deque([PLAYER])
        while queue and goal not in paths:
            square = queue.popleft()
            for key in DIRECTIONS:
                reached = self.after(square, key)
                if reached and reached not in paths and reached not in avoided:
                    paths[reached] = [*paths[square], (key, reached)]
                    queue.append(reached)
        return paths.get(goal)

    def drawing(self) -> str:
        rows = [["·" if tile in self._open else "█" for tile in tiles] for tiles in self._tiles]
        for row, column in filter(is_on_screen, self.people):
            rows[row][column] = "S"
        rows[PLAYER[0]][PLAYER[1]] = _ARROWS[self._memory[addresses.FACING] & 12]
        return "\n".join([_EDGE, *(f"|{''.join(row)}|" for row in rows), _EDGE, "", _LEGEND])
