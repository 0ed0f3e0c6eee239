"""The errors for actions that an environment cannot take."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vecbattle.actions.numbering import Options
from vecbattle.batch import checks
from vecbattle.batch.checks import IllegalActionError
from vecbattle.dex.names import quoted
from vecbattle.envs.step.choices import slot_options
from vecbattle.envs.step.state import EpisodePlayer


def checked_actions(whose: str, actions: Any, shape: tuple[int, ...]) -> NDArray[Any]:
    try:
        return checks.checked_actions(actions, shape)
    except IllegalActionError:
        found = f"{actions.dtype} of shape {actions.shape}" if isinstance(actions, np.ndarray) else quoted(actions)
        raise IllegalActionError(f"{whose} must be integers of shape {shape}, not {found}") from None


def illegal_action(
    row: int, player: int, seat: EpisodePlayer, options: Options, actions: ArrayLike, is_learner: bool
) -> Exception:
    if seat.by_slot:
        only_slot = slot_options(seat, options)
        options = Options()
        options.slots[0] = only_slot
    error = checks.illegal_action(row, player, options, np.ravel(actions).tolist())
    if not is_learner:
        error.args = ("the opponent chose illegally in " + str(error).removesuffix(" No battle has moved."),)
    return error
