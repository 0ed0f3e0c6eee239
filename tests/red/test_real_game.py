"""Runs only when VECBATTLE_RED_ROM names your own English Pokémon Red. The project has never run it."""

import os

import pytest

from vecbattle.red import Game

ROM = os.environ.get("VECBATTLE_RED_ROM")
pytestmark = pytest.mark.skipif(not ROM, reason="needs VECBATTLE_RED_ROM, the path of your own ROM")


def press_until(game, key, is_done):
    for _ in range(200):
        if is_done(state := game.state()):
            return state
        game.press(key)
    pytest.fail(f"stuck at {state}")


def shows(text):
    return lambda state: text in (state["dialog"] or "")


def test_from_the_title_to_pallet_town():
    with Game(ROM) as game:
        assert press_until(game, "start", shows("NEW GAME"))["player_name"] == "Not yet set"
        for _ in ("the player", "the rival"):
            press_until(game, "a", shows("NEW NAME"))
            game.press("down", "a", "a")
        press_until(game, "b", lambda state: state["valid_moves"] and not state["dialog"])
        game.wait(300)
        state = game.state()
        assert (state["player_name"], state["rival_name"], state["money"]) == ("RED", "BLUE", 3000)
        assert (state["location"], state["coordinates"], state["pokemons"]) == ("REDS HOUSE 2F", [3, 6], [])

        saved, runs = game.save(), []
        for _ in range(2):
            game.press("start", "down", "b", "right")
            runs.append((game.memory(), game.screenshot()))
            game.load(saved)
        assert runs[0] == runs[1]

        assert game.walk_to(5, 3)["outcome"] == "arrived"
        assert game.walk_to(7, 1)["outcome"] == "new_map"
        assert game.state()["location"] == "REDS HOUSE 1F"
        assert game.walk_to(6, 5)["outcome"] == "arrived"
        assert game.walk_to(3, 8)["outcome"] == "new_map"
        assert game.state()["location"] == "PALLET TOWN"
