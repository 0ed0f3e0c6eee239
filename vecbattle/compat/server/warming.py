"""Builds or loads a generation's machine code before a battle needs it."""

from vecbattle.dex.formats import find_format
from vecbattle.jit import Variant
from vecbattle.protocol.options import to_json
from vecbattle.protocol.simulator import battle_log

_WARM: set[Variant] = set()


def warm_up(format_id: str) -> None:
    choices = [">p1 default", ">p2 default"] * 2
    battle_log([f">start {to_json({'formatid': format_id})}", ">player p1 {}", ">player p2 {}", *choices])
    _WARM.add(find_format(format_id).variant)


def cold_format(name: str) -> str | None:
    """The id of the format, if there is one of this name and its code has yet to run here."""
    try:
        found = find_format(name.strip()) if name else None
    except ValueError:
        return None
    return found.id if found and found.variant not in _WARM else None
