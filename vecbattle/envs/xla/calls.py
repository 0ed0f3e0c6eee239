"""`run_rows` as a JAX operation: XLA calls it directly on the CPU, and through a host callback elsewhere."""

import ctypes
import hashlib
from collections.abc import Sequence
from functools import cache, partial
from importlib.metadata import version
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from vecbattle.batch.threads import in_shares
from vecbattle.envs.step.options import EnvOptions, RowShape
from vecbattle.envs.step.state import ObservationOutputs, Operation, StepOutputs
from vecbattle.envs.xla import ffi
from vecbattle.envs.xla.handler import TARGET, handler
from vecbattle.envs.xla.rows import (
    FAILURE_KINDS,
    MESSAGES,
    NO_FAILURE,
    ROW_STRIDE,
    Failure,
    JaxCall,
    JaxConfig,
    JaxRow,
    run_rows,
)
from vecbattle.jit import INTERPRETED, Variant, address_of, as_numpy, size_of

Arrays = dict[str, jax.Array]
ROW_WORDS = ROW_STRIDE // 4

_GROUPS = [name for name, kind in StepOutputs.__annotations__.items() if kind is ObservationOutputs]
_PATHS = [  # in the order of `JaxCall`'s addresses
    "cells",
    "asking",
    *(f"{group}.{name}" for group in _GROUPS for name in ObservationOutputs.__annotations__),
    *(name for name in StepOutputs.__annotations__ if name not in _GROUPS),
]


@cache
def _target(variant: Variant) -> str:
    name = f"{TARGET}_{variant.name}"
    jax.ffi.register_ffi_target(name, jax.ffi.pycapsule(handler(variant)), platform="cpu")
    return name


def _identity(options: EnvOptions) -> int:
    """Of all that a row's bytes depend on."""
    sampler, settings = options.sampler, ctypes.string_at(address_of(options.settings), size_of(options.settings))
    teams = [getattr(source, "digest", None) for source in sampler.sources]
    layout = version("vecbattle"), as_numpy(JaxRow()).dtype.descr
    weights = {side: thresholds.tobytes() for side, thresholds in options.team_thresholds.items()}
    facts = layout, sampler.format.id, sampler.skips_preview, teams, weights, settings
    return int.from_bytes(hashlib.blake2b(repr(facts).encode(), digest_size=8).digest(), signed=True)


def _varying_like(sources: Sequence[Any], arrays: Sequence[Any]) -> list[Any]:
    """Under `shard_map`, marks the arrays as differing between devices wherever one of the sources does.

    JAX's versions disagree on what a foreign call's results are marked with, and on the function that marks. All of
    them mark the result of a `select`, and XLA removes one that chooses between an array and itself.
    """
    if not jax.sharding.get_abstract_mesh().manual_axes:
        return list(arrays)
    anything = jnp.stack([jnp.any(source) for source in sources]).any()
    return [jax.lax.select(anything, array, array) for array in arrays]


class XlaRunner:
    def __init__(self, options: EnvOptions, count: int, finals: bool, host_callback: bool, threads: int) -> None:
        self._threads = threads
        self._sampled = options.sampler.sample(0, 0)
        self._sampled.arrays.extend(options.team_thresholds.values())
        options.weigh_teams(self._sampled.setup)
        self.config = JaxConfig(_identity(options), 0, self._sampled.setup, options.settings)
        ffi.register(self.config, self._sampled)
        self._host_only, self._variant = host_callback or INTERPRETED, options.sampler.format.variant
        own = {"cells": RowShape((ROW_WORDS,), np.uint32), "asking": RowShape((), np.int16)}
        self._shapes = own | options.shapes(finals)
        self._results = [
            jax.ShapeDtypeStruct((count, *shape.dimensions), shape.dtype)
            for shape in (self._shapes.get(path, RowShape((0,), bool)) for path in _PATHS)
        ]

    def _blanks(self) -> Arrays:
        """Zeros for the arrays that the kernel writes only in some rows."""
        return {
            path: jnp.zeros(result.shape, result.dtype)
            for path, result in zip(_PATHS, self._results, strict=True)
            if path in self._shapes and path.partition(".")[0] in ("final", "asked")
        }

    def __call__(self, operation: Operation, inputs: jax.Array, carried: Arrays) -> Arrays:
        """All the arrays. Those in `carried` are updated: in place, unless something else still needs them."""
        carried = self._blanks() | carried
        places, arguments = [_PATHS.index(path) for path in carried], [inputs, *carried.values()]
        native, on_host = partial(self._native, operation, places), partial(self._callback, operation, places)
        if self._host_only:
            results = on_host(*arguments)
        else:
            results = jax.lax.platform_dependent(*arguments, cpu=native, default=on_host)
        return {path: result for path, result in zip(_PATHS, results, strict=True) if path in self._shapes}

    def _native(self, operation: Operation, places: list[int], *arguments: jax.Array) -> list[Any]:
        request = np.array([self.config.identity, operation, self._threads], np.int64).view(np.uint32)
        aliases = {2 + index: place for index, place in enumerate(places)}
        target = _target(self._variant)
        call = jax.ffi.ffi_call(target, self._results, input_output_aliases=aliases, vmap_method="broadcast_all")
        return _varying_like(arguments, call(*_varying_like(arguments, [request, *arguments])))

    def _callback(self, operation: Operation, places: list[int], *arguments: jax.Array) -> list[Any]:
        run = partial(self._on_host, operation, places)
        return _varying_like(arguments, jax.pure_callback(run, self._results, *arguments, vmap_method="broadcast_all"))

    def _on_host(self, operation: Operation, places: list[int], given: Any, *carried: Any) -> Any:
        inputs = np.ascontiguousarray(given)
        results = [np.zeros((*inputs.shape[:-2], *result.shape), result.dtype) for result in self._results]
        for place, array in zip(places, carried, strict=True):
            results[place][...] = array
        addresses = [result.ctypes.data if result.size else 0 for result in results]
        call = JaxCall.from_buffer(np.array([operation, inputs.ctypes.data, *addresses], np.int64))
        failures = in_shares(partial(run_rows, self.config, call), results[1].size, self._threads, slow_rows=True)
        if min(failures) != NO_FAILURE:
            row, failure = divmod(min(failures), FAILURE_KINDS)
            raise ValueError(MESSAGES[Failure(failure)] + str(row))
        return results
