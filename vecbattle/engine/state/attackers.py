"""The last four foes to damage a Pokémon, which Metal Burst aims by.

`Mon.foe_attacks` has an entry for each, the latest lowest: the foe's id, then its place from 1, or 0 for the bench.
"""

from vecbattle.dex.variants import SHAPE
from vecbattle.engine.state.battle import NOBODY, Battle, Mon, mon_at
from vecbattle.engine.state.groups import at_place, place_of
from vecbattle.engine.state.queries import knows
from vecbattle.jit import inlined

_ID_BITS, _ENTRY_BITS = 5, 8
_ID_MASK, _ENTRY_MASK, _THREE_ENTRIES = (1 << _ID_BITS) - 1, (1 << _ENTRY_BITS) - 1, (1 << 3 * _ENTRY_BITS) - 1


@inlined
def keep_attackers(mon: Mon, ids: int) -> None:
    """Forgets those that have no bit in `ids`."""
    entries, kept, shift = mon.foe_attacks, 0, 0
    while entries:
        if ids >> (entries & _ID_MASK) & 1:
            kept |= (entries & _ENTRY_MASK) << shift
            shift += _ENTRY_BITS
        entries >>= _ENTRY_BITS
    mon.foe_attacks = kept


@inlined
def note_attacker(mon: Mon, attacker: Mon) -> None:
    keep_attackers(mon, ~(1 << attacker.id))
    place = place_of(attacker) + 1 if attacker.position < SHAPE.places else 0
    mon.foe_attacks = (mon.foe_attacks & _THREE_ENTRIES) << _ENTRY_BITS | place << _ID_BITS | attacker.id


@inlined
def in_last_attackers_place(battle: Battle, mon: Mon) -> Mon:
    place = (mon.foe_attacks & _ENTRY_MASK) >> _ID_BITS
    return at_place(battle, place - 1) if place else NOBODY


@inlined
def note_attack(mon: Mon, attacker: Mon, move: int) -> None:
    """For Mirror Move. `Mon.attacks_taken` has the last move of each of three attackers, the latest first."""
    entry = move << _ID_BITS | attacker.id
    for index in range(len(mon.attacks_taken)):
        entry, mon.attacks_taken[index] = mon.attacks_taken[index], entry
        if entry & _ID_MASK == attacker.id:
            return


@inlined
def last_attack(battle: Battle, mon: Mon) -> int:
    """The last move aimed at the Pokémon, if whoever used it has moved since coming in and still knows it. Else 0."""
    for entry in mon.attacks_taken:
        if mon.attackers >> (entry & _ID_MASK) & 1:
            attacker, move = mon_at(battle, entry & _ID_MASK), entry >> _ID_BITS
            return move if attacker.last_move and knows(attacker, move) else 0
    return 0
