"""Who stands where, and lists of Pokémon."""

from collections.abc import Iterator

from vecbattle.dex.variants import SHAPE
from vecbattle.engine.state.battle import NOBODY, Battle, ConditionList, Mon, Side, mon_at, side_at
from vecbattle.engine.state.rng import draw
from vecbattle.jit import compiled, inlined, lowest_bit, popcount

_GROUP_LIMIT = 6


@inlined
def mon_of(battle: Battle, mon_id: int) -> Mon:
    return mon_at(battle, mon_id) if mon_id else NOBODY


@inlined
def first_id(group: int) -> int:
    return group & (1 << SHAPE.id_bits) - 1


@inlined
def after_first(group: int) -> int:
    return group >> SHAPE.id_bits


@inlined
def _first_bits() -> int:
    """The lowest bit of each place in a group."""
    return ((1 << _GROUP_LIMIT * SHAPE.id_bits) - 1) // ((1 << SHAPE.id_bits) - 1)


@inlined
def size_of(group: int) -> int:
    any_bit = group
    for shift in range(1, SHAPE.id_bits):
        any_bit |= group >> shift
    return popcount(any_bit & _first_bits())


@inlined
def together(group: int, others: int) -> int:
    return group | others << SHAPE.id_bits * size_of(group)


@inlined
def joined(group: int, mon: Mon) -> int:
    return together(group, mon.id)


@inlined
def in_front(mon_id: int, group: int) -> int:
    return group << SHAPE.id_bits | mon_id


@inlined
def first_few(group: int, count: int) -> int:
    return group & (1 << SHAPE.id_bits * count) - 1


@inlined
def id_at(group: int, place: int) -> int:
    return first_id(group >> SHAPE.id_bits * place)


@inlined
def member(battle: Battle, group: int, place: int) -> Mon:
    return mon_of(battle, id_at(group, place))


@inlined
def members(battle: Battle, group: int) -> Iterator[Mon]:
    while group:
        mon = mon_at(battle, first_id(group))
        group = after_first(group)
        yield mon


@inlined
def includes(group: int, mon: Mon) -> bool:
    return mon.id != 0 and size_of(group ^ mon.id * _first_bits()) < _GROUP_LIMIT


@compiled
def draw_member(battle: Battle, group: int) -> Mon:
    return member(battle, group, draw(battle, size_of(group))) if group else NOBODY


@inlined
def each_side(battle: Battle) -> Iterator[Side]:
    for index in range(SHAPE.sides):
        yield side_at(battle, index)


@inlined
def side_of(battle: Battle, mon: Mon) -> Side:
    return side_at(battle, mon.side)


@inlined
def foe_side(battle: Battle, mon: Mon) -> Side:
    """The one straight across."""
    return side_at(battle, mon.side ^ (3 if SHAPE.is_multi else 1))


@inlined
def team_of(side: int) -> int:
    """The first of the sides that play together."""
    return side & ~2 if SHAPE.is_multi else side


@inlined
def is_ally(mon: Mon, other: Mon) -> bool:
    """A Pokémon is its own ally."""
    return team_of(mon.side) == team_of(other.side)


@inlined
def side_conditions(battle: Battle, side: Side) -> ConditionList:
    """Partners share theirs."""
    return battle.sides[team_of(side.index)].conditions if SHAPE.is_multi else side.conditions


@inlined
def foe_sides(battle: Battle, mon: Mon) -> Iterator[Side]:
    """Those whose conditions act on its foes."""
    for index in range(SHAPE.sides if SHAPE.is_free_for_all else 1):
        side = side_at(battle, index) if SHAPE.is_free_for_all else foe_side(battle, mon)
        if side.index != mon.side:
            yield side


@inlined
def has_foes_left(battle: Battle, side: int) -> bool:
    if SHAPE.sides == 2:
        return battle.sides[side ^ 1].left != 0
    for other in each_side(battle):
        if other.left and team_of(other.index) != team_of(side):
            return True
    return False


@inlined
def slot_count(battle: Battle) -> int:
    """Of one side."""
    return battle.rules.slots if SHAPE.plays_singles_too else SHAPE.slots


@inlined
def is_doubles(battle: Battle) -> bool:
    """Whether more than two Pokémon are out, as in every shape but singles."""
    return SHAPE.sides > 2 or slot_count(battle) > 1


@inlined
def in_slot(battle: Battle, side: Side, slot: int) -> Mon:
    return mon_of(battle, side.active[slot])


@inlined
def place_of(mon: Mon) -> int:
    """A number from 0 to 5 for the spot on the field."""
    return mon.side * SHAPE.places + mon.position % SHAPE.places


@inlined
def at_place(battle: Battle, place: int) -> Mon:
    return in_slot(battle, side_at(battle, place // SHAPE.places), place % SHAPE.places)


@inlined
def slot_group(side: Side) -> int:
    """Whoever is in the side's slots, fainted or not."""
    group = 0
    for slot in range(SHAPE.slots - 1, -1, -1):
        group = in_front(side.active[slot], group)
    return first_few(group, SHAPE.slots)  # which tells the compiler how often a loop over it can run


@inlined
def slotted(battle: Battle) -> Iterator[Mon]:
    """Includes those that have fainted and not been replaced."""
    yield from members(battle, battle.slotted)


@compiled
def _across_sides(battle: Battle, side: int, allied: bool, fainted_too: bool) -> int:
    group = 0
    for mon in slotted(battle):
        if (team_of(mon.side) == team_of(side)) == allied and (fainted_too or mon.hp):
            group = joined(group, mon)
    return group


@inlined
def standing_group(battle: Battle, side: Side) -> int:
    """Those with HP left in the side's slots, and in its partner's."""
    if SHAPE.is_multi:
        return _across_sides(battle, side.index, True, False)
    group = 0
    for slot in range(SHAPE.slots - 1, -1, -1):
        mon = in_slot(battle, side, slot)
        group = in_front(mon.id, group) if mon.hp else group
    return first_few(group, SHAPE.slots)


@inlined
def foe_group(battle: Battle, mon: Mon, fainted_too: bool = False) -> int:
    if SHAPE.sides > 2:
        return _across_sides(battle, mon.side, False, fainted_too)
    return slot_group(foe_side(battle, mon)) if fainted_too else standing_group(battle, foe_side(battle, mon))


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
    yield from members(battle, foe_group(battle, mon))


@inlined
def are_adjacent(mon: Mon, other: Mon) -> bool:
    """Only in triples can two Pokémon be out of each other's reach. The foes' slots count from the other end."""
    if mon == other or mon.fainted or other.fainted:
        return False
    across = other.position if mon.side == other.side else SHAPE.slots - 1 - other.position
    return SHAPE.slots < 3 or abs(mon.position - across) <= 1


@compiled
def _within_reach(battle: Battle, mon: Mon, group: int) -> int:
    near = 0
    for other in members(battle, group):
        near = joined(near, other) if are_adjacent(mon, other) else near
    return near


@inlined
def adjacent_foes(battle: Battle, mon: Mon) -> int:
    return _within_reach(battle, mon, foe_group(battle, mon)) if SHAPE.slots > 2 else foe_group(battle, mon)


@inlined
def adjacent_allies(battle: Battle, mon: Mon) -> int:
    return _within_reach(battle, mon, standing_group(battle, side_of(battle, mon))) if is_doubles(battle) else 0


@inlined
def party(battle: Battle, side: Side) -> Iterator[Mon]:
    for position in range(side.size):
        yield mon_at(battle, side.party[position])


@inlined
def team_party(battle: Battle, mon: Mon) -> Iterator[Mon]:
    """Its own party, then its partner's."""
    for partner in range(2 if SHAPE.is_multi else 1):
        yield from party(battle, side_at(battle, mon.side ^ 2 * partner))


@compiled
def partner_of(battle: Battle, mon: Mon) -> Mon:
    """The first other Pokémon standing on its side."""
    for ally in allies(battle, mon):
        if ally != mon:
            return ally
    return NOBODY


@compiled
def bench_places(battle: Battle, side: Side) -> int:
    """A bit for each place in the party whose Pokémon could come in."""
    if SHAPE.is_free_for_all and not side.left:
        return 0  # the player has forfeited
    places = 0
    for position in range(slot_count(battle), side.size):
        places |= int(not mon_at(battle, side.party[position]).fainted) << position
    return places


@inlined
def first_in_party(battle: Battle, side: Side, places: int) -> Mon:
    """`places` has a bit for each of some places in the party."""
    return mon_at(battle, side.party[lowest_bit(places)]) if places else NOBODY


@inlined
def can_switch(battle: Battle, mon: Mon) -> bool:
    side = side_of(battle, mon)
    return side.left > slot_count(battle) or bench_places(battle, side) != 0
