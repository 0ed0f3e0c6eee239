import json
import random
import re

import pytest

from tests.replay.logs import battle, final_state, members, simulator_output, story, words
from vecbattle.dex.ids import NAMES
from vecbattle.protocol.logs import read_log
from vecbattle.protocol.reading_lines import parse_health, split_line
from vecbattle.replay.cards import snapshot
from vecbattle.replay.scene import Scene

FORMATS = ["gen9randombattle", "gen9randomdoublesbattle", "gen9ou", "gen9vgc2025regi"]
LEADS = ["|start", "|switch|p1a: Sparky|Pikachu|100/100", "|switch|p2a: Mew|Mew|100/100", "|turn|1"]


@pytest.mark.parametrize("format", FORMATS)
def test_the_active_pokemon_match_each_request(format):
    compared = 0
    for index in range(8):
        scene, output = Scene(), simulator_output(battle(format, index, "random").input_log(0))
        for message in output.split("\n\n") if "illusion" not in output else ():
            if message.startswith("update"):
                for line in re.sub(r"\|split\|p.\n(.*)\n.*", r"\1", message).split("\n")[1:]:
                    scene.apply(split_line(line))
            elif '|request|{"active"' in message:
                side = json.loads(message.partition("|request|")[2])["side"]
                team = members(snapshot(scene), int(side["id"] == "p2"))
                for slot, entry in enumerate(side["pokemon"][: scene.view.slots]):
                    member = next(each for each in team if each["slot"] == slot)
                    hp, _, status = parse_health(entry["condition"])
                    assert (member["name"], member["hp"], member["status"]) == (entry["ident"][4:], hp, NAMES[status])
                    compared += 1
    assert compared > 150


@pytest.mark.parametrize("format", FORMATS)
def test_the_loser_ends_on_no_hp_and_every_move_is_told(format):
    played = battle(format)
    log = played.log(0, "spectator")
    shares, told = story(log)["beats"][-1]["hp"], words(log)
    assert shares[1 - played.winner[0]] == 0 < shares[played.winner[0]]
    assert told[-1] == f"Player {played.winner[0] + 1} wins."
    assert sum(" uses " in sentence for sentence in told) == log.count("\n|move|")
    assert sum(sentence.endswith(" faints.") for sentence in told) == log.count("\n|faint|")


def test_words():
    lines = [
        "|move|p1a: Sparky|Nuzzle|p2a: Mew",
        "|-damage|p2a: Mew|88/100",
        "|-status|p2a: Mew|par",
        "|-damage|p1a: Sparky|84/100|[from] item: Rocky Helmet|[of] p2a: Mew",
        "|cant|p2a: Mew|par",
        "|",
        "|-boost|p1a: Sparky|spe|1",
    ]
    assert words(LEADS + lines)[1:] == [
        "Player 1 sends in Sparky (Pikachu).",
        "Player 2 sends in Mew.",
        "Sparky uses Nuzzle.",
        "Mew loses 12% of its HP.",
        "Mew is paralyzed.",
        "Sparky loses 16% of its HP (Rocky Helmet).",
        "Mew loses its move to paralysis.",
        "The turn ends.",
        "Sparky's Speed rises by 1.",
    ]
    assert final_state(LEADS + lines)["1.0"]["item"] == "Rocky Helmet"


def test_field_state():
    lines = [
        "|-weather|RainDance",
        "|-fieldstart|move: Grassy Terrain",
        "|-fieldstart|move: Trick Room",
        "|-fieldstart|move: Misty Terrain",
        *["|-sidestart|p2: Player 2|Spikes"] * 2,
        "|-sidestart|p2: Player 2|move: Light Screen",
        "|-sideend|p2: Player 2|move: Light Screen",
        "|-swapsideconditions",
    ]
    state = final_state(LEADS + lines)
    assert state["field"] == ["Rain", "Trick Room", "Misty Terrain"]
    assert (state["0"]["conditions"], state["1"]["conditions"]) == ({"Spikes": 2}, {})


def test_baton_pass_hands_on_what_a_switch_clears():
    boosted = [*LEADS, "|-boost|p1a: Sparky|atk|2", "|-start|p1a: Sparky|perish3", "|-start|p1a: Sparky|perish2"]
    switch = "|switch|p1a: Eevee|Eevee|100/100"
    passed, plain = (members(final_state([*boosted, switch + tag]), 0) for tag in ("|[from] Baton Pass", ""))
    assert (passed[1]["boosts"], passed[1]["effects"]) == ({"atk": 2}, ["Perish 2"])
    assert not any(member["boosts"] or member["effects"] for member in plain)


def test_an_illusion_gives_back_what_it_was_credited_with():
    lines = ["|move|p2a: Mew|Night Daze|p1a: Sparky", "|-damage|p2a: Mew|30/100", "|replace|p2a: Zoroark|Zoroark, M"]
    mew, zoroark = members(final_state(["|poke|p2|Mew|", "|poke|p2|Zoroark, M|", *LEADS, *lines]), 1)
    assert (mew["hp"], mew["moves"], mew["slot"], mew["appeared"]) == (100, [], None, False)
    assert (zoroark["hp"], zoroark["moves"], zoroark["slot"]) == (30, ["Night Daze"], 0)


def test_a_log_may_have_names_and_sizes_that_the_engine_lacks():
    lines = [
        *(f"|switch|p1{'abc'[number % 3]}: No. {number}|Mew|100/100" for number in range(24)),
        "|poke|p2|Silvally-*|",
        "|switch|p2a: Foe|Silvally-Fire|48/48",
        "|swap|p1c: No. 23|1",
        "|move|p2a: Foe|Made Up|p1b: No. 23",
        "|-damage|p1b: No. 23|40/100|[from] item: Odd Thing",
        "|-start|p1b: No. 23|Dynamax",
        "|-weather|Ash",
        "|-fieldstart|move: Odd Room",
        "|-sidestart|p2: Player 2|Odd Wall",
    ]
    state = final_state(lines)
    (foe,), last = members(state, 1), members(state, 0)[23]
    assert (last["slot"], last["hp"], last["item"], last["effects"]) == (1, 40, "Odd Thing", ["Dynamax"])
    assert (foe["species"], foe["types"], foe["moves"]) == ("Silvally-Fire", ["Fire"], ["Made Up"])
    assert (state["field"], state["1"]["conditions"]) == (["Ash", "Odd Room"], {"Odd Wall": 1})


def test_mangled_lines_never_break_a_replay():
    rng, lines = random.Random(0), read_log(battle("gen9randomdoublesbattle").log(0)).lines
    fields = [field for line in lines for field in line.split("|")] + ["0/0", "9" * 5000, "p1c: x", "p1", "\ud800", "²"]
    kinds = [field for line in lines for field in line.split("|")[1:2] if field != "start"] + ["swap", "replace"]
    for _ in range(40):
        mangled = [
            "|".join(["", rng.choice(kinds), *rng.choices(fields, k=rng.randrange(4))]) if rng.random() < 0.3 else line
            for line in lines
        ]
        assert all(0 <= share <= 100 for beat in story(mangled)["beats"] for share in beat["hp"])
