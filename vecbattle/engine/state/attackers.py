"""The last four foes to damage a Pokémon, which Metal Burst aims by.

`Mon.foe_attacks` has an entry for each, the latest lowest: the foe's id, then its place from 1, or 0 for the bench.
"""

from vecbattle.dex.variants import SHAPE
from vecbattle.engine.state.battle import NOBODY, Battle, Mon, mon_at
from vecbattle.engine.state.groups import at_place, place_of
from vecbattle.engine.state.queries import knows
from vecbattle.jit import inlined

_PLACE_BITS = 3


@inlined
def _id_bits() -> int:
    return max(5, SHAPE.id_bits)


@inlined
def _id_in(entry: int) -> int:
    return entry & (1 << _id_bits()) - 1


@inlined
def _latest(entries: int, count: int) -> int:
    return entries & (1 << count * (_id_bits() + _PLACE_BITS)) - 1


@inlined
def keep_attackers(mon: Mon, ids: int) -> None:
    """Forgets those that have no bit in `ids`."""
    entries, kept, shift = mon.foe_attacks, 0, 0
    while entries:
        if ids >> _id_in(entries) & 1:
            kept |= _latest(entries, 1) << shift
            shift += _id_bits() + _PLACE_BITS
        entries >>= _id_bits() + _PLACE_BITS
    mon.foe_attacks = kept


@inlined
def note_attacker(mon: Mon, attacker: Mon) -> None:
    keep_attackers(mon, ~(1 << attacker.id))
    place = place_of(attacker) + 1 if attacker.position < SHAPE.places else 0
    mon.foe_attacks = (_latest(mon.foe_attacks, 3) << _PLACE_BITS | place) << _id_bits() | attacker.id


@inlined
def in_last_attackers_place(battle: Battle, mon: Mon) -> Mon:
    place = _latest(mon.foe_attacks, 1) >> _id_bits()
    return at_place(battle, place - 1) if place else NOBODY


@inlined
def note_attack(mon: Mon, attacker: Mon, move: int) -> None:
    """For Mirror Move. `Mon.attacks_taken` has the last move of each of three attackers, the latest first."""
    dropped = len(mon.attacks_taken) - 1  # the attacker's own entry, or else a forgotten one, or else the oldest
    for index in range(len(mon.attacks_taken)):
        earlier = _id_in(mon.attacks_taken[index])
        if earlier == attacker.id or not mon.attackers >> earlier & 1:
            dropped = index
        if earlier == attacker.id:
            break
    for index in range(dropped, 0, -1):
        mon.attacks_taken[index] = mon.attacks_taken[index - 1]
    mon.attacks_taken[0] = move << _id_bits() | attacker.id


@inlined
def last_attack(battle: Battle, mon: Mon) -> int:
    """The last move aimed at the Pokémon, if whoever used it has moved since coming in and still knows it. Else 0."""
    for entry in mon.attacks_taken:
        if mon.attackers >> _id_in(entry) & 1:
            attacker, move = mon_at(battle, _id_in(entry)), entry >> _id_bits()
            return move if attacker.last_move and knows(attacker, move) else 0
    return 0
