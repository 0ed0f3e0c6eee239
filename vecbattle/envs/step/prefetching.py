"""Asks for the next row's memory while this one is stepped.

A core has only about a dozen fetches under way at once, and waits if asked for more. So the asking comes in three
parts, with a stretch of work after each.
"""

from vecbattle.batch.history import History
from vecbattle.batch.play import prefetch_actives, prefetch_bench, prefetch_header
from vecbattle.engine.state.battle import Battle
from vecbattle.envs.step.state import Episode, ObservationOutputs
from vecbattle.jit import I64, Struct, address_of, inlined, prefetch, struct_at
from vecbattle.jit.structs import CACHE_LINE
from vecbattle.observations.ids import ids_size
from vecbattle.observations.vector_layout import vector_size
from vecbattle.tracking.own_team import prefetch_team
from vecbattle.tracking.state import prefetch_views


class NextRow(Struct):
    """The addresses of the next row's parts. `battle` is 0 where there is no next row."""

    battle: I64
    history: I64
    episode: I64


@inlined
def before_playing(row: NextRow, outputs: ObservationOutputs, place: int, learners: int, slots: int) -> None:
    """Also asks for the outputs of the row in hand, which is at `place`."""
    if row.battle:
        prefetch_header(struct_at(Battle, row.battle))
        prefetch(row.history)
        size = learners * (4 * vector_size(slots) if outputs.vector else 2 * ids_size(slots))
        for offset in range(0, size, CACHE_LINE):
            prefetch((outputs.vector or outputs.ids) + place * size + offset)


@inlined
def before_tracking(row: NextRow) -> None:
    if row.battle:
        prefetch_bench(struct_at(Battle, row.battle))
        prefetch_actives(struct_at(Battle, row.battle))
        history = struct_at(History, row.history)
        prefetch(address_of(history.data) + history.length)


@inlined
def before_encoding(row: NextRow, learners: int, slots: int) -> None:
    if row.battle:
        prefetch(row.episode)
        prefetch_views(struct_at(Episode, row.episode).views, slots)
        for player in range(learners):
            prefetch_team(struct_at(Battle, row.battle), player)
