"""Writes a history as one player sees it, the latest event first."""

from typing import Annotated, Any, cast

import numpy as np
from numpy.typing import NDArray

from vecbattle.dex.formats import Rules
from vecbattle.dex.ids import FIRST_SPECIES
from vecbattle.jit import I16, Array, Struct, address_of, clear, kernel, size_of, struct_at
from vecbattle.observations.bounds import SLOTS, Bounds, Count, Percent, SpeciesId
from vecbattle.observations.events.history import EVENT_COUNT, EventHistory


class EventIds(Struct):
    kind: Annotated[I16, Bounds(0, 31)]
    side: Annotated[I16, Bounds(0, 2)]
    slot: Annotated[I16, Bounds(0, 2)]
    species: SpeciesId
    effect: Annotated[I16, Bounds(0, 4863)]
    target: Annotated[I16, Bounds(0, 4)]
    amount: Percent
    detail: Percent
    turns_ago: Count


class Events(Struct):
    events: Annotated[Array[EventIds], EVENT_COUNT]


EVENTS_SIZE = size_of(Events) // 2


@kernel
def encode_events(rules: Rules, history: EventHistory, player: int, rows: Array[I16], row: int) -> None:
    """Overwrites one row of `EVENTS_SIZE` numbers. `rules` selects the variant."""
    whole = struct_at(Events, address_of(rows) + row * size_of(Events))
    clear(whole)
    for index in range(EVENT_COUNT):
        event, out = history.events[(history.next + EVENT_COUNT - 1 - index) % EVENT_COUNT], whole.events[index]
        if not event.kind:
            return
        out.kind, out.slot, out.effect = event.kind, event.slot, event.effect
        out.side = (event.side - 1 ^ player) + 1 if event.side else 0
        out.target = (event.target - 1 ^ player * SLOTS) + 1 if event.target else 0
        out.species, out.amount, out.detail = max(0, event.species - FIRST_SPECIES), event.amount, event.detail
        out.turns_ago = max(0, min(history.turn - event.turn, 99))


def observe_events(rules: Rules, history: EventHistory, player: int) -> NDArray[np.int16]:
    numbers: Any = np.empty(EVENTS_SIZE, np.int16)
    encode_events(rules, history, player, numbers, 0)
    return cast("NDArray[np.int16]", numbers)
