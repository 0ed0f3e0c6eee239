"""Which actions go together in doubles, from the masks alone."""

from typing import Any

import numpy as np

from vecbattle.actions.numbering import DOUBLES_ACTIONS, PASS
from vecbattle.teams.builds import MOVE_SLOTS, TEAM_SIZE

_RUN = 5 * MOVE_SLOTS  # the actions for each gimmick, and for none
_COUNTS = range(1 + TEAM_SIZE + _RUN, DOUBLES_ACTIONS + 1, _RUN)


def second_mask(action_mask: Any, first_actions: Any) -> Any:
    """The second slot's legal actions [..., 107], given masks [..., 2, 107] and the first slot's actions [...].

    It takes and gives numpy or JAX arrays, of any generation's length. A mask does not tell Ultra Burst from Mega
    Evolution, so here one rules out the other.
    """
    mask, first = (each if hasattr(each, "shape") else np.asarray(each) for each in (action_mask, first_actions))
    count = mask.shape[-1] if mask.ndim and mask.shape[-1] in _COUNTS else DOUBLES_ACTIONS
    if mask.shape != (*first.shape, 2, count):
        raise ValueError(
            f"first actions of shape {first.shape} go with doubles masks of shape "
            f"{(*first.shape, 2, count)}, not {mask.shape}"
        )
    if first.dtype.kind not in "iu":
        raise TypeError(f"first actions must be integers, not {first.dtype}")
    # JAX can be set to refuse operands of different ranks or types.
    mask, first = mask.astype(bool), first[..., None]
    actions = np.arange(count, dtype=first.dtype).reshape(*[1] * (first.ndim - 1), -1)
    # Where one Pokémon is left for two empty slots, either may pass, but not both.
    is_taken = (first > PASS) | mask[..., 0, 1:].any(axis=-1, keepdims=True)
    same_gimmick = (first >= _COUNTS[0]) & (
        (first + _RUN - _COUNTS[0]) // _RUN == (actions + _RUN - _COUNTS[0]) // _RUN
    )
    left = mask[..., 1, :] & ~(same_gimmick | (first == actions) & (first <= TEAM_SIZE) & is_taken)
    return left | (actions == PASS) & ~left.any(axis=-1, keepdims=True)
