import json

import numpy as np
import pytest

from tests.view.record import showdown_text
from vecbattle import Observer
from vecbattle.compat.verify.observations import told_to
from vecbattle.dex.ids import FIRST_ABILITY, FIRST_ITEM, FIRST_SPECIES, Ability, Item, Move, Species, Type
from vecbattle.protocol.simulator import Simulator
from vecbattle.tracking.state import UNKNOWN_ABILITY, UNKNOWN_ITEM, UNKNOWN_MOVE, SideCondition, Volatile
from vecbattle.view import observation_layout

DUMMY = "Blissey|||NaturalCure|Splash,KnockOff,Taunt,SeismicToss|||F||||"


class Game:
    """A battle that p1's Observer follows from the simulator's whole output."""

    def __init__(self, own, foe, format_id="gen9customgame"):
        self.simulator, self.observer = Simulator(), Observer(format_id, "p1")
        self.layout, self.messages = observation_layout(format_id, "ids"), []
        players = {side: {"name": side, "team": team} for side, team in (("p1", own), ("p2", foe))}
        self.write(">start " + json.dumps({"formatid": format_id, "seed": [1, 2, 3, 4], **players}))

    def write(self, line):
        for message in self.simulator.write(line):
            assert "|error|" not in message
            self.messages.append(message)
            self.observer.feed(message)

    def play(self, *turns):
        for own, foe in turns:
            for side, choice in (("p1", own), ("p2", foe)):
                if choice:
                    self.write(f">{side} {choice}")
        return self

    def __getitem__(self, name):
        values = self.observer.observation("ids")[self.layout.slices[name]].tolist()
        return values[0] if len(values) == 1 else values


def started(own, foe, format_id="gen9customgame"):
    return Game(own, foe, format_id).play(("default", "default"))


def test_unknown_is_apart_from_none():
    game = started(DUMMY, "Snorlax||ChoiceBand|ThickFat|Splash|||M||||")
    assert (game["foes.0.item"], game["foes.0.ability"]) == (UNKNOWN_ITEM - FIRST_ITEM, UNKNOWN_ABILITY - FIRST_ABILITY)
    game.play(("move knockoff", "move 1"))
    assert game["foes.0.item"] == 0
    assert game["foes.0.moves"] == [Move.SPLASH, *[UNKNOWN_MOVE] * 3]
    assert (game["foes.0.pp_spent.0"], game["field.first_to_act"], game["foes.1.species"]) == (1, 1, 0)


def test_called_and_borrowed_moves_are_not_the_foes_own():
    game = started(DUMMY, "Ditto|||Limber|Copycat,Transform|||||||")
    game.play(("move splash", "move copycat"), ("move splash", "move transform"), ("move splash", "move seismictoss"))
    assert game["foes.0.moves"] == [Move.COPYCAT, Move.TRANSFORM, UNKNOWN_MOVE, UNKNOWN_MOVE]
    assert game["slots.0.foe.species"] == Species.BLISSEY - FIRST_SPECIES


def test_a_broken_illusion_takes_what_was_learnt_with_it():
    game = started(DUMMY, "Zoroark||LifeOrb|Illusion|Snarl|||M||||]Garchomp|||RoughSkin|Splash|||M||||", "gen9ou")
    game.play(("move splash", "move 1"))
    assert (game["slots.0.foe.member"], game["foes.1.moves.0"]) == (2, Move.SNARL)
    game.play(("move seismictoss", "move 1"))
    assert (game["slots.0.foe.member"], game["foes.0.moves.0"], game["foes.0.pp_spent.0"]) == (1, Move.SNARL, 2)
    assert game["foes.0.item"] == Item.LIFE_ORB - FIRST_ITEM
    assert game["foes.0.ability"] == Ability.ILLUSION - FIRST_ABILITY
    assert (game["foes.1.hp"], game["foes.1.moves.0"], game["foes.1.appeared"]) == (100, UNKNOWN_MOVE, 0)


def test_clocks_count_the_turns_elapsed():
    game = started(DUMMY, "Pelipper|||Drizzle|Reflect,Surf|||M||||")
    game.play(("move splash", "move reflect"), ("move taunt", "move surf"))
    assert (game["field.weather_clock"], game[f"foe_side.conditions.{SideCondition.REFLECT:d}"]) == (3, 3)
    assert game[f"slots.0.foe.volatiles.{Volatile.TAUNT:d}"] == 2


def test_benched_pp_is_remembered_from_earlier_requests():
    game = started(f"{DUMMY}]Chansey|||NaturalCure|Splash|||F||||", "Weavile|||Pressure|Splash|||M||||")
    game.play(("move seismictoss", "move 1"), ("switch 2", "move 1"))
    assert (game["team.0.pp_spent"], game["slots.0.own.member"]) == ([0, 0, 0, 2], 2)


def test_team_sheets_and_picks():
    foe = "]".join(
        f"{name}||Leftovers|Pressure|Splash,Tackle||||||50|,,,,,Fire" for name in ("Urshifu-Rapid-Strike", "Mew")
    )
    own = "]".join(
        f"{name}|||Pressure|Splash||||||50|" for name in ("Mew", "Ditto", "Eevee", "Gengar", "Lapras", "Muk")
    )
    game = Game(own, foe, "gen9vgc2025regi")
    assert game["foes.0.species"] == Species.URSHIFU - FIRST_SPECIES
    game.write(">show-openteamsheets")
    assert game["foes.0.species"] == Species.URSHIFU_RAPID_STRIKE - FIRST_SPECIES
    assert (game["foes.1.moves"], game["foes.1.tera_type"]) == ([Move.SPLASH, Move.TACKLE, 0, 0], Type.FIRE)
    assert game.observer.choice([6, 2]) is None
    assert (game["team.5.pick"], game["team.1.pick"]) == (1, 2)
    assert np.flatnonzero(game.observer.second_mask(1)).tolist() == [3, 4, 5]
    assert game.observer.choice([1, 4]) == "team 6214"


def test_its_text_is_what_the_player_was_sent():
    game = started(DUMMY, DUMMY, "gen9ou").play(("move 4", "move 4"))
    turn = game.observer.text.split("|turn|1")[1]
    assert "|-damage|p1a: Blissey|551/651" in turn and "|-damage|p2a: Blissey|85/100" in turn
    assert turn == told_to("p1", game.messages).split("|turn|1")[1].replace("\n\n", "\n")


def opening_text():
    return showdown_text("gen9randombattle").partition("|turn|9\n")[0]


def observed(*texts):
    observer = Observer()
    for text in texts:
        observer.feed(text)
    return observer.observation().tobytes(), observer.observation("ids").tobytes(), observer.mask.tobytes()


def test_a_servers_chatter_changes_nothing():
    noise = [
        "|c|☆Eve||faint|p1a: X",
        "|inactive|Time left: 150 sec",
        "|j| Eve",
        "|-zpower|p1a: X",
        "plain",
        "|request|",
    ]
    lines = opening_text().split("\n")
    chunks = ["\ufeff>battle-gen9randombattle-1\r\n|init|battle\r\n"]
    for number, line in enumerate(lines):
        chunks.append(f">battle-gen9randombattle-1\r\n{noise[number % len(noise)]}\r\n{line}\r\n")
        chunks.append(">battle-gen9randombattle-2\n|-weather|RainDance")
    assert observed(*chunks) == observed(opening_text())


def test_a_log_sent_again_after_a_reconnection_is_not_counted_twice():
    assert observed(opening_text(), "|init|battle\n" + opening_text()) == observed(opening_text())


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("|switch|p2a: X|Missingno2, L5|100/100", "not a species"),
        ("|-damage|p2a: X|101/100", "not a Pokémon's health"),
        ("|-damage|p2b: X|1/100", "not a Pokémon of this battle"),
        ("|switch|p2a: X", "cut short"),
        ("|gametype|doubles", "is a singles format"),
        ("|request|{", "cannot read the line"),
        ('|request|{"side":{"id":"p2","pokemon":[]}}', "earlier requests were for p1"),
        ('|request|{"side":{"id":"p1","pokemon":[{"ident":"p1: Who"}]}}', "not in the team before"),
        pytest.param("|request|" + "[" * 50_000, "nested too deeply", id="deep"),
    ],
)
def test_a_broken_line_is_refused_and_the_rest_is_read(line, reason):
    observer, (start, _, rest) = Observer(), opening_text().partition("|turn|3\n")
    with pytest.raises(ValueError, match=reason):
        observer.feed(f"{start}{line}\n|turn|3\n{rest}")
    assert observer.observation().tobytes() == observed(opening_text())[0]


def test_misuse_is_explained():
    observer = Observer()
    with pytest.raises(ValueError, match="has been fed yet"):
        observer.observation()
    with pytest.raises(TypeError, match="not bytes"):
        observer.feed(b"|turn|1")
    observer.feed(showdown_text("gen9randombattle").partition("|turn|2\n")[0])
    for action, reason in ((10, "the mask allows"), (1.5, "one integer"), ([6, 6], "one integer"), (-1, "/forfeit")):
        with pytest.raises(ValueError, match=reason):
            observer.choice(action)
    with pytest.raises(ValueError, match="not 'full'"):
        observer.observation("full")
    with pytest.raises(ValueError, match="no second slot"):
        observer.second_mask(0)
    observer.feed("|win|Player 1")
    assert observer.done and not observer.to_act and np.flatnonzero(observer.mask).tolist() == [0]
