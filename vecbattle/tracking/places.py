"""Sides and places. The tracker takes every size from the view that it is given."""

from collections.abc import Iterator
from typing import Annotated, Any

from vecbattle.dex.variants import SHAPE
from vecbattle.engine.state.groups import team_of
from vecbattle.jit import Array, Struct, inlined
from vecbattle.tracking.state import Pending, PokemonFacts, SideFacts, SlotFacts, View

NOWHERE = -1


def larger_view(sides: int, slots: int, members: int) -> View:
    """A view with room for more than the engine plays. It serves the tracker's functions when Python calls them."""

    def resized(struct: type, **arrays: tuple[Any, int]) -> Any:
        fields = {name: Annotated[Array[kind], length] for name, (kind, length) in arrays.items()}  # type: ignore[valid-type]
        return type(struct.__name__, (Struct,), {"__annotations__": struct.__annotations__ | fields})

    side = resized(SideFacts, pending=(Pending, slots), members=(PokemonFacts, members))
    view: View = resized(View, teams=(side, sides), spots=(SlotFacts, sides * slots))()
    return view


@inlined
def place_of(view: View, side: int, slot: int) -> int:
    return side * len(view.teams[0].pending) + slot


@inlined
def side_at(view: View, place: int) -> int:
    return place // len(view.teams[0].pending)


@inlined
def team_at(view: View, place: int) -> SideFacts:
    return view.teams[side_at(view, place)]


@inlined
def pending_at(view: View, place: int) -> Pending:
    return team_at(view, place).pending[place % len(view.teams[0].pending)]


@inlined
def first_foe(view: View, place: int) -> int:
    return place_of(view, side_at(view, place) ^ 1, 0)


@inlined
def is_singles(view: View) -> bool:
    return SHAPE.sides == 2 and view.slots == 1


@inlined
def each_foe(view: View, place: int) -> Iterator[int]:
    if SHAPE.sides == 2:
        yield from range(first_foe(view, place), first_foe(view, place) + view.slots)
    else:
        for side in range(SHAPE.sides):
            if team_of(side) != team_of(side_at(view, place)):
                yield place_of(view, side, 0)


@inlined
def are_in_reach(view: View, place: int, foe: int) -> bool:
    """In triples the foes' slots count from the other end."""
    width = len(view.teams[0].pending)
    return SHAPE.slots < 3 or abs(place % width + foe % width - 2) <= 1


@inlined
def each_place(view: View) -> Iterator[int]:
    for side in range(len(view.teams)):
        yield from range(place_of(view, side, 0), place_of(view, side, view.slots))


@inlined
def each_ally(view: View, place: int) -> Iterator[int]:
    """The other places of its side."""
    first = place_of(view, side_at(view, place), 0)
    for other in range(first, first + view.slots):
        if other != place:
            yield other
