"""Asks for later rows' memory while this one is stepped.

A core has only about a dozen fetches under way at once, and drops those that it is asked for beyond them. So the asking
comes in parts, with a stretch of work after each. The tracker asks for the views, and the vector's encoder for its
output.
"""

from vecbattle.actions.any_shape import mask_length
from vecbattle.batch.play import prefetch_actives, prefetch_bench, prefetch_header
from vecbattle.dex.variants import SHAPE
from vecbattle.envs.step.state import RowContext
from vecbattle.jit import address_of, inlined, prefetch
from vecbattle.tracking.own_team import prefetch_team


@inlined
def prefetch_start(at: RowContext) -> None:
    """What a step reads first, and `before_playing` too. So it comes a block ahead wherever it can."""
    prefetch(address_of(at.next_history))
    prefetch(address_of(at.next_episode))
    prefetch(address_of(at.next_legal))
    prefetch_header(at.next_battle)


@inlined
def before_playing(at: RowContext) -> None:
    """Also asks for what the encoder will read of the row in hand."""
    prefetch(address_of(at.next_history.data) + at.next_history.length)
    prefetch_actives(at.next_battle)
    for player in range(at.settings.learners):
        prefetch_team(at.battle, player)


@inlined
def after_playing(at: RowContext) -> None:
    prefetch_bench(at.next_battle)
    prefetch(at.batch.masks + (at.row + 2) * SHAPE.sides * at.batch.slots * mask_length(at.batch.slots))
