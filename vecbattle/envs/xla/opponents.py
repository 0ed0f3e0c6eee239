"""The JAX environment's opponents that are policies."""

import base64
import contextlib
import dataclasses
import math
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from vecbattle.actions.numbering import DOUBLES_ACTIONS, FORFEIT
from vecbattle.envs.step.options import EnvOptions
from vecbattle.envs.xla.calls import Arrays
from vecbattle.players.policies import Policy, Seen, act, fresh_states

States = Any  # arrays with a row for each battle, or None if no opponent has a state
_WHOSE = "the opponent's actions"


def as_actions(who: str, actions: Any, shape: tuple[int, ...]) -> Any:
    """As int32 [rows, -1], in which no illegal number has wrapped round to a legal one."""
    given = actions if isinstance(actions, jax.Array) else np.asarray(actions)
    if given.shape != shape or not jnp.issubdtype(given.dtype, jnp.integer):
        raise ValueError(f"{who} must be integers of shape {shape}, not {given.dtype} values of shape {given.shape}")
    lowest = FORFEIT - 2 if jnp.issubdtype(given.dtype, jnp.signedinteger) else 0
    return given.clip(lowest, DOUBLES_ACTIONS).astype(np.int32).reshape(shape[0], -1)


def traced_act(
    policy: Policy, seen: Seen, state: States, shape: tuple[int, ...], *parameters: Any
) -> tuple[Any, States]:
    """Traces as much of the policy as can be traced, and calls the rest on the host with numpy arrays of its own."""
    seen = seen | {"action_mask": seen["action_mask"].at[..., 0].max(~seen["action_mask"].any(axis=-1))}
    traced = None
    # Numpy code fails on tracers in many ways. A true fault of the function is raised again on the host.
    with contextlib.suppress(Exception):
        if policy.encoder is not None:
            seen = seen | {"observation": policy.encoder(seen["observation"])}
            policy = dataclasses.replace(policy, encoder=None)
        traced, later = act(policy, dict(seen), jax.tree.map(lambda values: values, state), *parameters, xp=jnp)
    # Anything else would be a constant, such as numpy's random numbers, drawn once for all steps.
    if isinstance(traced, jax.core.Tracer):
        return as_actions(_WHOSE, traced, shape), later

    def on_host(*arguments: Any) -> Any:
        actions, later = act(policy, *jax.tree.map(np.array, arguments))
        return as_actions(_WHOSE, np.asarray(actions), shape), later

    results = jax.ShapeDtypeStruct((shape[0], math.prod(shape[1:])), np.int32), state
    answer: tuple[Any, States] = jax.pure_callback(on_host, results, seen, state, *parameters, vmap_method="sequential")
    return answer


def where_rows(rows: jax.Array, chosen: States, others: States) -> States:
    return jax.tree.map(lambda one, two: jnp.where(rows.reshape(-1, *[1] * (one.ndim - 1)), one, two), chosen, others)


class TracedOpponents:
    def __init__(self, options: EnvOptions, count: int) -> None:
        self._options, self._count, members = options, count, options.python_opponents
        self._policies = {index: each for index, each in members.items() if isinstance(each, Policy)}
        if strangers := [each for each in members.values() if not isinstance(each, Policy)]:
            raise ValueError(f"{type(strangers[0]).__name__} reads battles from Python, so it plays only in make_vec")

    def fresh_states(self) -> States:
        states = {index: fresh_states(policy, self._count, jnp) for index, policy in self._policies.items()}
        return {index: state for index, state in states.items() if state is not None} or None

    def reply(self, arrays: Arrays, states: States, _: object) -> tuple[jax.Array, States]:
        """Each policy sees every row, and only its own rows' actions and states are used."""
        replies, options, later = jnp.zeros((self._count, 2), jnp.int32), self._options, dict(states or {})
        for index, policy in self._policies.items():
            seen, rows = options.seen_by(policy, lambda name: arrays[f"asked.{name}"], jnp), arrays["asking"] == index
            shape = (self._count, *options.opponent_action_shape(policy))
            actions, state = traced_act(policy, seen, later.get(index), shape)
            replies = where_rows(rows, actions, replies)
            if state is not None:
                later[index] = where_rows(rows, state, later[index])
        return replies, later or None

    def after_step(self, arrays: Arrays, states: States) -> tuple[Arrays, States]:
        """A new battle asks the learner before the opponent, so no state of its own is lost here."""
        return arrays, where_rows(arrays["terminated"] | arrays["truncated"], self.fresh_states(), states)


def encoded_states(states: States) -> list[Any]:
    arrays = map(np.asarray, jax.tree.leaves(states))
    return [[each.dtype.name, list(each.shape), base64.b64encode(each.tobytes()).decode()] for each in arrays]


def decoded_states(saved: list[Any], fresh: States, axes: tuple[int, ...]) -> States:
    """`axes` are those of `vmap`. An environment whose opponents keep other states starts them afresh."""
    arrays, nest = jax.tree.flatten(jax.tree.map(lambda each: jnp.broadcast_to(each, (*axes, *each.shape)), fresh))
    if [each[:2] for each in saved] == [[each.dtype.name, list(each.shape)] for each in arrays]:
        pairs = zip(saved, arrays, strict=True)
        arrays = [np.frombuffer(base64.b64decode(each[2]), like.dtype).reshape(like.shape) for each, like in pairs]
    return jax.tree.unflatten(nest, arrays)
