import io
import os
import pickle
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from tests.red.toy import FIELD, SCREEN, X, bare_state, poke, put_map, put_trap, toy_game, toy_rom
from vecbattle.red import KEYS, Game
from vecbattle.red.emulator import PyBoy


def test_keys_are_pressed_one_after_another(game):
    start = game.pyboy.frame_count
    game.press("up", "up", "RIGHT", "a")
    state = game.state()
    assert (state["coordinates"], state["dialog"], "→" in state["collision_map"][:130]) == ([6, 4], "HI!", True)
    game.wait(7)
    assert game.pyboy.frame_count - start == 4 * 130 + 7
    with pytest.raises(ValueError, match="unknown key 'north'"):
        game.press("b", "north")
    assert game.state() == state


def test_a_screenshot_is_the_screen_doubled(game):
    image = Image.open(io.BytesIO(game.screenshot()))
    assert (image.size, image.mode) == ((320, 288), "RGBA")
    assert np.array_equal(image, game.pyboy.screen.image.resize((320, 288), Image.Resampling.NEAREST))
    assert len(np.unique(game.screen().reshape(-1, 3), axis=0)) == 4


def test_a_loaded_game_goes_on_as_the_saved_one_does(busy_folder, tmp_path):
    with toy_game(busy_folder / "toy.gb", busy_folder / "sessions/scene.state", release_frames=7) as game:
        game.press("left")
        game.save(tmp_path / "here.state")
        runs = []
        for _ in range(2):
            game.press(*KEYS)
            runs.append((game.memory(), game.screenshot(), game.save()))
            game.load(tmp_path / "here.state")
    assert runs[0] == runs[1]


@pytest.mark.parametrize("colour", [False, True])
def test_states_pass_to_and_from_bare_pyboy(game, colour):
    pyboy = PyBoy(io.BytesIO(toy_rom()), window="null", cgb=colour)
    pyboy.tick(200, False, False)
    pyboy.memory[X] = 77
    pyboy.save_state(stream := io.BytesIO())
    game.load(stream.getvalue())
    game.press("right")
    pyboy.load_state(io.BytesIO(game.save()))
    assert pyboy.memory[X] == game.state()["coordinates"][0] == 78


class MakesAFolder:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.mkdir, (self.path,)


def test_a_damaged_state_changes_nothing(game, tmp_path):
    good, bare = game.save(), bare_state(game)
    flipped = good[:5000] + bytes([good[5000] ^ 1]) + good[5001:]
    pickled = pickle.dumps(MakesAFolder(tmp_path / "unpickled"))
    for damaged in (b"", good[:-1], good[:9000], flipped, bare + b"x", bytes(len(bare)), pickled, bytes(2**21)):
        with pytest.raises(ValueError, match="the state is damaged"):
            game.load(damaged)
    assert game.save() == good and not (tmp_path / "unpickled").exists()


def test_a_state_from_another_rom_is_refused(game, busy_folder):
    with pytest.raises(ValueError, match="from another ROM"):
        game.load(busy_folder / "sessions/scene.state")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "wrong size"),
        (toy_rom()[:-1], "wrong size"),
        (bytes(0x8000), "checksum"),
        (b"PK\3\4" + bytes(99), "zip archive"),
        (toy_rom(title=b"TETRIS"), "is 'TETRIS', not Pokémon Red"),
    ],
    ids=range(5),
)
def test_a_wrong_rom_is_refused(tmp_path, content, cause):
    (tmp_path / "game.gb").write_bytes(content)
    with pytest.raises(ValueError, match=cause):
        Game(tmp_path / "game.gb")


def test_another_release_is_played_with_a_warning_and_nothing_is_written_beside_it(tmp_path):
    (tmp_path / "game.gb").write_bytes(toy_rom())
    with pytest.warns(UserWarning, match="not the English Pokémon Red"), Game(tmp_path / "game.gb") as game:
        assert game.pyboy.frame_count == 3600
    assert os.listdir(tmp_path) == ["game.gb"]


def test_a_walk_goes_round_walls_and_people(game):
    put_map(game, ["..........", "..........", "..........", "...S###...", *FIELD[:5]])
    assert game.walk_to(5, 6) == {"outcome": "arrived", "keys": []}
    walk = game.walk_to(5, 4)
    assert walk == {"outcome": "arrived", "keys": ["left", "left", "up", "up", "right", "right"]}
    assert game.state()["coordinates"] == [5, 4]


def test_a_walk_avoids_stairs_that_are_not_its_goal(game):
    put_map(game, FIELD)
    poke(game, 0xD3AE, 1, 6, 6, 0, 0)
    assert game.walk_to(7, 6)["keys"] == ["up", "right", "right", "down"]
    assert game.walk_to(6, 6)["keys"] == ["left"]


def test_a_walk_jumps_down_a_ledge_and_never_up(game):
    put_map(game, [*FIELD[:3], "v" * 10, FIELD[0], "v" * 10, *FIELD[:3]])
    with pytest.raises(ValueError, match="no path"):
        game.walk_to(5, 4)
    put_trap(game, 5, 7, 0xD361, 8)  # the jump
    assert game.walk_to(5, 9) == {"outcome": "arrived", "keys": ["down", "down"]}


@pytest.mark.parametrize(
    ("address", "value", "outcome"),
    [
        (0xD057, 1, "battle"),
        (0xD059, 201, "battle"),
        (SCREEN + 20 * 12, 0x79, "dialog"),
        (0xD35E, 12, "new_map"),
        (0xCD6B, 0xF0, "cutscene"),
    ],
)
def test_a_walk_stops_when_something_happens(game, address, value, outcome):
    put_map(game, FIELD)
    put_trap(game, 7, 6, address, value)
    assert game.walk_to(10, 6) == {"outcome": outcome, "keys": ["right", "right"]}
    assert game.state()["coordinates"] == [7, 6]
    if outcome != "new_map":
        with pytest.raises(ValueError, match="cannot walk"):
            game.walk_to(8, 6)


def test_a_walk_gives_up_where_it_cannot_get_on(game):
    put_map(game, FIELD)
    put_trap(game, 7, 6, X, 6)
    assert game.walk_to(9, 6) == {"outcome": "blocked", "keys": ["right"] * 4}


@pytest.mark.parametrize(("x", "y", "cause"), [(11, 6, "not on the screen"), (2, 3, "a person"), (5, 5, "no path")])
def test_a_walk_that_cannot_be_made_presses_nothing(game, x, y, cause):
    start = game.pyboy.frame_count
    with pytest.raises(ValueError, match=cause):
        game.walk_to(x, y)
    assert game.pyboy.frame_count == start


def test_without_the_extra_everything_says_how_to_install_it():
    script = """
import sys
sys.modules["pyboy"] = None
import vecbattle, vecbattle.cli
assert not [name for name in sys.modules if name.startswith(("vecbattle.red", "fastapi"))]
import vecbattle.red, gymnasium
from click.testing import CliRunner
told = [CliRunner().invoke(vecbattle.cli.main, ["red", *words]).output for words in (["serve"], ["report", "."])]
for use in (lambda: vecbattle.red.Game, lambda: gymnasium.make("vecbattle/Red-v0", rom="")):
    try:
        use()
    except ImportError as error:
        told.append(str(error))
assert len(told) == 4 and all("pip install 'vecbattle[red]'" in each for each in told), told
"""
    subprocess.run([sys.executable, "-c", script], check=True)
