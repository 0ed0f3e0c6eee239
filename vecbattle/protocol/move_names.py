"""How a request spells a move. Hidden Power, Return and Frustration carry their type or power."""

from vecbattle.dex.ids import NAMES, SHOWDOWN_IDS, TYPE_NAMES, Move
from vecbattle.dex.tables import DEX
from vecbattle.dex.variants import MECHANICS
from vecbattle.engine.pokemon.set_powers import happiness_power, hidden_power_strength, hidden_power_type
from vecbattle.engine.state.battle import Gimmick, Mon, SlotRequest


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


def powered_names(offer: SlotRequest) -> dict[int, str]:
    """The Z-Moves or Max Moves on offer, by their base moves' places."""
    moves = {index: move for index, move in enumerate(offer.powered_moves) if move}
    if offer.has_max_moves:
        return {index: SHOWDOWN_IDS[move] for index, move in moves.items()}
    if offer.gimmicks >> Gimmick.Z_MOVE & 1:
        return {index: NAMES[move] if DEX.moves[move].is_z else f"Z-{NAMES[move]}" for index, move in moves.items()}
    return {}
