"""Asks a player of any sort for its action, given an Observer."""

import copy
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
from vecbattle.players.policies import Rows, SeatedPolicy
from vecbattle.protocol.reading import Observer, state_of
from vecbattle.tracking.state import Views

Decider = Callable[[Observer], ArrayLike]
_ROW = np.zeros(1, np.int64)


@kernel
def _compiled_decision(kind: int, views: Views, battle: Battle, player: int, noise: int) -> int:
    options = scratch(Options)
    find_options(battle, battle.sides[player], options)
    return decide(kind, views.public, battle, player, options, noise)


def _ask_compiled(kind: Baseline, random: np.random.Generator, observer: Observer) -> list[int]:
    views, battle, player = state_of(observer)
    decision = _compiled_decision(kind, views, battle, player, int(random.integers(-(2**63), 2**63)))
    return [action_in(decision, slot) for slot in range(battle.rules.slots)]


def _ask_policy(seated: SeatedPolicy, observer: Observer) -> NDArray[Any]:
    """A policy that draws its two slots apart may give a refused pair. It is then asked again, with the first fixed."""
    policy, earlier = seated.policy, copy.deepcopy(seated.states)
    observation, mask = observer.observation(policy.observation or "vector"), observer.mask

    def second_masks(_: Rows, firsts: Rows) -> NDArray[np.bool_]:
        return np.array([observer.second_mask(first) for first in firsts], np.bool_).reshape(-1, mask.shape[-1])

    def ask() -> NDArray[Any]:
        seen = {"observation": observation[None], "action_mask": mask[None]}
        seen |= {"events": observer.observation("events")[None]} if policy.events else {}
        chosen = seated.choose(_ROW, seen, second_masks) if policy.slot_by_slot else seated.call(_ROW, seen)
        return np.array(chosen).reshape(-1)

    action = ask()
    if mask.ndim == action.size == 2 and action.min() >= 0 and not policy.slot_by_slot:
        first, seconds = action[0], observer.second_mask(action[0])
        if action[1] not in np.flatnonzero(seconds):
            mask, seated.states = np.stack([np.arange(len(seconds)) == first, seconds]), earlier
            action[1] = ask()[-1]
    return action


def decider_for(member: SinglePlayer, random: np.random.Generator) -> Decider:
    """For one battle, since it holds a policy's state."""
    if isinstance(member, Baseline):
        return partial(_ask_compiled, member, random)
    if isinstance(member, Policy):
        return partial(_ask_policy, SeatedPolicy(member, 1))
    decider: Decider | None = getattr(member, "choose_action", None)
    if decider is None:
        raise TypeError(
            f"{type(member).__name__} reads a batch, which a server does not give; it needs `choose_action`"
        )
    return decider
