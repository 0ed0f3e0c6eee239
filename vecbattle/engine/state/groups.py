"""Who stands where, and lists of Pokémon."""

from collections.abc import Iterator

from vecbattle.engine.state.battle import MAX_SLOTS, NOBODY, Battle, Mon, Side
from vecbattle.engine.state.rng import draw
from vecbattle.jit import compiled, inlined, popcount


@inlined
def mon_of(battle: Battle, mon_id: int) -> Mon:
    return battle.mons[mon_id - 1] if mon_id else NOBODY


@inlined
def size_of(group: int) -> int:
    return popcount((group | group >> 1 | group >> 2 | group >> 3) & 0x111111)


@inlined
def joined(group: int, mon: Mon) -> int:
    return group | mon.id << 4 * size_of(group)


@inlined
def together(group: int, others: int) -> int:
    return group | others << 4 * size_of(group)


@inlined
def member(battle: Battle, group: int, place: int) -> Mon:
    return mon_of(battle, group >> 4 * place & 15)


@inlined
def members(battle: Battle, group: int) -> Iterator[Mon]:
    while group:
        mon = battle.mons[(group & 15) - 1]
        group >>= 4
        yield mon


@inlined
def includes(group: int, mon: Mon) -> bool:
    while group and group & 15 != mon.id:
        group >>= 4
    return group != 0


@compiled
def draw_member(battle: Battle, group: int) -> Mon:
    return member(battle, group, draw(battle, size_of(group))) if group else NOBODY


@inlined
def side_of(battle: Battle, mon: Mon) -> Side:
    return battle.sides[mon.side]


@inlined
def foe_side(battle: Battle, mon: Mon) -> Side:
    return battle.sides[1 - mon.side]


@inlined
def is_ally(mon: Mon, other: Mon) -> bool:
    """A Pokémon is its own ally."""
    return mon.side == other.side


@inlined
def is_doubles(battle: Battle) -> bool:
    return battle.rules.slots > 1


@inlined
def in_slot(battle: Battle, side: Side, slot: int) -> Mon:
    return mon_of(battle, side.active[slot])


@inlined
def place_of(mon: Mon) -> int:
    """A number from 0 to 3 for the spot on the field."""
    return mon.side * MAX_SLOTS + (mon.position & 1)


@inlined
def at_place(battle: Battle, place: int) -> Mon:
    return in_slot(battle, battle.sides[place >> 1], place & 1)


@inlined
def slot_group(side: Side) -> int:
    """Whoever is in the side's slots, fainted or not."""
    return side.active[0] | side.active[1] << 4


@inlined
def slotted(battle: Battle) -> Iterator[Mon]:
    """Includes those that have fainted and not been replaced."""
    yield from members(battle, battle.slotted)


@inlined
def standing_group(battle: Battle, side: Side) -> int:
    first, second = in_slot(battle, side, 0), in_slot(battle, side, 1)
    rest = second.id if second.hp else 0
    return first.id | rest << 4 if first.hp else rest


@inlined
def actives(battle: Battle) -> Iterator[Mon]:
    """Includes a Pokémon at 0 HP whose faint has not been announced."""
    yield from members(battle, battle.on_field)


@inlined
def allies(battle: Battle, mon: Mon) -> Iterator[Mon]:
    """Includes the Pokémon itself."""
    yield from members(battle, standing_group(battle, side_of(battle, mon)))


@inlined
def foes(battle: Battle, mon: Mon) -> Iterator[Mon]:
    yield from members(battle, standing_group(battle, foe_side(battle, mon)))


@inlined
def party(battle: Battle, side: Side) -> Iterator[Mon]:
    for position in range(side.size):
        yield battle.mons[side.party[position] - 1]


@compiled
def partner_of(battle: Battle, mon: Mon) -> Mon:
    """The other Pokémon standing on its side."""
    for ally in allies(battle, mon):
        if ally != mon:
            return ally
    return NOBODY


@compiled
def bench_group(battle: Battle, side: Side) -> int:
    """Who could come in, in party order."""
    group = 0
    for position in range(side.size - 1, battle.rules.slots - 1, -1):
        if not battle.mons[side.party[position] - 1].fainted:
            group = group << 4 | side.party[position]
    return group


@inlined
def can_switch(battle: Battle, mon: Mon) -> bool:
    side = side_of(battle, mon)
    return side.left > battle.rules.slots or bench_group(battle, side) != 0
