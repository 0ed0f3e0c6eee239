"""Showdown sends a player who rejoins the whole log, and then the latest request alone."""

import numpy as np
import pytest

from tests.view.record import showdown_text
from tests.view.test_observer import DUMMY, observed, opening_text, started
from vecbattle import Observer
from vecbattle.dex.ids import Move
from vecbattle.view import observation_layout


def sent_again(observer):
    lines = observer.text.split("\n")
    requests = [line for line in lines if line.startswith("|request|")]
    return "\n".join(["|init|battle", *(line for line in lines if line not in requests), requests[-1]])


def decisions(format_id):
    observer = Observer(format_id)
    for line in showdown_text(format_id).split("\n"):
        observer.feed(line)
        if line.startswith("|request|") and observer.to_act:
            yield observer


def test_a_new_observer_sees_what_one_that_never_left_sees():
    turns = []
    for observer in decisions("gen9randombattle"):
        late = Observer()
        late.feed(sent_again(observer))
        assert np.array_equal(late.observation("ids"), observer.observation("ids"))
        assert np.array_equal(late.mask, observer.mask)
        turns.append(late.turn)
    assert turns[-1] > 10


def test_picked_pokemon_keep_their_numbers():
    layout = observation_layout("gen9vgc2025regi", "ids")
    for observer in decisions("gen9vgc2025regi"):
        late = Observer("gen9vgc2025regi")
        late.feed(sent_again(observer))
        assert np.array_equal(late.mask, observer.mask)
        seen, expected = late.observation("ids"), observer.observation("ids")
        for member in (f"team.{index}" for index in range(6)):
            if expected[layout.slices[f"{member}.plays"]].all():
                assert np.array_equal(seen[layout.slices[member]], expected[layout.slices[member]])
    assert observer.turn > 2


def test_the_same_observer_keeps_the_pp_that_only_requests_showed():
    own = "Blissey|||NaturalCure|Splash|||F||||]Chansey|||NaturalCure|Splash|||F||||"
    game = started(own, "Gengar|||Levitate|Spite,Splash|||M|,,,,,0||1|")
    game.play(("move splash", "move spite"), ("switch 2", "move splash"))
    before = game.observer.observation("ids")
    game.observer.feed(sent_again(game.observer))
    assert game["team.0.pp_spent.0"] == 5 and np.array_equal(game.observer.observation("ids"), before)


def test_an_illusion_of_ones_own_is_seen_through():
    own = f"Chansey|||NaturalCure|Splash|||F||||]Zoroark|||Illusion|Splash|||M||||]Mew|||Pressure|Splash|||||||]{DUMMY}"
    game = started(own, DUMMY, "gen9randombattle")
    game.play(*((choice, "move splash") for choice in ("switch 2", "move 1", "switch 3", "switch 4", "switch 2")))
    late = Observer()
    late.feed(sent_again(game.observer))
    assert np.array_equal(late.observation("ids"), game.observer.observation("ids"))


def test_a_hidden_room_is_the_same_battle():
    start, _, rest = opening_text().partition("|turn|3\n")
    room, hidden = ">battle-gen9randombattle-1", "battle-gen9randombattle-1-0a1bpw"
    messages = [f"{room}\n{start}", f"{room}\n|noinit|rename|{hidden}|A vs. B", f">{hidden}\n|turn|3\n{rest}"]
    assert observed(*messages) == observed(opening_text())


def test_an_unreadable_request_withdraws_the_one_before():
    observer = next(decisions("gen9randombattle"))
    with pytest.raises(ValueError, match="cannot read"):
        observer.feed('|request|{"side":{"id":"p1","pokemon":[]}}')
    assert not observer.to_act and np.flatnonzero(observer.mask).tolist() == [0]


def test_moves_that_a_request_names_with_their_power():
    game = started("Blissey|||NaturalCure|Splash,Tackle,Pound|||F||||", DUMMY)
    request = game.observer.text.rpartition("\n|request|")[2].partition("\n")[0]
    named = request.replace('["splash","tackle","pound"]', '["return102","frustration1","hiddenpowerdark60"]')
    game.observer.feed(f"|request|{named}")
    assert game["team.0.moves"] == [Move.RETURN, Move.FRUSTRATION, Move.HIDDEN_POWER, 0]
