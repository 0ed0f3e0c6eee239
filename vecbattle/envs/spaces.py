"""Gymnasium's spaces for one learner's observations and actions."""

from collections.abc import Callable
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from vecbattle.envs.step.options import EnvOptions
from vecbattle.envs.step.stepper import Arrays, Stepper
from vecbattle.observations.layouts import Layout

Sampler = Callable[[np.random.Generator], Any]


class _SamplesLegally:
    """With no mask given, `sample()` draws from the actions that are legal now."""

    sampler: Sampler | None = None
    np_random: Any

    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        if mask is None and probability is None and self.sampler:
            return self.sampler(self.np_random)
        if isinstance(mask, np.ndarray):
            mask = _nested(mask.astype(np.int8))
        return super().sample(mask, probability)  # type: ignore[misc]

    def __getstate__(self) -> dict[str, Any]:
        """A copy belongs to no environment."""
        return {**vars(self), "sampler": None}


def _nested(mask: NDArray[np.int8]) -> Any:
    return mask if mask.ndim == 1 else tuple(map(_nested, mask))


class LegalDiscrete(_SamplesLegally, spaces.Discrete):  # type: ignore[type-arg]
    pass


class LegalMultiDiscrete(_SamplesLegally, spaces.MultiDiscrete):
    pass


def action_space(options: EnvOptions, leading: tuple[int, ...], sampler: Sampler | None) -> spaces.Space[Any]:
    shape = (*leading, *options.action_shape)
    space = LegalMultiDiscrete(np.full(shape, options.action_count)) if shape else LegalDiscrete(options.action_count)
    space.sampler = sampler
    return space


def observed(options: EnvOptions, arrays: Arrays) -> Arrays:
    """The observation that users get, from a `ObservationOutputs`'s arrays. Gymnasium's masks are int8."""
    seen = {"observation": options.encoded(arrays[options.observation], np)}
    if options.by_slot:
        seen["action_mask"], seen["first_action"] = (
            arrays["slot_mask"].view(np.int8),
            arrays["first_action"].view(np.int8),
        )
    else:
        seen["action_mask"] = arrays["action_mask"].view(np.int8)
    return seen


def layout_space(layout: Layout, leading: tuple[int, ...] = ()) -> spaces.Box:
    low, high = (np.tile(bound, (*leading, 1)) for bound in (layout.low, layout.high))
    return spaces.Box(low, high, dtype=layout.dtype.type)


def _any_values(shape: tuple[int, ...], dtype: np.dtype[Any]) -> spaces.Box:
    if dtype.kind in "iu":
        return spaces.Box(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype.type)
    low, high = (0, 1) if dtype.kind == "b" else (-np.inf, np.inf)
    return spaces.Box(low, high, shape, dtype.type)


def observation_space(stepper: Stepper, leading: tuple[int, ...]) -> spaces.Dict:
    """An encoder's shape and dtype are those of what it makes of the first observations."""
    options, parts = stepper.options, {}
    for name, values in observed(options, stepper.now).items():
        shape = (*leading, *values.shape[1 + len(options.players) :])
        if name != "observation":
            parts[name] = spaces.Box(0, 1, shape, np.int8)
        else:
            parts[name] = _any_values(shape, values.dtype) if options.encoder else layout_space(options.layout, leading)
    return spaces.Dict(dict(parts))
