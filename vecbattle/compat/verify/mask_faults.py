"""Why poke-env's mask for a view differs from ours. docs/poke-env.md describes each fault."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from poke_env.battle import AbstractBattle, Battle, DoubleBattle
from poke_env.environment import DoublesEnv, SinglesEnv

from vecbattle.actions import numbering as actions
from vecbattle.compat.pokeenv.seat import Seat
from vecbattle.compat.pokeenv.views import seat_of
from vecbattle.engine.state.battle import Phase
from vecbattle.teams.builds import TEAM_SIZE


def mask_faults(view: AbstractBattle, mask: NDArray[np.bool_]) -> dict[str, list[list[int]]]:
    """The faults that explain each difference, with poke-env's mask. The name of an unexplained one is empty."""
    seat = seat_of(view)
    assert seat and isinstance(view, Battle | DoubleBattle)
    ours = np.atleast_2d(mask)
    numbers = SinglesEnv.get_action_mask(view) if isinstance(view, Battle) else DoublesEnv.get_action_mask(view)
    theirs = np.array(numbers, np.bool_).reshape(ours.shape)
    places = np.argwhere(theirs != ours).tolist()
    faults = [next(_faults(view, seat, slot, action), "") for slot, action in places]
    return dict.fromkeys(faults, np.argwhere(theirs).tolist())


def _faults(view: AbstractBattle, seat: Seat, slot: int, action: int) -> Iterator[str]:
    battle, request = seat.battle, seat.side.request
    offer, is_doubles = request.slots[slot], battle.rules.slots > 1
    idents = [f"p{seat.player + 1}: {name}" for name in seat.names]
    if request.phase == Phase.TEAM_PREVIEW:
        if not is_doubles or not battle.rules.picked_size:
            yield "team preview"
    elif actions.is_move(battle, action):
        known = view.team[idents[(seat.side.active[slot] - 1) % TEAM_SIZE]].moves
        if offer.locked and is_doubles:
            yield "targets of a locked move"
        if list(known) != view.last_request["side"]["pokemon"][slot]["moves"]:
            yield "order of moves"
    else:
        if list(view.team) != idents:
            yield "order of the team"
        if is_doubles and view.reviving:
            yield "Revival Blessing"
