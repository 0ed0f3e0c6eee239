"""Reads the whole game state from memory."""

from typing_extensions import TypedDict

from vecbattle.red import addresses, names
from vecbattle.red.battle import Battle, read_battle
from vecbattle.red.milestones import read_badges, read_milestones
from vecbattle.red.party import Pokemon, described, party_records
from vecbattle.red.terrain import Terrain, shows_player
from vecbattle.red.text import read_dialog, read_name

NOT_YET_SET = "Not yet set"
_BAG_SIZE = 20


class Item(TypedDict):
    item: str
    quantity: int


class State(TypedDict):
    player_name: str
    rival_name: str
    money: int
    location: str
    coordinates: list[int]
    badges: list[str]
    milestones: list[str]
    valid_moves: list[str]
    inventory: list[Item]
    dialog: str | None
    pokemons: list[Pokemon]
    collision_map: str | None
    battle: Battle | None


def read_money(memory: bytes) -> int:
    digits = memory[addresses.MONEY : addresses.MONEY + 3].hex()
    return int(digits) if digits.isdecimal() else 0


def _inventory(memory: bytes) -> list[Item]:
    places = range(addresses.BAG, addresses.BAG + 2 * min(memory[addresses.BAG_COUNT], _BAG_SIZE), 2)
    return [{"item": names.ITEMS[memory[place]], "quantity": memory[place + 1]} for place in places]


def _chosen_name(memory: bytes, address: int, placeholder: str) -> str:
    name = read_name(memory, address)
    return NOT_YET_SET if name == placeholder else name


def read_state(memory: bytes) -> State:
    """What a player could know, from the Game Boy's 65,536 bytes of memory."""
    if len(memory) != addresses.SIZE:
        raise ValueError(f"memory is the Game Boy's {addresses.SIZE:,} bytes, not {len(memory):,}")
    terrain = Terrain(memory) if shows_player(memory) else None
    return {
        "player_name": _chosen_name(memory, addresses.PLAYER_NAME, "NINTEN"),
        "rival_name": _chosen_name(memory, addresses.RIVAL_NAME, "SONY"),
        "money": read_money(memory),
        "location": names.MAPS[memory[addresses.MAP]],
        "coordinates": [memory[addresses.X], memory[addresses.Y]],
        "badges": read_badges(memory),
        "milestones": read_milestones(memory),
        "valid_moves": terrain.valid_moves() if terrain else [],
        "inventory": _inventory(memory),
        "dialog": read_dialog(memory),
        "pokemons": [described(record) for record in party_records(memory)],
        "collision_map": terrain.drawing() if terrain else None,
        "battle": read_battle(memory),
    }
