"""How a request spells a move. Hidden Power, Return and Frustration carry their type or power."""

from vecbattle.dex.ids import NAMES, SHOWDOWN_IDS, TYPE_NAMES, Move
from vecbattle.dex.variants import MECHANICS
from vecbattle.engine.pokemon.set_powers import happiness_power, hidden_power_strength, hidden_power_type
from vecbattle.engine.state.battle import Mon


def offered_name(mon: Mon, move: int) -> str:
    """In the list of moves to choose from."""
    if move == Move.HIDDEN_POWER:
        power = f" {hidden_power_strength(mon)}" if MECHANICS.hidden_power_varies else ""
        return f"{NAMES[move]} {TYPE_NAMES[hidden_power_type(mon)]}{power}"
    if move in (Move.RETURN, Move.FRUSTRATION):
        return f"{NAMES[move]} {happiness_power(mon, move) or 'null'}"
    return NAMES[move]


def listed_id(mon: Mon, move: int) -> str:
    """In the description of the team. Showdown gives Hidden Power's power here only where it is always 60."""
    if move == Move.HIDDEN_POWER:
        power = "" if MECHANICS.hidden_power_varies else hidden_power_strength(mon)
        return f"{SHOWDOWN_IDS[move]}{TYPE_NAMES[hidden_power_type(mon)].lower()}{power}"
    if move in (Move.RETURN, Move.FRUSTRATION):
        return f"{SHOWDOWN_IDS[move]}{happiness_power(mon, move) or 'null'}"
    return SHOWDOWN_IDS[move]
