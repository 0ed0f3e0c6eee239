"""Asks for the next row's memory while this one is stepped.

A core has only about a dozen fetches under way at once, and waits if asked for more. So the asking comes in three
parts, with a stretch of work after each.
"""

from vecbattle.batch.play import prefetch_actives, prefetch_bench, prefetch_header
from vecbattle.dex.variants import SHAPE
from vecbattle.envs.step.state import RowContext
from vecbattle.jit import address_of, inlined, prefetch
from vecbattle.jit.structs import CACHE_LINE
from vecbattle.observations.ids import ids_size
from vecbattle.observations.vector_layout import vector_size
from vecbattle.tracking.own_team import prefetch_team
from vecbattle.tracking.state import prefetch_views


@inlined
def before_playing(at: RowContext) -> None:
    """Also asks for the outputs of the row in hand."""
    prefetch_header(at.next_battle)
    prefetch(address_of(at.next_history))
    vector, slots, extended = address_of(at.outputs.now.vector), at.batch.slots, at.setup.rules.extended_layouts
    size = at.settings.learners * (4 * vector_size(slots, extended) if vector else 2 * ids_size(slots, extended))
    start = (vector or address_of(at.outputs.now.ids)) + at.place * size
    for offset in range(0, size, CACHE_LINE):
        prefetch(start + offset)


@inlined
def before_tracking(at: RowContext) -> None:
    prefetch_bench(at.next_battle)
    prefetch_actives(at.next_battle)
    prefetch(address_of(at.next_history.data) + at.next_history.length)


@inlined
def before_encoding(at: RowContext) -> None:
    prefetch(address_of(at.next_episode))
    if not SHAPE.is_wide:
        prefetch_views(at.next_episode.views, at.batch.slots)
    for player in range(at.settings.learners):
        prefetch_team(at.next_battle, player)
