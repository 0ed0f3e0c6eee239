"""An ordered list of stat changes, packed into one integer so that events can pass it along.

The order shows in the log, and an entry of 0 stages is not the same as no entry. Each entry takes a byte: the stat in
three bits, then the stages plus 16.
"""

from collections.abc import Iterator

from vecbattle.dex.ids import STAT_IDS
from vecbattle.jit import compiled, inlined


@inlined
def _entry(stat: int, amount: int) -> int:
    # No stat can move by more than 12, whatever multiplied the change.
    return stat | (max(-12, min(12, amount)) + 16) << 3 if stat else 0


@inlined
def stages(
    stat: int, amount: int, second: int = 0, second_amount: int = 0, third: int = 0, third_amount: int = 0
) -> int:
    """`stages(Stat.DEF, -1, Stat.SPE, 2)`."""
    return _entry(stat, amount) | _entry(second, second_amount) << 8 | _entry(third, third_amount) << 16


@inlined
def each_change(changes: int) -> Iterator[int]:
    while changes:
        change = changes & 255
        changes >>= 8
        yield change


@inlined
def stat_of(change: int) -> int:
    return change & 7


@inlined
def amount_of(change: int) -> int:
    return (change >> 3) - 16


@compiled
def plus_change(changes: int, stat: int, amount: int) -> int:
    """Adds to the stat's entry, or appends one."""
    shift = 0
    for change in each_change(changes):
        if stat_of(change) == stat:
            return changes ^ (change ^ _entry(stat, amount_of(change) + amount)) << shift
        shift += 8
    return changes | _entry(stat, amount) << shift


@compiled
def without_stat(changes: int, stat: int) -> int:
    kept = 0
    for change in each_change(changes):
        if stat_of(change) != stat:
            kept = plus_change(kept, stat_of(change), amount_of(change))
    return kept


@compiled
def times(changes: int, factor: int) -> int:
    scaled = 0
    for change in each_change(changes):
        scaled = plus_change(scaled, stat_of(change), amount_of(change) * factor)
    return scaled


@compiled
def drops_in(changes: int) -> int:
    drops = 0
    for change in each_change(changes):
        if amount_of(change) < 0:
            drops = plus_change(drops, stat_of(change), amount_of(change))
    return drops


@compiled
def without_drops(changes: int) -> int:
    for drop in each_change(drops_in(changes)):
        changes = without_stat(changes, stat_of(drop))
    return changes


@compiled
def change_to(changes: int, stat: int) -> int:
    """The stages by which the list changes one stat."""
    for change in each_change(changes):
        if stat_of(change) == stat:
            return amount_of(change)
    return 0


def pack_stages(**amounts: int) -> int:
    """For constants and tables: `pack_stages(atk=1, spe=1)`."""
    return sum((STAT_IDS.index(stat) | (amount + 16) << 3) << 8 * i for i, (stat, amount) in enumerate(amounts.items()))
