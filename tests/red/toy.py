"""A Game Boy program of our own that stands in for the game, and a scene for it. It holds nothing of Nintendo's.

Once a frame it reads the buttons. A direction moves the player one square, turns them and scrolls the picture. A writes
"HI!" on the first dialog line and B blanks it. On the square of a trap, it writes the trap's byte. All else is for a
test to write. The addresses are spelled out again here, so that a wrong one in the product shows.
"""

import io
import random
import warnings

from vecbattle.red import Game
from vecbattle.red.emulator import constants

FACING, X, Y, SCREEN = 0xC109, 0xD362, 0xD361, 0xC3A0
DIALOG, LUCK, TRAP, WALKABLE = SCREEN + 14 * 20 + 1, 0xD16B + 2, 0xDF00, 0x1000
INC, DEC = 0x34, 0x35
TILES = {".": 0x2C, "#": 0x0F, "v": 0x37, "~": 0x14, "c": 0x05, "f": 0x20}  # v is a ledge; c and f, two cave floors
FIELD = [".........."] * 9


def _at(address):
    return list(address.to_bytes(2, "little"))


def _store(address, value):
    return [0x3E, value, 0xEA, *_at(address)]  # ld a, value; ld [address], a


def _pressed(select, held):
    """Leave in b the buttons of one group that are down now and were up last frame."""
    read = [0x3E, select, 0xE0, 0x00, 0xF0, 0x00, 0xF0, 0x00, 0x2F, 0x4F]  # select the group; c = ~[joypad]
    return [*read, 0xF0, held, 0x2F, 0xA1, 0x47, 0x79, 0xE0, held]  # b = c & ~[held]; [held] = c


def _when(bit, body):
    return [0xCB, 0x40 + 8 * bit, 0x28, len(body), *body]  # bit n, b; jr z, past the body


def _say(tiles):
    return [byte for i, tile in enumerate(tiles) for byte in _store(DIALOG + i, tile)]


def _trap():
    write = [0x23, 0x5E, 0x23, 0x56, 0x23, 0x7E, 0x12]  # de = the address; [de] = the byte
    on_row = [0x23, 0xFA, *_at(Y), 0xBE, 0x20, len(write), *write]
    return [0x21, *_at(TRAP), 0xFA, *_at(X), 0xBE, 0x20, len(on_row), *on_row]


def _spin():
    """Counts until the next frame, in the first Pokémon's HP, and adds the timer. A cycle out of place then shows."""
    return [0xAF, 0xE0, 0x82, 0x21, *_at(LUCK), INC, 0xF0, 0x82, 0xA7, 0x28, 0xFA, 0xF0, 0x04, 0x86, 0x77]


def toy_rom(busy=False, title=b"POKEMON RED"):
    """It sleeps between frames, or if `busy` it never does."""
    setup = [0x31, 0xFE, 0xFF, *_store(0xFF80, 0), *_store(0xFF81, 0), *_store(X, 5), *_store(Y, 6)]
    setup += [*_store(0xFF47, 0xE4), *_store(0xFFFF, 1), *_store(0xFF40, 0x91), 0xFB]  # vblank and the screen on; ei
    loop = [*(_spin() if busy else [0x76, 0x00]), *_pressed(0x20, 0x80)]
    for bit, (address, step, facing) in enumerate([(X, INC, 12), (X, DEC, 8), (Y, DEC, 4), (Y, INC, 0)]):
        scroll = 0x43 if address == X else 0x42
        move = [0x21, *_at(address), step, 0xF0, scroll, 0xC6, 16 if step == INC else 240, 0xE0, scroll]
        loop += _when(bit, [*move, *_store(FACING, facing)])
    loop += [*_pressed(0x10, 0x81), *_when(0, _say([0x87, 0x88, 0xE7])), *_when(1, _say([0x7F] * 3)), *_trap()]
    code = [*setup, *loop, 0xC3, *_at(0x150 + len(setup))]
    rom = bytearray(0x8000)
    rom[0x40:0x47] = [0xF5, 0x3E, 0x01, 0xE0, 0x82, 0xF1, 0xD9]  # at vblank, set a flag
    rom[0x100:0x104] = [0x00, 0xC3, 0x50, 0x01]  # the entry point: jp 0x150
    rom[0x134 : 0x134 + len(title)] = title
    rom[0x14D] = (-sum(rom[0x134:0x14D]) - 25) & 0xFF
    rom[0x150 : 0x150 + len(code)] = code
    rom[WALKABLE : WALKABLE + 4] = [TILES["."], TILES["c"], TILES["f"], 0xFF]
    return bytes(rom)


def toy_game(rom, state=None, **options):
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*is not the English")
        return Game(rom, state, **options)


def poke(game, address, *values):
    for offset, value in enumerate(values):
        game.pyboy.memory[address + offset] = value


def encoded(text):
    return [constants.POKEMON_TEXT_ENCODING[letter] for letter in text]


def put_text(game, row, column, text):
    poke(game, SCREEN + 20 * row + column, *encoded(text))


def put_name(game, address, name):
    poke(game, address, *encoded(name), 0x50)


def put_trap(game, x, y, address, value):
    poke(game, TRAP, x, y, *_at(address), value)


def put_map(game, rows):
    """Nine rows of ten squares around the player, who is at (5, 6). S is a person on open ground."""
    poke(game, 0xC100, 1, *[0] * 255)
    poke(game, 0xD530, *_at(WALKABLE))
    poke(game, 0xD368, 20, 20)
    slot = 0
    for row, squares in enumerate(rows):
        for column, square in enumerate(squares):
            tile = TILES.get(square, TILES["."])
            for down, pair in enumerate([(0x01, 0x01), (tile, 0x01)]):  # only the lower left tile counts
                poke(game, SCREEN + 20 * (2 * row + down) + 2 * column, *pair)
                for right in (0, 1):
                    game.pyboy.memory[0, 0x9800 + 32 * (2 * row + down) + 2 * column + right] = pair[right]
            if square == "S":
                slot += 1
                poke(game, 0xC100 + 16 * slot, 7)
                poke(game, 0xC204 + 16 * slot, 6 + row, 5 + column)


def put_scene(game):
    """A game in its middle: a full party and bag, people about, and a picture of patterned tiles."""
    chance, wrapper = random.Random(0), game.pyboy.game_wrapper
    for address in range(0x8000, 0x8400):
        game.pyboy.memory[0, address] = chance.choice([0, 0, 0, 0xFF, 0x18, 0x3C, 0x81, 0xAA])
    for address in range(0x9800, 0x9C00):
        game.pyboy.memory[0, address] = chance.randrange(24)
    put_name(game, 0xD158, "RED")
    put_name(game, 0xD34A, "BLUE")
    for level, species in enumerate(["PIKACHU", "IVYSAUR", "PIDGEY", "GEODUDE", "ABRA", "NIDORAN_F"], 20):
        wrapper.add_pokemon(species, level, moves=["TACKLE", "GROWL", "THUNDERSHOCK", "DOUBLESLAP"])
    wrapper.set_inventory(dict.fromkeys(range(1, 21), 3))
    wrapper.set_money(3000)
    put_map(game, ["##########", "#S........", "#.........", "#...###...", *["#........S"] * 4, "##########"])
    game.wait(2)


def bare_state(game):
    """As PyBoy itself saves it."""
    game.pyboy.save_state(stream := io.BytesIO())
    return stream.getvalue()
