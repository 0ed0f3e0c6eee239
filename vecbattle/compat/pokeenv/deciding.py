"""Asks a player of any sort for its action, given an Observer."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vecbattle.actions.legal import find_options
from vecbattle.actions.numbering import Options, action_in
from vecbattle.engine.state.battle import Battle
from vecbattle.jit import kernel, scratch
from vecbattle.players.baselines import decide
from vecbattle.players.lineups import Baseline, Policy, SinglePlayer
from vecbattle.protocol.reading import Observer, state_of
from vecbattle.tracking.state import Views

Decider = Callable[[Observer], ArrayLike]


@kernel
def _compiled_decision(kind: int, views: Views, battle: Battle, player: int, noise: int) -> int:
    options = scratch(Options)
    find_options(battle, battle.sides[player], options)
    return decide(kind, views.public, battle, player, options, noise)


def _ask_compiled(kind: Baseline, random: np.random.Generator, observer: Observer) -> list[int]:
    views, battle, player = state_of(observer)
    decision = _compiled_decision(kind, views, battle, player, int(random.integers(-(2**63), 2**63)))
    return [action_in(decision, slot) for slot in range(battle.rules.slots)]


def _ask_policy(policy: Policy, observer: Observer) -> NDArray[Any]:
    """A policy that draws its two slots apart may give a refused pair. It is then asked again, with the first fixed."""
    observation, mask = observer.observation(policy.observation or "vector"), observer.mask

    def ask() -> NDArray[Any]:
        return np.array(policy.function({"observation": observation[None], "action_mask": mask[None]})).reshape(-1)

    action = ask()
    if mask.ndim == action.size == 2 and action.min() >= 0:
        first, seconds = action[0], observer.second_mask(action[0])
        if action[1] not in np.flatnonzero(seconds):
            mask = np.stack([np.arange(len(seconds)) == first, seconds])
            action[1] = ask()[-1]
    return action


def decider_for(member: SinglePlayer, random: np.random.Generator) -> Decider:
    if isinstance(member, Baseline):
        return partial(_ask_compiled, member, random)
    if isinstance(member, Policy):
        return partial(_ask_policy, member)
    decider: Decider | None = getattr(member, "choose_action", None)
    if decider is None:
        raise TypeError(
            f"{type(member).__name__} reads a batch, which a server does not give; it needs `choose_action`"
        )
    return decider
