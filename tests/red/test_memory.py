import random

import pytest

from tests.red.toy import FIELD, SCREEN, TILES, poke, put_map, put_name, put_text
from vecbattle.red import MILESTONES, read_state
from vecbattle.red.emulator import constants


def memory_with(changes):
    memory = bytearray(65536)
    for address, values in changes.items():
        memory[address : address + len(values)] = values
    return bytes(memory)


def test_the_party_is_what_pyboys_wrapper_wrote(game):
    wrapper = game.pyboy.game_wrapper
    wrapper.set_party([])
    worn = {"hp": 7, "max_hp": 300, "pp": (0x40 + 5, 0xC0 + 61, 0, 0), "status": 0x40}
    wrapper.add_pokemon("PIKACHU", 12, ["THUNDERSHOCK", "GROWL"], nickname="SPARKY", type1=23, type2=23, **worn)
    wrapper.add_pokemon("MR_MIME", 100, ["PSYCHIC_M"], nickname="MIME", pp=(10, 0, 0, 0), type1=24, type2=2, status=3)
    poke(game, 0xD16B + 3, 99)  # the level that it had in the box
    first, second = game.state()["pokemons"]
    assert first == {
        "nickname": "SPARKY",
        "species": "PIKACHU",
        "level": 12,
        "hp": {"current": 7, "max": 300},
        "moves": [
            {"name": "THUNDERSHOCK", "pp": {"current": 5, "max": 36}},
            {"name": "GROWL", "pp": {"current": 61, "max": 61}},
        ],
        "types": ["ELECTRIC"],
        "status": "PARALYSIS",
    }
    assert (second["species"], second["types"], second["status"]) == ("MR MIME", ["PSYCHIC", "FLYING"], "SLEEP")
    assert second["moves"] == [{"name": "PSYCHIC", "pp": {"current": 10, "max": 10}}]


def test_each_milestone_is_the_wrappers_event(game):
    events = """got_starter oak_got_parcel got_pokedex beat_brock beat_misty got_ss_ticket got_hm01 beat_lt_surge
    beat_erika got_poke_flute beat_koga beat_sabrina beat_blaine beat_viridian_gym_giovanni beat_lance
    beat_champion_rival""".split()
    for count, event in enumerate(events, 1):
        game.pyboy.game_wrapper.set_event_flag(event)
        assert game.state()["milestones"] == list(MILESTONES[:count])
    assert len(events) == len(MILESTONES)


def test_money_has_its_highest_digits_first():
    assert read_state(memory_with({0xD347: [0x12, 0x34, 0x56]}))["money"] == 123_456


def test_names_of_machines_places_and_unknown_ids():
    state = read_state(memory_with({0xD31D: [5, 4, 1, 0xC4, 1, 0xC9, 2, 0xFA, 3, 0x2C, 9], 0xD35E: [38]}))
    assert [each["item"] for each in state["inventory"]] == ["POKE BALL", "HM01", "TM01", "TM50", "UNKNOWN_2C"]
    assert state["location"] == "REDS HOUSE 2F"


def test_names_are_not_yet_set_before_they_are_chosen(game):
    put_name(game, 0xD158, "NINTEN")
    put_name(game, 0xD34A, "SONY")
    assert (game.state()["player_name"], game.state()["rival_name"]) == ("Not yet set", "Not yet set")


def test_dialog_is_all_the_text_without_its_frame(game):
    assert game.state()["dialog"] is None
    poke(game, SCREEN + 20 * 12, 0x79, *[0x7A] * 18, 0x7B)
    poke(game, SCREEN + 20 * 14, 0x7C, 0x88, 0xB3, 0xBD, 0x7F, 0x7F, 0xE1, 0xE2, 0xF2, 0x7C)
    put_text(game, 2, 11, "▶POKéDEX")
    put_text(game, 16, 1, "¥300, NIDORAN♀?")
    assert game.state()["dialog"] == "▶POKéDEX\nIt's PKMN.\n¥300, NIDORAN♀?"


def test_leftovers_never_break_the_reader():
    for seed in range(200):
        state = read_state(random.Random(seed).randbytes(65536))
        assert len(state["pokemons"]) <= 6 and len(state["inventory"]) <= 20 and 0 <= state["money"] <= 999_999
    with pytest.raises(ValueError, match="65,536 bytes, not 8,192"):
        read_state(bytes(8192))


def test_a_step_copies_all_the_memory_that_is_read(game):
    for seed in range(12):
        chance = random.Random(seed)
        game.pyboy.memory[0xC000:0xE000] = [byte % (256 if seed % 4 else 0x60) for byte in chance.randbytes(0x2000)]
        poke(game, 0xD057, seed % 3)
        poke(game, SCREEN + 9 * 20 + 8, TILES["."])
        poke(game, 0xD530, 0, 0x10 if seed % 2 else 0xDE)
        assert game.state() == read_state(game.memory())


def test_the_collision_map(game):
    drawn = """\
+----------+
|██████████|
|█S········|
|█·········|
|█···███···|
|█···↓····S|
|█········S|
|█········S|
|█········S|
|██████████|
+----------+

Legend:"""
    assert game.state()["collision_map"].startswith(drawn)
    assert game.state()["valid_moves"] == ["down", "left", "right"]
    poke(game, SCREEN + 20 * 12, *[0x7F] * 120)  # a text box hides the last three rows
    assert game.state()["collision_map"].startswith(drawn)
    poke(game, 0xC112, 0xFF)  # the first person is off the screen
    assert "|█·········|\n|█·········|" in game.state()["collision_map"]
    poke(game, SCREEN, *[0x7F] * 360)  # a menu hides the player
    assert (game.state()["collision_map"], game.state()["valid_moves"]) == (None, [])


@pytest.mark.parametrize(
    ("around", "changes", "moves"),
    [
        ([" S ", "...", " # "], {}, ["left", "right"]),
        ([" v ", "v.#", " v "], {}, ["down"]),  # a ledge goes one way
        ([" v ", "v.#", " v "], {0xD367: [1]}, []),  # and only outdoors
        ([" f ", "cc.", " f "], {0xD367: [17]}, ["left", "right"]),
        ([" c ", "ff.", " c "], {0xD367: [17]}, ["left", "right"]),
        ([" f ", "cc.", " f "], {}, ["up", "down", "left", "right"]),
        ([" ~ ", "#..", " ~ "], {}, ["right"]),
        ([" ~ ", "#~.", " ~ "], {0xD700: [2]}, ["up", "down", "right"]),
        ([" ~ ", "c~.", " ~ "], {0xD700: [2], 0xD367: [17]}, ["up", "down", "right"]),
        ([" # ", "#.#", " # "], {0xD3AE: [1, 6, 5, 0, 0], 0xD368: [20, 3]}, ["right"]),  # a doormat at the map's edge
    ],
)
def test_valid_moves(game, around, changes, moves):
    put_map(game, [*FIELD[:3], *(f"...{row}...." for row in around), *FIELD[:3]])
    for address, values in changes.items():
        poke(game, address, *values)
    assert game.state()["valid_moves"] == moves


def put_fighter(game, address, name_address, species, hp, max_hp, level, status=0):
    record = [constants.POKEMON_SPECIES[species], 0, hp, 0, status, 0, 0, 45, 33, 0, 0, 0, 0x98, 0x88, level, 0, max_hp]
    poke(game, address, *record, *[0, 11] * 4, 20, 0, 0, 0)
    put_name(game, name_address, species)


def test_a_battle_shows_only_what_the_player_sees(game):
    put_fighter(game, 0xD014, 0xD009, "PIDGEY", 9, 30, 22)
    put_fighter(game, 0xCFE5, 0xCFDA, "ONIX", 100, 200, 14, status=8)
    assert game.state()["battle"] is None
    poke(game, 0xD057, 2)
    poke(game, 0xD031, 34)
    poke(game, 0xCC2F, 2)
    before_they_come_out = {"kind": "trainer", "trainer": "BROCK", "player": None, "party_slot": None, "enemy": None}
    assert game.state()["battle"] == before_they_come_out
    put_text(game, 0, 2, "ONIX")
    put_text(game, 7, 10, "PIDGEY")
    state = game.state()
    assert state["battle"]["enemy"] == {"species": "ONIX", "level": 14, "hp_percent": 50, "status": "POISON"}
    assert (state["battle"]["player"]["hp"], state["battle"]["party_slot"]) == ({"current": 9, "max": 30}, 2)
    assert state["battle"]["player"]["moves"] == [{"name": "TACKLE", "pp": {"current": 20, "max": 35}}]
    assert (state["valid_moves"], state["collision_map"]) == ([], None)
    # The foe's HP within one pixel of its bar, moves, DVs, stats, PP and party; and how long it will sleep.
    poke(game, 0xCFE7, 103)
    poke(game, 0xCFED, 1, 2, 3, 4, 0xFF, 0xFF)
    poke(game, 0xCFF6, *range(12))
    poke(game, 0xD89C, *range(6, 250))
    assert game.state() == state


@pytest.mark.parametrize(("hp", "percent"), [(0, 0), (1, 2), (199, 98), (200, 100)])
def test_a_wild_ghost_is_not_named(game, hp, percent):
    put_fighter(game, 0xCFE5, 0xCFDA, "GASTLY", hp, 200, 20)
    put_name(game, 0xCFDA, "GHOST")
    put_text(game, 0, 1, "GHOST")
    poke(game, 0xD057, 1)
    battle = game.state()["battle"]
    assert (battle["kind"], battle["trainer"], battle["enemy"]["hp_percent"]) == ("wild", None, percent)
    assert "GASTLY" not in repr(game.state())
