"""Policies made from other libraries' models and functions. Each library is imported only when its adapter runs."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, Literal

import numpy as np

from vecbattle.actions.numbering import DEFAULT
from vecbattle.actions.pairs import second_mask
from vecbattle.dex.names import quoted
from vecbattle.players.policies import Policy, Seen, map_arrays


def _best_actions(result: Any, mask: Any, xp: Any) -> Any:
    """Floats in the mask's shape are scores, and anything else is taken for actions."""
    scores = xp.asarray(result)
    if scores.shape != mask.shape or scores.dtype.kind in "biu":
        return scores
    scores = xp.nan_to_num(scores.astype(np.float32))  # any legal action then beats every illegal one
    best = xp.where(mask, scores, -np.inf).argmax(axis=-1)
    if mask.ndim == 2:
        return best
    second = xp.where(second_mask(mask, best[:, 0]), scores[:, 1], -np.inf).argmax(axis=-1)
    return xp.stack([best[:, 0], second], axis=-1)


class _Function:
    """Its arguments are any parameters, then what is seen, then any state."""

    def __init__(self, function: Callable[..., Any], has_state: bool) -> None:
        if not callable(function):
            raise TypeError(f"a policy is a function, not {quoted(function)}")
        self._function, self._has_state = function, has_state
        self._seen_place = -1 - has_state
        self.__name__ = getattr(function, "__name__", type(function).__name__)

    def _with_actions(self, result: Any, mask: Any, xp: Any) -> Any:
        if self._has_state and isinstance(result, tuple) and len(result) == 2:
            return _best_actions(result[0], mask, xp), result[1]
        if isinstance(result, tuple) and len(result) == 2 and np.shape(result[0]) == mask.shape:
            return result  # logits and values, for a search
        return result if self._has_state else _best_actions(result, mask, xp)


class _JaxFunction(_Function):
    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._function, self._has_state)

    def _traced(self, *arguments: Any) -> Any:
        import jax.numpy as jnp

        return self._with_actions(self._function(*arguments), arguments[self._seen_place]["action_mask"], jnp)

    @cached_property
    def _compiled(self) -> Callable[..., Any]:
        import jax

        return jax.jit(self._traced)

    def __call__(self, *arguments: Any) -> Any:
        parameters, batched = arguments[: self._seen_place], arguments[self._seen_place :]
        if not isinstance(mask := batched[0]["action_mask"], np.ndarray):
            return self._traced(*arguments)
        # The number of rows varies from call to call, and JAX compiles for each size. So it meets only powers of two.
        padded = np.arange(1 << (len(mask) - 1).bit_length()) % len(mask)
        result = self._compiled(*parameters, *map_arrays(lambda values: values[padded], batched))
        return map_arrays(lambda values: np.asarray(values)[: len(mask)], result)


class _TorchFunction(_Function):
    def __init__(self, function: Callable[..., Any], has_state: bool, device: Any) -> None:
        super().__init__(function, has_state)
        self._device = device

    def __call__(self, *arguments: Any) -> Any:
        import torch

        def as_array(given: Any) -> Any:
            tensor = torch.as_tensor(given)
            return (tensor.float() if tensor.dtype == torch.bfloat16 else tensor).numpy(force=True)

        with torch.no_grad():
            result = self._function(*map_arrays(lambda each: torch.as_tensor(each, device=self._device), arguments))
        return self._with_actions(map_arrays(as_array, result), arguments[self._seen_place]["action_mask"], np)


def from_jax(function: Callable[..., Any], observation: Literal["vector", "ids"] = "vector", **options: Any) -> Policy:
    """A `Policy` whose function is compiled with `jax.jit`. It may return logits, of which the best legal one is taken.

    The options are `Policy`'s.
    """
    return Policy(_JaxFunction(function, options.get("initial_state") is not None), observation, **options)


def from_torch(
    function: Callable[..., Any],
    observation: Literal["vector", "ids"] = "vector",
    *,
    device: Any = "cpu",
    **options: Any,
) -> Policy:
    """A `Policy` whose function gets tensors on `device`. It may return logits, of which the best legal one is taken.

    The options are `Policy`'s.
    """
    return Policy(_TorchFunction(function, options.get("initial_state") is not None, device), observation, **options)


class _Sb3Function:
    def __init__(self, model: Any, deterministic: bool) -> None:
        self._model, self._deterministic, self.__name__ = model, deterministic, type(model).__name__

    def _predict(self, seen: Seen, **options: Any) -> Any:
        keys = getattr(self._model.observation_space, "spaces", None)
        shown = seen["observation"] if keys is None else {key: seen[key] for key in keys}
        if (normaliser := self._model.get_vec_normalize_env()) is not None:
            shown = normaliser.normalize_obs(shown)
        return self._model.predict(shown, deterministic=self._deterministic, **options)

    def __call__(self, seen: Seen, state: Any = None) -> Any:
        mask, options = seen["action_mask"], dict[str, Any]()
        if state is not None:  # SB3 has the layers first, and the rows second
            options["state"] = tuple(np.ascontiguousarray(each.swapaxes(0, 1)) for each in state)
        if is_maskable := "action_masks" in self._model.predict.__code__.co_varnames:
            options["action_masks"] = mask.reshape(len(mask), -1)
        actions, later = self._predict(seen, **options)
        if mask.ndim == 3:
            mask = np.stack([mask[:, 0], second_mask(mask, actions[:, 0])], axis=1)
            if is_maskable:
                actions[:, 1] = self._predict(seen, action_masks=mask.reshape(len(mask), -1))[0][:, 1]
        is_legal = np.take_along_axis(mask, actions[..., None], axis=-1).reshape(len(mask), -1).all(axis=1)
        actions[~is_legal] = DEFAULT
        return actions if state is None else (actions, tuple(each.swapaxes(0, 1) for each in later))


def from_sb3(
    model: Any,
    observation: Literal["vector", "ids"] | None = None,
    *,
    encoder: Callable[[Any], Any] | None = None,
    deterministic: bool = True,
) -> Policy:
    """A Stable-Baselines3 model as a `Policy`, with the observation, slots and memory that it was trained with.

    Only a model that was trained with an `encoder` needs that and `observation`. A model that reads no masks gets the
    default choice in place of an illegal action.
    """
    if not hasattr(model, "get_vec_normalize_env"):
        raise TypeError(f"expected a Stable-Baselines3 model, not {quoted(model)}")
    parts = getattr(model.observation_space, "spaces", {"observation": model.observation_space})
    if "observation" not in parts or not parts.keys() <= {"observation", "action_mask", "first_action", "events"}:
        raise ValueError(f"the model observes {', '.join(parts)}, which are not the keys of a vecbattle observation")
    form = observation or ("ids" if encoder is None and parts["observation"].dtype == np.int16 else "vector")
    state = None
    if shape := getattr(model.policy, "lstm_hidden_state_shape", None):
        state = (np.zeros((shape[0], shape[2]), np.float32),) * 2
    by_slot = not model.action_space.shape
    return Policy(
        _Sb3Function(model, deterministic),
        form,
        encoder=encoder,
        slot_by_slot=by_slot,
        initial_state=state,
        events="events" in parts,
    )
