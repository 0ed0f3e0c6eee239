"""The errors for actions that an environment cannot take."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vecbattle.actions.any_shape import mask_length, write_mask
from vecbattle.actions.numbering import Options
from vecbattle.batch import checks
from vecbattle.batch.checks import IllegalActionError
from vecbattle.dex.names import quoted
from vecbattle.dex.variants import SHAPE
from vecbattle.envs.step.choices import slot_options
from vecbattle.envs.step.state import EpisodePlayer
from vecbattle.jit import Array, Flag, kernel


def checked_actions(whose: str, actions: Any, shape: tuple[int, ...]) -> NDArray[Any]:
    try:
        return checks.checked_actions(actions, shape)
    except IllegalActionError:
        found = f"{actions.dtype} of shape {actions.shape}" if isinstance(actions, np.ndarray) else quoted(actions)
        raise IllegalActionError(f"{whose} must be integers of shape {shape}, not {found}") from None


@kernel
def _write_slot_mask(seat: EpisodePlayer, options: Options, mask: Array[Flag]) -> None:
    write_mask(slot_options(seat, options), mask, 0, SHAPE.slots)


def illegal_action(
    row: int, player: int, seat: EpisodePlayer, options: Options, actions: ArrayLike, is_learner: bool
) -> Exception:
    """The battle's variant is active."""
    given = np.ravel(actions).tolist()
    if seat.by_slot:
        mask = np.empty(mask_length(SHAPE.slots), np.bool_)
        _write_slot_mask(seat, options, mask)
        error = checks.refusal(row, player, f"action {given[0]} is illegal", np.flatnonzero(mask).tolist())
    else:
        error = checks.illegal_action(row, player, options, given)
    if not is_learner:
        error.args = ("the opponent chose illegally in " + str(error).removesuffix(" No battle has moved."),)
    return error
