"""The contract of a policy, which is the same wherever it plays."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from vecbattle.actions.numbering import DEFAULT, FORFEIT, PASS
from vecbattle.batch.checks import IllegalActionError, checked_actions
from vecbattle.dex.names import quoted

Seen = dict[str, Any]
Rows = NDArray[np.int64]


def map_arrays(function: Callable[..., Any], tree: Any, *others: Any) -> Any:
    """Calls `function` on each array of a nest of dicts, lists and tuples, with its like from each of `others`."""
    if not isinstance(tree, Mapping | list | tuple):
        return None if tree is None else function(tree, *others)
    for other in others:
        kind = Mapping if isinstance(tree, Mapping) else list | tuple
        if not isinstance(other, kind) or len(other) != len(tree) or (kind is Mapping and set(other) != set(tree)):
            raise ValueError(f"expected arrays nested as in {quoted(tree)}, not {quoted(other)}")
    if isinstance(tree, Mapping):
        return {key: map_arrays(function, tree[key], *(other[key] for other in others)) for key in tree}
    parts = [map_arrays(function, *each) for each in zip(tree, *others, strict=True)]
    return getattr(tree, "_make", type(tree))(parts)


def copied_numbers(name: str, tree: Any) -> Any:
    """The nest with numpy arrays of its own."""

    def copied(given: Any) -> NDArray[Any]:
        values = np.array(given.detach().cpu().numpy() if hasattr(given, "detach") else given)
        if values.dtype.kind in "OSUMm":
            raise TypeError(f"{name} must be an array, or dicts, lists and tuples of arrays, not {quoted(given)}")
        return values

    return map_arrays(copied, tree)


@dataclass(frozen=True, eq=False)
class Policy:
    """A batched function from `{"observation", "action_mask"}` to actions, and what it needs to be given.

    `encoder` changes the observations first. With `slot_by_slot`, a doubles policy chooses one slot a call, and is also
    given "first_action". With an `initial_state`, it is called as `function(seen, state)` and returns
    `(actions, state)`. Each array of that state has a row for each battle, and each battle starts from the initial one.

    With `events`, it is also given the latest "events".

    A policy that names no observation, encoder, `slot_by_slot` or `events` takes them all from its environment.
    """

    function: Callable[..., Any]
    observation: Literal["vector", "ids"] | None = None
    _: KW_ONLY
    encoder: Callable[[Any], Any] | None = None
    slot_by_slot: bool = False
    initial_state: Any = None
    events: bool = False

    def __post_init__(self) -> None:
        if not callable(self.function):
            raise TypeError(f"a policy is a function, not {quoted(self.function)}")
        if not isinstance(self.observation, str | None) or self.observation not in (None, "vector", "ids"):
            raise ValueError(f"a policy's observation is 'vector' or 'ids', not {quoted(self.observation)}")
        if not (self.encoder is None or callable(self.encoder)):
            raise TypeError(f"a policy's encoder is a batched function, not {quoted(self.encoder)}")
        if not isinstance(self.slot_by_slot, bool | np.bool_):
            raise TypeError(f"slot_by_slot is True or False, not {quoted(self.slot_by_slot)}")
        if not isinstance(self.events, bool | np.bool_):
            raise TypeError(f"events is True or False, not {quoted(self.events)}")
        if self.observation is None and (self.encoder is not None or self.slot_by_slot or self.events):
            object.__setattr__(self, "observation", "vector")
        object.__setattr__(self, "initial_state", copied_numbers("initial_state", self.initial_state))

    def _key(self) -> tuple[Any, ...]:
        return self.function, self.observation, self.encoder, self.slot_by_slot, self.events, id(self.initial_state)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Policy) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())


def fresh_states(policy: Policy, count: int, xp: Any = np) -> Any:
    return map_arrays(lambda values: xp.repeat(xp.asarray(values)[None], count, axis=0), policy.initial_state)


def _like(xp: Any, old: Any, given: Any) -> Any:
    new = xp.asarray(given)
    if new.shape != old.shape or (old.dtype.kind in "biu" and not np.can_cast(new.dtype, old.dtype, "same_kind")):
        raise ValueError(
            f"a policy was given a state of {old.dtype} with shape {old.shape}, "
            f"and returned {new.dtype} with shape {new.shape}"
        )
    return new.astype(old.dtype)


def act(policy: Policy, seen: Seen, state: Any, *parameters: Any, xp: Any = np) -> tuple[Any, Any]:
    """One call: the policy's unchecked actions, and its next state. `xp` is numpy or jax.numpy."""
    if policy.encoder is not None:
        seen = seen | {"observation": policy.encoder(seen["observation"])}
    if policy.initial_state is None:
        return policy.function(*parameters, seen), state
    result = policy.function(*parameters, seen, state)
    if not isinstance(result, tuple) or len(result) != 2:
        raise TypeError(f"a policy with an initial_state returns (actions, state), not {quoted(result)}")
    return result[0], map_arrays(lambda old, new: _like(xp, old, new), state, result[1])


def actions_from(whose: str, actions: Any, shape: tuple[int, ...]) -> NDArray[Any]:
    try:
        return checked_actions(actions, shape)
    except IllegalActionError:
        found = f"{actions.dtype} of shape {actions.shape}" if isinstance(actions, np.ndarray) else quoted(actions)
        raise IllegalActionError(f"{whose} must return integers of shape {shape}, not {found}") from None


class SeatedPolicy:
    """A policy in one seat of `count` rows, with its state in each."""

    def __init__(self, policy: Policy, count: int, name: str = "the policy") -> None:
        self.policy, self._name = policy, name
        self.states = fresh_states(policy, count)
        self.episodes = np.full(count if self.states is not None else 0, -1, np.int64)  # that the states belong to

    def forget(self, rows: Rows) -> None:
        if self.states is not None:
            self.episodes[rows] = -1

    def follow(self, rows: Rows, episodes: NDArray[np.int64]) -> None:
        """Starts the state afresh in each row that has gone on to another episode."""
        if self.states is not None and len(new := rows[self.episodes[rows] != episodes]):
            map_arrays(lambda kept, initial: kept.__setitem__(new, initial), self.states, self.policy.initial_state)
            self.episodes[rows] = episodes

    def call(self, rows: Rows, seen: Seen) -> Any:
        actions, states = act(self.policy, seen, map_arrays(lambda kept: kept[rows], self.states))
        map_arrays(lambda kept, new: kept.__setitem__(rows, new), self.states, states)
        return actions

    def choose(self, rows: Rows, seen: Seen, second_masks: Callable[[Rows, Rows], NDArray[np.bool_]]) -> NDArray[Any]:
        """Whole decisions. `second_masks` takes rows, and a legal action for the first slot of each."""
        masks = seen["action_mask"]
        if masks.ndim == 2 or not self.policy.slot_by_slot:
            return actions_from(self._name, self.call(rows, seen), masks.shape[:-1])
        actions, numbers = np.full(masks.shape[:2], PASS, np.int64), np.arange(masks.shape[-1])

        def choose_slot(slot: int, places: Rows, mask: NDArray[np.bool_]) -> None:
            has_choice = mask[:, PASS + 1 :].any(axis=1)
            if len(places := places[has_choice]):
                first = (actions[places, :1] == numbers) & (slot == 1)
                own = {name: values[places] for name, values in seen.items()}
                chosen = self.call(rows[places], own | {"action_mask": mask[has_choice], "first_action": first})
                actions[places, slot] = actions_from(self._name, chosen, places.shape)

        choose_slot(0, np.arange(len(rows)), masks[:, 0])
        go_on = np.flatnonzero(((actions[:, :1] == numbers) & masks[:, 0]).any(axis=1))
        choose_slot(1, go_on, second_masks(rows[go_on], actions[go_on, 0]))
        for action in (DEFAULT, FORFEIT):
            actions[actions[:, 0] == action] = action
        return actions
