"""Gymnasium's spaces for one learner's observations and actions."""

import copy
from collections.abc import Callable
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector import utils
from numpy.typing import NDArray

from vecbattle.actions.pairs import second_mask
from vecbattle.envs.step.options import EnvOptions
from vecbattle.envs.step.stepper import Arrays, Stepper
from vecbattle.observations.layouts import Layout, layout_for


class MaskBox(spaces.Box):
    """The space of a single environment's mask.

    `SyncVectorEnv` and `AsyncVectorEnv` give their action space no way to reach the environments. They do gather the
    masks through this space, so it remembers the array that they gather into, and the action space samples from that.
    """

    batched_masks: NDArray[np.int8] | None = None


def _remembering(gather: Callable[..., Any]) -> Callable[..., Any]:
    def gather_masks(space: MaskBox, *arguments: Any, **keywords: Any) -> Any:
        space.batched_masks = gather(space, *arguments, **keywords)
        return space.batched_masks

    return gather_masks


for _gather in (utils.concatenate, utils.read_from_shared_memory):
    _gather.register(MaskBox, _remembering(_gather.dispatch(spaces.Box)))
utils.batch_differing_spaces.register(MaskBox, utils.batch_differing_spaces.dispatch(spaces.Box))


class _SamplesLegally:
    """With no mask given, `sample()` draws from the actions that are legal now."""

    sampler: Callable[[np.random.Generator], Any] | None = None
    # Gymnasium may batch a row's space for itself. The result samples through one of these.
    mask_space: MaskBox | None = None
    vector_space: "_SamplesLegally | None" = None
    np_random: Any
    shape: Any

    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        if mask is None and probability is None:
            owner = (
                self.vector_space if self.vector_space is not None and self.vector_space.shape == self.shape else self
            )
            if owner.sampler:
                return owner.sampler(self.np_random)
            masks = getattr(self.mask_space, "batched_masks", None)
            if masks is not None and masks.shape[:-1] == self.shape:
                return _sample_batch(masks, self.np_random)
        if isinstance(mask, np.ndarray):
            mask = _nested(mask.astype(np.int8))
        return super().sample(mask, probability)  # type: ignore[misc]

    def __getstate__(self) -> dict[str, Any]:
        """A copy belongs to no environment."""
        return {**vars(self), "sampler": None}


def _sample_batch(masks: NDArray[np.int8], random: np.random.Generator) -> Any:
    weights = random.random(masks.shape) + 1
    actions = (weights * masks).argmax(axis=-1)
    if masks.ndim == 3:
        actions[:, 1] = (weights[:, 1] * second_mask(masks, actions[:, 0])).argmax(axis=-1)
    return actions


def _nested(mask: NDArray[np.int8]) -> Any:
    return mask if mask.ndim == 1 else tuple(map(_nested, mask))


class LegalDiscrete(_SamplesLegally, spaces.Discrete):  # type: ignore[type-arg]
    pass


class LegalMultiDiscrete(_SamplesLegally, spaces.MultiDiscrete):
    pass


@utils.batch_space.register(LegalDiscrete)
@utils.batch_space.register(LegalMultiDiscrete)
def _batch_actions(space: Any, n: int = 1) -> LegalMultiDiscrete:
    counts = np.full((n, *space.shape), space.nvec if space.shape else space.n)
    batched = LegalMultiDiscrete(counts, seed=copy.deepcopy(space.np_random))
    batched.mask_space, batched.vector_space = space.mask_space, space.vector_space
    return batched


def action_space(options: EnvOptions, leading: tuple[int, ...]) -> LegalDiscrete | LegalMultiDiscrete:
    shape = (*leading, *options.action_shape)
    return LegalMultiDiscrete(np.full(shape, options.action_count)) if shape else LegalDiscrete(options.action_count)


def observed(options: EnvOptions, arrays: Arrays) -> Arrays:
    """The observation that users get, from the kernel's arrays. Gymnasium's masks are int8."""
    seen = {"observation": options.encoded(arrays[options.observation_name], np)}
    seen["action_mask"] = arrays[options.mask_name].view(np.int8)
    if options.by_slot:
        seen["first_action"] = arrays["first_action"].view(np.int8)
    if options.events:
        seen["events"] = arrays["events"]
    return seen


def layout_space(layout: Layout, leading: tuple[int, ...] = ()) -> spaces.Box:
    low, high = (np.tile(bound, (*leading, 1)) for bound in (layout.low, layout.high))
    return spaces.Box(low, high, dtype=layout.dtype.type)


def _any_values(shape: tuple[int, ...], dtype: np.dtype[Any]) -> spaces.Box:
    if dtype.kind in "iu":
        return spaces.Box(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype.type)
    low, high = (0, 1) if dtype.kind == "b" else (-np.inf, np.inf)
    return spaces.Box(low, high, shape, dtype.type)


def observation_space(stepper: Stepper, leading: tuple[int, ...], mask_type: type[spaces.Box] = spaces.Box) -> Any:
    """An encoder's shape and dtype are those of what it makes of the first observations."""
    options, parts = stepper.options, {}
    for name, values in observed(options, stepper.now).items():
        shape = (*leading, *values.shape[1 + len(options.players) :])
        if name == "events":
            parts[name] = layout_space(layout_for(options.rules, "events"), leading)
        elif name != "observation":
            parts[name] = mask_type(0, 1, shape, np.int8)
        else:
            parts[name] = _any_values(shape, values.dtype) if options.encoder else layout_space(options.layout, leading)
    return spaces.Dict(dict(parts))
